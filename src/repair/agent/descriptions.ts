// Builds the description of a server's tool for a role: everything in the reference, except what this role can't use.
import type { ToolDefinition } from '../../models/ask.js';
import { argumentMeaning } from '../../roles/roles.js';

type Properties = Record<string, { description?: string }>;

const SENTENCE_END = /(?<=\.)\s+(?=[A-Z`[])/;
const LINK = /\]\(/;

/** The same schema, with what `agents/arguments.yaml` says of each argument. */
export function explainedSchema({ name, inputSchema }: ToolDefinition): ToolDefinition['inputSchema'] {
  const properties = Object.entries(inputSchema.properties as Properties).map(
    ([argument, schema]) =>
      [argument, { ...schema, description: argumentMeaning(name, argument) ?? schema.description }] as const,
  );
  return { ...inputSchema, properties: Object.fromEntries(properties) };
}

/** A text without the sentences that link to the manual, or name one of these tools or arguments. */
export function withoutMentions(text: string, tools: string[], argumentNames: string[]): string {
  const mentions = (sentence: string): boolean =>
    LINK.test(sentence) ||
    sentence.split(/\W+/).some((word) => tools.includes(word)) ||
    argumentNames.some((name) => sentence.includes(`\`${name}\``));
  return text
    .split(SENTENCE_END)
    .filter((sentence) => !mentions(sentence))
    .join(' ')
    .trim();
}
