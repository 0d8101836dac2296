import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createBackend } from '../../electron/core/backend';
import { typedCall } from '../../shared/client';
import { contextOf } from '../support/backend';
import { inProject } from '../support/cli.mjs';
import { Machine, PERSONAL, write } from '../support/machine.mjs';

/** The built workers, of which one throws on a call once for each file in `crashes`. */
function withCrashing(worker, name, times) {
  const machine = new Machine().named({ backup: { automatic: false } });
  for (const session of ['apple', 'pear']) machine.session(PERSONAL, session);
  // The indexer calls on its helper only after a first batch of 4 MB.
  if (worker === 'extract')
    machine.transcript('long', `${JSON.stringify({ padding: 'x'.repeat(1 << 16) })}\n`.repeat(100));
  const [workerDir, crashes] = ['workers', 'crashes'].map((dir) => path.join(machine.home, dir));
  for (let crash = 0; crash < times; crash++) write(path.join(crashes, String(crash)), '');
  fs.cpSync(inProject('dist/electron'), workerDir, { recursive: true });
  fs.symlinkSync(inProject('node_modules'), path.join(workerDir, 'node_modules'), 'junction');
  write(path.join(workerDir, 'package.json'), { type: 'module' });
  // In place of the answer, so that the worker dies with its work done and its locks and database open.
  fs.appendFileSync(
    path.join(workerDir, `${worker}-worker.js`),
    `;{
      const fs = process.getBuiltinModule('fs');
      const { parentPort } = process.getBuiltinModule('worker_threads');
      const [crashes, doomed, post] = [${JSON.stringify(crashes)}, new Set(), parentPort.postMessage.bind(parentPort)];
      parentPort.on('message', ({ id, name }) => name === '${name}' && doomed.add(id));
      parentPort.postMessage = (answer) => {
        const [crash] = doomed.has(answer.id) ? fs.readdirSync(crashes) : [];
        if (!crash) return post(answer);
        fs.rmSync(crashes + '/' + crash);
        setImmediate(() => { throw new Error('crash'); });
      };
    }`,
  );
  const backend = createBackend({ context: contextOf(machine), watch: true, workerDir });
  onTestFinished(() => backend.close());
  const call = typedCall(backend);
  return { machine, backend, call, crashesLeft: () => fs.readdirSync(crashes).length };
}

test.each([
  ['query', 'summarise'],
  ['query', 'search'],
  ['index', 'step'],
  ['extract', 'extractBatch'],
])('when the %s worker crashes in %s, it restarts and the answer is whole', async (worker, name) => {
  const { call, crashesLeft } = withCrashing(worker, name, 1);
  await expect.poll(() => call('search.state')).toEqual({ state: 'ready' });
  const { hits } = await call('search.run', { query: 'cli-pear-1' });
  expect([hits.length, crashesLeft()]).toEqual([1, 0]);
});

test('a worker that keeps crashing is given up on, and reading goes on', async () => {
  const { call, crashesLeft } = withCrashing('query', 'search', 20);
  await expect(call('search.run', { query: 'pear', complete: true })).rejects.toThrow('A background reader stopped.');
  expect(crashesLeft()).toBe(16);
  expect(await call('library.sessions')).toHaveLength(2);
});

test('after the vault’s worker has crashed, the next backup works', async () => {
  const { call } = withCrashing('vault', 'runJob', 1);
  await expect(call('backup.create', {})).rejects.toThrow('A background reader stopped.');
  await call('backup.create', {});
  expect((await call('backup.verify')).damaged).toEqual([]);
});

test('after the watcher’s worker has crashed, it polls until it watches again, and misses nothing', async () => {
  const { machine, backend, call } = withCrashing('watch', 'next', 1);
  const modes = [];
  backend.subscribe(({ name, data }) => name === 'watch.changed' && modes.push(data.mode));
  await expect.poll(() => modes).toContain('polling');
  machine.session(PERSONAL, 'plum');
  await expect.poll(() => modes).toEqual(['polling', 'events']);
  machine.session(PERSONAL, 'quince');
  await expect.poll(() => call('library.sessions')).toHaveLength(4);
});
