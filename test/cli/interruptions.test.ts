import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { open, transfer, undo } from '../support/backend';
import { run, runJson } from '../support/cli.mjs';
import { CLIENT, Machine, PERSONAL, T0, turns, WORK, write } from '../support/machine.mjs';

const TRANSFER = ['transfer', '--update', '--undelete', 'back'];

/** Every kind of step: new folders, a brought transcript, a replaced record, set-aside tombstones, the index. */
async function scenario(command) {
  const machine = new Machine().signIn(WORK);
  const other = machine.otherInstallation();
  machine.record(PERSONAL, 'far', { isArchived: true }, other.root);
  machine.transcript('cli-far', turns('1'), other.claudeDir);
  machine.record(PERSONAL, 'stale', { lastActivityAt: T0 + 1 });
  machine.record(WORK, 'stale');
  machine.record(PERSONAL, 'back');
  machine.tombstone(WORK, 'back');
  write(machine.index(WORK), '{"v":1,"archived":[]}');
  const original = machine.snapshot();
  if (command[0] === 'undo') await transfer(machine, { update: true, undelete: ['back'] });
  const saved = `${machine.home}-saved`;
  fs.cpSync(machine.home, saved, { recursive: true, preserveTimestamps: true });
  const reset = () => {
    fs.rmSync(machine.home, { recursive: true });
    fs.cpSync(saved, machine.home, { recursive: true, preserveTimestamps: true });
  };
  const before = machine.snapshot();
  const steps = Number((await run(machine, command, { fault: { count: true } })).stderr);
  return { machine, original, before, after: machine.snapshot(), steps, reset };
}

/** After the next start: each session is wholly as before or wholly as after, and the receipt says which. */
async function expectSound({ machine, original, before, after }, command) {
  const { call } = open(machine);
  const { receipts, problems } = await call('history.list');
  expect(problems).toEqual([]);
  const receipt = receipts.find(({ kind }) => kind === command[0]);
  expect(receipt?.ending).not.toBe('running');
  const items = receipt ? (await call('history.receipt', { receipt: receipt.id })).items : [];
  const now = machine.snapshot();
  expect(Object.keys(now).filter((name) => !(name in before || name in after))).toEqual([]);
  for (const session of ['far', 'stale', 'back']) {
    const filesOf = (files) => Object.entries(files).filter(([name]) => path.basename(name).includes(session));
    const isDone = items.some(({ id, outcome }) => id === `local_${session}` && outcome === 'done');
    expect(filesOf(now)).toEqual(filesOf(isDone ? after : before));
  }
  for (const name of fs.readdirSync(machine.dir(WORK)))
    expect(fs.statSync(path.join(machine.dir(WORK), name)).nlink).toBe(1);

  // And the way back is still open.
  if (receipts.some(({ canUndo }) => canUndo)) await undo(machine);
  // Neither the index, which is a hint, nor an empty folder is worth failing an undo for.
  const withoutHint = (files) =>
    Object.entries(files).filter(([name, hash]) => !name.endsWith('.idx') && hash !== 'not a file');
  expect(withoutHint(machine.snapshot())).toEqual(withoutHint(original));
  return { outcomes: items.map(({ outcome }) => outcome), recovered: await call('history.recovered') };
}

describe.each([[TRANSFER], [['undo']]])('%j', (command) => {
  test('killed at each step, it is finished or rolled back by the next start', async () => {
    const made = await scenario(command);
    expect(made.steps).toBeGreaterThan(25);
    const seen = new Set();
    for (let killAt = 1; killAt <= made.steps; killAt++) {
      made.reset();
      expect((await run(made.machine, command, { fault: { killAt } })).code).not.toBe(0);
      // Even before recovery, Desktop finds no torn record and nothing of ours that it would adopt.
      for (const [name, hash] of Object.entries(made.machine.snapshot())) {
        if (path.basename(name).startsWith('local_')) expect([made.before[name], made.after[name]]).toContain(hash);
      }
      const { outcomes, recovered } = await expectSound(made, command);
      if (recovered.length > 0) for (const outcome of outcomes) seen.add(outcome);
    }
    expect([...seen].sort()).toEqual(['done', 'not_started', 'rolled_back']);
  });

  test('when the disk fills at each step, it says so and nothing is half-written', async () => {
    const made = await scenario(command);
    let refusals = 0;
    for (let failAt = 1; failAt <= made.steps; failAt++) {
      made.reset();
      const result = await runJson(made.machine, command, {
        fault: { failAt, code: 'ENOSPC', stays: failAt % 2 === 0 },
      });
      if (result.code !== 0) {
        refusals++;
        expect(result.error).toMatchObject({
          code: 'error',
          message: expect.stringMatching(/^Could not write .+: the disk is full\.$/),
        });
      }
      await expectSound(made, command);
    }
    expect(refusals).toBeGreaterThan(20);
  });
});

