import { z } from 'zod';
import { UserError } from '../../support/errors.js';
import { count } from '../../support/text.js';
import { textOf } from '../../index/text.js';
import { readInside } from '../../workspace/files.js';
import { resolveInside } from '../../workspace/paths.js';
import { fileArgument, missingFile, pathInTree } from '../index-access/file-argument.js';
import { commitSchema, commitText, historyOf } from './history.js';
import { type IndexCaller, type IndexedTree, withIndex } from '../index-access/indexed.js';
import { nameArgument, nearestField, nothingHint, nothingNamed, nothingText } from '../results/similar-names.js';
import { indexNotes, notesField, partialField, resultText } from '../results/notes.js';
import { indexedLines, splitSourceLines } from '../results/source.js';
import { shortened, showSymbol, symbolLine, symbolSchema } from '../results/symbol.js';
import { defineTool } from '../tool.js';

const TEXT_CHARACTERS = 18_000;
const LINE_CHARACTERS = 1000;
/** The limit for a line that is requested by itself. JSON may escape each of its characters as six. */
const LONE_LINE_CHARACTERS = TEXT_CHARACTERS / 6;
const DEFAULT_LINES = 300;
const OTHERS_CHARACTERS = 3000;
/** For the lines and their history together. It leaves room for what JSON escapes in the commits. */
const WITH_HISTORY_CHARACTERS = 23_000;

const output = z.object({
  text: z.string().describe('The lines, each preceded by its number and a tab'),
  file: z.string().optional(),
  startLine: z.int().optional(),
  endLine: z.int().optional().describe('The last line shown'),
  totalLines: z.int().optional().describe('How many lines the file has'),
  nextLine: z
    .int()
    .optional()
    .describe('The first of the requested lines that did not fit. Pass it as `startLine` to read on'),
  symbol: symbolSchema.optional().describe('The symbol that is shown'),
  others: z.array(symbolSchema).optional().describe('The next few symbols that the name matches'),
  commits: z
    .array(commitSchema)
    .optional()
    .describe('With `history`, the last commits that changed these lines, newest first'),
  nearest: nearestField,
  partial: partialField,
  notes: notesField,
});

type ReadCodeResult = z.output<typeof output>;

/** As many of the lines from `startLine` to `wantedEnd` as fit, at most `most`. */
function numbered(
  file: string,
  lines: readonly string[],
  startLine: number,
  wantedEnd: number,
  most = Infinity,
): ReadCodeResult {
  const last = Math.min(wantedEnd, lines.length);
  const width = last === startLine ? LONE_LINE_CHARACTERS : LINE_CHARACTERS;
  const shown: string[] = [];
  let used = 0;
  for (let number = startLine; number <= last && shown.length < most; number++) {
    const line = lines[number - 1] ?? '';
    const rest = line.length > width ? `… [${line.length - width} more characters: SearchText shows any part]` : '';
    const entry = `${number}\t${line.slice(0, width)}${rest}`;
    used += JSON.stringify(entry).length;
    if (used > TEXT_CHARACTERS && shown.length > 0) break;
    shown.push(entry);
  }
  const endLine = startLine + shown.length - 1;
  const text = shown.join('\n');
  return { text, file, startLine, endLine, totalLines: lines.length, ...(endLine < last && { nextLine: endLine + 1 }) };
}

/** Needs no index, so it answers at once while one is being built. */
async function readLines(caller: IndexCaller, given: string, startLine = 1, endLine?: number): Promise<ReadCodeResult> {
  if (endLine !== undefined && endLine < startLine) {
    throw new UserError(`endLine ${endLine} is before startLine ${startLine}.`, 'Swap them, or leave endLine out.');
  }
  const { treeToRead } = await import('../../workspace/workspaces.js');
  const tree = await treeToRead(caller);
  const file = resolveInside(tree.folder, pathInTree(given, caller.project.root, tree.folder));
  const bytes = readInside(tree.folder, file);
  if (!bytes)
    throw missingFile(
      file,
      (await tree.list()).map(({ path }) => path),
    );
  const text = textOf(bytes);
  if (text === undefined)
    throw new UserError(`${file} is a binary file.`, 'Look at it with a command in RunInSandbox.');
  const lines = splitSourceLines(text);
  if (startLine > Math.max(1, lines.length)) {
    throw new UserError(`${file} has only ${count(lines.length, 'line')}.`, 'Give a lower startLine.');
  }
  return numbered(file, lines, startLine, endLine ?? Infinity, endLine === undefined ? DEFAULT_LINES : Infinity);
}

