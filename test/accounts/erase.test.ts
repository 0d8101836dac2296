import fs from 'node:fs';
import path from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, test } from 'vitest';
import { clear, MIRROR, namesIn } from '../support/accounts';
import { open, problemOf, transfer, undo } from '../support/backend';
import { api, claudesFiles, jsonLines, text, wipe } from '../support/backups';
import { run, runJson } from '../support/cli.mjs';
import {
  erase,
  expectSoundVault,
  filesHolding,
  idsListed,
  livedIn,
  plantedMachine,
  prompt,
  SECRET,
  said,
} from '../support/erasing';
import { Machine, PERSONAL, readJson, snapshot, WORK, write } from '../support/machine.mjs';

test('after an erase the planted text is in no file, every other session is intact, and the backups verify', async () => {
  const { machine, history, keptHistory } = await livedIn();
  const holders = filesHolding(machine.home);
  for (const place of ['cache', 'journal.*kept', 'receipt', 'launches', 'vault.*pack', 'vault.*catalog', '^tmp'])
    expect(holders.join('\n')).toMatch(new RegExp(place, 'm'));
  const before = snapshot(machine.home);

  const dry = (await runJson(machine, ['erase', 'doomed'])).json;
  expect(dry).toMatchObject({ dryRun: true, receipt: null, sessions: [{ id: 'local_doomed' }], related: [] });
  expect(dry.outOfReach.join()).toMatch(/exported.*Other computers.*Anthropic’s servers/);
  expect(filesHolding(machine.home)).toEqual(holders);

  expect((await runJson(machine, ['erase', 'doomed', '--yes'])).json.receipt).toMatch(/^erase-/);
  expect(filesHolding(machine.home)).toEqual([]);

  // Outside the vault, the index and our lists of ids, exactly the previewed files have changed.
  const after = snapshot(machine.home);
  const isCompared = (name) => !/own-data.(vault|cache|erased|locks|settings|seen)/.test(name);
  const changed = [...new Set([...Object.keys(before), ...Object.keys(after)])].filter(
    (name) => before[name] !== after[name] && ![before[name], after[name]].includes('not a file'),
  );
  const previewed = dry.files
    .filter(({ kind }) => kind !== 'backup')
    .map((file) => path.relative(machine.home, file.path));
  expect(changed.filter(isCompared).sort()).toEqual(previewed.filter(isCompared).sort());
  expect(changed.join('\n')).not.toMatch(/keeper|other|doomed-too|MEMORY|both|4567/);
  expect(text(history)).toBe(keptHistory);
  for (const profile of [PERSONAL, WORK])
    expect(
      fs
        .readdirSync(machine.dir(profile))
        .filter((name) => /^(local|deleted)_/.test(name))
        .sort(),
    ).toEqual([...['cli-doomed', 'cli-first', 'cli-last', 'doomed'].map((id) => `deleted_${id}`), 'local_keeper.json']);
  expect(readJson(path.join(machine.dataDir, 'settings.json')).stars).toEqual(['local_keeper']);
  expect(await idsListed(machine)).toEqual(['cli-doomed-too', 'local_keeper']);

  // Prose is indexed in threes, which no search of the bytes would find.
  const index = new DatabaseSync(path.join(machine.dataDir, 'cache', 'index-v3.sqlite'));
  const terms = index.prepare("SELECT term FROM prose_terms WHERE term IN ('zqx', 'ast')").all();
  index.close();
  expect(terms.map(({ term }) => term)).toEqual(['ast']);
  expect((await runJson(machine, ['search', 'lasting'])).json.total).toBe(1);

  expect((await run(machine, ['backup', 'verify'])).code).toBe(0);
  const { cli } = claudesFiles(machine);
  await api(machine).call('backup.prune', { keep: 1 });
  wipe(machine);
  await api(machine).restore();
  const filesOf = (all) => Object.entries(all).filter(([, hash]) => hash !== 'not a file');
  expect(filesOf(claudesFiles(machine).cli)).toEqual(filesOf(cli));
  expect([namesIn(machine, WORK), filesHolding(machine.home)]).toEqual([['keeper'], []]);
});

test('Changes keeps the change without the title, and its other sessions can still be undone', async () => {
  const { machine } = plantedMachine();
  const { receipt } = await transfer(machine, { to: WORK });
  await erase(machine, ['doomed']);
  const { items } = await open(machine).call('history.receipt', { receipt: receipt.id });
  expect(items.map(({ title }) => title).sort()).toEqual(['Erased session', 'Session keeper']);
  expect((await undo(machine)).preview).toMatchObject({ items: [{ id: 'local_keeper' }], skipped: [] });
  expect((await runJson(machine, ['history'])).json.map(({ kind, canUndo }) => [kind, canUndo])).toEqual([
    ['undo', false],
    ['erase', false],
    ['transfer', false],
  ]);
});

