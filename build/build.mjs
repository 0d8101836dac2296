import fs from 'node:fs';
import { build } from 'vite';
import { inProject } from './paths.mjs';
import { backend, preload, renderer } from './vite.mjs';

fs.rmSync(inProject('dist'), { recursive: true, force: true });
await Promise.all([backend, preload, renderer].map((config) => build(config)));
fs.chmodSync(inProject('dist/electron/cli.js'), 0o755);
