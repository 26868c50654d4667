// Servers that imitate OpenAI's Chat Completions API each differ from it in some way. This hides the differences from
// the SDK.
import { z } from 'zod';

const plainReply = z.looseObject({
  choices: z.array(z.object({ message: z.looseObject({}), finish_reason: z.string().nullish() })),
});

const END_OF_STREAM = /^data: ?\[DONE\]/m;
const FINISHED = /"finish_reason":\s*"/;

/** The fields of a request, or of its messages, that some servers need and others refuse. */
const OPTIONAL_FIELD = /\b(reasoning_content|reasoning_details|reasoning|stream_options)\b/g;
const REFUSAL = /unsupported|not (supported|permitted|allowed)|extra_forbidden|unknown|unrecogni[sz]ed|unexpected/i;

const event = (data: unknown): string => `data: ${JSON.stringify(data)}\n\n`;

function plainAsEvent(body: string): string {
  const reply: unknown = JSON.parse(body);
  const { data } = plainReply.safeParse(reply);
  if (!data) return event(reply);
  const choices = data.choices.map(({ message, finish_reason }) => ({
    delta: message,
    finish_reason: finish_reason ?? 'stop',
  }));
  return event({ ...data, choices });
}

/** Passes a stream on as it comes. Some servers answer with one JSON object instead, or end with `[DONE]` alone. */
function asEvents(): TransformStream<string, string> {
  let held = '';
  let isPlain: boolean | undefined;
  let isFinished = false;
  function withEnding(lines: string): string {
    isFinished ||= FINISHED.test(lines);
    return isFinished
      ? lines
      : lines.replace(END_OF_STREAM, (end) => event({ choices: [{ finish_reason: 'stop' }] }) + end);
  }
  return new TransformStream({
    transform(text, stream) {
      held += text;
      if (isPlain === undefined && held.trim()) isPlain = held.trimStart().startsWith('{');
      if (isPlain !== false) return;
      const wholeLines = held.lastIndexOf('\n') + 1;
      stream.enqueue(withEnding(held.slice(0, wholeLines)));
      held = held.slice(wholeLines);
    },
    flush: (stream) => stream.enqueue(isPlain ? plainAsEvent(held) : withEnding(held)),
  });
}

function withoutFields(body: string, fields: Set<string>): string {
  const strip = (object: object): object =>
    Object.fromEntries(Object.entries(object).filter(([key]) => !fields.has(key)));
  const request = JSON.parse(body) as { messages: object[] };
  return JSON.stringify({ ...strip(request), messages: request.messages.map(strip) });
}

/**
 * The `fetch` for one model. If the server refuses an optional field, this retries without it and leaves it out of
 * later requests.
 */
export function chatCompletionsFetch(send: typeof fetch): typeof fetch {
  const refused = new Set<string>();
  return async function request(input, init): Promise<Response> {
    const body = withoutFields(init?.body as string, refused);
    const response = await send(input, { ...init, body });
    if (response.ok) {
      const events = response.body?.pipeThrough(new TextDecoderStream()).pipeThrough(asEvents());
      const headers = { 'content-type': 'text/event-stream' };
      return new Response(events?.pipeThrough(new TextEncoderStream()), { headers });
    }
    const complaint = [400, 422].includes(response.status) ? await response.clone().text() : '';
    const named = new Set(REFUSAL.test(complaint) ? complaint.match(OPTIONAL_FIELD) : []);
    if (withoutFields(body, named) === body) return response;
    for (const field of named) refused.add(field);
    return request(input, init);
  };
}
