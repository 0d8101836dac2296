import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { clear, namesIn } from '../support/accounts';
import { DESKTOP_PROCESS, open, problemOf } from '../support/backend';
import { text } from '../support/backups';
import { run, runJson } from '../support/cli.mjs';
import { erase, filesHolding, idsListed, livedIn, plantedMachine } from '../support/erasing';
import { Machine, makeUnremovable, PERSONAL, T0, WORK } from '../support/machine.mjs';

test('it finishes after a kill at any point, or has not begun', async () => {
  const { machine, history, keptHistory } = await livedIn();
  const original = `${machine.home}-original`;
  fs.cpSync(machine.home, original, { recursive: true });
  // Any command may write the vault's cache, which has titles.
  const lasting = (files) => files.filter((file) => !file.includes('vault-v1.cache'));
  const holders = lasting(filesHolding(machine.home));
  const args = ['erase', 'doomed', '--yes'];
  const writes = Number((await run(machine, args, { fault: { count: true } })).stderr);
  const outcomes = new Set();
  const points = [1, ...Array.from({ length: 16 }, (_, n) => Math.ceil(((n + 1) * writes) / 16))];
  for (const killAt of points) {
    fs.rmSync(machine.home, { recursive: true });
    fs.cpSync(original, machine.home, { recursive: true });
    expect((await run(machine, args, { fault: { killAt } })).signal).toBe('SIGKILL');
    const { stderr, code } = await runJson(machine, ['backup', 'verify']);
    const hasBegun = (await open(machine).call('erase.list')).length > 0;
    outcomes.add(hasBegun ? stderr.includes('has now been finished') : 'not begun');
    const found = filesHolding(machine.home);
    expect([code, hasBegun ? found : lasting(found)], `killed at ${killAt}`).toEqual([0, hasBegun ? [] : holders]);
    if (hasBegun) expect([text(history), namesIn(machine, WORK)]).toEqual([keptHistory, ['keeper']]);
  }
  expect([...outcomes].slice(0, 2)).toEqual(['not begun', true]);
});

test('a file that will not go is named, the rest goes, and a later start finishes', async () => {
  const { machine } = plantedMachine();
  const locked = path.join(machine.claudeDir, 'file-history', 'cli-doomed');
  const release = makeUnremovable(path.join(locked, 'a@v1'));
  const failed = await runJson(machine, ['erase', 'doomed', '--yes'], { plainUser: true });
  release();
  expect([failed.code, failed.error.message]).toEqual([1, expect.stringContaining('a@v1')]);
  expect(filesHolding(machine.home)).toEqual([path.relative(machine.home, path.join(locked, 'a@v1'))]);
  await run(machine, ['list']);
  expect(filesHolding(machine.home)).toEqual([]);
});

test('it is refused while the session is live, or Desktop may hold its record', async () => {
  const { machine } = plantedMachine();
  const before = machine.snapshot();
  const refusal = async (listProcesses) => (await problemOf(erase(machine, ['doomed'], { listProcesses }))).message;
  expect(await refusal(async () => [DESKTOP_PROCESS])).toBe('Claude Desktop is running.');
  expect(await refusal(() => Promise.reject(new Error('no')))).toMatch(/not known whether/);
  expect(await refusal(async () => [{ pid: 999999999, name: 'claude', commandLine: '', startedAt: 1 }])).toMatch(
    /is running as process/,
  );
  const { call } = open(machine);
  const { planId } = await call('erase.preview', { sessions: ['doomed'] });
  expect((await problemOf(call('erase.run', { planId, confirmation: 'yes' }))).code).toBe('invalid_input');
  expect([machine.snapshot(), await call('erase.list')]).toEqual([before, []]);

  clear(machine, PERSONAL, 'doomed', 'never-previewed');
  expect((await problemOf(call('erase.run', { planId, confirmation: 'erase' }))).message).toMatch(/has changed since/);
  await erase(machine, ['cli-doomed-too'], { listProcesses: async () => [DESKTOP_PROCESS] });
  expect(await idsListed(machine)).toEqual(['local_doomed', 'local_keeper']);
});

test('a version 1 note of an erase is read', async () => {
  const machine = new Machine();
  fs.cpSync(new URL('../fixtures/erased-v1', import.meta.url), path.join(machine.dataDir, 'erased'), {
    recursive: true,
  });
  expect(await open(machine).call('erase.list')).toMatchObject([
    { startedAt: T0, ids: ['local_a', 'cli-a'], isFinished: true },
  ]);
});
