import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { chatting } from '../support/chatting';
import { standIn } from '../support/claude.mjs';
import { PERSONAL } from '../support/machine.mjs';
import { fails, says } from '../support/mock-api.mjs';
import { expectAccessible } from '../support/page';

describe.skipIf(process.platform === 'win32')('when a turn goes wrong', () => {
  test('an API error and a spent budget each have a way on', async () => {
    const { page, api, say, sees, click } = await chatting();
    api.on('CODEWORD_again', fails(400, 'Out of cheese'));
    await say('CODEWORD_again');
    await expect.poll(() => page.locator('.composer').innerText()).toMatch(/could not finish.*Out of cheese/s);
    api.on('CODEWORD_again', says('Fine now.'));
    await click('Send again');
    await sees('Fine now.');
    await click(/^Budget and more/);
    await page.getByRole('menuitem', { name: 'Budget cap…' }).click();
    await page.locator('[type=number]:focus').fill('0.0001');
    await expectAccessible(page);
    await click('Save');
    await say('Spend');
    await sees('The budget is used up');
  });

  test('a dead session keeps the text, and starts fresh only when told', async () => {
    const hollow = randomUUID();
    const { say, sees, click, titles } = await chatting({
      before({ machine }) {
        machine.record(PERSONAL, 'hollow', { cliSessionId: hollow, lastActivityAt: Date.now() + 1000 });
        machine.transcript(hollow, '{"type":"mode","mode":"normal"}\n');
      },
    });
    await say('CODEWORD_kept');
    await sees(/cannot find this session.*CODEWORD_kept\s+discarded/s);
    await click('Start fresh');
    await sees('I recall: CODEWORD_kept.');
    await expect.poll(titles).toContain('CODEWORD_kept');
  });

  test('a folder that is gone keeps the text, across a reload too, until another is chosen', async () => {
    const { machine, page, say, sees, click, box } = await chatting({
      before: ({ machine }) => fs.rmSync(machine.project(), { recursive: true }),
    });
    await say('CODEWORD_kept');
    await sees('is not there');
    await click('Cancel');
    await page.reload();
    expect(await box.inputValue()).toBe('CODEWORD_kept');
    await box.press('Enter');
    await sees('Project folder not found');
    await expectAccessible(page);
    await click('Choose a folder…');
    await page.getByRole('textbox', { name: 'Folder' }).fill(machine.project('moved'));
    await click('Choose this folder');
    await sees('I recall: CODEWORD_first, CODEWORD_kept.');
  });

  test('a hang is pointed out, Stop ends it, and a crash says so', async () => {
    const { machine, page, say, sees, click, box } = await chatting({
      before: ({ machine }) => standIn(machine, '[ "$1" = --help ] || exec sleep 600'),
    });
    await page.clock.install();
    await say('Anyone there?');
    await sees('Working…');
    await page.clock.fastForward('02:01');
    await sees('said nothing for over two minutes');
    await click('Stop');
    await sees('did not respond to Stop');
    standIn(machine, 'echo "Out of cheese" >&2; exit 9');
    await click('Send again');
    await sees(/exit code 9.*Out of cheese/s);
    await expect.poll(() => page.locator('.waiting-message').count()).toBe(1);
    await click('Edit');
    expect(await box.inputValue()).toBe('Anyone there?');
  });
});
