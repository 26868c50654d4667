import { z } from 'zod';
import { describeFaults, UserError } from '../support/errors.js';
import { tryParseJson, withoutNulls } from '../support/json.js';
import type { Tool } from './tool.js';

export const placeArguments = {
  workspace: z
    .string()
    .regex(/^[\w-]{1,64}$/, 'use 1 to 64 letters, digits, _ or -')
    .optional()
    .describe('The name of a workspace, which is a private copy of the root'),
  root: z.string().optional().describe("The root to work on, given by its path or by its folder's name"),
};

export const pageArguments = {
  limit: z.int().min(1).optional().describe('How many items each list holds on this page'),
  cursor: z.string().optional().describe('The `nextCursor` of the previous page'),
};

/** Every argument that a tool takes, apart from those of a job. */
export function argumentsOf(tool: Tool): z.ZodRawShape {
  return { ...tool.input, ...(tool.pageSize === undefined ? {} : pageArguments), ...placeArguments };
}

/**
 * For these arguments an empty string counts as absent. `workspace` is not one, because an edit would then go to the
 * user's own files.
 */
const ABSENT_IF_EMPTY = ['cursor', 'job', 'root'];

/**
 * Checks arguments as hosts and models send them. A model that must fill every field sends null or "" for those that
 * it does not want, and some hosts send a number, a list or an object as the text of its JSON.
 */
export function parseArguments<Schema extends z.ZodObject>(
  schema: Schema,
  given: unknown,
): z.ZodSafeParseResult<z.output<Schema>> {
  const parse = (input: unknown): z.ZodSafeParseResult<z.output<Schema>> =>
    schema.safeParse(input, {
      error: ({ input: value, code }) => (code === 'invalid_type' && value === undefined ? 'required' : undefined),
    });
  if (typeof given !== 'object' || given === null) return parse(given);
  const entries = Object.entries(withoutNulls(given) as object) as [string, unknown][];
  const present = entries.filter(([name, value]) => value !== '' || !ABSENT_IF_EMPTY.includes(name));
  const first = parse(Object.fromEntries(present));
  const mistyped =
    first.error?.issues.flatMap(({ code, path }) => (code === 'invalid_type' ? path.join('.') : [])) ?? [];
  if (mistyped.length === 0) return first;
  const decoded = (value: unknown): unknown =>
    typeof value === 'string' ? (withoutNulls(tryParseJson(value, z.unknown())) ?? value) : value;
  return parse(
    Object.fromEntries(present.map(([name, value]) => [name, mistyped.includes(name) ? decoded(value) : value])),
  );
}

const schemas = new WeakMap<Tool, z.ZodObject>();

export function checkArguments(tool: Tool, given: unknown): Record<string, unknown> {
  const schema = schemas.get(tool) ?? z.strictObject(argumentsOf(tool));
  schemas.set(tool, schema);
  const checked = parseArguments(schema, given);
  if (checked.success) return checked.data;
  throw new UserError(
    `Wrong arguments for ${tool.name}: ${describeFaults(checked.error)}.`,
    `It takes: ${Object.keys(schema.shape).join(', ')}.`,
  );
}
