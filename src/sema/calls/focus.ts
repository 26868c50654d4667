// A query about one name needs to resolve only the statements of a function that can affect it.
import { mentionsName } from '../../cpp/ast/mentions.js';
import type * as written from '../../cpp/ast/nodes.js';
import { bodiesSpelling, bodyOf, isDeferred } from '../entities/bodies.js';
import type { Decl, SourceFile } from '../entities/context.js';
import { memoizeBy } from '../entities/memoize.js';

export interface Focus {
  /** The function's body is not even parsed. Its signature and a constructor's initializers are still read. */
  skipsBody?: boolean;
  /** If absent, every statement is relevant. A variable that a relevant statement uses is always resolved. */
  isRelevant?:
    ((statement: written.Expression | written.Local, role: 'local' | 'expression' | 'returned') => boolean) | undefined;
}

export const bodiesNaming = memoizeBy(
  (sourceFile: SourceFile, name: string): ReadonlySet<Decl> =>
    new Set(bodiesSpelling(sourceFile, sourceFile.sema.source.spellings(name).words)),
);

const isLambda = (value: written.Expression | undefined): boolean => typeof value === 'object' && 'firstSlot' in value;

export function focusOnName(decl: Decl, name: string): Focus {
  if (isDeferred(decl) && !bodiesNaming(decl.sourceFile, name).has(decl)) return { skipsBody: true };
  const isRelevant = (statement: unknown): boolean => mentionsName(statement, name);
  // What a name means in a generic lambda is decided by the statements that call the lambda.
  const isInLambda = bodyOf(decl)?.locals?.some(({ initializer }) => isLambda(initializer) && isRelevant(initializer));
  return isInLambda ? {} : { isRelevant };
}
