import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { BIN, run, runJson } from '../support/cli.mjs';
import { CLIENT, Machine, PERSONAL, snapshot, T0, WORK, write } from '../support/machine.mjs';

const onLinux = process.platform === 'linux';

function switched() {
  const machine = new Machine().named();
  machine.session(PERSONAL, 'a', { lastActivityAt: T0 + 1500, title: 'no' });
  machine.session(PERSONAL, 'b', { isArchived: true });
  machine.session(PERSONAL, 'w');
  machine.session(WORK, 'w');
  return machine.signIn(WORK);
}

test('list', async () => {
  expect((await runJson(switched(), ['list'])).json).toMatchObject({
    signedInAccount: 'bbbb2222',
    current: WORK,
    certainty: 'known',
    appRunning: false,
    profiles: [
      { profile: PERSONAL, current: false, sessions: 3, archived: 1, lastActivity: '2026-03-01T12:00:01Z' },
      { profile: WORK, current: true, sessions: 1, archived: 0 },
    ],
  });
});

test('sessions: YAML when piped, and the same as JSON with --json before or after the command', async () => {
  const machine = switched();
  const { json } = await run(machine, ['--json', 'sessions', 'aaaa/org-p']);
  expect(json.map(({ id }) => id)).toEqual(['local_a', 'local_b', 'local_w']);
  expect(json[0]).toMatchObject({
    title: 'no',
    profile: PERSONAL,
    archived: false,
    lastActivity: '2026-03-01T12:00:01Z',
    cwd: machine.project(),
    cliSessionId: 'cli-a',
  });
  const { stdout } = await run(machine, ['sessions', 'aaaa']);
  for (const version of ['1.1', '1.2']) expect(parse(stdout, { version })).toEqual(json);
});

test.skipIf(!onLinux)('a terminal gets a table, in which a title cannot send escape codes', () => {
  const machine = switched();
  machine.record(PERSONAL, 'x', { title: '\u001b]0;owned\u0007迁移' });
  const { stdout } = spawnSync('script', ['-qec', '"$NODE" "$BIN" sessions', '/dev/null'], {
    env: { ...machine.env, NODE: process.execPath, BIN },
    encoding: 'utf8',
  });
  expect(stdout).toMatch(/ID +TITLE +PROJECT +PROFILE/);
  expect(stdout).toMatch(/迁移 +shop +Personal/);
  expect(stdout).not.toContain('\u001b');
});

test('transfer, history and undo, each with a dry run that writes nothing', async () => {
  const machine = switched();
  const original = machine.snapshot();
  const untouched = snapshot(machine.home);
  const dry = (await runJson(machine, ['transfer', '--dry-run'])).json;
  expect(snapshot(machine.home)).toEqual(untouched);

  const real = (await runJson(machine, ['transfer'])).json;
  expect(real).toMatchObject({
    status: 'ok',
    dryRun: false,
    to: WORK,
    from: [PERSONAL],
    transferred: [
      { id: 'local_a', profile: PERSONAL },
      { id: 'local_b', archived: true },
    ],
    skipped: [{ id: 'local_w', reason: 'already_in_destination' }],
    next: 'Open Claude Desktop to see the sessions.',
    appRunning: false,
  });
  expect([dry.dryRun, dry.receipt, dry.transferred, dry.skipped]).toEqual([true, null, real.transferred, real.skipped]);
  expect((await runJson(machine, ['transfer'])).json).toMatchObject({
    transferred: [],
    receipt: null,
    next: 'Nothing to transfer.',
  });
  expect((await runJson(machine, ['history'])).json).toMatchObject([
    { receipt: real.receipt, kind: 'transfer', profile: WORK, done: 2, canUndo: true },
  ]);

  expect((await runJson(machine, ['undo', '--dry-run'])).json.undone).toHaveLength(2);
  expect(machine.snapshot()).not.toEqual(original);
  expect((await runJson(machine, ['undo', real.receipt])).json).toMatchObject({
    status: 'ok',
    undoes: real.receipt,
    receipt: expect.stringMatching(/^0002-/),
  });
  expect(machine.snapshot()).toEqual(original);
});

test('every transfer flag reaches the planner', async () => {
  const machine = switched();
  machine.record(PERSONAL, 'tree', { worktreePath: '/gone' });
  machine.record(PERSONAL, 'moved', { cwd: '/old' });
  machine.record(PERSONAL, 'private', { cwd: machine.project('diary') });
  machine.record(CLIENT, 'new', { cuApps: ['x'] });
  const outcome = async (...flags) => {
    const { json } = await runJson(machine, ['transfer', '--dry-run', ...flags]);
    return Object.fromEntries(
      [...json.transferred, ...json.skipped].map((row) => [row.id.slice(6), row.reason ?? row.droppedFields.length]),
    );
  };
  expect(
    await outcome(
      '--skip-archived',
      '--include-missing',
      '--exclude-project',
      'code/diary',
      '--folder',
      `/old=${machine.project()}`,
    ),
  ).toEqual({
    a: 0,
    b: 'archived',
    tree: 0,
    moved: 0,
    private: 'excluded',
    new: 1,
    w: 'already_in_destination',
  });
  expect(await outcome('--from', 'cccc', '--exact', '--to', 'x/y', '--create')).toEqual({ new: 0 });
  expect(await outcome('--session', 'a', '--session', 'priv', '--project', machine.project('diary'))).toEqual({
    private: 0,
  });
});

