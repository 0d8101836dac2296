import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { cacheFileIn } from '../../electron/core/model/index/location';
import { ERASE_WORD } from '../../shared/erase';
import { problemOf } from '../support/backend';
import { api, fullMachine, text, wipe } from '../support/backups';
import { inProject, serve } from '../support/cli.mjs';
import { save, writer } from '../support/conversation';
import { Machine, turns, WORK, write } from '../support/machine.mjs';
import { onDrive } from '../support/offloading';

async function served(machine, folder) {
  const [log, gate] = ['blocking.log', 'gate'].map((name) => path.join(machine.home, name));
  write(log, '');
  const env = {
    NODE_OPTIONS: `--import ${pathToFileURL(inProject('test/support/slow-folder.mjs'))}`,
    SLOW_FOLDER: JSON.stringify({ folder, log, gate }),
  };
  const server = await serve(machine, [], { env });
  onTestFinished(() => {
    fs.rmSync(gate, { force: true });
    return server.stop();
  });
  return { call: server.call, blockingCalls: () => text(log) };
}

/** A session that only the backups on a drive have. */
async function sweptToDrive(machine = new Machine()) {
  const file = save(machine, writer().prompt('Tune the cache').reply('The zebrafish index was cold.').prompt('Why?'));
  const drive = await onDrive(machine);
  await api(machine).backUp();
  // This leaves what it saw in the cache, as any earlier run of the app has.
  await api(machine).call('backup.status');
  fs.rmSync(file);
  return { machine, session: path.basename(file, '.jsonl'), ...drive };
}

const found = async (call, query) =>
  (await call('search.run', { query, complete: true })).hits.map(({ session }) => session);

const expectWritten = ({ receipt }) =>
  expect(new Set(receipt.items.map(({ outcome }) => outcome))).toEqual(new Set(['done']));

test('a comparison follows the disk, although the worker keeps its library from one to the next', async () => {
  const { machine, session, drive } = await sweptToDrive(fullMachine());
  const { call } = await served(machine, drive);
  const standing = async () => (await call('backup.compare')).sessions.find(({ id }) => id === session).standing;
  expect([await standing(), await standing()]).toEqual(['gone', 'gone']);
  // A backup ends the worker, so the next one must be sent the library again.
  for (const _round of [1, 2]) {
    await call('backup.create');
    expect(await standing()).toBe('gone');
  }
  await call('restore.run', { sessions: [session] });
  await expect.poll(standing).toBe('unchanged');
});

test('under a window the main thread never waits on the backup folder', async () => {
  const { machine, session, drive, unplug, plug } = await sweptToDrive(fullMachine());
  const other = new Machine();
  other.transcript('theirs');
  other.transcript('terminal', turns('t1', 'went-on'));
  await api(other).call('backup.setFolder', { path: drive });
  await api(other).backUp();
  const { call, blockingCalls } = await served(machine, drive);
  expect(await found(call, 'zebrafish')).toEqual([session]);
  const { blocks } = await call('conversation.page', { session, direction: 'after' });
  for (const method of ['status', 'history', 'timeline', 'place', 'protection', 'compare', 'suggestsEncryption'])
    await call(`backup.${method}`);
  for (const method of ['backup.safety', 'backup.versions', 'files.list', 'conversation.facts', 'computers.locate'])
    await call(method, { session });
  for (const method of ['library.sessions', 'computers.list', 'storage.report']) await call(method);
  for (const session of ['theirs', 'terminal']) await call('computers.locate', { session });
  await call('backup.inspectFolder', { path: drive });
  await call('backup.setFolder', { path: drive });
  const { part, offset } = blocks.at(-1);
  expectWritten(await call('fork.run', { session, before: { part, offset } }));

  // A lost record and a lost transcript, whose subagent on disk differs from the one in the backup.
  fs.rmSync(machine.file(WORK, 'b'));
  fs.rmSync(path.join(machine.claudeDir, 'projects/-code-shop/cli-a.jsonl'));
  write(path.join(machine.claudeDir, 'projects/-code-shop/cli-a/subagents/agent-x.jsonl'), turns('other'));
  const fixable = async () => (await call('recover.preview')).items.map(({ title }) => title).sort();
  await expect.poll(fixable).toEqual(['Session a', 'Session b']);
  expectWritten(await call('recover.run'));
  expect(fs.existsSync(machine.file(WORK, 'b'))).toBe(true);
  expectWritten(await call('undo.run'));

  // Encrypting moves every chunk to a new pack between the preview and its change.
  const { planId, items } = await call('restore.preview');
  await call('backup.encrypt', { passphrase: 'correct horse stapel' });
  expectWritten(await call('plan.apply', { planId, items: items.map(({ id }) => id) }));
  await call('storage.confirmPassphrase', { passphrase: 'correct horse stapel' });
  expectWritten(await call('storage.offload', { sessions: [session] }));
  expectWritten(await call('undo.run'));
  for (const method of ['backup.create', 'backup.verify', 'backup.prune']) await call(method);
  wipe(machine);
  expectWritten(await call('restore.run'));
  await call('undo.run');

  unplug();
  await call('backup.setFolder', { path: null });
  machine.transcript('doomed');
  await expect.poll(() => problemOf(call('erase.preview', { sessions: ['doomed'] }))).toBe(null);
  const erasing = await call('erase.preview', { sessions: ['doomed'] });
  await call('erase.run', { planId: erasing.planId, confirmation: ERASE_WORD });
  expect((await call('erase.list'))[0].awaitedVaults).toEqual([drive]);
  plug();
  expect(blockingCalls()).toBe('');
}, 180_000);

test('a backup folder that does not answer holds up neither the list nor its own sessions in it', async () => {
  const { machine, session, drive } = await sweptToDrive();
  machine.transcript('here');
  expect(fs.existsSync(cacheFileIn(machine.dataDir))).toBe(false);
  const gate = write(path.join(machine.home, 'gate'), '');
  const { call } = await served(machine, drive);
  const titles = Object.fromEntries((await call('library.sessions')).map(({ id, title }) => [id, title]));
  expect(titles).toEqual({ here: expect.any(String), [session]: 'Tune the cache' });
  fs.rmSync(gate);
  expect(await found(call, 'zebrafish')).toEqual([session]);
});

test('with the drive out its sessions are neither safe nor lost, and search has them as soon as it is back', async () => {
  const { machine, session, drive, unplug, plug } = await sweptToDrive();
  unplug();
  const { call } = await served(machine, drive);
  const isAway = async () => (await call('recover.diagnose', { complete: true })).problems.map(({ reason }) => reason);
  await expect.poll(isAway).toEqual(['vault_unreachable']);
  expect(await call('library.sessions')).toMatchObject([{ id: session, title: 'Tune the cache', problem: null }]);
  expect(await call('backup.safety', { session })).toBe('unknown');
  expect(await call('recover.diagnose')).toMatchObject({ groups: [], backupOnly: { damaged: [], isWiped: false } });
  expect(await found(call, 'zebrafish')).toEqual([]);
  plug();
  await expect.poll(() => found(call, 'zebrafish')).toEqual([session]);
});

test('what the index has of a backup is still found while its drive is out', async () => {
  const { machine, session, drive, unplug } = await sweptToDrive();
  expect(await found((await served(machine, drive)).call, 'zebrafish')).toEqual([session]);
  unplug();
  expect(await found((await served(machine, drive)).call, 'zebrafish')).toEqual([session]);
});
