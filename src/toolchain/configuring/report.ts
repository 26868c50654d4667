// Reports the outcome of configuring: the chosen system and options, what was dropped, and how to fix a failure.
import { conanfileOf } from '../dependencies/conan.js';
import { type MissingDependency, missingIn, missingSubmodules, missingText } from '../dependencies/missing.js';
import { hasVcpkgManifest } from '../dependencies/vcpkg.js';
import type { BuildContext, BuildSystem, BuildConfiguration } from '../systems/system.js';

const ANNOUNCED_CHARACTERS = 1500;

/** What a log says is missing, with the remedy that suits this project. */
export function missingFor({ buildEnv, folder }: BuildContext, log: string): MissingDependency[] {
  const place = { buildEnv, project: folder };
  const conan = conanfileOf(place) && `conan install ${folder} --build=missing`;
  return missingIn(log, conan ?? (hasVcpkgManifest(place) ? 'vcpkg install' : undefined));
}

/**
 * The options to show the user. Those that only point at our scripts, or at dependencies that are listed separately,
 * are left out.
 */
export function listedOptions({ buildEnv, choices, dependencies }: BuildContext, options: string[]): string[] {
  const isInternal = (option: string): boolean =>
    option.includes(buildEnv.tools) || (dependencies.cmakeOptions.includes(option) && /=\/|^-DVCPKG_/.test(option));
  const compilers = Object.entries(choices.compilers).map((variable) => variable.join('='));
  return [...compilers, ...options.filter((option) => !isInternal(option)), ...choices.flags];
}

/** The build that follows may outlast the call, so the choice goes out as progress too. */
export function reportChoice(context: BuildContext, system: BuildSystem, { options, notes }: BuildConfiguration): void {
  const { buildEnv, dependencies } = context;
  const all = [...notes, ...missingSubmodules(dependencies.emptySubmodules).map(missingText), ...dependencies.notes];
  for (const note of all) buildEnv.note(note);
  const listed = listedOptions(context, options);
  const choice = `Configured with ${[system.name, ...listed].join(' ').slice(0, ANNOUNCED_CHARACTERS)}.`;
  buildEnv.location.onProgress?.({
    message: `configured with ${system.name}`,
    notice: [choice, ...buildEnv.notes].join('\n'),
  });
}

/**
 * Notes what is missing, and appends the remedies to the log, since the end of the log is the part that every tool
 * shows.
 */
export function reportFailure(context: BuildContext, [tried, ...others]: BuildSystem[], log: string): string {
  const { buildEnv, dependencies } = context;
  const missing = missingFor(context, log);
  buildEnv.missing = missing;
  const remedies = [...missing, ...missingSubmodules(dependencies.emptySubmodules)].map(missingText);
  const untried = others.map(({ name }) => name).join(' or ');
  const choice = `Configuring with ${tried?.name ?? ''} failed, so nothing was built.${
    untried && ` To build with ${untried} instead, set \`system\` in .cppmend.json.`
  }`;
  for (const note of [...remedies, ...dependencies.notes, ...(missing.length > 0 ? [choice] : [])]) buildEnv.note(note);
  return [log, ...remedies].join('\n');
}
