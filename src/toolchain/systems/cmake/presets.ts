import { posix } from 'node:path';
import { quote } from '../../../sandbox/shell.js';
import { wordsOfFileName } from '../../../workspace/file-kinds.js';
import type { BuildContext } from '../system.js';
import { isForAnotherPurpose } from './preset-names.js';

/**
 * Presets with these words in their names need more than most machines have. The user's own presets are not filtered
 * this way.
 */
const DEMANDING = /^(vcpkg|conan|all|full)$/;
const SUITABLE = /^(tests?|testing|dev\w*|debug|default|linux|unix|gcc|ninja|basic)$/;

/** The configure presets, those likeliest to build the tests here first. CMake itself says which ones' conditions hold. */
export async function rankPresets({ buildEnv, folder }: BuildContext): Promise<string[]> {
  const text = buildEnv.read(posix.join(folder, 'CMakePresets.json'));
  if (!text) return [];
  const { output } = await buildEnv.run('configure', `cd ${quote(buildEnv.absolute(folder))} && cmake --list-presets`);
  const tested = text.slice(text.includes('"testPresets"') ? text.indexOf('"testPresets"') : text.length);
  const merit = (name: string): number =>
    wordsOfFileName(name).filter((word) => SUITABLE.test(word)).length + (tested.includes(`"${name}"`) ? 2 : 0);
  return [...output.matchAll(/^ {2}"([^"]+)"/gm)]
    .map(([, name = '']) => name)
    .filter((name) => !isForAnotherPurpose(name) && !wordsOfFileName(name).some((word) => DEMANDING.test(word)))
    .sort((a, b) => merit(b) - merit(a));
}
