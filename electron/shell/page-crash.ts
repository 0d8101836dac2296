import { type BrowserWindow, dialog } from 'electron';
import { log } from './log';
import { APP_URL } from './origin';

/** Chromium's code for a load that another one replaced. */
const ABORTED = -3;

/** For what the page cannot catch itself: its process dying or hanging, or its files failing to load. */
export function offerWayBack(window: BrowserWindow): void {
  const { webContents } = window;
  let question: AbortController | undefined;
  let isEndingIt = false;

  /** Null when the question was withdrawn, or its window has gone. */
  async function wantsReload(message: string, otherwise: string): Promise<boolean | null> {
    question?.abort();
    question = new AbortController();
    const { signal } = question;
    const { response } = await dialog.showMessageBox(window, {
      type: 'warning',
      message,
      detail: 'Your sessions are safe, and a running change or backup carries on.',
      buttons: ['Reload', otherwise],
      defaultId: 0,
      cancelId: 1,
      noLink: true,
      signal,
    });
    return signal.aborted || window.isDestroyed() ? null : response === 0;
  }

  // A failure comes back as `did-fail-load`.
  const reload = (): void => void window.loadURL(APP_URL).catch(() => {});

  async function reloadOrClose(message: string): Promise<void> {
    const answer = await wantsReload(message, 'Close the Window');
    if (answer) reload();
    else if (answer === false) window.close();
  }

  webContents.on('render-process-gone', (_event, { reason, exitCode }) => {
    log(`page process: ${reason} (${exitCode})`);
    // Not from inside this event, while Chromium is still taking the old process down.
    if (isEndingIt) setImmediate(reload);
    else if (reason !== 'clean-exit') void reloadOrClose('The window stopped working.');
    isEndingIt = false;
  });

  webContents.on('did-fail-load', (_event, code, _description, _url, isMainFrame) => {
    if (!isMainFrame || code === ABORTED) return;
    log(`page failed to load (${code})`);
    void reloadOrClose('The window could not be loaded.');
  });

  window.on('unresponsive', async () => {
    log('page is not responding');
    if (!(await wantsReload('The window is not responding.', 'Keep Waiting'))) return;
    isEndingIt = true;
    webContents.forcefullyCrashRenderer();
  });
  window.on('responsive', () => question?.abort());
}
