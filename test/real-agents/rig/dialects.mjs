// The model APIs. Each reads a request into `{role, texts}` messages and writes a reply as server-sent events.
const asList = (content) => (typeof content === 'string' ? [{ text: content }] : (content ?? []));
const textsOf = (content) => asList(content).flatMap((part) => part.text ?? []);

const anthropic = {
  path: /\/v1\/messages(\?|$)/,
  messages: (body) => body.messages.map(({ role, content }) => ({ role, texts: textsOf(content) })),
  *events({ id, blocks, usage, body }) {
    const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model: body.model, content: [], usage };
    yield { type: 'message_start', message };
    for (const [index, { text, tool, input }] of blocks.entries()) {
      const start = tool
        ? { type: 'tool_use', id: `toolu_${id}_${index}`, name: tool, input: {} }
        : { type: 'text', text: '' };
      const delta = tool
        ? { type: 'input_json_delta', partial_json: JSON.stringify(input) }
        : { type: 'text_delta', text };
      yield { type: 'content_block_start', index, content_block: start };
      yield { type: 'content_block_delta', index, delta };
      yield { type: 'content_block_stop', index };
    }
    yield {
      type: 'message_delta',
      delta: { stop_reason: blocks.some(({ tool }) => tool) ? 'tool_use' : 'end_turn' },
      usage,
    };
    yield { type: 'message_stop' };
  },
};

const openai = {
  path: /\/v1\/responses$/,
  messages: (body) =>
    body.input.map(({ type, role, content }) => ({
      role: type === 'function_call' ? 'assistant' : role,
      texts: textsOf(content),
    })),
  *events({ id, blocks }) {
    yield { type: 'response.created', response: { id } };
    for (const [index, { text, tool, input }] of blocks.entries()) {
      const item = tool
        ? { type: 'function_call', call_id: `call_${id}_${index}`, name: tool, arguments: JSON.stringify(input) }
        : { type: 'message', role: 'assistant', id: `msg_${id}`, content: [{ type: 'output_text', text }] };
      yield { type: 'response.output_item.done', item };
    }
    yield {
      type: 'response.completed',
      response: { id, usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } },
    };
  },
};

const gemini = {
  path: /:streamGenerateContent/,
  messages: (body) =>
    body.contents.map(({ role, parts }) => ({ role: role === 'model' ? 'assistant' : role, texts: textsOf(parts) })),
  *events({ blocks }) {
    const parts = blocks.map(({ text, tool, input }) =>
      tool ? { functionCall: { name: tool, args: input } } : { text },
    );
    yield { candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }] };
  },
};

const chat = {
  path: /\/chat\/completions$/,
  messages: (body) => body.messages.map(({ role, content }) => ({ role, texts: textsOf(content) })),
  *events({ id, blocks, usage, body }) {
    const chunk = (choices, more) => ({ id, object: 'chat.completion.chunk', model: body.model, choices, ...more });
    const calls = blocks
      .filter(({ tool }) => tool)
      .map(({ tool, input }, index) => ({
        index,
        id: `call_${id}_${index}`,
        type: 'function',
        function: { name: tool, arguments: JSON.stringify(input) },
      }));
    const content = blocks.map(({ text = '' }) => text).join('');
    yield chunk([{ index: 0, delta: { role: 'assistant', content, ...(calls.length > 0 && { tool_calls: calls }) } }]);
    const cached_tokens = usage.cache_read_input_tokens;
    const prompt_tokens = usage.input_tokens + cached_tokens;
    yield chunk([{ index: 0, delta: {}, finish_reason: calls.length > 0 ? 'tool_calls' : 'stop' }], {
      usage: {
        prompt_tokens,
        completion_tokens: usage.output_tokens,
        total_tokens: prompt_tokens + usage.output_tokens,
        prompt_tokens_details: { cached_tokens },
      },
    });
  },
};

export const dialects = [anthropic, openai, gemini, chat];
