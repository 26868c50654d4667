// A stand-in for a language model: a Chat Completions endpoint on loopback that answers from a script.
//
//   node examples/scripted-model.js SCRIPT.js     prints the --base-url for `--model openai-compatible:scripted`
//
// A script is a function from a request to a reply, or the parts that `play` takes; SCRIPT.js exports it as default.
import { once } from 'node:events';
import { realpathSync } from 'node:fs';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { fileURLToPath, pathToFileURL } from 'node:url';

const ROLES = {
  SubmitReproduction: 'reproducer',
  SubmitLocations: 'localizer',
  SubmitPatch: 'patch',
  SubmitTests: 'tests',
  SubmitVote: 'vote',
  SubmitPullRequest: 'pullRequest',
};

/** A tool call. `input` is sent as JSON, or as it is where it is a string. */
export const call = (name, input = {}) => ({ name, input });

/**
 * Makes a script of `{role: conversations}`. A role's first conversation plays the first list of turns, and so on; the
 * last list repeats. A turn is a reply, or a function from the request to one. Past its end the model only talks.
 */
function play(parts) {
  return (request) => {
    const conversations = parts[request.role] ?? [];
    const turn = (conversations[request.conversation] ?? conversations.at(-1))?.[request.turn];
    return (typeof turn === 'function' ? turn(request) : turn) ?? 'I have nothing to add.';
  };
}

/** A turn that votes for the candidate whose part of the ballot holds `text`. */
export function voteFor(text, reason) {
  return ({ task }) => {
    const shown = task.split(/^## Candidate \d+$/m).slice(1);
    return call('SubmitVote', { candidate: shown.findIndex((part) => part.includes(text)), reason });
  };
}

/** `begun` counts each role's conversations. Later turns find their own number in the ids of their calls. */
function readRequest(body, headers, begun) {
  const { model, messages } = body;
  const tools = (body.tools ?? []).map((tool) => tool.function.name);
  const role = ROLES[tools.find((name) => name in ROLES)];
  const replies = messages.filter((message) => message.role === 'assistant');
  const id = replies.find((reply) => reply.tool_calls)?.tool_calls[0].id;
  const latest = (begun[role] ?? 0) - (replies.length > 0 ? 1 : 0);
  return {
    role,
    conversation: id ? Number(id.split('_')[1]) : latest,
    turn: replies.length,
    task: messages.find((message) => message.role === 'user').content,
    results: messages.filter((message) => message.role === 'tool').map(({ content }) => content),
    model,
    tools,
    body,
    headers,
  };
}

function sendCompletion(response, { body, conversation, turn }, reply) {
  const { text = null, calls = [], finish = calls.length > 0 ? 'tool_calls' : 'stop', drop, plain } = reply;
  const toolCalls = calls.map(({ name, input }, index) => ({
    index,
    id: `call_${conversation}_${turn}_${index}`,
    type: 'function',
    function: { name, arguments: typeof input === 'string' ? input : JSON.stringify(input) },
  }));
  const message = { role: 'assistant', content: text, ...(calls.length > 0 && { tool_calls: toolCalls }) };
  const tokens = (value) => Math.ceil(JSON.stringify(value).length / 4);
  const usage = reply.usage ?? { prompt_tokens: tokens(body), completion_tokens: tokens(message) };
  if (plain || !body.stream) {
    response.writeHead(200, { 'content-type': 'application/json' });
    return response.end(JSON.stringify({ choices: [{ message, finish_reason: finish }], usage }));
  }
  const event = (data) => `data: ${JSON.stringify(data)}\n\n`;
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.write(event({ choices: [{ delta: message }] }), () => drop && response.destroy());
  if (!drop) response.end(`${event({ choices: [{ delta: {}, finish_reason: finish }], usage })}data: [DONE]\n\n`);
}

function longForm(reply) {
  if (typeof reply === 'string') return { text: reply };
  return Array.isArray(reply) || reply.name ? { calls: [reply].flat() } : reply;
}

/**
 * Serves a script, and gives `{url, requests, close}`.
 *
 * A request has `role` (by its Submit tool), `conversation` and `turn` (from 0), `task`, `results`, `model`, `tools`,
 * `body` and `headers`. A reply, which may be a promise, is a text, a call, a list of calls, a failure
 * `{status, headers, error}`, or `{text, calls, finish, usage}`, to which `drop: true` adds a broken stream and
 * `plain: true` an answer with no stream.
 */
export async function startScriptedModel(script) {
  const answer = typeof script === 'function' ? script : play(script);
  const requests = [];
  const begun = {};
  const server = createServer(async (incoming, response) => {
    const fail = ({ status, headers, error = 'A scripted failure' }) =>
      response.writeHead(status, headers).end(JSON.stringify({ error: { message: error } }));
    try {
      const request = readRequest(await json(incoming), incoming.headers, begun);
      const countBegun = (step) => request.turn === 0 && (begun[request.role] = (begun[request.role] ?? 0) + step);
      requests.push(request);
      countBegun(1);
      const reply = longForm(await answer(request));
      if (reply.status || reply.drop) countBegun(-1);
      if (reply.status) fail(reply);
      else sendCompletion(response, request, reply);
    } catch (error) {
      fail({ status: 400, error: `The script failed: ${error.message}` });
    }
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}/v1`, requests, close };
}

const [, program, scriptFile] = process.argv;
if (scriptFile && realpathSync(program) === fileURLToPath(import.meta.url)) {
  // Not awaited: the script imports this module, and would wait for it in turn.
  void import(pathToFileURL(scriptFile))
    .then((module) => startScriptedModel(module.default))
    .then(({ url }) => console.log(url));
}