test('forks and claimants are offered and stay, with what they need, until they are named', async () => {
  const { machine } = plantedMachine();
  const plan = path.join(machine.claudeDir, 'plans', `plan-${SECRET}.md`);
  const fork = jsonLines(said('fork', 'd1', SECRET, { slug: `plan-${SECRET}` }), said('fork', 'own', 'more'));
  const forkFile = write(path.join(machine.claudeDir, 'projects', '-elsewhere', 'fork.jsonl'), fork);
  machine.session(WORK, 'claimant', { priorCliSessionIds: ['cli-first'] });
  await api(machine).backUp();
  expect((await problemOf(erase(machine, ['cli-first']))).code).toBe('invalid_input');
  const twin = `${machine.home}-twin`;
  fs.cpSync(machine.home, twin, { recursive: true });

  const { preview } = await erase(machine, ['doomed']);
  expect(preview.related.map(({ id, shares }) => [id, shares])).toEqual([
    ['local_claimant', 'transcript'],
    ['fork', 'messages'],
  ]);
  const first = path.join(machine.claudeDir, 'projects', '-code-shop', 'cli-first.jsonl');
  expect([text(forkFile), text(plan), text(first)]).toEqual([fork, SECRET, expect.stringContaining('Earlier')]);
  expect(fs.existsSync(path.join(machine.dir(PERSONAL), 'deleted_cli-first'))).toBe(false);

  fs.rmSync(machine.home, { recursive: true });
  fs.renameSync(twin, machine.home);
  expect((await runJson(machine, ['erase', 'doomed', '--related', '--yes'])).json.sessions).toHaveLength(3);
  expect(filesHolding(machine.home)).toEqual([]);
});

test('a fork made after a compaction names its parent', async () => {
  const machine = new Machine();
  const boundary = { type: 'system', subtype: 'compact_boundary', uuid: 'boundary', parentUuid: null };
  const early = ['1', '2', '3', '4', '5', '6'].map((uuid) => said('parent', uuid, 'early'));
  machine.transcript('parent', jsonLines(...early, boundary, said('parent', 'late', 'late')));
  machine.transcript('child', jsonLines(boundary, said('child', 'late', 'late')));
  for (const [one, other] of [
    ['parent', 'child'],
    ['child', 'parent'],
  ])
    expect((await open(machine).call('erase.preview', { sessions: [one] })).related).toMatchObject([{ id: other }]);
});

test('erasing one of two versions that were both kept leaves the other, whatever the backups remember', async () => {
  const machine = new Machine().named({ rules: MIRROR });
  for (const profile of [PERSONAL, WORK]) machine.session(profile, 'a');
  clear(machine, PERSONAL, 'a', 'at-home');
  clear(machine, WORK, 'a', 'at-work');
  machine.transcript('at-work', jsonLines(said('at-work', 'w', SECRET)));
  await api(machine).backUp();
  await open(machine).call('rule.keepBoth', MIRROR[0]);
  await erase(machine, ['at-work']);
  expect([namesIn(machine, PERSONAL), namesIn(machine, WORK), filesHolding(machine.home)]).toEqual([['a'], ['a'], []]);
  expect(fs.readdirSync(path.join(machine.claudeDir, 'projects', '-code-shop')).sort()).toEqual([
    'at-home.jsonl',
    'cli-a.jsonl',
  ]);
});

test('on real transcripts, an erase takes one session’s files and lines and no other’s', async (context) => {
  const samples = path.join(process.env.TRANSCRIPT_SAMPLES ?? '', 'cli-2.1');
  context.skip(!process.env.TRANSCRIPT_SAMPLES);
  const machine = new Machine();
  fs.cpSync(samples, machine.claudeDir, { recursive: true });
  await api(machine).backUp();
  const listed = await idsListed(machine);
  const pasted = text(path.join(machine.claudeDir, 'history.jsonl'))
    .split('\n')
    .find((line) => line.includes('contentHash'));
  const { sessionId } = JSON.parse(pasted);
  const { preview } = await erase(machine, [sessionId]);
  expect(preview.related.map(({ shares }) => shares)).toContain('messages');
  expect(await idsListed(machine)).toEqual(listed.filter((id) => id !== sessionId));
  expect(
    Object.keys(snapshot(machine.claudeDir)).filter(
      (name) => name.includes(sessionId) || (name.endsWith('.txt') && name.includes('paste-cache')),
    ),
  ).toEqual([]);
  expect(text(path.join(machine.claudeDir, 'history.jsonl'))).not.toContain(sessionId);
  await expectSoundVault(machine);
});

