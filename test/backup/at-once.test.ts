import fs from 'node:fs';
import path from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { problemOf } from '../support/backend';
import { api, filesBelow, jsonLines, text } from '../support/backups';
import { runJson } from '../support/cli.mjs';
import { erase, filesHolding, prompt } from '../support/erasing';
import { Machine, turns, write } from '../support/machine.mjs';
import { asVersion1, packOf } from '../support/vault-files';

afterEach(() => vi.restoreAllMocks());

const passphrase = 'correct horse stapel';
const encrypt = (machine) => api(machine).call('backup.encrypt', { passphrase });
const join = (machine, folder, given?) => api(machine).call('backup.setFolder', { path: folder, passphrase: given });
const stateOf = async (machine) => (await api(machine).call('backup.status')).encryption.state;
const isErased = async (machine) => (await api(machine).call('erase.list')).every(({ isFinished }) => isFinished);
const failure = (code) => Object.assign(new Error(code), { code });

const contentsOf = (dir) => new Map(filesBelow(dir).map((file) => [file, fs.readFileSync(file)]));

function setContents(dir, contents) {
  for (const file of filesBelow(dir)) if (!contents.has(file)) fs.rmSync(file);
  for (const [file, bytes] of contents) write(file, bytes);
}

/** Does two things that each see the folder as it was, and then syncs what both have added and removed. */
async function atOnce(folder, one, other) {
  const before = contentsOf(folder);
  await one();
  const first = contentsOf(folder);
  setContents(folder, before);
  await other();
  const second = contentsOf(folder);
  const stays = ([file]) => !before.has(file) || (first.has(file) && second.has(file));
  setContents(folder, new Map([...first, ...second].filter(stays)));
}

/** The studio's backups hold three sessions that it no longer has, and one that it does. */
async function sharing() {
  const [studio, laptop] = [new Machine(), new Machine()];
  const folder = `${studio.home}-shared`;
  const swept = ['doomed', 'other', 'only'].map((id) => studio.transcript(id));
  laptop.transcript('laptop');
  for (const machine of [studio, laptop]) {
    await join(machine, folder);
    await api(machine).backUp();
  }
  for (const file of swept) fs.rmSync(file);
  studio.transcript('live');
  await api(studio).backUp();
  return { studio, laptop, folder };
}

async function expectSound(machine) {
  expect(await api(machine).call('backup.verify')).toMatchObject({ damaged: [], problems: [] });
  expect((await api(machine).call('library.sessions')).map(({ id }) => id)).toContain('only');
}

test.each([
  ['backs up', ['doomed'], (studio) => studio.transcript('new') && api(studio).backUp()],
  ['erases another session', ['doomed', 'other-1'], (studio) => erase(studio, ['other'])],
])('an erase holds when the part’s own computer %s before it has synced', async (_name, gone, meanwhile) => {
  const { studio, laptop, folder } = await sharing();
  await atOnce(
    folder,
    () => erase(laptop, ['doomed']),
    () => meanwhile(studio),
  );
  await api(studio).backUp();
  expect(gone.flatMap((words) => filesHolding(folder, words))).toEqual([]);
  await expectSound(laptop);
});

test('two erases at once leave neither’s prompts in the prompt history, and take no other', async () => {
  const { studio, laptop, folder } = await sharing();
  const prompts = ['doomed', 'other', 'only'].map((id) => prompt(id, `Typed into ${id}`));
  const history = write(path.join(studio.claudeDir, 'history.jsonl'), jsonLines(...prompts));
  await api(studio).backUp();
  fs.rmSync(history);
  await atOnce(
    folder,
    () => erase(laptop, ['doomed']),
    () => erase(studio, ['other']),
  );
  for (const machine of [studio, laptop]) await api(machine).backUp();
  expect(['doomed', 'other'].flatMap((id) => filesHolding(folder, `Typed into ${id}`))).toEqual([]);
  await expectSound(laptop);
  await api(studio).restore();
  expect(text(history)).toBe(jsonLines(prompts[2]));
});

test('what another computer backs up of a session after its erase here is left alone', async () => {
  const { studio, laptop, folder } = await sharing();
  await erase(laptop, ['live']);
  const history = write(path.join(studio.claudeDir, 'history.jsonl'), jsonLines(prompt('live', 'Typed later')));
  fs.utimesSync(history, new Date(), new Date(Date.now() + 60_000));
  await api(studio).call('storage.offload', { sessions: ['live'] });
  await api(laptop).backUp();
  expect(['Typed later', 'live-1'].map((words) => filesHolding(folder, words).length > 0)).toEqual([true, true]);
});

