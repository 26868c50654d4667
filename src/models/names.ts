import { UsageError } from '../support/errors.js';

/** The variables that each provider's key is read from, in order. */
export const KEY_VARIABLES = {
  anthropic: ['ANTHROPIC_API_KEY'],
  openai: ['OPENAI_API_KEY'],
  google: ['GOOGLE_GENERATIVE_AI_API_KEY', 'GEMINI_API_KEY'],
  // Not OPENAI_API_KEY: that key must not travel to whatever host --base-url names.
  'openai-compatible': ['OPENAI_COMPATIBLE_API_KEY'],
} as const;

export type ProviderName = keyof typeof KEY_VARIABLES;

const isProvider = (name: string): name is ProviderName => Object.hasOwn(KEY_VARIABLES, name);

/** Splits `PROVIDER:NAME` at its first colon, since a name such as `qwen3:8b` has one too. */
export function parseModelId(id: string): { provider: ProviderName; name: string } {
  const [provider = '', ...rest] = id.split(':');
  const name = rest.join(':');
  if (isProvider(provider) && name) return { provider, name };
  throw new UsageError(
    `"${id}" does not name a provider and a model.`,
    `Write PROVIDER:NAME, where PROVIDER is one of ${Object.keys(KEY_VARIABLES).join(', ')}.`,
  );
}
