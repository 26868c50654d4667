// Chat Completions has no field for reasoning, so each server has added its own. The SDK sends all reasoning back as
// `reasoning_content`. Here it goes back under the names that it came under.
import type { AssistantContent, JSONValue, ModelMessage } from 'ai';
import { z } from 'zod';

/** The key of the provider's options, under which a reply also keeps the fields to send back. */
export const COMPATIBLE = 'compatible';

const TEXT_FIELDS = ['reasoning_content', 'reasoning'] as const;

type Detail = Record<string, JSONValue>;

const deltaSchema = z.object({
  reasoning_content: z.string().nullish(),
  reasoning: z.string().nullish(),
  /** OpenRouter's blocks, with the signatures that Anthropic's and Google's models check. */
  reasoning_details: z.array(z.record(z.string(), z.json())).nullish(),
});

const chunkSchema = z.object({ choices: z.array(z.object({ delta: deltaSchema.nullish() })) });

/** A block of text or a summary is streamed in pieces, and its signature holds only for the whole. */
function joinedDetails(pieces: Detail[]): Detail[] {
  const blocks: Detail[] = [];
  for (const piece of pieces) {
    const last = blocks.at(-1);
    const key = ['text', 'summary'].find((name) => piece.type === `reasoning.${name}`);
    if (!key || !last || last.type !== piece.type || last.index !== piece.index) {
      blocks.push({ ...piece });
      continue;
    }
    const whole = [last[key], piece[key]].filter((text) => typeof text === 'string').join('');
    for (const [name, value] of Object.entries(piece)) last[name] ||= value;
    last[key] = whole;
  }
  return blocks;
}

/** A reply's content, with the reasoning fields of its stream's chunks in one part. */
export function withReasoningFields(content: AssistantContent, chunks: unknown[]): AssistantContent {
  if (typeof content === 'string') return content;
  const deltas = chunks.flatMap((chunk) => chunkSchema.safeParse(chunk).data?.choices[0]?.delta ?? []);
  const texts = TEXT_FIELDS.map((name) => [name, deltas.map((delta) => delta[name] ?? '').join('')] as const);
  const details = joinedDetails(deltas.flatMap((delta) => delta.reasoning_details ?? []));
  const fields = {
    ...Object.fromEntries(texts.filter(([, text]) => text !== '')),
    ...(details.length > 0 && { reasoning_details: details }),
  };
  const others = content.filter(({ type }) => type !== 'reasoning');
  return Object.keys(fields).length === 0
    ? others
    : [{ type: 'reasoning', text: '', providerOptions: { [COMPATIBLE]: fields } }, ...others];
}

/** A message as the SDK must be given it to send those fields, and the signatures that Gemini puts on tool calls. */
export function echoingReasoning(message: ModelMessage): ModelMessage {
  if (message.role !== 'assistant' || typeof message.content === 'string') return message;
  const reasoning = message.content.find((part) => part.type === 'reasoning');
  return {
    ...message,
    content: message.content.map((part) =>
      part.type === 'tool-call'
        ? { ...part, providerOptions: { google: part.providerOptions?.[COMPATIBLE] ?? {} } }
        : part,
    ),
    providerOptions: { openaiCompatible: reasoning?.providerOptions?.[COMPATIBLE] ?? {} },
  };
}
