// Each provider's wire format, against loopback servers that stream as its API reference shows.
import assert from 'node:assert/strict';
import { json } from 'node:stream/consumers';
import { test } from 'node:test';
import { z } from 'zod';
import { ask } from '../../dist/models/ask.js';
import { costOf } from '../../dist/models/catalogue.js';
import { openModel } from '../../dist/models/providers.js';
import { testSchema } from '../../dist/schemas/selection.js';
import { maskMore, modelRequestOf } from '../../dist/repair/agent/history.js';
import { localTool } from '../../dist/repair/agent/tools.js';
import { listen } from '../support/http.js';

const KEY = 'a-key-for-the-tests';
process.env.TEST_KEY = KEY;

const ARGUMENTS = { command: 'make' };
const RESULT = 'A long result. '.repeat(40);
const offer = {
  tools: [localTool('SubmitReproduction', testSchema), localTool('RunReproduction', z.object({}))],
  submit: 'SubmitReproduction',
  turns: 20,
};

/** Holds a conversation whose every reply is `events`. Each turn goes through JSON, as in a resumed run. */
async function conversation(t, id, events, { refuse = () => undefined, settings, reasoning } = {}) {
  const requests = [];
  const origin = await listen(t, async (request, response) => {
    requests.push({ url: request.url, headers: request.headers, body: await json(request) });
    const [status, complaint] = refuse(requests.at(-1).body) ?? [];
    if (status) return response.writeHead(status).end(JSON.stringify(complaint));
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''));
  });
  const model = openModel(id, { [id]: { keyVariable: 'TEST_KEY', ...settings } }, origin);
  const trajectory = { system: 'The role', task: 'The task', turns: [], masked: { before: 0, at: 0 } };
  async function turn() {
    const reply = await ask(model, { ...modelRequestOf(trajectory, model, offer), reasoning }, { retries: 0 });
    const calls = reply.calls.map((call) => ({ ...call, result: { text: RESULT, isError: false } }));
    trajectory.turns.push(JSON.parse(JSON.stringify({ ...reply, model: id, calls })));
    return { reply, ...requests.at(-1) };
  }
  return { turn, trajectory, model, requests };
}

const block = (index, start, ...deltas) => [
  { type: 'content_block_start', index, content_block: start },
  ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
  { type: 'content_block_stop', index },
];

const anthropicEvents = (partialJson) => [
  {
    type: 'message_start',
    message: {
      id: 'msg_1',
      usage: { input_tokens: 10, cache_read_input_tokens: 900, cache_creation_input_tokens: 90 },
    },
  },
  ...block(
    0,
    { type: 'thinking', thinking: '' },
    { type: 'thinking_delta', thinking: 'Hmm.' },
    { type: 'signature_delta', signature: 'signed' },
  ),
  ...block(1, { type: 'text', text: '' }, { type: 'text_delta', text: '\n\n' }),
  ...block(
    2,
    { type: 'tool_use', id: 'toolu_1', name: 'SubmitReproduction', input: {} },
    { type: 'input_json_delta', partial_json: partialJson },
  ),
  { type: 'message_delta', delta: { stop_reason: 'tool_use' }, usage: { output_tokens: 20 } },
  { type: 'message_stop' },
];

