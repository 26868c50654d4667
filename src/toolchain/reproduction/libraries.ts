import type { Test } from '../../schemas/selection.js';
import { namesProgram } from '../building/programs.js';
import type { ProjectBuild } from '../project-build.js';
import { compilerIn, scriptOf } from './compiler.js';

const BUILD_OUTPUT = /CPPMEND_BUILD|\/build\b|\s-L|\.(?:a|so|dylib|o)\b/;

/**
 * Rebuilds the libraries and programs that a Test uses from the project's build, and tells whether it uses any. A Test
 * that compiles everything itself, as for a header-only library, skips the build.
 */
export async function updateLibrariesFor(build: ProjectBuild, test: Test): Promise<boolean> {
  const script = scriptOf(test);
  const takesAny =
    !compilerIn(script) || BUILD_OUTPUT.test(script) || namesProgram(build.buildEnv.location.sandbox, script);
  if (!build.system || !takesAny) return false;
  await build.updateLibraries(script);
  return true;
}
