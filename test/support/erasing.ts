import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { clear } from './accounts';
import { open, transfer } from './backend';
import { api, filesBelow, jsonLines, text } from './backups';
import { runJson } from './cli.mjs';
import { Machine, PERSONAL, readJson, T0, WORK, write } from './machine.mjs';
import { unpacked } from './vault-files';

/** One lower-case word, which the index stores as it is. */
export const SECRET = 'zqxplantedsecretxqz';

/** Every file that holds the text: as it is, as UTF-16, or compressed. */
export function filesHolding(dir, words = SECRET) {
  const holds = (bytes) => bytes.includes(words) || bytes.includes(Buffer.from(words, 'utf16le'));
  return filesBelow(dir)
    .filter((file) => file.includes(words) || holds(unpacked(file)))
    .map((file) => path.relative(dir, file));
}

export const said = (sessionId, uuid, content, more = {}) => ({
  ...{ type: 'user', uuid, parentUuid: null, sessionId, cwd: '/code/shop' },
  ...{ message: { role: 'user', content }, ...more },
});

export const prompt = (sessionId, display, paste = undefined) => ({
  display,
  pastedContents: paste ? { 1: { contentHash: paste } } : {},
  timestamp: T0,
  sessionId,
});

/** The session `doomed` in every kind of file that Claude writes, beside two that must stay. */
export function plantedMachine() {
  const machine = new Machine().named({ stars: ['local_doomed', 'local_keeper'] });
  machine.env.TMPDIR = path.join(machine.home, 'tmp');
  const cli = (name, content = SECRET) => write(path.join(machine.claudeDir, name), content);
  machine.profile(WORK);
  machine.record(PERSONAL, 'doomed', { title: `About ${SECRET}`, priorCliSessionIds: ['cli-first'] });
  machine.transcript('cli-first', jsonLines(said('cli-first', 'f1', `Earlier ${SECRET}`)));
  const result = [{ type: 'tool_result', tool_use_id: 'call', content: `output ${SECRET}` }];
  machine.transcript(
    'cli-doomed',
    jsonLines(said('cli-doomed', 'd1', SECRET, { slug: `plan-${SECRET}` }), said('cli-doomed', 'd2', result)),
  );
  write(`${machine.file(PERSONAL, 'doomed')}.tmp`, SECRET);
  write(machine.file(`${PERSONAL}.superseded.1`, 'doomed'), SECRET);
  write(path.join(machine.dir(PERSONAL), 'imported-staging', 'cli-doomed.jsonl'), SECRET);
  for (const name of ['cli-doomed/tool-results/big.txt', 'cli-doomed.jsonl.pre-import'])
    cli(`projects/-code-shop/${name}`);
  cli('projects/-code-shop/cli-doomed/subagents/agent-x.jsonl', jsonLines(said('cli-doomed', 'x1', SECRET)));
  cli('projects/-code-shop/agent-old.jsonl', jsonLines(said('cli-doomed', 'o1', SECRET, { isSidechain: true })));
  cli('projects/-moved/cli-first.jsonl', jsonLines(said('cli-first', 'f1', SECRET)));
  for (const name of [
    'file-history/cli-doomed/a@v1',
    'tasks/cli-doomed/.lock',
    'session-env/cli-doomed/env',
    'debug/cli-doomed.txt',
  ])
    cli(name);
  for (const name of ['todos/cli-doomed-agent-cli-doomed.json', `plans/plan-${SECRET}.md`, 'paste-cache/0123.txt'])
    cli(name);
  cli('sessions/999999999.json', { sessionId: 'cli-doomed', name: SECRET, startedAt: 1 });
  write(
    path.join(
      machine.env.TMPDIR,
      process.getuid ? `claude-${process.getuid()}` : 'claude',
      '-code-shop/cli-doomed/tasks/out',
    ),
    SECRET,
  );

  machine.record(PERSONAL, 'keeper');
  machine.transcript('cli-keeper', jsonLines(said('cli-keeper', 'k1', 'lasting words', { slug: 'other-plan' })));
  machine.transcript('cli-doomed-too', jsonLines(said('cli-doomed-too', 't1', 'a name that only begins alike')));
  for (const name of [
    'plans/other-plan.md',
    'paste-cache/4567.txt',
    'paste-cache/both.txt',
    'tasks/cli-keeper/1.json',
    'projects/-code-shop/memory/MEMORY.md',
  ])
    cli(name, '"stays"');
  const kept = [prompt('cli-keeper', 'about "cli-doomed"', '4567'), prompt('cli-keeper', 'again', 'both')];
  const history = cli(
    'history.jsonl',
    jsonLines(kept[0], prompt('cli-doomed', SECRET, '0123'), prompt('cli-first', SECRET, 'both'), kept[1]),
  );
  return { machine, history, keptHistory: jsonLines(...kept) };
}

export async function erase(machine, sessions, overrides = {}) {
  const { call } = open(machine, { env: { ...machine.env, XDG_CONFIG_HOME: `${machine.root}/..` }, ...overrides });
  const preview = await call('erase.preview', { sessions });
  return { preview, erasure: await call('erase.run', { planId: preview.planId, confirmation: 'erase' }) };
}

export const idsListed = async (machine) => (await open(machine).call('library.sessions')).map(({ id }) => id).sort();

export async function expectSoundVault(machine) {
  expect(await api(machine).call('backup.verify')).toMatchObject({ damaged: [], problems: [] });
}

/** Puts the session into all that is ours too: backups, undo copies, a launch and the index. */
export async function livedIn() {
  const planted = plantedMachine();
  const { machine, history } = planted;
  const { backUp, restore } = api(machine);
  await backUp();
  await transfer(machine, { to: WORK });
  clear(machine, PERSONAL, 'doomed', 'cli-last');
  machine.transcript('cli-last', jsonLines(said('cli-last', 'l1', SECRET)));
  await transfer(machine, { to: WORK, update: true });
  const whole = text(history) + jsonLines(prompt('cli-last', SECRET));
  write(history, whole);
  await backUp();
  // A restore replaces the prompt history, and keeps the one that it replaced.
  write(history, jsonLines(prompt('cli-last', SECRET)));
  fs.rmSync(path.join(machine.claudeDir, 'plans'), { recursive: true });
  await restore();
  await backUp();
  const launch = readJson(new URL('../fixtures/v1/own/launches/20260301120000000-ab12/launch.json', import.meta.url));
  for (const [id, fields] of Object.entries({ own: { sessionId: 'cli-doomed' }, fork: { resumes: 'cli-doomed' } })) {
    write(path.join(machine.dataDir, 'launches', id, 'launch.json'), { ...launch, id, title: SECRET, ...fields });
    write(path.join(machine.dataDir, 'launches', id, 'pane.log'), SECRET);
  }
  write(path.join(machine.dataDir, 'launches', 'other', 'launch.json'), { ...launch, id: 'other' });
  await runJson(machine, ['search', SECRET]);
  return planted;
}
