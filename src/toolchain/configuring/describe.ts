import { recipeOf } from '../compiler/recipe.js';
import { listedOptions } from './report.js';
import type { ConfiguredBuild } from './configure.js';
import type { Toolchain } from '../model.js';
import { shellLine, type BuildEnvironment } from '../building/environment.js';

const LISTED_CI_OPTIONS = 20;
const LISTED_DEPENDENCIES = 30;
const INLINE_CHARACTERS = 600;

/**
 * `__cplusplus` is a year and a month. A draft's value lies between those of two standards, and maps to the later one.
 */
function standardOf(macro: string): string {
  const year = [1998, 2011, 2014, 2017, 2020, 2023].find((published) => Number(macro) <= published * 100 + 12) ?? 2026;
  return `gnu++${String(year).slice(2)}`;
}

/** Puts a long list of words in a response file, which compilers read in its place. */
function shortened(buildEnv: BuildEnvironment, name: string, words: string[]): string[] {
  const line = shellLine(words);
  if (line.length <= INLINE_CHARACTERS) return words;
  buildEnv.write(`${buildEnv.tools}/${name}.rsp`, line);
  return [`@${buildEnv.tools}/${name}.rsp`];
}

/** A command that builds `repro.cpp` against the project. It writes the response files that the command names. */
export async function compileCommandOf(configured: ConfiguredBuild): Promise<string> {
  const { buildEnv } = configured.context;
  const { compiler, standard, flags, linked } = await recipeOf(configured);
  const options = ['-g', ...(standard ? [`-std=${standard}`] : []), ...shortened(buildEnv, 'flags', flags)];
  return `${shellLine([compiler, ...options, 'repro.cpp', ...shortened(buildEnv, 'linked', linked)])} -o $CPPMEND_BUILD/repro`;
}

export async function describeToolchain(configured: ConfiguredBuild): Promise<Toolchain> {
  const { system, driver, options, context } = configured;
  const { buildEnv, ci, dependencies } = context;
  const { compiler, standard } = await recipeOf(configured);
  const ask = shellLine([compiler]);
  const { output } = await buildEnv.run(
    'configure',
    `${ask} --version | head -n 1; echo __cplusplus | ${ask} -E -P -x c++ -`,
  );
  const used = listedOptions(context, options);
  const more = dependencies.used.length - LISTED_DEPENDENCIES;
  return {
    system: system.name,
    buildFolder: driver.folder,
    compiler: output.split('\n', 1).join(''),
    standard: standard ?? standardOf(/^\d{6}/m.exec(output)?.[0] ?? ''),
    options: used,
    ...(dependencies.user?.system === system.name && { startedFrom: dependencies.user.source }),
    ...(dependencies.used.length > 0 && {
      dependencies: [...dependencies.used.slice(0, LISTED_DEPENDENCIES), ...(more > 0 ? [`and ${more} more`] : [])],
    }),
    ci: {
      standards: ci.standards,
      options: [...new Set(ci.commands.flat())]
        .filter((option) => !used.includes(option) && !option.startsWith('-DCMAKE_'))
        .slice(0, LISTED_CI_OPTIONS),
    },
    compileCommand: await compileCommandOf(configured),
  };
}
