// The declarations of a file, a namespace or a class, told apart by how each begins.
import type { TokenBuffer, Range } from '../token-buffer.js';
import { parseExpression } from '../fragments/parse.js';
import { isMacroLike, wordSet } from '../tokens.js';
import { readDeclarators } from './declarators.js';
import { readTypeId } from './head-types.js';
import { readDeclaredName, scanName, startsName } from './names.js';
import type { DeclarationStart, Outline, EnclosingScope } from './outline.js';
import { endOfConstraint, readTemplateHeadParameters } from './parameters.js';

const ACCESS = wordSet('public protected private');
const DECLARATION_STARTS = wordSet('namespace template class struct enum typedef using public protected private');
const MAX_TEMPLATE_HEADS = 16;
const MAX_MACRO_LINES = 200;

/** Notes a gap from `from`, and returns the index after the `;` or the body that ends it, at or after `at`. */
export function skipBroken(code: TokenBuffer, from: number, at: number, to: number): number {
  const indent = code.at(from).indent;
  let end = at;
  while (end < to) {
    const token = code.at(end);
    const isAligned = token.indent >= 0 && token.indent <= indent && token.kind !== 'punctuation';
    if (end > from && (isAligned || (code.startsLine(end) && DECLARATION_STARTS.has(token.text)))) break;
    end = code.after(end);
    if (token.text === ';' || token.text === '{') break;
  }
  code.gap(from, end, `syntax error near \`${code.text(Math.min(at, end - 1))}\``);
  return end;
}

/** Returns the index after the `;` at `at`. If the `;` is missing, reports a gap and returns `at`. */
function afterSemicolon(code: TokenBuffer, at: number): number {
  if (code.text(at) === ';') return at + 1;
  code.gap(at - 1, at, '`;` is missing');
  return at;
}

function readNamespace(outline: Outline, opening: DeclarationStart, keyword: number, to: number): number {
  const { code } = outline;
  const open = code.find(keyword, to, '{', '=', ';');
  if (code.text(open) === '=') {
    const target = scanName(code, open + 1);
    const declared = outline.declared(opening, code.text(keyword + 1), keyword + 1, target.to);
    outline.add({ kind: 'namespace-alias', ...declared, target: readDeclaredName(code, target) });
    return afterSemicolon(code, target.to);
  }
  if (code.text(open) !== '{' || open >= to) return skipBroken(code, keyword, keyword + 1, to);
  const end = code.after(open);
  if (!outline.isFresh({ from: keyword, to: end })) return end;

  let first = keyword + 1;
  // An external macro may come before the name or after it.
  while (isMacroLike(code.text(first)) && (code.text(first + 1) === '(' || code.at(first + 1).kind === 'word')) {
    first = code.text(first + 1) === '(' ? code.after(first + 1) : first + 1;
  }
  let { parent } = opening;
  let isInline = opening.from < keyword;
  for (let at = first; ; at += 2) {
    if (code.text(at) === 'inline') [isInline, at] = [true, at + 1];
    const [name, nameAt] = at < open ? [code.text(at), at] : ['', keyword];
    const declared = outline.declared({ from: opening.from, parent }, name, nameAt, end);
    parent = outline.add({ kind: 'namespace', ...declared, ...(isInline && { inline: true }) });
    isInline = false;
    if (code.text(at + 1) !== '::' || at >= open) break;
  }
  readScope(outline, code.inside(open), { parent });
  return end;
}

function readUsing(outline: Outline, opening: DeclarationStart, keyword: number, to: number): number {
  const { code } = outline;
  const end = code.find(keyword, to, ';');
  if (!outline.isFresh({ from: opening.from, to: end })) return end + 1;
  const equals = code.find(keyword, end, '=');
  if (equals < end) {
    const type = readTypeId(code, { from: equals + 1, to: end });
    outline.add({ kind: 'alias', ...outline.declared(opening, code.text(keyword + 1), keyword + 1, end), type });
    return afterSemicolon(code, end);
  }
  const isDirective = code.text(keyword + 1) === 'namespace' || code.text(keyword + 1) === 'enum';
  for (let at = keyword + (isDirective ? 2 : 1); ; at++) {
    const written = scanName(code, code.text(at) === 'typename' ? at + 1 : at);
    const target = readDeclaredName(code, written);
    if (target.length === 0) return skipBroken(code, keyword, at, to);
    const declared = outline.declared(
      opening,
      isDirective ? '' : (target.at(-1)?.name ?? ''),
      written.last,
      written.to,
    );
    outline.add({
      kind: isDirective ? 'using-namespace' : 'using',
      ...declared,
      target,
      ...(code.text(keyword + 1) === 'enum' && { enum: true }),
    });
    at = code.find(written.to, end, ',');
    if (at === end) return afterSemicolon(code, code.startsLine(written.to) ? written.to : end);
  }
}

