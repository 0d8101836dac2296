import { expect, test } from 'vitest';
import { claudesFiles } from '../support/backups';
import { withClaude } from '../support/claude.mjs';
import { Machine, WORK } from '../support/machine.mjs';
import { expectAccessible, openApp } from '../support/page';
import { talk } from '../support/recovery';

const message = { role: 'assistant', content: [{ type: 'text', text: 'API Error: 400 Could not process image' }] };

test('a prompt or a repeated error leads in one click to a new session with that prompt to edit, and Undo leads back', async () => {
  const machine = new Machine().named();
  await withClaude(machine);
  const script = (t) => {
    t.prompt('Customers are charged twice.').reply('The retry has no key.');
    t.prompt('Now do the same for refunds.').reply('Refunds have one too.');
    for (const prompt of ['Look at this screenshot.', 'Are you there?'])
      t.prompt(prompt).chain({ type: 'assistant', isApiErrorMessage: true, message });
  };
  talk(machine, 'cli-a', { script });
  machine.record(WORK, 'a', { title: 'Double charge' });
  machine.signIn(WORK);
  const untouched = claudesFiles(machine);
  const { page, click, rail, sees, titles } = await openApp(machine);
  const card = (said) => page.locator('.prompt', { hasText: said });
  const continueFrom = (said) => card(said).getByRole('button', { name: 'Continue from here' }).click();
  const composer = page.locator('#composer');

  await sees('Ends in errors');
  await sees('It holds a picture or a document that Claude cannot read.');
  await continueFrom('refunds');
  await sees('This is a new session');
  await expect.poll(() => page.locator('.prompt .prose').allInnerTexts()).toEqual(['Customers are charged twice.']);
  expect(await composer.inputValue()).toBe('Now do the same for refunds.');
  expect(await page.evaluate('document.activeElement.id')).toBe('composer');
  await expectAccessible(page);

  await click('Undo');
  await click('Undo the fork of 1 session');
  await sees('Undid the fork');
  await page.keyboard.press('Escape');
  await expect.poll(titles).toEqual(['Double charge']);
  expect(claudesFiles(machine)).toEqual(untouched);

  await continueFrom('charged twice');
  expect(await page.getByRole('dialog').locator('textarea').inputValue()).toBe('Customers are charged twice.');
  await page.keyboard.press('Escape');

  await click('Continue from before the error');
  await expect.poll(() => composer.inputValue()).toBe('Look at this screenshot.');
  await rail('Changes');
  await sees('Forked 1 session');
});

test('the list scrolls to a new fork', async () => {
  const machine = new Machine();
  talk(machine, 'cli-old', { script: (t) => t.prompt('Begin').reply('Begun.').prompt('Go on').reply('Done.') });
  machine.record(WORK, 'old');
  for (let index = 0; index < 40; index++) machine.session(WORK, `s${index}`, { lastActivityAt: Date.now() - 60_000 });
  const { page, rail, sees } = await openApp(machine.signIn(WORK));
  await rail(/^Sessions/);
  await page.getByRole('listbox').press('End');
  await page.locator('.prompt', { hasText: 'Go on' }).getByRole('button', { name: 'Continue from here' }).click();
  await sees('This is a new session');
  await expect.poll(() => page.locator('[data-open=true][aria-posinset="1"]').count()).toBe(1);
});
