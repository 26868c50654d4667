import assert from 'node:assert/strict';
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { makeFolder } from '../support/folders.js';
import { serveHttp } from '../support/http.js';
import { CAPPED, cappedEnvironment, parts, seeded, sized, until } from './load.js';

const CLIENTS = 8;
const CALLS = sized(400, 10_000);
const PARTS = 30;

/** Its function stands on the line that it returns, so an answer that mixes two versions of the file shows. */
const drifting = (line) => `${'\n'.repeat(line - 1)}int drift() { return ${line}; }\n`;

const megabytesOf = (pid) => Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) >> 10;

/** Every kind of call, each with its right answer. Odd clients work in a workspace, and even ones in the root. */
function callsOf({ call }, client, pick) {
  const workspace = client % 2 ? `w${client}` : undefined;
  const own = (version) => `own${client}_${version}`;
  let version = 0;
  const edit = async () => {
    const edits = [{ file: `own${client}.cpp`, search: own(version), replace: own(++version) }];
    await call('ApplyPatch', { edits, workspace });
  };
  const first = async (tool, input) => (await call(tool, { ...input, workspace })).matches[0];
  return [
    edit,
    async () => {
      const { symbols } = await call('GetFileOutline', { file: `own${client}.cpp`, workspace });
      assert.deepEqual(
        symbols.map(({ qualifiedName }) => qualifiedName),
        [own(version)],
      );
    },
    async (n = pick(PARTS)) => assert.equal((await first('FindClass', { className: `Part${n}` })).file, `part${n}.h`),
    async () => {
      const { line, source } = await first('FindFunction', { name: 'drift' });
      assert.match(source, new RegExp(`drift\\(\\) \\{ return ${line};`));
    },
    async () =>
      assert.equal((await first('GetInheritanceChain', { className: 'Base', limit: 99 })).derived.length, PARTS),
    async () =>
      assert.equal((await first('GetFunctionCalls', { functionName: 'scale', limit: 99 })).callers.length, PARTS),
    async () =>
      assert.equal((await call('FindReferences', { name: 'scale', limit: 99, workspace })).matches.length, PARTS),
    async () => assert.equal((await first('SearchText', { pattern: `${own(version)}(` })).file, `own${client}.cpp`),
    async () => assert.match((await call('ReadCode', { symbol: 'drift', workspace })).text, /\b(\d+)\D+return \1;/),
    async (n = pick(PARTS)) => {
      const { files } = await call('QueryCodeIntent', { query: `\`Part${n}::weight\` is wrong`, workspace });
      assert.equal(files[0].file, `part${n}.h`);
    },
    async () => {
      if (pick(5) > 0) return edit();
      const { output } = await call('RunInSandbox', { command: `cat own${client}.cpp`, workspace });
      assert.ok(output.includes(`${own(version)}(`), output);
    },
  ];
}

test(`${CALLS} mixed calls from ${CLIENTS} clients get right answers while files change`, CAPPED, async (t) => {
  const owned = Array.from({ length: CLIENTS }, (_, client) => [`own${client}.cpp`, `void own${client}_0() {}\n`]);
  const root = makeFolder({ ...parts(PARTS), ...Object.fromEntries(owned), 'drift.cpp': drifting(1) });
  const server = await serveHttp(t, root, { env: cappedEnvironment() });

  const spare = join(makeFolder(), 'drift.cpp');
  let line = 1;
  const editor = setInterval(() => {
    writeFileSync(spare, drifting((line = (line % 40) + 1)));
    renameSync(spare, join(root, 'drift.cpp'));
  }, 150);
  t.after(() => clearInterval(editor));

  const megabytes = [];
  const clients = await Promise.all(Array.from({ length: CLIENTS }, () => server.connect()));
  await Promise.all(
    clients.map(async (tools, client) => {
      const pick = seeded(client + 1);
      const calls = callsOf(tools, client, pick);
      for (let made = 0; made < CALLS / CLIENTS; made++) {
        await calls[made === 0 ? 0 : pick(calls.length)]();
        megabytes.push(megabytesOf(server.pid));
      }
    }),
  );
  clearInterval(editor);
  await until(async () => (await clients[0].call('FindFunction', { name: 'drift' })).matches[0].line === line);

  const peakOfThird = (third) => Math.max(...megabytes.slice((third * CALLS) / 3, ((third + 1) * CALLS) / 3));
  t.diagnostic(`Peak memory in each third of the calls: ${[0, 1, 2].map(peakOfThird).join(', ')} MB`);
  assert.ok(peakOfThird(2) < peakOfThird(1) * sized(1.5, 1.1));
});
