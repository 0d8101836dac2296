import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { namesIn, startStandIn } from '../support/accounts';
import { runJson } from '../support/cli.mjs';
import { CLIENT, Machine, PERSONAL, T0, WORK, write } from '../support/machine.mjs';
import { expectAccessible, openApp } from '../support/page';

const onLinux = test.skipIf(process.platform !== 'linux');

function switched() {
  const machine = new Machine().named().signIn(WORK);
  for (const name of ['a', 'b']) machine.session(PERSONAL, name);
  machine.session(PERSONAL, 'diary', { cwd: machine.project('diary') });
  return machine;
}

const railEntry = (page, name) => page.getByRole('navigation').getByRole('button', { name });
const tick = (page, title) => page.getByRole('option', { name: title }).click({ modifiers: ['ControlOrMeta'] });
const migrateTicked = (page) => page.locator('.selection-bar').getByRole('button', { name: 'Migrate' }).click();

test('the rail, Migrate and Recover give one count, and the badge goes when the copy is done', async () => {
  const { page, click, sees, rail } = await openApp(new Machine(), { flags: ['--demo'] });
  await sees(/\d+ will be copied[\s\S]*See \d+ skipped/);
  const [, count] = /(\d+) will be copied/.exec(await page.locator('main').innerText());
  expect(await railEntry(page, /^Migrate/).innerText()).toBe(`Migrate\n${count}`);
  await rail(/^Recover/);
  await sees(`${count} sessions are in another account`);
  await rail(/^Migrate/);
  expect(await page.locator('.review-action').innerText()).toMatch(/^This is another organisation\./);
  await click(/^Copy \d+ sessions/);
  await sees('Your other accounts are unchanged.');
  await expect.poll(() => railEntry(page, /^Migrate/).innerText()).toBe('Migrate');
  await click('Open Claude Desktop');
  await sees('This is sample data, so nothing is quit or started.');
});

test('ticks outlast a filter, a selection ends with its visit, and Back leads to where it began', async () => {
  const machine = switched();
  const { page, click, sees, rail } = await openApp(machine);
  await rail(/^diary/);
  await tick(page, /Session diary/);
  await rail(/^shop/);
  await tick(page, /Session a/);
  await sees('2 selected, 1 not shown');
  await migrateTicked(page);
  await sees('2 will be copied');

  await rail(/^Backups/);
  await rail(/^Migrate/);
  await sees('3 will be copied');

  await rail(/^Sessions/);
  await migrateTicked(page);
  await click('Copy 2 sessions to Work');
  await click('Back to Sessions');
  await page.getByRole('listbox', { name: 'Sessions' }).waitFor();
  expect([await page.locator('.selection-bar').count(), namesIn(machine, WORK)]).toEqual([0, ['a', 'diary']]);
});

test('for sessions of the signed-in account, it asks where to', async () => {
  const machine = switched();
  machine.session(WORK, 'mine');
  machine.profile(CLIENT);
  const { page, click, sees, rail } = await openApp(machine);
  await rail(/^Sessions/);
  await tick(page, /Session mine/);
  await migrateTicked(page);
  await sees('Work has this session already.');
  await expectAccessible(page);
  await page
    .locator('.destinations')
    .getByRole('button', { name: /^Client/ })
    .click();
  await click('Copy 1 session to Client');
  await sees('Copied 1 session to Client');
  expect(namesIn(machine, CLIENT)).toEqual(['mine']);
});

test('the review follows when Desktop switches to the account under From, or its folder is removed', async () => {
  const machine = switched();
  machine.session(CLIENT, 'theirs');
  machine.session(WORK, 'mine');
  machine.tombstone(WORK, 'a');
  machine.record(CLIENT, 'gone');
  machine.tombstone(PERSONAL, 'gone');
  const { page, click, sees } = await openApp(machine);
  async function leaveOut(name) {
    await click(/^From/);
    await page.getByRole('menuitemcheckbox', { name }).click();
    await page.keyboard.press('Escape');
  }
  await leaveOut(/^Client/);
  await click('Bring it back');
  await sees('Copy 3 sessions to Work');

  machine.signIn(PERSONAL);
  await sees('Copy 2 sessions to Personal');
  await leaveOut(/^Work/);
  await click('Bring it back');
  await sees(/Session gone[\s\S]*Copy 2 sessions to Personal/);
  fs.rmSync(path.dirname(machine.dir(CLIENT)), { recursive: true });
  await sees(/Session mine[\s\S]*Copy 1 session to Personal/);
});

