// The things that features are made of: a class with its methods, wherever they are defined, or a unit's functions.
import { getOrAdd, groupBy } from '../../support/collections.js';
import { type CorpusFile, unitName } from '../corpus/corpus.js';
import type { Passage, Shortlist } from '../corpus/shortlist.js';

export interface Component {
  name: string;
  passages: Passage[];
}

/** A file with more passages holds many things, as a single-header library does, so its functions stand alone. */
const SMALL_FILE_PASSAGES = 40;

export function componentsOf(shortlist: Shortlist, among = shortlist.passages): Component[] {
  const { corpus } = shortlist;
  const passages = among.filter(({ file, declares }) => file.role === 'product' && declares.length > 0);
  const classFiles = new Map<string | undefined, Set<CorpusFile>>();
  for (const { bases, declares, file } of passages) {
    if (bases) getOrAdd(classFiles, declares[0]?.[0], () => new Set()).add(file);
  }
  const units = new Map<CorpusFile, string>();
  const unitOf = (file: CorpusFile): string =>
    getOrAdd(units, file, () => [file, ...corpus.partners(file)].map(({ path }) => path).sort()[0] ?? '');
  const keyOf = ({ file, scope, bases, declares }: Passage): string => {
    const own = declares[0]?.[0] ?? '';
    const outermostClass = scope.find((name) => classFiles.has(name)) ?? (bases && own);
    // Unrelated classes share names such as `Impl`.
    if (outermostClass) return `${outermostClass}\n${classFiles.get(outermostClass)?.size === 1 ? '' : unitOf(file)}`;
    return `${shortlist.passagesOf(file).length > SMALL_FILE_PASSAGES ? own : unitName(file.path)}\n${unitOf(file)}`;
  };
  return [...groupBy(passages, keyOf)].map(([key, own]) => ({ name: key.replace(/\n[^]*/, ''), passages: own }));
}
