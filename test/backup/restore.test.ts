import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { DESKTOP_PROCESS, open, problemOf, transfer, undo } from '../support/backend';
import {
  api,
  claudesFiles,
  FILES_OF_SESSION_A,
  filesBelow,
  fullMachine,
  jsonLines,
  reasons,
  text,
  wipe,
} from '../support/backups';
import { exported, save, shown, writer } from '../support/conversation';
import { Machine, PERSONAL, readJson, T0, turns, WORK, write } from '../support/machine.mjs';

const DAY = 86_400_000;
const transcriptsOf = (machine) => filesBelow(machine.claudeDir, /shop\/[^/]+\.jsonl$/);

async function backedUp(...contents) {
  const machine = new Machine().named();
  machine.record(PERSONAL, 'a');
  let file;
  for (const content of contents) {
    file = machine.transcript('cli-a', content);
    await api(machine).backUp();
  }
  return { machine, file, ...api(machine) };
}

test('after a wipe everything comes back byte for byte with fresh times, once, and can be undone', async () => {
  const machine = fullMachine();
  const all = () =>
    [machine.root, machine.claudeDir].flatMap((dir) =>
      fs.readdirSync(dir, { recursive: true }).map((name) => path.join(dir, name)),
    );
  for (const file of all()) fs.utimesSync(file, 1e9, 1e9);
  const before = claudesFiles(machine);
  const { backUp, restore, preview } = api(machine);
  await backUp();
  wipe(machine);
  // As an automatic backup would, before the user has noticed.
  await backUp();
  await preview();
  expect(fs.existsSync(machine.claudeDir)).toBe(false);
  const { receipt } = await restore();
  expect(claudesFiles(machine)).toEqual(before);
  expect(receipt.counts.done - receipt.otherItems).toBe(4);
  expect(all().filter((file) => fs.statSync(file).mtimeMs < Date.now() - DAY)).toEqual([]);
  expect((await restore()).receipt).toBeNull();
  expect((await undo(machine)).preview.skipped).toEqual([]);
  expect(claudesFiles(machine)).toEqual({ desktop: {}, cli: {} });
});

test('a named session brings its own files and no others', async () => {
  const machine = fullMachine();
  await api(machine).backUp();
  wipe(machine);
  await api(machine).restore({ sessions: ['cli-a'] });
  expect(
    filesBelow(machine.claudeDir)
      .map((file) => path.basename(file))
      .sort(),
  ).toEqual(FILES_OF_SESSION_A);
  expect(filesBelow(machine.root)).toEqual([machine.file(PERSONAL, 'a')]);
  expect((await problemOf(api(machine).restore({ sessions: ['nope'] }))).code).toBe('not_found');
  expect((await problemOf(api(machine).restore({ sessions: ['cli-'] }))).code).toBe('invalid_input');
  expect((await problemOf(api(machine).restore({ backup: '9' }))).code).toBe('not_found');
});

const THREE = turns('1', '2', '3');
const zeroed = THREE.replace(THREE.split('\n')[1], (line) => '\0'.repeat(line.length));

test.each([
  ['is the same', THREE, THREE, 'unchanged'],
  ['has grown', turns('1', '2', '3', '4'), turns('1', '2', '3', '4'), 'grown'],
  ['was saved again with a BOM and CRLF', `\uFEFF${THREE.replaceAll('\n', '\r\n')}`, null, 'unchanged'],
  ['was saved again as UTF-16', Buffer.from(`\uFEFF${THREE}`, 'utf16le'), null, 'unchanged'],
  ['has lost its end', turns('1'), THREE, 'shorter'],
  ['is torn mid-line', THREE.slice(0, -9), THREE, 'shorter'],
  ['is empty', '', THREE, 'shorter'],
  ['has zeros for a line', zeroed, THREE, 'shorter'],
  ['is larger but holds less', turns('1') + jsonLines({ type: 'mode', pad: 'x'.repeat(900) }), THREE, 'shorter'],
])('content decides, not size or time: a transcript that %s', async (_name, onDisk, expected, standing) => {
  const { machine, file, restore, standings } = await backedUp(THREE);
  write(file, onDisk);
  fs.utimesSync(file, standing === 'shorter' ? 4e9 : 1e9, standing === 'shorter' ? 4e9 : 1e9);
  expect(await standings()).toEqual({ local_a: standing });
  const { receipt } = await restore();
  expect([fs.readFileSync(file), transcriptsOf(machine)]).toEqual([Buffer.from(expected ?? onDisk), [file]]);
  if (receipt) await undo(machine);
  expect(fs.readFileSync(file)).toEqual(Buffer.from(onDisk));
});

