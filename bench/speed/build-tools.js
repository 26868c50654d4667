// What CheckCode and RunTests add to the compiler and to CTest, on one and the same build.
import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { serve } from '../../test/support/product.js';
import { copyOf } from '../support/corpora.js';
import { inTurn, median, milliseconds } from '../support/measure.js';
import { row } from '../support/rows.js';

const GOOGLETEST = '/usr/src/googletest';
const SOURCES = ['googletest/src/gtest-all.cc', 'googlemock/test/gmock-cardinalities_test.cc'];
const ROUNDS = [1, 2, 3];

/** Prints the milliseconds that a shell line takes inside the sandbox, so that none of cppmend's time is in them. */
const timed = (line) => `began=$(date +%s%N); (${line}) >/dev/null 2>&1; echo $((($(date +%s%N) - began) / 1000000))`;

export default async function measure() {
  if (!existsSync(GOOGLETEST)) throw new Error("This benchmark needs Debian's googletest package");
  const server = await serve(null, copyOf(GOOGLETEST));
  const inSandbox = async (command) => (await server.call('RunInSandbox', { command, timeoutSeconds: 3600 })).output;

  /** The medians of rounds in which the tool and the plain command take turns. */
  async function compare(figure, [tool, input], line, besideName, atMost) {
    const rounds = await inTurn(ROUNDS, async () => ({
      ours: await milliseconds(() => server.call(tool, input)),
      beside: Number(await inSandbox(timed(line))),
    }));
    const [ours, beside] = ['ours', 'beside'].map((side) => median(rounds.map((round) => round[side])) / 1000);
    return row(figure, { ours, beside, besideName, unit: 's', atMost });
  }

  try {
    await server.call('CheckCode');
    const database = '$CPPMEND_BUILD/project/compile_commands.json';
    const checks = await inTurn(SOURCES, async (file) => {
      const entry = await inSandbox(`grep -m 1 '"command":.*/${file}"' ${database}`);
      const command = JSON.parse(`{${entry.replace(/,\s*$/, '')}}`).command.replace(/^\S+/, 'c++');
      const line = `cd $CPPMEND_BUILD/project && ${command} -fsyntax-only`;
      return compare(`\`CheckCode\` on \`${file}\``, ['CheckCode', { files: [file] }], line, '-fsyntax-only', 1.3);
    });
    const { counts } = await server.call('RunTests');
    if (counts.passed === 0) throw new Error('RunTests passed no test');
    const ctest = `cd $CPPMEND_BUILD/project && ctest -j ${availableParallelism()}`;
    return [
      ...checks,
      await compare('`RunTests` on a whole suite that is built', ['RunTests', {}], ctest, 'ctest -j', 1.1),
    ];
  } finally {
    await server.close();
  }
}
