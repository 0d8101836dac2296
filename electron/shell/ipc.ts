import path from 'node:path';
import { BrowserWindow, dialog, type IpcMainInvokeEvent, ipcMain, shell } from 'electron';
import type { Transport } from '../../shared/api';
import { CHANNELS } from '../../shared/bridge';
import { isOwnUrl } from './origin';

function handle(channel: string, handler: (event: IpcMainInvokeEvent, ...args: unknown[]) => unknown): void {
  ipcMain.handle(channel, (event, ...args) => {
    if (!isOwnUrl(event.senderFrame?.url)) throw new Error('Refused a call from a page that is not ours.');
    return handler(event, ...args);
  });
}

export function connectBackend(backend: Transport): void {
  handle(CHANNELS.call, (_event, method, input) => backend.call(String(method), input));

  handle(CHANNELS.chooseFolder, async (event, title) => {
    const window = BrowserWindow.fromWebContents(event.sender);
    if (!window) return null;
    // Claude's folders are hidden ones on every system.
    const choice = await dialog.showOpenDialog(window, {
      title: String(title),
      properties: ['openDirectory', 'showHiddenFiles'],
    });
    return choice.canceled ? null : (choice.filePaths[0] ?? null);
  });

  handle(CHANNELS.reveal, (_event, file) => {
    if (typeof file === 'string' && path.isAbsolute(file)) shell.showItemInFolder(file);
  });

  backend.subscribe((event) => {
    for (const { webContents } of BrowserWindow.getAllWindows()) {
      if (!webContents.isDestroyed()) webContents.send(CHANNELS.event, event);
    }
  });
}
