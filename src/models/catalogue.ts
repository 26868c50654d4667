// What a model costs and how much it can read: from the user's settings, or else the table that genai-prices ships.
import { calcPrice, type PriceCalculationResult } from '@pydantic/genai-prices';
import type { Tokens } from './ask.js';
import { parseModelId } from './names.js';
import type { Model } from './providers.js';

const USUAL_CONTEXT_TOKENS = 128_000;

function lookUp({ id, provider: { cacheMark } }: Model, tokens?: Tokens): PriceCalculationResult {
  const { provider, name } = parseModelId(id);
  // The name of a model says nothing about what another host charges for it.
  if (provider === 'openai-compatible') return null;
  const usage = tokens && {
    input_tokens: tokens.input,
    output_tokens: tokens.output,
    cache_read_tokens: tokens.cacheRead,
    cache_write_tokens: tokens.cacheWrite,
    ...(cacheMark && { cache_write_1h_tokens: tokens.cacheWrite }),
  };
  return calcPrice(usage ?? {}, name, { providerId: provider });
}

/** US dollars, or null for a model with no known price. */
export function costOf(model: Model, tokens: Tokens): number | null {
  if (!model.settings.price) return lookUp(model, tokens)?.total_price ?? null;
  const { input, output, cacheRead = input, cacheWrite = input } = model.settings.price;
  const fresh = tokens.input - tokens.cacheRead - tokens.cacheWrite;
  return (fresh * input + tokens.output * output + tokens.cacheRead * cacheRead + tokens.cacheWrite * cacheWrite) / 1e6;
}

export function contextTokensOf(model: Model): number {
  return model.settings.contextTokens ?? lookUp(model)?.model.context_window ?? USUAL_CONTEXT_TOKENS;
}