test.each([
  ['cut short', turns('1')],
  ['zeroed', Buffer.alloc(THREE.length + 50)],
  ['ended in zeros', `${THREE}\0\0\0\0\0`],
])('a transcript that was backed up again once %s comes back whole', async (_name, damaged) => {
  const { machine, file, restore } = await backedUp(THREE, damaged);
  wipe(machine);
  await restore();
  expect([text(file), transcriptsOf(machine)]).toEqual([THREE, [file]]);
});

test('one backup can be restored as it was', async () => {
  const { machine, file, restore } = await backedUp(turns('1'), THREE);
  wipe(machine);
  await restore({ backup: '1' });
  expect(text(file)).toBe(turns('1'));
});

test('a transcript that has diverged comes back once, as a session of its own', async () => {
  const saved = THREE.replaceAll('"uuid"', '"sessionId":"cli-a","uuid"');
  const { machine, file, restore, backUp, standings } = await backedUp(saved);
  write(path.join(machine.claudeDir, 'tasks/cli-a/1.json'), { subject: 'Ship' });
  write(file, turns('1', 'other'));
  await backUp();
  expect(await standings()).toEqual({ local_a: 'diverged' });
  const { preview } = await restore();
  const id = preview.targets[preview.items[0].id].cliSessionId;
  expect(id).toMatch(/^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/);
  expect(text(file)).toBe(turns('1', 'other'));
  expect(text(file.replace('cli-a', id))).toBe(saved.replaceAll('cli-a', id));
  expect(readJson(machine.file(PERSONAL, id))).toMatchObject({
    sessionId: `local_${id}`,
    cliSessionId: id,
    title: 'Session a (from backup)',
  });
  expect(fs.readdirSync(path.join(machine.claudeDir, 'tasks', id))).toEqual(['1.json']);
  expect((await restore()).receipt).toBeNull();
  const before = claudesFiles(machine);
  await backUp();
  wipe(machine);
  await restore();
  expect(claudesFiles(machine)).toEqual(before);
});

test('a transcript that has moved is mended where it is, and never put in a second folder', async () => {
  const { machine, file, restore } = await backedUp(THREE);
  fs.rmSync(file);
  const moved = write(path.join(machine.claudeDir, 'projects/-elsewhere/cli-a.jsonl'), turns('1'));
  await restore();
  expect([text(moved), fs.existsSync(file)]).toEqual([THREE, false]);
});

test('a healthy record stays, and a damaged or unlinked one is replaced once Desktop has quit', async () => {
  const { machine, restore, backUp } = await backedUp(THREE);
  const original = text(machine.file(PERSONAL, 'a'));
  const record = machine.record(PERSONAL, 'a', { title: 'Renamed' });
  expect((await restore()).receipt).toBeNull();
  for (const damage of [Buffer.alloc(99), `\uFEFF${original}`, machine.fields('a', { cliSessionId: undefined })]) {
    write(record, damage);
    await backUp();
    const running = api(machine, { listProcesses: async () => [DESKTOP_PROCESS] });
    expect((await problemOf(running.restore())).message).toBe('Claude Desktop is running.');
    await restore();
    expect(readJson(record)).toEqual(JSON.parse(original));
  }
});

test('into another profile, connectors and grants stay behind', async () => {
  const machine = fullMachine();
  await api(machine).backUp();
  fs.rmSync(machine.dir(PERSONAL), { recursive: true });
  const { preview } = await api(machine).restore({ to: WORK });
  const { remoteMcpServersConfig, permissionMode, title } = readJson(machine.file(WORK, 'a'));
  expect([remoteMcpServersConfig, permissionMode, title]).toEqual([undefined, 'acceptEdits', 'Session a']);
  expect(preview.hazards.map(({ text: words }) => words)).toEqual([
    'Continuing a session will send its messages to Work.',
  ]);
  expect(fs.existsSync(machine.dir(PERSONAL))).toBe(false);
});

test('a copy that the user undid does not come back into that profile', async () => {
  const machine = new Machine().named();
  machine.session(PERSONAL, 'a');
  machine.profile(WORK);
  await transfer(machine, { to: WORK });
  await api(machine).backUp();
  await undo(machine);
  wipe(machine);
  await api(machine).restore();
  expect(filesBelow(machine.root)).toEqual([machine.file(PERSONAL, 'a')]);
});

test.each([
  ['on disk', false],
  ['that only a backup remembers', true],
])('with a tombstone %s, a session comes back only when named, and then stays back', async (_name, wipes) => {
  const { machine, file, restore, backUp, call } = await backedUp(THREE);
  for (const gone of [file, machine.file(PERSONAL, 'a')]) fs.rmSync(gone);
  for (const id of ['a', 'cli-a']) machine.tombstone(PERSONAL, id);
  if (wipes) {
    await backUp();
    wipe(machine);
    await backUp();
    await call('backup.prune', { keep: 1 });
  }
  expect(reasons((await restore()).preview)).toEqual({ local_a: 'deleted' });
  expect(fs.existsSync(file)).toBe(false);
  await restore({ sessions: ['a'] });
  expect([text(file), fs.readdirSync(machine.dir(PERSONAL))]).toEqual([THREE, ['local_a.json']]);
  await backUp();
  wipe(machine);
  await restore();
  expect([text(file), fs.readdirSync(machine.dir(PERSONAL))]).toEqual([THREE, ['local_a.json']]);
});

