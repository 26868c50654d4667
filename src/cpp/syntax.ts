import { Language, Parser, type TreeCursor } from 'web-tree-sitter';
import type { Spelling } from './tokens.js';

/** A tree-sitter node copied into plain data, so that reading it never crosses into wasm. */
export interface SyntaxNode {
  type: string;
  /** The field that it fills in its parent. */
  field: string | null;
  /** Offsets in the parsed text, or indexes of a file's tokens. They are equal where nothing is written. */
  start: number;
  end: number;
  /** Keywords and punctuation too. */
  children: SyntaxNode[];
}

/** Maps syntax nodes of the preprocessed text back to their text and their lines in the file. */
export interface ParsedText {
  textOf(node: SyntaxNode): string;
  /** 1-based, in the file. A macro's argument is where it is written, and its body where the macro is used. */
  lineOf(node: Pick<SyntaxNode, 'start'>): number;
  spellingOf(node: SyntaxNode): Spelling;
}

export function childIn(node: SyntaxNode, field: string): SyntaxNode | undefined {
  return node.children.find((child) => child.field === field);
}

export type Parse = (text: string) => SyntaxNode;

/** A deeper node is copied as an error without children, so whatever walks a tree may recurse. */
const MAX_TREE_DEPTH = 600;
/**
 * Bounds the parser's work. tree-sitter reports progress every 100 operations. Valid code takes a few operations per
 * character, but error recovery can take far more.
 */
const REPORTS_PER_CHARACTER = 0.25;

function copy(cursor: TreeCursor, depth: number): SyntaxNode {
  const [type, field] = [cursor.nodeType, cursor.currentFieldName];
  if (depth >= MAX_TREE_DEPTH || !cursor.gotoFirstChild()) {
    const [start, end] = [cursor.startIndex, cursor.endIndex];
    return { type: depth >= MAX_TREE_DEPTH ? 'ERROR' : type, field, start, end, children: [] };
  }
  const children: SyntaxNode[] = [];
  do children.push(copy(cursor, depth + 1));
  while (cursor.gotoNextSibling());
  cursor.gotoParent();
  return { type, field, start: children[0]?.start ?? 0, end: children.at(-1)?.end ?? 0, children };
}

export async function loadParser(grammar: Uint8Array): Promise<Parse> {
  await Parser.init();
  const parser = new Parser().setLanguage(await Language.load(grammar));
  return (text) => {
    let reports = 100 + text.length * REPORTS_PER_CHARACTER;
    const tree = parser.parse(text, null, { progressCallback: () => --reports < 0 });
    if (!tree) {
      parser.reset();
      return { type: 'ERROR', field: null, start: 0, end: text.length, children: [] };
    }
    const cursor = tree.walk();
    try {
      return copy(cursor, 0);
    } finally {
      cursor.delete();
      tree.delete();
    }
  };
}
