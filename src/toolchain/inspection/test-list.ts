// Which tests a build has and how it judges them, found without running any.
import { posix } from 'node:path';
import { digest } from '../../support/digest.js';
import { isBuildFile } from '../../workspace/file-kinds.js';
import { everyPath } from '../../workspace/walk.js';
import { type BuildEnvironment, shellLine } from '../building/environment.js';
import type { ConfiguredBuild } from '../configuring/configure.js';
import type { TestResult } from '../model.js';
import { listCases } from '../running/run-commands.js';
import type { TestCommand } from '../running/test-command.js';

export type ListedTest = Pick<TestResult, 'program' | 'name' | 'target'>;

export interface TestList {
  tests: ListedTest[];
  /** The targets that a test runs with no argument, and judges by the exit code alone. */
  selfChecking: string[];
}

/** Each test command, or its cases where it has some. Undefined for a build system that lists no tests. */
export async function listTests({ driver, context }: ConfiguredBuild): Promise<TestList | undefined> {
  const commands = await driver.testCommands?.();
  if (!commands) return undefined;
  const cases = await listCases(context.buildEnv, commands);
  const isSelfChecking = ({ words, passPatterns = [] }: TestCommand): boolean =>
    words.length === 1 && passPatterns.length === 0;
  return {
    tests: commands.flatMap((command) => {
      const names = cases.get(command)?.names ?? [command.name];
      return names.map((name) => ({ program: command.program, name, target: command.targets[0] }));
    }),
    selfChecking: commands.filter(isSelfChecking).flatMap(({ targets }) => targets.slice(0, 1)),
  };
}

/** One fact that a test's outcome depends on, and that a build file decides. */
export interface TestDefinition {
  /** The test, or the generated file. */
  name: string;
  text: string;
}

function definitionOf(command: TestCommand): TestDefinition {
  const { name, words, setUp = [], folder, timeoutSeconds, skipCode, fixtures } = command;
  const patterns = (label: string, list: RegExp[] = []): string[] =>
    list.map((pattern) => `${label} ${String(pattern)}`);
  const parts = [
    shellLine(words),
    `in ${folder}`,
    ...setUp,
    ...patterns('passes on', command.passPatterns),
    ...patterns('fails on', command.failPatterns),
    ...patterns('is skipped on', command.skipPatterns),
    ...(fixtures?.before ?? []).map((fixture) => `after ${fixture}`),
    command.shouldFail && 'must fail',
    command.disabled && 'disabled',
    skipCode !== undefined && `is skipped on exit code ${skipCode}`,
    timeoutSeconds !== undefined && `within ${timeoutSeconds} s`,
  ];
  return { name, text: parts.filter(Boolean).join('; ') };
}

const SHOWN_CHARACTERS = 200;

/** The text files that `mentions` names and the build files decide: generated data, and scripts such as `check.cmake`. */
function namedData(buildEnv: BuildEnvironment, mentions: string): TestDefinition[] {
  const { layout, sourceFolder, buildFolder } = buildEnv.location.sandbox;
  const named = new Set(mentions.match(/[\w.+-]+/g));
  const own = new Set(buildEnv.files);
  const built = everyPath(buildFolder, posix.relative(layout.build, buildEnv.build));
  return [...built.map((path) => posix.join(layout.build, path)), ...everyPath(sourceFolder)]
    .filter(
      (path) => named.has(posix.basename(path)) && (!own.has(path) || (isBuildFile(path) && path.endsWith('.cmake'))),
    )
    .map((path) => ({ name: buildEnv.shortName(buildEnv.absolute(path)), text: buildEnv.read(path) }))
    .filter(({ text }) => !text.includes('\0'))
    .map(({ name, text }) => ({
      name,
      text: text.length > SHOWN_CHARACTERS ? `${text.slice(0, SHOWN_CHARACTERS)}… (${digest(text)})` : text,
    }));
}

/**
 * What the build files decide about the tests: their commands, and the generated data that those or `testFiles` name.
 * Names in `#include` lines don't count as data.
 */
export async function testDefinitions(configured: ConfiguredBuild, testFiles: string[]): Promise<TestDefinition[]> {
  const { driver, context } = configured;
  const { buildEnv } = context;
  const commands = [
    ...((await driver.testCommands?.()) ?? []).map(definitionOf),
    ...((await driver.testRecipe?.()) ?? []).map((text) => ({ name: 'The recipe of the tests', text })),
  ];
  const mentions = [...commands.map(({ text }) => text), ...testFiles.map((file) => buildEnv.read(file))].join('\n');
  return [...commands, ...namedData(buildEnv, mentions.replace(/^[ \t]*#[ \t]*include.*/gm, ''))];
}
