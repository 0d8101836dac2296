import type { Transport } from './api';

/** What only a desktop shell can do. The renderer has a counterpart of each for the browser. */
export interface Shell {
  chooseFolder(title: string): Promise<string | null>;
  chooseFile(title: string, extensions: string[]): Promise<string | null>;
  reveal(path: string): Promise<void>;
}

/** What the preload script puts on `window`. */
export interface Bridge extends Transport {
  shell: Shell;
}

export const BRIDGE_KEY = 'claudeSessions';

export const CHANNELS = {
  call: 'api:call',
  event: 'api:event',
  chooseFolder: 'shell:choose-folder',
  chooseFile: 'shell:choose-file',
  reveal: 'shell:reveal',
} as const;

/** The same in Electron and in the browser. Inline styles are allowed because menus and dialogs inject them. */
export const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');
