import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { chatting, gate, UNTIL_GO } from '../support/chatting';
import { CLAUDE, isRunning, standIn } from '../support/claude.mjs';
import { serve } from '../support/cli.mjs';
import { Machine, PERSONAL, readJson, write } from '../support/machine.mjs';
import { calls, runs, says } from '../support/mock-api.mjs';
import { expectAccessible, openApp } from '../support/page';

describe.skipIf(process.platform === 'win32')('right here, with the real CLI', () => {
  test('a reply streams in, remembers the first turn, and nothing ever shows twice', async () => {
    const { page, api, say, sees, rows, box, click, isIdle, transcriptOf, id } = await chatting();
    const reply = gate();
    api.on('Second', says('Half a| reply', reply));
    await box.fill('Second');
    await sees('may bill differently');
    await page.evaluate(() => {
      window.repeats = [];
      new MutationObserver(() => {
        const texts = [...document.querySelectorAll('.conversation .prose')].map((row) => row.textContent.slice(0, 6));
        for (const text of ['Second', 'Half a'])
          if (texts.indexOf(text) !== texts.lastIndexOf(text)) window.repeats.push(text);
      }).observe(document.body, { subtree: true, childList: true, characterData: true });
    });
    await box.press('Enter');
    await expect.poll(rows).toEqual(['CODEWORD_first', 'I recall: CODEWORD_first.', 'Second', 'Half a']);
    await expect.poll(() => page.locator('.session-meta').innerText()).toContain('Working');
    await expectAccessible(page);
    reply.open();
    await isIdle();
    await click(/^Model/);
    await page.getByRole('menuitemcheckbox', { name: 'Sonnet' }).click();
    await say('CODEWORD_third');
    await sees('I recall: CODEWORD_first, CODEWORD_third.');
    await sees('4 prompts');
    expect((await rows()).slice(2)).toEqual([
      'Second',
      'Half a reply',
      'CODEWORD_third',
      'I recall: CODEWORD_first, CODEWORD_third.',
    ]);
    expect(await page.evaluate(() => window.repeats)).toEqual([]);
    expect([api.requests.at(-1).model, fs.readFileSync(transcriptOf(id), 'utf8')]).toEqual([
      expect.stringContaining('sonnet'),
      expect.stringContaining('Half a reply'),
    ]);
    await box.fill('x');
    expect(await page.locator('body').innerText()).not.toContain('may bill differently');

    await click(/^Budget and more/);
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('menuitem', { name: 'Save a technical log' }).click(),
    ]);
    const frames = fs
      .readFileSync(await download.path(), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(frames[0]).toMatchObject({ t: expect.any(Number), dir: 'in', frame: { type: 'user' } });
    expect(frames.filter(({ frame }) => frame.type === 'result')).toHaveLength(2);
  });

  for (const hasLifecycle of [true, false]) {
    test(`a message sent during a tool is folded, and the tool’s work survives (lifecycle frames: ${hasLifecycle})`, async () => {
      const before = ({ machine }) =>
        hasLifecycle || standIn(machine, `"${CLAUDE}" "$@" | grep --line-buffered -v '^{"type":"command_lifecycle"'`);
      const { api, say, sees, exists, inProject, page, rows } = await chatting({ allowsBash: true, before });
      api.on('Work', runs(UNTIL_GO));
      await say('Work');
      await exists('pid');
      await say('CODEWORD_steer');
      await expect.poll(() => page.locator('.waiting-message').innerText()).toMatch(/CODEWORD_steer\s+queued/);
      write(inProject('go'), '');
      await sees(/folded into the running turn\s+Continue from here\s+CODEWORD_steer/);
      await sees('I recall: CODEWORD_first, CODEWORD_steer.');
      expect(fs.readFileSync(inProject('work'), 'utf8')).toBe('finished\n');
      expect((await rows()).filter((text) => text === 'CODEWORD_steer')).toHaveLength(1);
    });
  }

  test('a message sent during the closing text, or after this turn, runs as its own', async () => {
    const { api, say, sees, exists, inProject, page, isIdle } = await chatting({ allowsBash: true });
    const reply = gate();
    api.on('Talk', says('Talking|…', reply));
    api.on('Work', runs(UNTIL_GO), says('Work done.'));
    await say('Talk');
    await sees('Talking');
    await say('CODEWORD_queued');
    await sees('queued');
    reply.open();
    await sees(/run as its own turn\s+Continue from here\s+CODEWORD_queued/);
    await isIdle();

    await say('Work');
    await exists('pid');
    await page.getByRole('checkbox', { name: 'After this turn' }).check();
    await say('CODEWORD_held');
    await sees('waits for this turn to end');
    write(inProject('go'), '');
    await sees(/Work done\..*run as its own turn\s+Continue from here\s+CODEWORD_held.*I recall: .*CODEWORD_held/s);
  });

  test('a tool waits for Allow or Deny, and a question for its answer', async () => {
    const { api, say, sees, exists, inProject, page, click, isIdle } = await chatting();
    const options = [
      { label: 'Tea', description: 'Hot' },
      { label: 'Juice', description: 'Cold' },
    ];
    api.on(
      'Make',
      runs('touch denied'),
      calls('Write', { file_path: inProject('allowed'), content: 'new line\n' }),
      calls('AskUserQuestion', {
        questions: [{ question: 'Which drink?', header: 'Drink', multiSelect: false, options }],
      }),
      says('All done.'),
    );
    await say('Make');
    await sees(/Allow Bash\?\s+touch denied/);
    await sees('Needs your answer');
    await expectAccessible(page);
    await page.getByRole('textbox', { name: 'Reason for denying' }).fill('Not that one');
    await click('Deny');
    await sees(/Allow Write\?.*new line/s);
    expect(fs.readdirSync(inProject(''))).toEqual([]);
    await click('Allow');
    await exists('allowed');
    await page.getByRole('radio', { name: /Juice/ }).check();
    await click('Answer');
    await sees('All done.');
    await isIdle();
    expect(JSON.stringify(api.requests.at(-1).messages)).toMatch(/Not that one.*Which drink\?\\"=\\"Juice/);
    expect(fs.readdirSync(inProject(''))).toEqual(['allowed']);
  });

  test('Stop ends the turn and its tool, gives back a held message, and the conversation goes on', async () => {
    const { api, say, sees, exists, inProject, page, click, isIdle, box } = await chatting({ allowsBash: true });
    api.on('Work', runs(UNTIL_GO));
    await say('Work');
    await exists('pid');
    await page.getByRole('checkbox', { name: 'After this turn' }).check();
    await say('CODEWORD_held');
    await sees('waits for this turn');
    await click('Stop');
    await isIdle();
    await sees('Interrupted by you');
    await sees('discarded');
    await expect.poll(() => isRunning(readJson(inProject('pid')))).toBe(false);
    await click('Edit');
    expect([await box.inputValue(), await page.getByRole('alert').count()]).toEqual(['CODEWORD_held', 0]);
    await box.press('Enter');
    await sees('I recall: CODEWORD_first, CODEWORD_held.');
  });

  test('quitting ends claude and its tool', async () => {
    const { api, say, exists, inProject, server } = await chatting({ allowsBash: true });
    api.on('Work', runs(UNTIL_GO));
    await say('Work');
    await exists('pid');
    const [{ pid }] = await server.call('chat.list');
    await server.stop();
    await expect.poll(() => [pid, readJson(inProject('pid'))].map(isRunning)).toEqual([false, false]);
  });

  test('a held message and a draft outlast a quit, also when the session gains a record', async () => {
    const { api, say, sees, exists, page, server, machine, id, box } = await chatting({ allowsBash: true });
    api.on('Work', runs(UNTIL_GO));
    await say('Work');
    await exists('pid');
    await page.getByRole('checkbox', { name: 'After this turn' }).check();
    await say('Held');
    await sees('waits for this turn');
    await box.fill('Draft');
    await page.reload();
    await sees('waits for this turn');
    expect(await box.inputValue()).toBe('Draft');
    await server.stop();
    machine.record(PERSONAL, 'adopted', { cliSessionId: id, cwd: machine.project() });
    const again = await serve(machine, ['--port', new URL(server.origin).port]);
    onTestFinished(again.stop);
    await page.goto('about:blank');
    await page.goto(again.url);
    await expect.poll(() => box.inputValue()).toBe('Held\n\nDraft');
    await page.reload();
    await expect.poll(() => box.inputValue()).toBe('Held\n\nDraft');
  });

  test('a new session and a fork each open as a session of their own', async () => {
    const { page, click, sees, titles, say, transcriptOf, id, isIdle } = await chatting();
    const original = fs.readFileSync(transcriptOf(id), 'utf8');
    await click('Ways to resume');
    await page.getByRole('menuitem', { name: 'As a fork…' }).click();
    await page.getByRole('radio', { name: 'Right here' }).check();
    await page.getByRole('textbox', { name: 'Name' }).fill('The fork');
    await expectAccessible(page);
    await click('Fork');
    await say('CODEWORD_fork');
    await expect.poll(() => page.getByRole('heading', { level: 1 }).innerText()).toBe('The fork');
    await sees('I recall: CODEWORD_first, CODEWORD_fork.');
    await isIdle();
    expect(fs.readFileSync(transcriptOf(id), 'utf8')).toBe(original);

    await click('New session');
    await page.getByRole('textbox', { name: 'First message' }).fill('CODEWORD_new');
    await expectAccessible(page);
    await click('Start');
    await sees('I recall: CODEWORD_new.');
    await expect.poll(titles).toEqual(['CODEWORD_new', 'The fork', 'CODEWORD_first']);
  });

  test('a fork that failed to start is still a fork when it is sent again', async () => {
    const { machine, page, click, sees, say, transcriptOf, id, titles } = await chatting({
      before: ({ machine }) => standIn(machine, 'echo "Out of cheese" >&2; exit 9'),
    });
    const original = fs.readFileSync(transcriptOf(id), 'utf8');
    await click('Ways to resume');
    await page.getByRole('menuitem', { name: 'As a fork…' }).click();
    await page.getByRole('radio', { name: 'Right here' }).check();
    await click('Fork');
    await say('CODEWORD_fork');
    await sees(/exit code 9.*discarded/s);
    standIn(machine, `exec "${CLAUDE}" "$@"`);
    await click('Send again');
    await sees('I recall: CODEWORD_first, CODEWORD_fork.');
    await expect.poll(titles).toHaveLength(2);
    expect(fs.readFileSync(transcriptOf(id), 'utf8')).toBe(original);
  });

  test('a turn taken elsewhere while ours was idle is not lost', async () => {
    const { say, sees, isIdle, turn, id } = await chatting();
    await say('CODEWORD_here');
    await sees('I recall: CODEWORD_first, CODEWORD_here.');
    await isIdle();
    await turn('CODEWORD_there', { resume: id });
    await sees('CODEWORD_here, CODEWORD_there.');
    await say('CODEWORD_back');
    await sees('I recall: CODEWORD_first, CODEWORD_here, CODEWORD_there, CODEWORD_back.');
  });

  test('a session that is opened elsewhere while ours is idle is not written by both', async () => {
    const { machine, say, sees, isIdle, id } = await chatting();
    await say('CODEWORD_here');
    await sees('I recall: CODEWORD_first, CODEWORD_here.');
    await isIdle();
    write(path.join(machine.claudeDir, 'sessions', `${process.pid}.json`), { sessionId: id });
    await say('Twice?');
    await sees('could lose messages');
  });

  test('a stricter mode says when it starts, and a double click’s second half allows nothing', async () => {
    const { api, say, sees, inProject, page, click, button } = await chatting();
    api.on('Make', runs('touch made'), says('All done.'));
    await say('Make');
    await sees('Allow Bash?');
    await click(/^Permissions/);
    await page.getByRole('menuitemcheckbox', { name: 'Plan only' }).click();
    await sees('This turn goes on with “Ask before edits”');
    await button('Allow').evaluate((allow) =>
      allow.dispatchEvent(new MouseEvent('click', { bubbles: true, detail: 2 })),
    );
    await click('Deny');
    await sees('All done.');
    expect(fs.readdirSync(inProject(''))).toEqual([]);
  });
});

test('the demo starts nothing', async () => {
  const { page, rail, sees } = await openApp(new Machine(), { flags: ['--demo'] });
  await rail(/^Sessions/);
  await page.getByRole('textbox', { name: 'Message to Claude' }).fill('Hello');
  await page.keyboard.press('Enter');
  await sees('This is sample data, so nothing is started.');
});