/** [module.unit], [module.import] `module` and `import` are keywords only where no declaration could follow. */
function readModuleLine({ code, facts }: Outline, keyword: number, to: number): number | undefined {
  const end = code.find(keyword, Math.min(to, keyword + 64), ';');
  const operand = code.spell(keyword + 1, end).replace(/ /g, '');
  if (code.text(end) !== ';' || !/^(?:[\w.]*(?::[\w.]+)?|<.+>|".+")$/.test(operand)) return undefined;
  if (/^[<"]/.test(operand)) {
    facts.includes.push({ path: operand.slice(1, -1), angled: operand.startsWith('<'), line: code.at(keyword).line });
  }
  return end + 1;
}

/** Reads the template heads into `opening`, and returns the index after them. */
function readTemplateHeads(outline: Outline, opening: DeclarationStart): number {
  const { code } = outline;
  let at = opening.from;
  while (
    code.text(at) === 'template' &&
    code.text(at + 1) === '<' &&
    (opening.templates?.length ?? 0) < MAX_TEMPLATE_HEADS
  ) {
    const to = code.afterAnglesOfType(at + 1);
    if (to < 0) break;
    (opening.templates ??= []).push(readTemplateHeadParameters(code, { from: at + 1, to }));
    at = code.text(to) === 'requires' ? endOfConstraint(code, to + 1) : to;
    if (at > to) opening.constraint = parseExpression(code, { from: to + 1, to: at });
    // An external macro may stand before a keyword here too.
    if (isMacroLike(code.text(at)) && /^(?:template|using|concept)$/.test(code.text(at + 1))) at++;
  }
  return at;
}

/** `public:`, and Qt's `public slots:` and `signals:`, which may follow external macros. */
function readAccessSpecifier(code: TokenBuffer, scope: EnclosingScope, from: number): number | undefined {
  const at = afterMacroLines(code, from);
  const isAccess = ACCESS.has(code.text(at));
  const colon = isAccess && code.at(at + 1).kind === 'word' ? at + 2 : at + 1;
  if (!(isAccess || isLabelWord(code, at)) || code.text(colon) !== ':') return undefined;
  scope.nonPublic = isAccess && code.text(at) !== 'public';
  return colon + 1;
}

/** The index after external macros that have their lines to themselves. */
function afterMacroLines(code: TokenBuffer, from: number): number {
  let at = from;
  for (let count = 0; count < MAX_MACRO_LINES && isMacroLike(code.text(at)); count++) {
    const next = code.text(at + 1) === '(' ? code.after(at + 1) : at + 1;
    if (!code.startsLine(next) || code.at(next).kind === 'punctuation') break;
    at = next;
  }
  return at;
}

function isLabelWord(code: TokenBuffer, at: number): boolean {
  const { kind, text } = code.at(at);
  return (
    kind === 'word' && (text === 'signals' || /SIGNALS|PUBLIC|PROTECTED|PRIVATE/.test(text) || code.startsLine(at + 2))
  );
}

/** Returns the index after the declaration at `from`. */
function readDeclaration(outline: Outline, scope: EnclosingScope, from: number, to: number): number {
  const { code } = outline;
  const opening: DeclarationStart = {
    parent: scope.parent,
    className: scope.className,
    nonPublic: scope.nonPublic,
    from,
  };
  const at = readTemplateHeads(outline, opening);
  const { kind, text } = code.at(at);
  const next = code.at(at + 1);
  if (text === ';' || (text === 'export' && kind === 'keyword')) return at + 1;
  const open = text === 'extern' && next.kind === 'string' ? at + 2 : at;
  if (code.text(open) === '{' && (open > at || code.text(at - 1) === 'export')) {
    readScope(outline, code.inside(open), scope);
    return code.after(open);
  }
  if (kind !== 'keyword') {
    const isModuleLine = scope.parent === undefined && (text === 'module' || text === 'import');
    const label = scope.className === undefined ? undefined : readAccessSpecifier(code, scope, at);
    return (
      label ?? (isModuleLine ? readModuleLine(outline, at, to) : undefined) ?? readDeclarators(outline, opening, at, to)
    );
  }
  if (text === 'namespace') return readNamespace(outline, opening, at, to);
  if (text === 'inline' && next.text === 'namespace') return readNamespace(outline, opening, at + 1, to);
  if (text === 'using') return readUsing(outline, opening, at, to);
  const isInstantiation = (text === 'template' && next.text !== '<') || (text === 'extern' && next.text === 'template');
  if (isInstantiation || text === 'static_assert' || text === 'asm') return code.find(at, to, ';') + 1;
  if (text === 'concept' && startsName(code, at + 1)) {
    const end = code.find(at, to, ';');
    opening.constraint = parseExpression(code, { from: Math.min(at + 3, end), to: end });
    outline.add({ kind: 'concept', ...outline.declared(opening, next.text, at + 1, end) });
    return end + 1;
  }
  return readAccessSpecifier(code, scope, at) ?? readDeclarators(outline, opening, at, to);
}

export function readScope(outline: Outline, { from, to }: Range, scope: EnclosingScope): void {
  for (let at = from; at < to;) at = Math.max(readDeclaration(outline, scope, at, to), outline.code.after(at));
}
