import { randomUUID } from 'node:crypto';
import { build } from 'vite';
import { obtainElectron } from './electron-binary.mjs';
import { launch, whenAskedToStop } from './launch.mjs';
import { backend, preload, renderer } from './vite.mjs';

// Rebuilds on every change. The page reloads itself (renderer/dev-reload.ts); a backend change restarts the app.

/**
 * Resolves after the first build.
 * @param {import('vite').InlineConfig} config
 * @param {() => void} onRebuilt
 */
async function watch(config, onRebuilt) {
  const watcher = await build({
    ...config,
    mode: 'development',
    build: { ...config.build, emptyOutDir: false, minify: false, watch: {} },
  });
  if (!('on' in watcher)) throw new Error('Vite did not start watching.');
  let builds = 0;
  await new Promise((resolve) => {
    watcher.on('event', ({ code }) => {
      if (code === 'BUNDLE_END' && builds++ > 0) onRebuilt();
      if (code === 'END') resolve(undefined);
    });
  });
}

process.env.DEV_TOKEN = randomUUID();
const given = process.argv.slice(2);
const flags = given.includes('--port') ? given : [...given, '--port', '5183'];
const electron = flags.includes('--browser') ? { whyNot: '' } : obtainElectron();

/** @type {Promise<import('./launch.mjs').App> | undefined} */
let running;

async function stop() {
  const app = await running;
  app?.stop();
  await app?.exited;
}

function restart() {
  const isFirst = running === undefined;
  running = stop().then(() => launch(isFirst ? flags : [...flags, '--no-open'], () => electron));
}

await Promise.all([watch(backend, restart), watch(preload, restart), watch(renderer, () => {})]);
restart();
whenAskedToStop(() => void stop().then(() => process.exit()));
