import { z } from 'zod';
import { append } from '../../support/collections.js';
import { UserError } from '../../support/errors.js';
import { count } from '../../support/text.js';
import type { RenameDecider, RenamePlan, RenameProblem } from '../../sema/answers.js';
import type { CodeSymbol } from '../../sema/model.js';
import type { SpanEdit } from '../../workspace/patch/edit.js';
import { excerpt } from '../results/excerpt.js';
import { pathInTree } from '../index-access/file-argument.js';
import { type IndexedTree, withIndex } from '../index-access/indexed.js';
import { ambiguousName, requireSymbols } from '../index-access/symbol-argument.js';
import { nameArgument } from '../results/similar-names.js';
import { firstOf, skippedNote } from '../results/notes.js';
import { splitSourceLines } from '../results/source.js';
import { requireComplete, spanEdit, treeBeforeEdit } from './span-edit.js';
import { nameOf } from '../results/symbol.js';
import { applyAndReport, patchOutput, patchText } from './patch-result.js';
import { defineTool } from '../tool.js';

const PROBLEMS_SHOWN = 40;
const LEFT_SHOWN = 30;
const IDENTIFIER = /^[\p{ID_Start}_][\p{ID_Continue}]*$/u;

const placesArgument = z.array(z.string().trim().min(1).max(4200)).max(5000).optional();

const output = patchOutput.extend({
  left: z
    .array(z.object({ file: z.string(), line: z.int(), text: z.string() }))
    .optional()
    .describe('The first few lines of source files in which a comment or a string still has the old name'),
  leftCount: z.int().optional().describe('How many such lines there are'),
});

type UnchangedLines = NonNullable<z.output<typeof output>['left']>;

const lastPart = ({ qualifiedName }: CodeSymbol): string => qualifiedName.split('::').at(-1) ?? '';

/** One symbol, or the overloads of one name. A constructor or a destructor stands for its class. */
function symbolsToRename({ semantics }: IndexedTree, name: string, found: readonly CodeSymbol[]): CodeSymbol[] {
  const symbols = found.flatMap((symbol) => semantics.classOfConstructor(symbol) ?? symbol);
  const [group = [], ...others] = semantics.groupByRelation(symbols);
  // The overriders of a method are renamed with it, so they do not make its name ambiguous.
  const family = new Set(
    others.length > 0 ? group.flatMap((symbol) => semantics.overrideFamily(symbol)).map(({ id }) => id) : [],
  );
  if (others.flat().some(({ id }) => !family.has(id)))
    throw ambiguousName(
      name,
      [group, ...others].flatMap((each) => each.slice(0, 1)),
    );
  const unnamed = group.find((symbol) => symbol.kind === 'test' || !IDENTIFIER.test(lastPart(symbol)));
  if (unnamed)
    throw new UserError(
      `${nameOf(unnamed)} is an operator or a test case, whose name is not an identifier.`,
      'Use ApplyPatch.',
    );
  return group;
}

function problemLines({ view }: IndexedTree, problems: readonly RenameProblem[]): string {
  const byLine = [...new Map(problems.map((problem) => [`${problem.file}:${problem.line}`, problem]))];
  const shown = byLine.slice(0, PROBLEMS_SHOWN).map(([place, { file, line, reason }]) => {
    const text = splitSourceLines(view.text(file) ?? '')[line - 1] ?? '';
    return `${place}: ${excerpt(text)}  (${reason})`;
  });
  return [...shown, ...(byLine.length > shown.length ? [`… and ${byLine.length - shown.length} more`] : [])].join('\n');
}

/**
 * Each of the places is `FILE:LINE`, a file or a folder. The most specific one that contains a line decides for that
 * line.
 */
function decider(code: IndexedTree, root: string, accept: string[], reject: string[]): RenameDecider {
  const decisions = new Map<string, boolean>();
  for (const [given, isAccepted] of [
    ...accept.map((each) => [each, true] as const),
    ...reject.map((each) => [each, false] as const),
  ]) {
    const place = pathInTree(given, root, code.view.folder).replace(/^\.(?:\/|$)|\/+$/g, '');
    if (decisions.get(place) === !isAccepted)
      throw new UserError(`${given} is in both \`accept\` and \`reject\`.`, 'Keep it in one.');
    decisions.set(place, isAccepted);
  }
  return ({ file, line }) => {
    const folders = file.split('/').map((_, depth, parts) => parts.slice(0, depth).join('/'));
    return [`${file}:${line}`, file, ...folders.toReversed()]
      .map((place) => decisions.get(place))
      .find((decision) => decision !== undefined);
  };
}

function checkPlan(code: IndexedTree, title: string, { obstacles, undecided }: RenamePlan): void {
  if (obstacles.length > 0)
    throw new UserError(
      `${title} is not renamed:\n${problemLines(code, obstacles)}\n`,
      'Choose another name, or make the change with ApplyPatch.',
    );
  if (undecided.length === 0) return;
  throw new UserError(
    `${title} is not renamed, because these lines are undecided:\n${problemLines(code, undecided)}\n`,
    'Call again with each FILE:LINE, or its file or folder, in `accept` to rename it or in `reject` to leave it.',
  );
}

