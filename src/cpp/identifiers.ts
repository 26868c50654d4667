// Finds the occurrences of one name in a text. No macro is expanded and nothing is parsed.
import { lex, type LexedFile, Lexer, lexLine } from './lexer.js';
import { readDefinition } from './preprocessor/macro.js';
import { numberRepeats, type Spelling, type Token } from './tokens.js';

export interface Identifier {
  spelling: Spelling;
  offset: number;
  /** The text of the token before it. */
  previous: string;
  /** The name of the directive that it is in. */
  directive?: string;
  /** Its role in a `#define`: the macro's name, a parameter, or else the `Spelling` that it has in expansions. */
  definition?: 'name' | 'parameter' | Omit<Spelling, 'line'>;
  /** The tokens of the file, or those of its directive, and its index among them. They are made on the first call. */
  locate(): { tokens: readonly Token[]; index: number };
}

/** The operands of these directives are free text, not code. */
const TEXT_DIRECTIVES = /^(?:error|warning|line|region|endregion)$/;

type IdentifierPosition = ReturnType<Identifier['locate']>;

const indexesOf = (tokens: readonly Token[], name: string): IdentifierPosition[] =>
  tokens.flatMap((token, index) => (token.text === name ? { tokens, index } : []));

function locateAll(
  { tokens, directives }: LexedFile,
  name: string,
): Record<'code' | 'directives', IdentifierPosition[]> {
  return {
    code: indexesOf(tokens, name),
    directives: directives.flatMap((directive) => indexesOf(numberRepeats(directive.tokens), name)),
  };
}

function roleInDefinition(operands: string, name: string): Identifier['definition'] {
  const tokens = lexLine(operands);
  if (tokens.length === 1) return 'name';
  // The text ends with the identifier, so a list of parameters that holds it is not closed.
  const definition = readDefinition(tokens);
  if (!definition || definition.macro.parameters?.includes(name)) return 'parameter';
  return { macro: definition.name, nth: tokens.slice(1).filter(({ text }) => text === name).length - 1 };
}

/** `text` has line feeds for line ends. */
export function identifiersIn(text: string, name: string): Identifier[] {
  const found: Identifier[] = [];
  const lexer = new Lexer(text);
  const last = text.lastIndexOf(name);
  let located: ReturnType<typeof locateAll> | undefined;
  const counts = { code: 0, directives: 0 };
  let [line, lineEnd, nth] = [0, -1, 0];
  let [previousStart, previousEnd, directive, operandsStart] = [0, 0, '', 0];
  for (; lexer.next() && lexer.start <= last; previousStart = lexer.start, previousEnd = lexer.end) {
    const { start, end, inDirective } = lexer;
    if (inDirective === 2) [directive, operandsStart] = [text.slice(start, end), end];
    if (end - start !== name.length || inDirective === 2 || !text.startsWith(name, start)) continue;
    for (nth++; start > lineEnd; line++, nth = 0) lineEnd = text.indexOf('\n', lineEnd + 1) >>> 0;
    const place = inDirective > 0 ? 'directives' : 'code';
    const ordinal = counts[place]++;
    if (inDirective > 0 && TEXT_DIRECTIVES.test(directive)) continue;
    found.push({
      spelling: { line, nth },
      offset: start,
      previous: text.slice(previousStart, previousEnd),
      ...(inDirective > 0 && { directive }),
      ...(inDirective > 0 &&
        directive === 'define' && { definition: roleInDefinition(text.slice(operandsStart, end), name) }),
      locate: () => (located ??= locateAll(lex(text), name))[place][ordinal] ?? { tokens: [], index: 0 },
    });
  }
  return found;
}

/** The lines on which the name occurs as a whole word in a comment or a string. */
export function linesQuoting(text: string, name: string): number[] {
  const identifiers = new Set(identifiersIn(text, name).map(({ offset }) => offset));
  const lines = new Set<number>();
  let [line, lineEnd] = [0, -1];
  for (const { index } of text.matchAll(new RegExp(`(?<![\\w$])${name.replaceAll('$', '\\$')}(?![\\w$])`, 'g'))) {
    for (; index > lineEnd; line++) lineEnd = text.indexOf('\n', lineEnd + 1) >>> 0;
    if (!identifiers.has(index)) lines.add(line);
  }
  return [...lines];
}
