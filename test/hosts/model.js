// A scripted model on loopback, whose script is ordinary test code: each `call` is one turn of the host's conversation.
import assert from 'node:assert/strict';
import { EventEmitter, on } from 'node:events';
import { json } from 'node:stream/consumers';
import { listen } from '../support/http.js';

/** Every string in a request, which is all that a model could have read. */
function stringsIn(value) {
  if (typeof value === 'string') return [value];
  return Object.values(value ?? {}).flatMap(stringsIn);
}

/** `signal` ends the wait for a turn, when the host has exited. */
export async function startModel(t, protocol, signal) {
  const requests = new EventEmitter();
  const turns = on(requests, 'turn', { signal });
  let replies = 0;
  const url = await listen(t, async (request, response) => {
    const body = await json(request).catch(() => undefined);
    if (!body || /count_?tokens/i.test(request.url)) return response.writeHead(404).end();
    function reply(content) {
      const id = `call_${++replies}`;
      const events = protocol.events({ id, ...content }, body);
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      response.end(
        events
          .map((event) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`)
          .join(''),
      );
      return id;
    }
    // Hosts also ask small questions on the side, such as for a title. Those come with no tools.
    if (protocol.tools(body).length > 0) requests.emit('turn', { body, reply });
    else reply({ text: 'A title' });
  });

  let turn;
  const toolNamed = (name) =>
    protocol.tools(turn.body).find((tool) => tool.name === name || tool.name.endsWith(`_${name}`));
  const model = {
    url,
    nextTurn: async () => void ([turn] = (await turns.next()).value),
    /** The text of the latest request. */
    context: () => stringsIn(turn.body).join('\n'),
    /** A tool as the model is shown it. Where the host defers MCP tools, the model has to search for it first. */
    async tool(name) {
      if (!toolNamed(name) && toolNamed('ToolSearch'))
        await model.call('ToolSearch', { query: `select:mcp__cppmend__${name}` });
      assert.ok(toolNamed(name), `${name} is not among ${protocol.tools(turn.body).map((tool) => tool.name)}`);
      return toolNamed(name);
    },
    /** Calls a tool, and gives the text that the host then sends as its result. */
    async call(name, input) {
      const tool = await model.tool(name);
      const id = turn.reply({ tool, input });
      await model.nextTurn();
      const result = protocol.result(turn.body, id);
      assert.notEqual(result, undefined, `${name} has no result`);
      return result;
    },
    say: (text) => turn.reply({ text }),
  };
  return model;
}
