import assert from 'node:assert/strict';
import { chmodSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { quote } from '../../dist/sandbox/shell.js';
import { makeFolder, writeFiles } from '../support/folders.js';
import { environment, serve } from '../support/product.js';

const SECRETS = [
  'notes.txt',
  '.ssh/id_rsa',
  '.cargo/credentials.toml',
  '.local/share/keyrings/login',
  '.local/share/pipx/notes.txt',
  'conda/.condarc',
  'conda/etc/pip.conf',
  'scripts/.env',
  'other/bin/notes.txt',
];
const home = makeFolder({
  ...Object.fromEntries(SECRETS.map((path) => [path, 'private'])),
  'conda/share/cmake/version': 'newer cmake\n',
  '.local/lib/python3/site-packages/tool': 'from the user site\n',
  '.local/share/pipx/venvs/linked/lib/data': 'from pipx\n',
  '.pyenv/version': '3.9\n',
});
const root = makeFolder({ '.python-version': '2.7.1\n' });

function program(folder, path, line) {
  writeFiles(folder, { [path]: `#!/bin/sh\n${line}\n` });
  chmodSync(join(folder, path), 0o755);
}
program(home, 'conda/bin/cmake', 'cat "${0%/*}/../share/cmake/version"');
program(home, '.cargo/bin/crate', 'echo from cargo');
program(home, '.local/bin/user-tool', 'cat "$PYTHONUSERBASE/lib/python3/site-packages/tool"');
program(home, '.local/share/pipx/venvs/linked/bin/linked', 'cat "$(dirname "$(readlink "$0")")/../lib/data"');
program(home, '.pyenv/shims/snake', 'echo the shim');
for (const version of ['2.7.1', '3.9.2', '3.9.10'])
  program(home, `.pyenv/versions/${version}/bin/snake`, `echo ${version}`);
program(home, 'scripts/mine', 'echo mine');
program(home, 'other/bin/planted', 'echo planted');
program(root, 'bin/planted', 'echo planted');
symlinkSync(join(home, '.local/share/pipx/venvs/linked/bin/linked'), join(home, '.local/bin/linked'));
symlinkSync(join(home, '.ssh/id_rsa'), join(home, '.local/bin/key'));
symlinkSync(join(home, 'other/bin'), join(root, 'tools'));
symlinkSync(join(root, 'tools'), join(home, 'through-root'));

let server;
const printed = async (command) => (await server.call('RunInSandbox', { command })).output;

before(async () => {
  const own = [
    'conda/bin',
    '.cargo/bin',
    '.local/bin',
    '.pyenv/shims',
    '',
    '.ssh',
    'scripts',
    'through-root',
    'absent',
  ];
  const folders = [join(root, 'bin'), join(root, 'tools'), ...own.map((path) => join(home, path)), '/usr/bin', '/bin'];
  server = await serve(null, root, { env: environment({ HOME: home, PATH: folders.join(':') }) });
});
after(() => server.close());

test("commands get the programs of the user's PATH, with their installations", async () => {
  assert.equal(
    await printed('cmake; crate; user-tool; linked; mine'),
    'newer cmake\nfrom cargo\nfrom the user site\nfrom pipx\nmine\n',
  );
});

test("the user's version takes the place of a shim, whatever the repository asks for", async () => {
  assert.equal(await printed('snake'), '3.9.10\n');
});

test('a PATH entry shows no key, and nothing if it goes through the checkout', async () => {
  const paths = [...SECRETS.map((path) => join(home, path)), join(home, '.local/bin/key'), join(root, 'bin')];
  const probe = `for path in ${paths.map(quote).join(' ')}; do test -e "$path" && echo "$path"; done; type -P planted`;
  assert.equal(await printed(probe), '');
});
