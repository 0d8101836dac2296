import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { api, claudesFiles, text } from '../support/backups';
import { Machine, turns, WORK, write } from '../support/machine.mjs';
import { onDrive } from '../support/offloading';
import { expectAccessible, openApp } from '../support/page';
import { talk } from '../support/recovery';
import { rot } from '../support/vault-files';

const LONG_AGO = Date.parse('2020-01-01T12:00:00Z');

/** Three sessions that have not been used for years, one of them starred, and one from today. */
function crowdedMachine() {
  const machine = new Machine().named({ stars: ['local_starred'], backup: { automatic: false } });
  const files = {};
  const sessions = [
    ['big', 'shop', 3_000_000, LONG_AGO],
    ['small', 'notes', 200_000, LONG_AGO],
    ['starred', 'shop', 1_000_000, LONG_AGO],
    ['fresh', 'infra', 500_000, Date.now()],
  ];
  for (const [name, project, bytes, startedAt] of sessions) {
    const cwd = machine.project(project);
    files[name] = talk(machine, `cli-${name}`, { cwd, startedAt }).file;
    machine.record(WORK, name, { cwd, lastActivityAt: startedAt });
    write(path.join(machine.claudeDir, 'file-history', `cli-${name}`, 'a@v1'), 'x'.repeat(bytes));
  }
  machine.signIn(WORK);
  return { machine, files };
}

const inDialog = (page, name) => page.getByRole('dialog').getByRole('button', { name });

test('free up space from Storage, find what was removed, and get it all back', async () => {
  const { machine, files } = crowdedMachine();
  const before = claudesFiles(machine);
  const { page, click, rail, sees, titles } = await openApp(machine);
  await rail('Backups');
  await page.getByRole('tab', { name: 'Storage' }).click();
  await sees(/Claude’s sessions take 4\.7 MB on this computer/);
  await sees(/shop\s+4\.0 MB\s+infra\s+50\d KB\s+notes\s+20\d KB/);
  expect(await page.getByRole('checkbox', { name: 'Session starred' }).isChecked()).toBe(false);
  await page.locator('.verdict:not([data-tone=none])').waitFor();
  expect(await page.locator('.button.primary').allInnerTexts()).toEqual([expect.stringMatching(/^Keep 2 sessions/)]);
  await expectAccessible(page);

  await click('Keep 2 sessions in the backup only · frees 3.2 MB');
  await sees(/The backup will be the only copy/);
  await expectAccessible(page);
  await inDialog(page, /^Keep 2 sessions/).click();
  await sees(/Kept 2 sessions in the backup only, and freed 3\.2 MB\./);
  await expectAccessible(page);
  expect(Object.keys(files).filter((name) => fs.existsSync(files[name]))).toEqual(['starred', 'fresh']);
  await click('Done');
  await sees(/Claude’s sessions take 1\.5 MB/);

  await rail(/^Sessions/);
  await page.getByRole('searchbox').or(page.getByRole('textbox')).first().fill('"Second of cli-big"');
  await expect.poll(titles).toEqual(['Session big']);
  await sees(/You removed it to free space/);
  await expect.poll(() => page.locator('.conversation').innerText()).toContain('Second of cli-big');

  await rail('Changes');
  await click(/^Undo/);
  await inDialog(page, 'Undo the removal of 2 sessions').click();
  await sees(/Put 2 sessions back from the backup\./);
  expect(claudesFiles(machine)).toEqual(before);
});

test('with encrypted backups it first asks for the passphrase', async () => {
  const { machine, files } = crowdedMachine();
  await api(machine).call('backup.encrypt', { passphrase: 'correct horse' });
  const { page, click, rail, sees } = await openApp(machine);
  await rail('Backups');
  await page.getByRole('tab', { name: 'Storage' }).click();
  await click(/^Keep 2 sessions/);
  await page.getByLabel('Passphrase').fill('wrong horse');
  await page.keyboard.press('Enter');
  await sees(/That is not the passphrase/);
  await expectAccessible(page);
  await page.getByLabel('Passphrase').fill('correct horse');
  await click('Continue');
  await inDialog(page, /^Keep 2 sessions/).click();
  await sees(/Kept 2 sessions in the backup only/);
  expect(fs.existsSync(files.big)).toBe(false);
});

test('from the list: it refuses with the drive away, offers Erase behind it, and the session comes back', async () => {
  const { machine, files } = crowdedMachine();
  const content = text(files.starred);
  const { unplug, plug } = await onDrive(machine);
  const { page, click, rail, sees } = await openApp(machine);
  await rail(/^Sessions/);
  const row = page.locator('.session-title', { hasText: 'Session starred' });
  await row.click();
  unplug();
  await row.click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Keep in the backup only…' }).click();
  await expect.poll(() => page.getByRole('dialog').innerText()).toMatch(/is not there/);
  plug();
  await inDialog(page, 'Try again').click();
  await inDialog(page, 'Erase everywhere instead…').waitFor();
  await inDialog(page, /^Keep 1 session/).click();
  await click('Done');
  expect(fs.existsSync(files.starred)).toBe(false);

  await sees(/You removed it to free space/);
  await click('Restore…');
  await inDialog(page, 'Restore 1 session').click();
  await sees(/Restored 1 session/);
  expect([text(files.starred), fs.existsSync(machine.file(WORK, 'starred'))]).toEqual([content, true]);
});

test('damage that cannot be fixed leads from the refusal to accepting it, and space can then be freed', async () => {
  const { machine } = crowdedMachine();
  const swept = machine.transcript('swept');
  await api(machine).backUp();
  fs.rmSync(swept);
  rot(machine, turns('swept-1'));
  await api(machine).call('backup.verify');
  const { page, click, rail, sees } = await openApp(machine);
  await rail('Backups');
  await page.getByRole('tab', { name: 'Storage' }).click();
  await click(/^Keep 2 sessions/);
  await sees(/If some damage cannot be fixed, accept it/);
  await inDialog(page, 'Fix the backups').click();
  await sees(/1 damaged file, affecting “swept-1”/);
  await expectAccessible(page);
  await click('Accept the damage');
  await sees(/All 4 sessions are backed up.*\s+.*1 damaged file accepted/);
  await click(/^Keep 2 sessions/);
  await inDialog(page, /^Keep 2 sessions/).click();
  await click('Done');
  await sees(/All 2 sessions are backed up.*\s+2 more sessions are kept in the backup only/);
  await page.getByRole('tab', { name: 'Computers' }).click();
  await sees(/2 sessions · 2 more kept in the backup only · 1 lost, but in the backup/);
});
