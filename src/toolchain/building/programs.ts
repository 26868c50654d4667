// The project's own programs, which a reproduction finds first on PATH so that it can't test an installed copy.
import { symlinkSync } from 'node:fs';
import { posix } from 'node:path';
import type { Sandbox } from '../../sandbox/sandbox.js';
import { quote } from '../../sandbox/shell.js';
import { isTestName, isTranslationUnit, isVendored } from '../../workspace/file-kinds.js';
import { atEntry } from '../../workspace/files.js';
import { entriesOf } from '../../workspace/walk.js';
import type { BuildEnvironment } from './environment.js';
import type { BuildTarget } from '../systems/system.js';

/** The folder of links to the programs, relative to the build folder. */
const FOLDER = 'programs';

const INCIDENTAL = /(^|[/_-])(examples?|samples?|demos?|docs?|(micro)?bench\w*|\w*perf\w*|fuzz\w*)($|[/_.-])/i;

export interface Program {
  /** The name by which a command runs it. */
  name: string;
  target: string;
  path: string;
}

/**
 * The project's programs, installed ones first. Tests, examples and benchmarks are left out unless they are installed.
 */
export function programsOf(targets: BuildTarget[]): Program[] {
  const isOwn = ({ name, sources, isInstalled = false }: BuildTarget): boolean => {
    const isAuxiliary = (text: string): boolean => isTestName(text) || INCIDENTAL.test(text) || isVendored(text);
    const units = sources.filter(isTranslationUnit);
    return isInstalled || !(isAuxiliary(name) || (units.length > 0 && units.every(isAuxiliary)));
  };
  return targets
    .filter((target) => target.kind === 'program' && isOwn(target))
    .sort((a, b) => Number(b.isInstalled ?? false) - Number(a.isInstalled ?? false))
    .flatMap(({ name, artifact }) =>
      artifact ? { name: posix.basename(artifact), target: name, path: artifact } : [],
    );
}

/**
 * Links each program into the folder. One that is not built gets a script that says so, since the shell would otherwise
 * find an installed copy later on PATH.
 */
export function linkPrograms(buildEnv: BuildEnvironment, programs: Program[]): void {
  const { layout, buildFolder } = buildEnv.location.sandbox;
  const folder = posix.join(layout.build, FOLDER);
  buildEnv.remove(folder);
  buildEnv.write(`${folder}/.keep`, '');
  for (const { name, path } of new Map(programs.toReversed().map((program) => [program.name, program])).values()) {
    const message = `${name}: the project's own program is not built. RunTests with targets: [] says why.`;
    const script = `#!/bin/sh\n[ -x ${quote(path)} ] && exec ${quote(path)} "$@"\necho ${quote(message)} >&2\nexit 127\n`;
    if (buildEnv.stat(path)) atEntry(buildFolder, `${FOLDER}/${name}`, (entry) => symlinkSync(path, entry));
    else buildEnv.write(`${folder}/${name}`, script, 0o755);
  }
}

export const wordsOfCommand = (text: string): Set<string> => new Set(text.match(/[\w.+-]+/g));

/** The programs that were last linked in a copy. */
const linkedIn = ({ buildFolder }: Sandbox): string[] =>
  entriesOf(posix.join(buildFolder, FOLDER)).flatMap(({ name }) => (name === '.keep' ? [] : name));

export function namesProgram(sandbox: Sandbox, command: string): boolean {
  const words = wordsOfCommand(command);
  return linkedIn(sandbox).some((name) => words.has(name));
}

export const withProgramsOnPath = (sandbox: Sandbox, command: string): string =>
  linkedIn(sandbox).length > 0 ? `export PATH="$CPPMEND_BUILD/${FOLDER}:$PATH"; ${command}` : command;
