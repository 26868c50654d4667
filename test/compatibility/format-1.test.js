// What users stored with a release opens whole in every later one. Format 1 is commit 435b19d, which wrote the runs and
// the batch in format-1/ against the scripted model, and accepts the configuration files there. Only report.html, which
// is never read back, was left out. Never edit those files or write them anew: where a test fails, mend the reader.
import assert from 'node:assert/strict';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { startScriptedModel } from '../../examples/scripted-model.js';
import { history, patches, ticketOf } from '../support/batch.js';
import { commitAll, git, makeFolder } from '../support/folders.js';
import { cppmend, environment, serve } from '../support/product.js';
import { BODIES, halfProject, MODEL, scripted, writes } from '../support/repair.js';

// With these dates, the projects get the commits that the records were made on.
process.env.GIT_AUTHOR_DATE = process.env.GIT_COMMITTER_DATE = '2026-01-01T00:00:00Z';
const HALF_COMMIT = 'ca7b756a84b76a828823e8cac4e51eeaadedec91';

const stored = (path) => fileURLToPath(new URL(`format-1/${path}`, import.meta.url));
const storedText = (path) => readFileSync(stored(path), 'utf8');
const storedJson = (path) => JSON.parse(storedText(path));
const configuredBy = (file) => ({ ...environment(), CPPMEND_CONFIG: stored(`configuration/${file}`) });
const asked = (requests) => requests.map(({ role, turn }) => `${role} ${turn}`);

/** A later release may add fields, but it drops and changes none. */
function assertKept(now, before, path) {
  if (typeof before !== 'object' || before === null) return assert.equal(now, before, path);
  for (const [key, value] of Object.entries(before)) assertKept(now?.[key], value, `${path}.${key}`);
}

/** Every stored conversation is still there with its turns, though it may have gone on. */
function assertTurnsKept(folder, read) {
  for (const file of readdirSync(stored(`${folder}/trajectories`))) {
    const { turns } = storedJson(`${folder}/trajectories/${file}`);
    assertKept(JSON.parse(read(`trajectories/${file}`)).turns, turns, file);
  }
}

// One root and one home, so that the two runs share their builds.
const root = halfProject();
const home = environment();

async function storedRun(t, folder, script, env = home) {
  assert.equal(git(root, 'rev-parse', 'HEAD'), HALF_COMMIT, 'halfProject() is no longer the project of these records');
  t.after(() => git(root, 'checkout', '-q', '.'));
  const run = await scripted(t, script, { root, env, issue: storedJson(`${folder}/run.json`).issue });
  cpSync(stored(folder), run.out, { recursive: true });
  return run;
}

test('a finished run resumes with no model call, keeps its result, and is applied', async (t) => {
  const run = await storedRun(t, 'finished', {});
  const { exitCode, stderr } = await run.fix(['--resume', '--candidates', '2', '--apply']);
  assert.equal(exitCode, 0, stderr);
  assert.deepEqual(asked(run.requests), []);

  const kept = ({ verdict, patch, selected, turns, tokens, candidates, extraTests, ballots, reproduction }) => ({
    outcome: { verdict, patch, selected, turns, tokens },
    candidates: candidates.map(({ name, model, summary, patch }) => ({ name, model, summary, patch })),
    tests: [reproduction, ...extraTests].map(({ files, command }) => ({ files, command })),
    votes: ballots.map(({ candidate, reason }) => ({ candidate, reason })),
  });
  assert.deepEqual(kept(run.json()), kept(storedJson('finished/result.json')));
  assert.equal(run.read('patch.diff'), storedText('finished/patch.diff'));
  assertTurnsKept('finished', run.read);
  assert.equal(run.json().applied, true);
  assert.ok(run.read('pull-request.patch').endsWith(storedText('finished/patch.diff')));
  assert.ok(readFileSync(join(root, 'half.cpp'), 'utf8').includes(BODIES.alsoRight));
});

