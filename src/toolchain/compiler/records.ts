import { posix } from 'node:path';
import { memoizeByKey } from '../../support/collections.js';
import { isTranslationUnit } from '../../workspace/file-kinds.js';
import type { BuildEnvironment } from '../building/environment.js';

/** A compiler's command line. */
export interface CompilerInvocation {
  folder: string;
  words: string[];
}

/** What compile.sh recorded about the last command that produced one output file. */
export interface CompilerRecord extends CompilerInvocation {
  /** The path of the record's files, without `.args`, `.deps` and the like. */
  path: string;
  links: boolean;
  output: string;
  startedMs: number;
  succeeded: boolean;
  /** Absolute paths of the files that it read, in the copy's two folders. */
  inputs: string[];
}

/** The prerequisites of a dependency file in Make's syntax, as GCC and Clang write it. */
export function readDependencies(text: string): string[] {
  const words = text.replace(/\\\r?\n/g, ' ').match(/(?:\\[ #]|\S)+/g) ?? [];
  return words.filter((word) => !word.endsWith(':')).map((word) => word.replace(/\\([ #])|\$(\$)/g, '$1$2'));
}

export function inputsOf(buildEnv: BuildEnvironment, dependencyFile: string, folder: string): string[] {
  const paths = readDependencies(buildEnv.read(dependencyFile)).map((path) => posix.resolve(folder, path));
  return [...new Set(paths)].filter((path) => buildEnv.onHost(path));
}

/** Reads the records in `top`/records. By default, these are the records of the project's build. */
export function readRecords(buildEnv: BuildEnvironment, top = buildEnv.tools): CompilerRecord[] {
  const names = new Set(buildEnv.list(`${top}/records`));
  return [...names].flatMap((name) => {
    if (!name.endsWith('.args')) return [];
    const stem = name.slice(0, -'.args'.length);
    const path = `${top}/records/${stem}`;
    const [folder, step, output, ...words] = buildEnv.read(`${path}.args`).split('\0').slice(0, -1);
    if (!folder || !output) return [];
    let inputs: string[] | undefined;
    return {
      path,
      folder,
      words,
      links: step === 'link',
      output: posix.resolve(folder, output),
      startedMs: buildEnv.stat(`${path}.args`)?.mtimeMs ?? 0,
      succeeded: names.has(`${stem}.deps`),
      get inputs() {
        return (inputs ??= inputsOf(buildEnv, `${path}.deps`, folder));
      },
    };
  });
}

/** The time of each file's last change, looked up once. A file that has gone counts as just changed. */
export function changeTimes(buildEnv: BuildEnvironment): (path: string) => number {
  return memoizeByKey((path) => buildEnv.stat(path)?.mtimeMs ?? Infinity);
}

/** One translation unit of a command, which may compile several. */
export interface CompiledUnit {
  /** An absolute path. */
  source: string;
  record: CompilerRecord;
}

const TAKES_PATH = /^-(o|M[FTQ]|include)$/;

/** The indexes of a command's words that name its translation units. */
export const sourceWords = (words: string[]): number[] =>
  words.flatMap((word, at) =>
    isTranslationUnit(word) && !word.startsWith('-') && !TAKES_PATH.test(words[at - 1] ?? '') ? at : [],
  );

export function unitsOf(records: CompilerRecord[]): CompiledUnit[] {
  return records.flatMap((record) =>
    sourceWords(record.words).map((at) => ({ source: posix.resolve(record.folder, record.words[at] ?? ''), record })),
  );
}
