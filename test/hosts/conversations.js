// Real hosts, a real server and a scripted model. Each assertion is on what reached the model. Run it with `npm run test:hosts`.
import assert from 'node:assert/strict';
import { cpSync, readFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { execa } from 'execa';
import script from '../../examples/semver-script.js';
import { commitAll, git, makeFolder, writeFiles } from '../support/folders.js';
import { cppmend, environment } from '../support/product.js';
import { HOSTS, installed } from './hosts.js';
import { startModel } from './model.js';

assert.deepEqual(Object.keys(networkInterfaces()), ['lo'], 'The hosts must have no network: use `npm run test:hosts`.');

const ISSUE = readFileSync('examples/semver-issue.md', 'utf8').trim();
const SKILL = 'cppmend-fix';
const OPTIONS = { timeout: 600_000 };

/** The first call of a tool in the demo's script. */
const scripted = (conversation, tool) => conversation.find(({ name }) => name === tool).input;

/** Installs cppmend in a host with an empty home, gives the host a prompt, and plays the model with `converse`. */
async function inHost(t, name, prompt, converse) {
  const host = HOSTS[name];
  const [root, home] = [makeFolder(), makeFolder()];
  cpSync('examples/semver', root, { recursive: true });
  const exited = new AbortController();
  const model = await startModel(t, host.protocol, exited.signal);
  writeFiles(home, host.files(model.url));
  const own = { HOME: home, PATH: process.env.PATH };
  await cppmend(['host-config', name, '--write'], {
    cwd: root,
    env: { ...environment(), ...own },
    extendEnv: false,
    reject: true,
  });
  commitAll(root);

  const [program, ...args] = host.command(prompt);
  const env = { ...own, ...host.env(model.url) };
  const running = execa(program, args, { cwd: root, env, extendEnv: false, stdin: 'ignore', all: true, reject: false });
  void running.then(({ all }) => exited.abort(new Error(`The host exited: ${all}`)));
  t.after(() => running.kill());
  await model.nextTurn();
  await converse(model, host);
  model.say('All done.');
  const { exitCode, stdout, all } = await running;
  assert.equal(exitCode, 0, all);
  assert.match(stdout, /All done/);
  assert.equal(git(root, 'status', '--porcelain', '--untracked-files=no', '--', 'src', 'include', 'test'), '');
}

/** Waits for a job as a model can: by what the last result told it. */
async function finished(model, tool, result) {
  const [, next] = new RegExp(`Call ${tool} with (\\{"job":"\\w+"\\})`).exec(result) ?? [];
  return next ? finished(model, tool, await model.call(tool, JSON.parse(next))) : result;
}

async function checkSchemas(model) {
  assert.match((await model.tool('ApplyPatch')).description, /the user's files/);
  const { properties } = (await model.tool('RunTests')).schema;
  for (const name of ['workspace', 'cursor', 'job']) assert.ok(properties[name].description, name);
}

async function query(model) {
  const found = await model.call('FindClass', { className: 'Version' });
  assert.match(found, /struct semver::Version .*include\/semver\/version\.h:\d+/);
  assert.doesNotMatch(found, /qualifiedName/);
  const page = await model.call('SearchText', { pattern: 'compare', limit: 1 });
  const [, cursor] = /with cursor "([^"]+)"/.exec(page);
  assert.match(await model.call('SearchText', { pattern: 'compare', limit: 1, cursor }), /1 of \d+ lines/);
  assert.match(await model.call('ReadCode', { file: 'src/compar.cpp' }), /no file src\/compar\.cpp.*src\/compare\.cpp/);
}

async function editInWorkspace(model) {
  const [file, workspace] = ['src/parse.cpp', 'try'];
  const edits = [{ file, search: 'namespace semver {', replace: 'namespace semver {\nint added();' }];
  assert.match(await model.call('ApplyPatch', { workspace, edits }), /Applied: src\/parse\.cpp changed \(\+1 -0\)/);
  assert.match(await model.call('FindFunction', { workspace, name: 'added' }), /semver::added/);
  assert.doesNotMatch(await model.call('ReadCode', { file }), /added/);
}

/** The server's wait is its real one, so this also shows that the host's own time limit is longer. */
async function outlastOneCall(model) {
  const first = await model.call('RunInSandbox', { command: 'sleep 42; echo $((6 * 7))' });
  assert.match(first, /Still running/);
  assert.match(await finished(model, 'RunInSandbox', first), /Exit 0\.\nOutput:\n42/);
}

async function repair(model, host) {
  assert.ok(model.context().includes(SKILL), 'The skill is offered');
  await host.loadSkill(model, SKILL);
  const procedure = readFileSync(`skills/${SKILL}/SKILL.md`, 'utf8').split(/^---$/m).slice(2).join('---');
  for (const line of procedure.trim().split('\n')) assert.ok(model.context().includes(line), `The skill lost: ${line}`);

  const run = async (tool, input) => finished(model, tool, await model.call(tool, input));
  const { files, command } = scripted(script.reproducer[0], 'SubmitReproduction');
  const checks = { reproduction: { files, command }, issue: ISSUE };
  assert.match(await run('RunTests', { targets: [] }), /To compile against it/);
  assert.match(await run('TraceReproduction', { ...checks, rank: false }), /Reproduces \(wrong-result\)/);
  assert.match(await run('QueryCodeIntent', { query: ISSUE }), /src\/compare\.cpp/);
  await run('ApplyPatch', { workspace: 'fix', ...scripted(script.patch[1], 'ApplyPatch') });
  assert.match(await run('SelectPatch', { ...checks, workspaces: ['fix'] }), /Verdict: verified[^]*\+bool is_number/);
}

for (const name of Object.keys(HOSTS)) {
  test(`${name}: a query, an edit in a workspace, a long job and the repair procedure`, OPTIONS, (t) =>
    inHost(t, name, `Fix this issue.\n\n${ISSUE}`, async (model, host) => {
      for (const step of [checkSchemas, query, editInWorkspace, outlastOneCall, repair]) await step(model, host);
    }),
  );
}

test('claude-code: the fix prompt gets the whole issue, though the host splits it at spaces', OPTIONS, (t) => {
  const issue = 'Sorting puts 2.0.0-rc.10 before 2.0.0-rc.9';
  return inHost(t, 'claude-code', `/mcp__cppmend__fix ${issue}`, (model) => {
    assert.match(model.context(), /SelectPatch[^]*Use the whole of its text/);
    assert.ok(model.context().includes(issue));
  });
});

test('the bundle passes the mcpb validator', async () => {
  const cwd = makeFolder();
  await cppmend(['host-config', 'claude-desktop', '--bundle', join(cwd, 'cppmend.mcpb')], { reject: true });
  await execa(installed('.bin/mcpb'), ['unpack', 'cppmend.mcpb', 'bundle'], { cwd });
  assert.match((await execa(installed('.bin/mcpb'), ['validate', 'bundle/manifest.json'], { cwd })).stdout, /passes/);
});
