import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { describeEntry, entriesOf } from '../../renderer/features/backup/timeline/entries';
import { fates, problemOf } from '../support/backend';
import { api, claudesFiles, filesBelow, fullMachine, reasons, text, turnsIn, vaultOf, wipe } from '../support/backups';
import { run, runJson } from '../support/cli.mjs';
import { erase } from '../support/erasing';
import { Machine, PERSONAL, readJson, T0, turns, WORK, write } from '../support/machine.mjs';
import { inClaudeCode, offload, onDrive, rotLargestFile, twoSessions, whereabouts } from '../support/offloading';
import { CONNECTORS, diagnose, sidebar, talk } from '../support/recovery';

const both = { sessions: ['local_a', 'terminal'], includeStarred: ['local_a'] };

test('they are read and found, raise no finding, and a restore of everything leaves them out', async () => {
  const { machine, call, backUp, restore } = twoSessions();
  await call('library.sessions');
  await call('library.remember');
  await offload(machine, ['local_a', 'b']);
  await backUp();
  expect((await runJson(machine, ['search', 'Second of cli-a'])).stdout).toContain('local_a');
  expect((await run(machine, ['show', 'local_a'])).stdout).toContain('Second of cli-a');
  expect(await call('recover.diagnose', { complete: true })).toMatchObject({
    count: 0,
    groups: [],
    backupOnly: { sessions: [], isWiped: false },
  });
  wipe(machine);
  expect(reasons((await restore()).preview)).toEqual({ local_a: 'offloaded', b: 'offloaded' });
  expect(await whereabouts(machine)).toEqual({ local_a: 'offloaded', b: 'offloaded' });
});

test('Recover names one whose only copy is damaged', async () => {
  const { machine, t, file, call } = twoSessions();
  write(file, t.prompt(randomBytes(60_000).toString('hex')).toString());
  await offload(machine, ['local_a']);
  rotLargestFile(machine);
  await call('backup.verify');
  expect((await call('recover.diagnose', { complete: true })).backupOnly.damaged).toEqual(['local_a']);
});

test.each(['undo.run', 'restore.run'])('%s puts back every byte, however hard it was pruned', async (method) => {
  const machine = fullMachine();
  const { call, backUp } = api(machine);
  await backUp();
  machine.record(WORK, 'a', { title: 'Its name at work' });
  write(inClaudeCode(machine, 'tasks/cli-a/1.json'), { subject: 'Shipped' });
  const before = claudesFiles(machine);
  await call('storage.offload', both);
  for (const round of ['one', 'two']) {
    write(inClaudeCode(machine, 'plans/later.md'), round);
    await backUp();
  }
  fs.rmSync(inClaudeCode(machine, 'plans/later.md'));
  expect((await call('backup.prune', { keep: 1 })).kept).toBe(1);
  await call(method, method === 'undo.run' ? {} : { sessions: both.sessions });
  expect(claudesFiles(machine)).toEqual(before);
});

test('Undo gives back a transcript that was cut short, and each of two that diverged, after pruning', async () => {
  const machine = new Machine();
  const { call, backUp } = api(machine);
  const file = machine.transcript('t', turns('one'));
  await backUp();
  write(file, turns('one', 'two'));
  await backUp();
  write(file, turns('one'));
  write(inClaudeCode(machine, 'projects/-other/t.jsonl'), turns('one', 'apart'));
  const before = claudesFiles(machine);
  await offload(machine, ['t']);
  await backUp();
  await call('backup.prune', { keep: 1 });
  await call('undo.run');
  expect(claudesFiles(machine)).toEqual(before);
});

test.each([
  ['cut short', turns('one')],
  ['rewritten', turns('one', 'new')],
])('a transcript that was once %s is read and resumed as it was removed', async (_, removed) => {
  const machine = new Machine();
  const { call, backUp, restore } = api(machine);
  const file = machine.transcript('t', turns('one'));
  await backUp();
  write(file, turns('one', 'two', 'three'));
  await backUp();
  write(file, removed);
  const before = claudesFiles(machine);
  await offload(machine, ['t']);
  await backUp();
  await call('backup.prune', { keep: 1 });
  expect(await call('library.sessions')).toMatchObject([{ bytes: removed.length }]);
  await restore({ sessions: ['t'] });
  expect(claudesFiles(machine)).toEqual(before);
});

