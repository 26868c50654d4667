// Parses a phrase or a whole issue into the terms, names, places and quotes to look up.
import { type CodeCategory, rolesAskedFor } from '../corpus/roles.js';
import { Tally } from '../tally.js';
import { lineQuote, phraseQuotes } from '../words/quotes.js';
import { compoundsInProse, termsOfToken, tokensOf } from '../words/terms.js';
import { type NameMention, namesInQuery, type PlaceMention, placesIn } from './mentions.js';
import { type Line, readLines } from './sections.js';

export interface Query {
  /** True for a question or a few words, which ask where something is rather than where a fix belongs. */
  isLookup: boolean;
  /** The kinds of code that the query asks for. Other kinds rank low. */
  roles: CodeCategory[];
  /** Each term with its weight. A term in the title counts three times. */
  terms: Tally<string>;
  /** Each term as the query first wrote it. */
  spellings: Map<string, string>;
  names: NameMention[];
  places: PlaceMention[];
  /** Each fingerprint, with the text that it stands for. */
  quotes: Map<string, string>;
  title: string;
  /** The title and the reporter's own sentences. */
  prose: string;
  /** The whole text, without the issue template's boilerplate. */
  text: string;
}

const MOST_TERMS = 250;
const MOST_QUOTES = 3000;
const PASTED_WEIGHT = 0.5;
const LOOKUP_WORDS = 4;
const QUESTION = /^(where|which|what|who|how|find|show|list|locate)\b/i;
/** The margin of a diff, of a compiler's excerpt or of a debugger's listing. */
const MARGIN = /^\s*(\d+\s*\||\d+\s|[-+>](?![-+]))/;

const withoutLinks = (line: Line): Line => ({
  ...line,
  text: line.text.replace(/!\[[^\][]*\]|<img [^<>]*>|https?:\/\/[^\s)>]+/g, ' '),
});

function weighTerms(lines: Line[], spellings: Map<string, string>): Tally<string> {
  const counts = new Tally<string>();
  for (const { text, pasted } of lines) {
    const written = tokensOf(text).flatMap((token) => termsOfToken(token).map((term) => [term, token] as const));
    for (const [term, spelling] of [...written, ...(pasted ? [] : compoundsInProse(text))]) {
      counts.add(term, pasted ? PASTED_WEIGHT : 1);
      if (!spellings.has(term)) spellings.set(term, spelling);
    }
  }
  return new Tally(counts.top(MOST_TERMS).map(([term, count]) => [term, Math.log2(1 + count)]));
}

function quotesIn(lines: Line[]): Map<string, string> {
  const ofCode = lines
    .flatMap(({ text }) => [text, text.replace(MARGIN, ''), ...text.split('`').filter((_, at) => at % 2 === 1)])
    .flatMap((code): [string, string][] => {
      const quote = lineQuote(code);
      return quote ? [[quote, code.trim()]] : [];
    });
  return new Map([...ofCode, ...lines.flatMap(({ text }) => phraseQuotes(text))].slice(0, MOST_QUOTES));
}

/** `template` holds the lines that the repository's issue templates supply. */
export function readQuery(issue: string, template: Set<string>): Query {
  const linked = readLines(issue.normalize(), template);
  const lines = linked.map(withoutLinks);
  const title = lines[0]?.text.trim() ?? '';
  const isPhrase = lines.length === 1;
  const isLookup = isPhrase && (QUESTION.test(title) || title.split(/\s+/).length <= LOOKUP_WORDS);
  const spellings = new Map<string, string>();
  const lookedUp = isLookup && /^\w+$/.test(title) ? [{ parts: [title], source: 'title' as const }] : [];
  const titleTerms = weighTerms([{ text: title, pasted: false }], spellings);
  const terms = weighTerms(lines, spellings);
  titleTerms.forEach((weight, term) => terms.add(term, 2 * weight));
  return {
    isLookup,
    roles: ['product', ...(isPhrase ? rolesAskedFor(title) : [])],
    terms,
    spellings,
    names: [...lookedUp, ...namesInQuery(lines)],
    places: placesIn(linked),
    quotes: quotesIn(lines),
    title,
    prose: [title, ...lines.slice(1).flatMap(({ text, pasted }) => (pasted ? [] : text))].join(' '),
    text: lines.map(({ text }) => text).join('\n'),
  };
}
