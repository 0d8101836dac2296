import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { open } from './backend';
import { Machine, PERSONAL, snapshot, T0, turns, WORK, write } from './machine.mjs';

export const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');
export const text = (file) => fs.readFileSync(file, 'utf8');

/** Each call has a backend of its own, as each command does. */
export const api = (machine, overrides = {}) => {
  const call = (method, input = {}) => open(machine, overrides).call(method, input);
  return {
    call,
    backUp: () => call('backup.create'),
    restore: (request = {}) => call('restore.run', request),
    preview: (request = {}) => call('restore.preview', request),
    standings: async (backup?) =>
      Object.fromEntries((await call('backup.compare', { backup })).sessions.map(({ id, standing }) => [id, standing])),
  };
};

export const reasons = ({ skipped }) => Object.fromEntries(skipped.map(({ id, reason }) => [id, reason]));

export const vaultOf = (machine) => path.join(machine.dataDir, 'vault');

export const filesBelow = (dir, pattern = /./) =>
  fs
    .readdirSync(dir, { recursive: true })
    .map((name) => path.join(dir, name))
    .filter((file) => fs.lstatSync(file).isFile() && pattern.test(file.replaceAll('\\', '/')));

export function wipe(machine) {
  for (const dir of [machine.root, machine.claudeDir]) fs.rmSync(dir, { recursive: true, force: true });
  machine.readyForRestore();
}

export const claudesFiles = (machine) => ({ desktop: snapshot(machine.root), cli: snapshot(machine.claudeDir) });

export const jsonLines = (...objects) => objects.map((object) => `${JSON.stringify(object)}\n`).join('');

/** A transcript whose lines say where it ran. */
export const turnsIn = (cwd, ...uuids) =>
  turns(...uuids).replaceAll('{"type":"user",', `{"type":"user","cwd":${JSON.stringify(cwd)},`);

/** One of every kind of file that a backup holds. */
export function fullMachine() {
  const machine = new Machine().named({ stars: ['local_a'] });
  const cli = (name, content) => write(path.join(machine.claudeDir, name), content);
  const cwd = machine.project();
  machine.record(PERSONAL, 'a', {
    priorCliSessionIds: ['cli-earlier'],
    permissionMode: 'bypassPermissions',
    remoteMcpServersConfig: [{ name: 'crm' }],
  });
  machine.transcript('cli-earlier', turnsIn(cwd, 'e1'));
  machine.transcript('cli-a', turnsIn(cwd, 'a1', 'a2').replace('"uuid"', '"slug":"brave-plan","uuid"'));
  machine.session(WORK, 'b', { isArchived: true });
  write(machine.index(WORK), { v: 1, archived: ['local_b'] });
  machine.tombstone(PERSONAL, 'long-gone');
  write(path.join(machine.dir(PERSONAL), 'scheduled-tasks.json'), { tasks: [] });
  write(path.join(machine.dir(PERSONAL), 'backlog', 'one.json'), { note: 'later' });
  machine.transcript('terminal', turnsIn(cwd, 't1'));
  machine.transcript('empty', '');
  cli('projects/-code-shop/cli-a/subagents/agent-x.jsonl', turns('x1'));
  cli('projects/-code-shop/cli-a/subagents/agent-x.meta.json', { description: 'Look around' });
  cli('projects/-code-shop/cli-a/tool-results/big.txt', 'output\n'.repeat(50));
  cli('projects/-code-shop/agent-old.jsonl', jsonLines({ type: 'user', sessionId: 'terminal', isSidechain: true }));
  cli('projects/-code-shop/memory/MEMORY.md', '- Likes blue\r\n');
  cli('file-history/cli-a/abc@v1', Buffer.from([0, 1, 2, 255]));
  cli('tasks/cli-a/1.json', { subject: 'Ship' });
  cli('plans/brave-plan.md', '# Plan');
  cli('paste-cache/f00d.txt', 'pasted');
  cli(
    'history.jsonl',
    jsonLines(
      {
        display: 'for a',
        timestamp: T0,
        project: cwd,
        sessionId: 'cli-a',
        pastedContents: { 1: { contentHash: 'f00d' } },
      },
      { display: 'for terminal', timestamp: T0 + 1, project: cwd, sessionId: 'terminal' },
    ),
  );
  const cowork = path.join(machine.root, 'local-agent-mode-sessions', PERSONAL);
  write(path.join(cowork, 'local_task.json'), machine.fields('task'));
  write(path.join(cowork, 'local_task/.claude/projects/-task/cli-task.jsonl'), turns('c1'));
  return machine;
}

/** What session `a` of the full machine has in Claude Code's folder, by name. */
export const FILES_OF_SESSION_A = [
  '1.json',
  'abc@v1',
  'agent-x.jsonl',
  'agent-x.meta.json',
  'big.txt',
  'brave-plan.md',
  'cli-a.jsonl',
  'cli-earlier.jsonl',
];
