import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { inProject } from './paths.mjs';

const BROWSER_NAMES = [
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  'chrome.exe',
  'msedge.exe',
];

/** @param {string[]} names */
export function findOnPath(names) {
  const dirs = (process.env.PATH ?? '').split(path.delimiter).filter(Boolean);
  return names.flatMap((name) => dirs.map((dir) => path.join(dir, name))).find((file) => fs.existsSync(file));
}

/**
 * @param {string} program
 * @param {string[]} args
 */
const succeeds = (program, args) =>
  spawnSync(program, args, { stdio: ['ignore', 2, 2], env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } })
    .status === 0;

/**
 * Only as root: we never ask for a password.
 * @param {string} name
 */
export function installSystemPackage(name) {
  if (process.getuid?.() !== 0) return;
  if (findOnPath(['apt-get'])) {
    succeeds('apt-get', ['update', '-qq']);
    succeeds('apt-get', ['install', '-y', '-qq', '--no-install-recommends', name]);
  } else if (findOnPath(['dnf'])) succeeds('dnf', ['install', '-y', name]);
  else if (findOnPath(['apk'])) succeeds('apk', ['add', name]);
}

/** A snap cannot read the tests' scratch folders, and Ubuntu's package is only a stub for one. */
function browserOnPath() {
  return BROWSER_NAMES.map((name) => findOnPath([name])).find((file) => {
    if (!file || fs.realpathSync(file).includes('snap')) return false;
    return fs.statSync(file).size > 100_000 || !fs.readFileSync(file, 'latin1').includes('/snap/');
  });
}

/** PATH, then the system's packages, then Playwright's own build. */
export async function obtainBrowser() {
  const { chromium } = await import('playwright');
  const own = chromium.executablePath();
  if (!browserOnPath() && !fs.existsSync(own)) installSystemPackage('chromium');
  const found = browserOnPath();
  if (found) return found;
  if (!fs.existsSync(own))
    succeeds(process.execPath, [inProject('node_modules/playwright/cli.js'), 'install', 'chromium']);
  if (fs.existsSync(own)) return own;
  throw new Error('No browser was found, and none could be installed. Put chromium or google-chrome on PATH.');
}

/** The Agent SDK is not open source, so it lives in a package of its own that only tests and the benchmark use. */
export function obtainOracle() {
  if (fs.existsSync(inProject('test/oracle/node_modules/@anthropic-ai/claude-agent-sdk'))) return;
  const install = 'npm ci --ignore-scripts --omit=optional --omit=peer --no-audit --no-fund';
  const { status } = spawnSync(install, { cwd: inProject('test/oracle'), shell: true, stdio: ['ignore', 2, 2] });
  if (status !== 0) throw new Error('Could not install the packages in test/oracle.');
}
