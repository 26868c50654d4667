import { lutimes } from '../../support/file-system.js';
import { atEntry } from '../../workspace/files.js';
import { isTranslationUnit } from '../../workspace/file-kinds.js';
import type { BuildEnvironment } from '../building/environment.js';
import { changeTimes, type CompilerRecord, readRecords } from './records.js';

/** Updates the files' times, so that any build system compiles them again. */
export function touch(buildEnv: BuildEnvironment, paths: string[], milliseconds = Date.now()): void {
  const now = new Date(milliseconds);
  for (const path of new Set(paths)) {
    const hostPath = buildEnv.stat(path) && buildEnv.onHost(path);
    if (hostPath) atEntry(...hostPath, (entry) => lutimes(entry, now, now));
  }
}

export const linksProgram = ({ links, words }: CompilerRecord): boolean =>
  links && !words.some((word) => ['-shared', '-dynamiclib', '-r'].includes(word));

/** libtool keeps the real program in `.libs`, behind the script that Make knows. */
export const withoutLibtool = (path: string): string => path.replace(/\/\.libs\/(?:lt-)?(?=[^/]+$)/, '/');

/**
 * Hand-written Makefiles seldom know which headers an object needs, or which libraries a program does. So the sources
 * of outdated objects are touched, and the programs that may hold them removed: a failed build then leaves none to run.
 */
export function discardOutdated(buildEnv: BuildEnvironment): void {
  const records = readRecords(buildEnv);
  const changedAt = changeTimes(buildEnv);
  const outdated = records.filter(
    ({ succeeded, inputs, startedMs }) => !succeeded || inputs.some((path) => changedAt(path) > startedMs),
  );
  if (outdated.length === 0) return;
  touch(
    buildEnv,
    outdated.flatMap(({ inputs }) => inputs.filter(isTranslationUnit)),
  );
  const linksObjects = ({ words }: CompilerRecord): boolean => words.some((word) => /\.(o|a|obj)$|^-L/.test(word));
  for (const record of new Set([
    ...outdated,
    ...records.filter((other) => linksProgram(other) && linksObjects(other)),
  ])) {
    const outputs = linksProgram(record) ? [record.output, withoutLibtool(record.output)] : [];
    for (const path of [...outputs, `${record.path}.args`, `${record.path}.deps`]) buildEnv.remove(path);
  }
}
