import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { findingsIn } from '../../shared/recover';
import { open } from '../support/backend';
import { brokenChain } from '../support/broken-chains';
import { withClaude } from '../support/claude.mjs';
import { run } from '../support/cli.mjs';
import { Machine, PERSONAL, T0, WORK, write } from '../support/machine.mjs';
import { expectAccessible, openApp } from '../support/page';
import { healthyMachine, sidebar, talk } from '../support/recovery';

const titles = (machine, profile) => sidebar(machine, profile).map(({ title }) => title);

const focused = (page) => page.evaluate(() => document.activeElement.ariaLabel);
const row = (page, text) => page.locator('.recovery-topic', { hasText: text });

test('from the first screen of the demo, two clicks fix all that is safe, and one undo takes it back', async () => {
  const { server, page, sees, click, rail, button } = await openApp(new Machine(), { flags: ['--demo'] });
  const findings = async () => findingsIn(await server.call('recover.diagnose', { complete: true }));
  const safe = async () =>
    (await findings()).filter(({ mode, section }) => mode === 'automatic' && section === 'recoverable');
  const before = await safe();
  expect(before.length).toBeGreaterThan(3);
  const { count } = await server.call('recover.diagnose', {});
  const inOtherAccounts = async () => (await findings()).filter(({ kind }) => kind === 'stale_copy');
  const staleCopies = await inOtherAccounts();

  await rail(`Recover ${count}`);
  await sees(`${count} sessions can be recovered`);
  await expectAccessible(page);
  expect(await page.locator('.recovery').innerText()).not.toMatch(/[0-9a-f]{8}-|\.json|--\w|transcript|profile|record/);
  await click(`Fix ${before.length} sessions`);
  await sees(`Recovered ${before.length} sessions`);
  expect([await safe(), await inOtherAccounts(), await focused(page)]).toEqual([[], staleCopies, 'Result']);
  await expectAccessible(page);

  await click('Undo');
  await click(`Undo the recovery of ${before.length} sessions`);
  await click('Done');
  await button(`Fix ${before.length} sessions`).waitFor();

  await click('Yes, link it');
  await sees('Recovered 1 session');
  await click('Yes, use it');
  await expect.poll(async () => (await findings()).filter(({ choice }) => choice)).toEqual([]);
});

test('after a reinstall the app opens on Recover, and ticks, scroll and focus survive reading a session', async () => {
  const machine = new Machine().named();
  for (let index = 10; index < 40; index++) talk(machine, `s${index}`, { startedAt: T0 - index * 60_000 });
  talk(machine, 'typed', { entrypoint: 'cli' });
  const viewport = { width: 900, height: 600 };
  const { page, sees, click, rail, button } = await openApp(machine.signIn(WORK), { viewport });
  await sees(/30 sessions can be recovered.*Adds to Work/s);
  await click('Show 22 more');
  await page.getByRole('checkbox', { name: 'First of s35' }).uncheck();
  const scrollTop = () => page.locator('.recovery > .page-body').evaluate((list) => list.scrollTop);
  const scrolled = await scrollTop();
  await click('Read: First of s35');
  await sees(/no longer lists it.*Second of s35/s);
  await click('Back to Recover');
  await button('Fix 29 sessions').waitFor();
  expect([scrolled > 0, await scrollTop(), await focused(page)]).toEqual([true, scrolled, 'Read: First of s35']);
  await page.reload();
  await click('Fix 29 sessions');
  await sees(/1 session can be recovered.*Recovered 29 sessions.*Open Claude Desktop/s);
  expect(titles(machine)).toHaveLength(29);
  expect(titles(machine)).not.toContain('First of s35');

  await rail(/^Sessions/);
  await page.getByText('First of typed').first().click();
  await click('Add it…');
  await sees('still deletes a terminal session');
  await click('Recover 1 session');
  await click('Done');
  expect(titles(machine)).toHaveLength(30);
});

test('Fix goes on to what it uncovers, but not in a session that was unticked, and Changes undoes it all', async () => {
  const machine = new Machine().named();
  for (const id of ['one', 'two']) talk(machine, id, { cwd: path.join(machine.project(), '.claude', 'worktrees', id) });
  const { page, server, sees, click, rail } = await openApp(machine.signIn(WORK));
  const before = machine.snapshot();
  await page.getByRole('checkbox', { name: 'First of two' }).uncheck();
  await click('Fix 1 session');
  await sees('Recovered 1 session');
  expect(sidebar(machine)).toMatchObject([{ title: 'First of one', cwd: machine.project() }]);
  expect((await server.call('history.list')).receipts).toHaveLength(1);
  await rail('Changes');
  await click(/^Undo/);
  await click('Undo the recovery of 1 session');
  await sees('Undid the recovery of 1 session');
  expect(machine.snapshot()).toEqual(before);
});

test('with several accounts each project is a question, which offers the signed-in one', async () => {
  const machine = new Machine().named();
  for (const name of ['shop', 'blog', 'api']) talk(machine, name, { cwd: machine.project(name) });
  machine.profile(PERSONAL);
  const { page, sees, click, button } = await openApp(machine.signIn(WORK));
  await sees('3 need your answer');
  expect([await button(/^Fix/).count(), await button('Add to Work').count()]).toEqual([0, 3]);
  await expectAccessible(page);
  await row(page, 'for blog?').getByRole('button', { name: 'Another account' }).click();
  await page.getByRole('menuitem', { name: 'Add to Personal' }).click();
  await sees('2 need your answer');
  await click('Add all to Work');
  await sees('Recovered 2 sessions');
  expect([titles(machine), titles(machine, PERSONAL)]).toEqual([['First of api', 'First of shop'], ['First of blog']]);
});

