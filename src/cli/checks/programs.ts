import { execa } from 'execa';
import { settingsFile } from '../../support/folders.js';
import { findProgram } from '../../support/programs.js';
import type { SandboxSettings } from '../../config/sandbox.js';
import { allowedPaths, searchPath } from '../../sandbox/access.js';
import type { Sandbox } from '../../sandbox/sandbox.js';
import { userTools } from '../../sandbox/user-tools.js';
import type { Finding } from './finding.js';

interface ProgramRequirement {
  check: string;
  /** Any one of these will do. */
  programs: string[];
  /** What does not work when it is missing. */
  loss: string;
  debian: string;
  essential?: true;
}

const REQUIREMENTS: ProgramRequirement[] = [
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
  { check: 'ccache', programs: ['ccache'], loss: 'every workspace compiles everything again', debian: 'ccache' },
  {
    check: 'clang-format',
    programs: ['clang-format'],
    loss: "patches don't follow a project's .clang-format",
    debian: 'clang-format',
  },
  { check: 'git', programs: ['git'], loss: "ranking can't use the history, and `batch` doesn't work", debian: 'git' },
];

function installCommand({ check, debian }: ProgramRequirement): string {
  if (process.platform !== 'darwin') return `sudo apt-get install ${debian}`;
  return check === 'compiler' ? 'xcode-select --install' : `brew install ${debian.replace('-build', '')}`;
}

/** The first version with the file API, from which cppmend reads a build's targets. */
const LEAST_CMAKE = '3.14';

function findingOn({ check }: ProgramRequirement, versionText: string): Finding {
  const detail = versionText.split('\n', 1).join('');
  const [, version] = /^cmake version (\d+\.\d+)/.exec(detail) ?? [];
  if (!version || version.localeCompare(LEAST_CMAKE, 'en', { numeric: true }) >= 0)
    return { check, status: 'ok', detail };
  return {
    check,
    status: 'warning',
    detail: `${detail} is older than ${LEAST_CMAKE}: CMake projects don't build`,
    remedy: `Unpack a newer CMake, and add its folder to sandbox.readOnlyPaths in ${settingsFile()}.`,
  };
}

/** Checks the programs in a container image. git is left out, because it runs on the host. */
export function checkImagePrograms(sandbox: Sandbox, timeoutSeconds: number): Promise<Finding[]> {
  const checkOne = async (need: ProgramRequirement): Promise<Finding> => {
    const command = need.programs.map((program) => `${program} --version 2>/dev/null`).join(' || ');
    const { exitCode, output } = await sandbox.run({ command, timeoutSeconds });
    const check = `image: ${need.check}`;
    if (exitCode === 0) return { ...findingOn(need, output), check };
    const remedy = `Install it in the image, as with \`apt-get install ${need.debian}\`.`;
    return { check, status: need.essential ? 'failure' : 'warning', detail: `not found: ${need.loss}`, remedy };
  };
  return Promise.all(REQUIREMENTS.filter(({ check }) => check !== 'git').map(checkOne));
}

/** Checks the programs on the sandbox's PATH, which may lack some folders of the user's PATH. */
export function checkPrograms(settings: SandboxSettings, root: string): Promise<Finding>[] {
  const tools = userTools(root);
  const env = { PATH: searchPath(allowedPaths(settings), tools.folders) };
  return REQUIREMENTS.map(async (need): Promise<Finding> => {
    const { check, programs, loss, essential } = need;
    for (const program of programs) {
      const { failed, stdout } = await execa(program, ['--version'], { env, reject: false });
      if (!failed) return findingOn(need, stdout);
    }
    const status = essential && !settings.image ? 'failure' : 'warning';
    const hidden = programs.map(findProgram).find(Boolean);
    if (!hidden) return { check, status, detail: `not found: ${loss}`, remedy: `Run \`${installCommand(need)}\`.` };
    const remedy = `Add its installation folder to sandbox.readOnlyPaths in ${settingsFile()}, or run \`${installCommand(need)}\`.`;
    return { check, status, detail: `the sandbox can't run ${hidden}: ${loss}`, remedy };
  });
}
