import { join } from 'node:path';
import { everyPath } from '../../workspace/walk.js';
import { changeTimes, inputsOf, readRecords } from '../compiler/records.js';
import type { ConfiguredBuild } from '../configuring/configure.js';
import { isCpp, isCode, stemOf } from '../../workspace/file-kinds.js';
import type { CompiledChanges } from '../model.js';
import type { BuildEnvironment } from '../building/environment.js';
import { containsInOrder, holdsOldCopy, codeSegments } from './embedded-code.js';

/**
 * A build that bypasses the compiler wrappers, such as Bazel's, still leaves `.d` files. Their paths are relative to
 * the source folder.
 */
function recordsFromDependencyFiles(buildEnv: BuildEnvironment): { startedMs: number; inputs: string[] }[] {
  const { layout, sourceFolder, buildFolder } = buildEnv.location.sandbox;
  const paths = [...everyPath(buildFolder).map((path) => join(layout.build, path)), ...everyPath(sourceFolder)];
  return paths
    .filter((path) => path.endsWith('.d'))
    .map((path) => ({
      startedMs: buildEnv.stat(path)?.mtimeMs ?? 0,
      inputs: inputsOf(buildEnv, path, buildEnv.source),
    }));
}

/** The files that a compiler has read, without an error, since they last changed, and how often. */
function compiledFiles(buildEnv: BuildEnvironment, { system }: ConfiguredBuild): Map<string, number> {
  const changedAt = changeTimes(buildEnv);
  const own = readRecords(buildEnv);
  const records = own.length === 0 && system.name === 'commands' ? recordsFromDependencyFiles(buildEnv) : own;
  const reads = new Map<string, number>();
  for (const { inputs, startedMs } of records) {
    for (const path of inputs) if (changedAt(path) <= startedMs) reads.set(path, (reads.get(path) ?? 0) + 1);
  }
  return reads;
}

/**
 * Finds which of `files` the build has compiled, directly or through a generated file. The files in `changed` may be
 * generated ones too, such as a committed single header.
 */
export async function compilationOf(
  configured: ConfiguredBuild,
  files: string[],
  changed: string[],
): Promise<CompiledChanges> {
  const { buildEnv } = configured.context;
  const compiled = compiledFiles(buildEnv, configured);
  const own = new Set(buildEnv.files.map((file) => buildEnv.absolute(file)));
  const edited = new Set([...files, ...changed].map((file) => buildEnv.absolute(file)));
  const generated = [...compiled.keys()].filter((path) => !own.has(path) || edited.has(path));
  const present = files.filter((file) => buildEnv.stat(file));
  /**
   * Whether the file itself was compiled. It does not count if more units read an outdated amalgamation of it, as
   * happens when only a packaging test compiles the separate sources.
   */
  function isSeen(file: string): boolean {
    const reads = compiled.get(buildEnv.absolute(file));
    if (reads === undefined) return false;
    const preferred = [...compiled].filter(([path, count]) => count > reads && own.has(path));
    const text = buildEnv.read(file);
    return !preferred.some(([path]) => holdsOldCopy(buildEnv.read(path), text));
  }
  const indirect = present.filter((file) => !isSeen(file));
  const inputs = indirect.length > 0 && generated.length > 0 ? await configured.driver.generatorInputs?.() : undefined;
  const texts =
    indirect.length > 0 ? generated.map((path) => ({ path, code: codeSegments(buildEnv.read(path)).join('\n') })) : [];
  const changedAt = changeTimes(buildEnv);

  function generatedFileOf(file: string): string | undefined {
    const isNewer = (path: string): boolean => changedAt(path) >= changedAt(file);
    const hasSameStem = (path: string): boolean => isCode(file) && !isCpp(file) && stemOf(path) === stemOf(file);
    const made = generated.find(
      (path) => isNewer(path) && (inputs?.get(path)?.includes(buildEnv.absolute(file)) === true || hasSameStem(path)),
    );
    const segments = !made && isCode(file) ? codeSegments(buildEnv.read(file)) : [];
    return (
      made ?? texts.find(({ path, code }) => path !== buildEnv.absolute(file) && containsInOrder(code, segments))?.path
    );
  }

  const result: CompiledChanges = { compiled: [], uncompiled: [] };
  for (const file of present) {
    const through = indirect.includes(file) ? generatedFileOf(file) : undefined;
    if (through) result.compiled.push({ file, through: buildEnv.nameOf(through) });
    else if (!indirect.includes(file)) result.compiled.push({ file });
    else if (isCode(file, buildEnv.read(file))) result.uncompiled.push(file);
  }
  return result;
}
