import path from 'node:path';

export const APP_NAME = 'Claude Sessions';
/** The `appId` of the packages. */
export const APP_ID = 'io.github.claude-sessions';

// The shell is bundled into `dist/electron`.
export const PRELOAD_FILE = path.join(import.meta.dirname, 'preload.cjs');
export const RENDERER_DIR = path.join(import.meta.dirname, '../renderer');

export const iconFile = (name: 'icon' | 'tray' | 'trayTemplate'): string => path.join(RENDERER_DIR, `${name}.png`);
