import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { run, serve } from '../support/cli.mjs';
import { Machine } from '../support/machine.mjs';

let server;
beforeAll(async () => {
  server = await serve(new Machine());
});
afterAll(() => server.stop());

/** Not fetch, which will not send a chosen Host or an unnormalised path. */
async function request(path, { method = 'POST', headers = server.headers, body } = {}) {
  const [response] = await once(
    http.request(server.origin, { path, method, headers, agent: false }).end(body),
    'response',
  );
  response.destroy();
  return response;
}

const CALL = '/api/call/library.overview';

test('every API route needs this launch’s token', async () => {
  expect((await request(CALL)).statusCode).toBe(200);
  expect((await request(CALL, { headers: {} })).statusCode).toBe(401);
  expect((await request(CALL, { headers: { Authorization: 'Bearer guess' } })).statusCode).toBe(401);
  expect((await request('/api/events', { method: 'GET', headers: {} })).statusCode).toBe(401);
});

test.each([
  { Host: 'rebound.example' },
  { Host: '127.0.0.1.rebound.example' },
  { Origin: 'https://site.example' },
  { Origin: 'null' },
])('%j is refused even with the token', async (foreign) => {
  expect((await request(CALL, { headers: { ...server.headers, ...foreign } })).statusCode).toBe(403);
});

test('a body that is too large or not JSON is refused', async () => {
  expect(
    (await request(CALL, { headers: { ...server.headers, 'Content-Length': 9 << 20 }, body: '{' })).statusCode,
  ).toBe(413);
  expect((await request(CALL, { body: '{' })).statusCode).toBe(400);
});

test('unknown methods and bad input come back as problems', async () => {
  await expect(server.call('constructor')).rejects.toMatchObject({ problem: { code: 'not_found' } });
  await expect(server.call('plan.apply', { planId: 3 })).rejects.toMatchObject({ problem: { code: 'invalid_input' } });
});

test('only the renderer is served, under a strict policy', async () => {
  expect((await request('/', { method: 'GET' })).headers['content-security-policy']).toContain("default-src 'none'");
  for (const path of ['/../electron/cli.js', '/assets/..%2f..%2felectron%2fcli.js'])
    expect((await request(path, { method: 'GET' })).statusCode).toBe(404);
});

test.skipIf(process.platform !== 'linux')('it listens on 127.0.0.1 alone', () => {
  const port = Number(new URL(server.origin).port).toString(16).toUpperCase().padStart(4, '0');
  expect(fs.readFileSync('/proc/net/tcp', 'utf8')).toContain(`0100007F:${port} 00000000:0000 0A`);
});

test('a port in use is a clear error', async () => {
  const result = await run(new Machine(), ['serve', '--no-open', '--port', new URL(server.origin).port]);
  expect([result.code, result.error.remediation]).toEqual([1, expect.stringContaining('--port')]);
});

test.skipIf(process.platform === 'win32')(
  'a demo cannot be left for real data, and cleans up when stopped',
  async () => {
    const demo = await serve(new Machine(), ['--demo']);
    const { homeDir } = await demo.call('library.overview');
    await expect(demo.call('demo.leave')).rejects.toThrow('started as a demo');
    expect((await demo.stop()).code).toBe(0);
    expect(fs.existsSync(homeDir)).toBe(false);
  },
);
