import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { api, claudesFiles, fullMachine, text, wipe } from '../support/backups';
import { save, writer } from '../support/conversation';
import { Machine, PERSONAL, readJson, turns, WORK } from '../support/machine.mjs';
import { expectAccessible, openApp } from '../support/page';
import { rot } from '../support/vault-files';

const inDialog = (page, name) => page.getByRole('dialog').getByRole('button', { name, exact: true }).last();

async function fromMenu(page, name) {
  await page.getByRole('button', { name: 'More about backups' }).click();
  await page.getByRole('menuitem', { name }).click();
}

test('back up, lose both of Claude’s folders, read and search from the backup, and restore every byte', async () => {
  const machine = fullMachine();
  save(machine, writer().prompt('Tune the cache').reply('The zebrafish index was cold.'));
  const before = claudesFiles(machine);
  const { page, click, rail, sees, titles } = await openApp(machine);
  await sees(/Keep a copy on this computer\?/);
  await click('Back up automatically');
  await sees(/Backed up just now/);
  await rail('Backups');
  await sees(/All 5 sessions are backed up, but only on the same disk/);
  await sees(/checked today/);

  wipe(machine);
  await sees(/5 sessions are in the backup only/);
  await rail(/^Sessions/);
  await page.getByRole('searchbox').or(page.getByRole('textbox')).first().fill('zebrafish');
  await expect.poll(titles).toEqual(['Tune the cache']);
  await expect.poll(() => page.locator('.conversation').innerText()).toContain('The zebrafish index was cold.');
  await sees(/In backup only\. Claude cannot continue/);
  await expectAccessible(page);

  await rail('Backups');
  await sees(/Missing now/);
  expect(await page.locator('.button.primary').allInnerTexts()).toEqual(['Restore 5 sessions…']);
  await expectAccessible(page);
  await click('Restore 5 sessions…');
  await sees(/will be restored/);
  await expectAccessible(page);
  await click('Restore 5 sessions and other files');
  await sees(/Restored 5 sessions and other files\./);
  expect(claudesFiles(machine)).toEqual(before);
  await click('Done');
  await sees(/There is nothing to restore/);
});

test('one session is restored from its page, and that can be undone', async () => {
  const machine = new Machine();
  const file = machine.transcript('swept');
  await api(machine).backUp();
  fs.rmSync(file);
  const { page, click, sees } = await openApp(machine);
  await click('Restore…');
  await click('Restore 1 session');
  await sees(/Restored 1 session\./);
  expect(text(file)).toBe(turns('swept-1'));
  await inDialog(page, 'Undo').click();
  await click('Undo the restore of 1 session');
  await sees(/Undid the restore of 1 session/);
  await click('Done');
  await sees(/In backup only\./);
});

test('the timeline compares one backup with now, and a deleted session is restored only when ticked', async () => {
  const machine = new Machine().named();
  machine.session(PERSONAL, 'a');
  const deleted = machine.session(PERSONAL, 'b');
  await api(machine).backUp();
  machine.transcript('cli-a', turns('cli-a-1', 'more'));
  await api(machine).backUp();
  fs.rmSync(deleted);
  machine.tombstone(PERSONAL, 'b');
  const { page, click, rail, sees, button } = await openApp(machine, { viewport: { width: 900, height: 600 } });
  await rail('Backups');
  await sees(/Deleted on purpose[\s\S]*1 more, unchanged/);
  await page.getByRole('option', { name: /First backup/ }).click();
  await sees(/2 sessions\.[\s\S]*1 more/);
  await click(/^1 more/);
  await sees(/Continued since/);
  expect(await button('Restore…').isDisabled()).toBe(true);
  await page.getByRole('checkbox', { name: 'Session b' }).check();
  await click('Restore 1 session…');
  await sees(/Was deleted on purpose/);
  await click('Restore 1 session');
  await sees(/Open Claude Desktop to see the sessions/);
  expect(fs.readdirSync(machine.dir(PERSONAL))).toEqual(['local_a.json', 'local_b.json']);
});

