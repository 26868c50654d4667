// SelectPatch against plain builds, on generated projects. CPPMEND_SEEDS=17,40-60 picks the seeds.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { test } from 'node:test';
import { sized } from '../../stress/load.js';
import { makeFolder } from '../../support/folders.js';
import { serve } from '../../support/product.js';
import { generate } from './generate.js';
import { oracleFor } from './oracle.js';

/** Hard cases in each build system. A change to the generator changes every case. */
const QUICK_SEEDS = '168,142,160,11';
/** Where a Makefile's own checks fail on ROOT as one test, no patch can be told from a wrong one. */
const UNDECIDABLE = /fails on ROOT too, and its checks can't be told apart/;
const SEED_TIMEOUT = 10 * 60_000;

function seedsIn(list) {
  return list.split(',').flatMap((part) => {
    const [, first, last = first] = /^([1-9]\d*)(?:-(\d+))?$/.exec(part.trim()) ?? [];
    assert.ok(Number(first) <= Number(last), `CPPMEND_SEEDS takes seeds from 1 up, as in 17,40-60, and not "${part}"`);
    return Array.from({ length: last - first + 1 }, (_, offset) => Number(first) + offset);
  });
}

async function select(t, { files, reproduction, candidates }) {
  const root = makeFolder(files);
  const server = await serve(t, root);
  const selection = await server.call('SelectPatch', {
    candidates: candidates.map(({ patch }) => patch),
    reproduction,
  });
  await server.close();
  // Hundreds of build folders would otherwise stay until the last seed has run.
  for (const folder of [root, server.env.CPPMEND_HOME]) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  return selection;
}

/** A candidate that is not selected has a verdict too, and `fix` may take it after the vote. */
function isVerified(selection, index) {
  const original = selection.candidates[index].duplicateOf ?? index;
  return (selection.selected === original ? selection : selection.candidates[original]).verdict === 'verified';
}

const isUndecidable = ({ gaps = [] }) => gaps.some((gap) => UNDECIDABLE.test(gap));

/** Each way in which SelectPatch or the generator differs from the oracle, as `{kind, text}`. */
async function disagreements(generated, selection) {
  const judge = oracleFor(generated);
  const found = [];
  // Without a reproduction nothing is verified, so the case would pass and show nothing.
  if (!selection.reproduction.reproduces) found.push({ kind: 'refused', text: 'SelectPatch refused the reproduction' });
  for (const [index, candidate] of generated.candidates.entries()) {
    const verified = isVerified(selection, index);
    if (!verified && candidate.intent !== 'right') continue;
    const { judgement, reason } = await judge(candidate);
    const note = (kind) => found.push({ kind, text: `${kind}: candidate ${index}, as ${reason}\n${candidate.patch}` });
    const intended = candidate.intent === 'doubtful' ? ['doubtful', 'wrong'] : [candidate.intent];
    if (!intended.includes(judgement))
      note(`the generator meant ${candidate.intent}, and the oracle says ${judgement}`);
    if (verified && judgement === 'wrong') note('false verified');
    if (!verified && judgement === 'right' && !isUndecidable(selection)) note('right patch not verified');
  }
  return found;
}

function account(seed, { shape, reproduction, candidates }, selection, found) {
  return [
    `Seed ${seed}: ${JSON.stringify(shape)}`,
    `Reproduction: ${reproduction.command} (${selection.reproduction.reason})`,
    `SelectPatch: ${selection.verdict}, selected ${selection.selected}, gaps ${JSON.stringify(selection.gaps)}`,
    ...selection.candidates.map(({ status, verdict, gaps = [], reason }, index) =>
      [`  ${index}: ${candidates[index].parts.join(' + ')}`, status, verdict, ...gaps, reason]
        .filter(Boolean)
        .join('; '),
    ),
    ...found.map(({ text }) => text),
    `Run it alone: CPPMEND_SEEDS=${seed} node --test test/verify/generated/verdicts.slow.test.js`,
  ].join('\n');
}

test('verdicts on generated projects agree with plain builds', { concurrency: sized(1, 2) }, async (t) => {
  const seeds = seedsIn(process.env.CPPMEND_SEEDS || sized(QUICK_SEEDS, '1-300'));
  const results = [];
  await Promise.all(
    seeds.map((seed) =>
      t.test(`seed ${seed}`, { timeout: SEED_TIMEOUT }, async (t) => {
        const generated = generate(seed);
        const selection = await select(t, generated);
        const found = await disagreements(generated, selection);
        results.push([isUndecidable(selection) ? 'undecidable' : selection.verdict, ...found.map(({ kind }) => kind)]);
        assert.ok(found.length === 0, account(seed, generated, selection, found));
      }),
    ),
  );
  const count = (kind) => results.filter((kinds) => kinds.includes(kind)).length;
  t.diagnostic(
    `${results.length} of ${seeds.length} cases judged, ${count('verified')} verified, ${count('undecidable')} undecidable, ` +
      `${count('false verified')} false verified, ${count('right patch not verified')} right patches not verified`,
  );
});
