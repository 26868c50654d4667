// What it costs to be up to date again, beside parsing the whole tree.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { copyOf, filesOf, llvmHeaders, sampleOf } from '../support/corpora.js';
import { inTurn, median, milliseconds } from '../support/measure.js';
import { coldIndex, withServer } from '../support/product.js';
import { row } from '../support/rows.js';

const REPEATS = 9;

/** The time of a query that only an index with the last edit can answer. */
function timeToFind(call, name, workspace) {
  return milliseconds(async () => {
    const { matches } = (await call('FindFunction', { name, workspace })).structuredContent;
    if (matches.length !== 1) throw new Error(`The index does not show ${name}`);
  });
}

export default async function measure() {
  const root = copyOf(llvmHeaders());
  const { env, seconds } = await coldIndex(root);
  const files = sampleOf(
    filesOf(root).filter((file) => file.endsWith('.h')),
    REPEATS,
  );

  const restart = async () => {
    const start = performance.now();
    return withServer(root, env, (call) =>
      call('FindClass', { className: 'Twine' }).then(() => performance.now() - start),
    );
  };
  const restarts = await inTurn(files, restart);

  const { edits, macroEdits, workspaces } = await withServer(root, env, async (call) => {
    await call('FindClass', { className: 'Twine' });
    const afterEdit = (prefix, directive) =>
      inTurn([...files.entries()], ([index, file]) => {
        appendFileSync(join(root, file), `${directive(index)}inline int ${prefix}${index}() { return ${index}; }\n`);
        return timeToFind(call, `${prefix}${index}`);
      });
    return {
      edits: await afterEdit('added', () => ''),
      macroEdits: await afterEdit('addedWithMacro', (index) => `#define ADDED_${index} 1\n`),
      workspaces: await inTurn([...files.entries()], async ([index, file]) => {
        const workspace = `w${index}`;
        await call('ApplyPatch', {
          workspace,
          edits: [{ file, search: `int added${index}(`, replace: 'int renamed(' }],
        });
        return timeToFind(call, 'renamed', workspace);
      }),
    };
  });

  const compare = (figure, times, atMost) =>
    row(figure, { ours: median(times), beside: seconds * 1000, besideName: 'parsing everything', unit: 'ms', atMost });
  return [
    compare('Restart with nothing changed, to the first answer', restarts, 1 / 10),
    compare('Query after a one-file edit', edits, 1 / 50),
    compare('The same, when the edit adds a macro', macroEdits),
    compare("A new workspace's first query", workspaces, 1 / 20),
  ];
}