test('Anthropic gets its signed thinking back, no blank text, and at most four cache marks', async (t) => {
  const { turn, trajectory, model } = await conversation(
    t,
    'anthropic:claude-sonnet-4-5',
    anthropicEvents(JSON.stringify(ARGUMENTS)),
  );
  const { reply, url, headers, body: first } = await turn();
  assert.deepEqual([url, headers['x-api-key']], ['/messages', KEY]);
  assert.deepEqual(reply.calls, [{ id: 'toolu_1', name: 'SubmitReproduction', input: ARGUMENTS }]);
  assert.deepEqual(reply.tokens, { input: 1000, output: 20, cacheRead: 900, cacheWrite: 90 });
  // $3 in, $0.30 read, $6 written for an hour and $15 out, for a million tokens.
  assert.equal(Math.round(costOf(model, reply.tokens) * 1e6), 10 * 3 + 900 * 0.3 + 90 * 6 + 20 * 15);
  for (const { input_schema } of first.tools) assert.equal(input_schema.type, 'object');

  for (let more = 0; more < 3; more++) await turn();
  const { body } = await turn();
  assert.deepEqual(body.messages[1].content, [
    { type: 'thinking', thinking: 'Hmm.', signature: 'signed' },
    { type: 'tool_use', id: 'toolu_1', name: 'SubmitReproduction', input: ARGUMENTS },
  ]);
  assert.deepEqual(body.messages[2].content, [{ type: 'tool_result', tool_use_id: 'toolu_1', content: RESULT }]);
  const marked = body.messages.flatMap(({ content }, at) => (content.at(-1).cache_control?.ttl === '1h' ? at : []));
  assert.deepEqual(marked, [0, 6, 8]);

  assert.ok(maskMore(trajectory));
  await turn();
  const thinks = ({ content }) => content.some(({ type }) => type === 'thinking');
  const replies = (await turn()).body.messages.filter(({ role }) => role === 'assistant');
  assert.deepEqual(replies.map(thinks), [false, false, false, false, false, true], 'masking voids earlier signatures');
});

test('arguments that are not JSON go back to Anthropic as an object', async (t) => {
  const { turn } = await conversation(t, 'anthropic:claude-sonnet-4-5', anthropicEvents('{"command": "ma'));
  assert.equal(typeof (await turn()).reply.calls[0].input, 'string');
  assert.deepEqual((await turn()).body.messages[1].content.at(-1).input, {});
});

test("an error inside Anthropic's stream, and a stream that just ends, are transient failures", async (t) => {
  const begun = anthropicEvents('{}').slice(0, 3);
  for (const events of [
    [...begun, { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } }],
    begun,
  ]) {
    const { turn } = await conversation(t, 'anthropic:claude-sonnet-4-5', events);
    await assert.rejects(turn(), { kind: 'transient' });
  }
});

test('OpenAI stores nothing, gets its encrypted reasoning back, and is given no strict tool', async (t) => {
  const reasoning = { type: 'reasoning', id: 'rs_1', encrypted_content: 'sealed' };
  const called = { type: 'function_call', id: 'fc_1', call_id: 'call_1', name: 'SubmitReproduction' };
  const usage = { input_tokens: 1000, input_tokens_details: { cached_tokens: 900 }, output_tokens: 20 };
  const { turn, model } = await conversation(t, 'openai:gpt-5', [
    { type: 'response.created', response: { id: 'resp_1', created_at: 1, model: 'gpt-5' } },
    { type: 'response.output_item.added', output_index: 0, item: reasoning },
    { type: 'response.output_item.done', output_index: 0, item: reasoning },
    { type: 'response.output_item.added', output_index: 1, item: { ...called, arguments: '' } },
    {
      type: 'response.output_item.done',
      output_index: 1,
      item: { ...called, arguments: JSON.stringify(ARGUMENTS), status: 'completed' },
    },
    { type: 'response.completed', response: { usage } },
  ]);
  const { reply, url, headers, body } = await turn();
  assert.deepEqual([url, headers.authorization], ['/responses', `Bearer ${KEY}`]);
  assert.deepEqual([body.store, body.include], [false, ['reasoning.encrypted_content']]);
  assert.deepEqual(
    body.tools.map(({ strict }) => strict),
    [false, false],
  );
  assert.deepEqual(reply.calls, [{ id: 'call_1', name: 'SubmitReproduction', input: ARGUMENTS }]);
  assert.deepEqual(reply.tokens, { input: 1000, output: 20, cacheRead: 900, cacheWrite: 0 });
  assert.ok(costOf(model, reply.tokens) > 0);

  const [, , thought, call, result] = (await turn()).body.input;
  assert.deepEqual([thought.type, thought.encrypted_content], ['reasoning', 'sealed']);
  assert.deepEqual([call.type, call.call_id], ['function_call', 'call_1']);
  assert.deepEqual(result, { type: 'function_call_output', call_id: 'call_1', output: RESULT });
});