function readSymbol(code: IndexedTree, name: string, within: string | undefined): ReadCodeResult {
  const { view, semantics } = code;
  const [symbol, ...rest] = semantics.find(name, { within });
  if (!symbol) {
    const { nearest, notes } = nothingNamed(code, name, undefined, within);
    return { text: '', nearest, ...(notes && { notes }) };
  }
  // A class's name is its constructors' too, and they are shown with it.
  const rivals = rest.filter(({ qualifiedName }) => !qualifiedName.startsWith(`${symbol.qualifiedName}::`));
  let used = 0;
  const others = rivals
    .slice(0, 10)
    .map((other) => showSymbol(other, view))
    .filter((other) => (used += JSON.stringify(other).length) <= OTHERS_CHARACTERS);
  const left = rivals.length - others.length;
  return {
    ...numbered(symbol.file, indexedLines(view, symbol.file), symbol.startLine, symbol.endLine),
    symbol: showSymbol(symbol, view),
    ...(others.length > 0 && { others }),
    ...indexNotes(view, [symbol], left > 0 ? `${left} more match ${shortened(name, 100)}: qualify it.` : undefined),
  };
}

async function withHistory(caller: IndexCaller, result: ReadCodeResult): Promise<ReadCodeResult> {
  const { file, startLine = 1, endLine = 1 } = result;
  if (file === undefined) return result;
  const { treeToRead } = await import('../../workspace/workspaces.js');
  const bytes = readInside((await treeToRead(caller)).folder, file);
  const lines = splitSourceLines((bytes && textOf(bytes)) ?? '');
  const room = (WITH_HISTORY_CHARACTERS - JSON.stringify(result).length) * 0.8;
  const commits = await historyOf(caller.project.root, { file, lines, startLine, endLine }, room, caller.signal);
  return typeof commits === 'string'
    ? { ...result, notes: [...(result.notes ?? []), commits] }
    : { ...result, commits };
}

export default defineTool({
  name: 'ReadCode',
  title: 'Read code',
  description: "Read numbered lines of any text file, or a symbol's source.",
  details: `Without \`endLine\`, it shows ${DEFAULT_LINES} lines, and \`nextLine\` says where to continue. Given both \`symbol\` and \`file\`, it looks for the symbol in that file. A line longer than ${LINE_CHARACTERS} characters is cut, and the cut is marked. With \`history\`, it adds the last five commits that changed the lines, with their messages, which helps to find the commit behind a regression. It reads no commit later than HEAD.`,
  effect: 'reads',
  input: {
    file: fileArgument.optional(),
    startLine: z.int().min(1).optional(),
    endLine: z.int().min(1).optional(),
    symbol: nameArgument.optional().describe('Name or id, instead of lines'),
    history: z.boolean().optional().describe('Add the last commits to these lines'),
  },
  output,
  async run({ file, startLine, endLine, symbol, history }, context) {
    if (symbol === undefined ? file === undefined : startLine !== undefined || endLine !== undefined) {
      throw new UserError(
        'ReadCode needs either a file or a symbol.',
        'Give `file`, with or without line numbers, or give `symbol` without line numbers.',
      );
    }
    const result = await (symbol === undefined
      ? readLines(context, file ?? '', startLine, endLine)
      : withIndex(context, (code) =>
          readSymbol(code, symbol, file && pathInTree(file, context.project.root, code.view.folder)),
        ));
    return history ? withHistory(context, result) : result;
  },
  text({ text, file, startLine = 0, endLine = 0, totalLines = 0, symbol, others = [], commits = [], ...rest }) {
    if (file === undefined) return nothingText('symbol', rest);
    if (totalLines === 0) return `${file} is empty.`;
    return resultText(
      [
        symbol ? symbolLine(symbol) : `${file}:${startLine}-${endLine} of ${count(totalLines, 'line')}`,
        text,
        others.length > 0 && 'Other symbols with that name:',
        ...others.map((other) => symbolLine(other)),
        ...commits.map(commitText),
      ],
      rest.notes,
    );
  },
  hint: ({ file, nextLine, ...rest }) =>
    nextLine === undefined
      ? nothingHint(rest)
      : `To read on: ReadCode ${JSON.stringify({ file, startLine: nextLine })}`,
});
