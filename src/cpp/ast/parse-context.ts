import type { ParsedText, SyntaxNode } from '../syntax.js';
import type { Body } from './nodes.js';

/** The body being read, with the variables in scope. */
export interface Block {
  body: Body;
  /** The slot of the body's first local. */
  firstSlot: number;
  /** The slot of each name in scope, and what each declaration hid, so that leaving a block can undo it. */
  slots: Map<string, number>;
  hidden: [name: string, slot: number | undefined][];
  /** Local classes and enums, which are declarations of their own. */
  localTypes: SyntaxNode[];
  /** Subtrees put off because they lie too deep. */
  deferred: SyntaxNode[];
}

/** Parsed text and, inside a body, the block. */
export interface ParseContext extends ParsedText {
  block?: Block;
}

export interface BodyReading extends ParsedText {
  block: Block;
}

/** No term is deeper than this, so whatever walks one may recurse. */
const MAX_DEPTH = 120;
let depth = 0;

/** Reads one level down, or gives undefined past the limit. Inside a body the subtree is then read later, by itself. */
export function descend<R extends ParseContext, T>(
  read: (node: SyntaxNode, text: R) => T,
  node: SyntaxNode,
  text: R,
): T | undefined {
  if (depth >= MAX_DEPTH) {
    text.block?.deferred.push(node);
    return undefined;
  }
  depth++;
  try {
    return read(node, text);
  } finally {
    depth--;
  }
}

export function childOfType(node: SyntaxNode, type: string): SyntaxNode | undefined {
  return node.children.find((child) => child.type === type);
}

const VALUE_LEAVES = /^(\w*identifier|\w+_literal|primitive_type|this|true|false|null|auto)$/;

/** The children that are no keyword, punctuation or comment. */
export function operandNodes(node: SyntaxNode): SyntaxNode[] {
  return node.children.filter((child) => child.children.length > 0 || VALUE_LEAVES.test(child.type));
}
