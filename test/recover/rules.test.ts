import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { DESKTOP_PROCESS, open, problemOf, transfer, undo } from '../support/backend';
import { withClaude } from '../support/claude.mjs';
import { runJson } from '../support/cli.mjs';
import { CLIENT, Machine, PERSONAL, readJson, snapshot, T0, WORK, write } from '../support/machine.mjs';
import { diagnose, fix, healthyMachine, sidebar, talk, transcriptsOf } from '../support/recovery';
import { kindsOf, text } from './helpers';

const wipeDesktop = (machine) => fs.rmSync(machine.root, { recursive: true });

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

describe('after a reinstall', () => {
  test('sessions return to the profiles they were seen in, and deleted ones stay deleted', async () => {
    const { machine } = healthyMachine();
    for (const name of ['mine', 'undone', 'binned']) talk(machine, `cli-${name}`);
    for (const name of ['mine', 'undone']) machine.record(PERSONAL, name);
    machine.tombstone(WORK, 'cli-binned');
    await transfer(machine, { sessions: ['undone'] });
    await undo(machine);
    await diagnose(machine);
    wipeDesktop(machine);
    machine.signIn(CLIENT);
    await fix(machine);
    const listed = (profile) => sidebar(machine, profile).map(({ sessionId }) => sessionId);
    expect([WORK, PERSONAL, CLIENT].map(listed)).toEqual([['local_a', 'local_b'], ['local_mine', 'local_undone'], []]);
    expect(kindsOf(await diagnose(machine, { only: ['deleted', 'missing_record'] }))).toEqual(['deleted cli-binned']);
  });

  test('with no memory, they go by project, and earlier transcripts make no second row', async () => {
    const machine = new Machine().named();
    const [shop, blog] = [machine.project(), machine.project('blog')];
    const { t, file } = talk(machine, 'old');
    write(
      file.replace('old.jsonl', 'new.jsonl'),
      t.prompt('More').note({ type: 'custom-title', customTitle: 'My name' }).toString(),
    );
    const cwd = machine.project('blog/.claude/worktrees/w');
    talk(machine, 'first', { cwd });
    talk(machine, 'cleared', { cwd, startedAt: T0 + 3_600_000 });
    for (const profile of [WORK, PERSONAL]) machine.profile(profile);
    expect((await diagnose(machine)).map(({ mode, choice }) => [mode, choice.suggestion])).toEqual(
      Array(2).fill(['choice', null]),
    );
    expect((await fix(machine)).receipt).toBeNull();
    await fix(machine, { assign: { [shop]: WORK, [blog]: PERSONAL } });
    expect(sidebar(machine)).toMatchObject([
      { cliSessionId: 'new', priorCliSessionIds: ['old'], title: 'My name', titleSource: 'user' },
    ]);
    expect(sidebar(machine, PERSONAL)).toMatchObject([
      {
        cliSessionId: 'cleared',
        priorCliSessionIds: ['first'],
        title: 'First of first',
        cwd,
        originCwd: blog,
        createdAt: T0,
      },
    ]);
  });

  test('an old disk gives the real records back, and is left as it was', async () => {
    const { machine, record } = healthyMachine();
    const [original, lookIn] = [text(record), path.join(machine.home, 'Time Machine')];
    fs.cpSync(machine.root, path.join(lookIn, 'Claude'), { recursive: true });
    write(
      path.join(lookIn, '.claude/projects/-x/swept.jsonl'),
      talk(new Machine(), 'swept', { entrypoint: 'cli', cwd: machine.project() }).t.toString(),
    );
    const before = snapshot(lookIn);
    wipeDesktop(machine);
    machine.signIn(WORK);
    await fix(machine, { lookIn });
    expect([text(record), transcriptsOf(machine, 'swept').length]).toEqual([original, 0]);
    await fix(machine, { lookIn, only: ['missing_transcript'] });
    expect([transcriptsOf(machine, 'swept').length, snapshot(lookIn)]).toEqual([1, before]);
  });

  test('undo leaves what came from an old disk while that disk is unplugged', async () => {
    const { machine, file } = healthyMachine();
    const [original, lookIn] = [text(file), path.join(machine.home, 'Old disk')];
    write(path.join(lookIn, '.claude/projects/-x', path.basename(file)), original);
    fs.rmSync(file);
    await fix(machine, { lookIn });
    fs.renameSync(lookIn, `${lookIn} unplugged`);
    expect((await undo(machine)).preview.skipped).toMatchObject([{ reason: 'source_gone', file }]);
    expect(text(file)).toBe(original);
    fs.renameSync(`${lookIn} unplugged`, lookIn);
    await undo(machine);
    expect(fs.existsSync(file)).toBe(false);
  });

  test('a project that is kept out of a profile raises no finding there', async () => {
    const { machine, record } = healthyMachine();
    await diagnose(machine);
    fs.rmSync(record);
    machine.settings({ exclusions: [{ project: machine.project(), profile: WORK }] });
    expect(await diagnose(machine)).toEqual([]);
  });

  test('nor does its worktree in another place, whose record an old disk has', async () => {
    const machine = new Machine().signIn(WORK);
    const [cwd, lookIn] = [machine.project('elsewhere'), path.join(machine.home, 'Old disk')];
    talk(machine, 'cli-a', { cwd });
    const record = machine.record(WORK, 'a', { cwd, originCwd: machine.project() });
    fs.cpSync(machine.root, path.join(lookIn, 'Claude'), { recursive: true });
    await diagnose(machine);
    fs.rmSync(record);
    expect(kindsOf(await diagnose(machine, { lookIn }))).toEqual(['missing_record local_a']);
    machine.settings({ exclusions: [{ project: machine.project(), profile: WORK }] });
    expect(await diagnose(machine, { lookIn })).toEqual([]);
  });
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

describe('a moved project', () => {
  function moved() {
    const machine = new Machine();
    const from = machine.project('old');
    write(
      path.join(from, '.git', 'config'),
      '[remote "origin"]\n\turl = https://me:secret@host.example/acme/shop.git\n',
    );
    const { file, t } = talk(machine, 'cli-a', { cwd: from });
    const output = write(path.join(file.replace('.jsonl', ''), 'tool-results', 'o.txt'), 'Output');
    write(
      file,
      t.tool('Bash', {}, { output: `saved to: ${output}`, details: { persistedOutputPath: output } }).toString(),
    );
    talk(machine, 'typed', { cwd: from, entrypoint: 'cli' });
    write(path.join(path.dirname(file), 'memory', 'MEMORY.md'), 'Old notes');
    for (const profile of [WORK, PERSONAL]) machine.record(profile, 'a', { cwd: from });
    return { machine, from, oldDir: path.dirname(file) };
  }

  test('is suggested by its remote before its name, and no credential is kept', async () => {
    const { machine, from } = moved();
    await diagnose(machine);
    const [renamed, namesake] = [path.join(machine.project('clients'), 'renamed'), machine.project('other/old')];
    fs.renameSync(from, renamed);
    const findings = await diagnose(machine);
    expect(findings.map(({ choice }) => choice.candidates.map(({ id }) => id))).toEqual(
      Array(2).fill([renamed, namesake]),
    );
    expect(text(path.join(machine.dataDir, 'seen.json'))).not.toMatch(/secret|acme|code/);
  });

  test('is re-pointed whole: every record, terminal sessions, outputs and memory', async () => {
    const { machine, from, oldDir } = moved();
    const to = path.join(machine.home, 'code', 'new');
    fs.renameSync(from, to);
    const newDir = path.dirname(talk(machine, 'since', { cwd: to, entrypoint: 'cli' }).file);
    write(path.join(newDir, 'memory', 'MEMORY.md'), 'New notes');
    const before = machine.snapshot();
    await fix(machine, { folders: [{ from, to }] });
    expect([fs.existsSync(oldDir), sidebar(machine)[0].cwd, sidebar(machine, PERSONAL)[0].cwd]).toEqual([
      false,
      to,
      to,
    ]);
    const files = [
      'cli-a.jsonl',
      'typed.jsonl',
      'cli-a/tool-results/o.txt',
      'memory/MEMORY.md',
      'memory/MEMORY.before-move.md',
    ];
    const [transcript, typed, ...rest] = files.map((name) => text(path.join(newDir, name)));
    expect(rest).toEqual(['Output', 'New notes', 'Old notes']);
    expect([from, oldDir].filter((old) => (transcript + typed).includes(JSON.stringify(old).slice(1, -1)))).toEqual([]);
    await undo(machine);
    expect(machine.snapshot()).toEqual(before);
  });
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

describe('with the real CLI', () => {
  test('turns that it forgets after a dangling parent are recalled after our repair', async () => {
    const machine = new Machine();
    const { turn, recall, transcriptOf } = await withClaude(machine);
    const { session_id: id } = await turn('CODEWORD_early');
    await turn('CODEWORD_late', { resume: id });
    // The first reply is lost and the first turn is old: the CLI bridges a gap of a few seconds by itself.
    const lines = text(transcriptOf(id))
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const lost = lines.findIndex(({ type }) => type === 'assistant');
    const damaged = lines.flatMap((line, at) => {
      const kept = JSON.stringify({
        ...line,
        ...(at < lost && line.timestamp && { timestamp: new Date(T0).toISOString() }),
      });
      return at === lost
        ? '\0'.repeat(200)
        : line.type === 'assistant'
          ? kept.replaceAll('CODEWORD_early', 'that')
          : kept;
    });
    write(transcriptOf(id), `${damaged.join('\n')}\n`);
    expect(await recall(id)).toBe('I recall: CODEWORD_late.');
    expect((await runJson(machine, ['doctor', '--fix'])).json).toMatchObject({
      fixed: [{ kind: 'damaged_transcript' }],
      remaining: [],
    });
    expect(await recall(id)).toBe('I recall: CODEWORD_early, CODEWORD_late.');
  });

  test('a re-pointed session is the one that its new folder continues', async () => {
    const machine = new Machine();
    const { turn } = await withClaude(machine);
    const [from, to] = [machine.project('old'), path.join(machine.home, 'code', 'new place')];
    const { session_id: id } = await turn('CODEWORD_moved', { cwd: from });
    machine.record(WORK, 'a', { cliSessionId: id, cwd: from });
    fs.renameSync(from, to);
    await runJson(machine, ['doctor', '--fix', '--folder', `${from}=${to}`]);
    expect(await turn('Again', { cwd: to, flags: ['--continue'] })).toMatchObject({
      session_id: id,
      result: 'I recall: CODEWORD_moved.',
    });
    expect([(await runJson(machine, ['ask', 'local_a', 'More'])).json.result, sidebar(machine).length]).toEqual([
      'I recall: CODEWORD_moved.',
      1,
    ]);
  });

  test('its fork of a Desktop session is no lost session', async () => {
    const machine = new Machine();
    const { turn } = await withClaude(machine);
    const { session_id: id } = await turn('Hello', { env: { CLAUDE_CODE_ENTRYPOINT: 'claude-desktop' } });
    machine.profile(WORK);
    expect(kindsOf(await diagnose(machine))).toEqual([`missing_record ${id}`]);
    machine.record(WORK, 'a', { cliSessionId: id });
    await turn('Forked', { resume: id, flags: ['--fork-session'] });
    expect(await diagnose(machine)).toEqual([]);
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
