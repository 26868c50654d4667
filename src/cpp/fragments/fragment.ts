// tree-sitter parses one fragment (a type, an expression or a statement) at a time, so a syntax error cannot spread.
// Its grammar treats all names alike, so it is given the fragment's shape: the text with placeholders for names and
// literals. Fragments with the same shape share one cached tree.
import type { TokenBuffer } from '../token-buffer.js';
import type { Parse, SyntaxNode } from '../syntax.js';
import { wordSet } from '../tokens.js';

/** Each part is a token's index, a token with other text to show to the parser, or inserted text. */
export type Fragment = (number | { index: number; shown: string } | string)[];

/** The parser never misreads this operator, so it replaces those that are misread. The tree gets the original back. */
export const PLAIN_OPERATOR = '<=';

/** Adds a token that the parser sees as `shown`, and returns the index after it. */
export function appendAs(fragment: Fragment, index: number, shown: string): number {
  fragment.push({ index, shown });
  return index + 1;
}

interface ParsedShape {
  /** Its offsets are indexes of the fragment's parts. */
  tree: SyntaxNode;
  /** The first part at which the parser found an error. */
  errorAt?: number;
}

const MAX_CACHED_SHAPES = 8000;
const MAX_CACHED_PARTS = 40;
const caches = new WeakMap<Parse, Map<string, ParsedShape>>();

/** The grammar knows that these name types, which helps it with casts and declarations. */
const KNOWN_TYPES = wordSet(`
  size_t ssize_t ptrdiff_t intptr_t uintptr_t int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t`);
const KEYWORD_SHAPES = new Map([
  ...[...wordSet('void bool char8_t char16_t char32_t wchar_t float __int128')].map((type) => [type, 'int'] as const),
  ...[...wordSet('static_cast const_cast dynamic_cast reinterpret_cast typeid')].map((cast) => [cast, 'x'] as const),
]);

function shapeOf(code: TokenBuffer, index: number): string {
  const { kind, text } = code.at(index);
  switch (kind) {
    case 'word':
      if (text === 'NULL') return text;
      return KNOWN_TYPES.has(text) && code.text(index - 1) !== '::' ? 'size_t' : 'x';
    case 'keyword':
      return KEYWORD_SHAPES.get(text) ?? text;
    case 'number':
      return '0';
    case 'string':
      return '""';
    case 'character':
      return "'a'";
    default:
      return text;
  }
}

function parseShape(parse: Parse, shape: string, parts: readonly string[]): ParsedShape {
  const partAt = new Int32Array(shape.length + 1);
  let offset = 0;
  parts.forEach((part, index) => partAt.fill(index, offset, (offset += part.length + 1)));
  const parsed: ParsedShape = { tree: parse(shape) };
  const countParts = (node: SyntaxNode): void => {
    const missing = node.start === node.end;
    node.start = (partAt[node.start] ?? 0) + Number(missing);
    node.end = missing ? node.start : (partAt[node.end - 1] ?? 0) + 1;
    if (missing || node.type === 'ERROR') parsed.errorAt ??= node.start - Number(missing);
    node.children.forEach(countParts);
  };
  countParts(parsed.tree);
  return parsed;
}

function cachedShape(parse: Parse, parts: readonly string[]): ParsedShape {
  const shape = parts.join(' ');
  if (parts.length > MAX_CACHED_PARTS) return parseShape(parse, shape, parts);
  const cache = caches.get(parse) ?? new Map<string, ParsedShape>();
  caches.set(parse, cache);
  let parsed = cache.get(shape);
  if (!parsed) {
    // Evict the newer half: the shapes that were seen first are the common ones.
    if (cache.size >= MAX_CACHED_SHAPES) for (const key of [...cache.keys()].slice(cache.size / 2)) cache.delete(key);
    cache.set(shape, (parsed = parseShape(parse, shape, parts)));
  }
  return parsed;
}

export interface ParsedFragment {
  /** Its offsets are indexes of the file's tokens. */
  tree: SyntaxNode;
  /** The token at which the first error was found. */
  errorAt?: number;
  /** The pairs of braces whose contents were left out of the fragment, to be parsed separately. */
  emptied: SyntaxNode[];
}
export function parseFragment(code: TokenBuffer, fragment: Fragment): ParsedFragment {
  const parts: string[] = [];
  const starts: number[] = [];
  const ends: number[] = [];
  const first = fragment.find((part) => typeof part !== 'string') ?? 0;
  let end = typeof first === 'number' ? first : first.index;
  for (const part of fragment) {
    const index = typeof part === 'string' ? -1 : typeof part === 'number' ? part : part.index;
    parts.push(typeof part === 'string' ? part : typeof part === 'number' ? shapeOf(code, part) : part.shown);
    starts.push(index < 0 ? end : index);
    ends.push(index < 0 ? end : (end = index + 1));
  }
  const emptied: SyntaxNode[] = [];
  const place = (shape: SyntaxNode): SyntaxNode => {
    const start = starts[shape.start] ?? end;
    const stop = shape.start === shape.end ? start : Math.max(start, ends[shape.end - 1] ?? end);
    const isLeaf = shape.children.length === 0;
    const type = isLeaf && shape.type === PLAIN_OPERATOR ? code.text(start) : shape.type;
    const children = isLeaf ? shape.children : shape.children.map(place);
    const node = { type, field: shape.field, start, end: stop, children };
    if (children.length === 2 && stop > start + 2 && children[0]?.type === '{') emptied.push(node);
    return node;
  };
  const { tree, errorAt } = cachedShape(code.parse, parts);
  if (errorAt === undefined) return { tree: place(tree), emptied };
  return { tree: place(tree), emptied, errorAt: Math.min(starts[errorAt] ?? end, end - 1) };
}

/** The first node of this type, in pre-order. */
export function firstOfType(node: SyntaxNode, type: string): SyntaxNode | undefined {
  if (node.type === type) return node;
  for (const child of node.children) {
    const found = firstOfType(child, type);
    if (found) return found;
  }
  return undefined;
}
