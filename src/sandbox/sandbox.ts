import { randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';
import { UserError } from '../support/errors.js';
import { realPath } from '../support/file-system.js';
import { rootFolder } from '../support/folders.js';
import type { CallContext } from '../support/progress.js';
import type { SandboxSettings } from '../config/sandbox.js';
import { allowedPaths, hiddenFolders, searchPath } from './access.js';
import type { Backend, Confinement, Mount } from './backends/backend.js';
import { probeSandbox } from './backends/choose.js';
import { limitsOf } from './caps/limits.js';
import { FIXED_LAYOUT, isWithin, type SandboxLayout } from './layout.js';
import { withScratch } from './scratch.js';
import { shellArguments } from './shell.js';
import { readShownFolders, type ShownFolders, writeShownFolders } from './shown-folders.js';
import { type CommandOutcome, supervise } from './supervise.js';
import { NO_TOOLS, userTools } from './user-tools.js';

export type { CommandOutcome as Outcome };

/** The host's folders: the user's checkout, its copy, and what is kept beside the copy. */
export interface SandboxFolders {
  root: string;
  source: string;
  state: string;
}

interface RunRequest extends CallContext {
  /** A bash line. It starts in the source folder, with empty input, $TMPDIR and home. */
  command: string;
  timeoutSeconds: number;
  env?: Record<string, string>;
  /** For the `prepare` command and the fetch step. It takes effect only if the user has allowed it. */
  network?: boolean;
  /** An extra writable host folder, in which the fetch step stores its downloads. */
  writable?: string;
  /**
   * Marks the project's own configure or build command. These get a separate ccache, so no other command can plant an
   * object in it.
   */
  projectBuild?: boolean;
}

export interface Sandbox {
  layout: SandboxLayout;
  /** The host's paths of the layout's two folders. Commands can plant links and pipes in both. */
  sourceFolder: string;
  buildFolder: string;
  /** What the settings and the user's PATH let commands read. */
  readOnly: string[];
  /** Makes these folders readable for this copy's commands too. It replaces the folders of the previous call. */
  show(folders: ShownFolders): void;
  /** Looks a program up on the sandbox's PATH. Undefined in a container, whose image has its own programs. */
  locate(program: string): string | undefined;
  /** An abort ends the command's processes, then throws its reason. */
  run(request: RunRequest): Promise<CommandOutcome>;
}

/** Linux's limit on the length of one argument. */
const COMMAND_BYTES = 128 * 1024 - 1;

const CCACHE_ENVIRONMENT = {
  CCACHE_MAXSIZE: '3G',
  // A ccache.conf that one workspace left in the shared folder would configure the others' compilers.
  CCACHE_CONFIGPATH: '/dev/null',
};

const TOOL_ENVIRONMENT = {
  LANG: process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8',
  TERM: 'dumb',
  ASAN_OPTIONS: 'allow_addr2line=1',
  UBSAN_OPTIONS: 'allow_addr2line=1:print_stacktrace=1',
};

const backends = new WeakMap<SandboxSettings, Backend>();

/** A failed probe is not cached, so the user can fix the cause without restarting their MCP host. */
export async function workingBackend(settings: SandboxSettings): Promise<Backend> {
  const backend = backends.get(settings) ?? (await probeSandbox(settings));
  if ('cause' in backend) {
    throw new UserError(
      `Nothing was run, because no sandbox works: ${backend.cause}`,
      `${backend.remedy} Starting cppmend with --unconfined runs commands with no sandbox.`,
    );
  }
  backends.set(settings, backend);
  return backend;
}

function mount({ remaps }: Backend, folder: string, inside: string): Mount {
  mkdirSync(folder, { recursive: true });
  const host = realPath(folder);
  return { host, inside: remaps ? inside : host };
}

/** The test runner relies on `timeout`, and models reach for it too, but macOS has none. */
function mountTimeout(backend: Backend, scratch: string): Mount {
  const folder = mount(backend, join(scratch, 'bin'), '/cppmend/bin');
  writeFileSync(join(folder.host, 'timeout'), readFileSync(new URL('scripts/timeout.pl', import.meta.url)), {
    mode: 0o755,
  });
  return folder;
}

function checkCommand(command: string): void {
  if (command.includes('\0') || Buffer.byteLength(command) > COMMAND_BYTES) {
    throw new UserError('The command holds a NUL, or is over 128 kB.', 'Put it in a script, and run that.');
  }
}

/** Prepares a copy for running commands. If no back end works, it throws an error that names the remedy. */
export async function openSandbox(settings: SandboxSettings, hostFolders: SandboxFolders): Promise<Sandbox> {
  const backend = await workingBackend(settings);
  const allowed = allowedPaths(settings);
  // An image has a toolchain of its own, and the host's programs need not run in it.
  const tools = backend.engine ? NO_TOOLS : userTools(hostFolders.root);
  const readOnly = [...allowed, ...tools.readOnly.filter((path) => !allowed.some((own) => isWithin(own, path)))];
  const path = searchPath(allowed, tools.folders);
  const source = mount(backend, hostFolders.source, FIXED_LAYOUT.source);
  const build = mount(backend, join(hostFolders.state, 'build'), FIXED_LAYOUT.build);

  const lacksTimeout = !backend.engine && !which.sync('timeout', { path, nothrow: true });

  function confine(request: RunRequest, scratch: string): Confinement {
    const limits = limitsOf(settings, request.timeoutSeconds);
    const cacheFolder = join(rootFolder(hostFolders.root), 'ccache', request.projectBuild ? 'builds' : 'commands');
    const cache = mount(backend, cacheFolder, '/cppmend/ccache');
    const tmp = mount(backend, join(scratch, 'tmp'), '/tmp');
    const home = mount(backend, join(scratch, 'home'), '/cppmend/home');
    const timeoutMounts = lacksTimeout ? [mountTimeout(backend, scratch)] : [];
    const shown = readShownFolders(hostFolders.state);
    const store = request.writable ? [mount(backend, request.writable, request.writable)] : [];
    const isNew = (path: string): boolean =>
      ![...readOnly, ...store.map(({ host }) => host)].some((own) => isWithin(own, path));
    return {
      id: randomUUID(),
      argv: shellArguments(request.command, limits),
      cwd: source.inside,
      env: {
        PATH: [path, ...timeoutMounts.map(({ inside }) => inside)].join(':'),
        ...(timeoutMounts[0] && { CPPMEND_TIMEOUT: `${timeoutMounts[0].inside}/timeout` }),
        HOME: home.inside,
        TMPDIR: tmp.inside,
        CPPMEND_SOURCE: source.inside,
        CPPMEND_BUILD: build.inside,
        CCACHE_DIR: cache.inside,
        CCACHE_TEMPDIR: tmp.inside,
        // On macOS every compiler call goes through xcrun, whose own place for this cache is outside the sandbox.
        ...(backend.name === 'seatbelt' && { xcrun_db: `${cache.inside}/xcrun_db` }),
        ...CCACHE_ENVIRONMENT,
        ...TOOL_ENVIRONMENT,
        ...tools.environment,
        ...settings.environment,
        ...shown.environment,
        ...request.env,
      },
      network: settings.prepareNetwork && request.network === true,
      writable: [
        source,
        build,
        cache,
        tmp,
        home,
        mount(backend, join(scratch, 'shm'), '/dev/shm'),
        ...store,
        ...timeoutMounts,
      ],
      readOnly: [...readOnly, ...shown.readOnly.filter(isNew)],
      hidden: [...hiddenFolders(hostFolders.root), ...shown.hidden],
      scratch,
      limits,
    };
  }

  return {
    layout: { source: source.inside, build: build.inside },
    sourceFolder: source.host,
    buildFolder: build.host,
    readOnly,
    show: (folders) => writeShownFolders(hostFolders.state, folders),
    locate: (program) => (backend.engine ? undefined : (which.sync(program, { path, nothrow: true }) ?? undefined)),
    async run(request) {
      checkCommand(request.command);
      request.signal?.throwIfAborted();
      mkdirSync(build.host, { recursive: true });
      const outcome = await withScratch(join(hostFolders.state, 'scratch'), (scratch) =>
        supervise(backend, confine(request, scratch), request),
      );
      const advice = outcome.exitCode === 0 ? undefined : backend.adviceOn?.(outcome.output);
      return advice ? { ...outcome, output: `${outcome.output.trimEnd()}\n${advice}\n` } : outcome;
    },
  };
}
