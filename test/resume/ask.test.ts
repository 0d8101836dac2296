import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { isRunning, standIn, withClaude } from '../support/claude.mjs';
import { BIN, run, runJson, startNode } from '../support/cli.mjs';
import { Machine, PERSONAL, readJson, snapshot, WORK, write } from '../support/machine.mjs';
import { fails, runs } from '../support/mock-api.mjs';

async function setUp() {
  const machine = new Machine();
  const claude = await withClaude(machine);
  const ask = (...args) => run(machine, ['--json', 'ask', ...args], { cwd: machine.project() });
  return { machine, ask, ...claude };
}

describe('with the real CLI', () => {
  test('a three-turn conversation remembers its first turn', async () => {
    const { ask, api } = await setUp();
    const { sessionId } = (await ask('--name', "it's $(x)", '--', '--CODEWORD_one')).json;
    await ask(sessionId.slice(0, 8), 'CODEWORD_two', '--model', 'sonnet');
    expect((await ask('--continue', 'And now?')).json).toMatchObject({
      result: 'I recall: CODEWORD_one, CODEWORD_two.',
      sessionId,
      recovered: false,
    });
    expect(api.requests[1].model).toContain('sonnet');
  });

  test('a session migrated to another installation resumes there with its history', async () => {
    const { machine, ask, turn, transcriptOf } = await setUp();
    const { session_id: id } = await turn('CODEWORD_moved');
    const other = machine.otherInstallation();
    machine.record(PERSONAL, 'one', { cliSessionId: id });
    machine.profile(WORK, other.root);
    expect((await runJson(machine, ['transfer', '--to', WORK])).json.transferred).toHaveLength(1);
    fs.rmSync(transcriptOf(id));
    expect((await ask('local_one', 'CODEWORD_after')).json.result).toBe('I recall: CODEWORD_moved, CODEWORD_after.');
    expect(Object.keys(snapshot(other.claudeDir))).toContain('.claude.json');
  });

  test('a fork leaves the original as it was', async () => {
    const { ask, turn, transcriptOf } = await setUp();
    const { session_id: id } = await turn('CODEWORD_one');
    const [before, forkId] = [fs.readFileSync(transcriptOf(id)), randomUUID()];
    const { json } = await ask(id, 'CODEWORD_fork', '--fork', '--session-id', forkId);
    expect(json).toMatchObject({ result: 'I recall: CODEWORD_one, CODEWORD_fork.', sessionId: forkId });
    expect(fs.readFileSync(transcriptOf(id)).equals(before)).toBe(true);
  });

  test('a dead session is not_found, and --recover starts afresh in its folder', async () => {
    const { machine, ask, transcriptOf } = await setUp();
    const [hollow, cwd] = [randomUUID(), machine.project('elsewhere')];
    machine.record(PERSONAL, 'swept', { cliSessionId: randomUUID(), cwd });
    // Only the CLI can tell that this one is dead.
    machine.record(PERSONAL, 'hollow', { cliSessionId: hollow });
    machine.transcript(hollow, '{"type":"custom-title","customTitle":"x"}\n');
    for (const id of ['swept', 'hollow', randomUUID()]) {
      const { code, error } = await ask(id, 'Hello');
      expect([code, error.code]).toEqual([4, 'not_found']);
      expect((await ask(id, 'CODEWORD_new', '--recover')).json).toMatchObject({
        result: 'I recall: CODEWORD_new.',
        recovered: true,
      });
    }
    expect((await ask('hollow', 'Hello')).error.detail).toContain('No conversation found');
    expect(transcriptOf((await ask('swept', 'Hello', '--recover')).json.sessionId)).toContain('elsewhere');
  });

  test('an API error and a spent budget are failures, whatever the subtype says', async () => {
    const { ask, api } = await setUp();
    api.on('Fail', fails(400, 'Out of cheese'));
    const failed = await ask('Fail');
    expect([failed.code, failed.stdout, failed.error.detail]).toEqual([
      1,
      '',
      expect.stringContaining('Out of cheese'),
    ]);
    expect((await ask('Hello', '--budget', '0.0001')).error.message).toContain('budget');
  });

  test('a tool runs only when allowed, and nothing is kept when asked', async () => {
    const { machine, ask, api } = await setUp();
    const made = path.join(machine.project(), 'made');
    api.on('Make it', runs('touch made'));
    expect((await ask('Make it', '--no-session-persistence')).json.deniedTools).toEqual(['Bash']);
    expect(fs.existsSync(made)).toBe(false);
    await ask('Make it', '--no-session-persistence', '--allowed-tools', 'Bash');
    expect(fs.existsSync(made)).toBe(true);
    expect((await runJson(machine, ['sessions', '--all'])).json).toEqual([]);
  });

  test.skipIf(process.platform === 'win32')('Ctrl+C ends claude and the tool that it is running', async () => {
    const { machine, api } = await setUp();
    const pidFile = path.join(machine.project(), 'pid');
    api.on('Wait', runs('echo $$ > pid; exec sleep 600'));
    const { child, finished } = startNode(machine, [BIN, 'ask', 'Wait', '--allowed-tools', 'Bash'], {
      cwd: machine.project(),
    });
    await expect.poll(() => fs.existsSync(pidFile) && fs.readFileSync(pidFile, 'utf8')).toMatch(/\d\n/);
    child.kill('SIGINT');
    expect((await finished).error.message).toBe('The turn was cancelled.');
    await expect.poll(() => isRunning(readJson(pidFile))).toBe(false);
  });

  test('a folder that is gone is named, and another can be given', async () => {
    const { machine, ask, turn } = await setUp();
    const cwd = machine.project('old');
    const { session_id: id } = await turn('CODEWORD_one', { cwd });
    fs.rmSync(cwd, { recursive: true });
    expect((await ask(id, 'Hello')).error).toMatchObject({
      message: expect.stringContaining(cwd),
      remediation: expect.stringContaining('--cwd'),
    });
    expect((await ask(id, 'Hello', '--cwd', '~/code/shop')).json.result).toBe('I recall: CODEWORD_one.');
  });
});