test('a fork and its parent are said to become one row, and both can be kept', async () => {
  const machine = new Machine().named();
  const { t, file } = talk(machine, 'parent');
  const forked = t.prompt('Try another way').reply('Done.').toString();
  write(path.join(path.dirname(file), 'fork.jsonl'), forked.replaceAll('"sessionId":"parent"', '"sessionId":"fork"'));
  const { sees, click } = await openApp(machine.signIn(WORK));
  await sees(/1 session can be recovered.*may be a fork of “First of parent”/s);
  await click('Keep both');
  await click('Fix 2 sessions');
  await sees('No problems found');
  expect(sidebar(machine).map(({ cliSessionId, priorCliSessionIds }) => [cliSessionId, priorCliSessionIds])).toEqual([
    ['fork', undefined],
    ['parent', undefined],
  ]);
});

test('after both of Claude’s folders are wiped, the first screen leads to all that the backup has', async () => {
  const { machine, file } = healthyMachine();
  const typed = talk(machine, 'typed', { entrypoint: 'cli' }).file;
  const memory = write(path.join(path.dirname(file), 'memory', 'MEMORY.md'), 'Prefers tabs.');
  await open(machine).call('backup.create');
  for (const dir of [machine.root, machine.claudeDir]) fs.rmSync(dir, { recursive: true });
  expect(JSON.parse((await run(machine, ['doctor', '--json'])).stdout).backupOnly.isWiped).toBe(true);
  const { page, sees, click } = await openApp(machine);
  await sees(/3 sessions can be recovered.*you have a backup/s);
  await expectAccessible(page);
  machine.signIn(WORK);
  await click('Restore from backup…');
  await click(/^Restore 3 sessions/);
  await click('Done');
  await sees('No problems found');
  expect([sidebar(machine).length, fs.existsSync(typed), fs.readFileSync(memory, 'utf8')]).toEqual([
    2,
    true,
    'Prefers tabs.',
  ]);
});

test('which branch to go on from is a question, and both can be kept', async () => {
  const { machine, file } = healthyMachine();
  const turns = ['plain', 'plain', 'rewind'].map((kind) => ({ kind, seconds: 60 }));
  const damages = [{ kind: 'leafOnDeadBranch', at: 0 }];
  write(file, brokenChain({ turns, damages }, { sessionId: 'cli-a', cwd: machine.project() }).text);
  const { sees, click, rail } = await openApp(machine);
  await rail(/^Recover/);
  await sees(/1 needs your answer.*continue from its newest messages/s);
  await click('Keep both');
  await sees('Recovered 1 session');
  expect(titles(machine)).toContain('Session a (other branch)');
});

test('a project that was renamed in place is a question', async () => {
  const { machine } = healthyMachine();
  const renamed = `${machine.project()}-v2`;
  fs.renameSync(machine.project(), renamed);
  const { sees, click, rail } = await openApp(machine);
  await rail(/^Recover/);
  await sees(/2 need your answer.*-v2\?.*similar name/s);
  await click('Yes, use it');
  await sees('No problems found');
  expect(sidebar(machine).map(({ cwd }) => cwd)).toEqual([renamed, renamed]);
});

test('a session on another host counts as one, and what cannot be read is never no problem', async () => {
  const machine = new Machine().named();
  machine.record(WORK, 'far', { sshConfig: { sshHost: 'build' } });
  const { page, sees, click, rail } = await openApp(machine.signIn(WORK));
  await rail('Recover');
  await sees(/No problems found.*Checked 1 session/s);
  write(path.join(machine.dataDir, 'seen.json'), '{"version":2}');
  await click('More');
  await page.getByRole('menuitem', { name: 'Check again' }).click();
  await sees('Not everything could be checked');
  await expectAccessible(page);
});

test('the count follows the disk, and a folder can be searched for what is gone', async () => {
  const { machine, file } = healthyMachine();
  const { page, sees, click, rail } = await openApp(machine);
  await rail('Recover');
  await sees('No problems found');
  write(path.join(machine.claudeDir, 'history.jsonl'), '{"display":"<b>Typed once</b>","sessionId":"cli-a"}\n');
  fs.mkdirSync(path.join(machine.home, 'disk'));
  fs.renameSync(file, path.join(machine.home, 'disk', 'cli-a.jsonl'));
  await click('Show the prompts');
  await sees(/Not on this disk any more.*<b>Typed once<\/b>/s);
  await click('Look in a folder…');
  await page.getByRole('textbox', { name: 'Folder' }).fill('~/disk');
  await click('Choose this folder');
  await click('Fix 1 session');
  await sees('No problems found');
  await page.getByRole('region', { name: 'Result' }).getByRole('button', { name: /^Undo/ }).waitFor();
  await click('More');
  await page.getByRole('menuitem', { name: 'Copy diagnostics' }).click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toContain('Findings: none');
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

test('an entry that can only be set aside is not called recovered', async () => {
  const machine = new Machine();
  write(machine.file(WORK, 'torn'), '{"sess');
  const { page, rail, click, sees } = await openApp(machine.signIn(WORK));
  await rail(/^Recover/);
  await click('Review…');
  await sees('1 will be set aside');
  await click('Set aside');
  await expect.poll(() => page.getByRole('dialog').innerText()).toContain('What was damaged is set aside');
});
