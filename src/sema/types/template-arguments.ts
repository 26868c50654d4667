// [temp.arg]
import type * as written from '../../cpp/ast/nodes.js';
import { memoize } from '../entities/memoize.js';
import { declarationsOf } from '../entities/redeclarations.js';
import type { Decl } from '../entities/context.js';
import { bind, ownHead, scopeAround } from '../lookup/scopes.js';
import { withinLimits } from './limits.js';
import { type Member, type Type, UNKNOWN } from './model.js';
import { resolveType } from './written.js';

/** One value for each parameter: a pack takes all that remain. */
export function byParameter(head: written.TemplateParameter[], args: Type[]): (Type | undefined)[] {
  const expansion = args.findIndex(({ kind }) => kind === 'expansion');
  return head.map(({ pack }, index): Type | undefined => {
    if (expansion >= 0 && (pack ? index > expansion : index >= expansion)) return UNKNOWN;
    return pack ? { kind: 'pack', items: args.slice(index) } : args[index];
  });
}

/** [temp.param] The defaults may be on any one declaration, and often are on a forward one. */
const declaringDefaults = memoize(
  (decl: Decl): Decl =>
    [decl, ...declarationsOf(decl)].find((other) => ownHead(other)?.some((each) => each.default)) ?? decl,
  (decl) => decl,
);

export function withDefaults({ decl: template, owner }: Member, given: Type[]): Type[] {
  if (given.length >= (ownHead(template)?.length ?? 0) || given.some(({ kind }) => kind === 'expansion')) return given;
  const decl = declaringDefaults(template);
  const head = ownHead(decl) ?? [];
  const args = [...given];
  for (const { pack, default: fallback = '' } of head.slice(given.length)) {
    const scope = bind(head, args, scopeAround({ decl, owner }));
    if (!pack) args.push(withinLimits(() => resolveType(fallback, { scope, decl }), UNKNOWN));
  }
  return args;
}
