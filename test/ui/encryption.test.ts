import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { api, filesBelow, fullMachine, vaultOf } from '../support/backups';
import { filesHolding } from '../support/erasing';
import { Machine, snapshot } from '../support/machine.mjs';
import { expectAccessible, openApp } from '../support/page';
import { asVersion1 } from '../support/vault-files';

const passphrase = 'correct horse stapel';

function dropboxOf(machine) {
  const folder = path.join(machine.home, 'Dropbox');
  fs.mkdirSync(folder);
  return folder;
}

async function fromMenu(page, name) {
  await page.getByRole('button', { name: 'More about backups' }).click();
  await page.getByRole('menuitem', { name }).click();
}

async function pickFolder({ page, click }, folder) {
  await page.getByLabel('Folder', { exact: true }).fill(folder);
  await click('Choose this folder');
}

async function typeTwice(page, first, second = first) {
  await page.getByLabel('New passphrase').fill(first);
  await page.getByLabel('Once more').fill(second);
}

async function enter(page, typed) {
  await page.getByLabel('Passphrase', { exact: true }).fill(typed);
  await page.keyboard.press('Enter');
}

test('a synced folder is encrypted before anything is copied to it, and a new computer opens it from Recover', async () => {
  const machine = fullMachine();
  const folder = dropboxOf(machine);
  await api(machine).backUp();
  const app = await openApp(machine, { viewport: { width: 900, height: 600 } });
  const { page, click, sees, rail, button } = app;
  await rail('Backups');
  await fromMenu(page, 'Backup settings…');
  await sees(/Encryption\s+Off/);
  await click('Change…');
  await pickFolder(app, folder);
  await sees(/before anything is copied there\?[\s\S]*lost for good[\s\S]*search index[\s\S]*sync service/);
  expect(fs.readdirSync(folder)).toEqual([]);
  await typeTwice(page, passphrase, 'correct horse staple');
  await sees(/The two passphrases differ/);
  expect(await button('Encrypt and continue').isDisabled()).toBe(true);
  await expectAccessible(page);
  await typeTwice(page, passphrase);
  await click('Encrypt and continue');
  await sees(/Dropbox, encrypted\.\s+Your earlier backups were copied and checked.*which is not encrypted/);
  expect(filesHolding(folder, 'Session b')).toEqual([]);
  await click('Done');
  await sees(/Dropbox · encrypted/);

  const fresh = await openApp(new Machine().readyForRestore());
  await fresh.rail('Recover');
  await fresh.click('Find my backups…');
  await pickFolder(fresh, machine.project());
  await fresh.sees(/That folder has no backups/);
  await fresh.click('Cancel');
  await fresh.click('Find my backups…');
  await pickFolder(fresh, folder);
  const before = snapshot(folder);
  await enter(fresh.page, 'not that one');
  await fresh.sees(/That is not the passphrase of these backups/);
  await expectAccessible(fresh.page);
  expect(snapshot(folder)).toEqual(before);
  await enter(fresh.page, passphrase);
  await fresh.click('Done');
  await fresh.rail(/^Sessions/);
  await expect.poll(fresh.titles).toContain('Session b');
});

test('encrypting is suggested for a synced folder, warns of an old release first, and says what remains', async () => {
  const [old, machine] = [fullMachine(), new Machine()];
  await api(old).backUp();
  asVersion1(old);
  const folder = path.join(dropboxOf(machine), 'Backups');
  fs.renameSync(vaultOf(old), folder);
  machine.transcript('mine');
  await api(machine).backUp();
  await api(machine).call('backup.setFolder', { path: folder });
  const { page, click, sees, rail } = await openApp(machine);
  await rail('Backups');
  await sees(/Backups are not encrypted/);
  await click('Encrypt backups…');
  await sees(/other computers will still show[\s\S]*cannot back up here.*stay unencrypted[\s\S]*earlier backup folder/);
  expect(await page.getByRole('dialog').innerText()).not.toContain('Nothing in the backup folder');
  await expectAccessible(page);
  expect(filesBelow(folder, /key-/)).toEqual([]);
  await typeTwice(page, passphrase);
  await click('Encrypt backups');
  await sees(/New backups will be encrypted/);
  await sees(/The backups of .* are not encrypted yet/);
  expect(await page.locator('.verdict').innerText()).not.toContain('encrypted');

  await fromMenu(page, 'Change passphrase…');
  await typeTwice(page, 'quite another one');
  await expectAccessible(page);
  await click('Change passphrase');
  await sees(/The passphrase is changed/);
  const joined = await api(new Machine()).call('backup.setFolder', { path: folder, passphrase: 'quite another one' });
  expect(joined.folder).toBe(folder);
});

test('a folder that another computer has encrypted asks for its passphrase, on Backups and on Recover', async () => {
  const [first, second] = [fullMachine(), new Machine()];
  second.transcript('second');
  await api(first).backUp();
  await api(second).call('backup.setFolder', { path: vaultOf(first) });
  await api(second).backUp();
  await api(first).call('backup.encrypt', { passphrase });
  const { page, click, sees, rail, button } = await openApp(second);
  await sees(/Backups need their passphrase/);
  await rail('Recover');
  await button('Enter passphrase…').waitFor();
  await rail('Backups');
  await sees(/Backups have stopped: they need their passphrase/);
  await expectAccessible(page);
  await click('Enter passphrase…');
  await expectAccessible(page);
  await enter(page, passphrase);
  await sees(/This computer can use the backups again/);
  await fromMenu(page, 'Back up now');
  await sees(/ · encrypted/);
  expect(filesHolding(vaultOf(first), 'second-1')).toEqual([]);
});

test('a folder with two keys asks for the other passphrase, and does not take its own for that', async () => {
  const [first, second] = [fullMachine(), new Machine()];
  second.transcript('second');
  for (const [machine, given] of [
    [first, passphrase],
    [second, 'quite another one'],
  ]) {
    await api(machine).call('backup.encrypt', { passphrase: given });
    await api(machine).backUp();
  }
  fs.cpSync(vaultOf(first), vaultOf(second), { recursive: true });
  const { page, click, sees, rail } = await openApp(second);
  await sees(/Backups need their passphrase/);
  await rail('Backups');
  await sees(/Some of your backups need their passphrase/);
  await click('Enter passphrase…');
  await enter(page, 'quite another one');
  await sees(/That passphrase opens only some of these backups/);
  await enter(page, passphrase);
  await sees(/ · encrypted/);
});

test('no thanks ends the suggestion for that folder', async () => {
  const machine = new Machine();
  const { call } = api(machine);
  expect(await call('backup.suggestsEncryption')).toBe(false);
  await call('backup.setFolder', { path: dropboxOf(machine) });
  expect(await call('backup.suggestsEncryption')).toBe(true);
  await call('backup.keepPlain');
  expect(await call('backup.suggestsEncryption')).toBe(false);
});

test('the next folder is known to inherit the key, also while the encrypted one is away', async () => {
  const machine = fullMachine();
  const { call, backUp } = api(machine);
  const [drive, next] = ['drive', 'next'].map((name) => path.join(machine.home, name));
  await call('backup.setFolder', { path: drive, passphrase, encrypt: true });
  await backUp();
  expect((await call('backup.inspectFolder', { path: next })).encryption).toBe('inherited');
  fs.renameSync(drive, `${drive}-away`);
  expect((await call('backup.inspectFolder', { path: next })).encryption).toBe('inherited');
  expect(fs.existsSync(next)).toBe(false);
});
