import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { DESKTOP_PROCESS, open, problemOf, undo } from '../support/backend';
import { runJson } from '../support/cli.mjs';
import { CLIENT, Machine, PERSONAL, readJson, snapshot, T0, WORK, write } from '../support/machine.mjs';
import { diagnose, fix, healthyMachine, sidebar, talk } from '../support/recovery';
import { kindsOf, text } from './helpers';

test('a healthy machine shows nothing to mend', async () => {
  const { machine, t, file } = healthyMachine();
  machine.record(WORK, 'ssh', { sshConfig: { host: 'h' }, cwd: '/nowhere' });
  machine.record(WORK, 'wsl', { wslConfig: {}, cwd: '/nowhere' });
  machine.record(WORK, 'cloud', { cloudSessionId: 'c' });
  machine.record(WORK, 'never', { cliSessionId: undefined, lastActivityAt: 1 });
  machine.record(WORK, 'assigned', { completedTurns: 0 });
  machine.record(WORK, 'cleared', { cliSessionId: '', preClearCliSessionId: 'earlier' });
  machine.record(WORK, 'staged');
  write(path.join(machine.dir(WORK), 'imported-staging', 'cli-staged.jsonl'), t.toString());
  talk(machine, 'earlier');
  const worktree = path.join(machine.project(), '.claude', 'worktrees', 'done');
  talk(machine, 'cli-archived', { cwd: worktree });
  machine.record(WORK, 'archived', { cwd: worktree, originCwd: machine.project(), isArchived: true });
  talk(machine, 'terminal', { entrypoint: 'cli', cwd: '/deleted/long/ago' });
  talk(machine, 'sdk', { entrypoint: 'sdk-ts' });
  talk(machine, 'agent-1', { agentId: '1' });
  talk(machine, 'nothing-typed', { script: (one) => one.prompt('<command-name>/clear</command-name>') });
  talk(machine, 'live');
  write(path.join(machine.claudeDir, 'sessions', '77.json'), { sessionId: 'live' });
  write(
    path.join(machine.claudeDir, 'projects', 'ssh-host', 'mirror.jsonl'),
    talk(new Machine(), 'mirror').t.toString(),
  );
  write(path.join(path.dirname(file), 'empty.jsonl'), '');
  // What `a` grew out of, and a fork of it that went on in a terminal.
  write(path.join(path.dirname(file), 'before-a.jsonl'), `${text(file).split('\n').slice(0, 2).join('\n')}\n`);
  write(
    path.join(path.dirname(file), 'fork.jsonl'),
    `${text(file)}${JSON.stringify({ type: 'user', uuid: 'f', parentUuid: t.leaf, entrypoint: 'cli' })}\n`,
  );
  // Harmless damage: a gap in a turn that was rewound.
  const { leaf } = t;
  t.leaf = 'lost';
  t.prompt('Abandoned').leaf = leaf;
  write(file, String(t.prompt('Instead')));
  write(`${machine.file(WORK, 'saving')}.tmp`, machine.fields('saving'));
  const listProcesses = async () => [DESKTOP_PROCESS, { pid: 77, startedAt: 1, commandLine: 'claude' }];
  // The clock stands still, since a save counts as under way for only a few seconds.
  const savedAt = Date.now();
  expect(kindsOf(await diagnose(machine, {}, { listProcesses, now: () => savedAt }))).toEqual([]);
});

test.skipIf(!process.env.TRANSCRIPT_SAMPLES)('the real CLI’s own transcripts raise no alarm', async () => {
  const machine = new Machine();
  fs.cpSync(path.join(process.env.TRANSCRIPT_SAMPLES, 'cli-2.1'), machine.claudeDir, { recursive: true });
  machine.profile(WORK);
  expect(kindsOf(await diagnose(machine))).toEqual([]);
});

test('a terminal session is added only by name, and its undo is no loss', async () => {
  const { machine } = healthyMachine();
  talk(machine, 'typed', { entrypoint: 'cli' });
  expect((await fix(machine, { to: WORK })).receipt).toBeNull();
  const { preview } = await fix(machine, { sessions: ['typed'], to: WORK });
  expect([preview.items[0].notes[0].text, sidebar(machine).length]).toEqual([
    expect.stringContaining('still expires'),
    3,
  ]);
  await undo(machine);
  expect(await diagnose(machine)).toEqual([]);
});

test('guesses show their evidence, and are never applied together', async () => {
  const { machine } = healthyMachine();
  for (const name of ['x', 'y']) {
    const { t } = talk(machine, `cli-${name}`, { cwd: machine.project(name) });
    machine.record(WORK, name, { cwd: machine.project(name), cliSessionId: undefined, lastActivityAt: t.clock + 3000 });
  }
  const [first] = await diagnose(machine);
  expect(first).toMatchObject({
    mode: 'guess',
    choice: { candidates: [{ evidence: expect.stringContaining('within 1 minute') }] },
  });
  expect((await fix(machine, { only: ['broken_link'] })).receipt).toBeNull();
  expect((await fix(machine, { links: { local_y: 'cli-y' } })).receipt.items).toMatchObject([{ title: 'Session y' }]);
});

test('a transcript that nothing has is said to be gone, with the prompts that survive', async () => {
  const { machine, file } = healthyMachine();
  fs.rmSync(file);
  write(
    path.join(machine.claudeDir, 'history.jsonl'),
    '\ufeff{"display":"Mine","sessionId":"cli-a"}\r\n{"torn\n{"display":"Other","sessionId":"x"}\n',
  );
  expect(await diagnose(machine)).toMatchObject([
    { kind: 'missing_transcript', mode: 'none', section: 'lost', survives: ['Mine'] },
    { id: 'x', section: 'lost', survives: ['Other'] },
  ]);
});

