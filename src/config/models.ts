import { z } from 'zod';

const dollarsPerMillion = z.number().min(0);

const oneModel = z.strictObject({
  baseUrl: z.string().optional().describe("The URL to use instead of the provider's own endpoint"),
  keyVariable: z.string().optional().describe("The environment variable that holds the model's API key"),
  contextTokens: z.int().min(4000).optional().describe("The size of the model's context window, in tokens"),
  maxOutputTokens: z.int().min(1).optional().describe('The longest reply to ask for, in tokens'),
  timeoutSeconds: z
    .number()
    .positive()
    .max(86_400)
    .optional()
    .describe('How long to wait while the endpoint sends nothing, before or during a reply. The default is 1800'),
  price: z
    .strictObject({
      input: dollarsPerMillion,
      output: dollarsPerMillion,
      cacheRead: dollarsPerMillion.optional(),
      cacheWrite: dollarsPerMillion.optional(),
    })
    .optional()
    .describe("The model's prices, in US dollars for a million tokens"),
  options: z
    .record(z.string(), z.json())
    .optional()
    .describe('Provider options to pass to the AI SDK, such as `reasoningEffort`'),
});

/** Keyed by `PROVIDER:NAME`. */
export const modelSettings = z.record(z.string(), oneModel);

export type ModelSettings = z.output<typeof modelSettings>;
