// Types after name lookup. Whatever compares them answers yes, no, or `undefined` for "can't tell".
import type { Value } from '../calls/values.js';
import type { Memoizing } from '../entities/memoize.js';
import type { ClassDecl, Decl } from '../entities/context.js';

/** A class, with the arguments of its template. */
export interface Instance extends Memoizing {
  /** The definition of the class or of its primary template, or a declaration if there is none. */
  template: ClassDecl;
  outer: Instance | undefined;
  args: Type[];
  /** Equal for the same type. */
  key: string;
  /** Some argument is a template parameter or is unknown. */
  dependent: boolean;
  /** Some argument contains a `slot`, a template parameter that is being deduced. */
  deducing: boolean;
  /** Set where the class is seen from inside one of its own definitions, so that none has to be chosen. */
  inside?: ClassDecl;
}

/** A declaration as a member of one instance, which gives its template parameters their values. */
export interface Member<Declared extends Decl = Decl> extends Memoizing {
  decl: Declared;
  owner: Instance | undefined;
}

export type Type = { const?: true } & (
  | /** `external` is what comes out of a library that is not in the tree. */
    { kind: 'unknown'; external?: true }
    /** [temp.deduct.general] A substitution that certainly fails. */
  | { kind: 'invalid' }
  | { kind: 'builtin'; name: string }
  | { kind: 'class'; instance: Instance }
  | { kind: 'enum'; decl: Decl }
  /** A name that the tree does not declare. */
  | { kind: 'foreign'; name: string; args: Type[] }
  /** A template's parameter, seen from inside the template. */
  | { kind: 'parameter'; name: string; depth: number; index: number }
  /** A template's parameter while it is being deduced. */
  | { kind: 'slot'; index: number }
  /** An `expansion` is `T...` while the pack's length is unknown. */
  | { kind: 'pointer' | 'member-pointer' | 'array' | 'lvalue' | 'rvalue' | 'expansion'; of: Type }
  | { kind: 'function'; returns: Type; parameters: Type[] }
  /** A `generic` one has `auto` parameters. Asking what it returns for some arguments instantiates it. */
  | { kind: 'closure'; key: string; generic: boolean; returns: (args: Value[]) => Type }
  | { kind: 'value'; value: number }
  | { kind: 'pack'; items: Type[] }
  /** A class or alias template that is named without arguments. */
  | { kind: 'template'; member: Member }
);

export type Truth = boolean | undefined;

export const UNKNOWN: Type = { kind: 'unknown' };
export const EXTERNAL: Type = { kind: 'unknown', external: true };
export const INVALID: Type = { kind: 'invalid' };

export const builtin = (name: string): Type => ({ kind: 'builtin', name });
export const classType = (instance: Instance): Type => ({ kind: 'class', instance });
export const isBuiltin = (type: Type, name: string): boolean => type.kind === 'builtin' && type.name === name;

export function isReference(type: Type): type is Type & { kind: 'lvalue' | 'rvalue'; of: Type } {
  return type.kind === 'lvalue' || type.kind === 'rvalue';
}

export function withConst(type: Type, isConst: boolean | undefined = true): Type {
  if (!isConst || type.const || isReference(type)) return type;
  return type.kind === 'array' ? { ...type, of: withConst(type.of) } : { ...type, const: true };
}

export function withoutConst(type: Type): Type {
  return type.const ? { ...type, const: undefined } : type;
}

export function withoutReference(type: Type): Type {
  return isReference(type) ? type.of : type;
}

/** [dcl.ref] References collapse. */
export function referenceTo(kind: 'lvalue' | 'rvalue', of: Type): Type {
  return isReference(of) ? { kind: of.kind === 'rvalue' ? kind : 'lvalue', of: of.of } : { kind, of };
}

/** [conv.array], [conv.func], [dcl.fct] */
export function decay(type: Type): Type {
  if (type.kind === 'array') return { kind: 'pointer', of: type.of };
  return type.kind === 'function' ? { kind: 'pointer', of: type } : withoutConst(type);
}

