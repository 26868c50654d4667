import { z } from 'zod';

const endpoint = z.strictObject({
  baseUrl: z
    .url({ protocol: /^https?$/ })
    .describe('The URL of an OpenAI-compatible API, without the final `/embeddings`'),
  model: z.string().min(1).describe('The name by which that service knows the model'),
  apiKeyVariable: z.string().min(1).optional().describe('The environment variable that holds the key'),
  inputTypes: z
    .strictObject({ query: z.string().min(1), passage: z.string().min(1) })
    .optional()
    .describe('The values to send as `input_type`, for a model that embeds queries and passages differently'),
  batchSize: z.int().min(1).max(2048).default(32).describe('The largest number of texts to send in one request'),
  maxCharacters: z.int().min(100).max(100_000).default(2000).describe('A longer text is cut to this many characters'),
});

export const embeddingSettings = z
  .strictObject({
    model: z
      .string()
      .min(1)
      .optional()
      .describe(
        'The local embedding model: a name on the Hugging Face hub, a folder, or `none` to switch embeddings off',
      ),
    endpoint: endpoint
      .optional()
      .describe('A service to use instead of a local model. cppmend sends your code to it to be embedded'),
  })
  .refine(({ model, endpoint }) => !(model && endpoint), 'give either model or endpoint');

export type EmbeddingSettings = z.output<typeof embeddingSettings>;
export type EmbeddingEndpoint = z.output<typeof endpoint>;

const DEFAULT_MODEL = 'Xenova/all-MiniLM-L6-v2';

/**
 * A local model's name or folder, an endpoint, or undefined when embeddings are off. CPPMEND_EMBEDDING_MODEL overrides
 * the settings file.
 */
export function chosenEmbeddingModel({ model, endpoint }: EmbeddingSettings): string | EmbeddingEndpoint | undefined {
  const chosen = process.env.CPPMEND_EMBEDDING_MODEL || (endpoint ?? model ?? DEFAULT_MODEL);
  return chosen === 'none' ? undefined : chosen;
}
