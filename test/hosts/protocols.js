// The four model APIs that the hosts speak. Each reads a request's tools and last tool result, and streams one reply.
// A reply is `{id, tool, input}` for a tool call, or `{text}`.
const textOf = (content) => (typeof content === 'string' ? content : content.map((part) => part.text ?? '').join('\n'));

export const anthropic = {
  tools: ({ tools = [] }) =>
    tools.map(({ name, description, input_schema: schema }) => ({ name, description, schema })),
  result({ messages }, id) {
    const found = messages.flatMap(({ content }) => content).find((part) => part.tool_use_id === id);
    return found && textOf(found.content);
  },
  events({ id, tool, input, text }, { model }) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const [block, delta] = tool
      ? [
          { type: 'tool_use', id, name: tool.name, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(input) },
        ]
      : [
          { type: 'text', text: '' },
          { type: 'text_delta', text },
        ];
    return [
      {
        type: 'message_start',
        message: { id: `msg_${id}`, type: 'message', role: 'assistant', model, content: [], usage },
      },
      { type: 'content_block_start', index: 0, content_block: block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: tool ? 'tool_use' : 'end_turn' }, usage },
      { type: 'message_stop' },
    ];
  },
};

export const responses = {
  tools: ({ tools = [] }) =>
    tools
      .flatMap((tool) => tool.tools?.map((inner) => ({ ...inner, namespace: tool.name })) ?? tool)
      .map(({ name = '', namespace, description, parameters: schema }) => ({ name, namespace, description, schema })),
  result({ input }, id) {
    const found = input.find((item) => item.call_id === id && item.type === 'function_call_output');
    return found && textOf(found.output);
  },
  events({ id, tool, input, text }) {
    const item = tool
      ? {
          type: 'function_call',
          call_id: id,
          name: tool.name,
          namespace: tool.namespace,
          arguments: JSON.stringify(input),
        }
      : { type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] };
    return [
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response: { id, usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } } },
    ];
  },
};

export const gemini = {
  tools: ({ tools = [] }) =>
    tools
      .flatMap(({ functionDeclarations = [] }) => functionDeclarations)
      .map(({ name, description, parametersJsonSchema: schema }) => ({ name, description, schema })),
  result({ contents }) {
    const response = contents.at(-1).parts.find((part) => part.functionResponse)?.functionResponse.response;
    return response && (response.output ?? JSON.stringify(response));
  },
  events({ id, tool, input, text }) {
    const part = tool ? { functionCall: { id, name: tool.name, args: input } } : { text };
    const usageMetadata = { promptTokenCount: 1, candidatesTokenCount: 1, totalTokenCount: 2 };
    return [{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }], usageMetadata }];
  },
};

export const chatCompletions = {
  tools: ({ tools = [] }) =>
    tools.map(({ function: { name, description, parameters: schema } }) => ({ name, description, schema })),
  result({ messages }, id) {
    const found = messages.find((message) => message.tool_call_id === id);
    return found && textOf(found.content);
  },
  events({ id, tool, input, text }) {
    const delta = tool
      ? {
          tool_calls: [
            { index: 0, id, type: 'function', function: { name: tool.name, arguments: JSON.stringify(input) } },
          ],
        }
      : { content: text };
    return [
      { choices: [{ index: 0, delta: { role: 'assistant', ...delta } }] },
      { choices: [{ index: 0, delta: {}, finish_reason: tool ? 'tool_calls' : 'stop' }] },
    ];
  },
};
