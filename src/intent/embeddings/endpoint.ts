import ky, { HTTPError } from 'ky';
import { z } from 'zod';
import type { EmbeddingEndpoint } from '../../config/embeddings.js';
import { UserError } from '../../support/errors.js';
import { parseJson } from '../../support/json.js';
import { createFetch } from '../../support/network.js';
import type { Embedder, InputType } from './embedder.js';

/** Gemini leaves `index` out, at least where it is 0. Sorting is stable, so the reply's own order then stands. */
const reply = z.object({
  data: z.array(z.object({ index: z.int().default(0), embedding: z.array(z.number()).min(1) })),
});

/** The HTTP statuses with which services refuse a batch or a text that exceeds their limits. */
const TOO_LARGE = [400, 413, 422];
const SHORTEST_TEXT = 100;
const NEXT_STEP = 'Check `embeddings.endpoint` in your settings.';

const RETRY = {
  limit: 4,
  methods: ['post'],
  statusCodes: [408, 429, 500, 502, 503, 504],
  maxRetryAfter: 60_000,
  retryOnTimeout: true,
};

/** Less than a query waits for a silent model, so that its note names the endpoint and the next query does not wait. */
const QUERY_TIMEOUT_MS = 8000;
const QUICK_RETRY = { ...RETRY, limit: 1, maxRetryAfter: 2000, retryOnTimeout: false };

/** llama.cpp answers 500 to a text that is too long, which no further try would mend. */
async function withTrueStatus(response: Response): Promise<Response> {
  const complaint = response.status === 500 ? await response.clone().text() : '';
  return /too (large|long)|larger than|exceeds/i.test(complaint) ? new Response(complaint, { status: 413 }) : response;
}

/** An OpenAI-compatible `/embeddings` service. */
export class EndpointEmbedder implements Embedder {
  readonly identity: string;
  readonly reads = 'source';
  readonly batchSize: number;
  readonly #endpoint: EmbeddingEndpoint;
  readonly #closing = new AbortController();
  readonly #fetch = createFetch();

  constructor(endpoint: EmbeddingEndpoint) {
    this.#endpoint = endpoint;
    this.identity = JSON.stringify([endpoint.baseUrl, endpoint.model, endpoint.inputTypes?.passage]);
    this.batchSize = endpoint.batchSize;
  }

  async embed(texts: string[], type: InputType): Promise<Float32Array[]> {
    const cut = texts.map((text) => text.slice(0, this.#endpoint.maxCharacters));
    try {
      return await this.#withinLimits(cut, type);
    } catch (error) {
      if (error instanceof UserError || !(error instanceof Error)) throw error;
      const cause =
        error instanceof HTTPError
          ? `answered ${error.response.status}: ${(await error.response.text()).slice(0, 200)}`
          : `can't be reached: ${error.cause instanceof Error ? error.cause.message : error.message}`;
      throw new UserError(`The embeddings endpoint ${cause}.`, NEXT_STEP);
    }
  }

  close(): void {
    this.#closing.abort();
  }

  /**
   * Only the service can count the tokens that its limits are set in, so a refused request is halved and sent again.
   */
  async #withinLimits(texts: string[], type: InputType): Promise<Float32Array[]> {
    try {
      return await this.#request(texts, type);
    } catch (error) {
      if (!(error instanceof HTTPError && TOO_LARGE.includes(error.response.status))) throw error;
      const [first = ''] = texts;
      if (texts.length === 1) {
        if (first.length <= SHORTEST_TEXT) throw error;
        return this.#withinLimits([first.slice(0, first.length / 2)], type);
      }
      const half = Math.ceil(texts.length / 2);
      const head = await this.#withinLimits(texts.slice(0, half), type);
      return [...head, ...(await this.#withinLimits(texts.slice(half), type))];
    }
  }

  async #request(input: string[], type: InputType): Promise<Float32Array[]> {
    const { baseUrl, model, inputTypes } = this.#endpoint;
    const request = ky.post('embeddings', {
      prefixUrl: baseUrl,
      headers: this.#authorization(),
      json: { model, input, input_type: inputTypes?.[type], encoding_format: 'float' },
      signal: this.#closing.signal,
      fetch: (sent, init) => this.#fetch(sent, init).then(withTrueStatus),
      // A query gives up sooner, because a caller is waiting and the query can be answered without its vector.
      ...(type === 'query' ? { timeout: QUERY_TIMEOUT_MS, retry: QUICK_RETRY } : { timeout: 120_000, retry: RETRY }),
    });
    const { data } = parseJson(await request.text(), reply, "The embeddings endpoint's reply");
    if (data.length !== input.length) {
      throw new UserError(`The embeddings endpoint gave ${data.length} vectors for ${input.length} texts.`, NEXT_STEP);
    }
    return data.sort((a, b) => a.index - b.index).map(({ embedding }) => Float32Array.from(embedding));
  }

  #authorization(): Record<string, string> {
    const variable = this.#endpoint.apiKeyVariable;
    if (variable === undefined) return {};
    const key = process.env[variable];
    if (!key) throw new UserError(`${variable} is not set.`, "Set it to the embeddings endpoint's key.");
    return { authorization: `Bearer ${key}` };
  }
}
