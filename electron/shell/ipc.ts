import path from 'node:path';
import { BrowserWindow, dialog, type IpcMainInvokeEvent, ipcMain, type OpenDialogOptions, shell } from 'electron';
import type { Transport } from '../../shared/api';
import { CHANNELS } from '../../shared/bridge';
import { textsOf } from '../../shared/json';
import { isOwnUrl } from './origin';

function handle(channel: string, handler: (event: IpcMainInvokeEvent, ...args: unknown[]) => unknown): void {
  ipcMain.handle(channel, (event, ...args) => {
    if (!isOwnUrl(event.senderFrame?.url)) throw new Error('Refused a call from a page that is not ours.');
    return handler(event, ...args);
  });
}

async function choose(event: IpcMainInvokeEvent, options: OpenDialogOptions): Promise<string | null> {
  const window = BrowserWindow.fromWebContents(event.sender);
  if (!window) return null;
  const choice = await dialog.showOpenDialog(window, options);
  return choice.canceled ? null : (choice.filePaths[0] ?? null);
}

export function connectBackend(backend: Transport): void {
  handle(CHANNELS.call, (_event, method, input) => backend.call(String(method), input));

  // Claude's folders are hidden ones on every system.
  handle(CHANNELS.chooseFolder, (event, title) =>
    choose(event, { title: String(title), properties: ['openDirectory', 'showHiddenFiles', 'createDirectory'] }),
  );

  handle(CHANNELS.chooseFile, (event, title, extensions) =>
    choose(event, {
      title: String(title),
      properties: ['openFile'],
      filters: [{ name: 'Archives', extensions: textsOf(extensions) }],
    }),
  );

  handle(CHANNELS.reveal, (_event, file) => {
    if (typeof file === 'string' && path.isAbsolute(file)) shell.showItemInFolder(file);
  });

  backend.subscribe((event) => {
    for (const { webContents } of BrowserWindow.getAllWindows()) {
      if (!webContents.isDestroyed()) webContents.send(CHANNELS.event, event);
    }
  });
}
