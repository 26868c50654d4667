import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { execa } from 'execa';
import { quote } from '../../dist/sandbox/shell.js';
import { commitAll, git, makeFolder, writeFiles } from '../support/folders.js';
import { listen } from '../support/http.js';
import { cppmend, environment, serve } from '../support/product.js';
import { statuses } from './projects.js';

const project = (body) => `cmake_minimum_required(VERSION 3.24)\nproject(App NONE)\nenable_testing()\n${body}\n`;
const fetching = (url) =>
  project(`include(FetchContent)\nFetchContent_Declare(widget URL ${url})\nFetchContent_MakeAvailable(widget)`);
const WIDGET = { 'widget/CMakeLists.txt': 'add_test(NAME widget COMMAND true)\n' };
const PREFIX = {
  'lib/cmake/Gadget/GadgetConfig.cmake': 'add_test(NAME gadget COMMAND true)\n',
  'etc/login': 'private',
};
const NEEDS_GADGET = {
  'CMakeLists.txt': project('find_package(Gadget REQUIRED)'),
  '.gitignore': 'build\nCMakeUserPresets.json\n',
};
const FLAG = ['--allow-prepare-network'];

const presetsFor = (cacheVariables) =>
  JSON.stringify({ version: 3, configurePresets: [{ name: 'mine', cacheVariables }] });

/** Which of some paths commands can read. */
async function readable(server, ...paths) {
  const command = `for path in ${paths.map(quote).join(' ')}; do test -e "$path" && echo "$path"; done`;
  return (await server.call('RunInSandbox', { command })).output.split('\n').filter(Boolean);
}

/** Serves a folder on loopback, and records what was asked for. */
async function fileServer(t, folder) {
  const requests = [];
  const url = await listen(t, (request, response) => {
    requests.push(request.url);
    try {
      response.end(readFileSync(join(folder, new URL(request.url, 'http://localhost').pathname)));
    } catch {
      response.writeHead(404).end();
    }
  });
  return { url: url.replace(/\/$/, ''), requests };
}

async function archiveServer(t, files) {
  const folder = makeFolder(files);
  await execa('tar', ['-cf', 'widget.tar', 'widget'], { cwd: folder });
  return { folder, ...(await fileServer(t, folder)) };
}

test("starts from the user's build folder: its options, prefix and downloads, read-only", async (t) => {
  const { url, requests } = await archiveServer(t, WIDGET);
  const prefix = makeFolder(PREFIX);
  const root = commitAll(
    makeFolder({
      '.gitignore': 'build\n',
      'src/answer.c': 'wrong\n',
      'CMakeLists.txt': `${fetching(`${url}/widget.tar`)}find_package(Gadget REQUIRED)
option(APP_EXTRA "" OFF)
option(APP_USUAL "" ON)
if(APP_EXTRA)
  add_test(NAME extra COMMAND true)
endif()`,
    }),
  );
  await execa('cmake', ['-B', 'build', '-DAPP_EXTRA=ON', '-DUPLOAD_TOKEN=private', `-DCMAKE_PREFIX_PATH=${prefix}`], {
    cwd: root,
  });
  const sources = join(root, 'build/_deps/widget-src');
  writeFiles(sources, { '.git/config': 'private' });
  const server = await serve(t, root);
  const result = await server.call('RunTests');
  assert.deepEqual(statuses(result), { widget: 'passed', gadget: 'passed', extra: 'passed' });
  assert.equal(result.toolchain.startedFrom, 'build');
  assert.deepEqual(result.toolchain.dependencies, [`prefix ${prefix}`, `FetchContent ${sources}`]);
  assert.doesNotMatch(JSON.stringify(result), /APP_USUAL|private/);
  assert.equal(requests.length, 1);
  assert.deepEqual(
    await readable(
      server,
      sources,
      join(sources, '.git/config'),
      join(prefix, 'etc'),
      join(root, 'build/CMakeCache.txt'),
    ),
    [sources],
  );
  assert.equal((await server.call('RunInSandbox', { command: `touch ${quote(sources)}/new` })).exitCode, 1);

  const { candidates } = await server.call('SelectPatch', {
    candidates: ['--- a/src/answer.c\n+++ b/src/answer.c\n@@ -1 +1 @@\n-wrong\n+right\n'],
    reproduction: { files: [], command: 'grep right src/answer.c' },
  });
  assert.equal(candidates[0].status, 'valid');

  rmSync(sources, { recursive: true });
  symlinkSync(prefix, sources);
  assert.deepEqual(await readable(server, join(sources, 'etc/login')), []);
});

