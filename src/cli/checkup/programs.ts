import { execa } from 'execa';
import { settingsFile } from '../../config/places.js';
import type { SandboxSettings } from '../../config/sandbox-settings.js';
import { allowedPaths, searchPath } from '../../sandbox/access.js';
import { findProgram } from '../../sandbox/programs.js';
import { userTools } from '../../sandbox/user-tools.js';
import type { Finding } from './finding.js';

interface Need {
  check: string;
  /** Any one of these will do. */
  programs: string[];
  /** What goes without it. */
  loss: string;
  debian: string;
  essential?: true;
}

const NEEDS: Need[] = [
  { check: 'compiler', programs: ['c++', 'g++', 'clang++'], loss: 'nothing builds', debian: 'g++', essential: true },
  { check: 'cmake', programs: ['cmake'], loss: "CMake projects don't build", debian: 'cmake' },
  { check: 'make', programs: ['make'], loss: "Make and Autotools projects don't build", debian: 'make' },
  { check: 'ninja', programs: ['ninja'], loss: "Meson projects don't build", debian: 'ninja-build' },
  { check: 'meson', programs: ['meson'], loss: "Meson projects don't build", debian: 'meson' },
  {
    check: 'autoconf',
    programs: ['autoreconf'],
    loss: "Autotools checkouts don't configure",
    debian: 'autoconf automake',
  },
  { check: 'ccache', programs: ['ccache'], loss: 'every workspace compiles from the start', debian: 'ccache' },
  { check: 'git', programs: ['git'], loss: 'no ranking by history, and no batch', debian: 'git' },
];

function installCommand({ check, debian }: Need): string {
  if (process.platform !== 'darwin') return `sudo apt-get install ${debian}`;
  return check === 'compiler' ? 'xcode-select --install' : `brew install ${debian.replace('-build', '')}`;
}

/** Looks where a sandboxed command looks, which is not everywhere that the user's shell does. */
export function examinePrograms(settings: SandboxSettings, root: string): Promise<Finding>[] {
  const tools = userTools(root);
  const env = { PATH: searchPath(allowedPaths(settings), tools.folders) };
  return NEEDS.map(async (need): Promise<Finding> => {
    const { check, programs, loss, essential } = need;
    for (const program of programs) {
      const { failed, stdout } = await execa(program, ['--version'], { env, reject: false });
      if (!failed) return { check, status: 'ok', detail: stdout.split('\n', 1).join('') };
    }
    const status = essential && !settings.image ? 'failure' : 'warning';
    const hidden = programs.map(findProgram).find(Boolean);
    if (!hidden) return { check, status, detail: `not found: ${loss}`, remedy: `Run \`${installCommand(need)}\`.` };
    const remedy = `Add its installation folder to sandbox.readOnlyPaths in ${settingsFile()}, or run \`${installCommand(need)}\`.`;
    return { check, status, detail: `the sandbox can't run ${hidden}: ${loss}`, remedy };
  });
}
