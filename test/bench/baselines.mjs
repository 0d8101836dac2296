import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { findOnPath, installSystemPackage } from '../../build/programs.mjs';
import { inProject, startNode } from '../support/cli.mjs';
import { timed } from './report.mjs';

export function transcriptsIn(dir) {
  const projects = path.join(dir, 'projects');
  const files = fs.readdirSync(projects, { recursive: true }).filter((name) => name.endsWith('.jsonl'));
  return files.map((name) => path.join(projects, name)).map((file) => ({ file, size: fs.statSync(file).size }));
}

export async function sdk(machine, ...args) {
  const { json } = await startNode(machine, [inProject('test/oracle/timings.mjs'), ...args]).finished;
  if (json.length === 0) throw new Error('The Agent SDK found nothing.');
  return json.ms;
}

export function ripgrep(dir, text) {
  if (!findOnPath(['rg', 'rg.exe'])) installSystemPackage('ripgrep');
  return timed(() => {
    const { error } = spawnSync('rg', ['--no-ignore', '-i', '-F', '-c', text, path.join(dir, 'projects')], {
      stdio: 'ignore',
    });
    if (error) throw new Error('The search baseline needs ripgrep (rg) on PATH.');
  });
}

/** `JSON.parse` of every line, and nothing else. */
export function plainParse(files) {
  return timed(() => {
    for (const { file } of files) {
      const bytes = fs.readFileSync(file);
      for (let start = 0, end = bytes.indexOf(10); end >= 0; start = end + 1, end = bytes.indexOf(10, start)) {
        try {
          JSON.parse(bytes.toString('utf8', start, end));
        } catch {
          // A folder that was given may have torn lines.
        }
      }
    }
  });
}