test('what a repair has kept is erased, and Recover offers nothing of the session afterwards', async () => {
  const machine = new Machine().signIn(PERSONAL);
  machine.session(PERSONAL, 'keeper');
  machine.transcript('cli-a', jsonLines(said('cli-a', 'a1', SECRET)));
  write(machine.file(PERSONAL, 'a'), `\ufeff${JSON.stringify(machine.fields('a', { title: SECRET }))}`);
  await runJson(machine, ['doctor', '--fix']);
  expect(filesHolding(machine.dataDir).join()).toContain('kept');
  await erase(machine, ['local_a']);
  expect(filesHolding(machine.home)).toEqual([]);
  const { findings } = (await runJson(machine, ['doctor'])).json;
  expect(findings.filter(({ id }) => id !== 'local_keeper')).toEqual([]);
});

test('a Cowork task goes with its folder', async () => {
  const machine = new Machine();
  const dir = path.join(machine.root, 'local-agent-mode-sessions', PERSONAL);
  for (const [name, words] of [
    ['task', SECRET],
    ['other', 'stays'],
  ]) {
    write(path.join(dir, `local_${name}.json`), machine.fields(name, { title: words }));
    write(
      path.join(dir, `local_${name}/.claude/projects/-task/cli-${name}.jsonl`),
      jsonLines(said(`cli-${name}`, name, words)),
    );
    write(path.join(dir, `local_${name}/audit.jsonl`), words);
  }
  await api(machine).backUp();
  await runJson(machine, ['search', SECRET]);
  await erase(machine, ['task']);
  expect([filesHolding(machine.home), await idsListed(machine)]).toEqual([[], ['local_other']]);
});

test('ids in a record and links in its folders lead to nothing else', async () => {
  const machine = new Machine();
  machine.session(PERSONAL, 'odd', { priorCliSessionIds: ['memory', '..', '../../code', '.'] });
  const others = ['.claude/projects/-code-shop/memory/MEMORY.md', 'code/shop/main.c'].map((name) =>
    write(path.join(machine.home, name), 'stays'),
  );
  fs.symlinkSync(machine.project(), path.join(machine.claudeDir, 'projects', '-code-shop', 'cli-odd'), 'junction');
  const { preview } = await erase(machine, ['odd']);
  expect([others.map(text), namesIn(machine, PERSONAL)]).toEqual([['stays', 'stays'], []]);
  expect(preview.outOfReach[0]).toContain(machine.project());
});

test.each([
  ['a BOM and CRLF', (lines) => Buffer.from(`\ufeff${lines.replaceAll('\n', '\r\n')}`)],
  ['UTF-16', (lines) => Buffer.from(`\ufeff${lines}`, 'utf16le')],
  ['blank and torn lines', (lines) => Buffer.from(`${lines}\n\n{"display":"cut sh`)],
])('a prompt history with %s keeps every other byte', async (_, encode) => {
  const machine = new Machine();
  machine.transcript('mine', jsonLines(said('mine', 'm', SECRET)));
  const stays = jsonLines(prompt('other', 'größer 日本語'));
  const torn = `{"display":"${SECRET}","sessionId":"mine","timest\n`;
  const history = write(
    path.join(machine.claudeDir, 'history.jsonl'),
    encode(jsonLines(prompt('mine', SECRET)) + stays + torn),
  );
  await api(machine).backUp();
  await erase(machine, ['mine']);
  expect([fs.readFileSync(history), filesHolding(machine.home)]).toEqual([encode(stays), []]);
});

test('with the app open, an erase from the command line leaves nothing in its index or its log', async () => {
  const { machine } = plantedMachine();
  const { call } = open(machine, { watch: true });
  const found = async (query) => (await call('search.run', { query, complete: true })).total;
  expect(await found(SECRET)).toBe(1);
  expect(filesHolding(machine.dataDir).join()).toContain('-wal');
  await runJson(machine, ['erase', 'doomed', '--yes']);
  await expect.poll(async () => (await call('library.sessions')).length).toBe(2);
  expect([await found(SECRET), await found('lasting'), filesHolding(machine.home)]).toEqual([0, 1, []]);
});
