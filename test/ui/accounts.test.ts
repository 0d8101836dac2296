import path from 'node:path';
import { expect, test } from 'vitest';
import { clear, MIRROR, namesIn, recordsIn, startStandIn, withRules } from '../support/accounts';
import { jsonLines } from '../support/backups';
import { runJson } from '../support/cli.mjs';
import { filesHolding, plantedMachine, SECRET, said } from '../support/erasing';
import { Machine, PERSONAL, readJson, WORK, write } from '../support/machine.mjs';
import { expectAccessible, openApp } from '../support/page';

const onLinux = test.skipIf(process.platform !== 'linux');

/** The server sees every process, and would ask a real Desktop to quit too. */
async function standIn(machine) {
  expect((await runJson(machine, ['list'])).json.appRunning, 'Quit Claude Desktop first').toBe(false);
  return startStandIn(machine);
}

function twoAccounts() {
  const machine = new Machine().named().signIn(WORK);
  machine.profile(WORK);
  machine.session(PERSONAL, 'a');
  machine.session(PERSONAL, 'b');
  machine.session(PERSONAL, 'diary', { cwd: machine.project('diary') });
  return machine;
}

test('a project is kept out from the review, raises no count, and is allowed again in Settings', async () => {
  const { page, choose, click, sees, rail } = await openApp(twoAccounts());
  await click('More for diary');
  await page.getByRole('menuitem', { name: /^Exclude from Work/ }).click();
  await sees(/2 will be copied[\s\S]*1 is in an excluded project/);
  await sees(/Migrate\s+2/);
  await click('Change in Settings');
  await sees('diary is excluded from Work');
  await expectAccessible(page);
  await click('Allow again: diary in Work');
  await sees(/Migrate\s+3/);
  await choose('Project to exclude', 'shop');
  await choose('Account to exclude it from', 'Work');
  await click('Exclude');
  await rail('Migrate');
  await sees('2 are in excluded projects');
});

test('a rule is previewed, saved, keeps copying, shows in Changes, and is removed', async () => {
  const machine = twoAccounts();
  const { page, choose, click, sees, rail, settings } = await openApp(machine);
  await settings('Accounts');
  await choose(/^Direction/, 'Only from Personal to Work');
  await page.getByRole('switch').click();
  await click('More for diary');
  await page.getByRole('menuitem', { name: /^Exclude from Work/ }).click();
  await page.getByRole('checkbox', { name: 'Session b' }).uncheck();
  await sees('1 is in an excluded project');
  await expectAccessible(page);
  expect(namesIn(machine, WORK)).toEqual([]);
  await click('Turn on and copy 1 session');
  await sees(/Not copied to Work: .*1 left out by you/);
  await click('See why…');
  await sees('Unticked when Auto-sync was turned on');
  await expectAccessible(page);
  await click('Close');
  machine.session(PERSONAL, 'later');
  await expect.poll(() => namesIn(machine, WORK)).toEqual(['a', 'later']);

  await page.getByRole('switch').click();
  await sees('Auto-sync is off');
  expect(readJson(path.join(machine.dataDir, 'settings.json')).rules).toEqual([]);
  await rail('Changes');
  await sees(/(Synced 1 session from Personal to Work[\s\S]*){2}/);
});

onLinux('a conflict is reported, and one button quits Desktop, keeps both and reopens it', async () => {
  const machine = withRules(MIRROR).signIn(WORK);
  for (const profile of [PERSONAL, WORK]) machine.session(profile, 'a');
  clear(machine, PERSONAL, 'a', 'at-home');
  clear(machine, WORK, 'a', 'at-work');
  const desktop = await standIn(machine);
  const turn = { pid: desktop.pid, sessionId: 'other', name: 'Refactor', status: 'busy', entrypoint: 'claude-desktop' };
  write(path.join(machine.claudeDir, 'sessions', `${desktop.pid}.json`), turn);
  const { page, click, sees } = await openApp(machine);
  await sees('“Session a” was continued in both Personal and Work.');
  await click('Keep both…');
  await sees('will be kept in both versions');
  await expectAccessible(page);
  await click('Keep both versions of 1 session');
  // Closing the dialog cancels the wait, so that the change cannot go ahead unseen.
  await sees('Waiting for Claude Desktop to quit');
  const applied = page.waitForResponse(/plan\.apply/);
  await page.keyboard.press('Escape');
  expect((await (await applied).json()).value.receipt).toBe(null);
  await click('Keep both…');
  await click('Keep both versions of 1 session');
  await click('Quit, apply and reopen');
  await sees('Claude is still working on “Refactor”');
  await expectAccessible(page);
  expect(desktop.story()).toEqual(['started 2']);
  await click('Quit anyway');
  await sees('Kept both versions of 1 session in Work');
  await expect.poll(desktop.story).toEqual(['started 2', 'asked 2', 'quit 2', 'started 4']);
  expect(
    recordsIn(machine, PERSONAL)
      .map(({ cliSessionId }) => cliSessionId)
      .sort(),
  ).toEqual(['at-home', 'at-work']);
  await click('Done');
  await expect.poll(() => page.locator('body').innerText()).not.toContain('continued in both');
});

onLinux('an erase is previewed, needs its word, waits for Desktop, and takes the fork and the draft too', async () => {
  const { machine } = plantedMachine();
  machine.transcript('fork', jsonLines(said('fork', 'd1', `Forked ${SECRET}`)));
  await runJson(machine, ['backup', 'create']);
  await standIn(machine);
  const { page, click, button, sees, rail, titles } = await openApp(machine);
  const stored = () => page.evaluate('JSON.stringify(localStorage)');
  await page.locator('.session-title', { hasText: 'About' }).click();
  await page.locator('#composer').fill(`A draft with ${SECRET}`);
  expect(await stored()).toContain(SECRET);

  await click('More');
  await page.getByRole('menuitem', { name: 'Erase everywhere…' }).click();
  await sees(/local_doomed\.json[\s\S]*In backups[\s\S]*Anthropic’s servers/);
  await page.getByRole('checkbox', { name: /^Forked/ }).check();
  await page.getByLabel(/to confirm/).fill('eras');
  expect(await button('Erase 2 sessions for good').isDisabled()).toBe(true);
  await page.getByLabel(/to confirm/).fill('erase');
  await expectAccessible(page);
  await click('Erase 2 sessions for good');
  await sees('Waiting for Claude Desktop to quit');
  await click('Cancel');
  await page.getByLabel(/to confirm/).fill('erase');
  expect(namesIn(machine, PERSONAL)).toContain('doomed');
  await click('Erase 2 sessions for good');
  await click('Quit, apply and reopen');
  await sees('Erased 2 sessions for good.');
  await click('Done');

  await expect.poll(titles).toHaveLength(2);
  await expect.poll(stored).not.toContain(SECRET);
  expect(filesHolding(machine.home)).toEqual([]);
  await rail('Changes');
  await sees('Erased 2 sessions for good');
  expect(await page.content()).not.toContain(SECRET);
});
