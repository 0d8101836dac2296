import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { stream } from 'hono/streaming';
import type { Transport } from '../../shared/api';
import { rendererResponse } from '../renderer-files';
import { refusal, requireToken, sameOriginOnly } from './guards';
import { jsonResponse } from './json-stream';

/** Room for the ids of 100,000 ticked sessions. */
const MAX_BODY_BYTES = 8 << 20;

export function createRoutes(backend: Transport, token: string, rendererDir: string): Hono {
  const tooLarge = (): Response =>
    refusal(413, 'The request is larger than 8 MiB.', 'Choose fewer sessions at a time.');
  return new Hono()
    .use(sameOriginOnly)
    .use('/api/*', requireToken(token), bodyLimit({ maxSize: MAX_BODY_BYTES, onError: tooLarge }))
    .post('/api/call/:method', async (c) => {
      const body = await c.req.text();
      let input: unknown;
      try {
        input = JSON.parse(body || '{}');
      } catch {
        return refusal(400, 'The request body is not JSON.', 'Send the method’s input as a JSON object.');
      }
      return jsonResponse(await backend.call(c.req.param('method'), input), { 'Cache-Control': 'no-store' });
    })
    .get('/api/events', (c) => {
      // One JSON line per event. Not EventSource, which cannot send the token in a header.
      c.header('Content-Type', 'application/x-ndjson');
      c.header('Cache-Control', 'no-store');
      return stream(c, async (events) => {
        const unsubscribe = backend.subscribe((event) => void events.writeln(JSON.stringify(event)));
        const closed = new Promise<void>((resolve) => events.onAbort(resolve));
        await events.writeln('');
        await closed;
        unsubscribe();
      });
    })
    .get('*', (c) => rendererResponse(rendererDir, c.req.path));
}
