// Code and prose are reduced to the same terms, so that "parsing the config" matches `parseConfig`.
import { stemmer } from 'stemmer';

const FILLER = new Set(
  `a about above actually after again all also am an and any anyone anything are as at be because been before being
  below but by can cannot could did didn do does doesn doing don each either else etc even few following for from had
  has have having he hello here hi how however i if in into is isn it its just know let like ll may maybe me might more
  most much must my no nor not of on once only or other our please probably really same see seem seems shall she should
  since so some something still such sure than thank thanks that the their them then there these they think this those
  though to too tried trying up us use used uses using ve very want was we well were what when where whether which while
  who why will with without won would yet you your
  auto const define endif ifdef ifndef include int namespace return std typename void`.split(/\s+/),
);

/** These scripts put no space between words, so pairs of characters stand in for them. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`;
const IS_UNSPACED = new RegExp(`^[${UNSPACED}]`, 'u');
const TOKEN = new RegExp(String.raw`[${UNSPACED}]{1,80}|(?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}_]){1,80}`, 'gu');
/** Matches the same tokens as `TOKEN` in ASCII text, and is several times as fast. */
const ASCII_TOKEN = /\w{1,80}/g;
const BEYOND_ASCII = /[\u0080-\uffff]/;
const WORD = /\p{Lu}+(?!\p{Ll})\d*|\p{Lu}?[\p{Ll}\p{Lo}\p{M}]+\d*|\d+/gu;
const REMEMBERED_TOKENS = 60_000;

/** Identifiers, words and numbers. */
export function tokensOf(text: string): string[] {
  return text.match(BEYOND_ASCII.test(text) ? TOKEN : ASCII_TOKEN) ?? [];
}

/** `parseHTTPHeader` gives parse, http, header. */
export function wordsOf(text: string): string[] {
  return tokensOf(text).flatMap((token) => (token.match(WORD) ?? []).map((word) => word.toLowerCase()));
}

/** The words of a text, without stop words, single letters, and very short or very long numbers. */
export function contentWords(text: string): string[] {
  return wordsOf(text).filter((word) => word.length > 1 && !FILLER.has(word) && !/^(\d{1,2}|\d{6,})$/.test(word));
}

const pairs = (items: string[], joint: string): string[] =>
  items.slice(1).map((item, at) => `${items[at] ?? ''}${joint}${item}`);

function splitToken(token: string): string[] {
  if (IS_UNSPACED.test(token)) return token.length > 1 ? pairs(Array.from(token), '') : [token];
  if (/^0x/i.test(token)) return [];
  const stems = wordsOf(token).map(stemmer);
  const compounds = stems.length > 2 ? [...pairs(stems, ''), stems.join('')] : pairs(stems, '');
  return [...contentWords(token).map(stemmer), ...compounds];
}

const known = new Map<string, string[]>();

/**
 * A token's stems, each pair of neighbouring stems joined, and all of them joined. So `config_file` also matches
 * `configfile`.
 */
export function termsOfToken(token: string): string[] {
  let terms = known.get(token);
  if (terms) return terms;
  if (known.size > REMEMBERED_TOKENS) known.clear();
  known.set(token, (terms = splitToken(token)));
  return terms;
}

export function termsOf(text: string): string[] {
  return tokensOf(text).flatMap(termsOfToken);
}

/** The terms of the identifiers that neighbouring words of prose could be: "config file" may be `configFile`. */
export function compoundsInProse(prose: string): [term: string, words: string][] {
  return pairs(tokensOf(prose), ' ')
    .filter((words) => /^\p{L}\p{Ll}+ \p{L}\p{Ll}+$/u.test(words) && contentWords(words).length === 2)
    .map((words) => [wordsOf(words).map(stemmer).join(''), words]);
}

/** The form that a term has when it is part of a declaration's name. */
export const inName = (term: string): string => `@${term}`;
