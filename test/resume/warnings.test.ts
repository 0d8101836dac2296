import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { open } from '../support/backend';
import { withClaude } from '../support/claude.mjs';
import { run } from '../support/cli.mjs';
import { Machine } from '../support/machine.mjs';
import { expectAccessible, openApp } from '../support/page';
import { talk } from '../support/recovery';

const WARNING = 'If you resume, Claude will not remember 4 messages of this session.';

/** The third prompt hangs on a retry notice, which leaves out the whole reply to the second. */
async function forgetful() {
  const machine = new Machine();
  const claude = await withClaude(machine);
  const id = randomUUID();
  const script = (t) => {
    const { leaf } = t.prompt('Customers are charged twice.').reply('The retry has no key.').prompt('Now the refunds.');
    t.reply('Refunds use the same client.').tool('Read', { file_path: 'refund.ts' }, { output: 'code' });
    t.tool('Bash', { command: 'npm test' }, { output: 'ok' }).reply('All pass: CODEWORD_refunds').leaf = leaf;
    t.chain({ type: 'system', subtype: 'api_error' }).prompt('Thanks.').reply('You are welcome.');
  };
  return { machine, id, ...claude, ...talk(machine, id, { entrypoint: 'cli', script }) };
}

test('ask and resume warn first, and end as they would have', async () => {
  const { machine, id } = await forgetful();
  const printed = await run(machine, ['resume', id, '--print-command']);
  expect(printed).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(id),
    stderr: expect.stringContaining(WARNING),
  });
  const asked = await run(machine, ['ask', id, 'Recall', '--json']);
  expect([asked.code, asked.json.result]).toEqual([0, 'I recall: nothing.']);
  expect(asked.stderr.split(WARNING)).toHaveLength(2);
  const { value } = await open(machine).call('resume.start', { session: id, way: 'command' });
  expect(value.warnings).toEqual([expect.stringContaining(WARNING)]);
});

test('the reader marks what Claude would forget, and Fix beside the mark ends it', async () => {
  const { machine, file, t } = await forgetful();
  const { page, click, sees } = await openApp(machine);
  await sees('If you resume, Claude will not remember the next 4 messages.');
  expect(await page.locator('[data-forgotten=true]').allInnerTexts()).toEqual(
    [/^Claude/, /same client/, /refund\.ts/, /npm test/, /All pass/].map((text) => expect.stringMatching(text)),
  );
  await expectAccessible(page);
  await page.getByRole('region', { name: 'Conversation' }).getByRole('button', { name: 'Fix' }).click();
  await page.getByRole('button', { name: 'Fix this session' }).waitFor();
  await expectAccessible(page);
  await click('Fix this session');
  await sees('The session is fixed.');
  await expect.poll(() => page.getByText('If you resume').count()).toBe(0);
  expect(await page.getByText('Refunds use the same client.').count()).toBe(1);
  expect(fs.readFileSync(file, 'utf8').startsWith(String(t))).toBe(true);
});

test('the composer warns before it sends, and sends once the session is fixed', async () => {
  const { machine, api } = await forgetful();
  const { page, click, sees } = await openApp(machine);
  const box = page.getByRole('textbox', { name: 'Message to Claude' });
  await box.fill('Recall');
  await box.press('Enter');
  await page.getByRole('dialog').getByText(WARNING).waitFor();
  expect(api.requests).toEqual([]);
  await click('Fix first…');
  await click('Fix this session');
  await sees('I recall: CODEWORD_refunds.');
});
