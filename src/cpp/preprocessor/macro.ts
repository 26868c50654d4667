import { lexLine } from '../lexer.js';
import { isMacroLike, isWord, type Token } from '../tokens.js';

/** Plain JSON. */
export interface Macro {
  /** Absent from an object-like macro. */
  parameters?: string[];
  /** The last parameter takes the remaining arguments. */
  variadic?: true;
  body: string;
  /** A default build would not define it here. It is expanded as a fallback, but `#ifdef` doesn't see it. */
  assumed?: true;
}

/** Looks up a macro that is defined outside the file: in an include, on the command line or by the compiler. */
export type MacroLookup = (name: string) => Macro | undefined;

export function joinTokens(tokens: readonly Token[]): string {
  return tokens.map(({ text, spaced }, index) => (spaced && index > 0 ? ` ${text}` : text)).join('');
}

/** Reads what follows `#define`. */
export function readDefinition(tokens: readonly Token[]): { name: string; macro: Macro } | undefined {
  const [name, open] = tokens;
  if (!name || !isWord(name)) return undefined;
  if (open?.text !== '(' || open.spaced) return { name: name.text, macro: { body: joinTokens(tokens.slice(1)) } };
  const close = tokens.findIndex(({ text }) => text === ')');
  if (close < 0) return undefined;
  const list = tokens.slice(2, close);
  const parameters = list.filter(isWord).map(({ text }) => text);
  const macro: Macro = { parameters, body: joinTokens(tokens.slice(close + 1)) };
  if (list.at(-1)?.text === '...') {
    macro.variadic = true;
    // GNU C lets the rest be named, as in `args...`.
    if ((list.at(-2)?.text ?? ',') === ',') parameters.push('__VA_ARGS__');
  }
  return { name: name.text, macro };
}

/** From lines such as `MAX(a, b) a > b ? a : b`. */
export function macroTable(definitions: readonly string[]): Map<string, Macro> {
  const read = definitions.flatMap((definition) => readDefinition(lexLine(definition.trim())) ?? []);
  return new Map(read.map(({ name, macro }) => [name, macro]));
}

/**
 * Whether to expand a macro that a default build would not define at this place. A name such as `min`, `ERROR` or `IN`
 * is more likely to be something else there, and a macro for a constant or a plain name does not change how a
 * declaration is parsed.
 */
export function mayAssume(name: string, { parameters, body }: Macro): boolean {
  if (!isMacroLike(name) || !(name.includes('_') || name.length > 7)) return false;
  if (parameters) return true;
  const [first, ...rest] = lexLine(body);
  if (first?.kind === 'word') return rest.length > 0 || isMacroLike(first.text);
  return !first || first.kind === 'keyword' || /^[}[;:,=]/.test(first.text);
}
