// Finds the names through which code can get an object of a class: the class's own, its aliases, and the variables and
// functions that have one of those in their type.
import { getOrAdd, groupBy } from '../../support/collections.js';
import { mentionsAny, someNode } from '../../cpp/ast/mentions.js';
import type * as written from '../../cpp/ast/nodes.js';
import { holdsAuto } from '../calls/values.js';
import { bodiesSpelling } from '../entities/bodies.js';
import {
  type Decl,
  isClass,
  isFunction,
  type SemaContext,
  type SourceFile,
  sourceFileOf,
} from '../entities/context.js';
import { filesSeeing } from '../entities/visibility.js';

/** The search gives up past this many type names, because nearly all code would then mention one. */
const MAX_TYPES = 64;
const POINTER_LIKE = /ptr$|pointer$|^reference(?:_wrapper)?$/i;

/** Which ways to have an object count. A variable of the type and an element of a container always do. */
export interface AccessKinds {
  /** As a parameter or a result: by value, or by a reference that a temporary can bind. */
  passed: boolean;
  byReference: boolean;
  byPointer: boolean;
  /** A derived class always counts if it inherits the constructors. */
  asBase: boolean;
}

export interface NamesForType {
  types: ReadonlySet<string>;
  /** The names of variables and functions, keyed by each file that spells one and includes its declaration. */
  values: ReadonlyMap<string, ReadonlySet<string>>;
}

export function holdsType(
  type: written.TypeNode | undefined,
  types: ReadonlySet<string>,
  access: AccessKinds,
): boolean {
  if (typeof type !== 'object') return false;
  const holds = (inner: written.TypeNode): boolean => holdsType(inner, types, access);
  if (Array.isArray(type)) {
    const isHeldIn = ({ name, args }: written.NamePart): boolean =>
      !!args?.some(holds) && (access.byPointer || !POINTER_LIKE.test(name));
    return types.has(type.at(-1)?.name ?? '') || type.some(isHeldIn);
  }
  switch (type.kind) {
    case 'function':
      return [type.returns, ...type.parameters].some(holds);
    case 'decltype':
    case 'value':
      return mentionsAny(type.of, types);
    case 'pointer':
    case 'member-pointer':
      return access.byPointer && holds(type.of);
    case 'lvalue':
      return (
        (access.byReference || !Array.isArray(type.of) || !types.has(type.of.at(-1)?.name ?? '')) && holds(type.of)
      );
    default:
      return holds(type.of);
  }
}

const hasArguments = (type: written.TypeNode | undefined): boolean => someNode(type, ({ args }) => args !== undefined);

/**
 * Whether the declaration's own types involve one of `types`. The qualifier of an out-of-line method does not count.
 */
export function declaresWithType(
  { declaration, children }: Decl,
  types: ReadonlySet<string>,
  access: AccessKinds,
): boolean {
  const holds = (type: written.TypeNode | undefined): boolean => holdsType(type, types, access);
  if ('parameters' in declaration)
    return [declaration.returns, ...declaration.parameters.map(({ type }) => type)].some(
      (type) => holds(type) && (access.passed || hasArguments(type)),
    );
  if ('bases' in declaration) {
    const isTemplate = (base: written.TypeNode): boolean => Array.isArray(base) && !types.has(base.at(-1)?.name ?? '');
    const inherits = children.some((child) => child.declaration.kind === 'using');
    return declaration.bases.some((base) => holds(base) && (access.asBase || inherits || isTemplate(base)));
  }
  if (declaration.kind !== 'variable') return declaration.kind === 'alias' && holds(declaration.type);
  return holdsAuto(declaration.type) ? mentionsAny(declaration.initializer, types) : holds(declaration.type);
}

/** The method's class, if its objects yield one of `types` without naming the method, as in `*it` or `list[0]`. */
function yieldingClass(decl: Decl, types: ReadonlySet<string>, access: AccessKinds): Decl | undefined {
  if (!isFunction(decl) || !decl.parent || !isClass(decl.parent)) return undefined;
  const { name, returns } = decl.declaration;
  return /^(?:operator\b|begin$)/.test(name) && holdsType(returns, types, access) ? decl.parent : undefined;
}

function deducingFunctions(sourceFile: SourceFile, words: readonly string[]): Decl[] {
  const deduces = (decl: Decl): boolean => isFunction(decl) && holdsAuto(decl.declaration.returns);
  return sourceFile.decls.some(deduces) ? bodiesSpelling(sourceFile, words).filter(deduces) : [];
}

function namesByFile(sema: SemaContext, decls: Decl[]): Map<string, Set<string>> {
  const names = new Map<string, Set<string>>();
  for (const [declaringFile, declared] of groupBy(decls, ({ sourceFile }) => sourceFile.file)) {
    const seeing = filesSeeing(sema, [declaringFile]);
    for (const { name } of declared.map(({ declaration }) => declaration))
      for (const file of sema.source.spellings(name).files)
        if (seeing.has(file)) getOrAdd(names, file, () => new Set()).add(name);
  }
  return names;
}

/** The names for these classes or enums in the files that see them. Undefined if there are too many. */
export function namesForType(
  operands: Decl[],
  seeing: ReadonlySet<string>,
  access: AccessKinds,
): NamesForType | undefined {
  const sema = operands[0]?.sourceFile.sema;
  const types = new Set(operands.map(({ declaration }) => declaration.name));
  const enumerators = operands.flatMap((operand) => (isClass(operand) ? [] : operand.children));
  const values: Decl[] = [...enumerators];
  if (!sema) return undefined;
  for (const type of types) {
    if (!type || types.size > MAX_TYPES) return undefined;
    const { files, words } = sema.source.spellings(type);
    const [near, only] = [files.filter((file) => seeing.has(file)), new Set([type])];
    sema.source.load(near);
    for (const sourceFile of near.flatMap((file) => sourceFileOf(sema, file) ?? [])) {
      for (const decl of sourceFile.decls.filter((other) => declaresWithType(other, only, access))) {
        const { kind, name } = decl.declaration;
        if (kind === 'alias' || isClass(decl)) types.add(name);
        else if (/^\w+$/.test(name)) values.push(decl);
        const yielding = yieldingClass(decl, only, access);
        if (yielding) types.add(yielding.declaration.name);
      }
      values.push(...deducingFunctions(sourceFile, words));
    }
  }
  return { types, values: namesByFile(sema, values) };
}
