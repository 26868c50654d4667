import assert from 'node:assert/strict';
import { chmodSync, existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { unzipSync } from 'fflate';
import { parse as parseJsonc } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { withEntry, writeEntry } from '../../dist/cli/hosts/config-file.js';
import { HOSTS } from '../../dist/cli/hosts/hosts.js';
import { stablePath } from '../../dist/cli/hosts/launch.js';
import { makeFolder } from '../support/folders.js';
import { BIN, cppmend, environment, toolsOf } from '../support/product.js';

const root = makeFolder({ 'a.h': 'class Search {};\n' });
const ENTRY = { command: 'C:\\node "20"', args: ['serve', '$&'], env: { A: '1' } };
const plain = (value) => JSON.parse(JSON.stringify(value));

test('each host has an example, which is what host-config prints', async () => {
  const files = readdirSync('examples/hosts');
  assert.deepEqual(files.map((file) => file.split('.')[0]).sort(), Object.keys(HOSTS).sort());
  const unset = { CPPMEND_HOME: '', CPPMEND_CONFIG: '', CPPMEND_EMBEDDING_MODEL: '', HF_ENDPOINT: '' };
  for (const file of files) {
    const [host, format] = file.split('.');
    const example = readFileSync(join('examples/hosts', file), 'utf8')
      .replace('/path/to/node', stablePath(process.execPath))
      .replace('/path/to/cppmend/dist/cli/main.js', BIN)
      .replace('/path/to/repository', root);
    const { stdout } = await cppmend(['host-config', host], { cwd: root, env: unset });
    const parse = format === 'toml' ? parseToml : JSON.parse;
    assert.deepEqual(parse(stdout), parse(example));
  }
});

test('merging keeps comments, other servers and what the user added to our entry, and is safe to repeat', () => {
  const FILES = [
    [HOSTS.gemini, ''],
    [HOSTS.gemini, '// only a comment'],
    [HOSTS.gemini, '{\n\t// top\n\t"theme": "dark", // why\n}\n'],
    [HOSTS.gemini, '{"mcpServers": {\n  // mine\n  "other": {"command": "x"} // last\n}}'],
    [
      HOSTS.gemini,
      '{"mcpServers": {"cppmend": {"command": "old", "args": [], "trust": true, // kept\n"env": {"B": "2"}}}}',
    ],
    [HOSTS.codex, ''],
    [HOSTS.codex, '# top\nmodel = "x" # why\n\n[mcp_servers.other] # mine\ncommand = "y"\n# end'],
    [HOSTS.codex, 'mcp_servers = { other = { command = "y" } } # inline\n'],
    [
      HOSTS.codex,
      '[mcp_servers.cppmend]\n# note\ncommand = "old" # why\nenabled = true\n\n[mcp_servers.cppmend.env]\nB = "2"\n\n[z]\nq = 1.5\n',
    ],
  ];
  for (const [host, saved] of FILES) {
    for (const text of [saved, saved.replaceAll('\n', '\r\n')]) {
      const parse = (own) => plain((host.format === 'toml' ? parseToml : parseJsonc)(own) ?? {});
      const merged = withEntry(text, host, ENTRY);
      const { [host.section]: servers, ...rest } = parse(text);
      const cppmend = { ...servers?.cppmend, ...ENTRY, env: { ...servers?.cppmend?.env, ...ENTRY.env } };
      assert.deepEqual(parse(merged), { ...rest, [host.section]: { ...servers, cppmend } }, text);
      for (const comment of text.match(/(#|\/\/)[^\r\n]*/g) ?? []) assert.ok(merged.includes(comment), comment);
      if (text.includes('\r\n')) assert.doesNotMatch(merged, /[^\r]\n/);
      assert.equal(withEntry(merged, host, ENTRY), merged);
    }
  }
});

test('a file keeps its encoding, permissions and link, and a broken one is left alone', () => {
  const folder = makeFolder({
    real: Buffer.from('\ufeff{"a": "é"}', 'utf16le'),
    cut: '{\n"a": [',
    list: '[]',
    toml: 'a = \n',
  });
  chmodSync(join(folder, 'real'), 0o640);
  symlinkSync('real', join(folder, 'link'));
  writeEntry(join(folder, 'link'), HOSTS.cursor, ENTRY);
  assert.deepEqual(JSON.parse(readFileSync(join(folder, 'real'), 'utf16le').slice(1)), {
    a: 'é',
    mcpServers: { cppmend: ENTRY },
  });
  assert.ok(lstatSync(join(folder, 'link')).isSymbolicLink());
  assert.equal(statSync(join(folder, 'real')).mode & 0o777, 0o640);
  for (const [name, host, cause] of [
    ['cut', HOSTS.cursor, /line 2/],
    ['list', HOSTS.cursor, /not an object/],
    ['toml', HOSTS.codex, /line 1/],
  ]) {
    const before = readFileSync(join(folder, name));
    assert.throws(() => writeEntry(join(folder, name), host, ENTRY), cause);
    assert.deepEqual(readFileSync(join(folder, name)), before);
  }
});

test('--write installs the entry and the skill, once', async () => {
  const env = environment({ HOME: makeFolder(), CODEX_HOME: '' });
  const write = async () => (await cppmend(['host-config', 'codex', root, '--write'], { env, reject: true })).stdout;
  assert.match(await write(), /^Wrote .*config.toml.\nWrote .*SKILL.md/);
  assert.equal(
    parseToml(readFileSync(join(env.HOME, '.codex/config.toml'), 'utf8')).mcp_servers.cppmend.required,
    true,
  );
  assert.ok(existsSync(join(env.HOME, '.agents/skills/cppmend-fix/SKILL.md')));
  assert.doesNotMatch(await write(), /Wrote/);
});

test("Homebrew's Node is named by the link that an upgrade keeps", () => {
  const prefix = makeFolder({ 'Cellar/node@22/22.1.0/bin/node': '', 'Cellar/node@22/22.0.0/bin/node': '' });
  mkdirSync(join(prefix, 'opt'));
  symlinkSync('../Cellar/node@22/22.1.0', join(prefix, 'opt/node@22'));
  assert.equal(stablePath(join(prefix, 'Cellar/node@22/22.1.0/bin/node')), join(prefix, 'opt/node@22/bin/node'));
  assert.match(stablePath(join(prefix, 'Cellar/node@22/22.0.0/bin/node')), /22\.0\.0/);
});

test('the bundle serves the chosen repository from a Node that can load no native module', async (t) => {
  const file = join(makeFolder(), 'cppmend.mcpb');
  await cppmend(['host-config', 'claude-desktop', '--bundle', file], { reject: true });
  const folder = makeFolder(unzipSync(readFileSync(file)));
  const { server, user_config: settings } = JSON.parse(readFileSync(join(folder, 'manifest.json'), 'utf8'));
  assert.deepEqual(Object.keys(settings), ['repository']);
  const args = server.mcp_config.args.map((word) =>
    word.replace('${__dirname}', folder).replace('${user_config.repository}', root),
  );
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: ['--no-addons', ...args], cwd: '/' }),
  );
  t.after(() => client.close());
  assert.equal((await toolsOf(client).call('FindClass', { className: 'Search' })).matches[0].file, 'a.h');
});
