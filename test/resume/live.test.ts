import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { chatting, gate } from '../support/chatting';
import { Machine, readJson, WORK, write } from '../support/machine.mjs';
import { expectAccessible, openApp } from '../support/page';

describe.skipIf(process.platform === 'win32')('with the real CLI', () => {
  test('a tmux launch is remembered, shown as live, offers a fork, and is in Changes', async () => {
    const { page, click, sees, say, rail, machine, button } = await chatting({
      before: ({ onboard, machine }) => onboard([machine.project()]),
    });
    await click('Ways to resume');
    await page.getByRole('menuitemcheckbox', { name: 'In tmux' }).click();
    await expect
      .poll(() => page.getByRole('dialog').innerText(), { timeout: 60_000 })
      .toContain('Running in the tmux session');
    await expectAccessible(page);
    await click('Done');
    await sees('1 live session');
    expect(readJson(path.join(machine.dataDir, 'settings.json')).resume.way).toBe('tmux');
    await say('Twice?');
    await sees('could lose messages');
    expect([
      await button('Fork it').count(),
      await page.getByRole('dialog').getByRole('button', { name: 'Attach' }).count(),
    ]).toEqual([1, 1]);
    await expectAccessible(page);
    await click('Cancel');
    await click('1 live session');
    await button('Stop…').press('Enter');
    expect(await page.locator(':focus').innerText()).toBe('Leave it');
    await expectAccessible(page);
    await page.keyboard.press('Enter');
    await page.keyboard.press('Escape');
    await click('Stop…');
    await click('Yes, stop it');
    await button('1 live session').waitFor({ state: 'detached' });
    await rail('Changes');
    await click(/^Resumed “CODEWORD_first” in tmux/);
    await sees('I recall: CODEWORD_first.');
    await expectAccessible(page);
  });
});

test('a session that needs an answer says so, with a notification when asked', async () => {
  const machine = new Machine();
  machine.session(WORK, 'one');
  const { page, rail, sees } = await openApp(machine.signIn(WORK));
  await page.evaluate(() => {
    window.told = [];
    // Headless Chromium shows none.
    window.Notification = class {
      static requestPermission = async () => 'granted';
      constructor(title, { body }) {
        window.told.push(`${title}: ${body}`);
      }
    };
  });
  await rail('Settings');
  await page.getByRole('tab', { name: 'Resuming' }).click();
  await page.getByRole('switch', { name: /^Notify me/ }).click();
  await sees(/real-cli.*claude/);
  await expectAccessible(page);
  write(path.join(machine.claudeDir, 'sessions', `${process.pid}.json`), { sessionId: 'cli-one', status: 'waiting' });
  await sees('1 waiting for you');
  await expect.poll(() => page.evaluate(() => window.told)).toEqual(['Claude needs your answer: Session one']);
});

test('a status that arrives late does not replace a newer one', async () => {
  const machine = new Machine();
  machine.session(WORK, 'one');
  const { page, sees } = await openApp(machine);
  const answer = gate();
  await page.route('**/activity.get', async (route) => {
    await answer.pauseUntil;
    await route.fulfill({ json: { ok: true, value: { desktop: 'stopped', live: [] } } });
  });
  await page.reload();
  await sees('Session one');
  write(path.join(machine.claudeDir, 'sessions', `${process.pid}.json`), { sessionId: 'cli-one' });
  await sees('1 live session');
  await Promise.all([page.waitForResponse('**/activity.get').then((response) => response.finished()), answer.open()]);
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
  expect(await page.getByRole('contentinfo').innerText()).toContain('1 live session');
});
