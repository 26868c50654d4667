// Follows references from the code that a query matches to the code that it uses.
import { sum } from '../../support/collections.js';
import type { CorpusFile } from '../corpus/corpus.js';
import { type Passage, type Shortlist, shortName } from '../corpus/shortlist.js';
import type { CodeCategory } from '../corpus/roles.js';
import { Tally } from '../tally.js';
import { type Measure, CodeScores } from './signal.js';

const SEEDS = 15;
export const USER_ROLES: CodeCategory[] = ['test', 'example', 'doc'];
/** A name with more declarations leads nowhere in particular. */
const MOST_DECLARATIONS = 60;
/** The weight of a declaration that has none of the query's words. One that has all of them weighs 1 more. */
const UNMATCHED_SHARE = 0.1;

/**
 * Passes each seed's score to the product code that declares the names which it uses. Going by name follows macros,
 * types and calls on a template's parameters alike; among namesakes, the query's words decide.
 */
function step(
  seeds: Tally<Passage>,
  shortlist: Shortlist,
  match: (passage: Passage) => number,
  into: CodeScores,
): Tally<Passage> {
  const reached = new Tally<Passage>();
  const pull = (target: Passage): number => UNMATCHED_SHARE + match(target);
  for (const [seed, score] of seeds.top(SEEDS)) {
    const own = new Set(seed.declares.map(([name]) => name));
    const links = seed.uses.split(' ').flatMap((name) => {
      const declaring = shortlist.declaring(name);
      const targets =
        declaring.length > 4 * MOST_DECLARATIONS ? [] : declaring.filter(({ file }) => file.role === 'product');
      const usable = targets.length > 0 && targets.length <= MOST_DECLARATIONS && !own.has(name);
      return usable ? { targets, rarity: shortlist.corpus.rarity(name) ** 2 } : [];
    });
    const reason = `is used by ${shortName(seed)}`;
    for (const { targets, rarity } of links) {
      const unit = (score * rarity) / Math.sqrt(links.length) / sum(targets.map(pull));
      for (const target of targets) {
        const amount = unit * pull(target) * (target.kind === 'function' || target.bases ? 1 : 0.5);
        reached.add(target, amount);
        into.passages.note(target, amount, reason);
        if (target.file !== seed.file) into.files.note(target.file, amount, reason);
      }
    }
  }
  return reached;
}

const namedSeeds = (named: Tally<Passage>): Tally<Passage> =>
  new Tally([...named].map(([passage, score]) => [passage, Math.log1p(score)]));

function userSeeds({ value }: Measure<Passage>, { passages }: Shortlist): Tally<Passage> {
  const users = passages.filter((passage) => USER_ROLES.includes(passage.file.role) && value(passage) > 0);
  return new Tally(users.map((passage) => [passage, value(passage) ** 2]));
}

/**
 * Follows references for two steps from the code that the query names, and for one step from the tests, examples and
 * documents that match its words.
 */
export function codeUsedBy(named: Tally<Passage>, words: Measure<Passage>, shortlist: Shortlist): CodeScores {
  const codeScores = new CodeScores();
  const from = (seeds: Tally<Passage>): Tally<Passage> => step(seeds, shortlist, words.value, codeScores);
  from(from(namedSeeds(named)));
  from(userSeeds(words, shortlist));
  return codeScores;
}

/** If more of the product's files may declare a name, parsing them all is not worth the time. */
const MOST_DECLARING_FILES = 3;

/** The files outside the shortlist that the first step of `codeUsedBy` may lead to. */
export function filesUsedBy(named: Tally<Passage>, words: Measure<Passage>, shortlist: Shortlist): Tally<CorpusFile> {
  const { corpus } = shortlist;
  const reached = new Tally<CorpusFile>();
  for (const [seed, score] of [namedSeeds(named), userSeeds(words, shortlist)].flatMap((seeds) => seeds.top(SEEDS))) {
    for (const name of seed.uses.split(' ')) {
      const files = corpus.mayDeclare(name).filter(({ role }) => role === 'product');
      for (const file of files.length > MOST_DECLARING_FILES ? [] : files)
        if (!shortlist.has(file)) reached.add(file, (score * corpus.rarity(name) ** 2) / files.length);
    }
  }
  return reached;
}
