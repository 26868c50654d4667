// Builds a test program without some of its sources, which scripts/compile.sh compiles as empty files.
import type { BuildEnvironment } from '../building/environment.js';
import { withoutLibtool } from './staleness.js';

const listOf = ({ tools }: BuildEnvironment): string => `${tools}/empty-objects`;

export const hasEmptyObjects = (buildEnv: BuildEnvironment): boolean => buildEnv.stat(listOf(buildEnv)) !== undefined;

/**
 * Removes the empty objects, so that the omitted sources are compiled again. Their list is on disk, so this also works
 * after a build was killed.
 */
export function removeEmptyObjects(buildEnv: BuildEnvironment): void {
  for (const object of buildEnv.read(listOf(buildEnv)).split('\n').filter(Boolean)) {
    for (const path of [object, withoutLibtool(object).replace(/\.o$/, '.lo')]) buildEnv.remove(path);
  }
  buildEnv.remove(listOf(buildEnv));
}

/** While `work` runs, each of `sources` that is out of date is compiled as if it were empty. */
export async function omitting<T>(buildEnv: BuildEnvironment, sources: string[], work: () => Promise<T>): Promise<T> {
  const { environment, tools } = buildEnv;
  buildEnv.write(`${tools}/empty.cpp`, '');
  buildEnv.write(`${tools}/omitted`, sources.map((source) => `${buildEnv.absolute(source)}\n`).join(''));
  buildEnv.environment = { ...environment, CPPMEND_OMITTED: `${tools}/omitted` };
  try {
    return await work();
  } finally {
    buildEnv.environment = environment;
  }
}
