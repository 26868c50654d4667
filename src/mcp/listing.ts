import type { Tool as ListedTool } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { argumentsOf } from '../tools/arguments.js';
import type { Tool } from '../tools/tool.js';
import { jobArguments } from './jobs.js';

/**
 * What the list says of the arguments that many tools share. A model pays for each on every turn and in every tool, so
 * they are short, and a result that has a cursor or a job says in full how to use it.
 */
const SHARED_DESCRIPTIONS = {
  workspace: 'Private copy',
  root: undefined,
  limit: undefined,
  cursor: 'nextCursor',
  job: 'Await running call',
  cancel: 'Stop job',
};

/**
 * A model would pay for these keywords on every turn. The server checks the constraints itself, and `details` is an
 * argument's longer description, for the reference page and the command line.
 */
const UNLISTED = new Set([
  'details',
  '$schema',
  'additionalProperties',
  'minimum',
  'maximum',
  'exclusiveMinimum',
  'minLength',
  'maxLength',
  'minItems',
  'maxItems',
  'pattern',
]);

function inputSchema(tool: Tool, severalRoots: boolean): ListedTool['inputSchema'] {
  const { root, ...own } = argumentsOf(tool);
  const whole = z.object({ ...own, ...(severalRoots && { root }) });
  const { properties = {}, required } = z.toJSONSchema(tool.long ? whole.partial().extend(jobArguments) : whole, {
    io: 'input',
    override({ jsonSchema, path }) {
      // The fields of a list's items, such as a file's path and content, explain themselves.
      if (path.at(-1) === 'items' && jsonSchema.required?.length === Object.keys(jsonSchema.properties ?? {}).length)
        delete jsonSchema.required;
      for (const keyword of UNLISTED) Reflect.deleteProperty(jsonSchema, keyword);
      if (['false', '[]'].includes(JSON.stringify(jsonSchema.default))) delete jsonSchema.default;
    },
  });
  for (const [name, description] of Object.entries(SHARED_DESCRIPTIONS)) {
    if (typeof properties[name] === 'object') properties[name].description = description;
  }
  return { type: 'object', properties: properties as ListedTool['inputSchema']['properties'], required };
}

/** The names of the fields that every result has. docs/reference/tools.md has their types, and the other fields. */
function outputSchema(tool: Tool): ListedTool['outputSchema'] {
  const { properties = {}, required = [] } = z.toJSONSchema(tool.output);
  const listed = required.length > 0 ? required : Object.keys(properties);
  return { type: 'object', properties: Object.fromEntries(listed.map((name) => [name, {}])) };
}

/** A tool as `tools/list` gives it. */
export function listingOf(
  tool: Tool,
  { severalRoots, textOnly }: { severalRoots: boolean; textOnly: boolean },
): ListedTool {
  return {
    name: tool.name,
    title: tool.title,
    description: tool.description,
    inputSchema: inputSchema(tool, severalRoots),
    // A client that sees an output schema insists on `structuredContent`.
    ...(!textOnly && { outputSchema: outputSchema(tool) }),
    annotations: {
      ...(tool.effect === 'reads' ? { readOnlyHint: true } : { destructiveHint: tool.effect === 'edits' }),
      openWorldHint: false,
    },
  };
}
