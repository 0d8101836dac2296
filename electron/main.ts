import { fileURLToPath } from 'node:url';
import { app, BrowserWindow, dialog } from 'electron';
import { toProblem } from '../shared/errors';
import { type Backend, createBackend } from './core/backend';
import { launcherContext } from './core/context';
import { connectBackend } from './shell/ipc';
import { installMenu } from './shell/menu';
import { registerAppScheme, serveRenderer } from './shell/protocol';
import { openWindow, restrictPermissions } from './shell/window';

const besideThisFile = (name: string): string => fileURLToPath(new URL(name, import.meta.url));

/** Quitting waits for a running change to stop between sessions and close its journal. */
function closeOnQuit(backend: Backend): void {
  app.once('will-quit', (event) => {
    event.preventDefault();
    void backend.close().finally(() => app.exit());
  });
}

async function start(): Promise<void> {
  const context = process.argv.includes('--demo') ? null : await launcherContext(process.env);
  const backend = createBackend({ context, watch: true });
  closeOnQuit(backend);
  connectBackend(backend);
  serveRenderer(besideThisFile('../renderer'));
  restrictPermissions();
  installMenu();

  const open = (): BrowserWindow => openWindow(besideThisFile('preload.cjs'));
  open().once('show', () => {
    // `npm start` falls back to the browser when Electron ends without having said this.
    if (process.argv.includes('--report-shown')) console.log('window shown');
  });
  app.on('activate', () => {
    if (BrowserWindow.getAllWindows().length === 0) open();
  });
}

registerAppScheme();

app.on('window-all-closed', () => {
  if (process.platform !== 'darwin') app.quit();
});

// Not a top-level await, which deadlocks an ES module entry.
app
  .whenReady()
  .then(start)
  .catch((error: unknown) => {
    const { message, detail, remediation } = toProblem(error);
    dialog.showErrorBox('Claude Sessions could not start', [message, detail, remediation].join('\n'));
    app.exit(1);
  });