test.skipIf(!onLinux)('with Desktop running, a transfer says to restart it and undo refuses', async () => {
  const machine = switched();
  machine.runDesktop();
  expect((await runJson(machine, ['transfer'])).json).toMatchObject({
    appRunning: true,
    next: expect.stringContaining('Quit Claude Desktop'),
  });
  expect(await runJson(machine, ['undo'])).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('Claude Desktop is running.'),
  });
});

test.skipIf(!onLinux)('a real process is live by its start ticks', async () => {
  const machine = switched();
  const procStart = fs.readFileSync('/proc/self/stat', 'utf8').split(') ').at(-1).split(' ')[19];
  write(path.join(machine.claudeDir, 'sessions', `${process.pid}.json`), {
    sessionId: 'cli-a',
    procStart,
    status: 'idle',
  });
  write(path.join(machine.claudeDir, 'sessions', `${process.ppid}.json`), { sessionId: 'cli-b', procStart: '-1' });
  expect((await runJson(machine, ['list'])).json.liveSessions).toMatchObject([
    { pid: process.pid, sessionId: 'cli-a', status: 'idle' },
  ]);
});

test('the manual names every command and flag', async () => {
  const machine = new Machine();
  const manual = (await run(machine, ['agent-readme'])).stdout;
  const commands = [
    ...(await run(machine, ['--help'])).stdout.split('Commands:')[1].matchAll(/^ {2}(?!help)([a-z-]+)/gm),
  ].map(([, name]) => name);
  expect(commands.length).toBeGreaterThanOrEqual(7);
  for (const command of commands) {
    const flags = (await run(machine, [command, '--help'])).stdout.match(/(?<=^ {2})--[a-z-]+/gm);
    for (const word of [`\`${command}`, ...flags]) expect(manual).toContain(word);
  }
});

describe('errors are one envelope on stderr', () => {
  test.each([
    [[], 6, 'invalid_input'],
    [['nonsense'], 6, 'invalid_input'],
    [['transfer', '--to'], 6, 'invalid_input'],
    [['transfer', '--session', ''], 6, 'invalid_input'],
    [['transfer', '--folder', 'x'], 6, 'invalid_input'],
    [['serve', '--port', 'x'], 6, 'invalid_input'],
    [['sessions', 'zzzz'], 4, 'not_found'],
    [['undo'], 4, 'not_found'],
  ])('%j exits %i', async (args, code, name) => {
    const result = await run(switched(), args);
    expect([result.code, result.stdout]).toEqual([code, '']);
    expect(result.error).toEqual({
      code: name,
      message: expect.any(String),
      detail: expect.any(String),
      remediation: expect.any(String),
    });
  });

  test('no data folder is 4, and no account is 7', async () => {
    const machine = new Machine();
    expect((await run(machine, ['list'])).code).toBe(4);
    machine.record(PERSONAL, 'a');
    expect(
      (await run(machine, ['list'], { env: { CLAUDE_SESSIONS_DATA_DIR: path.join(machine.home, 'none') } })).code,
    ).toBe(4);
    const result = await run(machine, ['transfer']);
    expect([result.code, result.error.code, result.error.remediation]).toEqual([
      7,
      'no_account',
      expect.stringContaining('--to'),
    ]);
  });
});

describe.skipIf(process.platform === 'win32')('without permission', () => {
  async function withMode(dir, mode, work) {
    fs.chmodSync(dir, mode);
    return work().finally(() => fs.chmodSync(dir, 0o700));
  }

  test('a read-only destination is named, with the remedy, and nothing changes', async () => {
    const machine = switched();
    const before = machine.snapshot();
    const result = await withMode(machine.dir(WORK), 0o500, () => runJson(machine, ['transfer'], { plainUser: true }));
    expect(result.code).toBe(1);
    expect(result.json).toMatchObject({
      status: 'partial',
      transferred: [],
      failed: [{ id: 'local_a' }, { id: 'local_b' }],
    });
    expect(result.error).toMatchObject({
      message: `Could not write ${machine.file(WORK, 'a')}: permission was denied.`,
      remediation: expect.stringContaining('access'),
    });
    expect(machine.snapshot()).toEqual(before);
  });

  test('an unreadable source is named and the others still list; an unreadable destination is refused', async () => {
    const machine = switched();
    await withMode(machine.dir(PERSONAL), 0, async () => {
      const result = await runJson(machine, ['sessions'], { plainUser: true });
      expect([result.code, result.json.length]).toEqual([0, 1]);
      expect(result.error.notice).toContain(`Could not read ${machine.dir(PERSONAL)}: permission was denied.`);
      expect((await runJson(machine, ['transfer', '--to', PERSONAL], { plainUser: true })).error.message).toContain(
        'Could not read',
      );
    });
  });
});
