// Runs recorded compiler commands again, to ask the compiler something about the very same compilation.
import { posix } from 'node:path';
import { quote } from '../../sandbox/shell.js';
import { type BuildEnvironment, shellLine } from '../building/environment.js';
import { type CompilerInvocation, sourceWords } from './records.js';

/** A preprocessed unit takes megabytes of disk until it is read. */
const BATCH = 64;

/** A unit's command without its outputs and its other units, and with `flags`, which say what to do instead. */
export function commandFor(
  { source, record }: { source: string; record: CompilerInvocation },
  flags: string[],
  words = record.words,
): CompilerInvocation {
  const { folder } = record;
  const others = new Set(sourceWords(words).filter((at) => posix.resolve(folder, words[at] ?? '') !== source));
  const isOutput = (word: string, at: number): boolean =>
    /^-(c$|o|M|Wp,-M)/.test(word) || /^-(o|M[FTQ])$/.test(words[at - 1] ?? '');
  // Clang refuses a precompiled header once one of its files has been written to.
  const precompiled = words.indexOf('-include-pch');
  const isKept = (word: string, at: number): boolean =>
    !others.has(at) && !isOutput(word, at) && (precompiled < 0 || at < precompiled - 1 || at > precompiled + 2);
  return { folder, words: [...words.filter(isKept), ...flags] };
}

/** Runs the commands side by side. `read` gets what each printed in turn, so that only one output is in memory. */
export async function replay<T>(
  buildEnv: BuildEnvironment,
  commands: CompilerInvocation[],
  read: (output: string, index: number) => T,
): Promise<T[]> {
  if (commands.length > BATCH) {
    const first = await replay(buildEnv, commands.slice(0, BATCH), read);
    return [...first, ...(await replay(buildEnv, commands.slice(BATCH), (output, at) => read(output, at + BATCH)))];
  }
  if (commands.length === 0) return [];
  const folder = `${buildEnv.tools}/replay`;
  buildEnv.remove(folder);
  for (const [index, command] of commands.entries()) {
    const line = `cd ${quote(command.folder)} && ${shellLine(command.words)} >${quote(`${folder}/${index}.out`)} 2>&1`;
    buildEnv.write(`${folder}/${index}.sh`, `${line}\nexit 0`);
  }
  // The recorded commands already include the flags that the wrappers add, so the wrappers are taken off PATH.
  await buildEnv.run('build', `PATH=\${PATH#*:}; cd ${quote(folder)} && ls | xargs -n 1 -P "$CPPMEND_JOBS" bash`);
  const results = commands.map((_, index) => read(buildEnv.read(`${folder}/${index}.out`), index));
  buildEnv.remove(folder);
  return results;
}
