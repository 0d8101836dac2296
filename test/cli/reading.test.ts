import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { run, runJson } from '../support/cli.mjs';
import { save, writer } from '../support/conversation';
import { Machine, T0, WORK } from '../support/machine.mjs';

function talked() {
  const machine = new Machine();
  save(machine, writer('ab-1').prompt('Find getUserById').think('Hm').reply('In users.ts'));
  save(machine, writer('ab-2', { cwd: '/code/notes', startedAt: T0 + 86_400_000 }).prompt('Notes on users'));
  return machine;
}

test('sessions --all needs no Desktop, and has a row per session', async () => {
  const machine = talked();
  expect((await runJson(machine, ['sessions', '--all'])).json).toMatchObject([
    {
      id: 'ab-2',
      title: 'Notes on users',
      profile: null,
      archived: false,
      lastActivity: '2026-03-02T12:00:00Z',
      cwd: '/code/notes',
      cliSessionId: 'ab-2',
    },
    { id: 'ab-1' },
  ]);
  machine.record(WORK, 'a', { cliSessionId: 'ab-1' });
  expect((await runJson(machine, ['sessions', '--all'])).json[1]).toMatchObject({
    id: 'local_a',
    profile: WORK,
    origin: 'desktop',
  });
});

test('show is YAML when piped, and JSON on request', async () => {
  const machine = talked();
  const { json } = await runJson(machine, ['show', 'ab-1', '--no-thinking']);
  expect(json.messages.map(({ role, text }) => `${role}: ${text}`)).toEqual([
    'user: Find getUserById',
    'assistant: In users.ts',
  ]);
  expect(parse((await run(machine, ['show', 'ab-1', '--no-thinking'])).stdout)).toEqual(json);
});

test('export writes to stdout or to a new file, and replaces one only when told to', async () => {
  const machine = talked();
  expect((await run(machine, ['export', 'ab-1', '--format', 'md'])).stdout).toMatch(/^# Find getUserById\n/);
  expect((await runJson(machine, ['export', 'ab-1', '--out', 'out.html'])).json.format).toBe('html');
  expect((await run(machine, ['export', 'ab-2', '--out', 'out.html'])).code).toBe(6);
  expect(fs.readFileSync(path.join(machine.home, 'out.html'), 'utf8')).toContain('<h1>Find getUserById</h1>');
  expect((await run(machine, ['export', 'ab-2', '--out', 'out.html', '--force'])).code).toBe(0);
  const before = machine.snapshot();
  expect(
    (await run(machine, ['export', 'ab-2', '--force', '--out', '.claude/projects/-code-shop/ab-1.jsonl'])).code,
  ).toBe(6);
  expect((await run(machine, ['export', 'zz', '--out', 'none.md'])).code).toBe(4);
  expect(machine.snapshot()).toEqual(before);
});

test('search gives rows with snippets, within its flags', async () => {
  const machine = talked();
  const search = async (...args) => (await runJson(machine, ['search', ...args])).json;
  expect(await search('UserBy')).toMatchObject({
    total: 1,
    hits: [{ id: 'ab-1', profile: null, snippet: 'Find getUserById' }],
  });
  expect(await search('users', '--limit', '1')).toMatchObject({ total: 2, hits: [{}] });
  for (const flags of [
    ['--project', '/code/notes'],
    ['--since', '2026-03-02'],
  ])
    expect((await search('users', ...flags)).hits).toMatchObject([{ id: 'ab-2' }]);
  expect((await search('users', '--until', '2026-03-01')).hits).toMatchObject([{ id: 'ab-1' }]);
});

test('usage', async () => {
  expect((await runJson(talked(), ['usage', '--by', 'model'])).json).toMatchObject({
    totals: { input: 24, cacheWrite: 2400 },
    groups: [{ key: 'claude-opus-4-5', input: 24 }],
  });
});

test.each([
  [['show', 'ab'], 6],
  [['show', 'zz'], 4],
  [['export', 'ab-1', '--format', 'pdf'], 6],
  [['search', ' '], 6],
  [['search', 'x'.repeat(1001)], 6],
  [['search', 'a', '--since', '2026-02-30'], 6],
  [['search', 'a', '--limit', '0'], 6],
  [['search', 'a', '--profile', 'zz'], 4],
  [['usage', '--by', 'week'], 6],
])('bad request %# has its exit code', async (args, code) => {
  expect(await run(talked(), args)).toMatchObject({ code, stdout: '' });
});