test("only a file that is the user's own can make a prefix readable", async (t) => {
  const prefix = makeFolder(PREFIX);
  const keys = makeFolder({ id_rsa: 'private' });
  const presets = presetsFor({ CMAKE_PREFIX_PATH: `${prefix};${keys}`, NAME: '$env{MY_KEY}' });
  const root = commitAll(makeFolder(NEEDS_GADGET));
  const file = join(root, 'CMakeUserPresets.json');
  const server = await serve(t, root, { env: environment({ MY_KEY: 'private' }) });
  async function expectNothing() {
    const { built, notes } = await server.call('RunTests');
    assert.equal(built, false);
    assert.match(notes.join('\n'), /Gadget is missing[^]*can't read.*sandbox\.readOnlyPaths/);
    assert.deepEqual(await readable(server, join(prefix, 'lib'), keys), []);
  }

  await t.test('not one that a patch wrote', async () => {
    await server.call('ApplyPatch', {
      patch: `--- /dev/null\n+++ b/CMakeUserPresets.json\n@@ -0,0 +1 @@\n+${presets} \n`,
    });
    await expectNothing();
  });
  await t.test('not one from an archive', async () => {
    writeFiles(root, { 'CMakeUserPresets.json': presets });
    utimesSync(file, 1e9, 1e9);
    await expectNothing();
  });
  await t.test("the user's gives the installed parts, and no other folder or variable", async () => {
    writeFiles(root, { 'CMakeUserPresets.json': presets });
    const result = await server.call('RunTests');
    assert.deepEqual(statuses(result), { gadget: 'passed' });
    assert.doesNotMatch(JSON.stringify(result), /private/);
    assert.deepEqual(await readable(server, join(prefix, 'etc'), keys), []);
  });
  await t.test('not a committed cache, nor a link among its downloads', async () => {
    rmSync(file);
    writeFiles(root, {
      'build/CMakeCache.txt': `CMAKE_HOME_DIRECTORY:INTERNAL=${root}\nCMAKE_PREFIX_PATH:PATH=${prefix};${keys}\nCPM_SOURCE_CACHE:PATH=${keys}\n`,
    });
    mkdirSync(join(root, 'build/_deps'));
    symlinkSync(keys, join(root, 'build/_deps/keys-src'));
    git(root, 'add', '-f', 'build');
    await expectNothing();
    assert.deepEqual(await readable(server, join(root, 'build/_deps/keys-src/id_rsa')), []);
  });
});

test('takes the packages that the environment names: a prefix, vcpkg and the cache of CPM', async (t) => {
  const prefix = makeFolder(PREFIX);
  const vcpkg = makeFolder({
    '.vcpkg-root': '',
    'scripts/buildsystems/vcpkg.cmake': 'set(HAS_VCPKG ON)',
    '.git/config': 'private',
  });
  const cache = makeFolder({
    'widget/cmake.lock': '',
    'widget/1a2b/CMakeLists.txt': WIDGET['widget/CMakeLists.txt'],
    'widget/1a2b/.git/config': 'private',
  });
  const root = makeFolder({
    '.gitignore': 'vcpkg_installed\n',
    'vcpkg.json': '{"dependencies": ["gizmo"]}',
    'vcpkg_installed/x64-linux/share/gizmo/gizmo-config.cmake': 'add_test(NAME gizmo COMMAND test ${HAS_VCPKG} = ON)',
    'CMakeLists.txt': project(`find_package(Gadget REQUIRED)
find_package(gizmo REQUIRED)
macro(CPMAddPackage name)
  file(LOCK \${CPM_SOURCE_CACHE}/\${name}/cmake.lock)
  add_subdirectory(\${CPM_SOURCE_CACHE}/\${name}/1a2b \${name})
endmacro()
CPMAddPackage(widget)`),
  });
  const server = await serve(t, root, {
    env: environment({ CMAKE_PREFIX_PATH: prefix, VCPKG_ROOT: vcpkg, CPM_SOURCE_CACHE: cache }),
  });
  assert.deepEqual(statuses(await server.call('RunTests')), { gadget: 'passed', gizmo: 'passed', widget: 'passed' });
  assert.deepEqual(await readable(server, join(vcpkg, '.git'), join(cache, 'widget/1a2b/.git/config')), []);
});

test('the flag lets configuring fetch once, and never with a patch', async (t) => {
  const { url, requests } = await archiveServer(t, WIDGET);
  const root = commitAll(makeFolder({ ...NEEDS_GADGET, 'CMakeLists.txt': fetching(`${url}/widget.tar`) }));
  const env = environment();
  const offline = await serve(t, root, { env });
  assert.match((await offline.call('RunTests')).notes[0], /downloads widget.*--allow-prepare-network/);

  const server = await serve(t, root, { env, args: FLAG });
  const edits = [
    {
      file: 'CMakeLists.txt',
      search: 'enable_testing()',
      replace: `enable_testing()\nfile(DOWNLOAD ${url}/patched patched)`,
    },
  ];
  await server.call('ApplyPatch', { edits });
  assert.match((await server.call('RunTests')).notes[0], /no patch gets the network/);
  git(root, 'checkout', '.');
  await server.call('ApplyPatch', { patch: '--- /dev/null\n+++ b/CMakeUserPresets.json\n@@ -0,0 +1 @@\n+{}\n' });
  assert.match((await server.call('RunTests')).notes[0], /changed CMakeUserPresets\.json and no patch gets/);
  rmSync(join(root, 'CMakeUserPresets.json'));
  await server.call('ApplyPatch', { workspace: 'one', edits });
  for (const workspace of ['one', 'two'])
    assert.deepEqual(statuses(await server.call('RunTests', { workspace })), { widget: 'passed' });
  assert.deepEqual(statuses(await offline.call('RunTests')), { widget: 'passed' });
  assert.deepEqual(requests, ['/widget.tar']);
});

test('an empty submodule is named, and fetched with the flag', async (t) => {
  const upstream = commitAll(makeFolder({ 'CMakeLists.txt': WIDGET['widget/CMakeLists.txt'] }));
  git(upstream, 'update-server-info');
  const { url } = await fileServer(t, upstream);
  const root = commitAll(
    makeFolder({
      'CMakeLists.txt': project('add_subdirectory(vendor/widget)'),
      '.gitmodules': `[submodule "w"]\n\tpath = vendor/widget\n\turl = ${url}/.git\n`,
    }),
  );
  git(root, 'update-index', '--add', '--cacheinfo', `160000,${git(upstream, 'rev-parse', 'HEAD')},vendor/widget`);
  const { notes } = await (await serve(t, root)).call('RunTests');
  assert.match(notes[0], /Empty git submodules: vendor\/widget\. Run `git submodule update --init --recursive`/);
  assert.deepEqual(statuses(await (await serve(t, root, { args: FLAG })).call('RunTests')), { widget: 'passed' });
});

test("Meson gets a wrap by fetching, or from the user's checkout with their options", async (t) => {
  const { url, folder, requests } = await archiveServer(t, {
    'widget/meson.build': "project('widget')\ntest('widget', find_program('true'))\n",
  });
  const [hash] = (await execa('sha256sum', ['widget.tar'], { cwd: folder })).stdout.split(' ');
  const root = commitAll(
    makeFolder({
      '.gitignore': 'build\nsubprojects/*/\n',
      'meson.build': "project('app')\nsubproject('widget')\n",
      'meson_options.txt': "option('colour', type: 'string', value: 'red')\n",
      'subprojects/widget.wrap': `[wrap-file]\ndirectory = widget\nsource_url = ${url}/widget.tar\nsource_filename = widget.tar\nsource_hash = ${hash}\n`,
    }),
  );
  assert.equal((await (await serve(t, root, { args: FLAG })).call('RunTests')).counts.passed, 1);
  await execa('meson', ['setup', 'build', '-Dcolour=blue'], { cwd: root });
  const { counts, toolchain } = await (await serve(t, root)).call('RunTests');
  assert.equal(counts.passed, 1);
  assert.ok(toolchain.options.includes('-Dcolour=blue'));
  assert.equal(requests.length, 2);
});

test('a CMake that is too old, or a missing package, ends the call with the remedy and no other build', async (t) => {
  const root = makeFolder({ 'CMakeLists.txt': 'cmake_minimum_required(VERSION 99.1)\n', Makefile: 'check:\n\ttrue\n' });
  const server = await serve(t, root);
  const old = await server.call('RunTests');
  assert.deepEqual([old.built, old.tests, old.output], [false, [], undefined]);
  assert.match(
    old.notes.join('\n'),
    /needs CMake 99\.1 or later.*pip install 'cmake>=99\.1'[^]*build with make instead/,
  );

  writeFiles(root, {
    'CMakeLists.txt': project(
      'find_package(Optional)\nset(CMAKE_FIND_LIBRARY_SUFFIXES .none)\nset(CMAKE_FIND_LIBRARY_PREFIXES none)\nfind_package(ZLIB REQUIRED)',
    ),
  });
  const { exitCode, stdout } = await cppmend(['doctor', root], { env: server.env });
  assert.equal(exitCode, 1);
  assert.match(stdout, /^FAIL +package +The package ZLIB is missing\.\n.*(zlib1g-dev|search zlib)/m);
  assert.doesNotMatch(stdout, /Optional/);
});

test('a call that outlasts the wait says what was chosen and given up', async (t) => {
  const root = makeFolder({
    'CMakeLists.txt': project(
      'option(APP_EXAMPLES "" ON)\nif(APP_EXAMPLES)\nfind_package(Gadget REQUIRED)\nendif()\nadd_test(NAME waits COMMAND sleep 600)',
    ),
  });
  const { client } = await serve(t, root, { env: environment({ CPPMEND_JOB_WAIT_SECONDS: '0.5' }) });
  let answer = { progress: '' };
  while (!/Configured with/.test(answer.progress)) {
    answer = (await client.callTool({ name: 'RunTests', arguments: { job: answer.job } })).structuredContent;
    assert.ok(answer.running);
  }
  assert.match(answer.progress, /Configured with cmake .*\n.*with -DAPP_EXAMPLES=OFF.*\nThe package Gadget is missing/);
});

test('a target whose sources the checkout lacks stops no other', async (t) => {
  const root = makeFolder({
    'CMakeLists.txt': project('enable_language(CXX)\nadd_subdirectory(bundled)\nadd_test(NAME runs COMMAND true)'),
    'bundled/CMakeLists.txt': 'file(GLOB sources *.c *.h)\nadd_library(bundled OBJECT EXCLUDE_FROM_ALL ${sources})\n',
    'bundled/bundled.h': '',
  });
  const result = await (await serve(t, root)).call('RunTests');
  assert.deepEqual(statuses(result), { runs: 'passed' });
  assert.match(result.notes[0], /no source file for bundled/);
});
