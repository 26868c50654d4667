import { join, posix } from 'node:path';
import { realPathOf } from '../../sandbox/installations.js';
import { isUsersOwn, textIn } from './checkout.js';
import type { UserSettings } from './settings.js';

/** Of CMake's own variables, those that say what is built and with what. */
const CHOICES =
  /^(CMAKE_(C|CXX)_(COMPILER|FLAGS|STANDARD|EXTENSIONS)|CMAKE_(EXE|SHARED)_LINKER_FLAGS|CMAKE_(PREFIX_PATH|TOOLCHAIN_FILE)|FETCHCONTENT_(BASE_DIR|SOURCE_DIR_.+)|CPM_SOURCE_CACHE|VCPKG_(INSTALLED_DIR|TARGET_TRIPLET))$/;
const PACKAGE_PLACE = /(?<!_(SOURCE|BINARY|INCLUDE))_(DIR|ROOT)$/;
const DECLARATION = /\b(\w{0,40}option|set)\s*\(\s*([\w-]+)\s+((?:"[^"]{0,2000}"|[^"()]){0,400})\)/gi;

const isOn = (value: string): boolean => /^(1|ON|YES|TRUE|Y)$/i.test(value);

/** The default of each cache variable that the build files declare. */
function defaultsIn(text: string): Map<string, string> {
  return new Map(
    [...text.matchAll(DECLARATION)].flatMap(([, command = '', name = '', rest = '']): [string, string][] => {
      const [first = '', second = 'OFF'] = rest.match(/"[^"]*"|\S+/g) ?? [];
      if (command.toLowerCase() !== 'set') return [[name, second]];
      return /\bCACHE\b/.test(rest) ? [[name, first.replaceAll('"', '')]] : [];
    }),
  );
}

/** What the user chose in a CMake build folder. Undefined if it was configured from another source folder. */
export async function readCmakeCache(
  root: string,
  project: string,
  folder: string,
  buildFiles: () => string,
): Promise<UserSettings | undefined> {
  const file = posix.join(folder, 'CMakeCache.txt');
  const entries = [...textIn(root, file).matchAll(/^([\w.+-]+):(\w+)=(.*)$/gm)].map(
    ([, name = '', type = '', value = '']) => ({ name, type, value }),
  );
  const home = entries.find(({ name }) => name === 'CMAKE_HOME_DIRECTORY')?.value;
  if (!home || realPathOf(home) !== join(root, project)) return undefined;
  const defaults = defaultsIn(buildFiles());
  const chosen = entries.filter(({ name, type, value }) => {
    if (!value || value.endsWith('-NOTFOUND') || type === 'INTERNAL' || type === 'STATIC') return false;
    if (/^(CMAKE|FETCHCONTENT|CPM|_?VCPKG)_/.test(name)) return CHOICES.test(name);
    // A variable that nothing declares has no type, and can only have come from the command line.
    if (type === 'UNINITIALIZED' || PACKAGE_PLACE.test(name)) return true;
    const usual = defaults.get(name);
    if (usual === undefined) return name === 'BUILD_SHARED_LIBS';
    if (type === 'BOOL') return usual.includes('$') || isOn(usual) !== isOn(value);
    return !usual.includes('$') && usual !== value;
  });
  const isOwn = await isUsersOwn(root, file);
  // The user may reach ROOT through a link, and CMake keeps that spelling.
  const respelled = (value: string): string => value.replaceAll(`${home}/`, `${join(root, project)}/`);
  return {
    system: 'cmake',
    source: folder,
    settings: new Map(chosen.map(({ name, value }) => [name, { value: respelled(value), isOwn }])),
  };
}
