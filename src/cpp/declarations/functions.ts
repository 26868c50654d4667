import type { TokenBuffer, Range } from '../token-buffer.js';
import type { DeclarationBase, FunctionDeclaration } from '../facts.js';
import { type Definition, parseBody, parseExpression } from '../fragments/parse.js';
import type { Expression } from '../ast/nodes.js';
import { spellConversionType } from '../ast/names.js';
import { truncate, isMacroLike } from '../tokens.js';
import { scanClassHead } from './class-head.js';
import { readTypeId, typeOf } from './head-types.js';
import { hasType, type DeclarationHead, scanHead } from './head.js';
import { isPlain, scanName, startsName, type NameTokens } from './names.js';
import type { DeclarationStart, Outline } from './outline.js';
import { addParameters, endOfConstraint, readOldStyleParameters } from './parameters.js';
import { findOldStyleBody } from './parentheses.js';
import { describeTest } from './tests.js';
import { declareType } from './types.js';

const MAX_SIGNATURE_LENGTH = 600;
const FLAGS = ['static', 'virtual', 'explicit', 'friend'] as const;
const SPECIALS = new Map<string, FunctionDeclaration['special']>([
  ['default', 'default'],
  ['delete', 'delete'],
  ['0', 'pure'],
]);

/** What follows a function's parameters, up to its body or its `;`. */
interface FunctionSuffix {
  traits: Pick<FunctionDeclaration, 'const' | 'reference' | 'override' | 'special'>;
  returned?: DeclarationHead;
  constraint?: Range;
  to: number;
}

function scanTail(code: TokenBuffer, from: number, to: number): FunctionSuffix {
  const tail: FunctionSuffix = { traits: {}, to: from };
  const { traits } = tail;
  for (let at = from; at < to; tail.to = at) {
    const { kind, text } = code.at(at);
    let next = code.text(at + 1) === '(' ? code.after(at + 1) : at + 1;
    if (text === 'const') traits.const = true;
    else if (text === '&' || text === '&&') traits.reference = text;
    else if (text === '->') {
      const limit = code.find(at, to, '{', ';', '=', 'requires', 'override', 'final', 'try');
      tail.returned = scanHead(code, { from: at + 1, to: limit }, { place: 'type' });
      next = tail.returned.to;
    } else if (text === 'requires') tail.constraint = { from: at + 1, to: (next = endOfConstraint(code, at + 1)) };
    else if (text === '=' && SPECIALS.has(code.text(at + 1))) {
      traits.special = SPECIALS.get(code.text(at + 1));
      next = code.text(at + 2) === '(' ? code.after(at + 2) : at + 2;
    } else if (kind === 'word') {
      if (/^(?:override|final)$|OVERRIDE|_FINAL/.test(text)) traits.override = true;
      else if (text === 'PURE') traits.special = 'pure';
      else if (!isMacroLike(text) && code.startsLine(at) && !'{;'.includes(code.text(next))) break;
    } else if (!['volatile', 'noexcept', 'throw', 'asm'].includes(text)) break;
    at = next;
  }
  return tail;
}

/** [dcl.fct.def.general] From `try`, `:` or `{` to the end of the body and its handlers. */
function scanDefinition(code: TokenBuffer, from: number, to: number): (Definition & Range) | undefined {
  let at = code.text(from) === 'try' ? from + 1 : from;
  const [initializers, handlers]: [Range[], Range[]] = [[], []];
  if (code.text(at) === ':') {
    for (at++; at < to && code.text(at) !== '{' && code.text(at) !== ';';) {
      const open = startsName(code, at) ? scanName(code, at).to : at;
      const hasArguments = open > at && (code.text(open) === '(' || code.text(open) === '{');
      if (hasArguments) initializers.push({ from: at, to: code.after(open) });
      at = hasArguments ? code.after(open) : Math.max(open, code.after(at));
    }
  }
  if (code.text(at) !== '{' || at >= to) return undefined;
  const open = at;
  for (at = code.after(open); code.text(at) === 'catch';)
    handlers.push({ from: at, to: (at = code.after(code.after(at + 1))) });
  return { initializers, open, handlers, from, to: at };
}