describe('cleanupPeriodDays', () => {
  function expiring(settings) {
    const machine = new Machine();
    const old = Date.now() / 1000 - 29 * 86_400;
    fs.utimesSync(talk(machine, 'typed', { entrypoint: 'cli' }).file, old, old);
    return { machine, file: write(path.join(machine.claudeDir, 'settings.json'), settings) };
  }

  test.each([
    ['{}', '{"cleanupPeriodDays":90}'],
    [
      '\ufeff{\r\n  "é": {"cleanupPeriodDays": 1},\r\n  "cleanupPeriodDays" : 30.0\r\n}',
      '\ufeff{\r\n  "é": {"cleanupPeriodDays": 1},\r\n  "cleanupPeriodDays" : 90\r\n}',
    ],
    [
      '{"a":"}\\"cleanupPeriodDays\\":1","env":{"KEY":"sk-secret"}}',
      '{"cleanupPeriodDays":90,"a":"}\\"cleanupPeriodDays\\":1","env":{"KEY":"sk-secret"}}',
    ],
  ])('in %j only that key changes, and the rest is copied nowhere', async (before, after) => {
    const { machine, file } = expiring(before);
    await fix(machine, { only: ['expiring'], keepDays: 90 });
    expect(text(file)).toBe(after);
    await undo(machine);
    expect(text(file)).toBe(before);
    const own = Object.entries(snapshot(machine.dataDir)).filter(([, hash]) => hash !== 'not a file');
    expect(own.filter(([name]) => text(path.join(machine.dataDir, name)).includes('sk-secret'))).toEqual([]);
  });

  test('a file that cannot be parsed is refused', async () => {
    const { machine, file } = expiring('{ // mine\n}');
    expect((await problemOf(fix(machine, { only: ['expiring'] }))).message).toContain('left as it is');
    expect(text(file)).toBe('{ // mine\n}');
  });
});

test('changing a record waits for Desktop to quit, and adding one does not', async () => {
  const { machine, record } = healthyMachine();
  write(record, `\ufeff${text(record)}`);
  talk(machine, 'lost');
  const { receipt } = await fix(machine, { to: WORK }, { listProcesses: async () => [DESKTOP_PROCESS] });
  expect(receipt.items.map(({ outcome, problem }) => problem?.message ?? outcome)).toEqual([
    'Claude Desktop is running.',
    'done',
  ]);
});

test('diagnostics hold no title, text, address or path', async () => {
  const { machine, record } = healthyMachine();
  write(path.join(machine.home, '.claude.json'), {
    oauthAccount: { accountUuid: 'bbbb2222', organizationUuid: 'org-work', emailAddress: 'me@example.com' },
  });
  write(record, '');
  const report = await open(machine).call('recover.diagnostics');
  expect(report).toMatch(/2 records.*signed in.*damaged_record: \w+ 1/s);
  expect(report).not.toMatch(/Session [ab]|First of|@|home-|shop|Work|bbbb/);
});

describe('doctor', () => {
  test('one --fix mends what one fix uncovers, one bad file stops nothing, and a second changes nothing', async () => {
    const { machine } = healthyMachine();
    talk(machine, 'lost', { cwd: path.join(machine.project(), '.claude', 'worktrees', 'gone') });
    fs.mkdirSync(machine.file(PERSONAL, 'folder'));
    write(path.join(machine.dataDir, 'seen.json'), '{"version":2}');
    const doctor = (...flags) => runJson(machine, ['doctor', ...flags]);
    const before = machine.snapshot();
    expect((await doctor()).json).toMatchObject({
      findings: [
        { kind: 'damaged_record', mode: 'none' },
        {
          kind: 'missing_record',
          id: 'lost',
          cliSessionId: 'lost',
          title: 'First of lost',
          remedy: expect.any(String),
        },
      ],
      problems: [{ remediation: expect.stringContaining('newer') }],
    });
    expect([(await doctor('--fix', '--to', 'bbbb', '--dry-run')).json.fixed.length, machine.snapshot()]).toEqual([
      1,
      before,
    ]);
    const { json } = await doctor('--fix', '--to', 'bbbb');
    expect([json.fixed.map(({ kind }) => kind), json.receipts.length, sidebar(machine).length]).toEqual([
      ['missing_record', 'missing_folder'],
      1,
      3,
    ]);
    expect((await doctor('--fix', '--to', 'bbbb')).json).toMatchObject({ receipt: null, fixed: [] });
    expect(readJson(path.join(machine.dataDir, 'seen.json'))).toEqual({ version: 2 });
  });

  test.each([
    [['--only', 'nonsense'], 6],
    [['--session', 'nobody'], 4],
    [['--to', 'zzzz/org'], 4],
    [['--look-in', '/no/such/disk'], 6],
    [['--folder', '/a=/no/such/folder'], 6],
  ])('%j is refused with %i', async (flags, code) => {
    expect((await runJson(healthyMachine().machine, ['doctor', '--fix', ...flags])).code).toBe(code);
  });
});

test('a stale copy is updated in the account that is named, and not in the one that is signed in', async () => {
  const machine = new Machine().signIn(WORK);
  for (const profile of [WORK, CLIENT]) machine.session(profile, 'a');
  talk(machine, 'cli-a2');
  machine.record(PERSONAL, 'a', { cliSessionId: 'cli-a2', priorCliSessionIds: ['cli-a'], lastActivityAt: T0 * 2 });
  await fix(machine, { only: ['stale_copy'], to: CLIENT });
  const opens = (profile) => readJson(machine.file(profile, 'a')).cliSessionId;
  expect([opens(WORK), opens(CLIENT)]).toEqual(['cli-a', 'cli-a2']);
});