async function prepare(
  code: IndexedTree,
  root: string,
  { name, newName, accept = [], reject = [] }: { name: string; newName: string; accept?: string[]; reject?: string[] },
): Promise<{ edits: SpanEdit[]; left: UnchangedLines; notes: string[] }> {
  const { identifiersIn, linesQuoting } = await import('../../cpp/identifiers.js');
  return code.compute(() => {
    const { view, semantics } = code;
    const symbols = symbolsToRename(code, name, requireSymbols(code, root, name));
    const [first] = symbols;
    const oldName = first ? lastPart(first) : '';
    if (!first || oldName === newName)
      throw new UserError(`${oldName} has that name already.`, 'Give another `newName`.');
    const decide = decider(code, root, accept, reject);
    const plan = semantics.planRename(symbols, newName, decide);
    requireComplete(code);
    checkPlan(code, nameOf(first), plan);

    const byFile = new Map<string, string[]>();
    for (const edit of plan.edits) append(byFile, edit.file, `${edit.line} ${edit.nth ?? 0}`);
    const textOf = (file: string): string => view.unparsedTexts().get(file) ?? view.text(file) ?? '';
    const edits = [...byFile.keys()].sort().map((file) => {
      const wanted = new Set(byFile.get(file));
      const spans = identifiersIn(textOf(file), oldName)
        .filter(({ spelling: { line, nth = 0 } }) => wanted.has(`${line} ${nth}`))
        .map(({ offset }) => ({ from: offset, to: offset + oldName.length, text: newName }));
      return spanEdit(code, file, spans);
    });
    const left = [...view.files(), ...view.unparsedTexts().keys()].flatMap((file) => {
      const text = textOf(file);
      const lines = text.includes(oldName) ? splitSourceLines(text) : [];
      return (lines.length > 0 ? linesQuoting(text, oldName) : []).map((line) => {
        const whole = lines[line - 1] ?? '';
        return { file, line, text: excerpt(whole, whole.indexOf(oldName)) };
      });
    });
    const overloads =
      symbols.length > 1 &&
      `The name covers ${symbols.length} overloads or versions, and all are renamed: ${firstOf(symbols.map(({ file, line }) => `${file}:${line}`))}.`;
    // The files that change are the likeliest to hold comments about this symbol.
    left.sort((a, b) => Number(byFile.has(b.file)) - Number(byFile.has(a.file)));
    return { edits, left, notes: [overloads, skippedNote(view)].filter((note) => typeof note === 'string') };
  });
}

export default defineTool({
  name: 'RenameSymbol',
  title: 'Rename',
  description: "Rename a symbol and its uses in the user's files, or a workspace's.",
  details:
    "It renames declarations, definitions, friend declarations, constructors and every use, in all `#if` branches. A virtual method is renamed together with the methods that it overrides and those that override it. Comments and strings are not changed, but the result lists those that hold the old name. If it can't decide whether some lines refer to the symbol, it refuses and lists them: call it again with each of those lines in `accept` or `reject`. [References and renaming](references.md) says when it refuses.",
  effect: 'edits',
  input: {
    name: nameArgument.meta({ details: "The symbol's name, its id, or `FILE:LINE`" }),
    newName: z.string().trim().min(1).max(200).meta({ details: 'The new identifier, without any `::`' }),
    accept: placesArgument.meta({
      details: 'The undecided lines to rename, each given as `FILE:LINE`, a file or a folder',
    }),
    reject: placesArgument.meta({ details: 'The undecided lines to leave as they are, given in the same way' }),
    dryRun: z.boolean().optional(),
  },
  output,

  async run({ dryRun = false, ...input }, context) {
    const { isReserved } = await import('../../sema/rename/conflicts.js');
    if (!IDENTIFIER.test(input.newName) || isReserved(input.newName))
      throw new UserError(
        `"${input.newName}" can't be a name in C++.`,
        'Give an identifier that is not a keyword, without any `::`.',
      );
    const { edits, left, notes } = await withIndex(await treeBeforeEdit(context), (code) =>
      prepare(code, context.project.root, input),
    );
    const listed = left.length > 0 ? { left: left.slice(0, LEFT_SHOWN), leftCount: left.length } : {};
    return {
      ...(await applyAndReport(context, edits, dryRun, { notes, reserved: JSON.stringify(listed).length })),
      ...listed,
    };
  },

  text({ left = [], leftCount = 0, ...result }) {
    const heading = `The old name is left in comments and strings on ${count(leftCount, 'line')}${leftCount > left.length ? `, of which these are the first. SearchText finds them all` : ''}:`;
    return [
      patchText(result).trimEnd(),
      ...(leftCount > 0 ? [heading] : []),
      ...left.map(({ file, line, text }) => `${file}:${line}: ${text}`),
    ].join('\n');
  },
});
