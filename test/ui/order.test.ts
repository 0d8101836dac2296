import { expect, test } from 'vitest';
import { save, writer } from '../support/conversation';
import { Machine, readJson, T0, WORK } from '../support/machine.mjs';
import { expectAccessible, openApp } from '../support/page';

test('the list and a search sort by date, size or title, and the rail finds a project', async () => {
  const machine = new Machine();
  const sessions = [
    ['Part 10', 'Café', 5],
    ['apple', 'shop', 900],
    ['Part 9', 'infra', 300],
    ...['x', 'y', 'z'].map((name) => [name, name, 0]),
  ];
  for (const [n, [title, project, size]] of sessions.entries()) {
    const t = writer(`s${n}`, { cwd: machine.project(project), startedAt: T0 - n * 60_000 });
    save(machine, t.prompt(title).reply('walrus '.repeat(size)));
  }
  const { page, click, titles, sees } = await openApp(machine);
  const firstThree = () => expect.poll(async () => (await titles()).slice(0, 3));
  async function sortBy(name) {
    await click(/^Sort/);
    await page.getByRole('menuitemcheckbox', { name }).click();
  }
  await firstThree().toEqual(['Part 10', 'apple', 'Part 9']);
  await sortBy('Largest first');
  await firstThree().toEqual(['apple', 'Part 9', 'Part 10']);
  expect(await page.getByRole('heading', { level: 1 }).innerText()).toBe('Part 10');
  await sortBy('By title');
  await page.reload();
  await firstThree().toEqual(['apple', 'Part 9', 'Part 10']);
  await page.getByRole('searchbox').fill('walrus');
  await sees(/3 sessions\s+Best match/);
  await sortBy('Newest first');
  await expect.poll(titles).toEqual(['Part 10', 'apple', 'Part 9']);
  await page.getByRole('searchbox').fill('');

  const field = page.getByRole('textbox', { name: 'Find a project' });
  await field.fill('nowhere');
  await sees('No project matches');
  await field.fill('CAFE');
  await field.press('Enter');
  await expect.poll(titles).toEqual(['Part 10']);
  expect(await page.getByRole('navigation').innerText()).not.toContain('infra');
  await expectAccessible(page);
});

test('the context menu resumes, renames and archives, one session at once and several after a review', async () => {
  const machine = new Machine().signIn(WORK);
  machine.session(WORK, 'a');
  save(
    machine,
    writer('talk', { cwd: machine.project(), startedAt: T0 + 60_000 })
      .prompt('Talk')
      .reply('Yes'),
  );
  machine.settings({ resume: { way: 'here' } });
  const { page, click, rail, titles, sees } = await openApp(machine);
  async function choose(title, name) {
    await page.getByRole('option', { name: title }).click({ button: 'right' });
    await page.getByRole('menuitem', { name, exact: true }).click();
  }
  await choose('Session a', 'Resume');
  await expect.poll(() => page.evaluate(() => document.activeElement.ariaLabel)).toBe('Message to Claude');
  await choose('Talk', 'Rename…');
  await expect.poll(() => page.evaluate(() => document.activeElement.ariaLabel)).toBe('New title for Talk');
  await page.keyboard.type('Tide tables');
  await expectAccessible(page);
  await page.keyboard.press('Enter');
  await expect.poll(titles).toEqual(['Tide tables', 'Session a']);
  await page.getByRole('dialog').waitFor({ state: 'detached' });

  await page.getByRole('listbox').press('ControlOrMeta+a');
  await choose('Session a', 'Archive');
  await sees('2 will be archived');
  await expectAccessible(page);
  await click('Archive 2 sessions');
  await sees('Archived 2 sessions');
  await click('Done');
  await sees(/Archived · Terminal/);
  expect(readJson(machine.file(WORK, 'a')).isArchived).toBe(true);
  await rail('Changes');
  await page.getByRole('button', { name: 'Undo', exact: true }).first().click();
  await click('Undo the archiving of 2 sessions');
  await sees('Undid the archiving of 2 sessions');
  expect(readJson(machine.file(WORK, 'a')).isArchived).toBeUndefined();
});
