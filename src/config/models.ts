import { z } from 'zod';

const dollarsPerMillion = z.number().min(0);

const oneModel = z.strictObject({
  baseUrl: z.string().optional().describe("The endpoint, in place of the provider's own"),
  keyVariable: z.string().optional().describe('The environment variable that holds its key'),
  contextTokens: z.int().min(4000).optional().describe('The size of its context window'),
  maxOutputTokens: z.int().min(1).optional().describe('The longest reply to ask for'),
  timeoutSeconds: z
    .number()
    .positive()
    .max(86_400)
    .optional()
    .describe('How long the endpoint may send nothing, before or within a reply; default 1800'),
  price: z
    .strictObject({
      input: dollarsPerMillion,
      output: dollarsPerMillion,
      cacheRead: dollarsPerMillion.optional(),
      cacheWrite: dollarsPerMillion.optional(),
    })
    .optional()
    .describe('US dollars for a million tokens'),
  options: z.record(z.string(), z.json()).optional().describe("The AI SDK's provider options, such as reasoningEffort"),
});

/** Keyed by `PROVIDER:NAME`. */
export const modelSettings = z.record(z.string(), oneModel);

export type ModelSettings = z.output<typeof modelSettings>;
