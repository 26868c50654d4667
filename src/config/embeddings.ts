import { z } from 'zod';

const endpoint = z.strictObject({
  baseUrl: z.url({ protocol: /^https?$/ }).describe('An OpenAI-compatible API, up to and without `/embeddings`'),
  model: z.string().min(1).describe("The model's name there"),
  apiKeyVariable: z.string().min(1).optional().describe('The environment variable that holds the key'),
  inputTypes: z
    .strictObject({ query: z.string().min(1), passage: z.string().min(1) })
    .optional()
    .describe('The values of `input_type`, for a model that tells queries from passages'),
  batchSize: z.int().min(1).max(2048).default(32).describe('The most texts in one request'),
  maxCharacters: z.int().min(100).max(100_000).default(2000).describe('Longer texts are cut to this'),
});

export const embeddingSettings = z
  .strictObject({
    model: z.string().min(1).optional().describe('A hub name, a folder, or `none`'),
    endpoint: endpoint.optional().describe('Sends the code to this service to be embedded'),
  })
  .refine(({ model, endpoint }) => !(model && endpoint), 'give either model or endpoint');

export type EmbeddingSettings = z.output<typeof embeddingSettings>;
export type EmbeddingEndpoint = z.output<typeof endpoint>;

const DEFAULT_MODEL = 'Xenova/all-MiniLM-L6-v2';

/** A local model's name or folder, an endpoint, or nothing when embeddings are off. The variable beats the file. */
export function chosenEmbeddingModel({ model, endpoint }: EmbeddingSettings): string | EmbeddingEndpoint | undefined {
  const chosen = process.env.CPPMEND_EMBEDDING_MODEL || (endpoint ?? model ?? DEFAULT_MODEL);
  return chosen === 'none' ? undefined : chosen;
}
