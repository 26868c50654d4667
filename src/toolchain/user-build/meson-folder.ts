import { join, posix } from 'node:path';
import { z } from 'zod';
import { tryParseJson } from '../../support/json.js';
import { realPathOf } from '../../sandbox/installations.js';
import { isUsersOwn, textIn } from './checkout.js';
import type { BuildVariable, UserSettings } from './settings.js';

const infoSchema = z.object({ directories: z.object({ source: z.string() }) });
const compilersSchema = z.object({ host: z.record(z.string(), z.object({ exelist: z.array(z.string()) })) });
const optionsSchema = z.array(z.object({ name: z.string(), value: z.unknown() }));

/** Options for optimizing, downloading and installing are not copied from the user's build. */
const NOT_TAKEN =
  /^(buildtype|debug|optimization|b_(ndebug|lto|pgo|coverage)|backend|wrap_mode|prefix|\w+dir|(build\.)?(pkg_config|cmake_prefix)_path)$/;
const COMPILERS = { c: 'CMAKE_C_COMPILER', cpp: 'CMAKE_CXX_COMPILER' };
const SEARCH_PATHS = { pkg_config_path: 'PKG_CONFIG_PATH', cmake_prefix_path: 'CMAKE_PREFIX_PATH' };

/** What the user chose in a Meson build folder. Undefined if it was configured from another source folder. */
export async function readMesonFolder(
  root: string,
  project: string,
  folder: string,
): Promise<UserSettings | undefined> {
  const source = tryParseJson(textIn(root, posix.join(folder, 'meson-info/meson-info.json')), infoSchema)?.directories
    .source;
  if (!source || realPathOf(source) !== join(root, project)) return undefined;
  const settings = new Map<string, BuildVariable>();
  async function take(name: string, read: (text: string) => [string, string | undefined][]): Promise<void> {
    const file = posix.join(folder, name);
    const isOwn = await isUsersOwn(root, file);
    for (const [variable, value] of read(textIn(root, file))) if (value) settings.set(variable, { value, isOwn });
  }
  await take('meson-private/cmd_line.txt', (text) =>
    [...(text.split(/^\[properties\]/m, 1)[0] ?? '').matchAll(/^([\w.:-]+) = (.*)$/gm)]
      .map(([, name = '', value]): [string, string | undefined] => [name, value])
      .filter(([name]) => !NOT_TAKEN.test(name)),
  );
  await take('meson-info/intro-compilers.json', (text) =>
    Object.entries(COMPILERS).map(([language, name]) => [
      name,
      tryParseJson(text, compilersSchema)?.host[language]?.exelist.findLast((word) => !word.startsWith('-')),
    ]),
  );
  await take('meson-info/intro-buildoptions.json', (text) =>
    Object.entries(SEARCH_PATHS).map(([option, name]) => {
      const value = tryParseJson(text, optionsSchema)?.find((own) => own.name === option)?.value;
      return [name, Array.isArray(value) ? value.join(';') : undefined];
    }),
  );
  return { system: 'meson', source: folder, settings };
}
