import { posix } from 'node:path';
import { split } from 'shlex';
import { z } from 'zod';
import { groupBy } from '../../support/collections.js';
import { parseJson } from '../../support/json.js';
import type { ConfiguredBuild } from '../configuring/configure.js';
import { type CompilerInvocation, readRecords, unitsOf } from './records.js';

const databaseSchema = z.array(z.object({ directory: z.string(), command: z.string(), file: z.string() }));

/** The folder for the records of a dry run, which logs compiler commands without running them. */
export const dryFolder = ({ context }: ConfiguredBuild): string => `${context.buildEnv.tools}/dry`;

/**
 * For each source, by its absolute path, the commands that compile it. They are parsed lazily, as few are ever read.
 */
export type CompileCommands = Map<string, () => CompilerInvocation[]>;

/** From compile_commands.json or, for an in-source build, from the commands that compile.sh recorded. */
export function compileCommandsOf(configured: ConfiguredBuild): CompileCommands {
  const { buildEnv } = configured.context;
  if (configured.system.inSource) {
    const units = unitsOf([...readRecords(buildEnv, dryFolder(configured)), ...readRecords(buildEnv)]);
    const bySource = groupBy(units, ({ source }) => source);
    return new Map([...bySource].map(([source, own]) => [source, () => own.map(({ record }) => record)]));
  }
  const text = buildEnv.read(`${buildEnv.build}/compile_commands.json`) || '[]';
  const entries = parseJson(text, databaseSchema, 'compile_commands.json');
  return new Map(
    [...groupBy(entries, ({ directory, file }) => posix.resolve(directory, file))].map(([source, own]) => [
      source,
      () => own.map(({ directory, command }) => ({ folder: directory, words: split(command) })),
    ]),
  );
}
