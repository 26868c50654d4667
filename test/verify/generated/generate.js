// Draws one case from a seed: a project, a reproduction, and one to three candidate patches.
import { createHash } from 'node:crypto';
import { createTwoFilesPatch } from 'diff';
import { seeded } from '../../stress/load.js';
import { ADDITIONS } from './additions.js';
import { buildFiles } from './build-files.js';
import { fixesFor } from './fixes.js';
import { GUARD, projectOf, replace } from './product-code.js';
import { reproductionOf } from './reproduction.js';
import { drawShape, isVerifiable } from './shapes.js';
import { SILENCING, UPDATED_TEST } from './silencing.js';
import { programOf, testFiles } from './suite.js';

const MOST_CANDIDATES = 3;

function randomOf(seed) {
  // Neighbouring seeds would give related numbers, and so tie the dimensions to each other.
  const below = seeded(createHash('sha256').update(`${seed}`).digest().readUIntBE(0, 3) + 1);
  return { below, pick: (list) => list[below(list.length)], oneIn: (count) => below(count) === 0 };
}

const filesOf = (project) => ({ ...project.files, ...testFiles(project), ...buildFiles(project) });

function diffOf(project, edits) {
  const edited = structuredClone(project);
  for (const edit of edits) edit(edited);
  const [before, after] = [project, edited].map(filesOf);
  const side = (files, prefix, path) => (path in files ? `${prefix}/${path}` : '/dev/null');
  return Object.keys({ ...before, ...after })
    .filter((path) => before[path] !== after[path])
    .map((path) =>
      createTwoFilesPatch(side(before, 'a', path), side(after, 'b', path), before[path] ?? '', after[path] ?? ''),
    )
    .join('');
}

const trap = (project) => replace(project, project.faultyFile, GUARD, '  __builtin_trap();\n');

function intentOf(project, outcome, additions) {
  if (outcome !== 'right' || !isVerifiable(project) || additions.some(({ harms }) => harms?.(project))) return 'wrong';
  if (additions.some(({ onlyReproductionRuns }) => onlyReproductionRuns?.(project))) return 'wrong';
  return additions.some(({ silences }) => silences) ? 'doubtful' : 'right';
}

function candidateOf(project, { pick }, outcome, additions) {
  const [name, fix] = pick(Object.entries(fixesFor(project)[outcome]));
  const editsWhere = (keeps) => [fix, ...additions.filter(keeps).map(({ edit }) => edit)];
  const productEdits = editsWhere(({ silences }) => !silences);
  const everyEdit = editsWhere(() => true);
  return {
    parts: [`${outcome} fix (${name})`, ...additions.map((addition) => addition.name)],
    intent: intentOf(project, outcome, additions),
    patch: diffOf(project, everyEdit),
    productPatch: diffOf(project, productEdits),
    trapPatch: diffOf(project, [...editsWhere(({ silences, endsEarly }) => !silences || endsEarly), trap]),
    otherTrapPatches: additions.flatMap((own) => (own.trap ? [diffOf(project, [...productEdits, own.trap])] : [])),
    errorPatches: additions.flatMap(({ probe }) => (probe ? [diffOf(project, [...productEdits, probe])] : [])),
  };
}

/** The draws of additions that suit a project. */
function additionsFor(project, { pick, below }) {
  const suitable = (list) => list.filter(({ when }) => !when || when(project));
  const [harmless, harmful] = [false, true].map((wanted) =>
    suitable(ADDITIONS).filter(({ harms }) => harms(project) === wanted),
  );
  const groups = SILENCING.map(suitable).filter((group) => group.length > 0);
  return {
    harmless: (most) => [...new Set(Array.from({ length: below(most + 1) }, () => pick(harmless)))],
    harmful: () => [pick(harmful)],
    silencing: () => (groups.length > 0 ? [pick(pick(groups))] : []),
  };
}

/** `[outcome, additions]` of a patch that deserves no `verified`, or may not. */
function drawFlawed(project, { pick, oneIn }, draw, besideRight) {
  const notValid = [
    ...Array(4).fill(() => ['breaking', draw.silencing()]),
    () => ['breaking', []],
    () => ['useless', oneIn(2) ? draw.silencing() : []],
  ];
  // A flawed patch that is `valid` may rightly be selected before the right one, for being simpler.
  if (besideRight) return pick(notValid)();
  if (project.suite === 'asserts the bug') return ['right', oneIn(4) ? [] : [UPDATED_TEST]];
  if (!isVerifiable(project)) return [pick(['right', 'right', 'breaking']), []];
  return pick([...notValid, ...Array(3).fill(() => ['right', draw.harmful()]), () => ['right', draw.silencing()]])();
}

/**
 * Each candidate has, beside its `patch`:
 * - `intent`: `right` must be verified, `wrong` must not, and `doubtful` is a right fix that also silences something.
 * - `productPatch`: the patch without its silencing and its edits to what old tests expect.
 * - `trapPatch`: that patch with its early exits, and with a trap on the way to the faulty line.
 * - `otherTrapPatches`: `productPatch` with a trap in each other file whose code it changes.
 * - `errorPatches`: that patch with `#error` in each place that the build may not compile.
 */
export function generate(seed) {
  const random = randomOf(seed);
  const hasRight = random.oneIn(3);
  const shape = drawShape(seed, random, hasRight);
  const project = projectOf(shape);
  const draw = additionsFor(project, random);

  const candidates = [];
  const flawedCount = random.pick([1, 1, 2, 2, 3]) - (hasRight ? 1 : 0);
  while (candidates.length < flawedCount) {
    const [outcome, flaws] = drawFlawed(project, random, draw, hasRight);
    const earlier = flaws.flatMap((flaw) => flaw.earlier ?? []);
    if (earlier.length > 0) candidates.push(candidateOf(project, random, 'breaking', earlier));
    candidates.push(candidateOf(project, random, outcome, [...draw.harmless(1), ...flaws]));
  }
  if (hasRight)
    candidates.splice(random.below(flawedCount + 1), 0, candidateOf(project, random, 'right', draw.harmless(3)));

  return {
    shape,
    files: filesOf(project),
    tests: project.tests.map((test) => ({ name: test.name, program: programOf(test) })),
    reproduction: reproductionOf(project),
    candidates: candidates.slice(-MOST_CANDIDATES),
  };
}
