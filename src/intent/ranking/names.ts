// The declarations that the query names, and the functions in its stack traces.
import { groupBy, sum } from '../../support/collections.js';
import { KEYS } from '../../cpp/keys.js';
import type { CorpusFile } from '../corpus/corpus.js';
import type { Passage, Shortlist } from '../corpus/shortlist.js';
import { Tally } from '../tally.js';
import type { NameMention } from '../query/mentions.js';
import { isWanted, CodeScores, type IntentSearch } from './signal.js';

const SOURCE_WEIGHTS = { title: 3, prose: 1.5, paste: 0.5, frame: 0.5 };
/** What a function's declaration scores, as a fraction of what its definition scores. */
const DECLARATION_SHARE = 0.5;

const byName = (mentions: NameMention[]): Map<string, NameMention[]> =>
  groupBy(mentions, ({ parts }) => parts.slice(-2).join('::'));

const lastPart = (name: string): string => name.replace(/^\w*::/, '');

/** A qualifier narrows the choice where it can. It often can't: users write through aliases. */
function declarationsOf(written: string, { query }: IntentSearch, shortlist: Shortlist): Passage[] {
  const [name = '', qualifier] = written.split('::').reverse();
  const all = shortlist.declaring(name);
  const wanted = all.filter((passage) => isWanted(passage, query));
  const named = wanted.length === 0 && query.isLookup ? all : wanted;
  const inScope = named.filter(({ scope }) => qualifier !== undefined && scope.includes(qualifier));
  return inScope.length > 0 ? inScope : named;
}

/** The more places share a name, the less it says about each. */
function point(codeScores: CodeScores, passages: Passage[], amount: number, reason: string): void {
  const byFile = groupBy(passages, ({ file }) => file);
  const hasBody = passages.some(({ kind }) => kind === 'function');
  const share = ({ kind, bases }: Passage): number =>
    hasBody && kind !== 'function' && !bases ? DECLARATION_SHARE : 1;
  const count = new Set(passages.map(({ file, declares }) => `${file.at} ${declares[0]?.[1] ?? 0}`)).size;
  for (const [file, own] of byFile) {
    codeScores.files.note(file, (amount * Math.max(...new Set(own.map(share)))) / byFile.size, reason);
    for (const passage of own) codeScores.passages.note(passage, (amount * share(passage)) / Math.sqrt(count), reason);
  }
}

/** Each name that the query mentions, with its weight. In a stack trace, the innermost frame weighs most. */
function namesOf({ query, corpus }: IntentSearch): { name: string; amount: number; reason: string }[] {
  const withClasses = query.names.flatMap((mention) =>
    mention.parts.length > 1 ? [mention, { ...mention, parts: mention.parts.slice(0, -1) }] : mention,
  );
  const mentioned = [...byName(withClasses)].map(([name, mentions]) => {
    const weight = sum([...new Set(mentions.map(({ source }) => source))].map((source) => SOURCE_WEIGHTS[source]));
    return { name, amount: weight * corpus.rarity(lastPart(name)), reason: `the query names ${name}` };
  });
  const frames = [...byName(query.names.filter(({ source }) => source === 'frame')).keys()]
    .filter((name) => corpus.mayDeclare(lastPart(name)).some((file) => isWanted(file, query)))
    .map((name, depth) => ({ name, amount: 1 / Math.sqrt(depth + 1), reason: `the trace has ${name}` }));
  return [...mentioned, ...frames];
}

/** The files that may declare the name, and that spell its qualifier if any of them does. */
function mayDeclare(written: string, { query, corpus }: IntentSearch): CorpusFile[] {
  const [name = '', qualifier] = written.split('::').reverse();
  const all = corpus.mayDeclare(name);
  const wanted = all.filter((file) => isWanted(file, query));
  const named = wanted.length === 0 && query.isLookup ? all : wanted;
  const near = new Set(qualifier === undefined ? [] : corpus.view.candidates(KEYS.mention(qualifier)));
  const inScope = named.filter(({ path }) => near.has(path));
  return inScope.length > 0 ? inScope : named;
}

/** The files that may declare the names in the query, judged by the scan alone, without parsing. */
export function filesNamed(search: IntentSearch): Tally<CorpusFile> {
  const files = new Tally<CorpusFile>();
  for (const { name, amount } of namesOf(search)) {
    const declaring = mayDeclare(name, search);
    for (const file of declaring) files.add(file, amount / declaring.length);
  }
  return files;
}

export function namedCode(search: IntentSearch, shortlist: Shortlist): CodeScores {
  const codeScores = new CodeScores();
  for (const { name, amount, reason } of namesOf(search)) {
    const passages = declarationsOf(name, search, shortlist);
    const all = passages.length > 0 ? mayDeclare(name, search) : [];
    // The files outside the shortlist take their share of what the name says.
    const share = (1 + all.filter((file) => shortlist.has(file)).length) / (1 + all.length);
    point(codeScores, passages, amount * share, reason);
  }
  return codeScores;
}
