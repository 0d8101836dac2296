import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { startNode } from '../support/cli.mjs';
import { HOSTILE, save, writer } from '../support/conversation';
import { Machine, PERSONAL, WORK, write } from '../support/machine.mjs';
import { openApp } from '../support/page';

function watched(machine) {
  const log = write(path.join(machine.home, 'network.log'), '');
  const guard = new URL('../support/loopback-only.mjs', import.meta.url).href;
  return { env: { NODE_OPTIONS: `--import ${guard}`, NETWORK_LOG: log }, attempts: () => fs.readFileSync(log, 'utf8') };
}

test('no screen makes the window or the backend reach beyond loopback', async () => {
  const machine = new Machine().named().signIn(WORK);
  machine.session(PERSONAL, 'elsewhere');
  machine.record(WORK, 'lost');
  machine.record(WORK, 'links', { cliSessionId: 'links', lastActivityAt: Date.now(), prUrl: 'https://git.example/1' });
  save(machine, writer('links').prompt(HOSTILE).reply(HOSTILE).reply('The last word'));
  const { env, attempts } = watched(machine);
  const { page, server, sees } = await openApp(machine, { env });
  await server.call('backup.create');
  await server.call('transfer.run');

  const requested = new Set();
  page.context().on('request', (request) => requested.add(new URL(request.url()).origin));
  page.on('websocket', (socket) => requested.add(socket.url()));
  await page.reload();
  await sees('Signed in to Work');
  const screens = page.getByRole('navigation').locator('button.rail-entry:not([aria-pressed])');
  expect(await screens.count()).toBeGreaterThanOrEqual(7);
  for (const screen of await screens.all()) {
    await screen.click();
    await expect.poll(() => screen.getAttribute('aria-current')).toBe('page');
    await page.getByRole('main').getByRole('heading').first().waitFor();
    await expect.poll(() => page.getByRole('main').locator('.loading').count()).toBe(0);
  }
  await screens.first().click();
  await sees('The last word');

  expect([...requested]).toEqual([server.origin]);
  expect(server.origin).toMatch(/^http:\/\/127\.0\.0\.1:/);
  expect(attempts()).toBe('');
});

test('the watch on the backend does see a request', async () => {
  const machine = new Machine();
  const { server } = await openApp(machine);
  const { env, attempts } = watched(machine);
  await startNode(machine, ['-e', `fetch('${server.origin}')`], { env }).finished;
  expect(attempts()).toBe('connect\n');
});
