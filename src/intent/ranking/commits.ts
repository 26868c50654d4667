// Signals from the history: what commits similar to the query changed, and how often each file changes.
import { getOrAdd, sum } from '../../support/collections.js';
import type { CorpusFile } from '../corpus/corpus.js';
import type { Passage } from '../corpus/shortlist.js';
import type { CommitChange, History } from '../history/history.js';
import { Tally } from '../tally.js';
import { bm25, highest } from '../words/postings.js';
import { lineQuote } from '../words/quotes.js';
import { ExplainedScores, type Measure, type IntentSearch, type ShortlistSearch } from './signal.js';

/** A commit this many commits ago counts half. */
const HALF_AGE = 200;
const SIMILAR_COMMITS = 40;
/** A line that is in more of a file's passages does not tell which of them a commit changed. */
const MOST_PLACES = 2;

/** A commit says less about each of its files the more it changed. */
const focus = (change: CommitChange): number => 1 / Math.sqrt(change.files.size);

const reasonOf = ({ commit }: CommitChange): string =>
  `changed by commit ${commit.hash.slice(0, 8)} "${commit.subject}"`;

export function similarCommits({ query, history }: Pick<IntentSearch, 'query' | 'history'>): Tally<CommitChange> {
  const similar = highest(history.changes, bm25(query.terms, history.messages), SIMILAR_COMMITS);
  const best = similar[0]?.[1] ?? 1;
  return new Tally(similar.map(([change, score]) => [change, (score / best) ** 2 * focus(change)]));
}

export function filesOfSimilarCommits(search: IntentSearch): Measure<CorpusFile> {
  const findings = new ExplainedScores<CorpusFile>();
  for (const [change, likeness] of similarCommits(search))
    for (const file of change.files.keys()) findings.note(file, likeness, reasonOf(change));
  return findings.measure();
}

/** The passages that hold each line, by its quote. */
function holdersIn(passages: Passage[], lines: string[]): Map<string | undefined, Set<Passage>> {
  const holders = new Map<string | undefined, Set<Passage>>();
  for (const passage of passages) {
    for (const line of lines.slice(passage.line - 1, passage.endLine))
      getOrAdd(holders, lineQuote(line), () => new Set<Passage>()).add(passage);
  }
  return holders;
}

/** A commit's lines are matched by their text, so they are still found after they have moved. */
export function passagesOfSimilarCommits(search: ShortlistSearch): Measure<Passage> {
  const { shortlist, corpus, written } = search;
  const findings = new ExplainedScores<Passage>();
  const holdersByFile = new Map<CorpusFile, ReturnType<typeof holdersIn>>();
  for (const [change, likeness] of similarCommits(search)) {
    for (const [file, path] of [...change.files].filter(([changed]) => shortlist.has(changed))) {
      const holders = getOrAdd(holdersByFile, file, () => holdersIn(shortlist.passagesOf(file), corpus.lines(file)));
      const quotes = written.get(change.commit.hash)?.get(path) ?? [];
      const places = quotes.map((quote) => [...(holders.get(quote) ?? [])]);
      for (const passage of new Set(places.filter(({ length }) => length <= MOST_PLACES).flat()))
        findings.note(passage, likeness, reasonOf(change));
    }
  }
  return findings.measure();
}

/** A file that is changed often has commits that are like any query. This measure is subtracted to make up for that. */
export function churnOf(history: History, file: CorpusFile): number {
  return Math.log1p(sum(history.ofFile(file).map((change) => focus(change) / (1 + change.age / HALF_AGE))));
}