test('a damaged session links to its fix in Recover', async () => {
  const machine = switched();
  write(machine.file(PERSONAL, 'a'), `\uFEFF${JSON.stringify(machine.fields('other'))}`);
  const { page, click, sees } = await openApp(machine);
  await sees('1 is damaged');
  await click('Fix in Recover');
  const dialog = page.getByRole('dialog', { name: 'Fix the damaged session' });
  await dialog.locator('.review-action').waitFor();
  await expectAccessible(page);
  await dialog.locator('.review-action').getByRole('button').click();
  await click('Done');
  expect(await railEntry(page, /^Recover/).getAttribute('aria-current')).toBe('page');
  await expect.poll(() => railEntry(page, /^Migrate/).innerText()).toBe('Migrate\n3');
});

onLinux('a forced undo that waits stays in view after a reload, and so does its result', async () => {
  const machine = switched();
  await runJson(machine, ['transfer']);
  machine.record(WORK, 'a', { lastActivityAt: T0 + 1 });
  const quit = machine.runDesktop();
  const { page, click, sees, rail } = await openApp(machine);
  await rail('Changes');
  await click('Undo');
  await sees('2 will be undone');
  await click('Undo anyway');
  await click('Undo the copy of 3 sessions');
  await sees('Waiting for Claude Desktop to quit');

  await page.reload();
  await rail('Usage');
  await sees('The undo in Work is waiting for Claude Desktop to quit.');
  await click('Show');
  await sees('Quit, apply and reopen');
  await expectAccessible(page);
  await page.keyboard.press('Escape');
  quit();
  await sees('Undid the copy of 3 sessions to Work.');
  await page.reload();
  await sees('Undid the copy of 3 sessions to Work.');
  await click('Details');
  await expectAccessible(page);
  await page.reload();
  await click('Dismiss');
  await expect.poll(() => page.locator('body').innerText()).not.toContain('Undid');
  expect(fs.existsSync(machine.file(WORK, 'a'))).toBe(false);
});

onLinux('an update that waits is shown, and can be cancelled, from another screen', async () => {
  const machine = switched();
  machine.record(WORK, 'a', { lastActivityAt: T0 - 1 });
  machine.runDesktop();
  const before = machine.snapshot();
  const { page, click, sees, rail } = await openApp(machine);
  await click('Update that copy');
  await click('Copy 3 sessions to Work');
  await sees('Waiting for Claude Desktop to quit');
  await rail('Usage');
  await sees('The copy to Work is waiting for Claude Desktop to quit.');
  await click('Cancel');
  await expect.poll(() => page.locator('body').innerText()).not.toContain('is waiting');
  await rail(/^Migrate/);
  await sees('3 will be copied');
  expect(machine.snapshot()).toEqual(before);
});

onLinux('a restart that Desktop puts off stays in view after a reload, until it is cancelled', async () => {
  const machine = switched();
  // The server sees every process, and would ask a real Desktop to quit too.
  expect((await runJson(machine, ['list'])).json.appRunning, 'Quit Claude Desktop first').toBe(false);
  const desktop = await startStandIn(machine, 'stubborn');
  const { page, click, sees } = await openApp(machine);
  await click('Copy 3 sessions to Work');
  await click('Quit and reopen Claude Desktop');
  await sees('Claude Desktop was asked to quit.');
  await page.reload();
  await sees('Claude Desktop will be opened again once it has quit.');
  await click('Cancel');
  await expect.poll(() => page.locator('body').innerText()).not.toContain('will be opened again');
  expect(desktop.story()).toEqual(['started 3', 'asked 6']);
});

test('sessions that wait for a folder each are not reported as nothing new to copy', async () => {
  const machine = new Machine().named().signIn(WORK);
  for (const name of ['a', 'b']) machine.session(PERSONAL, name, { cwd: path.join(machine.home, 'gone', name) });
  const { rail, sees } = await openApp(machine);
  await rail(/^Migrate/);
  await sees(/Nothing can be copied right now[\s\S]*2 have no folder/);
});