describe.skipIf(process.platform === 'win32')('with a stand-in', () => {
  const OK = `echo '{"type":"result","subtype":"success","result":"fine"}'`;

  test('a missing flag is left out with a warning', async () => {
    const machine = new Machine();
    standIn(machine, `[ "$1" = --help ] && echo '  --model <m>' && exit; echo "$@" > args; ${OK}`);
    const { json } = await runJson(machine, ['ask', 'Hi', '--model', 'opus', '--name', 'n', '--effort', 'low']);
    expect(json.warnings).toEqual([expect.stringContaining('no --name'), expect.stringContaining('no --effort')]);
    expect(fs.readFileSync(path.join(machine.home, 'args'), 'utf8')).toBe(
      '--print --output-format json --model opus\n',
    );
  });

  test('the account switch is passed only when the user gives it', async () => {
    const machine = new Machine();
    standIn(
      machine,
      `case "$*" in *--allow-account-switch*) ${OK};; *) echo 'Another account: pass --allow-account-switch' >&2; exit 1;; esac`,
    );
    expect((await runJson(machine, ['ask', 'Hi', '--yes'])).error.message).toContain('another account');
    expect((await runJson(machine, ['ask', 'Hi', '--allow-account-switch'])).json.result).toBe('fine');
  });

  test('a crash shows its last words, without a key', async () => {
    const machine = new Machine();
    standIn(machine, 'echo "Bad key sk-ant-api03-secret" >&2; kill -SEGV $$');
    expect((await runJson(machine, ['ask', 'Hi'])).error).toMatchObject({
      message: expect.stringContaining('SIGSEGV'),
      detail: 'Bad key sk-ant-…',
    });
  });

  test('a hang ends at the time limit, even when it ignores the signal', async () => {
    const machine = new Machine();
    standIn(machine, 'trap "" TERM; sleep 600 & echo $! > pid; wait');
    expect((await runJson(machine, ['ask', 'Hi', '--timeout', '1'])).error.message).toContain('within 1 s');
    await expect.poll(() => isRunning(readJson(path.join(machine.home, 'pid')))).toBe(false);
  });

  test('another organisation’s session needs a yes', async () => {
    const machine = new Machine();
    standIn(machine, OK);
    machine.session(PERSONAL, 'mine');
    machine.session(WORK, 'theirs');
    const oauthAccount = {
      accountUuid: 'bbbb2222',
      organizationUuid: 'org-work',
      emailAddress: 'a@example.com',
      organizationName: 'Acme',
    };
    write(path.join(machine.home, '.claude.json'), { oauthAccount });
    expect((await runJson(machine, ['ask', 'theirs', 'Hi'])).code).toBe(0);
    expect((await runJson(machine, ['ask', 'mine', 'Hi', '--fork'])).error.message).toContain(
      'signed in as a@example.com (Acme)',
    );
    expect((await runJson(machine, ['ask', 'mine', 'Hi', '--yes'])).code).toBe(0);

    machine.record(PERSONAL, 'mine', { lastActivityAt: Date.now() });
    const continued = (...flags) => runJson(machine, ['ask', '--continue', 'Hi', '--cwd', machine.project(), ...flags]);
    for (const flags of [[], ['--fork']])
      expect((await continued(...flags)).error?.message).toContain('signed in as a@example.com');
    expect((await continued('--yes')).code).toBe(0);
  });

  test('an id that a session has is not given to a second one, which would leave neither resumable', async () => {
    const [machine, id] = [new Machine(), randomUUID()];
    standIn(machine, OK);
    machine.transcript(id);
    expect((await runJson(machine, ['ask', 'Hi', '--session-id', id])).code).toBe(6);
  });
});
