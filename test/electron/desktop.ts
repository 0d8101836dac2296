import { fork } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import { CHANNELS } from '../../shared/bridge';
import { typedCall } from '../../shared/client';
import { inProject } from '../support/cli.mjs';

export const APP_URL = 'app://claude-sessions/';

export function spawnDesktop(machine, { args = [], env = {}, ...given } = {}) {
  const child = fork(inProject('test/electron/run-main.mjs'), args, {
    cwd: machine.home,
    env: { ...machine.env, ...env, GIVEN: JSON.stringify({ main: inProject('dist/electron/main.js'), ...given }) },
    execArgv: [],
    silent: true,
  });
  const ended = Promise.all([once(child, 'exit'), text(child.stdout), text(child.stderr)]).then(
    ([[code], stdout, stderr]) => ({ code, stdout, stderr }),
  );
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await ended;
  });
  return { child, ended };
}

/** The built desktop app on the stand-in. `inMain` runs a function there, which can use only its arguments. */
export async function startDesktop(machine, options = {}) {
  const { child, ended } = spawnDesktop(machine, options);
  const waiting = new Map();
  child.on('message', (answer) => waiting.get(answer.id)?.(answer));

  async function inMain(work, input?) {
    const id = waiting.size;
    const answered = new Promise((resolve) => waiting.set(id, resolve));
    child.send({ id, source: String(work), input }, () => {});
    const { value, error } = await Promise.race([
      answered,
      ended.then(({ stderr }) => ({ error: `Ended: ${stderr}` })),
    ]);
    if (error) throw new Error(error);
    return value;
  }

  const invokeFrom = (url, channel, ...args) =>
    inMain(
      ({ seen, window }, { url, channel, args }) =>
        seen.handlers[channel]({ sender: window?.webContents, senderFrame: url && { url } }, ...args),
      { url, channel, args },
    );
  const invoke = (...args) => invokeFrom(APP_URL, ...args);

  await expect.poll(() => inMain(({ seen }) => Boolean(seen.menu))).toBe(true);
  return {
    child,
    ended,
    inMain,
    invoke,
    invokeFrom,
    call: typedCall({ call: (method, input) => invoke(CHANNELS.call, method, input) }),
    choose: (label) => inMain(({ seen }, label) => seen.menu.items.find((item) => item.label === label).click(), label),
    openWindows: () => inMain(({ BrowserWindow }) => BrowserWindow.getAllWindows().filter((one) => one.isShown).length),
    log: () => fs.readFileSync(path.join(machine.home, 'user-data/logs/main.log'), 'utf8'),
    /** For a step after which the app must end by itself. */
    endBy(work) {
      inMain(work).catch(() => {});
      return ended;
    },
  };
}

/** Chromium as the window: the real page and preload, joined to the real main bundle. */
export async function openWindow(browser, desktop) {
  const context = await browser.newContext({ viewport: { width: 1100, height: 720 }, locale: 'en-US' });
  onTestFinished(() => context.close());
  const page = await context.newPage();
  page.setDefaultTimeout(20_000);
  await page.route('**', async (route) => {
    const served = await desktop.inMain(
      async ({ seen }, url) => {
        const response = await seen.protocols.app({ url });
        return { status: response.status, headers: Object.fromEntries(response.headers), body: await response.text() };
      },
      route.request().url().replace('http://localhost/', APP_URL),
    );
    await route.fulfill(served);
  });
  await page.exposeFunction('invoke', desktop.invoke);
  await page.addInitScript(`{
    const listeners = new Map();
    window.deliver = ({ channel, message }) => listeners.forEach((on, listener) => on === channel && listener({}, message));
    const electron = {
      contextBridge: { exposeInMainWorld: (key, api) => (window[key] = api) },
      ipcRenderer: {
        invoke: (...args) => window.invoke(...args),
        on: (channel, listener) => listeners.set(listener, channel),
        removeListener: (_channel, listener) => listeners.delete(listener),
      },
      webUtils: { getPathForFile: (file) => file.pathOnDisk ?? '' },
    };
    // A sandboxed preload can require nothing else.
    const require = (name) => ({ electron })[name];
    ${fs.readFileSync(await desktop.inMain(({ window }) => window.options.webPreferences.preload), 'utf8')}
  }`);
  desktop.child.on('message', (sent) => sent.channel && page.evaluate((sent) => deliver(sent), sent).catch(() => {}));
  await page.goto('http://localhost/');
  return page;
}
