import { lstatSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { SYSTEM_FOLDERS } from '../installations.js';
import { isWithin } from '../layout.js';
import { findProgram, SYSTEM_PATH } from '../../support/programs.js';
import type { Backend, Confinement, BackendRefusal } from './backend.js';
import { explainRefusal, NOT_INSTALLED } from './bubblewrap-remedies.js';

/** What toolchains read in /etc. None of it describes the user, and none holds a key. */
const SYSTEM_SETTINGS = [
  'alternatives',
  'ca-certificates',
  'clang',
  'crypto-policies',
  'debian_version',
  'gdb',
  'ld.so.cache',
  'ld.so.conf',
  'ld.so.conf.d',
  'mime.types',
  'os-release',
  'pki/ca-trust',
  'pki/tls/cert.pem',
  'pki/tls/certs',
  'protocols',
  'services',
  'ssl/cert.pem',
  'ssl/certs',
  'ssl/openssl.cnf',
].map((name) => `/etc/${name}`);

const HOSTNAME = 'sandbox';

const ISOLATION = ['--unshare-all', '--new-session', '--die-with-parent', '--cap-drop', 'ALL', '--hostname', HOSTNAME];

/** A nested user namespace could mount a tmpfs that no cap sees. bubblewrap has this option since 0.8. */
const NO_NESTING = ['--unshare-user', '--disable-userns'];

const readOnlyIfThere = (path: string): string[] => ['--ro-bind-try', path, path];

function systemMounts(): string[] {
  return [
    ...SYSTEM_FOLDERS.flatMap((path) =>
      lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()
        ? ['--symlink', readlinkSync(path), path]
        : readOnlyIfThere(path),
    ),
    ...SYSTEM_SETTINGS.flatMap(readOnlyIfThere),
    ...['--proc', '/proc', '--dev', '/dev'],
  ];
}

/** Mounts made-up versions of the files in /etc that list the machine's users and hosts. */
function identityMounts({ scratch, env, network }: Confinement): string[] {
  const [uid, gid] = [process.getuid?.() ?? 0, process.getgid?.() ?? 0];
  const files = {
    passwd: `sandbox:x:${uid}:${gid}::${env.HOME ?? '/'}:/bin/bash\n`,
    group: `sandbox:x:${gid}:\n`,
    ...(!network && { hosts: `127.0.0.1 localhost ${HOSTNAME}\n::1 localhost\n` }),
  };
  return Object.entries(files).flatMap(([name, content]) => {
    writeFileSync(join(scratch, name), content);
    return ['--ro-bind', join(scratch, name), `/etc/${name}`];
  });
}

/** A read-only mount does not stop `connect`, so /dev/null is mounted over each socket that is bound inside one. */
function socketMasks(readOnly: string[]): string[] {
  if (readOnly.length === 0) return [];
  const bound = readFileSync('/proc/net/unix', 'utf8').match(/(?<=\d )\/.*/g) ?? [];
  return [...new Set(bound)]
    .filter((path) => readOnly.some((folder) => isWithin(folder, path)))
    .filter((path) => lstatSync(path, { throwIfNoEntry: false })?.isSocket())
    .flatMap((path) => ['--ro-bind', '/dev/null', path]);
}

/** Outer folders are mounted first, so the innermost rule wins: an allowed toolchain in a hidden home stays visible. */
function allowedMounts({ readOnly, hidden }: Confinement): string[] {
  const covered = hidden.filter(
    (path) => !readOnly.includes(path) && [...SYSTEM_FOLDERS, ...readOnly].some((folder) => isWithin(folder, path)),
  );
  return [
    ...[...covered, ...readOnly]
      .sort((a, b) => a.length - b.length)
      .flatMap((path) => (covered.includes(path) ? ['--tmpfs', path] : ['--ro-bind', path, path])),
    ...socketMasks(readOnly),
    ...covered.flatMap((path) => ['--remount-ro', path]),
  ];
}

function bubblewrap(file: string, isolation: string[]): Backend {
  return {
    name: 'bubblewrap',
    remaps: true,
    commandLine: (confinement) => ({
      file,
      // bubblewrap is process 1 inside, where its own environment can be read.
      env: {},
      args: [
        ...isolation,
        ...(confinement.network ? ['--share-net', ...['/etc/resolv.conf', '/etc/hosts'].flatMap(readOnlyIfThere)] : []),
        ...systemMounts(),
        ...identityMounts(confinement),
        ...confinement.writable.flatMap(({ host, inside }) => ['--bind', host, inside]),
        ...allowedMounts(confinement),
        ...['--remount-ro', '/dev', '--remount-ro', '/', '--chdir', confinement.cwd],
        ...Object.entries(confinement.env).flatMap((variable) => ['--setenv', ...variable]),
        ...['--', ...confinement.argv],
      ],
    }),
  };
}

export async function probeBubblewrap(): Promise<Backend | BackendRefusal> {
  const file = findProgram('bwrap');
  if (!file) return NOT_INSTALLED;
  const options = { env: { PATH: SYSTEM_PATH.join(':') }, extendEnv: false, reject: false } as const;
  let errorText = '';
  for (const isolation of [[...ISOLATION, ...NO_NESTING], ISOLATION]) {
    const trial = await execa(file, [...isolation, ...systemMounts(), 'bash', '--norc', '-c', ':'], options);
    if (!trial.failed) return bubblewrap(file, isolation);
    errorText = trial.stderr || (trial.shortMessage ?? '');
  }
  return explainRefusal(file, errorText);
}
