import { APICallError, type StepResult, type ToolSet } from 'ai';
import { z } from 'zod';
import { errorCode, UserError } from '../support/errors.js';
import type { Model } from './providers.js';

const NEXT_STEPS = {
  /** Too many requests, a server's fault, a lost connection: the same request may work later. */
  transient: 'Check the endpoint and the network, or try again later.',
  /** No request to this model will work. */
  refused: "Check the model's name, the base URL, the key and the account's credit and spend limit.",
  'context-full': 'Set contextTokens for this model in the settings file.',
  /** The provider's safety filter, or the model itself, would not answer this conversation. */
  declined: 'Reports of memory faults can trip such filters: reword the issue, or use another model.',
  /** The same request would take as long again. */
  'timed-out': 'Raise timeoutSeconds for this model in the settings file.',
  /** This request was wrong, and another may be right. */
  rejected: 'Check that the model supports tool calls, and its options in the settings file.',
};

type Kind = keyof typeof NEXT_STEPS;

const CONTEXT_FULL =
  /context[ _](length|window|size|limit)|(prompt|input) is too long|maximum number of tokens|too many (input )?tokens/i;
const NO_CREDIT =
  /insufficient_quota|credit balance is too low|specified (workspace )?API usage limits|spend(ing)?[ _](limit|cap)|API key not valid/i;
const LONGEST_REASON = 400;

const stopDetails = z.object({ category: z.string().optional(), explanation: z.string().optional() });

/** A model call that gave no reply. */
export class ModelFailure extends UserError {
  constructor(
    readonly kind: Kind,
    readonly reason: string,
    /** How long the provider asked us to wait. */
    readonly retryAfterMs?: number,
  ) {
    super(reason, NEXT_STEPS[kind]);
  }
}

function kindOf(status: number | undefined, text: string): Kind {
  if (NO_CREDIT.test(text)) return 'refused';
  if (status !== 429 && (status === 413 || CONTEXT_FULL.test(text))) return 'context-full';
  if (status === undefined || status < 300 || status >= 500 || [408, 409, 429].includes(status)) return 'transient';
  return [401, 402, 403, 404, 405].includes(status) ? 'refused' : 'rejected';
}

/** `Retry-After` is seconds or a date (RFC 9110, 10.2.3). Google gives a `retryDelay` in the body instead. */
function retryAfterMs({ responseHeaders = {}, responseBody = '' }: APICallError): number | undefined {
  const after = responseHeaders['retry-after'] ?? /"retryDelay":\s*"([\d.]+)s"/.exec(responseBody)?.[1];
  const waits = [Number(responseHeaders['retry-after-ms']), Number(after) * 1000, Date.parse(after ?? '') - Date.now()];
  return waits.find((wait) => Number.isFinite(wait));
}

/** An error, and the errors behind it. `fetch` says only that it failed, and the innermost cause says why. */
const causesOf = (error: unknown): Error[] => (error instanceof Error ? [error, ...causesOf(error.cause)] : []);

const TIMEOUT_CODES = ['UND_ERR_HEADERS_TIMEOUT', 'UND_ERR_BODY_TIMEOUT'];

/** What the SDK threw, or put in a stream, as a failure that says whether to try again. */
export function failureOf(model: Model, error: unknown): ModelFailure {
  if (error instanceof ModelFailure) return error;
  const causes = causesOf(error);
  if (causes.some((cause) => TIMEOUT_CODES.includes(errorCode(cause) ?? '')))
    return new ModelFailure('timed-out', `${model.id} sent nothing for too long.`);
  const call = APICallError.isInstance(error) ? error : undefined;
  const status = call?.statusCode;
  const isAnswer = status !== undefined && status >= 300;
  // The SDK reads only errors in OpenAI's form, and gives the status text for any other.
  const unread = isAnswer && call?.data === undefined && call?.responseBody?.trim();
  const message = unread || (isAnswer ? call : causes.at(-1))?.message || causes[0]?.message || JSON.stringify(error);
  const reason = model.redact(message).replace(/\s+/g, ' ').slice(0, LONGEST_REASON).replace(/\.$/, '');
  return new ModelFailure(
    kindOf(status, `${message} ${call?.responseBody ?? ''}`),
    `${model.id} ${isAnswer ? `answered ${status}` : 'gave no reply'}: ${reason}.`,
    call && retryAfterMs(call),
  );
}

/** A reply that was stopped as a refusal. Anthropic may say why. */
export function refusalOf(
  model: Model,
  { rawFinishReason, providerMetadata, text }: StepResult<ToolSet>,
): ModelFailure {
  const { category, explanation } = stopDetails.safeParse(providerMetadata?.anthropic?.stopDetails).data ?? {};
  const why = [category, explanation ?? text].filter(Boolean).join(': ').slice(0, LONGEST_REASON).replace(/\.$/, '');
  const reason = `${model.id} declined to answer (${rawFinishReason ?? 'refusal'})${why ? `: ${why}` : ''}.`;
  return new ModelFailure('declined', model.redact(reason));
}
