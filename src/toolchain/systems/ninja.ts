import { posix } from 'node:path';
import { groupBy } from '../../support/collections.js';
import { quote } from '../../sandbox/shell.js';
import type { BuildOutcome } from '../model.js';
import { lastLines, logOf, shellLine, type BuildEnvironment } from '../building/environment.js';
import type { BuildTarget } from './system.js';

export const ninjaLine = (buildEnv: BuildEnvironment, words: string[]): string =>
  `cd ${quote(buildEnv.build)} && ninja -j "$CPPMEND_JOBS" ${shellLine(words)}`;

interface BuildGraph {
  /** The absolute path of each node that is a file. The others are commands with several inputs or outputs. */
  files: Map<string, string>;
  edges: { from: string; to: string; orderOnly: boolean }[];
}

async function readGraph(buildEnv: BuildEnvironment, goals: string[]): Promise<BuildGraph> {
  const file = `${buildEnv.tools}/graph.dot`;
  await buildEnv.run('build', `${ninjaLine(buildEnv, ['-t', 'graph', ...goals])} >${quote(file)}`);
  const text = buildEnv.read(file);
  const nodes = [...text.matchAll(/^"(\w+)" \[label="(.*)"\]$/gm)];
  return {
    files: new Map(nodes.map(([, id = '', path = '']) => [id, posix.resolve(buildEnv.build, path)])),
    edges: [...text.matchAll(/^"(\w+)" -> "(\w+)"(.*)/gm)].map(([, from = '', to = '', style = '']) => ({
      from,
      to,
      orderOnly: style.includes('dotted'),
    })),
  };
}

/** The files that could not be brought up to date, because a command that they wait for failed. */
async function outdatedBy(buildEnv: BuildEnvironment, goals: string[], log: string): Promise<Set<string>> {
  const failures = [...log.matchAll(/^FAILED: (?:\[code=\d+\] )?(.*)/gm)]
    .map(([, outputs = '']) => ` ${outputs} `)
    .join('');
  const { files, edges } = await readGraph(buildEnv, goals);
  const users = groupBy(edges, ({ from }) => from);
  const failed = [...files].filter(([, path]) => failures.includes(` ${posix.relative(buildEnv.build, path)} `));
  const reached = new Set(failed.map(([id]) => id));
  for (const id of reached) for (const { to } of users.get(id) ?? []) reached.add(to);
  return new Set([...reached].flatMap((id) => files.get(id) ?? []));
}

/** Removes what the broken targets made earlier, so that no test runs old code. */
export function failedBuild(buildEnv: BuildEnvironment, broken: BuildTarget[], log: string): BuildOutcome {
  for (const { artifact } of broken) if (artifact) buildEnv.remove(artifact);
  return { built: false, brokenTargets: broken.map(({ name }) => name), log };
}

/**
 * A broken header fails every file that includes it. So Ninja stops after this many failures, and is restarted only if
 * a wanted target can still be built.
 */
const FIRST_FAILURES = 8;

/** Builds `goals` and goes on past errors, for as long as any of the targets that matter can still be built. */
export async function buildWithNinja(
  buildEnv: BuildEnvironment,
  goals: string[],
  targets: BuildTarget[],
  failures = FIRST_FAILURES,
): Promise<BuildOutcome> {
  const outcome = await buildEnv.run('build', ninjaLine(buildEnv, ['-k', String(failures), ...goals]));
  // Ninja repeats each failed command, which is long and says nothing that the error does not.
  const log = logOf(outcome).replace(/^(FAILED: .*\n).*\n/gm, '$1');
  if (outcome.exitCode === 0) return { built: true, brokenTargets: [], log };
  const outdated = outcome.exitCode === null ? new Set() : await outdatedBy(buildEnv, goals, log);
  // After a cap, or an error in the build files, there is no telling what is up to date.
  const isBroken = ({ artifact, objects = [] }: BuildTarget): boolean =>
    (artifact ? [artifact] : objects).some((path) => outdated.size === 0 || outdated.has(path));
  const asked = targets.filter(
    ({ name, artifact = name }) => goals.includes(name) || goals.includes(buildEnv.shortName(artifact)),
  );
  const stoppedEarly = failures > 0 && (log.match(/^FAILED: /gm)?.length ?? 0) >= failures;
  if (stoppedEarly && (asked.length === 0 || !asked.every(isBroken)))
    return buildWithNinja(buildEnv, goals, targets, 0);
  return failedBuild(buildEnv, targets.filter(isBroken), log);
}

export async function ninjaGeneratorInputs(buildEnv: BuildEnvironment): Promise<Map<string, string[]>> {
  const { files, edges } = await readGraph(buildEnv, []);
  const inputs = groupBy(
    edges.filter(({ orderOnly }) => !orderOnly),
    ({ to }) => to,
  );
  const filesBefore = (id: string): string[] =>
    (inputs.get(id) ?? []).flatMap(({ from }) => files.get(from) ?? filesBefore(from));
  return new Map([...files].map(([id, path]) => [path, filesBefore(id)]));
}

/**
 * The outputs of the build's custom commands, as Ninja names them. Listing them is slow in a large build, so the list
 * is cached.
 */
async function ninjaOutputs(buildEnv: BuildEnvironment): Promise<string[]> {
  const file = `${buildEnv.tools}/outputs`;
  const timeOf = (path: string): number => buildEnv.stat(path)?.mtimeMs ?? 0;
  if (timeOf(file) <= timeOf(`${buildEnv.build}/build.ninja`))
    await buildEnv.run(
      'build',
      `${ninjaLine(buildEnv, ['-t', 'targets', 'all'])} | grep CUSTOM_COMMAND >${quote(file)}`,
    );
  return buildEnv.read(file).match(/^.*(?=: \w+$)/gm) ?? [];
}

export async function generateWithNinja(buildEnv: BuildEnvironment, paths: string[]): Promise<boolean> {
  if (paths.length === 0) return false;
  const isWanted = (output: string): boolean =>
    paths.some((path) => buildEnv.absolute(output, buildEnv.build).endsWith(posix.join('/', path)));
  const goals = (await ninjaOutputs(buildEnv)).filter(isWanted);
  if (goals.length === 0) return false;
  const times = (): string =>
    goals.map((goal) => buildEnv.stat(buildEnv.absolute(goal, buildEnv.build))?.mtimeMs).join();
  const before = times();
  const outcome = await buildEnv.run('build', ninjaLine(buildEnv, ['-k', '0', ...goals]));
  if (outcome.exitCode !== 0) buildEnv.note(`A header could not be generated:\n${lastLines(logOf(outcome))}`);
  return times() !== before;
}