test('a migration of the whole account names it, and brings it when asked to', async () => {
  const { machine, file, call } = twoSessions();
  const content = text(file);
  await offload(machine, ['local_a']);
  expect(fates(await call('transfer.preview', { to: WORK }))).toEqual({ 'personal:a': 'offloaded' });
  expect(fates(await call('transfer.preview', { to: WORK, includeOffloaded: true }))).toEqual({
    'personal:a': 'restore',
  });
  const { json } = await runJson(machine, ['transfer', '--to', WORK, '--session', 'cli-a']);
  expect(json.transferred).toMatchObject([{ id: 'local_a', transcriptMissing: false }]);
  expect([text(file), fs.readdirSync(machine.dir(PERSONAL))]).toEqual([content, []]);
  expect(sidebar(machine, WORK)).toHaveLength(1);
});

test('a migration follows its project to a new folder', async () => {
  const { machine, call } = twoSessions();
  await offload(machine, ['local_a']);
  const [from, to] = [machine.project(), path.join(machine.home, 'moved')];
  fs.renameSync(from, to);
  await call('transfer.run', { to: WORK, records: ['local_a'], folders: [{ from, to }] });
  expect([readJson(machine.file(WORK, 'a')).cwd, sidebar(machine, WORK).length]).toEqual([to, 1]);
});

test('Resume lists it only where it was, and Undo then has nothing to do', async () => {
  const { machine, record, call, backUp, restore } = twoSessions();
  const atWork = machine.record(WORK, 'a');
  await backUp();
  fs.rmSync(atWork);
  machine.tombstone(WORK, 'a');
  await offload(machine, ['local_a']);
  const offloading = (await call('history.list')).receipts[0].id;
  await restore({ sessions: ['local_a'] });
  expect([readJson(record), fs.readdirSync(machine.dir(WORK))]).toMatchObject([CONNECTORS, ['deleted_a']]);
  expect(reasons(await call('undo.preview', { receipt: offloading }))).toEqual({ local_a: 'already_back' });
});

test.each(['undo.run', 'restore.run'])('once %s has put it back, losing it is a loss again', async (method) => {
  const { machine, other, call } = twoSessions();
  await offload(machine, ['b']);
  await call(method, method === 'undo.run' ? {} : { sessions: ['b'] });
  fs.rmSync(other);
  expect((await whereabouts(machine)).b).toBe('lost');
});

test.each([
  ['restore.run', { sessions: ['local_a'] }],
  ['transfer.run', { to: WORK, records: ['local_a'] }],
])('undoing the %s that brought it back keeps it in the backup only again, each time', async (method, request) => {
  const { machine, other, call, backUp, restore } = twoSessions();
  fs.rmSync(other);
  const before = claudesFiles(machine);
  await offload(machine, ['local_a']);
  for (const between of [() => {}, backUp]) {
    await call(method, request);
    await between();
    expect((await call('undo.run')).receipt.counts.done).toBe(1);
    await backUp();
    expect([(await whereabouts(machine)).local_a, await diagnose(machine)]).toEqual(['offloaded', []]);
  }
  await restore({ sessions: ['local_a'] });
  expect(claudesFiles(machine)).toEqual(before);
});

test('undoing the restore of a session that was lost after it came back leaves it lost', async () => {
  const { machine, other, call, restore } = twoSessions();
  await offload(machine, ['b']);
  await restore({ sessions: ['b'] });
  fs.rmSync(other);
  await restore({ sessions: ['b'] });
  await call('undo.run');
  expect((await whereabouts(machine)).b).toBe('lost');
});

test('it is a loss again, too, when another program has put it back, and a backup has seen that', async () => {
  const { machine, other, backUp } = twoSessions();
  const content = text(other);
  await offload(machine, ['b']);
  write(other, content);
  await backUp();
  fs.rmSync(other);
  expect((await whereabouts(machine)).b).toBe('lost');
});

