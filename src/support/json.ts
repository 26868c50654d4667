import { z } from 'zod';
import { describeError, describeFaults, UserError } from './errors.js';

/** Parses and checks JSON that a user wrote. `source` names it in the error, such as a file or a line of one. */
export function parseJson<Schema extends z.ZodType>(text: string, schema: Schema, source: string): z.output<Schema> {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    const reason = error instanceof SyntaxError ? error.message : describeError(error);
    throw new UserError(`${source} is not valid JSON: ${reason}.`, 'Mend it and try again.');
  }
  const checked = schema.safeParse(value);
  if (!checked.success) throw new UserError(`${source}: ${describeFaults(checked.error)}.`, 'Mend it and try again.');
  return checked.data;
}

/** For JSON that another program wrote, and that may be absent, damaged or of another version. */
export function tryParseJson<Schema extends z.ZodType>(text: string, schema: Schema): z.output<Schema> | undefined {
  try {
    return schema.safeParse(JSON.parse(text)).data;
  } catch {
    return undefined;
  }
}

/** Deeper values belong to no schema of ours, and are left for it to refuse. */
const DEEPEST_NULL = 8;

/** The value without its properties that are null, which is how many programs write one that is absent. */
export function withoutNulls(value: unknown, depth = DEEPEST_NULL): unknown {
  if (typeof value !== 'object' || value === null || depth === 0) return value;
  if (Array.isArray(value)) return value.map((item) => withoutNulls(item, depth - 1));
  const present = Object.entries(value).filter(([, own]) => own !== null);
  return Object.fromEntries(present.map(([key, own]) => [key, withoutNulls(own, depth - 1)]));
}

/** For JSON that a user wrote: a schema under which a property that is null counts as absent. */
export const nullAsAbsent = <Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema>> =>
  z.preprocess((value) => withoutNulls(value), schema);
