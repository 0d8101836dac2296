import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { runJson } from '../support/cli.mjs';
import { CLIENT, Machine, PERSONAL, readJson, T0, WORK, write } from '../support/machine.mjs';
import { expectAccessible, openApp } from '../support/page';

function switched() {
  const machine = new Machine().named().signIn(WORK);
  machine.session(PERSONAL, 'a', { remoteMcpServersConfig: [{ name: 'tracker' }] });
  machine.session(PERSONAL, 'b');
  machine.session(PERSONAL, 'diary', { cwd: machine.project('diary') });
  return machine;
}

const inWork = (machine) => fs.readdirSync(machine.dir(WORK)).sort();

test('from a fresh start: preview, copy and undo', async () => {
  const machine = switched();
  const before = machine.snapshot();
  const { page, click, sees, rail } = await openApp(machine);
  await sees('Bring your sessions to this account');
  await sees('1 connector stays behind');
  await sees('Continuing a session will send its messages to Work.');
  await page.getByRole('checkbox', { name: 'All of diary' }).uncheck();
  machine.session(PERSONAL, 'later', { cwd: machine.project('diary') });
  await sees('Session later');

  await click('Copy 2 sessions to Work');
  await sees('Copied 2 sessions to Work');
  expect(inWork(machine)).toEqual(['local_a.json', 'local_b.json']);
  expect(readJson(machine.file(WORK, 'a'))).toEqual(machine.fields('a'));
  await expectAccessible(page);

  await click('Undo');
  await sees('2 will be undone');
  await expectAccessible(page);
  await click('Undo the copy of 2 sessions');
  await click('Done');
  await sees('2 will be copied');
  expect(Object.entries(machine.snapshot()).filter(([name]) => !name.includes('later'))).toEqual(
    Object.entries(before),
  );
  await rail('Changes');
  await sees(/Undid the copy of 2 sessions to Work[\s\S]*Copied 2 sessions to Work[\s\S]*undone/);
});

test.skipIf(process.platform !== 'linux')(
  'with Desktop running: the restart instruction, its confirmation, and an undo that waits',
  async () => {
    const machine = switched();
    const quit = machine.runDesktop();
    const { page, click, sees } = await openApp(machine);
    await sees('Copying is safe now');
    await click('Copy 3 sessions to Work');
    await sees('Quit Claude Desktop (Quit in its tray icon or File menu) and open it again');
    machine.signIn(WORK, { time: new Date().toISOString() });
    await sees('Claude Desktop has loaded Work again');

    await click('Undo');
    await click('Undo the copy of 3 sessions');
    await sees('Waiting for Claude Desktop to quit');
    await click('Cancel');
    await click('Undo the copy of 3 sessions');
    await sees('Waiting for Claude Desktop to quit');
    expect(inWork(machine)).toHaveLength(3);
    quit();
    await sees('Undid the copy of 3 sessions');
    await page.getByRole('contentinfo').getByText('Claude Desktop is running').waitFor({ state: 'detached' });
    expect(fs.existsSync(machine.dir(WORK))).toBe(false);
  },
);

test('each skip is explained, and its way out works', async () => {
  const machine = new Machine().named().signIn(WORK);
  for (let n = 0; n < 200; n++) machine.record(PERSONAL, `tree${n}`, { worktreePath: `/gone/${n}` });
  machine.record(PERSONAL, 'moved', { cwd: '/old/place' });
  machine.record(PERSONAL, 'deleted');
  machine.tombstone(WORK, 'deleted');
  machine.record(PERSONAL, 'stale', { lastActivityAt: T0 + 1 });
  machine.record(WORK, 'stale');
  machine.record(PERSONAL, 'newer');
  machine.record(CLIENT, 'newer', { lastActivityAt: T0 + 1, title: 'The newer one' });
  const { page, click, sees } = await openApp(machine);

  await click(/^From/);
  await page.getByRole('menuitemcheckbox', { name: /Client/ }).click();
  await expectAccessible(page);
  await page.keyboard.press('Escape');
  await sees(/200 have lost their worktree\s+Claude Desktop removes idle worktrees/);
  for (const wayOut of [
    'Continue in the main repository',
    'Update that copy',
    'Bring it back',
    'Take the newer one',
    'Choose a folder',
  ])
    await click(wayOut);
  await click('code');
  await click('shop');
  await expect.poll(() => page.getByRole('textbox', { name: 'Folder' }).inputValue()).toBe(machine.project());
  await expectAccessible(page);
  await click('Choose this folder');
  await click('Copy 204 sessions to Work');
  await sees('Copied 204 sessions');

  expect(inWork(machine)).toHaveLength(204);
  expect(readJson(machine.file(WORK, 'tree7'))).toEqual(machine.fields('tree7'));
  expect(readJson(machine.file(WORK, 'moved')).cwd).toBe(machine.project());
  expect(readJson(machine.file(WORK, 'stale')).lastActivityAt).toBe(T0 + 1);
  expect(readJson(machine.file(WORK, 'newer')).title).toBe('The newer one');
});

test('a guessed account is confirmed before anything is copied', async () => {
  const machine = switched();
  fs.rmSync(path.join(machine.root, 'logs'), { recursive: true });
  machine.profile(WORK);
  write(path.join(machine.root, 'config.json'), { lastKnownAccountUuid: 'bbbb2222' });
  const { button, click, sees } = await openApp(machine);
  await sees('Is Claude Desktop signed in to Work?');
  expect(await button('Copy 3 sessions to Work').isDisabled()).toBe(true);
  await click('Yes, it is');
  await click('Copy 3 sessions to Work');
  await sees('Copied 3 sessions');
});

test('with no account known, any profile can be chosen as the destination', async () => {
  const machine = switched();
  fs.rmSync(path.join(machine.root, 'logs'), { recursive: true });
  machine.profile(WORK);
  const { page, click, sees, rail } = await openApp(machine);
  await rail('Migrate');
  await sees('Choose where the sessions go');
  await click(/^To/);
  await page.getByRole('menuitemcheckbox', { name: /Work/ }).click();
  await click('Copy 3 sessions to Work');
  await sees('Copied 3 sessions');
  expect(inWork(machine)).toHaveLength(3);
});

test.skipIf(process.platform === 'win32')(
  'a failure gives its cause and remedy once, and the file under Details',
  async () => {
    const machine = switched();
    fs.chmodSync(machine.profile(WORK), 0o500);
    const { page, click, sees } = await openApp(machine, { plainUser: true });
    await click('Copy 3 sessions to Work');
    await sees('Nothing was copied');
    const alert = page.getByRole('alert');
    expect(await alert.innerText()).toMatch(
      /were left as they were\. Could not write a file or folder: permission was denied\.\s+Give yourself access[^/]*$/,
    );
    await alert.getByText('Details').click();
    await sees(`Could not write ${machine.file(WORK, 'a')}: permission was denied.`);
    await expectAccessible(page);
  },
);

test('an interrupted change is announced, and Changes follows the command line', async () => {
  const machine = switched();
  await runJson(machine, ['transfer'], { fault: { killAt: 12 } });
  const { page, click, sees } = await openApp(machine);
  await sees('A copy to Work was interrupted: 3 sessions not started.');
  await click('See Changes');
  await runJson(machine, ['transfer']);
  await click(/Copied 3 sessions to Work/);
  await sees(/Session diary\s+diary\s+Copied/);
  await expectAccessible(page);
});