test('Google gets each thought signature back on its call, and schemas in its own subset', async (t) => {
  const part = { functionCall: { name: 'SubmitReproduction', args: ARGUMENTS }, thoughtSignature: 'signed' };
  const { turn, trajectory } = await conversation(t, 'google:gemini-3-pro-preview', [
    {
      candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }],
      usageMetadata: {
        promptTokenCount: 1000,
        cachedContentTokenCount: 900,
        candidatesTokenCount: 5,
        thoughtsTokenCount: 15,
      },
    },
  ]);
  const { reply, url, headers, body } = await turn();
  assert.deepEqual(
    [url, headers['x-goog-api-key']],
    ['/models/gemini-3-pro-preview:streamGenerateContent?alt=sse', KEY],
  );
  assert.deepEqual(reply.tokens, { input: 1000, output: 20, cacheRead: 900, cacheWrite: 0 });
  const [submit, run] = body.tools[0].functionDeclarations;
  assert.doesNotMatch(JSON.stringify(submit.parameters), /\$schema|additionalProperties/);
  assert.equal(run.parameters, undefined, 'an object with no properties is rejected');

  assert.ok(maskMore(trajectory));
  const [, called, answered] = (await turn()).body.contents;
  assert.equal(called.parts[0].thoughtSignature, 'signed');
  assert.equal(answered.parts[0].functionResponse.name, 'SubmitReproduction');
});

test('a compatible server gets its reasoning back, and its model has no known price', async (t) => {
  const called = { name: 'SubmitReproduction', arguments: JSON.stringify(ARGUMENTS) };
  const { turn, model } = await conversation(t, 'openai-compatible:gpt-5', [
    { choices: [{ delta: { role: 'assistant', reasoning_content: 'Hmm.' } }] },
    {
      choices: [{ delta: { tool_calls: [{ index: 0, id: 'call_1', function: called }] }, finish_reason: 'tool_calls' }],
    },
  ]);
  const { reply, url } = await turn();
  assert.equal(url, '/chat/completions');
  assert.ok(reply.tokens.input > 0 && reply.tokens.output > 0, 'usage that is not reported is estimated');
  assert.equal(costOf(model, reply.tokens), null);
  const [, , assistant, tool] = (await turn()).body.messages;
  assert.equal(assistant.reasoning_content, 'Hmm.');
  assert.deepEqual(tool, { role: 'tool', tool_call_id: 'call_1', content: RESULT });
});

const chatEvents = (...deltas) => [
  ...deltas.map((delta) => ({ choices: [{ delta }] })),
  { choices: [{ delta: { tool_calls: [CHAT_CALL] }, finish_reason: 'tool_calls' }] },
];

const CHAT_CALL = {
  index: 0,
  id: 'call_1',
  function: { name: 'RunReproduction', arguments: '{}' },
  extra_content: { google: { thought_signature: 'signed by Gemini' } },
};

async function secondMessage({ turn }) {
  await turn();
  return (await turn()).body.messages[2];
}

test("OpenRouter's reasoning_details go back whole and in order, as does Gemini's signature", async (t) => {
  const text = { type: 'reasoning.text', format: 'anthropic-claude-v1', index: 0 };
  const sealed = { type: 'reasoning.encrypted', data: 'sealed', id: 'call_1', index: 1 };
  const events = chatEvents(
    { reasoning: 'Hm', reasoning_details: [{ ...text, text: 'Hm', signature: null }] },
    { reasoning: 'm.', reasoning_details: [{ ...text, text: 'm.' }] },
    { reasoning: null, reasoning_details: [{ ...text, signature: 'signed' }, sealed] },
  );
  const message = await secondMessage(await conversation(t, 'openai-compatible:any', events));
  assert.deepEqual(message.reasoning_details, [{ ...text, text: 'Hmm.', signature: 'signed' }, sealed]);
  assert.deepEqual(message.tool_calls[0].extra_content, CHAT_CALL.extra_content);
});

test("reasoning goes back under the name that it came under, and Mistral's thinking chunks don't", async (t) => {
  const sentBack = async (delta) => {
    const message = await secondMessage(await conversation(t, 'openai-compatible:any', chatEvents(delta)));
    return [message.reasoning, message.reasoning_content];
  };
  assert.deepEqual(await sentBack({ reasoning: 'Hmm.' }), ['Hmm.', undefined]);
  const thinking = [{ type: 'thinking', thinking: [{ type: 'text', text: 'Hmm.' }] }];
  assert.deepEqual(await sentBack({ content: thinking }), [undefined, undefined]);
});

