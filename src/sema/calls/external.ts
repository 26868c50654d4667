// Guesses the types of values from libraries outside the tree, by the names that are involved.
import { isMacroLike } from '../../cpp/tokens.js';
import { isStandard, type SemaContext } from '../entities/context.js';
import { standardAnalogOf } from '../types/standard-analogs.js';
import { EXTERNAL, lastName, type Type, withoutReference } from '../types/model.js';
import { isFloating } from '../types/traits.js';
import { type Value, valueOfType } from './values.js';

/** The kind of type (as in `kindsOf`) that the name of a function or a constant suggests. The first match wins. */
const NAMING_CONVENTIONS: [pattern: RegExp, kind: string][] = [
  [/^(?:[Ii]s|[Hh]as|[Cc]an)(?![a-z])|^(?:empty|contains|exists|toBool)$/, 'bool'],
  [
    /(?:double|float|real)$|^(?:M|DBL|FLT)_|^(?:sqrt|pow|fabs|floor|ceil|round|exp|log|a?(?:sin|cos|tan2?))f?$/i,
    'floating',
  ],
  [/c_str$|(?:const|utf8)data$/i, 'characters'],
  [/^(?:_|_T|tr|wxT|TEXT|i18n)$|(?:string|str|text|name|path|label|title|format|literal)$/i, 'string'],
  [/(?:count|length|len|index|indexof|width|height|row|column|toint|id)$|^(?:size|[xy])$|^Get[XY]$/i, 'int'],
];

/** The result of a call, or a constant. `owner` is the type of the object or the scope that it is named in. */
export function externalValue(name: string, owner?: string): Value {
  const conventional =
    NAMING_CONVENTIONS.find(([pattern]) => pattern.test(name))?.[1] ?? (isMacroLike(name) ? 'int' : undefined);
  // The name may be a class's, and methods often return their own class.
  return { type: EXTERNAL, likelyTypes: [name, conventional ?? lastName(owner ?? '')] };
}

function kindsOf(type: Type): string[] {
  if (type.kind === 'builtin') return [isFloating(type) ? 'floating' : type.name];
  if (type.kind === 'pointer') return type.of.kind === 'builtin' && type.of.name === 'char' ? ['characters'] : [];
  const name =
    type.kind === 'foreign' ? lastName(type.name) : type.kind === 'class' && type.instance.template.declaration.name;
  return !name ? [] : /string$/i.test(name) ? [name, 'string'] : [name];
}

/** How badly the likely types of an external value fit a parameter, from 0 (best) to 3. */
export function mismatchRank({ likelyTypes = [] }: Value, parameter: Type): number {
  const type = withoutReference(parameter);
  const kinds = kindsOf(type);
  const index = likelyTypes.findIndex((kind) => kinds.includes(kind));
  if (index >= 0) return index;
  // A library knows nothing of the tree's own types.
  const named = type.kind === 'pointer' ? type.of : type;
  return named.kind === 'enum' || (named.kind === 'class' && !isStandard(named.instance.template)) ? 3 : 2;
}

/** `boost::make_shared<Foo>()`, `qobject_cast<Foo *>(p)`, `QList<Foo>()`, `findChild<Foo *>()`. */
export function externalTemplateResult(named: Type, args: Value[], sema: SemaContext): Value {
  const [first] = named.kind === 'foreign' ? named.args : [];
  if (named.kind !== 'foreign' || !first) return { type: EXTERNAL };
  if (/(make_?(shared|unique)|pointer_?cast)$/i.test(named.name))
    return { type: { ...named, name: 'pointer' }, certainty: 'likely' };
  if (/cast$|cast_(or_null|if_present)$/i.test(named.name)) {
    const isPointer = first.kind === 'class' && args[0]?.type.kind === 'pointer';
    return valueOfType(isPointer ? { kind: 'pointer', of: first } : first, 'likely');
  }
  if (standardAnalogOf(named, sema)) return { type: named };
  // A function template with one class as its argument usually returns that class, perhaps in a wrapper.
  const given = first.kind === 'pointer' ? first.of : first;
  return given.kind === 'class' && named.args.length === 1 ? { type: EXTERNAL, wraps: given } : { type: EXTERNAL };
}
