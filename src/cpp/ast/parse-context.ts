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
  /** Subtrees deeper than `MAX_DEPTH`, which are read after the rest of the body. */
  deferred: SyntaxNode[];
}

/** Parsed text and, inside a body, the block. */
export interface ParseContext extends ParsedText {
  block?: Block;
}

export interface BodyContext extends ParsedText {
  block: Block;
}

/** No AST is deeper than this, so code that walks one can recurse without overflowing the stack. */
const MAX_DEPTH = 120;
let depth = 0;

/** Reads one level down, or gives undefined past the limit. Inside a body the subtree is then read later, by itself. */
export function descend<R extends ParseContext, T>(
  read: (node: SyntaxNode, context: R) => T,
  node: SyntaxNode,
  context: R,
): T | undefined {
  if (depth >= MAX_DEPTH) {
    context.block?.deferred.push(node);
    return undefined;
  }
  depth++;
  try {
    return read(node, context);
  } finally {
    depth--;
  }
}

export function childOfType(node: SyntaxNode, type: string): SyntaxNode | undefined {
  return node.children.find((child) => child.type === type);
}

const VALUE_LEAVES = /^(\w*identifier|\w+_literal|primitive_type|this|true|false|null|auto)$/;

/** The children other than keywords, punctuation and comments. */
export function operandNodes(node: SyntaxNode): SyntaxNode[] {
  return node.children.filter((child) => child.children.length > 0 || VALUE_LEAVES.test(child.type));
}
