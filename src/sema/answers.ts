// What a `Semantics` answers, and the plain data that it answers with.
import type { CodeSymbol, Place, SymbolKind } from './model.js';

/**
 * `certain`: the language's rules leave one target. `likely`: the name was looked up, but some types are unknown, so
 * the choice among overloads or specializations is a judgement. `guess`: only the name and the argument count match.
 */
export const CERTAINTIES = ['certain', 'likely', 'guess'] as const;

export type Certainty = (typeof CERTAINTIES)[number];

export interface Base {
  qualifiedName: string;
  /** Absent for a class from outside the tree and for a template's parameter. */
  symbol?: CodeSymbol;
}

/** All the calls from one function to another. */
export interface CallEdge {
  /** The other end: the callee or the caller. A caller may be a variable, whose initializer calls. */
  symbol: CodeSymbol;
  /** In the caller's file, ascending. */
  lines: number[];
  /** That of the surest call. */
  certainty: Certainty;
  /** Other functions that an uncertain call may mean. */
  candidates: CodeSymbol[];
  /** The call is dispatched at run time, so any of the callee's `overriders` may run. */
  virtual: boolean;
  /** Among callers: the call names this overridden method, and reaches the one asked about only by dispatch. */
  through?: CodeSymbol;
}

export interface Reference extends Place {
  role: 'call' | 'base' | 'use';
  certainty: Certainty;
}

/** One resolved call or mention. Symbols are given by id, so it holds while only other files' bodies and lines change. */
export interface Use extends Reference {
  target: string;
  /** The declaration that it is written in. Absent for a macro's use. */
  from?: string;
  virtual?: true;
  /** The call is written here and made elsewhere, as by `make_unique`. It has a caller, but is not among the callees. */
  forwarded?: true;
  candidates?: string[];
}

export type MemberLine = Pick<CodeSymbol, 'file' | 'line' | 'signature'>;

export interface Search {
  kinds?: readonly SymbolKind[];
  /** A class or namespace, or a file or folder. A class that does not declare the name gives what it inherits. */
  within?: string;
}

/** The meaning of one tree's facts. Lists are in a stable order, sources before generated and vendored copies. */
export interface Semantics {
  /**
   * By a bare, partly or fully qualified name, with or without template arguments or a parameter list, or by id.
   * A class that is only ever declared has no body. Exact names and definitions come first.
   */
  find(name: string, search?: Search): readonly CodeSymbol[];
  /**
   * What a file declares, in its order, each at its place *in this file*. A function that is defined elsewhere has
   * no body here and the `id` of its definition, which `find` takes. Forward declarations of classes are left out.
   */
  symbolsIn(file: string): readonly CodeSymbol[];
  /** The innermost of `symbolsIn(file)`, other than a namespace, that spans the line. */
  enclosing(file: string, line: number): CodeSymbol | undefined;
  /** A class's or enum's own members, each at its place in the class. */
  members(symbol: CodeSymbol): readonly MemberLine[];
  /** Direct ones only, here and in `derived` and `overrides`. */
  bases(symbol: CodeSymbol): readonly Base[];
  derived(symbol: CodeSymbol): readonly CodeSymbol[];
  overrides(symbol: CodeSymbol): readonly CodeSymbol[];
  /** At any depth. */
  overriders(symbol: CodeSymbol): readonly CodeSymbol[];
  /** The functions of the tree that it calls, in the order of their first calls. */
  callees(symbol: CodeSymbol): readonly CallEdge[];
  /** Surest first. */
  callers(symbol: CodeSymbol): readonly CallEdge[];
  /** One for each line that uses it. Its own declarations are no uses. */
  references(symbol: CodeSymbol): readonly Reference[];
  /** Every use that is written in a file. */
  usesIn(file: string): Use[];
}
