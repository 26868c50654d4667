// The ranking work that runs in worker threads: counting the words of every file, and cutting the best files into
// passages.
import type { FileFacts } from '../../cpp/facts.js';
import { rangesOutside } from '../../cpp/scan/layout.js';
import { hashOfText } from '../../cpp/scan/token-table.js';
import { type Row, rowOf, type Store, type Table } from '../../index/store/store.js';
import { FACTS, SCANS, TEXTS } from '../../index/store/tables.js';
import { Tally } from '../tally.js';
import { lineQuote, phraseQuotes } from '../words/quotes.js';
import { countsOf, termCounts } from '../words/term-counts.js';
import { inName, termsOf, termsOfToken, tokensOf } from '../words/terms.js';
import { cutDocument, cutSource, type PassageSpan } from './passages.js';
import { type FileWords, FILE_WORDS, PASSAGES, type StoredPassage, type TextRequest } from './tasks.js';
import { linesOf, passageNames, splitByTokenKind, passageSource } from './text.js';

/**
 * A block is about as long as a passage, so the number of blocks with a term estimates the number of passages with it.
 */
const BLOCK_LINES = 20;

/** The fingerprints of a text's lines of code and of the messages in its string literals. */
function quotesIn(text: string, strings: string[]): string[] {
  const phrases = strings.flatMap(phraseQuotes).map(([quote]) => quote);
  return [...text.split('\n').flatMap((line) => lineQuote(line) ?? []), ...phrases];
}

function sourceLines(store: Store, hash: string): string[] {
  const { text, layout } = store.get(TEXTS, hash);
  const kept = rangesOutside(layout.tables, text.length).map(([start, end]) => text.slice(start, end));
  return linesOf(kept.join(''));
}

function countWords(store: Store, { hash, role, document }: TextRequest): FileWords {
  const names = document === undefined ? termsOf(store.get(SCANS, hash).names) : [];
  // A generated file repeats its sources, and is found by its names alone.
  const lines = role === 'generated' ? [] : document === undefined ? sourceLines(store, hash) : linesOf(document);
  const [counts, spread] = [new Tally<string>(), new Tally<string>()];
  const tokens = new Map<string, { count: number; blocks: number; lastBlock: number }>();
  let blocks = 0;
  for (; blocks * BLOCK_LINES < lines.length; blocks++) {
    const text = passageSource({ line: blocks * BLOCK_LINES + 1, endLine: (blocks + 1) * BLOCK_LINES }, lines);
    for (const token of tokensOf(text)) {
      const known = tokens.get(token);
      if (!known) tokens.set(token, { count: 1, blocks: 1, lastBlock: blocks });
      else {
        known.count++;
        if (known.lastBlock !== blocks) known.blocks++;
        known.lastBlock = blocks;
      }
    }
    const strings = text.includes('"') ? splitByTokenKind(text).strings : [];
    for (const quote of document === undefined ? new Set(quotesIn(text, strings)) : []) counts.add(quote);
  }
  let length = 0;
  for (const [token, own] of tokens) {
    for (const term of termsOfToken(token)) {
      counts.add(term, own.count);
      spread.add(term, own.blocks);
      length += own.count;
    }
  }
  for (const term of names) counts.add(inName(term));
  for (const term of role === 'generated' ? names : []) counts.add(term);
  const blocksWith = [...counts].map(([term, count]) => Math.min(spread.get(term) ?? count, blocks));
  return { ...termCounts(counts, length || names.length), blocks, spread: countsOf(blocksWith) };
}

function passageOf(span: PassageSpan, lines: string[], role: TextRequest['role']): StoredPassage {
  const whole = passageSource(span, lines);
  const text = role === 'generated' ? '' : whole;
  const { code, comments, strings } =
    role === 'doc' ? { code: text, comments: [], strings: [] } : splitByTokenKind(text);
  const identifiers = tokensOf(code);
  const words = [
    ...identifiers.flatMap(termsOfToken),
    ...termsOf([passageNames(span), ...comments, ...strings].join(' ')),
  ];
  const counts = new Tally<string>();
  for (const term of [...words, ...(role === 'doc' ? [] : quotesIn(text, strings))]) counts.add(term);
  return {
    ...span,
    uses: [...new Set(identifiers)].filter((name) => /^\D../.test(name)).join(' '),
    words: termCounts(counts, words.length),
    digest: hashOfText(whole),
  };
}

function cutPassages(store: Store, { hash, role, document, factsKey }: TextRequest): StoredPassage[] {
  const lines = linesOf(document ?? store.get(TEXTS, hash).text);
  const facts = factsKey === undefined ? undefined : (JSON.parse(store.get(FACTS, factsKey)) as FileFacts);
  return (facts ? cutSource(facts, lines) : cutDocument(lines)).map((span) => passageOf(span, lines, role));
}

/** Makes a task that returns the stored value for each request, and computes and stores any that is missing. */
const stored =
  <Value>(table: Table<Value>, make: (store: Store, request: TextRequest) => Value) =>
  (store: Store) =>
  (requests: TextRequest[]): Value[] => {
    const rows: Row[] = [];
    const values = requests.map((request) => {
      const known = store.find(table, request.key);
      const value = known ?? make(store, request);
      if (!known) rows.push(rowOf(table, request.key, value));
      return value;
    });
    store.write(rows);
    return values;
  };

export const wordCounter = stored(FILE_WORDS, countWords);
export const passageCutter = stored(PASSAGES, cutPassages);
