import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { DESKTOP_PROCESS, problemOf } from '../support/backend';
import { api, claudesFiles, filesBelow, fullMachine, reasons, vaultOf } from '../support/backups';
import { runJson } from '../support/cli.mjs';
import { Machine, T0, turns, WORK, write } from '../support/machine.mjs';
import { inClaudeCode, offload, outcomes, twoSessions, whereabouts } from '../support/offloading';

const DAY_MS = 86_400_000;
const both = { sessions: ['local_a', 'terminal'], includeStarred: ['local_a'] };

test('a session’s records, transcripts and side files go, and no other file; the journal keeps no copy', async () => {
  const machine = fullMachine();
  machine.record(WORK, 'a');
  write(inClaudeCode(machine, 'projects/-code-shop/cli-a/secret.key'), 'backups never take this');
  const before = machine.snapshot();
  const sizes = Object.fromEntries(filesBelow(machine.home).map((file) => [file, fs.statSync(file).size]));
  const { preview } = await api(machine).call('storage.offload', both);
  const after = machine.snapshot();
  const gone = Object.keys(before).filter((name) => !(name in after) && before[name] !== 'not a file');
  expect(gone.map((name) => path.basename(name)).sort()).toEqual([
    '1.json',
    'abc@v1',
    'agent-old.jsonl',
    'agent-x.jsonl',
    'agent-x.meta.json',
    'big.txt',
    'cli-a.jsonl',
    'cli-earlier.jsonl',
    'local_a.json',
    'local_a.json',
    'terminal.jsonl',
  ]);
  expect(before).toMatchObject(after);
  expect(fs.existsSync(inClaudeCode(machine, 'file-history/cli-a'))).toBe(false);
  const freed = gone.reduce((sum, name) => sum + sizes[path.join(machine.home, name)], 0);
  expect(preview.bytes.local_a + preview.bytes.terminal).toBe(freed);
  expect(filesBelow(path.join(machine.dataDir, 'journal')).map((file) => path.basename(file))).toEqual([
    'receipt.jsonl',
  ]);
});

test('the report counts side files, and a shared transcript once', async () => {
  const machine = new Machine();
  const size = (...files) => files.reduce((sum, file) => sum + fs.statSync(file).size, 0);
  const first = size(machine.record(WORK, 'a'), machine.transcript('cli-a'));
  const second = size(
    machine.record(WORK, 'b', { priorCliSessionIds: ['cli-a'] }),
    machine.transcript('cli-b'),
    write(inClaudeCode(machine, 'file-history/cli-b/x@v1'), 'x'.repeat(5000)),
  );
  expect((await api(machine).call('storage.report')).sessions).toMatchObject([
    { id: 'local_b', bytes: second, freeableBytes: second, obstacle: null },
    { id: 'local_a', bytes: first, obstacle: 'shared' },
  ]);
});

test('a transcript that another session uses stays', async () => {
  const machine = new Machine();
  machine.session(WORK, 'a');
  machine.session(WORK, 'b', { priorCliSessionIds: ['cli-a'] });
  const { preview } = await offload(machine, ['local_a', 'local_b']);
  expect(reasons(preview)).toEqual({ local_a: 'shared' });
  expect(await whereabouts(machine)).toEqual({ local_a: 'found', local_b: 'offloaded' });
});

test('by age, what is starred, running, recent, linked or Desktop’s own stays', async () => {
  const machine = fullMachine();
  machine.session(WORK, 'recent', { lastActivityAt: T0 + 50 * DAY_MS });
  machine.session(WORK, 'live');
  write(inClaudeCode(machine, 'sessions/77.json'), { pid: 77, sessionId: 'cli-live', startedAt: T0 });
  machine.record(WORK, 'linked');
  const elsewhere = write(path.join(machine.home, 'elsewhere.jsonl'), turns('l1'));
  fs.symlinkSync(elsewhere, inClaudeCode(machine, 'projects/-code-shop/cli-linked.jsonl'));
  const claude = { pid: 77, name: 'claude', executable: '/bin/claude', commandLine: 'claude', startedAt: T0 };
  const { call } = api(machine, { now: () => T0 + 60 * DAY_MS, listProcesses: async () => [claude] });
  const { preview } = await call('storage.offload', { olderThanDays: 30 });
  expect(preview.items.map(({ id }) => id)).toEqual(['local_b']);
  expect(reasons(preview)).toEqual({
    local_a: 'starred',
    local_live: 'live',
    local_linked: 'linked',
    local_task: 'unsupported',
  });
});

test('checkpoints that are hard links of one another go together', async () => {
  const { machine } = twoSessions();
  const checkpoint = write(inClaudeCode(machine, 'file-history/cli-a/x@v1'), 'code');
  fs.mkdirSync(inClaudeCode(machine, 'file-history/b'));
  fs.linkSync(checkpoint, inClaudeCode(machine, 'file-history/b/x@v1'));
  expect((await offload(machine, ['local_a', 'b'])).receipt.counts.done).toBe(2);
});

test('records wait for Desktop to quit', async () => {
  const { machine } = twoSessions();
  const before = claudesFiles(machine);
  const problem = await problemOf(offload(machine, ['local_a'], { listProcesses: async () => [DESKTOP_PROCESS] }));
  expect(problem.message).toBe('Claude Desktop is running.');
  expect(claudesFiles(machine)).toEqual(before);
});

test('a session that Desktop or Claude Code starts to use at the last moment is put back whole', async () => {
  const { machine, file } = twoSessions();
  const pidFile = inClaudeCode(machine, 'sessions/77.json');
  const claude = { pid: 77, name: 'claude', executable: '/bin/claude', commandLine: 'claude', startedAt: T0 };
  const before = claudesFiles(machine);
  async function listProcesses() {
    if (!fs.existsSync(file)) write(pidFile, { pid: 77, sessionId: 'cli-a', startedAt: T0 });
    return [claude];
  }
  const { receipt } = await offload(machine, ['local_a'], { listProcesses });
  fs.rmSync(path.dirname(pidFile), { recursive: true });
  expect([outcomes(receipt), claudesFiles(machine)]).toEqual([{ local_a: 'failed' }, before]);
});

test('the command shows a dry run, takes a starred session that is named, and needs a choice', async () => {
  const machine = fullMachine();
  const before = machine.snapshot();
  const command = ['backup', 'offload', '--session', 'local_a'];
  const { json: planned } = await runJson(machine, [...command, '--dry-run']);
  expect([planned.receipt, machine.snapshot(), fs.existsSync(vaultOf(machine))]).toEqual([null, before, false]);
  const { json } = await runJson(machine, command);
  expect(json).toMatchObject({ status: 'ok', offloaded: [{ id: 'local_a' }], skipped: [] });
  expect([json.freedBytes, json.offloaded[0].bytes]).toEqual([planned.freedBytes, planned.freedBytes]);
  const rows = (await runJson(machine, ['sessions', '--all'])).json;
  expect(rows.filter(({ offloaded }) => offloaded)).toMatchObject([{ id: 'local_a', inBackupOnly: true }]);
  expect((await runJson(machine, ['backup', 'offload'])).error).toMatchObject({ code: 'invalid_input' });
});
