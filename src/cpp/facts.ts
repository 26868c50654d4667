// The facts of a file: what parsing it yields, with no knowledge of other files beyond their macros. Plain JSON.
import type { Body, Expression, Name, Parameter, TemplateParameter, TypeNode } from './ast/nodes.js';
import type { Spelling } from './tokens.js';
import type { TextRange } from './lexer.js';

export interface DeclarationBase extends Spelling {
  /** Unqualified and without template arguments: `append`, `~Foo`, `operator==`, `operator bool`. Empty when unnamed. */
  name: string;
  /** The index of the namespace, class, enum or function that it is written in. Absent at the top of the file. */
  parent?: number;
  /** What precedes the name in an out-of-line definition: `Shelf<Item, Slots>::`. */
  qualifier?: Name;
  /** One list for each `template <...>` head, outermost first. */
  templates?: TemplateParameter[][];
  /** The arguments after the name of a specialization. */
  specialization?: TypeNode[];
  /** The expression of a requires clause. */
  constraint?: Expression;
  /** The line of the name; `startLine` is that of the first token, a template head included. */
  line: number;
  startLine: number;
  endLine: number;
  /** The `#if` condition under which it exists, include guards aside. */
  condition?: string;
  /** Its branch is not the one that a default build takes. */
  inactive?: true;
}

export interface NamespaceDeclaration extends DeclarationBase {
  kind: 'namespace';
  inline?: true;
}

export interface ClassDeclaration extends DeclarationBase {
  kind: 'class' | 'struct' | 'union';
  hasBody: boolean;
  /** The class is defined in another file, which includes this one inside its body. This file adds members to it. */
  continued?: true;
  bases: TypeNode[];
  friend?: true;
}

export interface FunctionDeclaration extends DeclarationBase {
  /** A test has its full name, as in `Suite.Name`. Methods are `function` too: telling them apart takes name lookup. */
  kind: 'function' | 'test';
  /** As written, on one line. */
  signature: string;
  parameters: Parameter[];
  /** Takes C's `...`. */
  variadic?: true;
  /** Absent for constructors and destructors. */
  returns?: TypeNode;
  /** Absent from a declaration, and for `= default`, `= delete` and `= 0`. */
  body?: Body;
  /** The range between its braces, if parsing it was deferred. `body` then has only a constructor's initializers. */
  deferred?: TextRange;
  special?: 'default' | 'delete' | 'pure';
  static?: true;
  virtual?: true;
  override?: true;
  explicit?: true;
  /** A constructor or destructor that follows `protected:` or `private:`. */
  nonPublic?: true;
  friend?: true;
  const?: true;
  reference?: '&' | '&&';
  /** The class whose members a test's body sees. */
  fixture?: Name;
}

export interface VariableDeclaration extends DeclarationBase {
  /** A variable in a class is a field. */
  kind: 'variable' | 'enumerator';
  type?: TypeNode;
  initializer?: Expression;
  static?: true;
  extern?: true;
  mutable?: true;
}

export interface EnumDeclaration extends DeclarationBase {
  kind: 'enum';
  hasBody: boolean;
  continued?: true;
  scoped?: true;
  underlying?: TypeNode;
}

export interface AliasDeclaration extends DeclarationBase {
  kind: 'alias';
  type: TypeNode;
}

/** `using ns::name;`, `using namespace ns;` (which has no name) and `namespace name = ns;`. */
export interface UsingDeclaration extends DeclarationBase {
  kind: 'using' | 'using-namespace' | 'namespace-alias';
  target: Name;
  /** It is `using enum`, which counts as a directive. */
  enum?: true;
}

export interface ConceptDeclaration extends DeclarationBase {
  kind: 'concept';
}

export interface MacroDeclaration extends DeclarationBase {
  kind: 'macro';
  signature: string;
}

export type Declaration =
  | NamespaceDeclaration
  | ClassDeclaration
  | FunctionDeclaration
  | VariableDeclaration
  | EnumDeclaration
  | AliasDeclaration
  | UsingDeclaration
  | ConceptDeclaration
  | MacroDeclaration;

export interface Include {
  path: string;
  angled: boolean;
  line: number;
}

/** Lines that were not understood. */
export interface Gap {
  line: number;
  endLine: number;
  reason: string;
}

/** A deferred body, parsed by itself. */
export interface BodyFacts {
  body: Body;
  macroUses: FileFacts['macroUses'];
  pastes: FileFacts['macroUses'];
  gaps: Gap[];
}

export interface FileFacts {
  /** A parent comes before its members. */
  declarations: Declaration[];
  includes: Include[];
  /** The lines on which each macro is used, outside deferred bodies. */
  macroUses: [name: string, lines: number[]][];
  /** The lines on which a name is an operand of `##`, and so makes a part of another name. */
  pastes?: [name: string, lines: number[]][];
  gaps: Gap[];
}
