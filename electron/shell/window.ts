import { BrowserWindow, session, shell } from 'electron';
import { APP_URL, isOwnUrl, isWebUrl } from './origin';

/** For the copy buttons, and for saying that a session needs an answer. */
export function restrictPermissions(): void {
  const isAllowed = (permission: string): boolean =>
    ['clipboard-sanitized-write', 'notifications'].includes(permission);
  session.defaultSession.setPermissionRequestHandler((_contents, permission, answer) => answer(isAllowed(permission)));
  session.defaultSession.setPermissionCheckHandler((_contents, permission) => isAllowed(permission));
  // On Windows and Linux the spell checker downloads its dictionaries.
  session.defaultSession.setSpellCheckerEnabled(false);
}

export function openWindow(preload: string): BrowserWindow {
  const window = new BrowserWindow({
    title: 'Claude Sessions',
    width: 1360,
    height: 860,
    minWidth: 900,
    minHeight: 600,
    show: false,
    webPreferences: { preload, contextIsolation: true, sandbox: true, nodeIntegration: false, spellcheck: false },
  });
  window.webContents.on('will-navigate', (event) => {
    if (!isOwnUrl(event.url)) event.preventDefault();
  });
  window.webContents.setWindowOpenHandler(({ url }) => {
    if (isWebUrl(url)) void shell.openExternal(url);
    return { action: 'deny' };
  });
  window.once('ready-to-show', () => window.show());
  void window.loadURL(APP_URL);
  return window;
}
