import { setTimeout as sleep } from 'node:timers/promises';
import { type AssistantContent, jsonSchema, type ModelMessage, streamText, type StepResult, type ToolSet } from 'ai';
import { COMPATIBLE, echoingReasoning, withReasoningFields } from './chat-reasoning.js';
import { failureOf, type ModelFailure, refusalOf } from './failure.js';
import type { Model } from './providers.js';

// The SDK would print these on stdout, which belongs to the result.
globalThis.AI_SDK_LOG_WARNINGS = false;

export interface ToolDefinition {
  name: string;
  description: string;
  inputSchema: Record<string, unknown>;
}

export interface ModelRequest {
  system: string;
  messages: ModelMessage[];
  tools?: ToolDefinition[];
  /** The indexes of the messages that end a prefix which later requests will repeat. */
  cacheAfter?: number[];
  /** Switches the model's reasoning on. Its options in the settings file still come first. */
  reasoning?: boolean;
}

export interface ToolCall {
  id: string;
  name: string;
  /** The parsed arguments, or their text where that is not JSON. */
  input: unknown;
}

/** `input` counts the whole prompt, `cacheRead` and `cacheWrite` included. */
export interface Tokens {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

export interface ModelReply {
  text: string;
  calls: ToolCall[];
  /** The message to send back on the next turn, with the reasoning blocks and signatures that its provider checks. */
  content: AssistantContent;
  /** True when the reply hit the limit on output. */
  cutOff: boolean;
  tokens: Tokens;
  /** Set if the endpoint seems to have read only a part of the request. The text says so, and says how to fix it. */
  warning?: string;
}

export interface RetryOptions {
  signal?: AbortSignal;
  /** How many times to try again after a transient failure. */
  retries?: number;
  onRetry?: (failure: ModelFailure, waitMs: number) => void;
  /** Called with the number of characters of the reply that have arrived. */
  onReceive?: (characters: number) => void;
}

const RETRIES = 6;
const FIRST_WAIT_MS = Number(process.env.CPPMEND_RETRY_SECONDS ?? 0.5) * 1000;
/**
 * A provider that asks for a longer wait has run out of a daily quota. It is better to stop and resume the run later.
 */
const LONGEST_WAIT_MS = 15 * 60_000;

/** For endpoints that report no usage, and for text not yet sent. Code runs to fewer characters a token than prose. */
export const estimateTokens = (value: unknown): number => Math.ceil(JSON.stringify(value).length / 3.5);

function replyOf(
  { text, toolCalls, response, finishReason, usage }: StepResult<ToolSet>,
  request: ModelRequest,
): ModelReply {
  const content = response.messages.find((message) => message.role === 'assistant')?.content ?? [];
  return {
    text,
    calls: toolCalls.map((call) => ({ id: call.toolCallId, name: call.toolName, input: call.input as unknown })),
    content,
    cutOff: finishReason === 'length',
    tokens: {
      input: usage.inputTokens ?? estimateTokens(request),
      output: usage.outputTokens ?? estimateTokens(content),
      cacheRead: usage.inputTokenDetails.cacheReadTokens ?? 0,
      cacheWrite: usage.inputTokenDetails.cacheWriteTokens ?? 0,
    },
  };
}

/** No server has a smaller context. */
const SMALLEST_CONTEXT_TOKENS = 2048;

/**
 * Ollama cuts a request to its context, 4,096 tokens by default, and only its count of tokens shows that. The count is
 * then either that very size, or far below ours, because it drops whole messages first.
 */
function truncationWarning({ id }: Model, request: ModelRequest, read: number): string | undefined {
  const sent = estimateTokens(request);
  const fillsContext =
    read >= SMALLEST_CONTEXT_TOKENS - 1 && [read, read + 1].some((size) => Number.isInteger(Math.log2(size)));
  if (sent <= SMALLEST_CONTEXT_TOKENS || read === 0 || read >= sent * (fillsContext ? 0.9 : 0.5)) return undefined;
  return `${id} read only ${read} of about ${sent} tokens, so its server seems to cut requests to a small context. For Ollama, start it with OLLAMA_CONTEXT_LENGTH=64000 or more, and set contextTokens to the same number in the settings file.`;
}

/** Streams, because a long reply would outlast the timeouts of a plain request. */
async function askOnce(model: Model, request: ModelRequest, { signal, onReceive }: RetryOptions): Promise<ModelReply> {
  const { api, provider, settings } = model;
  const { system, messages, tools = [], cacheAfter = [], reasoning } = request;
  const { optionsKey, options, cacheMark, strictByDefault } = provider;
  const isCompatible = optionsKey === COMPATIBLE;
  const stream = streamText<ToolSet>({
    model: api,
    system,
    messages: (isCompatible ? messages.map(echoingReasoning) : messages).map((message, at) =>
      cacheMark && cacheAfter.includes(at) ? { ...message, providerOptions: { [optionsKey]: cacheMark } } : message,
    ),
    tools: Object.fromEntries(
      tools.map(({ name, description, inputSchema }) => [
        name,
        { description, inputSchema: jsonSchema(inputSchema), ...(strictByDefault && { strict: false }) },
      ]),
    ),
    maxOutputTokens: settings.maxOutputTokens,
    providerOptions: {
      [optionsKey]: { ...options, ...(reasoning && provider.reasoningOptions?.(model.name)), ...settings.options },
    },
    includeRawChunks: isCompatible,
    maxRetries: 0,
    abortSignal: signal,
    onError: () => undefined,
  });
  const errors: unknown[] = [];
  const chunks: unknown[] = [];
  let received = 0;
  for await (const part of stream.fullStream) {
    if (part.type === 'error') errors.push(part.error);
    else if (part.type === 'raw') chunks.push(part.rawValue);
    else if (part.type === 'tool-input-delta') onReceive?.((received += part.delta.length));
    else if (part.type === 'text-delta' || part.type === 'reasoning-delta') onReceive?.((received += part.text.length));
  }
  if (errors.length > 0) throw errors[0];
  const [step] = await stream.steps;
  if (!step || (step.finishReason === 'other' && step.rawFinishReason === undefined))
    throw new Error('The stream ended before the reply did');
  if (step.finishReason === 'content-filter') throw refusalOf(model, step);
  const reply = replyOf(step, request);
  if (!isCompatible) return reply;
  const warning = truncationWarning(model, request, reply.tokens.input);
  return { ...reply, content: withReasoningFields(reply.content, chunks), ...(warning && { warning }) };
}

/** Gets one reply, and tries again after transient failures. Throws a `ModelFailure`, or the signal's reason. */
export async function ask(model: Model, request: ModelRequest, options: RetryOptions = {}): Promise<ModelReply> {
  const { signal, retries = RETRIES, onRetry } = options;
  for (let attempt = 0; ; attempt++) {
    try {
      return await askOnce(model, request, options);
    } catch (error) {
      signal?.throwIfAborted();
      const failure = failureOf(model, error);
      const waitMs = Math.max(failure.retryAfterMs ?? 0, FIRST_WAIT_MS * 2 ** attempt * (1 + Math.random() / 4));
      // An endpoint that says when to retry will be back, so it gets the usual retries even if the caller asked for
      // fewer.
      const allowed = failure.retryAfterMs === undefined ? retries : RETRIES;
      if (failure.kind !== 'transient' || attempt >= allowed || waitMs > LONGEST_WAIT_MS) throw failure;
      onRetry?.(failure, waitMs);
      await sleep(waitMs, undefined, { signal });
    }
  }
}