test('with the drive away nothing is called lost, and Undo waits for it', async () => {
  const { machine, call } = twoSessions();
  write(
    inClaudeCode(machine, 'history.jsonl'),
    `${JSON.stringify({ display: 'Hi', sessionId: 'b', timestamp: T0 })}\n`,
  );
  const { unplug, plug } = await onDrive(machine);
  await offload(machine, ['local_a', 'b']);
  unplug();
  expect(await diagnose(machine)).toEqual([]);
  expect(reasons((await call('undo.run')).preview)).toEqual({ local_a: 'backup_away', b: 'backup_away' });
  plug();
  expect((await call('undo.run')).receipt.counts.done).toBe(2);
});

test('Undo works after the backups have moved to another folder', async () => {
  const { machine, call } = twoSessions();
  const before = claudesFiles(machine);
  await offload(machine, ['local_a']);
  await onDrive(machine);
  fs.rmSync(vaultOf(machine), { recursive: true });
  expect((await whereabouts(machine)).local_a).toBe('offloaded');
  await call('undo.run');
  expect(claudesFiles(machine)).toEqual(before);
});

test('auto-sync neither brings it back nor stops following it once it is back', async () => {
  const { machine, call } = twoSessions();
  await call('rule.add', { from: PERSONAL, to: WORK });
  await offload(machine, ['local_a']);
  await run(machine, ['sync']);
  expect(fs.readdirSync(machine.dir(WORK))).toEqual([]);
  await call('undo.run');
  talk(machine, 'cli-next');
  machine.record(PERSONAL, 'a', { cliSessionId: 'cli-next', priorCliSessionIds: ['cli-a'], lastActivityAt: T0 * 2 });
  await run(machine, ['sync']);
  expect(readJson(machine.file(WORK, 'a')).cliSessionId).toBe('cli-next');
});

test('an erase takes it out of the backup and the journal, and Undo cannot bring it back', async () => {
  const { machine, call } = twoSessions();
  await offload(machine, ['local_a']);
  await erase(machine, ['local_a']);
  expect(await whereabouts(machine)).toEqual({ b: 'found' });
  expect((await problemOf(call('undo.run'))).reason).toBe('nothing_to_undo');
  expect(filesBelow(path.join(machine.dataDir, 'journal')).map(text).join()).not.toContain('Session a');
});

test.each(['an archive', 'the backup folder'])('a new computer gets it from %s', async (way) => {
  const machine = new Machine();
  const content = turnsIn(machine.project(), 't1');
  machine.transcript('t', content);
  const { drive } = await onDrive(machine);
  await offload(machine, ['t']);
  const next = new Machine().readyForRestore();
  if (way === 'an archive') {
    const file = path.join(next.home, 'all.zip');
    await api(machine).call('backup.export', { file });
    await api(next).call('backup.import', { file });
  } else {
    await api(machine).backUp();
    await api(next).call('backup.setFolder', { path: drive });
    expect(await whereabouts(next)).toEqual({ t: 'elsewhere' });
  }
  await api(next).restore();
  expect(filesBelow(next.claudeDir, /t\.jsonl$/).map(text)).toEqual([content]);
});

test('a session that was offloaded before the backups were encrypted stays so, and comes back', async () => {
  const { machine, call } = twoSessions();
  const before = claudesFiles(machine);
  await offload(machine, ['local_a']);
  await call('backup.encrypt', { passphrase: 'correct horse' });
  expect((await whereabouts(machine)).local_a).toBe('offloaded');
  await call('undo.run');
  expect(claudesFiles(machine)).toEqual(before);
});

test('the timeline counts no loss, also once the session is back', async () => {
  const { machine, call, backUp } = twoSessions();
  const words = async () => entriesOf((await call('backup.timeline')).computers[0]).map(describeEntry);
  await offload(machine, ['local_a']);
  await backUp();
  expect((await words())[0]).toBe('1 kept in the backup only');
  await call('undo.run');
  await backUp();
  expect((await words()).join()).not.toMatch(/disappeared|shrank/);
});
