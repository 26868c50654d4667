// Reading from a configure step's log what the machine lacks, and saying how to get it.
import { installCommand } from './packages.js';

export interface MissingDependency {
  /** A `program` is the build system itself. */
  kind: 'version' | 'package' | 'download' | 'program' | 'submodule';
  /** A sentence that says what is missing. */
  problem: string;
  remedy: string;
}

const FETCH_REMEDY = 'start cppmend with --allow-prepare-network, which lets the configure step fetch once';
const LISTED = 6;

const VERSIONS = [
  {
    tool: 'CMake',
    pattern: /CMake (?<needed>[\d.]+) or higher is required\. You are running version (?<found>[\d.]*\d)/,
  },
  { tool: 'Meson', pattern: /Meson version is (?<found>[\d.]+) but project requires >?=? ?(?<needed>[\d.]*\d)/ },
];

const PACKAGES = [
  /Could NOT find ([\w+.-]*[\w+])/g,
  /(?:package configuration file provided by|configuration file for package) "([^"]+)"/g,
  /(?:No package|Package) '([^']+)'(?: found|, required by)/g,
  /The following required packages were not found: - ([\w+.-]+)/g,
  /ERROR: (?:Dependency|Program|C(?:\+\+)? (?:shared or static )?library) ['"]([^'"]+)['"] not found/g,
  /ERROR: Dependency lookup for (\S+) with method/g,
];

const DOWNLOAD =
  /(?:Build|CMake) step for \S+ failed|Failed to clone repository|downloading '[^']*' failed|Each download failed|file DOWNLOAD|wrap-based subproject downloading is disabled/;
const NO_DOWNLOAD_YET = /Unknown CMake command "CPM/i;

/**
 * The log's errors, joined into one line. The rest is skipped, since missing optional packages are reported there as
 * "not found" too.
 */
function errorsIn(log: string): string {
  const errors =
    log.match(
      /^(?:CMake Error.*|\S*\s?ERROR:.*|configure: error:.*)(?:\n(?: .*|No package .*|Package '.*|(?=\n)))*/gm,
    ) ?? [];
  return errors.join(' ').replace(/\s+/g, ' ');
}

function oldTool(errors: string): MissingDependency[] {
  return VERSIONS.flatMap(({ tool, pattern }) => {
    const { needed, found = '' } = pattern.exec(errors)?.groups ?? {};
    if (!needed) return [];
    const wanted = `'${tool.toLowerCase()}>=${needed}'`;
    return {
      kind: 'version',
      problem: `The project needs ${tool} ${needed} or later, and commands get ${found}.`,
      remedy: `Run \`pipx install ${wanted}\` or \`pip install ${wanted}\`, and start cppmend with it first on PATH.`,
    };
  });
}

function packages(errors: string, log: string, manager: string | undefined): MissingDependency[] {
  const names = new Set(PACKAGES.flatMap((pattern) => [...errors.matchAll(pattern)].map(([, name = '']) => name)));
  // FindPkgConfig before CMake 3.27 names the package only in the lines before its error.
  if (errors.includes('A required package was not found'))
    names.add([...log.matchAll(/^-- +(?:No package|Package) '([^']+)'/gm)].at(-1)?.[1] ?? '');
  return [...names]
    .filter(Boolean)
    .slice(0, LISTED)
    .map((name) => ({
      kind: 'package',
      problem: `The package ${name} is missing${/unsuitable version|compatible with requested/.test(errors) ? ', or too old' : ''}.`,
      remedy: manager
        ? `Run \`${manager}\` in the checkout, or ${FETCH_REMEDY}.`
        : `${installCommand(name)}, or start cppmend with its prefix in CMAKE_PREFIX_PATH and PKG_CONFIG_PATH.`,
    }));
}

function downloads(errors: string): MissingDependency[] {
  const match = DOWNLOAD.exec(errors) ?? NO_DOWNLOAD_YET.exec(errors);
  if (!match) return [];
  const name = /(?:step for |\/fc-\w+\/)([\w.+-]+)/.exec(errors)?.[1] ?? 'a dependency';
  const own = match[0].includes('wrap')
    ? 'Run `meson subprojects download` in the checkout'
    : 'Configure once in the checkout, as with `cmake -B build`';
  return [
    {
      kind: 'download',
      problem: `Configuring downloads ${name}, and commands have no network.`,
      remedy: `${own}, or ${FETCH_REMEDY}.`,
    },
  ];
}

function programs(log: string): MissingDependency[] {
  const name = /\b(cmake|meson|autoreconf): command not found/.exec(log)?.[1];
  return name ? [{ kind: 'program', problem: `${name} is not installed.`, remedy: `${installCommand(name)}.` }] : [];
}

/** `manager` is the command with which the project's own package manager installs what it needs. */
export function missingIn(log: string, manager?: string): MissingDependency[] {
  const errors = errorsIn(log);
  return [...oldTool(errors), ...packages(errors, log, manager), ...downloads(errors), ...programs(log)];
}

export function missingSubmodules(paths: string[]): MissingDependency[] {
  if (paths.length === 0) return [];
  const more = paths.length > 2 * LISTED ? ` and ${paths.length - 2 * LISTED} more` : '';
  const problem = `Empty git submodules: ${paths.slice(0, 2 * LISTED).join(', ')}${more}.`;
  return [
    {
      kind: 'submodule',
      problem,
      remedy: `Run \`git submodule update --init --recursive\` in the checkout, or ${FETCH_REMEDY}.`,
    },
  ];
}

export const missingText = ({ problem, remedy }: MissingDependency): string => `${problem} ${remedy}`;