test('edited memory stays, a cut-short output is mended, and prompts are merged', async () => {
  const machine = fullMachine();
  const at = (name) => path.join(machine.claudeDir, name);
  const [memory, output, history] = [
    'projects/-code-shop/memory/MEMORY.md',
    'projects/-code-shop/cli-a/tool-results/big.txt',
    'history.jsonl',
  ].map(at);
  const [whole, prompts] = [text(output), text(history)];
  await api(machine).backUp();
  write(memory, '- Likes');
  write(output, whole.slice(0, 20));
  const since = `${jsonLines({ display: 'new', timestamp: T0 + 9, sessionId: 'x' })}{"torn`;
  write(history, since);
  await api(machine).restore();
  expect([text(memory), text(output), text(history)]).toEqual(['- Likes', whole, prompts + since]);
});

test('undo leaves a restored session alone once it has been used', async () => {
  const { machine, file, restore } = await backedUp(THREE);
  wipe(machine);
  await restore();
  fs.appendFileSync(file, turns('4'));
  expect(reasons((await undo(machine)).preview)).toEqual({ local_a: 'changed_since' });
  expect(text(file)).toBe(THREE + turns('4'));
});

test('a session that Claude has deleted can be listed, read, searched and exported', async () => {
  const machine = fullMachine();
  const output = path.join(machine.claudeDir, 'projects/-code-shop/talk/tool-results/log.txt');
  const talk = writer()
    .prompt('Why is the zebrafish slow?')
    .agent('Profile it', 'Measure', (agent) => agent.reply('The axolotl cache'), 'Done')
    .tool(
      'Bash',
      { command: 'make' },
      { output: `Full output saved to: ${output}`, details: { persistedOutputPath: output } },
    )
    .reply('Fixed.');
  save(machine, talk);
  write(output, 'every line');
  const read = async () => {
    const { call } = open(machine);
    const hits = async (query) => (await call('search.run', { query, complete: true })).hits;
    const { blocks } = await call('conversation.page', { session: 'talk' });
    const { part, offset, index } = blocks.findLast(({ kind }) => kind === 'tool_result');
    return {
      sessions: (await call('library.sessions')).map(({ id, title, origin }) => [id, title, origin]).sort(),
      shown: await shown(call),
      hits: [await hits('zebrafish'), await hits('axolotl')].map(([hit]) => [hit.session, hit.at.agent]),
      agents: (await call('conversation.outline', { session: 'talk' })).agents.map(({ title }) => title),
      spilled: (await call('conversation.spilled', { session: 'talk', at: { part, offset, index } })).text,
      cleared: await shown(call, 'local_a'),
      task: await shown(call, 'local_task'),
      exported: await exported(call, { sessions: ['talk'], format: 'md' }),
    };
  };
  const before = await read();
  await api(machine).backUp();
  wipe(machine);
  expect(await read()).toEqual(before);
  // Now from the cache.
  expect(await read()).toEqual(before);
  expect(new Set((await api(machine).call('library.sessions')).map(({ transcript }) => transcript))).toEqual(
    new Set(['in_backup']),
  );
  await api(machine).restore();
  expect(await read()).toEqual(before);
});

test('a record whose transcript was swept reads it from the backup', async () => {
  const { machine, file, call } = await backedUp(THREE);
  fs.rmSync(file);
  expect(await call('library.sessions')).toMatchObject([{ id: 'local_a', transcript: 'in_backup', expiresAt: null }]);
  expect(await shown(open(machine).call, 'local_a')).toEqual(['1', '2', '3']);
});

test.each([
  [undefined, 'cli', 30],
  [{ cleanupPeriodDays: 90 }, 'cli', 90],
  [{ cleanupPeriodDays: 0 }, 'cli', null],
  ['{ broken', 'cli', null],
  [{}, 'claude-desktop', null],
  [{ desktopSessionCleanupPeriodDays: 45 }, 'claude-desktop', 45],
])('with settings %j, a transcript by %s expires after %s days', async (settings, entrypoint, days) => {
  const machine = new Machine();
  const file = machine.transcript('one', turns('1').replace('"uuid"', `"entrypoint":"${entrypoint}","uuid"`));
  fs.utimesSync(file, T0 / 1000, T0 / 1000);
  if (settings) write(path.join(machine.claudeDir, 'settings.json'), settings);
  expect((await api(machine).call('library.sessions'))[0].expiresAt).toBe(days && T0 + days * DAY);
});
