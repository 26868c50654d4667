import { jobArguments, jobFields } from '../../dist/mcp/jobs.js';
import { pageArguments, placeArguments } from '../../dist/tools/arguments.js';
import { symbolSchema } from '../../dist/tools/results/symbol.js';
import { confinementFields, hintFields } from '../../dist/tools/invoke.js';
import { RESULT_CHARACTERS } from '../../dist/tools/paging.js';
import { TOOLS } from '../../dist/tools/registry.js';
import { table } from './table.js';

const EFFECTS = { reads: 'Changes nothing.', edits: 'Changes files.', runs: 'Runs code in the sandbox.' };

function section(tool) {
  const traits = [
    EFFECTS[tool.effect],
    tool.pageSize && `Its [lists](#lists) hold ${tool.pageSize} items by default.`,
    tool.long && 'It can become a [job](#long-work).',
  ];
  const parts = [tool.description, tool.details, traits.filter(Boolean).join(' ')].filter(Boolean);
  return [
    `## ${tool.name}`,
    ...parts,
    table('Argument', tool.input, 'input'),
    table('Field', tool.output.shape, 'output'),
  ];
}

export const toolsPage = `${[
  '# Tools',
  '<!-- `npm run docs` writes this page from src/tools/. -->',
  [
    '| Tool | For |',
    '|---|---|',
    ...TOOLS.map(({ name, title }) => `| [${name}](#${name.toLowerCase()}) | ${title} |`),
  ].join('\n'),
  'Every result comes twice, as `structuredContent` and as compact text, and each is complete alone. Under `serve --results text`, only the text is sent. A failure is `isError`, with the cause and what to try. Finding nothing is no failure. A `?` marks what may be absent.',
  '## Shared by all',
  table('Argument', placeArguments, 'input'),
  'Without `workspace`, queries read the root and `ApplyPatch` edits it, while commands run in a copy kept in step with it. `root` is needed only where the server has several.',
  table('Field', hintFields, 'output'),
  'An argument that is `null` counts as absent. A file may be named by its path from the root or by its absolute path, with `/` or `\\`.',
  '### Lists',
  table('Argument', pageArguments, 'input'),
  `A result has \`nextCursor\` while any of its lists goes on, a nested one too; an item then comes again with the rest of its nested lists. A page shrinks to fit ${RESULT_CHARACTERS.toLocaleString('en')} characters, unless \`limit\` asks for more than the default. A cursor is refused if an edit has changed the list before it, since the next page would skip or repeat items.`,
  '### Long work',
  'A call answers within 45 seconds. If the work is unfinished, the result holds the fields below instead of its own. `cppmend call` waits to the end.',
  table('Argument', jobArguments, 'input'),
  table('Field', jobFields, 'output'),
  '### Without a sandbox',
  'Under `--unconfined`, every result of a tool that runs code starts with a warning and has this field.',
  table('Field', confinementFields, 'output'),
  '### Symbol',
  table('Field', symbolSchema.shape, 'output'),
  ...TOOLS.flatMap(section),
].join('\n\n')}\n`;
