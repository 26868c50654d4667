// Chooses the few dozen files that are parsed and cut into passages for a query, and the passages that are embedded.
import type { CorpusFile } from '../corpus/corpus.js';
import type { Passage, Shortlist } from '../corpus/shortlist.js';
import { Tally } from '../tally.js';
import type { FileMeasures } from './evidence.js';
import { filesUsedBy, USER_ROLES } from './graph.js';
import { filesNamed, namedCode } from './names.js';
import { copiedFiles, placedCode } from './places.js';
import { scoresOf } from './rank.js';
import type { IntentSearch } from './signal.js';
import { fileWeightsFor } from './weights.js';
import { passageWords } from './words.js';

const LEADING_FILES = 40;
/** This many of the best files bring their headers or sources with them, so that a feature is complete. */
const PARTNERED_FILES = 5;
const USER_FILES = 5;
const POINTED_FILES = 15;
/** A small model embeds about this many in a second or two. */
const EMBEDDED_PASSAGES = 128;

const leading = (scores: Tally<CorpusFile>, count: number): CorpusFile[] => scores.top(count).map(([file]) => file);

export async function fillShortlist(shortlist: Shortlist, search: IntentSearch, evidence: FileMeasures): Promise<void> {
  const { corpus } = search;
  const code = corpus.files.filter(({ role }) => role !== 'doc');
  const best = leading(scoresOf(code, evidence, fileWeightsFor(search.query)), LEADING_FILES);
  const users = corpus.files.filter((file) => USER_ROLES.includes(file.role) && evidence.words?.value(file));
  await shortlist.add([
    ...best,
    ...best.slice(0, PARTNERED_FILES).flatMap((file) => corpus.partners(file).slice(0, 2)),
    ...leading(scoresOf(users, evidence, { words: 1 }), USER_FILES),
    ...leading(placedCode(search).files, POINTED_FILES),
    ...leading(filesNamed(search), POINTED_FILES),
  ]);
  await shortlist.add(copiedFiles(search, shortlist).slice(0, POINTED_FILES));
  const behind = filesUsedBy(namedCode(search, shortlist).passages, passageWords(search, shortlist), shortlist);
  await shortlist.add(leading(behind, POINTED_FILES));
}

/** The other kinds of code rank low, and are found by their words. */
export const isEmbedded = ({ file, kind }: Passage): boolean => file.role === 'product' && kind !== 'includes';

/**
 * Chooses the passages with most of the query's words. Each file's best few get a bonus, so that no file fills the
 * list.
 */
export function passagesToEmbed(search: IntentSearch, shortlist: Shortlist): Passage[] {
  const { value } = passageWords(search, shortlist);
  const worths = new Tally<Passage>();
  for (const file of shortlist.files) {
    const own = new Tally(
      shortlist.passagesOf(file).flatMap((it) => (isEmbedded(it) ? [[it, value(it)] as const] : [])),
    );
    own.top().forEach(([passage, score], rank) => worths.set(passage, score + 0.5 / (1 + rank)));
  }
  return worths.top(EMBEDDED_PASSAGES).map(([passage]) => passage);
}
