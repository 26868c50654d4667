// compile.sh takes -Werror out, since old code warns on a new compiler. This finds what it would have refused.
import { posix } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { BuildEnvironment } from '../building/environment.js';
import { readCompilers } from '../diagnostics/readers/compiler.js';
import { type CompilerRecord, readRecords, unitsOf } from './records.js';
import { commandFor, replay } from './replay.js';

export interface Warning {
  file: string;
  line: number;
  message: string;
  /** The same for a warning that has only moved, or has become an error. */
  key: string;
}

function warningsIn(buildEnv: BuildEnvironment, folder: string, output: string, level: string): Warning[] {
  return [...readCompilers(stripVTControlCharacters(output))].flatMap(({ severity, message, frames: [place] }) => {
    if (severity !== level || !place) return [];
    const file = buildEnv.nameOf(posix.resolve(folder, place.file));
    const code = buildEnv.read(file).split('\n')[place.line - 1]?.replace(/\s+/g, '') ?? '';
    return { file, line: place.line, message, key: [file, message.replace(/ \[-[^[]*\]$/, ''), code].join('\n') };
  });
}

const distinct = (warnings: Warning[]): Warning[] => [
  ...new Map(warnings.map((warning) => [`${warning.line} ${warning.key}`, warning])).values(),
];

function recordedWarnings(buildEnv: BuildEnvironment): { record: CompilerRecord; warnings: Warning[] }[] {
  return readRecords(buildEnv)
    .filter(({ path, succeeded }) => succeeded && buildEnv.stat(`${path}.strict`))
    .map((record) => ({
      record,
      warnings: warningsIn(buildEnv, record.folder, buildEnv.read(`${record.path}.stderr`), 'warning'),
    }));
}

/** The warnings of the commands that had -Werror or a similar flag before compile.sh removed it. */
export function strictWarnings(buildEnv: BuildEnvironment): Warning[] {
  return distinct(recordedWarnings(buildEnv).flatMap(({ warnings }) => warnings));
}

/** Those of `suspects` that are errors under the project's own flags. Only the compiler knows, so it is asked. */
export async function fatalAmong(buildEnv: BuildEnvironment, suspects: Warning[]): Promise<Warning[]> {
  const keys = new Set(suspects.map(({ key }) => key));
  const recorded = recordedWarnings(buildEnv).filter(({ warnings }) => warnings.some(({ key }) => keys.has(key)));
  // A warning in a header comes from every unit that includes it, and one unit for each set of flags will do.
  const asked = new Set<string>();
  const commands = recorded.flatMap(({ record, warnings }) => {
    const words = buildEnv.read(`${record.path}.strict`).split('\0').slice(0, -1);
    const flags = words.filter((word) => /^-(W|pedantic)/.test(word)).join();
    const questions = warnings.filter(({ key }) => keys.has(key)).map(({ key }) => `${flags} ${key}`);
    if (questions.every((question) => asked.has(question))) return [];
    for (const question of questions) asked.add(question);
    return unitsOf([record]).map((unit) => commandFor(unit, ['-c', '-o', '/dev/null'], words));
  });
  const errors = await replay(buildEnv, commands, (output, index) =>
    warningsIn(buildEnv, commands[index]?.folder ?? '', output, 'error'),
  );
  return distinct(errors.flat().filter(({ key }) => keys.has(key)));
}
