import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { dialects } from './dialects.mjs';
import { until } from './wait.mjs';

const USAGE = { input_tokens: 100, output_tokens: 20, cache_creation_input_tokens: 30, cache_read_input_tokens: 400 };

export const say = (text) => ({ text });
export const call = (tool, input) => ({ tool, input });
export const bash = (command, input) => call('Bash', { command, description: 'scripted', ...input });
/** A step that is never answered, which keeps its agent alive and mid-turn. */
export const hang = () => new Promise(() => {});

/**
 * A scripted model on loopback. A prompt that contains `[[name]]` is answered by `scripts[name]`, a list with one step
 * for each assistant turn, or a function for all of them. A step is a block, a list of blocks, or a function of the
 * request that gives either, at once or later. Past the last step the model says "done".
 */
export async function startApi(scripts) {
  /** `{name, turn, text, body, usage, isAnswered}` for each scripted request. A step may replace `usage`. */
  const requests = [];

  async function answer(incoming, response) {
    const text = await readText(incoming);
    const dialect = dialects.find(({ path }) => path.test(incoming.url));
    if (!dialect) return response.setHeader('content-type', 'application/json').end('{"input_tokens":1}');
    const body = JSON.parse(text);
    // Requests without tools are the agent's own side calls, for titles and the like.
    const hasTools = body.tools?.length > 0 || body.input?.some(({ type }) => type === 'additional_tools');
    const place = hasTools ? placeIn(dialect.messages(body)) : undefined;
    const request = { ...place, text, body, usage: USAGE, isAnswered: false };
    if (place) requests.push(request);
    const script = scripts[place?.name];
    const step = typeof script === 'function' ? script : script?.[place.turn];
    const blocks = [(typeof step === 'function' ? await step(request) : step) ?? say('done')].flat();
    response.setHeader('content-type', 'text/event-stream');
    for (const event of dialect.events({ ...request, blocks, id: randomUUID().replaceAll('-', '') })) {
      response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
    }
    request.isAnswered = !response.destroyed;
    response.end();
  }

  const server = http.createServer((incoming, response) => {
    answer(incoming, response).catch((error) => {
      if (error.code !== 'ECONNRESET') throw error;
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    /** Waits for a script's request for the given turn, counted from 0. */
    reached: (name, turn = 0) =>
      until(`turn ${turn} of ${name}`, () =>
        requests.find((request) => request.name === name && request.turn === turn),
      ),
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

/** The script that the latest prompt names, and how many turns the assistant has had since. */
function placeIn(messages) {
  let place;
  let previous;
  for (const { role, texts } of messages) {
    const name = role === 'user' ? [...texts.join('\n').matchAll(/\[\[([a-z][\w-]*)\]\]/gi)].at(-1)?.[1] : undefined;
    if (name) place = { name, turn: 0 };
    else if (place && role === 'assistant' && previous !== 'assistant') place.turn++;
    previous = role;
  }
  return place;
}