/** Adds a function with its body. If another `#if` configuration already added it, the two bodies are merged. */
function addWithBody(outline: Outline, declaration: FunctionDeclaration, definition: Definition & Range): void {
  const { code } = outline;
  const parent = outline.add(declaration);
  const first = outline.facts.declarations[parent] as FunctionDeclaration;
  const skipped = outline.progress.claimSkippedBody(code.at(definition.open));
  if (skipped) first.deferred = skipped;
  if (first.body && !outline.isFresh(definition)) return;
  const { body, localTypes } = parseBody(code, definition, declaration.parameters);
  const variant: Expression = { kind: 'lambda', firstSlot: declaration.parameters.length, body };
  if (first.body) (first.body.expressions ??= []).push(variant);
  else first.body = body;
  for (const { start } of localTypes) {
    const defined = scanClassHead(code, start, definition.to);
    if (defined) declareType(outline, { parent, from: start }, defined);
  }
}

function isConstructorOrDestructor(
  code: TokenBuffer,
  { parts, last }: NameTokens,
  className: string | undefined,
): boolean {
  const owner = parts.at(-2);
  return code.text(last) === '~' || code.text(last) === (owner === undefined ? className : code.text(owner));
}

/** `TEST(Suite, Name) { ... }` has no type, unless a macro on an earlier line was taken for one. */
function isMacroDefined(code: TokenBuffer, head: DeclarationHead, name: NameTokens): boolean {
  const text = code.text(name.from);
  if (!isPlain(name) || !isMacroLike(text)) return false;
  const isMacroBefore = ({ from }: Range): boolean => isMacroLike(code.text(from)) || code.text(from - 1) === '(';
  return !hasType(head) || (text.includes('TEST') && code.startsLine(name.from) && head.base.every(isMacroBefore));
}

/** Returns the index after the function's declarator or, if it has one, its body. */
export function readFunction(
  outline: Outline,
  opening: DeclarationStart,
  head: DeclarationHead,
  { name, open }: { name: NameTokens; open: number },
  to: number,
): { to: number; defined: boolean } {
  const { code } = outline;
  const oldStyleBody = findOldStyleBody(code, open);
  const tail = scanTail(code, head.to, oldStyleBody === undefined ? to : head.to);
  const definition = scanDefinition(code, oldStyleBody ?? tail.to, to);
  const result = { to: definition?.to ?? tail.to, defined: definition !== undefined };
  if (!outline.isFresh({ from: opening.from, to: result.to })) return result;

  const isSpecial = isConstructorOrDestructor(code, name, opening.className);
  const isMacro = !isSpecial && isMacroDefined(code, head, name);
  // The signature leaves out the external macros on the lines before it.
  let from = (isSpecial || isMacro ? undefined : head.base[0]?.from) ?? name.from;
  while (from > head.from && (!code.startsLine(from) || code.at(from - 1).kind === 'keyword')) from--;
  const signature = truncate(code.spell(from, Math.min(tail.to, from + MAX_SIGNATURE_LENGTH)), MAX_SIGNATURE_LENGTH);
  const own: Omit<FunctionDeclaration, keyof DeclarationBase> = { kind: 'function', signature, parameters: [] };
  const declaration: FunctionDeclaration = Object.assign(
    outline.declaredAs(opening, name, result.to),
    own,
    tail.traits,
  );
  if (opening.from === head.from) declaration.startLine = Math.min(declaration.line, code.at(from).line);
  for (const flag of FLAGS) if (head.specifiers.includes(flag)) declaration[flag] = true;
  if (isSpecial && opening.nonPublic) declaration.nonPublic = true;
  if (tail.constraint) declaration.constraint = parseExpression(code, tail.constraint);

  if (oldStyleBody !== undefined) declaration.parameters = readOldStyleParameters(code, open, oldStyleBody);
  else if (isMacro) Object.assign(declaration, describeTest(code, declaration.name, open));
  else addParameters(code, open, declaration);

  if (declaration.name === 'operator' && code.at(name.last).kind === 'keyword') {
    declaration.returns = readTypeId(code, { from: name.last + 1, to: name.to });
    declaration.name = `operator ${spellConversionType(declaration.returns)}`;
  } else if (!isSpecial && !isMacro) declaration.returns = typeOf(code, tail.returned ?? head);

  if (definition) addWithBody(outline, declaration, definition);
  else outline.add(declaration);
  return result;
}
