import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { isWithin } from '../layout.js';
import { findProgram, SYSTEM_PATH, userPath } from '../../support/programs.js';
import { quote } from '../shell.js';
import type { Backend, Confinement, Mount, BackendRefusal } from './backend.js';

type Engine = 'docker' | 'podman';

const ENGINE_TIMEOUT = 30_000;

/**
 * Runs the command in the container, and leaves marker files in /tmp that record how it ended. The engine enforces the
 * caps on memory and processes silently, but the container's cgroup (version 2) counts each time that it did.
 */
const WRAPPER = `PATH=$1$PATH; shift
"$@"; status=$?
true >/tmp/.cppmend-ended
grep -qs '^oom_kill [1-9]' /sys/fs/cgroup/memory.events && : >/tmp/.cppmend-cap-memory
grep -qs '^max [1-9]' /sys/fs/cgroup/pids.events && : >/tmp/.cppmend-cap-processes
exit $status`;

/** The client needs the user's environment to find its engine and its credential helpers. The container gets none of it. */
const clientEnvironment = (): NodeJS.ProcessEnv => ({
  ...process.env,
  PATH: [...userPath(), ...SYSTEM_PATH].join(':'),
});

/** `--mount` is read as a line of CSV. */
function mountArgument(fields: string[]): string {
  return `--mount=${fields.map((field) => (/[",\n]/.test(field) ? `"${field.replaceAll('"', '""')}"` : field)).join(',')}`;
}

const bind = ({ host, inside }: Mount, ...options: string[]): string =>
  mountArgument(['type=bind', `source=${host}`, `target=${inside}`, ...options]);

/**
 * The files that a command writes must belong to the user. A rootless engine maps the container's root to the user, and
 * any other engine is given the user's ids.
 */
function userArgument(rootless: boolean): string {
  return `--user=${rootless ? '0:0' : `${process.getuid?.() ?? 0}:${process.getgid?.() ?? 0}`}`;
}

function runArguments({ id, cwd, env, network, writable, readOnly, limits }: Confinement): string[] {
  return [
    ...['run', '--rm', '--interactive', '--init', '--pull=never', '--log-driver=none', `--name=cppmend-${id}`],
    ...['--read-only', '--cap-drop=ALL', '--security-opt=no-new-privileges', '--security-opt=label=disable'],
    ...(network ? [] : ['--network=none']),
    ...[`--memory=${limits.memory}`, `--memory-swap=${limits.memory}`, `--pids-limit=${limits.processes}`],
    ...writable.map((mount) => bind(mount)),
    ...readOnly.map((path) => bind({ host: path, inside: path }, 'readonly')),
    `--workdir=${cwd}`,
    // The image knows where its own toolchain is.
    ...Object.entries(env).flatMap(([name, value]) => (name === 'PATH' ? [] : [`--env=${name}=${value}`])),
  ];
}

/** Both engines pass the user's proxy settings, which can hold a password, into every container. */
function proxyArguments(engine: Engine, { network }: Confinement): string[] {
  if (network) return [];
  if (engine === 'podman') return ['--http-proxy=false'];
  return ['HTTP_PROXY', 'HTTPS_PROXY', 'FTP_PROXY', 'NO_PROXY', 'ALL_PROXY'].flatMap((name) => [
    `--env=${name}=`,
    `--env=${name.toLowerCase()}=`,
  ]);
}

/**
 * Hides folders under an empty tmpfs. /home is one, since benchmark images keep the reference fix there. Podman copies
 * the hidden files into a new tmpfs unless it is told not to.
 */
function emptyFolders(engine: Engine, { hidden, readOnly }: Confinement): string[] {
  const covered = hidden.filter(
    (path) => !readOnly.includes(path) && readOnly.some((folder) => isWithin(folder, path)),
  );
  return ['/home', ...covered].map((path) =>
    mountArgument([
      'type=tmpfs',
      `destination=${path}`,
      'tmpfs-size=65536',
      ...(engine === 'podman' ? ['notmpcopyup'] : []),
    ]),
  );
}

