// The `Semantics` query interface, and the plain data that its queries return.
import type { Extent } from '../cpp/extent.js';
import type { Spelling } from '../cpp/tokens.js';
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
  /** The certainty of the most certain of the calls. */
  certainty: Certainty;
  /** Other functions that an uncertain call may mean. */
  candidates: CodeSymbol[];
  /** The call is dispatched at run time, so any of the callee's `overriders` may run. */
  virtual: boolean;
  /** Among callers: the call names this overridden method, and reaches the one asked about only by dispatch. */
  through?: CodeSymbol;
  /** Where Qt's `connect` joins the signal to the slot. Such a call has no `lines`. */
  connection?: Place;
}

export interface Reference extends Place {
  role: 'call' | 'base' | 'use' | 'declaration';
  certainty: Certainty;
  /** For a variable or a field. */
  access?: 'read' | 'write';
  /** The line names this overridden method, and may reach the one asked about by dispatch. */
  through?: string;
}

/**
 * One resolved call or mention. It refers to symbols by id, so it stays valid while other files change only in their
 * bodies and line numbers.
 */
export interface Use extends Reference {
  target: string;
  /** The declaration that it is written in. Absent for a macro's use. */
  from?: string;
  virtual?: true;
  /**
   * The arguments are written here but the call is made elsewhere, as by `make_unique`. It counts for `callers`, but
   * not for `callees`.
   */
  forwarded?: true;
  candidates?: string[];
}

export type MemberLine = Pick<CodeSymbol, 'file' | 'line' | 'signature'>;

/** What the names on one line refer to. */
export interface LineMeaning {
  /** The `name` is `auto` for a class or an enum in a deduced type. */
  referents: { name: string; symbol: CodeSymbol; certainty: Certainty }[];
  deduced: { name: string; type: string }[];
  unresolved: string[];
}

export interface RenameProblem extends Place {
  reason: string;
}

/** Whether to rename a line that may or may not use the symbol. Returns undefined if the caller has not decided. */
export type RenameDecider = (place: Place) => boolean | undefined;

export interface RenamePlan {
  /** The identifiers to change. */
  edits: (Place & Pick<Spelling, 'nth'>)[];
  /** What the caller has yet to decide. */
  undecided: RenameProblem[];
  /** Why the rename is sure to go wrong. */
  obstacles: RenameProblem[];
}

export interface SymbolFilter {
  kinds?: readonly SymbolKind[];
  /** A class or namespace, or a file or folder. A class that does not declare the name gives what it inherits. */
  within?: string;
}

/** Semantic queries over one tree. Lists are in a stable order, with sources before generated and vendored copies. */
export interface Semantics {
  /**
   * By a bare, partly or fully qualified name, with or without template arguments or a parameter list, or by id.
   * A class that is only ever declared has no body. Exact names and definitions come first.
   */
  find(name: string, search?: SymbolFilter): readonly CodeSymbol[];
  /**
   * What a file declares, in its order, each at its place *in this file*. A function that is defined elsewhere has
   * no body here and the `id` of its definition, which `find` takes. Forward declarations of classes are left out
   * unless they are asked for.
   */
  symbolsIn(file: string, withForwardDeclarations?: boolean): readonly CodeSymbol[];
  /** The innermost of `symbolsIn(file)`, other than a namespace, that spans the line. */
  enclosing(file: string, line: number): CodeSymbol | undefined;
  /** The one of `symbolsIn(file)` that has this unqualified name on the line. */
  declaredAt(file: string, line: number, name: string): CodeSymbol | undefined;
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
  /** One for each line that uses it, or may. Its own declarations do not count, and are listed only if asked for. */
  references(symbol: CodeSymbol, withDeclarations?: boolean): readonly Reference[];
  /** The method, and every method that is connected to it by overriding, in either direction. */
  overrideFamily(symbol: CodeSymbol): readonly CodeSymbol[];
  /** Why code outside the tree, or the language, may use it. `isNamed` tells whether anything in the tree does. */
  unseenUse(symbol: CodeSymbol, isNamed: boolean): string | undefined;
  /** Overloads, specializations and the versions for other builds are in one group. */
  groupByRelation(symbols: readonly CodeSymbol[]): CodeSymbol[][];
  meaningOfLine(file: string, line: number): LineMeaning;
  /** `symbols` is a single symbol, or several overloads of one name. */
  planRename(symbols: readonly CodeSymbol[], newName: string, decide: RenameDecider): RenamePlan;
  /** The class of a constructor or a destructor. */
  classOfConstructor(symbol: CodeSymbol): CodeSymbol | undefined;
  /** The text of the declaration at the symbol's place. */
  extentOf(symbol: CodeSymbol): (Extent & { sharedWith?: string }) | undefined;
  /** Every use that is written in a file. */
  usesIn(file: string): Use[];
}
