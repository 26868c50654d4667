import { posix } from 'node:path';
import { isBuildFile, isTestName } from '../../../workspace/file-kinds.js';
import type { BuildContext, BuildConfiguration } from '../system.js';
import { configureAfresh, runCmake } from './attempts.js';
import { readCodemodel } from './codemodel.js';
import { declaredOptions, likelyTestOptions, testOptions } from './options.js';
import { rankPresets } from './presets.js';

const PRESETS_TRIED = 3;

/** A folder of tests that is a project of its own, and adds the library as a dependency. */
function testProjects({ buildEnv, folder }: BuildContext): string[] {
  return buildEnv.files
    .filter((file) => posix.basename(file) === 'CMakeLists.txt' && posix.dirname(posix.dirname(file)) === folder)
    .map((file) => posix.relative(folder, posix.dirname(file)))
    .filter(
      (name) =>
        isTestName(name) && /^[ \t]*project[ \t]*\(/im.test(buildEnv.read(posix.join(folder, name, 'CMakeLists.txt'))),
    );
}

/** Tries ways to configure, the likeliest first, until one gives tests. */
export async function configureCmake(
  context: BuildContext,
  earlier?: BuildConfiguration,
): Promise<BuildConfiguration | string> {
  const { buildEnv, config, changed } = context;
  if (earlier) {
    // The cache would keep an option's old default. The objects stay.
    buildEnv.remove(`${buildEnv.build}/CMakeCache.txt`);
    const failure = await runCmake(context, earlier.options);
    if (!failure || changed.some(isBuildFile)) return failure ?? earlier;
  }
  const { own, nested, undeclared } = declaredOptions(context);
  const presets = config.preset
    ? []
    : (await rankPresets(context)).slice(0, PRESETS_TRIED).map((name) => `--preset=${name}`);
  const switches = [...(config.preset ? [`--preset=${config.preset}`] : []), ...testOptions(own)];
  const configureWith = (optional: string[], more: string[] = []): Promise<BuildConfiguration | string> =>
    configureAfresh(context, own, optional, [...more, ...switches]);

  // If the user has a CMake build, its settings are used instead of a guessed preset.
  const best = context.dependencies.user?.system === 'cmake' ? [] : presets.slice(0, 1);
  const usual = await configureWith(best);
  if (typeof usual === 'string' || readCodemodel(buildEnv).hasTests) return usual;
  const wider = [...testOptions([...nested, ...undeclared]), ...likelyTestOptions(own)].filter(
    (option) => !switches.includes(option),
  );
  const others = [
    ...(wider.length > 0 ? [() => configureWith(best, wider)] : []),
    ...presets.slice(best.length).map((preset) => () => configureWith([preset])),
    ...testProjects(context).map((name) => () => configureWith([], [`-S./${name}`])),
  ];
  for (const other of others) {
    const result = await other();
    if (typeof result !== 'string' && readCodemodel(buildEnv).hasTests) return result;
  }
  return others.length > 0 ? configureWith(best) : usual;
}
