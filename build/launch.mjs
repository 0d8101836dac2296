import { spawn } from 'node:child_process';
import { inProject, projectDir } from './paths.mjs';

/** @typedef {{ stop(): void, exited: Promise<number> }} App */

const SHOW_LIMIT_MS = 45_000;

/**
 * @param {import('node:child_process').ChildProcess} child
 * @returns {App}
 */
function appOf(child) {
  const exited = new Promise((resolve) =>
    child.once('exit', (code) => resolve(code ?? 1)).once('error', () => resolve(1)),
  );
  return { exited, stop: () => void child.kill() };
}

/**
 * Resolves once the window shows, or with null when Electron ends or hangs before that.
 * @param {string} binary
 * @param {string[]} flags
 * @returns {Promise<App | null>}
 */
function openWindow(binary, flags) {
  // Editors built on Electron set this in their terminals, and it would turn ours into plain Node.
  const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env;
  const demo = flags.filter((flag) => flag === '--demo');
  const child = spawn(binary, [projectDir, '--report-shown', ...demo], { env, stdio: ['ignore', 'pipe', 'inherit'] });
  const app = appOf(child);
  const limit = setTimeout(() => child.kill('SIGKILL'), SHOW_LIMIT_MS);
  const shown = new Promise((resolve) =>
    child.stdout.on('data', (text) => String(text).includes('window shown') && resolve(app)),
  );
  // A clean exit means that the app was running already, and has shown its own window.
  const ended = app.exited.then((code) => (code === 0 ? app : null));
  return Promise.race([shown, ended]).finally(() => clearTimeout(limit));
}

/**
 * Opens the Electron window where it can. Otherwise it says why, and serves the same app on loopback.
 * @param {string[]} flags `--browser`, and those of `claude-sessions serve`
 * @param {() => { binary: string } | { whyNot: string }} findElectron
 * @returns {Promise<App>}
 */
export async function launch(flags, findElectron) {
  if (!flags.includes('--browser')) {
    const electron = findElectron();
    const window = 'binary' in electron && (await openWindow(electron.binary, flags));
    if (window) return window;
    const why = 'whyNot' in electron ? electron.whyNot : 'Electron ended before it showed one';
    console.error(`No desktop window: ${why}. Serving the same app for a browser instead.`);
  }
  const serveFlags = flags.filter((flag) => flag !== '--browser');
  return appOf(
    spawn(process.execPath, [inProject('dist/electron/cli.js'), 'serve', ...serveFlags], { stdio: 'inherit' }),
  );
}

/**
 * npm's shell does not pass a signal on, so losing the parent counts as one.
 * @param {() => void} stop
 */
export function whenAskedToStop(stop) {
  const parent = process.ppid;
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, stop);
  setInterval(() => process.ppid !== parent && stop(), 500).unref();
}
