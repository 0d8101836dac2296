import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

// A Messages API on loopback that the real CLI can talk to. A test scripts it with `on(prompt, ...steps)`.
// Any other prompt is answered with every CODEWORD_x in the request, which shows how much history the CLI sent.

const USAGE = { input_tokens: 500, output_tokens: 50 };

export const says = (text, { pauseUntil } = {}) => ({ text, pauseUntil });
export const calls = (name, input) => ({ name, input });
export const runs = (command) => calls('Bash', { command });
export const fails = (status, message = 'The mock was told to fail.') => ({ status, message });

const partsOf = ({ content }) => (typeof content === 'string' ? [{ type: 'text', text: content }] : content);

/** The newest scripted prompt of the running turn, and how many steps it has had. */
function nextStep(scripts, messages) {
  let taken = 0;
  for (const message of messages.toReversed()) {
    const parts = partsOf(message);
    if (message.role === 'assistant') {
      if (!parts.some(({ type }) => type === 'tool_use')) return undefined;
      taken++;
    }
    if (message.role !== 'user') continue;
    const prompt = parts.findLast(({ text }) => scripts.has(text?.trim()));
    if (prompt) return scripts.get(prompt.text.trim())[taken];
  }
  return undefined;
}

function recollection(messages) {
  const codewords = new Set(JSON.stringify(messages).match(/CODEWORD_[a-z\d]+/g));
  return says(`I recall: ${[...codewords].join(', ') || 'nothing'}.`);
}

async function stream(response, model, { text, pauseUntil, name, input }) {
  const send = (type, fields) => response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`);
  const add = (delta) => send('content_block_delta', { index: 0, delta });
  const id = randomUUID().replaceAll('-', '');
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  send('message_start', {
    message: { id: `msg_${id}`, type: 'message', role: 'assistant', model, content: [], usage: USAGE },
  });
  send('content_block_start', {
    index: 0,
    content_block: name ? { type: 'tool_use', id: `toolu_${id}`, name, input: {} } : { type: 'text', text: '' },
  });
  if (name) add({ type: 'input_json_delta', partial_json: JSON.stringify(input) });
  // A `|` in the text is where the reply waits for `pauseUntil`.
  for (const [index, piece] of (text?.split('|') ?? []).entries()) {
    if (index > 0) await pauseUntil;
    add({ type: 'text_delta', text: piece });
  }
  send('content_block_stop', { index: 0 });
  send('message_delta', { delta: { stop_reason: name ? 'tool_use' : 'end_turn' }, usage: USAGE });
  send('message_stop');
  response.end();
}

export async function startMockApi() {
  const scripts = new Map();
  const requests = [];

  async function answer(request, response) {
    const refuse = ({ status, message }) =>
      response
        .writeHead(status, { 'content-type': 'application/json', 'x-should-retry': 'false' })
        .end(JSON.stringify({ type: 'error', error: { type: 'invalid_request_error', message } }));
    if (request.url.split('?')[0] !== '/v1/messages') return refuse(fails(404));
    const body = await json(request);
    // The terminal interface asks for a title on the side.
    if (body.output_config?.format) return stream(response, body.model, says('{"title":"A generated title"}'));
    requests.push(body);
    const step = nextStep(scripts, body.messages) ?? recollection(body.messages);
    return step.status ? refuse(step) : stream(response, body.model, step);
  }

  const server = createServer((request, response) => answer(request, response).catch(() => response.destroy()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    /** The bodies of the conversation's requests, oldest first. */
    requests,
    on: (prompt, ...steps) => void scripts.set(prompt, steps),
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
