// Gives each point of a TAP stream a name that stays the same when other points are added, removed or fail.
import { posix } from 'node:path';
import { memoizeByKey } from '../../support/collections.js';
import { digest } from '../../support/digest.js';
import { projectPath } from '../../sandbox/layout.js';
import { isSourceFile } from '../../workspace/file-kinds.js';
import type { BuildEnvironment } from '../building/environment.js';
import type { Case } from '../frameworks/framework.js';
import { readTap } from '../frameworks/tap.js';
import type { TestCommand } from './test-command.js';
import { caseName, type UnlistedReport } from './unlisted-cases.js';

const DESCRIPTION_CHARACTERS = 160;
/**
 * Marks a comment that explains a failure. It appears only in failing runs, so it must not become part of later points'
 * names.
 */
const EXPLAINS = /\b(fail\w*|errors?|warnings?|expected|actual|got|at|line|not|skip\w*|diff\w*|mismatch\w*)\b/i;

/** The data file that a comment announces: one that the command was given, or else any that the comment ends with. */
function headingFinder(
  buildEnv: BuildEnvironment,
  { words, folder }: TestCommand,
): (comment: string) => string | undefined {
  const fileOf = memoizeByKey((word) => {
    const path = /[./]/.test(word) && projectPath(buildEnv.location.sandbox.layout, word, folder);
    return path && !isSourceFile(path) && buildEnv.files.includes(path) ? path : undefined;
  });
  let given: Set<string | undefined> | undefined;
  let onlyGiven = false;
  return (comment) => {
    const parts = comment.split(/[\s"'`]+/).flatMap((word) => word.replace(/[:,.]+$/, '') || []);
    const at = parts.findLastIndex((word) => fileOf(word));
    if (at < 0 || EXPLAINS.test(parts.toSpliced(at, 1).join(' '))) return undefined;
    const file = fileOf(parts[at] ?? '');
    given ??= new Set(words.slice(1).map(fileOf));
    onlyGiven ||= given.has(file);
    return given.has(file) || (!onlyGiven && at === parts.length - 1) ? file : undefined;
  };
}

/** Undefined if the log is no TAP stream. */
export function readTapCases(
  buildEnv: BuildEnvironment,
  command: TestCommand,
  log: string,
  failed: boolean,
): UnlistedReport | undefined {
  const stream = readTap(log, failed, headingFinder(buildEnv, command));
  if (!stream) return undefined;
  const { source, build } = buildEnv.location.sandbox.layout;
  // Folders are removed from names, since they depend on the machine and on how the file was passed to the command.
  const withoutFolders = (text: string): string =>
    text.replace(/[^\s"'=]+/g, (word) =>
      [source, build, '..'].some((top) => word.startsWith(`${top}/`)) ? posix.basename(word) : word,
    );
  const counts = new Map<string, number>();
  const cases = stream.points.map(({ heading, ...point }): Case => {
    const full = withoutFolders(point.name);
    const own =
      full.length > DESCRIPTION_CHARACTERS
        ? `${full.slice(0, DESCRIPTION_CHARACTERS)}… ${digest(full).slice(0, 8)}`
        : full;
    const name = heading ? `${heading}: ${own}` : caseName(command, own);
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return {
      ...point,
      // A lone point with no description says no more than its command does.
      name:
        stream.points.length === 1 && own === '1' && !heading ? command.name : count > 1 ? `${name} (${count})` : name,
      file: point.file ?? (heading && buildEnv.absolute(heading)),
      message: point.message && withoutFolders(point.message),
    };
  });
  return { cases, fault: stream.fault };
}
