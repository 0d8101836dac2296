import { Menu } from 'electron';

/** Without an Edit menu, copy and paste do not work on macOS. */
export function installMenu(): void {
  const first = process.platform === 'darwin' ? 'appMenu' : 'fileMenu';
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([{ role: first }, { role: 'editMenu' }, { role: 'viewMenu' }, { role: 'windowMenu' }]),
  );
}
