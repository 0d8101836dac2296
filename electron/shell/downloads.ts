import path from 'node:path';
import { app, dialog, session } from 'electron';
import { log } from './log';

/** The page saves an export as a download, which Electron would let fail without a word. */
export function askWhereToSave(): void {
  let lastFolder: string | undefined;
  session.defaultSession.on('will-download', (_event, item) => {
    const name = item.getFilename();
    const extension = path.extname(name).slice(1);
    item.setSaveDialogOptions({
      title: 'Save the export',
      defaultPath: path.join(lastFolder ?? app.getPath('downloads'), name),
      filters: extension ? [{ name: extension.toUpperCase(), extensions: [extension] }] : [],
      // Linux replaces a file without asking unless it is told to ask.
      properties: ['createDirectory', 'showOverwriteConfirmation'],
    });
    item.once('done', (_done, state) => {
      if (state === 'completed') lastFolder = path.dirname(item.getSavePath());
      if (state !== 'interrupted') return;
      log('an export could not be saved');
      void dialog.showMessageBox({
        type: 'error',
        message: `Could not save ${name}.`,
        detail: 'Check that the folder can be written and its disk has space, then export again.',
      });
    });
  });
}
