import type { Test } from '../../schemas/selection.js';
import { namesProgram } from '../building/programs.js';
import type { ProjectBuild } from '../project-build.js';
import { compilerIn, scriptOf } from './compiler.js';

const BUILD_OUTPUT = /CPPMEND_BUILD|\/build\b|\s-L|\.(?:a|so|dylib|o)\b/;

/**
 * Brings up to date what a Test takes from the project's build, and tells whether it takes anything.
 * One that compiles all that it runs, as for a header-only library, need not wait for that.
 */
export async function readyLibraries(build: ProjectBuild, test: Test): Promise<boolean> {
  const script = scriptOf(test);
  const takesAny =
    !compilerIn(script) || BUILD_OUTPUT.test(script) || namesProgram(build.buildEnv.site.sandbox, script);
  if (!build.system || !takesAny) return false;
  await build.updateLibraries(script);
  return true;
}
