// Other libraries' smart pointers and containers are not in the tree, so they are modelled on similar standard ones.
import { memoizeBy } from '../entities/memoize.js';
import { STANDARD_LIBRARY } from '../model.js';
import { type ClassDecl, isClass, declsNamed, type SemaContext } from '../entities/context.js';
import { memberOf } from '../lookup/members.js';
import { instantiate } from './instances.js';
import { type Instance, lastName, type Type } from './model.js';

/** Maps the end of a template's name to a class in the model of the standard library, and its number of arguments. */
const NAMING_CONVENTIONS: [pattern: RegExp, model: string, args: number][] = [
  [/(ptr|pointer|ref|handle)$/i, 'any_pointer', 1],
  [/(optional|expected|statusor|result)$/i, 'any_optional', 1],
  [/^Q\w*(Map|Hash)$/, 'any_value_map', 2],
  [/(Map|Hash)Iterator$/, 'any_map_cursor', 2],
  [/(List|Vector|Set)Iterator$/, 'any_cursor', 1],
  [/(map|hash|dict|dictionary)$/i, 'any_map', 2],
  [/(vector|list|set|array|queue|deque|stack|span|buffer)$/i, 'any_sequence', 1],
  [/pair$/i, 'pair', 2],
];

const standardClass = memoizeBy((sema: SemaContext, name: string): ClassDecl | undefined =>
  declsNamed(sema, [STANDARD_LIBRARY], name)
    .filter(isClass)
    .find(({ declaration }) => declaration.hasBody),
);

export function standardAnalogOf(type: Type, sema: SemaContext): Instance | undefined {
  if (type.kind !== 'foreign' || type.args.length === 0) return undefined;
  const [, model = '', count = 0] = NAMING_CONVENTIONS.find(([pattern]) => pattern.test(lastName(type.name))) ?? [];
  const decl = model ? standardClass(sema, model) : undefined;
  return decl && instantiate(memberOf(decl), type.args.slice(0, count));
}
