import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { transfer, undo } from '../support/backend';
import { CLIENT, Machine, PERSONAL, snapshot, T0, WORK, write } from '../support/machine.mjs';
import { diagnose, fix, healthyMachine, sidebar, talk, transcriptsOf } from '../support/recovery';
import { kindsOf, text, wipeDesktop } from './helpers';

test('sessions return to the profiles they were seen in, and deleted ones stay deleted', async () => {
  const { machine } = healthyMachine();
  for (const name of ['mine', 'undone', 'binned']) talk(machine, `cli-${name}`);
  for (const name of ['mine', 'undone']) machine.record(PERSONAL, name);
  machine.tombstone(WORK, 'cli-binned');
  await transfer(machine, { sessions: ['undone'] });
  await undo(machine);
  await diagnose(machine);
  wipeDesktop(machine);
  machine.signIn(CLIENT);
  await fix(machine);
  const listed = (profile) => sidebar(machine, profile).map(({ sessionId }) => sessionId);
  expect([WORK, PERSONAL, CLIENT].map(listed)).toEqual([['local_a', 'local_b'], ['local_mine', 'local_undone'], []]);
  expect(kindsOf(await diagnose(machine, { only: ['deleted', 'missing_record'] }))).toEqual(['deleted cli-binned']);
});

test('with no memory, they go by project, and earlier transcripts make no second row', async () => {
  const machine = new Machine().named();
  const [shop, blog] = [machine.project(), machine.project('blog')];
  const { t, file } = talk(machine, 'old');
  write(
    file.replace('old.jsonl', 'new.jsonl'),
    t.prompt('More').note({ type: 'custom-title', customTitle: 'My name' }).toString(),
  );
  const cwd = machine.project('blog/.claude/worktrees/w');
  talk(machine, 'first', { cwd });
  talk(machine, 'cleared', { cwd, startedAt: T0 + 3_600_000 });
  for (const profile of [WORK, PERSONAL]) machine.profile(profile);
  expect((await diagnose(machine)).map(({ mode, choice }) => [mode, choice.suggestion])).toEqual(
    Array(2).fill(['choice', null]),
  );
  expect((await fix(machine)).receipt).toBeNull();
  await fix(machine, { assign: { [shop]: WORK, [blog]: PERSONAL } });
  expect(sidebar(machine)).toMatchObject([
    { cliSessionId: 'new', priorCliSessionIds: ['old'], title: 'My name', titleSource: 'user' },
  ]);
  expect(sidebar(machine, PERSONAL)).toMatchObject([
    {
      cliSessionId: 'cleared',
      priorCliSessionIds: ['first'],
      title: 'First of first',
      cwd,
      originCwd: blog,
      createdAt: T0,
    },
  ]);
});

test('an old disk gives the real records back, and is left as it was', async () => {
  const { machine, record } = healthyMachine();
  const [original, lookIn] = [text(record), path.join(machine.home, 'Time Machine')];
  fs.cpSync(machine.root, path.join(lookIn, 'Claude'), { recursive: true });
  write(
    path.join(lookIn, '.claude/projects/-x/swept.jsonl'),
    talk(new Machine(), 'swept', { entrypoint: 'cli', cwd: machine.project() }).t.toString(),
  );
  const before = snapshot(lookIn);
  wipeDesktop(machine);
  machine.signIn(WORK);
  await fix(machine, { lookIn });
  expect([text(record), transcriptsOf(machine, 'swept').length]).toEqual([original, 0]);
  await fix(machine, { lookIn, only: ['missing_transcript'] });
  expect([transcriptsOf(machine, 'swept').length, snapshot(lookIn)]).toEqual([1, before]);
});

test('undo leaves what came from an old disk while that disk is unplugged', async () => {
  const { machine, file } = healthyMachine();
  const [original, lookIn] = [text(file), path.join(machine.home, 'Old disk')];
  write(path.join(lookIn, '.claude/projects/-x', path.basename(file)), original);
  fs.rmSync(file);
  await fix(machine, { lookIn });
  fs.renameSync(lookIn, `${lookIn} unplugged`);
  expect((await undo(machine)).preview.skipped).toMatchObject([{ reason: 'source_gone', file }]);
  expect(text(file)).toBe(original);
  fs.renameSync(`${lookIn} unplugged`, lookIn);
  await undo(machine);
  expect(fs.existsSync(file)).toBe(false);
});

test('a project that is kept out of a profile raises no finding there', async () => {
  const { machine, record } = healthyMachine();
  await diagnose(machine);
  fs.rmSync(record);
  machine.settings({ exclusions: [{ project: machine.project(), profile: WORK }] });
  expect(await diagnose(machine)).toEqual([]);
});

test('nor does its worktree in another place, whose record an old disk has', async () => {
  const machine = new Machine().signIn(WORK);
  const [cwd, lookIn] = [machine.project('elsewhere'), path.join(machine.home, 'Old disk')];
  talk(machine, 'cli-a', { cwd });
  const record = machine.record(WORK, 'a', { cwd, originCwd: machine.project() });
  fs.cpSync(machine.root, path.join(lookIn, 'Claude'), { recursive: true });
  await diagnose(machine);
  fs.rmSync(record);
  expect(kindsOf(await diagnose(machine, { lookIn }))).toEqual(['missing_record local_a']);
  machine.settings({ exclusions: [{ project: machine.project(), profile: WORK }] });
  expect(await diagnose(machine, { lookIn })).toEqual([]);
});