test('a field that a server refuses is sent only once', async (t) => {
  const forbidden = { type: 'extra_forbidden', loc: ['body', 'messages', 2, 'assistant', 'reasoning_content'] };
  for (const refusal of [
    [400, { message: "messages.2.assistant.reasoning_content: property 'reasoning_content' is unsupported" }],
    [400, { error: { message: "'messages.2' : property 'reasoning_content' is unsupported" } }],
    [422, { detail: [{ ...forbidden, msg: 'Extra inputs are not permitted' }] }],
  ]) {
    const hasField = ({ messages }) => messages.some((message) => 'reasoning_content' in message);
    const events = chatEvents({ reasoning_content: 'Hmm.' });
    const refuse = (body) => (hasField(body) ? refusal : undefined);
    const { turn, requests } = await conversation(t, 'openai-compatible:any', events, { refuse });
    for (let turns = 0; turns < 3; turns++) await turn();
    assert.deepEqual(
      requests.map(({ body }) => hasField(body)),
      [false, true, false, false],
    );
  }
});

test("a server's complaint is shown whatever its form", async (t) => {
  const refuse = () => [422, { detail: [{ msg: 'reasoning_effort is not permitted' }] }];
  const { turn } = await conversation(t, 'openai-compatible:any', [], { refuse });
  await assert.rejects(turn(), { kind: 'rejected', message: /answered 422.*reasoning_effort is not permitted/ });
});

test("Anthropic's refusal is a failure that gives its reason, and its spend limit stops the run", async (t) => {
  const stop_details = { type: 'refusal', category: 'cyber', explanation: 'It looks like an exploit.' };
  const [start] = anthropicEvents('{}');
  const stop = { type: 'message_delta', delta: { stop_reason: 'refusal', stop_details }, usage: { output_tokens: 1 } };
  const refusing = await conversation(t, 'anthropic:claude', [start, stop, { type: 'message_stop' }]);
  await assert.rejects(refusing.turn(), { kind: 'declined', message: /\(refusal\): cyber: It looks like an exploit/ });

  for (const whose of ['', 'workspace ']) {
    const message = `You have reached your specified ${whose}API usage limits. You will regain access on 2027-01-01.`;
    const refuse = () => [400, { type: 'error', error: { type: 'invalid_request_error', message } }];
    const { turn } = await conversation(t, 'anthropic:claude', [], { refuse });
    await assert.rejects(turn(), { kind: 'refused', message: /regain access on 2027.*spend limit/ });
  }
});

test("reasoning is asked for in each model's own form, unless the settings say otherwise", async (t) => {
  async function sent(id, options) {
    const { turn, requests } = await conversation(t, id, [], { reasoning: true, ...options });
    await assert.rejects(turn());
    return requests[0].body.thinking ?? requests[0].body.reasoning;
  }
  assert.deepEqual(await sent('anthropic:claude-opus-5-5'), { type: 'adaptive' });
  assert.deepEqual(await sent('anthropic:claude-sonnet-4-20250514'), { type: 'enabled', budget_tokens: 16_000 });
  assert.equal(await sent('anthropic:claude-3-haiku-20240307'), undefined);
  assert.equal(await sent('anthropic:claude-sonnet-4-6', { reasoning: false }), undefined);
  assert.equal((await sent('openai:gpt-6.1-sol')).effort, 'high');
  assert.equal((await sent('openai:gpt-6.1-sol', { settings: { options: { reasoningEffort: 'low' } } })).effort, 'low');
  assert.equal(await sent('openai:gpt-4.1'), undefined);
});

test('a server that cuts a request to its context is noticed', async (t) => {
  async function warningAt(prompt_tokens) {
    const events = [...chatEvents(), { choices: [], usage: { prompt_tokens, completion_tokens: 1 } }];
    const { turn, trajectory } = await conversation(t, 'openai-compatible:any', events);
    trajectory.task = 'word '.repeat(4000);
    return (await turn()).reply.warning;
  }
  assert.match(await warningAt(4096), /read only 4096 of about \d+ tokens.*OLLAMA_CONTEXT_LENGTH/);
  assert.match(await warningAt(1500), /read only 1500/);
  assert.equal(await warningAt(4300), undefined);
});
