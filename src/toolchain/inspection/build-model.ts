// What a build was seen to compile, as plain data that outlives its folder.
import { digest } from '../../support/digest.js';
import { append } from '../../support/collections.js';
import { readRecords, unitsOf } from '../compiler/records.js';
import type { ConfiguredBuild } from '../configuring/configure.js';
import type { BuildTarget } from '../systems/system.js';

/** A macro's name, and the rest of its definition. */
export type MacroDefine = [name: string, definition: string];

/** Paths are relative to ROOT, except that those in the build folder are absolute. */
export interface BuildModel {
  targets: Pick<BuildTarget, 'name' | 'kind' | 'sources' | 'dependencies' | 'isTest' | 'onlyForTests'>[];
  /** The sources of each library that a Makefile has a rule for. Make does not list libraries as targets. */
  archives: string[][];
  /** The translation units that compiled. `command` is a digest, and `macros` are those of the command line. */
  units: { source: string; output: string; command: string; macros: MacroDefine[] }[];
  /** For each file that the compiler read, the indexes of the units that it was read for. */
  readers: [file: string, units: number[]][];
  /** The files in `readers` that the build generated. `content` is a digest. */
  generated: { file: string; content: string; macros: MacroDefine[] }[];
}

export const EMPTY_MODEL: BuildModel = { targets: [], archives: [], units: [], readers: [], generated: [] };

const LIBRARY = /\.(a|so[.\d]*|dylib)$/;

const macrosOfCommand = (words: string[]): MacroDefine[] =>
  words.flatMap((word, at): MacroDefine[] => {
    const [, name, definition = ''] =
      /^-[DU](\w+)(.*)/s.exec(/^-[DU]$/.test(word) ? word + (words[at + 1] ?? '') : word) ?? [];
    return name ? [[name, word.startsWith('-U') ? 'undefined' : definition]] : [];
  });

/** Constants count too, since a generated header may hold its values in either form. */
const macrosOfFile = (text: string): MacroDefine[] =>
  [...text.matchAll(/^[ \t]*#[ \t]*define[ \t]+(\w+)(.*)|\b(\w+)(?:\[\d*\])?[ \t]*(=[^;,]*)/gm)].map(
    ([, macro, definition, constant = '', value = '']) => [macro ?? constant, definition ?? value],
  );

export async function buildModelOf({ context: { buildEnv }, driver }: ConfiguredBuild): Promise<BuildModel> {
  const units = unitsOf(readRecords(buildEnv).filter(({ succeeded }) => succeeded));
  const readers = new Map<string, number[]>();
  for (const [index, { record }] of units.entries()) {
    for (const path of record.inputs) append(readers, buildEnv.nameOf(path), index);
  }
  const own = new Set(buildEnv.files);
  const rules = driver.knowsAllTargets ? [] : [...((await driver.generatorInputs?.()) ?? [])];
  const sourcesAmong = (parts: string[]): string[] =>
    units.flatMap(({ source, record }) =>
      parts.includes(record.output) || parts.includes(source) ? buildEnv.nameOf(source) : [],
    );
  return {
    targets: driver.targets().map(({ name, kind, sources, dependencies, isTest, onlyForTests }) => {
      return { name, kind, sources, dependencies, isTest, onlyForTests };
    }),
    archives: rules.flatMap(([goal, parts]) => (LIBRARY.test(goal) ? [sourcesAmong(parts)] : [])),
    units: units.map(({ source, record: { output, words } }) => ({
      source: buildEnv.nameOf(source),
      output,
      command: digest(words.join('\0')),
      macros: macrosOfCommand(words),
    })),
    readers: [...readers],
    generated: [...readers.keys()]
      .filter((file) => !own.has(file) && !file.startsWith(buildEnv.tools))
      .map((file) => ({ file, text: buildEnv.read(file) }))
      .map(({ file, text }) => ({ file, content: digest(text), macros: macrosOfFile(text) })),
  };
}

/** The units that are one of these files, or that include one. */
export function unitsReading({ units, readers }: BuildModel, files: string[]): BuildModel['units'] {
  const wanted = new Set(files);
  const indexes = new Set(readers.flatMap(([file, own]) => (wanted.has(file) ? own : [])));
  return units.filter((_, index) => indexes.has(index));
}