test("a run interrupted after an edit goes on from there, with the stored settings' model", async (t) => {
  const env = { ...home, CPPMEND_CONFIG: stored('configuration/settings.json'), SCRIPTED_KEY: 'stored-settings-key' };
  const run = await storedRun(t, 'interrupted', { patch: [writes(BODIES.right)] }, env);
  const { exitCode, stderr } = await run.fix(['--resume', '--candidates', '1']);
  assert.equal(exitCode, 0, stderr);
  assert.deepEqual(asked(run.requests), ['patch 1', 'pullRequest 0']);
  assert.deepEqual([run.json().verdict, run.json().turns], ['verified', 6]);
  assert.equal(run.read('patch.diff'), storedJson('interrupted/trajectories/patch-0.json').diff);
  assertTurnsKept('interrupted', run.read);

  const [{ body, headers }] = run.requests;
  assert.deepEqual(
    [headers.authorization, body.max_tokens, body.reasoning_effort],
    ['Bearer stored-settings-key', 1234, 'low'],
  );
  assert.ok(run.json('trajectories/patch-0.json').turns.at(-1).cost > 0);
});

test('a batch skips its finished issue and goes on with the other', async (t) => {
  const model = await startScriptedModel(patches);
  t.after(model.close);
  const cwd = makeFolder();
  cpSync(stored('batch'), cwd, { recursive: true });
  cpSync(history().repo, join(cwd, 'half'), { recursive: true });
  const read = (path) => readFileSync(join(cwd, 'out', path), 'utf8');

  const method = ['--model', MODEL, '--candidates', '1', '--no-reproducer', '--no-selector', '--no-intent'];
  const line = ['batch', 'issues.jsonl', '--out', 'out', '--base-url', model.url, ...method];
  const { exitCode, stdout, stderr } = await cppmend(line, { cwd });
  assert.equal(exitCode, 0, stdout + stderr);
  assert.deepEqual(new Set(model.requests.map(ticketOf)), new Set(['interrupted']));
  assert.deepEqual(asked(model.requests), ['patch 1', 'patch 2']);
  assert.doesNotMatch(stderr, /^finished:/m);

  const finished = storedJson('batch/out/predictions.jsonl');
  const predictions = read('predictions.jsonl').trim().split('\n').map(JSON.parse);
  assert.deepEqual(predictions, [finished, { ...finished, id: 'interrupted' }]);
  assert.equal(JSON.parse(read('summary.json')).turns, 8);
  for (const id of ['finished', 'interrupted'])
    assertTurnsKept(`batch/out/runs/${id}`, (path) => read(`runs/${id}/${path}`));
});

// Some keys exclude each other, so it takes two files of each kind to use them all.

test('settings.json and a .cppmend.json with commands take effect', async (t) => {
  const project = makeFolder({
    '.cppmend.json': storedText('configuration/commands/.cppmend.json'),
    '.gitignore': 'third_party\n',
    'third_party/included': 'included\n',
    'generated/excluded.h': '// needle\n',
    'code/searched.h': '// needle\n',
    'code/report.sh': `seen=$(echo $(cat $CPPMEND_BUILD/prepared regenerated built ../third_party/included) $FROM_SETTINGS)
echo "<testsuite><testcase name='$seen $CPPMEND_OPTIONS'/></testsuite>" >report.xml
`,
  });
  const server = await serve(t, commitAll(project), { env: configuredBy('settings.json') });
  const { tests, toolchain } = await server.call('RunTests');
  assert.equal(tests[0].name, 'prepared regenerated built included kept FROM_OPTIONS=1');
  assert.match(toolchain.standard, /\+\+20$/);
  const { matches } = await server.call('SearchText', { pattern: 'needle' });
  assert.deepEqual(
    matches.map(({ file }) => file),
    ['code/searched.h'],
  );
});

test('a .cppmend.json with a preset takes effect', async (t) => {
  const preset = (name) => ({ name, cacheVariables: { NAME: name } });
  const project = makeFolder({
    '.cppmend.json': storedText('configuration/preset/.cppmend.json'),
    'CMakePresets.json': JSON.stringify({ version: 3, configurePresets: ['default', 'chosen'].map(preset) }),
    'CMakeLists.txt': `cmake_minimum_required(VERSION 3.16)
project(named NONE)
enable_testing()
add_test(NAME \${NAME} COMMAND true)
`,
  });
  const server = await serve(t, commitAll(project));
  const { tests, toolchain } = await server.call('RunTests');
  assert.deepEqual([tests[0].name, toolchain.system, toolchain.standard], ['chosen', 'cmake', 'gnu++20']);
});

test('settings that name a container and an embedding service load', async () => {
  // ReadCode uses neither.
  const line = ['call', 'ReadCode', '--file', 'half.h', '--root', root];
  const { exitCode, stdout, stderr } = await cppmend(line, { env: configuredBy('settings-services.json') });
  assert.equal(exitCode, 0, stderr);
  assert.match(stdout, /int half/);
});
