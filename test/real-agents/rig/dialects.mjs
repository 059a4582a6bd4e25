// The model APIs. Each reads a request into `{role, texts}` messages and writes a reply as server-sent events.
const asList = (content) => (typeof content === 'string' ? [{ text: content }] : (content ?? []));
const textsOf = (content) => asList(content).flatMap((part) => part.text ?? part.encrypted_content ?? []);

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
  // One agent's message to another counts as a prompt.
  messages: (body) =>
    body.input.map(({ type, role, content }) => ({
      role: type?.endsWith('_call') ? 'assistant' : type === 'agent_message' ? 'user' : role,
      texts: textsOf(content),
    })),
  *events({ id, blocks, usage }) {
    yield { type: 'response.created', response: { id } };
    for (const [index, block] of blocks.entries()) {
      yield { type: 'response.output_item.done', item: responseItem(block, `${id}_${index}`) };
    }
    const {
      cache_read_input_tokens: cached_tokens,
      cache_creation_input_tokens: cache_write_tokens,
      output_tokens,
    } = usage;
    const input_tokens = usage.input_tokens + cached_tokens + cache_write_tokens;
    const input_tokens_details = { cached_tokens, cache_write_tokens };
    yield {
      type: 'response.completed',
      response: {
        id,
        usage: { input_tokens, input_tokens_details, output_tokens, total_tokens: input_tokens + output_tokens },
      },
    };
  },
};

/** A tool is NAME or NAMESPACE.NAME, and one whose input is text is a custom tool. */
function responseItem({ text, tool, input }, id) {
  if (!tool) return { type: 'message', role: 'assistant', id: `msg_${id}`, content: [{ type: 'output_text', text }] };
  const [name, namespace] = tool.split('.').reverse();
  const call = { call_id: `call_${id}`, name, namespace };
  return typeof input === 'string'
    ? { type: 'custom_tool_call', ...call, input }
    : { type: 'function_call', ...call, arguments: JSON.stringify(input) };
}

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
    const prompt_tokens = usage.input_tokens + cached_tokens + usage.cache_creation_input_tokens;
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
