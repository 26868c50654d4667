// Names, types and expressions as they were written. Only local variables are resolved, and all of it is plain JSON.
import type { Spelling } from '../tokens.js';

export interface NamePart extends Spelling {
  /** `vector`, `~Foo`, `operator==`, `operator bool`. */
  name: string;
  args?: TypeNode[];
  /** The operand in `decltype(x)::type`, where the part's name is `decltype`. */
  decltype?: Expression;
}

/** A leading `::` is a first part with an empty name. */
export type Name = NamePart[];

/**
 * A string is a fundamental type in its canonical spelling (`unsigned long`), `auto`, `decltype(auto)`, or empty if the
 * type could not be read.
 */
export type TypeNode =
  | string
  | Name
  | { kind: 'const' | 'volatile' | 'pointer' | 'lvalue' | 'rvalue' | 'array' | 'pack'; of: TypeNode }
  | { kind: 'member-pointer'; of: TypeNode; owner: Name }
  | { kind: 'function'; returns: TypeNode; parameters: TypeNode[] }
  /** `value` is a non-type template argument. */
  | { kind: 'decltype' | 'value'; of: Expression };

export interface CallExpression {
  kind: 'call';
  /** A name here may turn out to be a type, as in `Point(1, 2)`. */
  callee: Expression;
  args: Expression[];
  line: number;
}

export interface MemberAccess {
  kind: 'member';
  object: Expression;
  name: Name;
  arrow?: true;
}

/** Also `[]` and `?:`. As in the language, a postfix operator has a second operand, 0. */
export interface OperatorExpression {
  kind: 'operator';
  operator: string;
  operands: Expression[];
  line: number;
}

/** The arguments of an initialization, in parentheses or braces. */
export interface List {
  kind: 'list';
  items: Expression[];
  line: number;
  braced?: true;
  /** For each item, the fields that its designator names, as in `.outer.inner = 1`. Absent where no item has one. */
  designators?: NamePart[][];
}

export interface Lambda {
  kind: 'lambda';
  /** The slot of its body's first local. Its parameters come first, and lower slots are captured. */
  firstSlot: number;
  returns?: TypeNode;
  body: Body;
}

/**
 * A requires-expression. `body` has its parameters in `locals`, its type requirements in `aliases` and its nested
 * requirements in `returned`.
 */
export interface Requirements {
  kind: 'requires';
  firstSlot: number;
  body: Body;
}

/** A number is the slot of a local variable: the function's parameters, and then its body's `locals`. */
export type Expression =
  | number
  | Name
  | CallExpression
  | MemberAccess
  | OperatorExpression
  | List
  | Lambda
  | Requirements
  /** What an `if` or a loop tests. */
  | { kind: 'condition'; of: Expression; line: number }
  | { kind: 'this' }
  /** For a string literal, `type` is the character type. */
  | { kind: 'literal' | 'string'; type: string; value?: number }
  | { kind: 'cast' | 'new'; type: TypeNode; operand: Expression; line: number }
  /** `element` is what a range-based `for` takes from a range, and `pack` an expansion. */
  | { kind: 'element' | 'pack'; of: Expression }
  | { kind: 'binding'; of: Expression; index: number }
  /** Anything else, such as `sizeof` and `throw`, with its own type if that is known and what it mentions. */
  | { kind: 'other'; type: string; operands: Expression[]; types?: TypeNode[] };

export interface TemplateParameter {
  name: string;
  /** The type of a value parameter. The parser can't tell it from the concept that constrains a type parameter. */
  type?: TypeNode;
  default?: TypeNode;
  pack?: true;
}

export interface Parameter {
  name?: string;
  /** The type of a parameter pack has the kind `pack`. */
  type: TypeNode;
  default?: Expression;
  /** It is declared with `this`. */
  explicitObject?: true;
}

export interface Local {
  name?: string;
  type: TypeNode;
  line: number;
  /** The last line of the block or statement that it is declared in. Absent where that is the whole body. */
  endLine?: number;
  initializer?: Expression;
  /** It is a parameter of a lambda or a catch handler, so its declaration calls no constructor. */
  parameter?: true;
}

/** What a function's body and its constructor initializers declare, call and mention. Empty lists are left out. */
export interface Body {
  initializers?: { name: Name; args: List }[];
  locals?: Local[];
  /** Full expressions, other than those that initialize a local or are returned. */
  expressions?: Expression[];
  returned?: { value: Expression; line: number }[];
  /** Type aliases, namespace aliases and a lambda's template parameters. */
  aliases?: { name: string; type: TypeNode; line: number }[];
  usings?: Name[];
  usingNamespaces?: Name[];
  usingEnums?: Name[];
}
