// CMake's file API: https://cmake.org/cmake/help/latest/manual/cmake-file-api.7.html
import { posix } from 'node:path';
import { split } from 'shlex';
import { z } from 'zod';
import { parseJson } from '../../../support/json.js';
import { projectPath } from '../../../sandbox/layout.js';
import { isTestName } from '../../../workspace/file-kinds.js';
import type { BuildEnvironment } from '../../building/environment.js';
import { type DeclaredTest, filesNamedIn, type BuildTarget } from '../system.js';

export const CODEMODEL_QUERY = '.cmake/api/v1/query/codemodel-v2';

const paths = z.array(z.object({ path: z.string() })).default([]);

const codemodelSchema = z.object({
  paths: z.object({ source: z.string() }),
  configurations: z.array(
    z.object({
      directories: z.array(z.object({ build: z.string() })),
      targets: z.array(z.object({ jsonFile: z.string() })),
    }),
  ),
});

const targetSchema = z.object({
  name: z.string(),
  type: z.string(),
  paths: z.object({ build: z.string() }),
  artifacts: paths,
  sources: paths,
  dependencies: z.array(z.object({ id: z.string() })).default([]),
  install: z.object({}).optional(),
  link: z.object({ commandFragments: z.array(z.object({ fragment: z.string() })).default([]) }).optional(),
});

export interface CmakeTarget extends BuildTarget {
  folder: string;
  linkWords: string[];
}

export interface Codemodel {
  targets: CmakeTarget[];
  /** The outermost build folders that CTest can start in: a project may enable testing only in a subfolder. */
  testFolders: string[];
  /** For each test, the base names of its program and arguments. */
  testWords: Map<string, string[]>;
  declaredTests: () => DeclaredTest[];
  hasTests: boolean;
}

/** The files that GoogleTest's, Catch2's and doctest's CMake modules have CTest include for a target's cases. */
const DISCOVERY = /(?:\[\d+\]|-[\da-f]{7}|_[\da-f]{8})?_include(?:-\w+)?\.cmake$/;

/**
 * Reads each test's command from the CTestTestfile.cmake files, since `ctest` omits the command of a program that is
 * not built yet.
 */
function wordsOfTests(lists: string[]): [test: string, words: string[]][] {
  const statements = [
    ...lists.join('\n').matchAll(/^[ \t]*(?:add_test\((?:\[=*\[(.*?)\]=*\]|(\S+))|include\()(.*)/gim),
  ];
  return statements.map(([, bracketed, plain, rest = '']) => [
    bracketed ?? plain ?? '',
    // A test such as `cmake --build . --target x` is there to compile x, which may be meant to fail.
    (rest.includes('"--build"') ? [] : (rest.match(/"[^"]*"/g) ?? [])).map((word) => word.slice(1, -1)),
  ]);
}

function declaredTests(
  buildEnv: BuildEnvironment,
  written: [test: string, words: string[]][],
  targets: BuildTarget[],
  lists: string,
): DeclaredTest[] {
  const byArtifact = new Map(targets.map(({ name, artifact = name }) => [posix.basename(artifact), name]));
  const properties = lists.matchAll(
    /^set_tests_properties\((?:\[=*\[(.*?)\]=*\]|(\S+)).*? WORKING_DIRECTORY "([^"]*)"/gm,
  );
  const folders = new Map([...properties].map(([, bracketed, plain, folder]) => [bracketed ?? plain, folder]));
  return written
    .filter(([name]) => name !== '')
    .map(([name, words]) => ({
      name,
      targets: words.flatMap((word) => byArtifact.get(posix.basename(word)) ?? []),
      files: filesNamedIn(buildEnv, words, folders.get(name) ?? buildEnv.build),
    }));
}

export function readCodemodel(buildEnv: BuildEnvironment): Codemodel {
  const reply = `${buildEnv.build}/.cmake/api/v1/reply`;
  const read = <T extends z.ZodType>(name: string, schema: T): z.output<T> =>
    parseJson(buildEnv.read(`${reply}/${name}`), schema, "CMake's description of the build (it needs CMake 3.14)");
  const model = read(buildEnv.list(reply).find((name) => name.startsWith('codemodel-v2')) ?? '', codemodelSchema);
  const { directories = [], targets: entries = [] } = model.configurations[0] ?? {};
  const folders = directories
    .map(({ build }) => posix.resolve(buildEnv.build, build))
    .filter((folder) => buildEnv.stat(`${folder}/CTestTestfile.cmake`));
  const lists = folders.map((folder) => buildEnv.read(`${folder}/CTestTestfile.cmake`));
  const written = wordsOfTests(lists);
  const tests = written.map(([name, words]): [string, string[]] => [
    name,
    words.map((word) => posix.basename(word).replace(DISCOVERY, '')),
  ]);
  const tested = new Set(tests.flatMap(([, words]) => words));
  const registers = tests.length > 0;
  const targets = entries.map(({ jsonFile }): CmakeTarget => {
    const { name, type, artifacts, sources, dependencies, link, install, paths: own } = read(jsonFile, targetSchema);
    const kind = type === 'EXECUTABLE' ? 'program' : /^(STATIC|SHARED|MODULE|OBJECT)_/.test(type) ? 'library' : 'other';
    const made = artifacts.map(({ path }) => posix.resolve(buildEnv.build, path));
    const artifact = kind === 'other' || type === 'OBJECT_LIBRARY' ? undefined : made[0];
    const taken = sources
      .map(({ path }) => posix.resolve(model.paths.source, path))
      .filter((path) => path.endsWith('.o'));
    const isTested = tested.has(name) || tested.has(posix.basename(artifact ?? name));
    return {
      name,
      kind,
      artifact,
      objects: type === 'OBJECT_LIBRARY' ? made : taken,
      isInstalled: install !== undefined,
      sources: sources.flatMap(
        ({ path }) => projectPath(buildEnv.location.sandbox.layout, path, model.paths.source) ?? [],
      ),
      dependencies: dependencies.map(({ id }) => id.replace(/::@.*/, '')),
      isTest: kind === 'program' && (registers ? isTested : isTestName(name)),
      folder: posix.resolve(buildEnv.build, own.build),
      linkWords: link?.commandFragments.flatMap(({ fragment }) => split(fragment)) ?? [],
    };
  });
  const known = new Set(folders);
  const hasParent = (folder: string): boolean =>
    folder.length > buildEnv.build.length && (known.has(posix.dirname(folder)) || hasParent(posix.dirname(folder)));
  return {
    targets,
    testWords: new Map(tests),
    declaredTests: () => declaredTests(buildEnv, written, targets, lists.join('\n')),
    testFolders: registers ? folders.filter((folder) => !hasParent(folder)) : [],
    hasTests: registers || targets.some(({ isTest }) => isTest),
  };
}
