// The files and lines that the query points at, by a path or by quoting them.
import { posix } from 'node:path';
import type { Corpus, CorpusFile } from '../corpus/corpus.js';
import type { Passage, Shortlist } from '../corpus/shortlist.js';
import type { PlaceMention } from '../query/mentions.js';
import { Tally } from '../tally.js';
import type { Collection } from '../words/postings.js';
import { searchTexts } from '../words/term-counts.js';
import { ExplainedScores, type Measure, CodeScores, type IntentSearch, type ShortlistSearch } from './signal.js';

const INCLUDED_SHARE = 0.15;
/**
 * The reporter's version of a file usually differs from this one, so code near the line counts too. At this distance it
 * counts half.
 */
const DRIFT_LINES = 15;
/** A quote that occurs in more passages is too common to point at any of them. */
const MOST_QUOTED = 12;
const SHOWN_CHARACTERS = 50;

function sharedTail(a: string, b: string): number {
  const [left = [], right = []] = [a, b].map((path) => path.toLowerCase().split('/').reverse());
  const differs = left.findIndex((part, at) => part !== right[at]);
  return differs < 0 ? left.length : differs;
}

/** Of the files that have such a line, those that share the longest tail with the path. */
function filesAt({ path, line = 1 }: PlaceMention, corpus: Corpus): CorpusFile[] {
  const named = corpus.named(posix.basename(path));
  const longEnough = named.filter((file) => named.length === 1 || line === 1 || corpus.lines(file).length >= line);
  const possible = longEnough.length > 0 ? longEnough : named;
  const longest = Math.max(...possible.map((file) => sharedTail(file.path, path)));
  return possible.filter((file) => sharedTail(file.path, path) === longest);
}

/**
 * The passages that a generated file's passage was copied from: those with the same text or, failing that, the same
 * name.
 */
function sourcesOf({ declares, digest, scope }: Passage, shortlist: Shortlist): Passage[] {
  const named = shortlist
    .declaring(declares[0]?.[0] ?? '')
    .filter((passage) => passage.file.role === 'product' && passage.scope.at(-1) === scope.at(-1));
  const copies = named.filter((passage) => passage.digest === digest);
  return copies.length > 0 ? copies : named;
}

function pointAtLine(codeScores: CodeScores, passages: Passage[], line: number, amount: number, place: string): void {
  for (const passage of passages) {
    const distance = Math.max(0, passage.line - line, line - passage.endLine);
    if (distance > 4 * DRIFT_LINES) continue;
    const reason = `the query points ${distance > 0 ? 'near it, ' : ''}at ${place}`;
    codeScores.passages.note(passage, amount * 0.5 ** (distance / DRIFT_LINES), reason);
  }
}

/** The product's files that may hold the source of a generated file's line that the query points at. */
export function copiedFiles({ query, corpus }: IntentSearch, shortlist: Shortlist): CorpusFile[] {
  return query.places.flatMap((mention) => {
    const generated = filesAt(mention, corpus).filter(({ role }) => role === 'generated');
    const copies = generated.flatMap((file) => (mention.line && shortlist.passageAt(file, mention.line)) || []);
    const files = copies.flatMap(({ declares }) => corpus.mayDeclare(declares[0]?.[0] ?? ''));
    return files.filter(({ role }) => role === 'product');
  });
}

/** Scores the code that the query's paths and line numbers point at. Without a shortlist, it scores only files. */
export function placedCode({ query, corpus }: IntentSearch, shortlist?: Shortlist): CodeScores {
  const codeScores = new CodeScores();
  const seen = new Tally<CorpusFile>();
  for (const mention of query.places) {
    const { path, line, included } = mention;
    const files = filesAt(mention, corpus);
    const place = `${posix.basename(path)}${line ? `:${line}` : ''}`;
    for (const file of files) {
      if (!included) seen.add(file);
      // Compilers and debuggers print the nearest place first.
      const amount = (included ? INCLUDED_SHARE : 1 / Math.sqrt(seen.size * seen.of(file))) / files.length;
      const copy = file.role === 'generated' && line ? shortlist?.passageAt(file, line) : undefined;
      const sources = copy && shortlist ? sourcesOf(copy, shortlist) : [];
      for (const source of sources) {
        codeScores.files.note(source.file, amount / sources.length, `the source of ${place}`);
        codeScores.passages.note(source, amount / sources.length, `the source of ${place}`);
      }
      if (sources.length > 0) continue;
      codeScores.files.note(file, amount, `the query points at ${place}`);
      if (line && shortlist) pointAtLine(codeScores, shortlist.passagesOf(file), line, amount, place);
    }
  }
  return codeScores;
}

/**
 * Divides the score of each rare quote among the items that contain it. `places` gives how many do in the whole tree.
 */
function quoted<Item>(
  { query, matches }: IntentSearch,
  items: readonly Item[],
  collection: Collection,
  places: (quote: string) => number,
): Measure<Item> {
  const findings = new ExplainedScores<Item>();
  for (const [quote, text] of query.quotes) {
    if (matches.passageCounts.of(quote) > MOST_QUOTED) continue;
    const holders = [...collection.postings(quote).items].flatMap((at) => items[at] ?? []);
    const reason = `the query quotes "${text.slice(0, SHOWN_CHARACTERS)}"`;
    for (const item of holders) findings.note(item, 1 / Math.max(holders.length, places(quote)), reason);
  }
  return findings.measure();
}

export function quotedFiles(search: IntentSearch): Measure<CorpusFile> {
  return quoted(search, search.corpus.files, search.matches.files, () => 0);
}

export function quotedPassages(search: ShortlistSearch): Measure<Passage> {
  const { shortlist, query, matches } = search;
  const texts = shortlist.passages.map(({ words }) => words);
  return quoted(search, shortlist.passages, searchTexts(texts, query.quotes.keys()), (quote) =>
    matches.passageCounts.of(quote),
  );
}
