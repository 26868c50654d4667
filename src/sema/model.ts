import type { FileFacts } from '../cpp/facts.js';
import type { Use } from './answers.js';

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

/** One tree's facts at one moment: all that name resolution may read. */
export interface FactSource {
  files(): readonly string[];
  facts(file: string): FileFacts | undefined;
  /** Every unqualified name that is declared. */
  names(): readonly string[];
  /** The files with a declaration of this unqualified name. */
  filesDeclaring(name: string): readonly string[];
  /** The files whose facts refer to this unqualified name: in a body, a type, a base clause or a macro use. */
  filesMentioning(name: string): readonly string[];
  /** The tree's files that `file` includes or imports directly. */
  includes(file: string): readonly string[];
  includedBy(file: string): readonly string[];
  /** A generated or vendored file ranks after the others, and loses to them where both declare a name. */
  origin(file: string): Origin | undefined;
  /** Whether the file's uses are already resolved and stored. That can become true at any time, and stays so. */
  isLinked(file: string): boolean;
  /** The stored uses of a symbol, by its id: all those in the linked files. */
  linkedUses(target: string): readonly Use[];
}
