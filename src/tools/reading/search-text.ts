import { z } from 'zod';
import { UserError } from '../../support/errors.js';
import type { TreeView } from '../../index/model.js';
import { filesUnder, pathInTree } from '../index-access/file-argument.js';
import { withIndex } from '../index-access/indexed.js';
import { groupedLines, lineSchema, showLine } from '../results/lines.js';
import { nearestField, similarTo } from '../results/similar-names.js';
import { firstOf, indexNotes, notesField, resultText, pageCountLine, totalField } from '../results/notes.js';
import { shortened } from '../results/symbol.js';
import type { TextMatches, TextSearch } from './text-search.js';
import type { Window } from '../paging.js';
import { defineTool } from '../tool.js';

const SEARCH_SECONDS = 15;
/**
 * How long to wait for the index's scan. It supplies each line's symbol and sorts generated and vendored files last,
 * but the search works without it.
 */
const SCAN_WAIT_MS = 2000;
const MOST_HITS = 10_000;
const LARGEST_MEGABYTES = 32;
const NEAREST_NAMES = 5;
const UNSCANNED =
  'Every file was searched. The enclosing symbols are not shown, because the code has not been indexed yet.';

const output = z.object({
  matches: z
    .array(lineSchema)
    .describe('The matching lines. Source files come first, and generated and vendored files come last'),
  total: totalField,
  nearest: nearestField,
  notes: notesField,
});

function compile(pattern: string, regex: boolean, ignoreCase: boolean): string | RegExp {
  if (!regex && !ignoreCase) return pattern.replace(/\r\n?/g, '\n');
  try {
    return new RegExp(regex ? pattern : pattern.replace(/[^\w\s]/g, '\\$&'), ignoreCase ? 'i' : '');
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    throw new UserError(
      `The pattern is not a JavaScript regular expression: ${error.message.split(': ').at(-1) ?? ''}.`,
      'Escape its special characters, or leave `regex` out to search for the pattern as plain text.',
    );
  }
}

function ranked(view: TreeView, files: readonly string[]): string[] {
  const rankOf = (file: string): number => (view.origin(file) ? 2 : view.hash(file) === undefined ? 1 : 0);
  return [0, 1, 2].flatMap((rank) => files.filter((file) => rankOf(file) === rank));
}

async function searchIn({ pool }: TreeView, search: TextSearch, cancelled: AbortSignal): Promise<TextMatches> {
  const { SEARCH_TEXT } = await import('./tasks.js');
  const late = AbortSignal.timeout(SEARCH_SECONDS * 1000);
  try {
    return await pool.run(SEARCH_TEXT, search, { signal: AbortSignal.any([cancelled, late]) });
  } catch (error) {
    if (!late.aborted) throw error;
    throw new UserError(
      `The search was stopped after ${SEARCH_SECONDS} seconds.`,
      'Simplify the pattern (a repetition inside a repetition can take for ever), or narrow it with `path`.',
    );
  }
}

export default defineTool({
  name: 'SearchText',
  title: 'Search the text',
  description: "Search all text files for a string or regex, with each hit's enclosing symbol.",
  details: `It searches every text file up to ${LARGEST_MEGABYTES} MB that is not ignored. A regular expression has JavaScript's syntax and is tried on each line. A search stops after ${SEARCH_SECONDS} seconds, and lists the first ${MOST_HITS} lines.`,
  effect: 'reads',
  input: {
    pattern: z.string().min(1).max(10_000),
    regex: z.boolean().default(false),
    ignoreCase: z.boolean().default(false),
    path: z.string().max(1000).optional().describe('File, folder or glob'),
  },
  output,
  pageSize: 40,
  run({ pattern, regex, ignoreCase, path = '' }, context) {
    const compiled = compile(pattern, regex, ignoreCase);
    return withIndex({ ...context, scanWaitMs: SCAN_WAIT_MS }, async (code): Promise<z.output<typeof output>> => {
      const { view } = code;
      const files = ranked(view, filesUnder(view, pathInTree(path, context.project.root, view.folder)));
      const search = {
        folder: view.folder,
        files,
        pattern: compiled,
        mostHits: MOST_HITS,
        largestFile: LARGEST_MEGABYTES << 20,
      };
      const { hits, total, tooLarge } = await searchIn(view, search, context.signal);
      const similar = total === 0 && /^\w+$/.test(pattern) ? similarTo(pattern, view.names()) : [];
      const nearest = similar.slice(0, NEAREST_NAMES).map((name) => shortened(name, 200));
      const notes = [
        total > hits.length
          ? `Only the first ${hits.length} lines are listed. Narrow the pattern or the path.`
          : undefined,
        tooLarge.length > 0 ? `Larger than ${LARGEST_MEGABYTES} MB, so not searched: ${firstOf(tooLarge)}.` : undefined,
      ];
      const page = (window: Window): z.output<typeof output> => {
        const found = { total, ...(total === 0 && { nearest }) };
        const lines = window.take(hits);
        if (view.pending > 0)
          return { matches: lines, ...found, notes: [...notes.filter((note) => note !== undefined), UNSCANNED] };
        view.load(lines.map(({ file }) => file));
        const matches = lines.map((hit) => showLine(code, hit, hit.text));
        return { matches, ...found, ...indexNotes(view, matches, ...notes) };
      };
      return code.compute(() => context.page(page));
    });
  },
  text({ matches, total, nearest = [], notes }) {
    if (total > 0) return resultText([pageCountLine(matches.length, total, 'lines'), ...groupedLines(matches)], notes);
    const next = nearest.length > 0 ? ` Nearest names: ${nearest.join(', ')}` : '';
    return resultText([`No line matches.${next}`], notes);
  },
  hint: ({ total, nearest = [] }) => total + nearest.length === 0 && 'Try a shorter pattern, ignoreCase or regex.',
});
