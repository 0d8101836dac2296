import { spawn } from 'node:child_process';
import { isInsideWsl, type System } from './system';

/** Null where there is no screen to open a browser on. */
export function linkOpener(system: System, url: string): [program: string, ...args: string[]] | null {
  if (system.platform === 'darwin') return ['open', url];
  if (system.platform === 'win32' || isInsideWsl(system)) return ['rundll32.exe', 'url.dll,FileProtocolHandler', url];
  return system.env.DISPLAY || system.env.WAYLAND_DISPLAY ? ['xdg-open', url] : null;
}

/** Best effort: the caller has shown the address too. */
export function openLink(system: System, url: string): void {
  const [program, ...args] = linkOpener(system, url) ?? [];
  if (!program) return;
  spawn(program, args, { env: system.env, stdio: 'ignore', detached: true })
    .on('error', () => {})
    .unref();
}
