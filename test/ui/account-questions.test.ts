import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { namesIn, withRules } from '../support/accounts';
import { api, wipe } from '../support/backups';
import { runJson } from '../support/cli.mjs';
import { Machine, PERSONAL, WORK, write } from '../support/machine.mjs';
import { expectAccessible, openApp } from '../support/page';

async function withDiary() {
  const machine = withRules().signIn(WORK);
  const diary = machine.project('diary');
  machine.session(PERSONAL, 'diary', { cwd: diary });
  await api(machine).call('exclusion.add', { project: diary, profile: WORK });
  return { machine, diary };
}

test('damaged settings are announced, and their good copy brings the exclusions back', async () => {
  const { machine } = await withDiary();
  write(path.join(machine.dataDir, 'settings.json'), '{"vers');
  const { page, click, button, sees, rail } = await openApp(machine);
  await rail('Backups');
  await sees(/Backups have stopped: your settings cannot be read[\s\S]*Choose Fix settings/);
  expect(await page.locator('body').innerText()).not.toMatch(/settings\.json|another folder/);
  await click('Fix settings…');
  await sees(/with 1 excluded project[\s\S]*your excluded projects are gone/);
  await expectAccessible(page);
  await click('Use the good copy');
  await rail('Sessions');
  await page.getByText('Session diary').first().click();
  await sees('Its project is excluded from Work.');
  expect([await button('Copy to Work').count(), await button('Fix settings…').count()]).toEqual([0, 0]);
});

test('a missing excluded folder holds new projects until it is explained, and the rule is not called up to date', async () => {
  const { machine, diary } = await withDiary();
  fs.rmSync(diary, { recursive: true });
  machine.session(PERSONAL, 'shop');
  const { page, click, sees, settings } = await openApp(machine);
  await settings('Accounts');
  await sees(/The folder of diary[\s\S]*Not copied to Work: .*1 on hold/);
  expect(namesIn(machine, WORK)).toEqual([]);
  await click('I deleted it');
  await expect.poll(() => namesIn(machine, WORK)).toEqual(['shop']);
  await sees('Not copied to Work: 1 is in an excluded project.');
  expect(await page.locator('body').innerText()).not.toMatch(/Up to date|is missing/);
});

test('a restore asks which account should list sessions from one that is not signed in', async () => {
  const machine = new Machine().named();
  machine.session(PERSONAL, 'a');
  await api(machine).backUp();
  wipe(machine);
  machine.signIn(WORK);
  expect((await runJson(machine, ['backup', 'restore', '--dry-run'])).json.next).toContain(`--to ${WORK}`);
  const { click, sees, rail } = await openApp(machine);
  await rail('Backups');
  await click('Restore 1 session…');
  await sees('Which account should list them? Sessions from Personal');
  await click('List them in Work');
  await click(/^Restore 1 session(?!…)/);
  await sees('Open Claude Desktop to see the sessions');
  expect(namesIn(machine, WORK)).toEqual(['a']);
});

test('an account in two Desktop folders has one nickname, and two rail entries that say where they are', async () => {
  const machine = new Machine().signIn(WORK);
  const old = path.join(machine.home, 'old', 'Claude');
  machine.named({ folders: [{ kind: 'desktop', path: old }] });
  machine.session(WORK, 'a');
  machine.record(WORK, 'b', {}, old);
  const { page, sees, settings } = await openApp(machine);
  await settings('Accounts');
  await page.getByLabel(/^Your name for/).fill('The company that I work for');
  await page.keyboard.press('Enter');
  await sees('Name saved');
  await expect
    .poll(() => page.locator('.rail-detail').allInnerTexts())
    .toEqual([expect.stringMatching(/in .+\/Claude/), expect.stringContaining('in old/Claude')]);
  await expectAccessible(page);
});
