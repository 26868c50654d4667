import type { TokenBuffer, Range } from '../token-buffer.js';
import type { VariableDeclaration } from '../facts.js';
import { parseExpression } from '../fragments/parse.js';
import type { TypeNode } from '../ast/nodes.js';
import { isMacroLike, wordSet } from '../tokens.js';
import type { ClassHead } from './class-head.js';
import { readTypeId } from './head-types.js';
import type { DeclarationStart, Outline } from './outline.js';
import { readScope } from './scopes.js';

const BASE_SPECIFIERS = wordSet('public protected private virtual');

function readBases(code: TokenBuffer, bases: Range): TypeNode[] {
  return code.items(bases).map(({ from, to }) => {
    // An access specifier may come after an external macro.
    const specifier = code.tokens
      .slice(from, Math.min(to, from + 4))
      .findLastIndex(({ text }) => BASE_SPECIFIERS.has(text));
    return readTypeId(code, { from: from + specifier + 1, to });
  });
}

function readEnumerators(outline: Outline, parent: number, open: number): void {
  const { code } = outline;
  for (const item of code.items(code.inside(open))) {
    let { from } = item;
    // Entries that an external macro makes need no commas between them.
    while (from < item.to && isMacroLike(code.text(from)) && code.text(from + 1) === '(') from = code.after(from + 1);
    if (from >= item.to || !outline.isFresh(item)) continue;
    if (code.at(from).kind !== 'word') {
      code.gap(from, item.to, 'an enumerator has no name');
      continue;
    }
    const equals = code.find(from, item.to, '=');
    const declared = outline.declared({ parent, from }, code.text(from), from, item.to);
    const enumerator: VariableDeclaration = Object.assign(declared, { kind: 'enumerator' } as const);
    if (equals < item.to) enumerator.initializer = parseExpression(code, { from: equals + 1, to: item.to });
    outline.add(enumerator);
  }
}

/** Declares a class or an enum, with its members. */
export function declareType(outline: Outline, opening: DeclarationStart, head: ClassHead, isFriend = false): void {
  if (!outline.isFresh({ from: opening.from, to: head.to })) return;
  const { code } = outline;
  const { name, open, to } = head;
  const declared = name ? outline.declaredAs(opening, name, to) : outline.declared(opening, '', head.from, to);
  const key = code.text(head.from);
  const isContinued = head.from < outline.progress.ownFrom;
  const body = isContinued ? { hasBody: false, continued: true as const } : { hasBody: open !== undefined };
  if (key === 'enum') {
    const fixed = head.bases && { underlying: readTypeId(code, head.bases) };
    const parent = outline.add({ kind: key, ...declared, ...body, ...fixed, ...(head.scoped && { scoped: true }) });
    if (open !== undefined) readEnumerators(outline, parent, open);
    return;
  }
  const kind = key === 'class' || key === 'union' ? key : 'struct';
  const bases = head.bases ? readBases(code, head.bases) : [];
  const parent = outline.add({ kind, ...declared, ...body, bases, ...(isFriend && { friend: true }) });
  if (open !== undefined) readScope(outline, code.inside(open), { parent, className: declared.name });
}
