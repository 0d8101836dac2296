import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { open } from '../support/backend';
import { save, writer } from '../support/conversation';
import { Machine, PERSONAL, T0, WORK, write } from '../support/machine.mjs';

const list = (machine) => open(machine).call('library.sessions');
const CAVEAT = '<local-command-caveat>Caveat: local commands follow.</local-command-caveat>';

test('records, terminal transcripts and Cowork tasks are one list, each session once', async () => {
  const machine = new Machine().signIn(WORK);
  for (const id of ['earlier', 'cli-a']) save(machine, writer(id).prompt(id));
  for (const profile of [PERSONAL, WORK])
    machine.record(profile, 'a', { priorCliSessionIds: ['earlier'], lastActivityAt: T0 + 9 });
  const terminal = writer('term', { cwd: '/code/my_app/.claude/worktrees/x', startedAt: T0 + 5, branch: 'fix' })
    .note({ type: 'mode' })
    .prompt('Hello');
  save(machine, terminal);
  write(path.join(machine.claudeDir, 'projects', '-elsewhere', 'term.jsonl'), terminal.toString());
  machine.transcript('empty', '');
  machine.transcript('only-metadata', '{"type":"mode"}\n');
  machine.transcript('agent-loose', writer('term', { agentId: 'loose' }).prompt('Help').toString());
  const task = path.join(machine.root, 'local-agent-mode-sessions', WORK, 'local_task');
  write(`${task}.json`, { sessionId: 'local_task', cliSessionId: 'cw', title: 'Receipts', lastActivityAt: T0 });
  machine.transcript('cw', writer('cw').prompt('Sort them').toString(), path.join(task, '.claude'));

  expect(await list(machine)).toMatchObject([
    { id: 'local_a', origin: 'desktop', records: [{}, {}] },
    { id: 'term', origin: 'terminal', title: 'Hello', project: '/code/my_app', branch: 'fix', lastActivity: T0 + 5 },
    { id: 'local_task', origin: 'cowork', title: 'Receipts', transcript: 'found' },
  ]);
  expect((await open(machine).call('transfer.preview', { to: PERSONAL })).items).toEqual([]);
});

test.each([
  [
    'the first thing really typed',
    (t) =>
      t
        .prompt(CAVEAT)
        .prompt('<command-name>/clear</command-name>')
        .prompt('<system-reminder>x</system-reminder>\nFix  the\nbug'),
    null,
    'Fix the bug',
  ],
  [
    'not the editor’s context',
    (t) =>
      t.prompt([
        { type: 'text', text: '<ide_opened_file>a.ts</ide_opened_file>' },
        { type: 'text', text: 'Why?' },
      ]),
    null,
    'Why?',
  ],
  [
    'a command only when Claude answered it and nothing was typed',
    (t) => t.prompt('<command-message>x</command-message><command-name>/init</command-name>').reply('Done'),
    null,
    '/init',
  ],
  ['never /clear', (t) => t.prompt('<command-name>/clear</command-name>').reply('Hello'), null, null],
  [
    'a generated one over a prompt',
    (t) => t.prompt('Hi').note({ type: 'ai-title', aiTitle: 'Greeting' }),
    null,
    'Greeting',
  ],
  [
    'the last custom one over a generated one',
    (t) =>
      t
        .note({ type: 'custom-title', customTitle: 'Old' })
        .prompt('Hi')
        .note({ type: 'custom-title', customTitle: 'Mine' })
        .note({ type: 'ai-title', aiTitle: 'x' }),
    { title: 'Auto' },
    'Mine',
  ],
  [
    'the one chosen in Desktop',
    (t) => t.prompt('Hi').note({ type: 'custom-title', customTitle: 'CLI' }),
    { title: 'Desktop', titleSource: 'user' },
    'Desktop',
  ],
  ['not a record’s own markup', (t) => t.prompt('Hi'), { title: '<local-command-caveat>Caveat: The mess' }, 'Hi'],
])('the title is %s', async (_name, script, record, title) => {
  const machine = new Machine();
  save(machine, script(writer()));
  if (record) machine.record(WORK, 'a', { cliSessionId: 'talk', ...record });
  expect(await list(machine)).toMatchObject([{ title }]);
});

test('a title deep inside a large file is found by the index, and is provisional until then', async () => {
  const machine = new Machine();
  const filler = (t) => t.bash('cat', 'x'.repeat(5 << 20));
  save(
    machine,
    filler(filler(writer().prompt('First')).note({ type: 'custom-title', customTitle: 'Buried' })).reply('End'),
  );
  const { call } = open(machine);
  expect(await call('library.sessions')).toMatchObject([{ title: 'First', isProvisional: true }]);
  await call('usage.get', { complete: true });
  expect(await call('library.sessions')).toMatchObject([{ title: 'Buried', isProvisional: false }]);
  expect(await list(machine)).toMatchObject([{ title: 'Buried', isProvisional: false }]);
});

test('an old summary line titles the conversation that holds its leaf, not its own file', async () => {
  const machine = new Machine();
  const earlier = writer('earlier').prompt('One').reply('Two');
  save(machine, earlier);
  save(
    machine,
    writer('later', { startedAt: T0 + 99_000 })
      .note({ type: 'summary', summary: 'Counting', leafUuid: earlier.leaf })
      .prompt('Other'),
  );
  const { call } = open(machine);
  await call('usage.get', { complete: true });
  expect((await call('library.sessions')).map(({ title }) => title)).toEqual(['Other', 'Counting']);
});

test('a star is kept in our own state, and outlives the record', async () => {
  const machine = new Machine();
  const record = machine.session(WORK, 'a');
  const before = machine.snapshot();
  await open(machine).call('session.star', { session: 'local_a', starred: true });
  expect(machine.snapshot()).toEqual(before);
  fs.rmSync(record);
  expect(await list(machine)).toMatchObject([{ id: 'cli-a', starred: true }]);
  await open(machine).call('session.star', { session: 'cli-a', starred: false });
  expect(await list(machine)).toMatchObject([{ starred: false }]);
});

test('a window is sent only the sessions that changed', async () => {
  const machine = new Machine();
  const files = ['a', 'b', 'c'].map((id) => save(machine, writer(id).prompt(id)));
  const { call } = open(machine, { watch: true });
  await call('library.sessions');
  const { token, changed } = await call('library.sessionChanges', {});
  expect(changed).toHaveLength(3);
  save(machine, writer('a').prompt('a').reply('more'));
  fs.rmSync(files[1]);
  await expect
    .poll(() => call('library.sessionChanges', { since: token }))
    .toMatchObject({ changed: [{ id: 'a' }], removed: ['b'] });
});