test('an erase that is pending follows the backups to a new folder', async () => {
  const { studio, laptop, folder } = await sharing();
  const late = packOf(studio, turns('live-1'));
  fs.renameSync(late, `${late}.late`);
  await problemOf(erase(laptop, ['live']));
  await join(laptop, `${folder}-new`);
  const [note] = filesBelow(laptop.dataDir, /erased\//);
  expect(JSON.parse(fs.readFileSync(note)).left.vaults).toEqual([folder, `${folder}-new`]);
});

test('an erase that failed in another computer’s part is finished by the next attempt', async () => {
  const { laptop, folder } = await sharing();
  const rename = fs.renameSync;
  vi.spyOn(fs, 'renameSync').mockImplementation((from, to) => {
    if (to.endsWith('.catalog')) throw failure('EIO');
    rename(from, to);
  });
  await problemOf(erase(laptop, ['doomed']));
  vi.restoreAllMocks();
  await api(laptop).backUp();
  expect([await isErased(laptop), filesHolding(folder, 'doomed')]).toEqual([true, []]);
  await expectSound(laptop);
});

test.each([
  ['an erase on its own computer', ({ studio }) => erase(studio, ['doomed']).catch(() => {})],
  ['encrypting', async ({ studio }) => expect((await encrypt(studio)).encryption.state).toBe('partly')],
])('a pack that has only begun to arrive is not given up by %s', async (_name, act) => {
  const scene = await sharing();
  const pack = packOf(scene.studio, turns('only-1'));
  const whole = fs.readFileSync(pack);
  fs.truncateSync(pack, 10);
  await act(scene);
  expect(fs.existsSync(pack)).toBe(true);
  write(pack, whole);
  await api(scene.studio).backUp();
  await expectSound(scene.studio);
});

test('a chunk that is online-only while its part converts outlives that, and an erase', async () => {
  const { studio } = await sharing();
  asVersion1(studio);
  const chunk = packOf(studio, turns('only-1'));
  const open = fs.promises.open;
  vi.spyOn(fs.promises, 'open').mockImplementation((file, ...rest) =>
    file === chunk ? Promise.reject(failure('EIO')) : open(file, ...rest),
  );
  await api(studio).backUp();
  vi.restoreAllMocks();
  await erase(studio, ['doomed']);
  await api(studio).backUp();
  expect(fs.existsSync(chunk)).toBe(false);
  await expectSound(studio);
});

test('when two computers encrypt at once, each asks for the passphrase, and neither is shut out of its own part', async () => {
  const { studio, laptop, folder } = await sharing();
  await atOnce(
    folder,
    () => encrypt(studio),
    () => encrypt(laptop),
  );
  expect([await stateOf(studio), await stateOf(laptop)]).toEqual(['locked', 'locked']);
  expect((await runJson(studio, ['backup', 'folder'])).json.warnings.join()).toContain('--passphrase-file');
  await api(studio).call('backup.verify');
  expect((await api(studio).call('backup.status')).verifiedAt).toBeNull();
  await join(laptop, folder, passphrase);
  await erase(laptop, ['doomed']);
  studio.transcript('more');
  expect(await api(studio).backUp()).toMatchObject({ changedFiles: 1 });
  await join(studio, folder, passphrase);
  expect([await stateOf(studio), await stateOf(laptop)]).toEqual(['on', 'on']);
  await expectSound(studio);
});

test('a new folder is encrypted too when the old one is empty or away', async () => {
  const machine = new Machine();
  machine.transcript('secret');
  await encrypt(machine);
  for (const folder of [`${machine.home}-drive`, `${machine.home}-cloud`]) {
    await join(machine, folder);
    await api(machine).backUp();
    expect([await stateOf(machine), filesHolding(folder, 'secret')]).toEqual(['on', []]);
    fs.renameSync(folder, `${folder}-away`);
  }
});

test('a plain pack that is late, or that a killed backup has left, keeps the vault from being called encrypted', async () => {
  const machine = new Machine();
  const swept = machine.transcript('swept');
  await api(machine).backUp();
  fs.rmSync(swept);
  const pack = packOf(machine, turns('swept-1'));
  fs.renameSync(pack, `${pack}.late`);
  expect((await encrypt(machine)).encryption.state).toBe('partly');
  fs.renameSync(`${pack}.late`, pack);
  expect((await encrypt(machine)).encryption.state).toBe('on');
  write(path.join(pack, '../../aaaaaaaaaaaa/tmp', `${path.basename(pack)}.tmp`), 'plain');
  expect(await stateOf(machine)).toBe('partly');
});