/** The start of PATH: the programs of the toolchains that the user allows, such as a newer CMake than the image has. */
function allowedPrograms({ env: { PATH = '' }, readOnly }: Confinement): string {
  const folders = PATH.split(':').filter((folder) => readOnly.some((path) => isWithin(path, folder)));
  return folders.map((folder) => `${folder}:`).join('');
}

const hasMark = ({ scratch }: Confinement, name: string): boolean =>
  lstatSync(join(scratch, 'tmp', `.cppmend-${name}`), { throwIfNoEntry: false }) !== undefined;

/** A command that kills its whole process group also kills the wrapper, which then writes no marker file. */
const isSignal = (exitCode: number): boolean => exitCode > 128 && exitCode < 255;

function container(engine: Engine, file: string, image: string, rootless: boolean): Backend {
  return {
    name: engine,
    remaps: true,
    commandLine: (confinement) => ({
      file,
      env: clientEnvironment(),
      args: [
        ...runArguments(confinement),
        userArgument(rootless),
        ...emptyFolders(engine, confinement),
        ...proxyArguments(engine, confinement),
        ...['--entrypoint=sh', '--', image, '-c', WRAPPER, 'sh', allowedPrograms(confinement), ...confinement.argv],
      ],
    }),
    engine: {
      async stop({ id }) {
        await execa(file, ['kill', `cppmend-${id}`], {
          env: clientEnvironment(),
          reject: false,
          timeout: ENGINE_TIMEOUT,
        });
      },
      capHit: (confinement) => (['memory', 'processes'] as const).find((cap) => hasMark(confinement, `cap-${cap}`)),
      lostCommand: (confinement, exitCode) => exitCode !== 0 && !isSignal(exitCode) && !hasMark(confinement, 'ended'),
    },
  };
}

const ROOTLESS_QUERY = {
  docker: { format: '{{json .SecurityOptions}}', answer: 'name=rootless' },
  podman: { format: '{{.Host.Security.Rootless}}', answer: 'true' },
};

export async function probeContainer(engine: Engine, image: string | undefined): Promise<Backend | BackendRefusal> {
  if (!image) {
    return {
      cause: `The ${engine} back end has no image.`,
      remedy: "Pass `--image IMAGE`, or set sandbox.image, with an image that holds bash and the project's toolchain.",
    };
  }
  const file = findProgram(engine);
  if (!file) return { cause: `${engine} is not installed.`, remedy: 'Install Docker or Podman, or name no image.' };
  const options = { env: clientEnvironment(), reject: false, timeout: ENGINE_TIMEOUT } as const;
  const info = await execa(file, ['info', '--format', ROOTLESS_QUERY[engine].format], options);
  if (info.failed || info.stdout.trim() === 'null') {
    return {
      cause: `${engine} cannot reach its engine (${info.stderr.trim().slice(0, 300)}).`,
      remedy: `Start the engine, so that \`${engine} info\` works for this user.`,
    };
  }
  if ((await execa(file, ['image', 'inspect', '--', image], options)).failed) {
    return { cause: `${engine} has no image ${image}.`, remedy: `Run \`${engine} pull ${quote(image)}\`.` };
  }
  return container(engine, file, image, info.stdout.includes(ROOTLESS_QUERY[engine].answer));
}

/** Downloads an image unless the engine has it. Gives the engine's error message if that fails. */
export async function pullImage(
  engine: Engine,
  image: string,
  cancelSignal?: AbortSignal,
): Promise<string | undefined> {
  const file = findProgram(engine);
  const options = { env: clientEnvironment(), reject: false, stdin: 'ignore', cancelSignal } as const;
  if (!file) return `${engine} is not installed`;
  if (!(await execa(file, ['image', 'inspect', '--', image], options)).failed) return undefined;
  const { failed, stderr } = await execa(file, ['pull', '--quiet', '--', image], options);
  cancelSignal?.throwIfAborted();
  return failed ? stderr.trim().slice(-300) || `${engine} gave no reason` : undefined;
}
