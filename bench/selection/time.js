// How long SelectPatch takes over four candidates from an empty home, beside one cold build and test run.
// Usage: node bench/selection/time.js --clones 'DIR/{owner}+{name}' PROJECTS.jsonl
// A line of PROJECTS.jsonl has `id`, `clone` (owner/name), `base`, `fix`, `files` and `text`.
import { availableParallelism } from 'node:os';
import { execa } from 'execa';
import { makeFolder } from '../../test/support/folders.js';
import { serve } from '../../test/support/product.js';
import { milliseconds } from '../support/measure.js';
import { row } from '../support/rows.js';
import { casesOfCommandLine } from './cases.js';

async function timedCall(root, tool, input) {
  const server = await serve(null, root);
  try {
    let result;
    const seconds = (await milliseconds(async () => (result = await server.call(tool, input)))) / 1000;
    return { seconds, result };
  } finally {
    await server.close();
  }
}

/** What a developer types, with no sandbox and no cache. */
async function plainSeconds(root) {
  const jobs = availableParallelism();
  const line = `cmake -G Ninja -DCMAKE_BUILD_TYPE=Debug "$0" && ninja -j ${jobs} && ctest`;
  return (await milliseconds(() => execa('bash', ['-c', line, root], { cwd: makeFolder() }))) / 1000;
}

for (const { id, issue, root, reproduction, candidates } of casesOfCommandLine()) {
  const plain = await plainSeconds(root);
  const cold = await timedCall(root, 'RunTests', {});
  const { seconds, result } = await timedCall(root, 'SelectPatch', { candidates, reproduction, issue });
  const statuses = result.candidates.map(({ status }) => status).join(', ');
  console.log(`${id}: ${result.verdict}, candidate ${result.selected} of [${statuses}], ${result.tests.ran} tests`);
  const compare = (beside, besideName) =>
    row('SelectPatch', { ours: seconds, beside, besideName, unit: 's', atMost: 1.5 });
  const rows = [compare(plain, 'cmake, ninja and ctest'), compare(cold.seconds, 'RunTests')];
  console.table(rows);
  if (rows.some(({ met }) => !met) || result.verdict !== 'verified') process.exitCode = 1;
}
