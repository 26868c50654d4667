// No container engine and no macOS is at hand, so those back ends meet stand-ins that print their command lines.
import assert from 'node:assert/strict';
import { chmodSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { execa } from 'execa';
import { explainRefusal } from '../../dist/sandbox/backends/bubblewrap-remedies.js';
import { BUBBLEWRAP_ENGINE, pathWith } from '../support/engine.js';
import { makeFolder } from '../support/folders.js';
import { BIN, cppmend, environment } from '../support/product.js';

async function call(command, { flags = [], sandbox = {}, ...variables } = {}) {
  const root = makeFolder({ 'a.txt': 'text\n' });
  const env = environment({ settings: { sandbox }, ...variables });
  const args = ['call', 'RunInSandbox', '--root', root, '--command', command, '--json', ...flags];
  const { exitCode, stdout, stderr } = await cppmend(args, { env });
  return exitCode === 0 ? JSON.parse(stdout) : { refusal: stdout + stderr, home: env.CPPMEND_HOME };
}

const PRINT = 'printf "%s\\n" "$@"';
const engine = (info) => `case $1 in info) echo '${info}' ;; image) test "$4" = toolchain:1 ;; run) ${PRINT} ;; esac`;

test('where bubblewrap is refused, nothing runs and the remedy is named', async () => {
  const marker = join(makeFolder(), 'ran');
  const PATH = pathWith({ bwrap: 'echo "bwrap: setting up uid map: Permission denied" >&2; exit 1' });
  const { refusal, home } = await call(`touch '${marker}'`, { PATH });
  assert.match(refusal, /Nothing was run.*uid map: Permission denied.*(apparmor_parser|--security-opt).*--unconfined/);
  assert.ok(!existsSync(marker));
  assert.deepEqual(readdirSync(home), []);
});

test('each cause of a refusal has its own remedy', () => {
  const remedyWith = (facts) => explainRefusal('/bin/sh', 'bwrap: denied', (path) => facts[path]).remedy;
  assert.match(
    remedyWith({ '/proc/sys/kernel/apparmor_restrict_unprivileged_userns': '1' }),
    /userns,.*apparmor_parser/,
  );
  assert.match(remedyWith({ '/.dockerenv': '' }), /^Start the container with `--security-opt seccomp=unconfined/);
  assert.match(remedyWith({ '/proc/sys/user/max_user_namespaces': '0' }), /sysctl -w user.max_user_namespaces/);
});

test('running unconfined takes the flag, and the result says so', async () => {
  const result = await call('cat a.txt; echo "[$MY_SETTING]"', { flags: ['--unconfined'], MY_SETTING: 'private' });
  assert.deepEqual([result.unconfined, result.output], [true, 'text\n[]\n']);
  assert.match((await call('true', { sandbox: { unconfined: true } })).refusal, /Unrecognized key: "unconfined"/);
});

test('an allowed path must be a real one that holds none of the system', async () => {
  assert.match((await call('true', { sandbox: { readOnlyPaths: ['/no/such/sdk'] } })).refusal, /does not exist/);
  assert.match((await call('true', { sandbox: { readOnlyPaths: ['/'] } })).refusal, /name the toolchain's own folder/);
});

test('an image picks Docker, which gets no network, no rights and an empty /home', async () => {
  const sdk = makeFolder({ 'a,b/lib.a': '' });
  const { output } = await call('make', {
    flags: ['--image', 'toolchain:1'],
    sandbox: { readOnlyPaths: [join(sdk, 'a,b')], limits: { memoryMegabytes: 64, processes: 50 } },
    PATH: pathWith({ docker: engine('["name=seccomp"]') }),
    MY_SETTING: 'private',
  });
  const expected = [
    ...['--rm', '--network=none', '--read-only', '--cap-drop=ALL', '--memory=67108864', '--pids-limit=50'],
    ...[`--user=${process.getuid()}:${process.getgid()}`, '--workdir=/cppmend/source', '--env=HTTPS_PROXY='],
    '--mount=type=tmpfs,destination=/home,tmpfs-size=65536',
    `--mount=type=bind,"source=${sdk}/a,b","target=${sdk}/a,b",readonly`,
    ...['toolchain:1', 'make'],
  ];
  const given = output.split('\n');
  assert.deepEqual(
    expected.filter((argument) => !given.includes(argument)),
    [],
  );
  assert.doesNotMatch(output, /private/);
});

test('where Docker has no engine, an image picks Podman, which must not copy /home up', async () => {
  const PATH = pathWith({ docker: 'exit 1', podman: engine('true') });
  const { output } = await call('make', { flags: ['--image', 'toolchain:1'], PATH });
  assert.match(output, /^--user=0:0\n--mount=type=tmpfs,destination=\/home,.*,notmpcopyup\n--http-proxy=false$/m);
  assert.match((await call('make', { flags: ['--image', 'other'], PATH })).refusal, /Run `podman pull other`/);
});

test('Seatbelt denies by default, and gets paths only as parameters', async () => {
  const { output } = await call('make', {
    sandbox: { backend: 'seatbelt' },
    PATH: pathWith({ 'sandbox-exec': PRINT }),
  });
  const [profile] = output.split('\n-D\n');
  assert.match(profile, /^-p\n\(version 1\)\n\(deny default\)\n[^]*\(deny network\*\)/);
  assert.doesNotMatch(profile, /projé|remote ip/);
  const writable = [...profile.matchAll(/file-write\* .*\(param "(\w+)"\)/g)].map(
    ([, name]) => new RegExp(`^${name}=.*/(\\w+)$`, 'm').exec(output)[1],
  );
  assert.deepEqual(writable, ['source', 'build', 'commands', 'tmp', 'home', 'shm']);
});

test("Seatbelt keeps xcrun's cache in a writable folder, and explains a denied /tmp", async () => {
  const denied =
    'printf "\\001started\\001"; echo "$xcrun_db in $CCACHE_DIR"; echo "bash: /tmp/a.out: Operation not permitted"; case $* in *make*) exit 1; esac\n';
  const { output } = await call('make', {
    sandbox: { backend: 'seatbelt' },
    PATH: pathWith({ 'sandbox-exec': denied }),
  });
  assert.match(output, /^(\/.*)\/xcrun_db in \1\n.*\n.*Use "\$TMPDIR" instead/);
});

test('works for a plain user whose PATH is empty', async () => {
  const [root, home] = [makeFolder({ 'a.txt': 'text\n' }), makeFolder()];
  const command = 'cat a.txt && mkdir -p /tmp/a/b && chmod 0 /tmp/a && id -un && type -P c++ && ulimit -u';
  const isRoot = process.getuid() === 0;
  // The package may lie where only root can read, so the process loads what it needs before it gives up its rights.
  const script = `
    const { openSandbox } = await import(${JSON.stringify(join(BIN, '../../sandbox/sandbox.js'))});
    const { loadSettings } = await import(${JSON.stringify(join(BIN, '../../config/settings.js'))});
    const [root, home, command] = process.argv.slice(1);
    if (${isRoot}) process.setgroups([]), process.setgid(65534), process.setuid(65534);
    const sandbox = await openSandbox(loadSettings().sandbox, { root, source: root, state: home });
    process.stdout.write((await sandbox.run({ command, timeoutSeconds: 200 })).output);`;
  if (isRoot) {
    await execa('chown', ['-R', '65534:65534', root, home]);
    chmodSync(join(root, '..'), 0o711);
  }
  const { stdout } = await execa(process.execPath, ['--input-type=module', '-e', script, root, home, command], {
    env: { PATH: '', HOME: home, CPPMEND_HOME: home },
    extendEnv: false,
    cwd: '/',
  });
  assert.match(stdout, /^text\nsandbox\n\/usr\/.*c\+\+\n\d+$/);
  assert.deepEqual(readdirSync(join(home, 'scratch')), []);
});

test("a back end's own failure is an error, and never a command's result", async () => {
  const complaint = 'echo "OCI runtime create failed: no such file" >&2; exit 125';
  const docker = (run) => pathWith({ docker: `case $1 in info) echo '[]' ;; run) ${run} ;; esac` });
  const flags = ['--image', 'toolchain:1'];
  const [neverStarted, lost, doctor, refused] = await Promise.all([
    call('false', { flags, PATH: docker(complaint) }),
    call('false', { flags, PATH: docker(`printf '\\001started\\001'; echo 'unexpected EOF'; exit 125`) }),
    cppmend(['doctor', ...flags], { env: environment({ PATH: docker(complaint) }) }),
    call('false', { PATH: pathWith({ bwrap: `case $* in *--chdir*) echo "bwrap: Can't mount" >&2; exit 1 ;; esac` }) }),
  ]);
  assert.match(neverStarted.refusal, /\(docker\) could not start the command: OCI runtime create failed/);
  assert.match(lost.refusal, /\(docker\) failed while the command ran: unexpected EOF/);
  assert.match(doctor.stdout, /^FAIL +sandbox .*\n.*OCI runtime create failed/m);
  assert.match(refused.refusal, /\(bubblewrap\) could not start the command: bwrap: Can't mount/);
});

test("a command's own 125 is its result in a container, where allowed toolchains come first on PATH", async () => {
  const sdk = makeFolder({ 'bin/cmake': '#!/bin/sh\necho cmake version 3.13.4\nexit $(($# ? 0 : 125))\n' });
  chmodSync(join(sdk, 'bin/cmake'), 0o755);
  const options = { sandbox: { readOnlyPaths: [sdk] }, PATH: pathWith({ docker: BUBBLEWRAP_ENGINE }) };
  const flags = ['--image', 'toolchain:1'];
  const { exitCode, output } = await call('cmake', { flags, ...options });
  assert.deepEqual([exitCode, output], [125, 'cmake version 3.13.4\n']);
  const env = environment({ settings: { sandbox: options.sandbox }, PATH: options.PATH });
  assert.match((await cppmend(['doctor', ...flags], { env })).stdout, /^warn +image: cmake .*older than 3\.14/m);
});
