import { z } from 'zod';
import { UserError } from '../../support/errors.js';
import { applyAndReport, patchOutput, patchText } from './patch-result.js';
import { defineTool } from '../tool.js';

const LARGEST_PATCH = 16_000_000;
const MOST_EDITS = 1000;

export default defineTool({
  name: 'ApplyPatch',
  title: 'Edit files',
  description:
    "Edit the user's files, or a workspace's (created on first use); all edits apply or none. Give `edits` (by `symbol`, or by a search that matches one place; an empty search creates the file) or `patch`: a unified diff, a *** Begin Patch envelope or SEARCH/REPLACE blocks.",
  details:
    "Without `workspace` it edits ROOT. It tolerates wrong line numbers and differences in whitespace, but it refuses an edit whose quoted text matches two places. An entry of `edits` that has `symbol` replaces that symbol's definition. If the entry also has `insert`, it adds the text before or after the symbol instead. [Editing](editing.md) has the formats and the guarantees.",
  effect: 'edits',
  input: {
    patch: z.string().max(LARGEST_PATCH).optional(),
    edits: z
      .array(
        z.strictObject({
          file: z.string().optional(),
          search: z.string().optional(),
          symbol: z.string().trim().max(2000).optional(),
          insert: z.enum(['before', 'after']).optional(),
          replace: z.string(),
        }),
      )
      .max(MOST_EDITS)
      .optional()
      .meta({
        details:
          'A list of edits, instead of `patch`. Each one replaces either the single place in `file` that matches `search`, or a whole `symbol`, with `replace`',
      }),
    dryRun: z.boolean().optional(),
  },
  output: patchOutput,

  async run({ patch, edits = [], dryRun = false }, context) {
    if (Boolean(patch) === edits.length > 0) {
      const cause = patch ? 'Both `patch` and `edits` were given.' : 'There is nothing to apply: the patch is empty.';
      throw new UserError(cause, 'Give either `patch` or `edits`.');
    }
    const { patchRequestOf } = await import('./symbol-edits.js');
    return applyAndReport(context, patch || (await patchRequestOf(context, edits)), dryRun);
  },

  text: patchText,
});
