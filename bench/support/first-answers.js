// What a user waits for on a tree that was never indexed, beside one run of Universal Ctags over it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { makeFolder } from '../../test/support/folders.js';
import { environment } from '../../test/support/product.js';
import { milliseconds } from './measure.js';
import { withServer } from './product.js';
import { row } from './rows.js';

export const CLASS = 'LoopAccessInfo';

const QUESTIONS = [
  ['FindClass', { className: CLASS }, 2],
  ['FindReferences', { name: CLASS }, 4],
  ['QueryCodeIntent', { query: 'Wrong result from the loop access analysis on runtime pointer checks' }, 8],
];

/** `seconds` has, for each tool, the time from the server's start to its first whole answer. */
export async function firstAnswers(root) {
  const ctags = ['-R', '--languages=C,C++', '--sort=no', '--excmd=number', '-f', join(makeFolder(), 'tags'), '.'];
  const ctagsSeconds = (await milliseconds(() => execa('ctags', ctags, { cwd: root }))) / 1000;
  const [seconds, start] = [{}, performance.now()];
  const megabytes = await withServer(root, environment(), async (call, pid) => {
    for (const [tool, input] of QUESTIONS) {
      while ((await call(tool, input)).structuredContent.partial);
      seconds[tool] = (performance.now() - start) / 1000;
    }
    return /VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1] / 1024;
  });
  const rows = (prefix) =>
    QUESTIONS.map(([tool, , atMost]) =>
      row(`${prefix} \`${tool}\``, {
        ours: seconds[tool],
        beside: ctagsSeconds,
        besideName: 'Ctags',
        unit: 's',
        atMost,
      }),
    );
  return { seconds, megabytes, rows };
}
