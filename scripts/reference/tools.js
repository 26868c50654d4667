import { jobArguments, jobFields } from '../../dist/mcp/jobs.js';
import { pageArguments, placeArguments } from '../../dist/tools/arguments.js';
import { symbolSchema } from '../../dist/tools/results/symbol.js';
import { confinementFields, hintFields } from '../../dist/tools/invoke.js';
import { RESULT_CHARACTERS } from '../../dist/tools/paging.js';
import { TOOLS } from '../../dist/tools/registry.js';
import { argumentMeaning } from '../../dist/roles/roles.js';
import { table } from './table.js';

const EFFECTS = {
  reads: 'This tool changes nothing.',
  edits: 'This tool changes files.',
  runs: 'This tool runs code in the sandbox.',
};

function section(tool) {
  const traits = [
    EFFECTS[tool.effect],
    tool.pageSize && `Its [lists](#lists) hold ${tool.pageSize} items by default.`,
    tool.long && 'A long call becomes a [job](#long-work).',
  ];
  const parts = [tool.description, tool.details, traits.filter(Boolean).join(' ')].filter(Boolean);
  return [
    `## ${tool.name}`,
    ...parts,
    table('Argument', tool.input, 'input', (name) => argumentMeaning(tool.name, name)),
    table('Field', tool.output.shape, 'output'),
  ];
}

export const toolsPage = `${[
  '# Tools',
  '<!-- `npm run docs` writes this page from src/tools/. -->',
  [
    '| Tool | Purpose |',
    '|---|---|',
    ...TOOLS.map(({ name, title }) => `| [${name}](#${name.toLowerCase()}) | ${title} |`),
  ].join('\n'),
  'The server sends every result in two forms, as `structuredContent` and as compact text, and either form is complete without the other. Under `serve --results text`, it sends only the text. A call that fails has `isError` set, and its text gives the cause and what to try. A search that finds nothing does not count as a failure. In the tables, a `?` marks an argument or a field that may be absent.',
  '## Shared by all',
  table('Argument', placeArguments, 'input'),
  'When a call names no `workspace`, queries read the root and `ApplyPatch` edits the root. Commands never run in the root itself, but in a copy that cppmend keeps up to date with it. You need `root` only when the server has several roots.',
  table('Field', hintFields, 'output'),
  'An argument that is `null` counts as absent. You may name a file by its path from the root or by its absolute path, with `/` or `\\` as the separator.',
  '### Lists',
  table('Argument', pageArguments, 'input'),
  `A result has \`nextCursor\` when any of its lists has more items. That includes a list nested inside an item, such as a function's callers: the next page then repeats the item, with the rest of its nested lists. A page is shortened to fit in ${RESULT_CHARACTERS.toLocaleString('en')} characters, unless \`limit\` asks for more items than the default. If an edit has changed the part of the list before a cursor, the server refuses that cursor, because the next page would skip or repeat items.`,
  '### Long work',
  "A call answers within 45 seconds. If its work is not finished by then, the work continues as a job, and the result holds the fields below instead of the tool's usual ones. `cppmend call` makes no job, and waits until the work ends.",
  table('Argument', jobArguments, 'input'),
  table('Field', jobFields, 'output'),
  '### Without a sandbox',
  'Under `--unconfined`, every result of a tool that runs code starts with a warning and has this field.',
  table('Field', confinementFields, 'output'),
  '### Symbol',
  table('Field', symbolSchema.shape, 'output'),
  ...TOOLS.flatMap(section),
].join('\n\n')}\n`;
