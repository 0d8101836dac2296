import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { open } from '../support/backend';
import { withClaude } from '../support/claude.mjs';
import { Machine, PERSONAL, WORK, write } from '../support/machine.mjs';
import { expectAccessible, openApp } from '../support/page';
import { healthyMachine, sidebar, talk } from '../support/recovery';

const titles = (machine, profile) => sidebar(machine, profile).map(({ title }) => title);

test('after a reinstall the app opens on Recover, and one action rebuilds the sidebar', async () => {
  const machine = new Machine().named();
  for (const id of ['one', 'two']) talk(machine, id);
  talk(machine, 'typed', { entrypoint: 'cli' });
  const { page, sees, click, rail, button } = await openApp(machine.signIn(WORK));
  await sees('2 sessions can be recovered');
  await button(/^Recover\s*2$/).waitFor();
  await click(/missing from Claude Desktop/);
  await expectAccessible(page);
  await button('Read').first().click();
  await sees(/no profile lists it.*Second of/s);
  await rail(/^Recover/);
  await click('Review and add');
  await button('Recover 2 sessions').waitFor();
  await expectAccessible(page);
  await click('Recover 2 sessions');
  await sees('Open Claude Desktop to see the sessions.');
  expect(titles(machine)).toEqual(['First of one', 'First of two']);
  await click('Done');
  await sees('Nothing to mend');

  await rail(/^Sessions/);
  await page.getByText('First of typed').first().click();
  await click('Add it…');
  await sees('still deletes a terminal session');
  await click('Recover 1 session');
  await click('Undo');
  await click('Undo the recovery of 1 session');
  await sees('Undid the recovery');
  expect(titles(machine)).toHaveLength(2);
});

test('with several profiles each project is placed by the user', async () => {
  const machine = new Machine().named();
  for (const name of ['shop', 'blog', 'api']) talk(machine, name, { cwd: machine.project(name) });
  machine.profile(PERSONAL);
  const { page, sees, click } = await openApp(machine.signIn(WORK));
  await click('Review and add');
  await sees('3 waiting for your choice');
  await page.getByLabel('Profile for blog').selectOption({ label: 'Personal' });
  await page.getByLabel('Profile for the other projects').selectOption({ label: 'Work' });
  await click('Recover 3 sessions');
  await sees('Recovered 3 sessions');
  expect([titles(machine), titles(machine, PERSONAL)]).toEqual([['First of api', 'First of shop'], ['First of blog']]);
});

test('the count follows the disk, and a folder can be searched for what is gone', async () => {
  const { machine, file } = healthyMachine();
  const { page, sees, click, rail, button } = await openApp(machine);
  await rail('Recover');
  await sees('Nothing to mend');
  write(path.join(machine.claudeDir, 'history.jsonl'), '{"display":"<b>Typed once</b>","sessionId":"cli-a"}\n');
  fs.mkdirSync(path.join(machine.home, 'disk'));
  fs.renameSync(file, path.join(machine.home, 'disk', 'cli-a.jsonl'));
  await click(/1 transcript is gone/);
  await sees('<b>Typed once</b>');
  await button('Look in a folder…').last().click();
  await page.getByRole('textbox', { name: 'Folder' }).fill('~/disk');
  await click('Choose this folder');
  await click('Review and restore');
  await click('Recover 1 session');
  await click('Done');
  await sees('Nothing to mend');
  await click('Copy diagnostics');
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toContain('Findings: none');
});

test('the demo shows the main kinds, and a guess and a moved project can be mended in it', async () => {
  const { server, sees, click, rail, page } = await openApp(new Machine(), { flags: ['--demo'] });
  const kinds = async () => (await server.call('recover.diagnose', { complete: true })).groups.map(({ kind }) => kind);
  const main = [
    'missing_record',
    'damaged_record',
    'broken_link',
    'missing_transcript',
    'damaged_transcript',
    'missing_folder',
    'other_profile',
    'expiring',
  ];
  expect(await kinds()).toEqual(expect.arrayContaining(main));
  await rail(/^Recover/);
  await click('Review and relink');
  await sees(/This is a guess.*same folder/s);
  await expectAccessible(page);
  await click('Recover 1 session');
  await click('Done');
  await click('Review and re-point');
  await sees('It has the same name');
  await page
    .getByRole('dialog')
    .getByRole('button', { name: /^Recover \d/ })
    .click();
  await click('Done');
  expect((await kinds()).filter((kind) => kind === 'broken_link' || kind === 'missing_folder')).toEqual([]);
});

test('a session that only a backup has is restored before it is resumed', async () => {
  const machine = new Machine();
  const { turn, transcriptOf } = await withClaude(machine);
  const { session_id: id } = await turn('CODEWORD_saved');
  await open(machine).call('backup.create');
  fs.rmSync(transcriptOf(id));
  const { page, sees, click } = await openApp(machine);
  await sees('In backup only');
  await page.getByRole('textbox', { name: 'Message to Claude' }).fill('CODEWORD_again');
  await page.keyboard.press('Enter');
  await click('Restore 1 session');
  await sees('I recall: CODEWORD_saved, CODEWORD_again.');
});