test('an encrypted export is imported on an empty computer, where the proposed folder is taken up', async () => {
  const old = fullMachine();
  const there = await openApp(old);
  await there.rail('Backups');
  await fromMenu(there.page, 'Move to another computer…');
  await there.page.getByLabel('Name').fill('move');
  await there.page.getByLabel('Encrypt with a passphrase').check();
  for (const name of ['Passphrase', 'Once more']) await there.page.getByLabel(name, { exact: true }).fill('sesame');
  await expectAccessible(there.page);
  await inDialog(there.page, 'Save the archive').click();
  await there.sees(/Saved 4 sessions/);
  await expectAccessible(there.page);

  const fresh = new Machine().readyForRestore();
  const cwd = fresh.project();
  fs.renameSync(path.join(old.home, 'move.zip.age'), path.join(fresh.home, 'move.zip.age'));
  fs.rmSync(path.join(old.home, 'code'), { recursive: true });
  const { page, click, sees } = await openApp(fresh);
  await click('Import or restore');
  await click('Import…');
  await click('move.zip.age');
  await page.getByLabel(/Its passphrase/).fill('sesame');
  await expectAccessible(page);
  await click('Open');
  await sees(/4 sessions, .* Every file is intact/);
  await expectAccessible(page);
  await click('Import');
  await sees(/~[\\/]code\s+1 of 1 project there/);
  await expectAccessible(page);
  await click('Restore 4 sessions and other files');
  await sees(/Restored 4 sessions/);
  await click('Done');
  await expect.poll(() => page.evaluate(() => document.activeElement.tagName)).toBe('BUTTON');
  expect(readJson(fresh.file(WORK, 'b')).cwd).toBe(cwd);
});

test('damage is named and healed, and an unplugged drive is explained', async () => {
  const machine = fullMachine();
  await api(machine).backUp();
  rot(machine, turns('cli-b-1'));
  const { page, click, rail, sees } = await openApp(machine);
  await rail('Backups');
  await sees(/but new work will not be/);
  expect(await page.getByRole('switch').count()).toBe(0);
  await fromMenu(page, 'Check the backups');
  await sees(/1 damaged file, affecting “Session b”/);
  await click('Fix the backups');
  await sees(/are intact/);

  const drive = path.join(machine.home, 'drive');
  await fromMenu(page, 'Backup settings…');
  await expectAccessible(page);
  await click('Change…');
  await page.getByLabel('Folder', { exact: true }).fill(drive);
  await click('Choose this folder');
  await sees(/Your earlier backups were copied/);
  await expectAccessible(page);
  await click('Done');
  fs.renameSync(drive, `${drive}-away`);
  await sees(/Backups have stopped[\s\S]*The backup folder .*drive is not there/);
  await expectAccessible(page);
  fs.renameSync(`${drive}-away`, drive);
  await sees(/All 4 sessions are backed up/);
});

test('a review with nothing to tick is only as tall as its reasons', async () => {
  const machine = new Machine();
  machine.session(PERSONAL, 'a');
  await api(machine).call('backup.export', { file: path.join(machine.home, 'same.zip'), sessions: [] });
  const { page, click, rail, sees } = await openApp(machine);
  await rail('Backups');
  await fromMenu(page, 'Import…');
  await click('same.zip');
  await inDialog(page, 'Import').click();
  await sees(/Nothing can be restored right now[\s\S]*1 already there/);
  expect((await page.getByRole('dialog').boundingBox()).height).toBeLessThan(400);
  await expectAccessible(page);
});

test('a session near its deletion date says so', async () => {
  const machine = new Machine();
  const time = Date.now() / 1000 - 27.5 * 86_400;
  fs.utimesSync(machine.transcript('old'), time, time);
  const { sees } = await openApp(machine);
  await sees(/Expires in 3 days/);
  await sees(/will delete this session in 3 days, unless you use it\. It is not backed up\./);
});
