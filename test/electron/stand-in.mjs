import { EventEmitter } from 'node:events';

// As much of the `electron` module as the shell uses. It records what is asked of it, and enforces the order of start-up.

export const seen = { schemes: [], protocols: {}, handlers: {}, windows: [], opened: [], revealed: [], session: {} };

let isReady = false;
let markReady;
const ready = new Promise((resolve) => {
  markReady = resolve;
});

function requireReady(wanted, what) {
  if (isReady !== wanted) throw new Error(`${what} must be called ${wanted ? 'after' : 'before'} the app is ready`);
}

export function becomeReady() {
  isReady = true;
  markReady();
}

export const app = Object.assign(new EventEmitter(), {
  whenReady: () => ready,
  quit: () => app.emit('will-quit', { preventDefault() {} }),
  exit: (code = 0) => app.emit('exited', code),
});

export const protocol = {
  registerSchemesAsPrivileged(schemes) {
    requireReady(false, 'registerSchemesAsPrivileged');
    seen.schemes.push(...schemes);
  },
  handle(scheme, handler) {
    requireReady(true, 'protocol.handle');
    seen.protocols[scheme] = handler;
  },
};

export class BrowserWindow extends EventEmitter {
  static getAllWindows = () => seen.windows;
  static fromWebContents = (contents) => seen.windows.find(({ webContents }) => webContents === contents);

  webContents = Object.assign(new EventEmitter(), {
    isDestroyed: () => false,
    send: (channel, message) => this.emit('sent', channel, structuredClone(message)),
    setWindowOpenHandler: (handler) => Object.assign(this, { openHandler: handler }),
  });

  constructor(options) {
    super();
    requireReady(true, 'new BrowserWindow');
    this.options = options;
    seen.windows.push(this);
  }

  async loadURL(url) {
    this.url = url;
  }

  show() {
    this.emit('show');
  }
}

export const ipcMain = { handle: (channel, handler) => Object.assign(seen.handlers, { [channel]: handler }) };
export const shell = {
  openExternal: async (url) => seen.opened.push(url),
  showItemInFolder: (file) => seen.revealed.push(file),
};
export const Menu = {
  buildFromTemplate: (template) => template,
  setApplicationMenu: (menu) => Object.assign(seen, { menu }),
};
export const dialog = {
  showOpenDialog: async () => ({ canceled: false, filePaths: ['/chosen'] }),
  showErrorBox(_title, text) {
    throw new Error(text);
  },
};
export const session = {
  defaultSession: {
    setPermissionRequestHandler: (request) => Object.assign(seen.session, { request }),
    setPermissionCheckHandler: (check) => Object.assign(seen.session, { check }),
    setSpellCheckerEnabled: (spellCheck) => Object.assign(seen.session, { spellCheck }),
  },
};
