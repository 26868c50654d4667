import type { BodyFacts, FileFacts, FunctionDeclaration } from '../cpp/facts.js';
import type { Key } from '../cpp/keys.js';

export const SYMBOL_KINDS = [
  'class',
  'struct',
  'union',
  'function',
  'method',
  'test',
  'enum',
  'alias',
  'macro',
  'variable',
  'field',
  'concept',
  'namespace',
] as const;

export type SymbolKind = (typeof SYMBOL_KINDS)[number];

export interface Place {
  file: string;
  line: number;
}

/** One entity, at its definition where it has one. */
export interface CodeSymbol extends Place {
  /** Short and opaque. It survives edits that move the symbol within its file. */
  id: string;
  qualifiedName: string;
  kind: SymbolKind;
  /** The line of its first token; `line` is that of its name. */
  startLine: number;
  endLine: number;
  hasBody: boolean;
  signature?: string;
  condition?: string;
  /** Where it is declared, when that is apart from its definition. */
  declaration?: Place;
}

export type Origin = 'generated' | 'vendored';

/**
 * A source throws this when it is asked for what is not parsed yet, or when a computation has run long enough for
 * other calls to get a turn. The computation is then run again from its start, and finds its memoized results.
 */
export const NOT_READY = new Error('The facts are not ready');

/** The name of the file that models the standard library, which no real file can have. */
export const STANDARD_LIBRARY = '/standard-library';

/** The files that may mention a name, and the words that can spell it: itself, and macros that expand to it. */
export interface Spellings {
  files: readonly string[];
  words: readonly string[];
}

/** One tree's facts at one moment: all that name resolution may read. Lists of files are sorted. */
export interface FactSource {
  files(): readonly string[];
  /** The tree's files that `file` includes or imports directly. */
  includes(file: string): readonly string[];
  includedBy(file: string): readonly string[];
  /** A generated or vendored file ranks after the others, and loses to them where both declare a name. */
  origin(file: string): Origin | undefined;
  /** The lines of a source file end in line feeds here, as its facts' offsets need. None for a binary file. */
  text(file: string): string | undefined;
  /** The files that may hold the key, going by their words. */
  candidates(key: Key): readonly string[];
  spellings(name: string): Spellings;
  /** The files of code that is not parsed, such as Objective-C++, with line feeds for line ends. */
  unparsedTexts(): ReadonlyMap<string, string>;

  // These can throw NOT_READY.
  /** Asks for many files at once, so that they are parsed side by side. */
  load(files: readonly string[]): void;
  holds(file: string, key: Key): boolean;
  facts(file: string): FileFacts | undefined;
  /** The `deferred` bodies of some of a file's functions. */
  bodies(file: string, functions: readonly FunctionDeclaration[]): BodyFacts[];
  /**
   * Called between the steps of a long search. It gives false once the caller can wait no longer, and the answer is
   * then marked as lacking `filesLeft` files.
   */
  mayContinue(filesLeft: number): boolean;
  /** How many files the answer that is being computed knowingly leaves out. */
  readonly pending: number;
}
