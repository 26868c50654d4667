// CTest lists the tests and we run them, by the properties in cmake-properties(7). That lets each report its cases,
// and lets a test run although its fixture has failed.
import { posix } from 'node:path';
import { z } from 'zod';
import { parseJson } from '../../../support/json.js';
import { quote } from '../../../sandbox/shell.js';
import type { TestCommand } from '../../running/test-command.js';
import { lastLines, logOf, type BuildEnvironment } from '../../building/environment.js';
import type { Codemodel } from './codemodel.js';

const listingSchema = z.object({
  tests: z.array(
    z.object({
      name: z.string(),
      command: z.array(z.string()).default([]),
      properties: z.array(z.object({ name: z.string(), value: z.unknown() })).default([]),
    }),
  ),
});

type CtestEntry = z.output<typeof listingSchema>['tests'][number];

function property({ properties }: CtestEntry, wanted: string): string[] {
  return properties.filter(({ name }) => name === wanted).flatMap(({ value }) => [value].flat().map(String));
}

/** In CMake's dialect a backslash makes the next character literal, braces are literal, and `.` matches a line end. */
function patternOf(source: string): RegExp[] {
  try {
    return [
      new RegExp(
        source.replace(
          /\\(\w)|\\.|([{}])/gs,
          (all, letter?: string, brace?: string) => letter ?? (brace ? `\\${brace}` : all),
        ),
        's',
      ),
    ];
  } catch {
    // CTest, too, takes a pattern that does not compile for one that never matches.
    return [/(?!)/];
  }
}

/** An entry of ENVIRONMENT_MODIFICATION, `NAME=operation:value`, as a shell statement. */
function modification(entry: string): string[] {
  const [, name, operation = '', value = ''] = /^([A-Za-z_]\w*)=(\w+):(.*)/s.exec(entry) ?? [];
  if (!name || operation === 'reset') return [];
  if (operation === 'unset') return [`unset ${name}`];
  const separator = operation.startsWith('path_list') ? ':' : operation.startsWith('cmake_list') ? ';' : '';
  const before = operation.endsWith('_append') ? `"\${${name}:+$${name}${separator}}"` : '';
  const after = operation.endsWith('_prepend') ? `"\${${name}:+${separator}$${name}}"` : '';
  return [`export ${name}=${before}${quote(value)}${after}`];
}

async function listTests(buildEnv: BuildEnvironment, folder: string): Promise<CtestEntry[]> {
  const file = `${buildEnv.tools}/ctest.json`;
  const outcome = await buildEnv.run(
    'test',
    `cd ${quote(folder)} && ctest -C Debug --show-only=json-v1 >${quote(file)}`,
  );
  const text = buildEnv.read(file);
  // Discovery scripts may print before the listing does.
  if (outcome.exitCode === 0)
    return parseJson(text.slice(text.search(/^\{/m)), listingSchema, "CTest's list of tests").tests;
  buildEnv.note(`CTest could not list the tests: ${lastLines(logOf(outcome))}`);
  return [{ name: 'ctest', command: [], properties: [] }];
}

export async function readCtest(
  buildEnv: BuildEnvironment,
  { testFolders, testWords, targets }: Codemodel,
): Promise<TestCommand[]> {
  const tests: CtestEntry[] = [];
  for (const folder of testFolders) tests.push(...(await listTests(buildEnv, folder)));
  const byPath = new Map(targets.map((target) => [target.artifact, target]));
  const byName = new Map(
    targets.flatMap((target) =>
      [target.name, posix.basename(target.artifact ?? target.name)].map((word) => [word, target] as const),
    ),
  );
  const fixtureTests = (role: string): ((fixture: string) => string[]) => {
    const members = tests.filter((test) => property(test, role).length > 0);
    return (fixture) => members.filter((test) => property(test, role).includes(fixture)).map(({ name }) => name);
  };
  const [setUps, cleanups] = [fixtureTests('FIXTURES_SETUP'), fixtureTests('FIXTURES_CLEANUP')];
  return tests.map((test) => {
    const get = (name: string): string[] => property(test, name);
    const [folder = buildEnv.build] = get('WORKING_DIRECTORY');
    const { name, command: words } = test;
    // `cmake --build` builds what it names by itself.
    const used =
      words.length > 0
        ? (words.includes('--build') ? [] : words).flatMap((word) => byPath.get(posix.resolve(folder, word)) ?? [])
        : (testWords.get(name) ?? [name.replace(/_NOT_BUILT(-\w+)?$/, '')]).flatMap((word) => byName.get(word) ?? []);
    const runs = used.find(({ kind }) => kind === 'program')?.artifact;
    const required = get('FIXTURES_REQUIRED');
    return {
      name,
      program: runs ? buildEnv.shortName(runs) : 'ctest',
      targets: used.map((target) => target.name),
      words,
      folder,
      setUp: [
        ...get('ENVIRONMENT').map((variable) => `export ${quote(variable)}`),
        ...get('ENVIRONMENT_MODIFICATION').flatMap(modification),
      ],
      timeoutSeconds: Number(get('TIMEOUT')[0]) || undefined,
      disabled: get('DISABLED')[0] === 'true',
      fixtures: { before: required.flatMap(setUps), after: required.flatMap(cleanups) },
      follows: get('DEPENDS'),
      processors: get('RUN_SERIAL')[0] === 'true' ? Infinity : Number(get('PROCESSORS')[0]) || 1,
      // CTest shares out resource groups only from a file that describes the machine.
      locks: [...get('RESOURCE_LOCK'), ...(get('RESOURCE_GROUPS').length > 0 ? ['RESOURCE_GROUPS'] : [])],
      shouldFail: get('WILL_FAIL')[0] === 'true',
      skipCode: get('SKIP_RETURN_CODE').map(Number)[0],
      passPatterns: get('PASS_REGULAR_EXPRESSION').flatMap(patternOf),
      failPatterns: get('FAIL_REGULAR_EXPRESSION').flatMap(patternOf),
      skipPatterns: get('SKIP_REGULAR_EXPRESSION').flatMap(patternOf),
    };
  });
}
