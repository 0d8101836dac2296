import { app, Menu, type MenuItemConstructorOptions } from 'electron';
import type { Command } from '../../shared/bridge';
import { APP_NAME, iconFile } from './identity';
import { showLog } from './log';
import type { MainWindow } from './window';

type Item = MenuItemConstructorOptions;

const LINE: Item = { type: 'separator' };
const roles = (...names: Item['role'][]): Item[] => names.map((role) => ({ role }));

/** In the order of the rail. */
const SCREENS: [label: string, command: Command][] = [
  ['Sessions', 'show:sessions'],
  ['Migrate', 'show:migrate'],
  ['Recover', 'show:recover'],
  ['Backups', 'show:backups'],
  ['Usage', 'show:usage'],
  ['History', 'show:history'],
];

function template(window: MainWindow): Item[] {
  const isMac = process.platform === 'darwin';
  const item = (label: string, command: Command, key?: string): Item => ({
    label,
    accelerator: key && `CmdOrCtrl+${key}`,
    click: () => window.run(command),
  });
  const settings = item('Settings…', 'show:settings', ',');
  const appMenu: Item = {
    label: APP_NAME,
    submenu: [
      ...[{ role: 'about' } as const, LINE, settings, LINE, ...roles('services'), LINE],
      ...[...roles('hide', 'hideOthers', 'unhide'), LINE, ...roles('quit')],
    ],
  };
  return [
    ...(isMac ? [appMenu] : []),
    {
      label: '&File',
      submenu: [
        item('New Session…', 'new-session', 'N'),
        item('Add a Folder…', 'add-folder'),
        LINE,
        item('Back Up Now', 'back-up', 'Shift+B'),
        item('Import an Archive…', 'import-archive', 'O'),
        item('Export an Archive…', 'export-archive', 'Shift+S'),
        LINE,
        ...(isMac ? roles('close') : [settings, LINE, ...roles('close', 'quit')]),
      ],
    },
    {
      // Without these roles, copy and paste do not work on macOS.
      label: '&Edit',
      submenu: [
        ...[...roles('undo', 'redo'), LINE, ...roles('cut', 'copy', 'paste', 'selectAll'), LINE],
        item('Search Everything', 'search', 'K'),
        item('Find in Conversation', 'find', 'F'),
      ],
    },
    {
      label: '&View',
      submenu: [
        ...SCREENS.map(([label, command], index) => item(label, command, String(index + 1))),
        ...[LINE, ...roles('resetZoom', 'zoomIn', 'zoomOut', 'togglefullscreen'), LINE, ...roles('reload')],
        ...(app.isPackaged ? [] : roles('toggleDevTools')),
      ],
    },
    ...(isMac ? roles('windowMenu') : []),
    {
      label: '&Help',
      role: 'help',
      submenu: [
        item('Keyboard Shortcuts', 'shortcuts', '/'),
        { label: 'Show the Log File', click: showLog },
        ...(isMac ? [] : [LINE, ...roles('about')]),
      ],
    },
  ];
}

export function installMenu(window: MainWindow): void {
  app.setAboutPanelOptions({
    applicationName: APP_NAME,
    applicationVersion: app.getVersion(),
    copyright: 'Unofficial, and not affiliated with Anthropic. MIT licence.',
    iconPath: iconFile('icon'),
  });
  Menu.setApplicationMenu(Menu.buildFromTemplate(template(window)));
}
