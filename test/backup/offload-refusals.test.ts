import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { open, problemOf } from '../support/backend';
import { api, claudesFiles, text } from '../support/backups';
import { run, runJson } from '../support/cli.mjs';
import { turns, write } from '../support/machine.mjs';
import { offload, onDrive, outcomes, rotLargestFile, twoSessions, whereabouts } from '../support/offloading';
import { rot } from '../support/vault-files';

// Nothing goes unless the backup gives it back.

test.each(['backing_up', 'reading_back', 'writing'])('a transcript that grows while %s stays', async (phase) => {
  const { machine, file, record } = twoSessions();
  const { call, subscribe } = open(machine);
  const grown = text(file) + turns('late');
  subscribe(({ name, data }) => name === 'plan.progress' && data.phase === phase && !data.done && write(file, grown));
  const { receipt } = await call('storage.offload', { sessions: ['local_a', 'b'] });
  expect(outcomes(receipt)).toEqual({ local_a: 'failed', b: 'done' });
  expect([text(file), fs.existsSync(record)]).toEqual([grown, true]);
  fs.rmSync(file);
  fs.rmSync(record);
  expect(await whereabouts(machine)).toEqual({ local_a: 'lost', b: 'offloaded' });
});

test('a session that was used after the review stays', async () => {
  const { machine, t, file } = twoSessions();
  const { call, applyAll } = open(machine);
  const preview = await call('storage.previewOffload', { sessions: ['local_a'] });
  write(file, t.prompt('One more').toString());
  expect(await applyAll(preview)).toMatchObject({ receipt: null, outdated: [{ id: 'local_a' }] });
});

test('with the drive pulled before or during it, it refuses and makes no folder', async () => {
  const { machine } = twoSessions();
  const { drive, unplug, plug } = await onDrive(machine);
  const before = claudesFiles(machine);
  const { call, applyAll, subscribe } = open(machine);
  const preview = await call('storage.previewOffload', { sessions: ['local_a'] });
  unplug();
  expect((await problemOf(applyAll(preview))).reason).toBe('vault_unreachable');
  plug();
  subscribe(({ name, data }) => name === 'plan.progress' && data.phase === 'reading_back' && unplug());
  expect((await problemOf(applyAll(preview))).reason).toBe('vault_unreachable');
  expect([claudesFiles(machine), fs.existsSync(drive)]).toEqual([before, false]);
});

test('rot that nobody has seen refuses everything, until a check and a backup have healed it', async () => {
  const { machine, t, file, call, backUp } = twoSessions();
  write(file, t.prompt(randomBytes(60_000).toString('hex')).toString());
  await backUp();
  rotLargestFile(machine);
  const before = claudesFiles(machine);
  expect((await problemOf(offload(machine, ['b', 'local_a']))).reason).toBe('vault_damaged');
  await call('backup.verify');
  expect((await problemOf(call('storage.previewOffload', { sessions: ['b'] }))).reason).toBe('vault_damaged');
  expect(claudesFiles(machine)).toEqual(before);
  await backUp();
  expect((await offload(machine, ['b', 'local_a'])).receipt.counts.done).toBe(2);
});

test('damage that no backup can heal refuses until it is accepted, which removes nothing, and new damage refuses again', async () => {
  const { machine, call, backUp } = twoSessions();
  const swept = ['first', 'second'].map((id) => machine.transcript(id));
  await backUp();
  for (const file of swept) fs.rmSync(file);
  rot(machine, turns('first-1'));
  await call('backup.verify');
  await backUp();
  const attempt = (id) => runJson(machine, ['backup', 'offload', '--session', id]);
  expect((await attempt('b')).error.remediation).toContain('backup accept-damage');
  expect((await runJson(machine, ['backup', 'accept-damage', '--dry-run'])).json.accepted).toHaveLength(1);
  expect((await attempt('b')).code).toBe(1);

  await runJson(machine, ['backup', 'accept-damage']);
  expect((await attempt('b')).json.offloaded).toHaveLength(1);
  expect((await call('backup.verify')).sessions).toMatchObject([{ id: 'first' }]);
  expect(await call('backup.status')).toMatchObject({ damagedFiles: 0, acceptedFiles: 1 });

  rot(machine, turns('second-1'));
  await call('backup.verify');
  expect((await attempt('local_a')).error.message).toContain('damaged');
});