test('on a disk without hard links, a kill at any step leaves no empty record', async () => {
  const machine = new Machine().signIn(WORK);
  machine.record(PERSONAL, 'a');
  for (let killAt = 1, code = null; code !== 0; killAt++) {
    for (const dir of [machine.dataDir, machine.dir(WORK)]) fs.rmSync(dir, { recursive: true, force: true });
    ({ code } = await run(machine, ['transfer'], { fault: { killAt, noLinks: true } }));
    await transfer(machine);
    expect(fs.readdirSync(machine.dir(WORK))).toEqual(['local_a.json']);
    expect(fs.readFileSync(machine.file(WORK, 'a'))).toEqual(fs.readFileSync(machine.file(PERSONAL, 'a')));
  }
});

test('the next command says what became of an interrupted change, even if a recovery was killed too', async () => {
  const { machine, steps, reset, after } = await scenario(TRANSFER);
  reset();
  await run(machine, TRANSFER, { fault: { killAt: steps - 8 } });
  await run(machine, ['list'], { fault: { killAt: 2 } });
  expect((await runJson(machine, ['list'])).error.notice).toMatch(/A copy to .* was interrupted: 3 sessions finished/);
  expect((await runJson(machine, ['history'])).json).toMatchObject([{ ending: 'recovered', done: 3 }]);
  expect(machine.snapshot()).toEqual(after);
});

test('transfers at once copy each session once, and the index has them all', async () => {
  const machine = new Machine().signIn(WORK);
  for (let n = 0; n < 150; n++) {
    machine.record(PERSONAL, `p${n}`, { isArchived: true });
    // Every third is the same session under another id, which must not give a second row.
    machine.record(CLIENT, `c${n}`, { isArchived: true, ...(n % 3 === 0 && { cliSessionId: `cli-p${n}` }) });
  }
  const results = await Promise.all(
    [PERSONAL, CLIENT, PERSONAL].map((from) => runJson(machine, ['transfer', '--from', from])),
  );
  expect(results.map(({ code }) => code)).toEqual([0, 0, 0]);
  const copied = results.flatMap(({ json }) => json.transferred.map(({ id }) => id)).sort();
  expect(copied).toHaveLength(250);
  expect(fs.readdirSync(machine.dir(WORK)).sort()).toEqual([
    'archived-sessions.idx',
    ...copied.map((id) => `${id}.json`).sort(),
  ]);
  expect(JSON.parse(fs.readFileSync(machine.index(WORK), 'utf8')).archived).toEqual(copied);
});

describe('recovery waits', () => {
  /** Kills a transfer at the first step after which `file` exists. */
  async function killedOnce(machine, file) {
    for (let killAt = 1; !fs.existsSync(file); killAt++) {
      fs.rmSync(path.join(machine.dataDir, 'journal'), { recursive: true, force: true });
      for (const dir of [machine.dir(WORK), machine.claudeDir]) fs.rmSync(dir, { recursive: true, force: true });
      await run(machine, ['transfer'], { fault: { killAt } });
    }
  }

  test('for a disk that is not connected', async () => {
    const machine = new Machine().signIn(WORK);
    machine.record(PERSONAL, 'a');
    await killedOnce(machine, machine.file(WORK, 'a'));
    fs.renameSync(machine.root, `${machine.root}-away`);
    expect((await open(machine).call('history.list')).problems[0].remediation).toContain('Connect its disk');
    fs.renameSync(`${machine.root}-away`, machine.root);
    expect(await open(machine).call('history.recovered')).toMatchObject([{ counts: { done: 1 } }]);
    expect(fs.statSync(machine.file(WORK, 'a')).nlink).toBe(1);
  });

  test('for a session that has gone live', async () => {
    const machine = new Machine().signIn(WORK);
    const other = machine.otherInstallation();
    machine.record(PERSONAL, 'a', {}, other.root);
    const brought = machine
      .transcript('cli-a', turns('1'), other.claudeDir)
      .replace(other.claudeDir, machine.claudeDir);
    await killedOnce(machine, brought);
    write(path.join(machine.claudeDir, 'sessions', '77.json'), { sessionId: 'cli-a' });
    const listProcesses = async () => [{ pid: 77, commandLine: 'claude', startedAt: 1 }];
    expect((await open(machine, { listProcesses }).call('history.list')).problems[0].message).toContain(
      'Claude Code is using',
    );
    expect(fs.existsSync(brought)).toBe(true);
  });
});
