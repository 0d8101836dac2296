import { EventEmitter, once } from 'node:events';
import fs from 'node:fs';
import { register } from 'node:module';
import { setTimeout } from 'node:timers/promises';
import vm from 'node:vm';
import { app, becomeReady, seen } from './stand-in.mjs';

// Runs the built main and preload bundles against the stand-in, uses them as a page would, and prints what happened.

const standIn = new URL('./stand-in.mjs', import.meta.url).href;
const hook = `export const resolve = (name, context, next) => next(name === 'electron' ? ${JSON.stringify(standIn)} : name, context);`;
register(`data:text/javascript,${encodeURIComponent(hook)}`);

// An entry that awaited readiness would hang here, as it does in Electron.
await import('../../dist/electron/main.js');
becomeReady();
while (seen.windows.length === 0) await setTimeout(10);
const [window] = seen.windows;

let senderUrl = window.url;
const ipcRenderer = Object.assign(new EventEmitter(), {
  invoke: async (channel, ...args) =>
    structuredClone(
      await seen.handlers[channel](
        { sender: window.webContents, senderFrame: { url: senderUrl } },
        ...structuredClone(args),
      ),
    ),
});
window.on('sent', (channel, message) => ipcRenderer.emit(channel, { sender: 'private' }, message));

const exposed = {};
const required = [];
const electron = {
  ipcRenderer,
  contextBridge: { exposeInMainWorld: (key, api) => Object.assign(exposed, { [key]: api }) },
};
vm.runInNewContext(fs.readFileSync(window.options.webPreferences.preload, 'utf8'), {
  require: (name) => required.push(name) && electron,
});
const bridge = exposed.claudeSessions;

const events = new Set();
bridge.subscribe((event) => events.add(event.name));
const { value: preview } = await bridge.call('transfer.preview', {});
const applied = await bridge.call('plan.apply', { planId: preview.planId, items: preview.items.map(({ id }) => id) });
const failure = await bridge.call('undo.preview', { receipt: 'none' });
const chosen = await bridge.shell.chooseFolder('Title');
for (const file of [process.cwd(), 'relative']) await bridge.shell.reveal(file);
senderUrl = 'https://site.example/';
const stranger = await bridge.call('library.overview').catch(({ message }) => message);

const blocksNavigation = (url) => {
  let isBlocked = false;
  window.webContents.emit('will-navigate', { url, preventDefault: () => (isBlocked = true) });
  return isBlocked;
};
const page = await seen.protocols.app({ url: window.url });

const report = {
  required,
  schemes: seen.schemes,
  webPreferences: window.options.webPreferences,
  menu: seen.menu.map(({ role }) => role),
  page: { policy: page.headers.get('content-security-policy'), html: await page.text() },
  outside: (await seen.protocols.app({ url: `${window.url}..%2felectron/main.js` })).status,
  applied,
  failure,
  chosen,
  stranger,
  events: [...events].sort(),
  revealed: seen.revealed,
  blocked: [window.url, 'https://site.example/', 'app://other/'].map(blocksNavigation),
  newWindows: ['https://site.example/', 'file:///etc/hosts', 'javascript:alert(1)'].map(
    (url) => window.openHandler({ url }).action,
  ),
  opened: seen.opened,
  permissions: ['clipboard-sanitized-write', 'media'].map((name) => seen.session.check(null, name)),
};
app.quit();
[report.exitCode] = await once(app, 'exited');
console.log(JSON.stringify(report));
