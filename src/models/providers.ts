import { createAnthropic } from '@ai-sdk/anthropic';
import { createGoogleGenerativeAI } from '@ai-sdk/google';
import { createOpenAI } from '@ai-sdk/openai';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import type { JSONValue, LanguageModel } from 'ai';
import { UsageError, UserError } from '../support/errors.js';
import type { ModelSettings } from '../config/models.js';
import { createFetch } from '../support/network.js';
import { chatCompletionsFetch } from './chat-completions.js';
import { COMPATIBLE } from './chat-reasoning.js';
import { KEY_VARIABLES, parseModelId, type ProviderName } from './names.js';

type Options = Record<string, JSONValue>;

interface Provider {
  connect(
    name: string,
    access: { apiKey: string | undefined; baseURL: string | undefined; fetch: typeof fetch },
  ): LanguageModel;
  /** The SDK's name for this provider's options, and what we always set there. */
  optionsKey: string;
  options?: Options;
  /** The options that switch a model's reasoning on. Gemini's is on already, and compatible servers share no option. */
  reasoningOptions?(name: string): Options;
  /**
   * The options that mark a message as the end of a prefix to cache. The other providers cache prefixes automatically.
   */
  cacheMark?: Options;
  /** A reasoning block is signed together with everything before it, so editing the history makes it invalid. */
  bindsReasoning?: true;
  /** Tools are strict unless they say otherwise, and a strict schema can have no optional argument. */
  strictByDefault?: true;
}

const THINKING_BUDGET_TOKENS = 16_000;

/** A slow machine can read a long prompt for many minutes before it sends a byte. */
const IDLE_SECONDS = 1800;

/** Claude thinks adaptively since 4.6, and within a budget since 3.7. A name with no version is left alone. */
function claudeThinking(name: string): Options {
  const [, major = 0, minor = 0] = /claude-(?:[a-z]+-)?(\d+)(?:[-.](\d)(?!\d))?/.exec(name) ?? [];
  const version = Number(`${major}.${minor}`);
  if (version >= 4.6) return { thinking: { type: 'adaptive' } };
  return version >= 3.7 ? { thinking: { type: 'enabled', budgetTokens: THINKING_BUDGET_TOKENS } } : {};
}

const PROVIDERS: Record<ProviderName, Provider> = {
  anthropic: {
    connect: (name, access) => createAnthropic(access)(name),
    optionsKey: 'anthropic',
    // A C++ build between two turns can outlast the default five minutes.
    cacheMark: { cacheControl: { type: 'ephemeral', ttl: '1h' } },
    bindsReasoning: true,
    reasoningOptions: claudeThinking,
  },
  openai: {
    connect: (name, access) => createOpenAI(access).responses(name),
    optionsKey: 'openai',
    // Reasoning then comes back encrypted and lives in our record, so a resumed run needs nothing kept by the provider.
    options: { store: false },
    strictByDefault: true,
    // The SDK leaves this out for models that don't reason. The chat models refuse a high effort.
    reasoningOptions: (name): Options => (name.includes('chat') ? {} : { reasoningEffort: 'high' }),
  },
  google: { connect: (name, access) => createGoogleGenerativeAI(access)(name), optionsKey: 'google' },
  'openai-compatible': {
    connect: (name, { apiKey, baseURL = '', fetch }) =>
      createOpenAICompatible({
        name: COMPATIBLE,
        apiKey,
        baseURL,
        includeUsage: true,
        fetch: chatCompletionsFetch(fetch),
      })(name),
    optionsKey: COMPATIBLE,
  },
};

/** A language model that is ready to be asked. */
export interface Model {
  /** `PROVIDER:NAME`. */
  id: string;
  name: string;
  provider: Omit<Provider, 'connect'>;
  settings: ModelSettings[string];
  api: LanguageModel;
  /** True when its requests carry a key. */
  keyed: boolean;
  /** Takes this model's key out of a text that will be shown or stored. */
  redact(text: string): string;
}

/** Local servers are given placeholders such as `none`, which are no secret and occur in any text. */
const SHORTEST_SECRET = 8;

function checkBaseUrl(baseUrl: string): void {
  const url = URL.canParse(baseUrl) ? new URL(baseUrl) : undefined;
  if (!url || !/^https?:$/.test(url.protocol))
    throw new UsageError('The base URL is not an http or https address.', 'Give one such as http://localhost:8000/v1.');
  if (url.username || url.password || url.search)
    throw new UsageError(
      'The base URL holds a user, a password or a query.',
      "Leave that out, and put the key in the provider's key variable.",
    );
}

/** Checks the name, the endpoint and the key, and makes no request. */
export function openModel(id: string, allSettings: ModelSettings, baseUrl?: string): Model {
  const { provider, name } = parseModelId(id);
  const settings = allSettings[id] ?? {};
  const variables = settings.keyVariable ? [settings.keyVariable] : KEY_VARIABLES[provider];
  const apiKey = variables.map((variable) => process.env[variable]?.trim()).find(Boolean);
  const baseURL = baseUrl ?? settings.baseUrl;
  if (baseURL !== undefined) checkBaseUrl(baseURL);
  else if (provider === 'openai-compatible')
    throw new UsageError(`${id} has no endpoint.`, 'Add --base-url, such as http://localhost:8000/v1.');
  if (!apiKey && (provider !== 'openai-compatible' || settings.keyVariable))
    throw new UserError(`There is no API key for ${id}.`, `Set ${variables.join(' or ')} in the environment.`);
  return {
    id,
    name,
    provider: PROVIDERS[provider],
    settings,
    api: PROVIDERS[provider].connect(name, {
      apiKey,
      baseURL,
      fetch: createFetch(settings.timeoutSeconds ?? IDLE_SECONDS),
    }),
    keyed: apiKey !== undefined,
    redact: (text) => (apiKey && apiKey.length >= SHORTEST_SECRET ? text.replaceAll(apiKey, '[key]') : text),
  };
}

/** `--base-url` applies to the `openai-compatible` models. If there are none, it applies to all the models. */
export function openModels(ids: string[], settings: ModelSettings, baseUrl?: string): Model[] {
  const isCompatible = (id: string): boolean => parseModelId(id).provider === 'openai-compatible';
  return ids.map((id) => openModel(id, settings, isCompatible(id) || !ids.some(isCompatible) ? baseUrl : undefined));
}
