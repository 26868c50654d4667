import type { z } from 'zod';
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
