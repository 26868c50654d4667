import { posix } from 'node:path';
import { isVendored } from '../../../workspace/file-kinds.js';
import type { BuildContext } from '../system.js';
import { mayConcernTests, namesKindOfTests, testSwitchValue } from '../test-switches.js';

export interface Option {
  name: string;
  help: string;
  /** The options that a cmake_dependent_option needs. */
  guards: string[];
}

/** Projects wrap option() in commands of their own, such as `foo_option`. */
const DECLARATION = /^[ \t]*(\w{0,40}option|set)[ \t]*\(\s*([\w${}-]+)\s*((?:"[^"]{0,2000}"|[^"()]){0,400})\)/gim;

function optionsIn(text: string, project: string): Option[] {
  return [...text.matchAll(DECLARATION)].flatMap(([, command = '', name = '', rest = '']) => {
    if (command.toLowerCase() === 'set' && !/\bCACHE\s+BOOL\b/.test(rest)) return [];
    const [help = '', condition = ''] = [...rest.matchAll(/"([^"]*)"/g)].map(([, quoted]) => quoted);
    const guards = /dependent/i.test(command) ? condition.split(/;| AND /).map((guard) => guard.trim()) : [];
    return { name: name.replace(/\$\{(CMAKE_)?PROJECT_NAME\}/, project), help, guards };
  });
}

/** The project's own options, those of projects that it holds, and variables that its top file merely tests. */
export function declaredOptions({ buildEnv, folder }: BuildContext): Record<'own' | 'nested' | 'undeclared', Option[]> {
  const lists = buildEnv.files
    .filter(
      (file) =>
        /(^|\/)CMakeLists\.txt$|\.cmake$/.test(file) && !isVendored(posix.relative(folder, posix.dirname(file))),
    )
    .map((file) => ({ file, text: buildEnv.read(file) }));
  const projectOf = (text: string): string | undefined => /^[ \t]*project[ \t]*\(\s*"?([^\s)"]+)/im.exec(text)?.[1];
  const top = posix.join(folder, 'CMakeLists.txt');
  const project = projectOf(buildEnv.read(top)) ?? '';
  const inner = lists.filter(({ file, text }) => file !== top && file.endsWith('/CMakeLists.txt') && projectOf(text));
  const isNested = (file: string): boolean => inner.some((list) => file.startsWith(`${posix.dirname(list.file)}/`));
  const optionsOf = (nested: boolean): Option[] =>
    lists
      .filter(({ file }) => isNested(file) === nested)
      .flatMap(({ text }) => optionsIn(text, project))
      .filter(({ name }) => !name.includes('$'));
  const conditions =
    buildEnv
      .read(top)
      .match(/^[ \t]*if[ \t]*\(.*/gim)
      ?.join(' ') ?? '';
  const undeclared = [...new Set(conditions.match(/\w+_\w+/g))].map((name) => ({ name, help: '', guards: [] }));
  return { own: optionsOf(false), nested: optionsOf(true), undeclared };
}

const set = (name: string, on: boolean): string => `-D${name}=${on ? 'ON' : 'OFF'}`;

/** Many projects keep their tests, with the rest of what only their developers need, behind one such option. */
const DEVELOPER_MODE = /(^|_)(DEV|DEVELOPER|DEVELOPMENT|MAINTAINER)_?(MODE|BUILD)$/i;

export function testOptions(options: Option[]): string[] {
  const names = new Set(options.map(({ name }) => name));
  // If there is a general switch for tests, one such as `FOO_ENABLE_ROBOT_TESTS` is for extra tests that need their own
  // tools.
  const hasPlain = options.some(({ name }) => testSwitchValue(name) !== undefined && !namesKindOfTests(name));
  const settings = options
    .filter(({ name }) => !hasPlain || !namesKindOfTests(name))
    .flatMap(({ name, guards }) => {
      const value = DEVELOPER_MODE.test(name) || testSwitchValue(name);
      return value === undefined
        ? []
        : [set(name, value), ...guards.filter((guard) => names.has(guard)).map((guard) => set(guard, true))];
    });
  return [...new Set(settings)];
}

export function likelyTestOptions(options: Option[]): string[] {
  return options.filter(({ name, help }) => mayConcernTests(name, help)).map(({ name }) => set(name, true));
}

/** Options that turn off downloads, benchmarks, examples and documentation, and that prefer installed packages. */
export function offlineOptions(options: Option[]): string[] {
  return options.flatMap(({ name }) => {
    if (/(^|_)(NO|SKIP|DISABLE)_/i.test(name)) return [];
    if (/USE_(SYSTEM|EXTERNAL|INSTALLED)|SYSTEM_(GTEST|CATCH|DOCTEST|DEPS)/i.test(name)) return set(name, true);
    return /DOWNLOAD|FETCH|BENCH|FUZZ|EXAMPLE|(^|_)DOCS?($|_)|DOCUMENTATION/i.test(name) ? set(name, false) : [];
  });
}
