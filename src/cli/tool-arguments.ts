import { buffer } from 'node:stream/consumers';
import { parseArgs } from 'node:util';
import { z } from 'zod';
import { append } from '../support/collections.js';
import { UsageError } from '../support/errors.js';
import { parseJson } from '../support/json.js';
import { decodeText } from '../support/text.js';
import { argumentsOf } from '../tools/arguments.js';
import type { Tool } from '../tools/tool.js';
import { decodeExactly } from '../workspace/patch/text-file.js';

type SchemaField = z.core.JSONSchema.JSONSchema;

function fieldsOf(tool: Tool): { fields: Map<string, SchemaField>; required: string[] } {
  const { properties = {}, required = [] } = z.toJSONSchema(z.object(argumentsOf(tool)), { io: 'input' });
  return { fields: new Map(Object.entries(properties as Record<string, SchemaField>)), required };
}

const isListOfStrings = ({ type, items }: SchemaField): boolean =>
  type === 'array' && (items as SchemaField).type === 'string';

/** A diff quotes its files' own bytes, in whatever encoding they have. */
const DIFF_ARGUMENTS = ['patch', 'candidates'];

const readStdin = async (decode: (bytes: Buffer) => string = decodeText): Promise<string> =>
  decode(await buffer(process.stdin));

async function valueOf(name: string, field: SchemaField, texts: string[]): Promise<unknown> {
  const last = texts.at(-1) ?? '';
  const text = last === '-' ? await readStdin(DIFF_ARGUMENTS.includes(name) ? decodeExactly : decodeText) : last;
  if (field.type === 'string') return text;
  if (isListOfStrings(field) && !text.startsWith('[')) return [...texts.slice(0, -1), text];
  return parseJson(text, z.unknown(), `--${name}`);
}

/** A tool's arguments from a JSON object and from flags, which win. */
export async function readToolArguments(tool: Tool, words: string[]): Promise<Record<string, unknown>> {
  const { fields } = fieldsOf(tool);
  const options = Object.fromEntries(
    [...fields].map(([name, { type }]) => [
      name,
      { type: type === 'boolean' ? ('boolean' as const) : ('string' as const) },
    ]),
  );
  // Strict parsing would refuse a value that starts with a dash, as a diff does.
  const { tokens } = parseArgs({ args: words, options, strict: false, tokens: true });
  const nextStep = `See \`cppmend call ${tool.name} --help\`.`;
  const flagged = new Map<string, string[]>();
  const input: Record<string, unknown> = {};
  for (const [at, token] of tokens.entries()) {
    if (token.kind === 'option') {
      const field = fields.get(token.name);
      if (!field)
        throw new UsageError(
          `${tool.name} has no argument ${token.rawName}.`,
          `It takes: ${[...fields.keys()].join(', ')}.`,
        );
      const value = token.value ?? (field.type === 'boolean' ? 'true' : undefined);
      if (value === undefined) throw new UsageError(`${token.rawName} needs a value.`, nextStep);
      append(flagged, token.name, value);
    } else if (token.kind === 'positional') {
      const before = tokens[at - 1];
      if (before?.kind === 'option' && before.value === undefined && /^(true|false)$/.test(token.value)) {
        flagged.set(before.name, [token.value]);
      } else if (token.value === '-' || token.value.trimStart().startsWith('{')) {
        const text = token.value === '-' ? await readStdin() : token.value;
        Object.assign(input, parseJson(text, z.record(z.string(), z.unknown()), 'The arguments'));
      } else {
        throw new UsageError(`"${token.value}" is neither a JSON object nor a flag.`, nextStep);
      }
    }
  }
  for (const [name, field] of fields) {
    const texts = flagged.get(name);
    if (texts) input[name] = await valueOf(name, field, texts);
  }
  return input;
}

function columns(rows: [string, string][]): string {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`.trimEnd()).join('\n');
}

export function toolsHelp(tools: readonly Tool[]): string {
  return `Tools:\n${columns(tools.map(({ name, title }) => [name, title]))}`;
}

export function toolHelp(tool: Tool): string {
  const { fields, required } = fieldsOf(tool);
  const placeholder = (field: SchemaField): string => {
    if (field.type === 'boolean') return '';
    if (isListOfStrings(field)) return ' <string>...';
    return ` <${field.enum?.join('|') ?? (field.type === 'array' || field.type === 'object' ? 'json' : String(field.type))}>`;
  };
  const rows = [...fields]
    .filter(([name]) => name !== 'root')
    .map(([name, field]): [string, string] => [
      `--${name}${placeholder(field)}`,
      `${typeof field.details === 'string' ? field.details : (field.description ?? '')}${required.includes(name) ? ' (required)' : ''}`,
    ]);
  return `Usage: cppmend call ${tool.name} [JSON] [--root FOLDER] [--json]\n\n${tool.description}\n\nArguments (the value - is read from stdin):\n${columns(rows)}`;
}