/** Nothing is known of it, not even whether it is a class. */
export function isOpaque({ kind }: Type): boolean {
  return kind === 'unknown' || kind === 'parameter' || kind === 'slot' || kind === 'expansion' || kind === 'invalid';
}

export function partsOf(type: Type): Type[] {
  if ('of' in type) return [type.of];
  if (type.kind === 'function') return [type.returns, ...type.parameters];
  return type.kind === 'pack' ? type.items : type.kind === 'foreign' ? type.args : [];
}

export function isDependent(type: Type): boolean {
  return type.kind === 'class' ? type.instance.dependent : isOpaque(type) || partsOf(type).some(isDependent);
}

export function holdsSlot(type: Type): boolean {
  return type.kind === 'class' ? type.instance.deducing : type.kind === 'slot' || partsOf(type).some(holdsSlot);
}

export function isInvalid(type: Type): boolean {
  return type.kind === 'invalid' || partsOf(type).some(isInvalid);
}

/** The name without its scopes, which a using-directive may have made needless. */
export function lastName(qualified: string): string {
  return qualified.slice(qualified.lastIndexOf(':') + 1);
}

function declKey({ sourceFile, declaration }: Decl): string {
  return `${sourceFile.file}:${declaration.line}:${declaration.name}`;
}

function plainKey(type: Type): string {
  switch (type.kind) {
    case 'unknown':
      return '?';
    case 'builtin':
      return type.name;
    case 'class':
      return type.instance.key;
    case 'closure':
      return type.key;
    case 'enum':
      return declKey(type.decl);
    case 'template':
      return declKey(type.member.decl);
    case 'foreign':
      return `${lastName(type.name)}<${keysOf(type.args)}>`;
    case 'parameter':
      return `$${type.depth}.${type.index}`;
    case 'slot':
      return `%${type.index}`;
    case 'value':
      return `=${type.value}`;
    default:
      return `${type.kind}(${keysOf(partsOf(type))})`;
  }
}

export function keyOf(type: Type): string {
  return type.const ? `const ${plainKey(type)}` : plainKey(type);
}

export function keysOf(types: Type[]): string {
  return types.map(keyOf).join();
}

export function allOf(truths: Truth[]): Truth {
  return truths.includes(false) ? false : truths.includes(undefined) ? undefined : true;
}

export function sameTypes(a: Type[], b: Type[]): Truth {
  if (a.length !== b.length) return [...a, ...b].some(({ kind }) => kind === 'expansion') ? undefined : false;
  return allOf(a.map((type, index) => sameType(type, b[index] ?? UNKNOWN)));
}

export function sameInstance(a: Instance, b: Instance): Truth {
  if (a.template !== b.template) return false;
  if (a.key === b.key && !a.dependent) return true;
  return allOf([sameTypes(a.args, b.args), a.outer && b.outer ? sameInstance(a.outer, b.outer) : true]);
}

export function sameType(a: Type, b: Type): Truth {
  if (isOpaque(a) || isOpaque(b)) {
    const key = keyOf(a);
    return (key === keyOf(b) && !key.includes('?')) || undefined;
  }
  if (a.kind === 'foreign' && b.kind === 'foreign') {
    return a.const === b.const && lastName(a.name) === lastName(b.name) && sameTypes(a.args, b.args);
  }
  if (a.kind === 'foreign' || b.kind === 'foreign') {
    // An undeclared name may be a typedef, though not of anything that the tree declares.
    return ['builtin', 'pointer', 'value'].some((kind) => kind === a.kind || kind === b.kind) ? undefined : false;
  }
  if (a.kind !== b.kind || a.const !== b.const) return false;
  if (a.kind === 'class' && b.kind === 'class') return sameInstance(a.instance, b.instance);
  return partsOf(a).length > 0 ? sameTypes(partsOf(a), partsOf(b)) : plainKey(a) === plainKey(b);
}