test('damage that a backup can heal is healed, and not accepted', async () => {
  const { machine, file, call, backUp } = twoSessions();
  await backUp();
  rot(machine, text(file));
  await call('backup.verify');
  expect(await call('backup.acceptDamage', {})).toEqual({ accepted: [] });
  expect((await call('backup.verify')).damaged).toEqual([]);
});

test('cancelling before the removal leaves everything, unmarked', async () => {
  const { machine, other } = twoSessions();
  const { call, applyAll, subscribe } = open(machine);
  const preview = await call('storage.previewOffload', { sessions: ['b'] });
  subscribe(({ data }) => data?.phase === 'reading_back' && call('plan.cancel', { planId: preview.planId }));
  expect(await applyAll(preview)).toEqual({ receipt: null, outdated: [] });
  fs.rmSync(other);
  expect((await whereabouts(machine)).b).toBe('lost');
});

test.skipIf(process.platform === 'win32').each(['tool-results', 'tool-results/out.txt'])(
  'a session stays when its %s cannot be read',
  async (name) => {
    const { machine, file } = twoSessions();
    const before = claudesFiles(machine);
    const unreadable = path.join(file.replace('.jsonl', ''), name);
    fs.chmodSync(unreadable, 0);
    const { json } = await runJson(machine, ['backup', 'offload', '--session', 'local_a'], { plainUser: true });
    fs.chmodSync(unreadable, 0o700);
    expect([json.offloaded, json.freedBytes, claudesFiles(machine)]).toEqual([[], 0, before]);
  },
);

test('after a kill at any step, a session is whole or in the backup only, even with the drive away', async () => {
  const prepare = async () => {
    const { machine } = twoSessions();
    return { machine, ...(await onDrive(machine)), before: claudesFiles(machine) };
  };
  const command = ['backup', 'offload', '--session', 'local_a'];
  const steps = Number((await run((await prepare()).machine, command, { fault: { count: true } })).stderr);
  const seen = new Set();
  // The earlier steps are the backup's, which has tests of its own.
  for (let killAt = Math.max(1, steps - 28); killAt <= steps; killAt++) {
    const { machine, unplug, plug, before } = await prepare();
    await run(machine, command, { fault: { killAt } });
    unplug();
    expect((await api(machine).call('history.list')).problems).toEqual([]);
    plug();
    const state = (await whereabouts(machine)).local_a;
    seen.add(state);
    if (state === 'offloaded') await api(machine).call('undo.run');
    expect(claudesFiles(machine), `killed at ${killAt}, ${state}`).toEqual(before);
  }
  expect([...seen]).toEqual(['found', 'offloaded']);
}, 300_000);

test('with encryption the passphrase is asked for once, and again after it has changed', async () => {
  const { machine, file, other, call } = twoSessions();
  const before = claudesFiles(machine);
  await call('backup.encrypt', { passphrase: 'correct horse' });
  const command = ['backup', 'offload', '--session', 'local_a'];
  const given = (passphrase) => [...command, '--passphrase-file', write(path.join(machine.home, 'secret'), passphrase)];
  expect((await runJson(machine, command)).error.remediation).toContain('--passphrase-file');
  expect((await runJson(machine, given('wrong horse'))).error.code).toBe('invalid_input');
  expect(claudesFiles(machine)).toEqual(before);
  await runJson(machine, given('correct horse'));
  await offload(machine, ['b']);
  expect([file, other].filter(fs.existsSync)).toEqual([]);
  await call('undo.run');
  await call('undo.run');
  expect(claudesFiles(machine)).toEqual(before);
  await call('backup.encrypt', { passphrase: 'battery staple' });
  expect((await problemOf(offload(machine, ['b']))).reason).toBe('needs_passphrase');
});
