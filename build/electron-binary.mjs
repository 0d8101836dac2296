import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { inProject } from './paths.mjs';

const DOWNLOAD_LIMIT_MS = 180_000;
const packageDir = inProject('node_modules/electron');

/**
 * Looks without importing `electron`, which would start the download.
 * @returns {string | null}
 */
export function installedElectron() {
  const pathFile = path.join(packageDir, 'path.txt');
  if (!fs.existsSync(pathFile)) return null;
  const binary = path.join(packageDir, 'dist', fs.readFileSync(pathFile, 'utf8').trim());
  return fs.existsSync(binary) ? binary : null;
}

/**
 * @param {NodeJS.Platform} platform
 * @param {NodeJS.ProcessEnv} env
 */
export function hasDisplay(platform, env) {
  return platform === 'linux' ? Boolean(env.DISPLAY || env.WAYLAND_DISPLAY) : !env.SSH_CONNECTION;
}

/** @returns {{ binary: string } | { whyNot: string }} */
export function obtainElectron() {
  if (!hasDisplay(process.platform, process.env)) return { whyNot: 'there is no display' };
  const installed = installedElectron();
  if (installed) return { binary: installed };
  console.error('Downloading Electron, once. Use "npm start -- --browser" to go without it.');
  const download = spawnSync(process.execPath, [path.join(packageDir, 'install.js')], {
    timeout: DOWNLOAD_LIMIT_MS,
    encoding: 'utf8',
  });
  const binary = installedElectron();
  if (binary) return { binary };
  const cause = download.signal ? 'it took too long' : /^\w*Error.*$/m.exec(download.stderr)?.[0];
  return { whyNot: `Electron could not be downloaded${cause ? ` (${cause})` : ''}` };
}
