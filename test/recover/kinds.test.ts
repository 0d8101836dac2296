import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { undo } from '../support/backend';
import { PERSONAL, T0, WORK, write } from '../support/machine.mjs';
import { CONNECTORS, diagnose, fix, healthyMachine, sidebar, talk, transcriptsOf } from '../support/recovery';
import { backUp, edit, text, titles } from './helpers';

/** A diagnosis makes the app remember the records that it sees. */
const letAppSee = (machine) => diagnose(machine);
const recordA = (machine) => sidebar(machine).find(({ sessionId }) => sessionId === 'local_a');
const ERASED = { cliSessionId: undefined, transcriptUnavailable: true };

// Each damages a healthy store, and gives what to ask for and what must be true afterwards.
const CASES = {
  'other_profile: under another account': ({ machine }) => {
    talk(machine, 'cli-c');
    machine.record(PERSONAL, 'c', CONNECTORS);
    return {
      request: { only: ['other_profile'] },
      check: () => expect(sidebar(machine)[2]).toEqual(machine.fields('c')),
    };
  },
  'stale_copy: cleared in another profile': ({ machine, t }) => {
    talk(machine, 'cli-a2');
    machine.record(PERSONAL, 'a', {
      cliSessionId: 'cli-a2',
      priorCliSessionIds: ['cli-a'],
      lastActivityAt: t.clock + 1000,
    });
    return {
      request: { only: ['stale_copy'] },
      check: () => expect(recordA(machine)).toMatchObject({ cliSessionId: 'cli-a2', ...CONNECTORS }),
    };
  },
  'missing_record: of unknown origin': ({ machine, record, t }) => {
    fs.rmSync(record);
    const cwd = machine.project();
    const rebuilt = {
      sessionId: 'local_cli-a',
      cliSessionId: 'cli-a',
      cwd,
      originCwd: cwd,
      createdAt: T0,
      lastActivityAt: t.clock,
    };
    const rest = { title: 'First of cli-a', titleSource: 'auto', isArchived: false, permissionMode: 'default' };
    return {
      request: { to: PERSONAL },
      leaves: ['other_profile'],
      check: () => expect(sidebar(machine, PERSONAL)).toEqual([{ ...rebuilt, ...rest }]),
    };
  },
  'missing_record: seen before, so it keeps its id and profile': async ({ machine, record }) => {
    await letAppSee(machine);
    fs.rmSync(record);
    return { request: { to: PERSONAL }, check: () => expect(recordA(machine).title).toBe('First of cli-a') };
  },
  'missing_record: named in Desktop’s log': ({ machine, record }) => {
    machine.log('Mapping internal session local_a to CLI session cli-a');
    fs.rmSync(record);
    return { check: () => expect(recordA(machine).cliSessionId).toBe('cli-a') };
  },
  'missing_record: a backup beats a rebuild': async ({ machine, record }) => {
    const original = text(record);
    await backUp(machine);
    fs.rmSync(record);
    return { check: () => expect(text(record)).toBe(original) };
  },
  'missing_record: only a backup has anything': async ({ machine, record, file }) => {
    const originals = [record, file].map(text);
    await backUp(machine);
    for (const one of [record, file]) fs.rmSync(one);
    return { check: () => expect([record, file].map(text)).toEqual(originals) };
  },
  'stranded_temp: a rename failed': ({ record }) => {
    const original = text(record);
    fs.renameSync(record, `${record}.tmp`);
    return { check: () => expect([text(record), fs.existsSync(`${record}.tmp`)]).toEqual([original, false]) };
  },
  'damaged_record: a byte-order mark': ({ record }) => {
    const original = text(record);
    write(record, `\ufeff${original}`);
    return { check: () => expect(text(record)).toBe(original) };
  },
  'damaged_record: UTF-16': ({ record }) => {
    const original = text(record);
    write(record, Buffer.from(`\ufeff${original}`, 'utf16le'));
    return { check: () => expect(text(record)).toBe(original) };
  },
  'damaged_record: its name differs': ({ machine, record }) => {
    edit(record, { sessionId: 'local_other' });
    return { check: () => expect(recordA(machine)).toMatchObject(CONNECTORS) };
  },
  'damaged_record: renamed by a file manager': ({ machine, record }) => {
    fs.renameSync(record, record.replace('local_a', 'local_a (1)'));
    return { check: () => expect(titles(machine)).toEqual(['Session a', 'Session b']) };
  },
  'damaged_record: over 10 MiB': ({ machine, record }) => {
    edit(record, { enabledMcpTools: 'x'.repeat(11 << 20) });
    return { check: () => expect(recordA(machine).title).toBe('Session a') };
  },
  'damaged_record: zeros, with a healthy copy whose connectors stay behind': ({ machine, record }) => {
    machine.record(PERSONAL, 'a', CONNECTORS);
    write(record, Buffer.alloc(300));
    return { check: () => expect(recordA(machine)).toEqual(machine.fields('a')) };
  },
  'damaged_record: empty, with a backup': async ({ machine, record }) => {
    const original = text(record);
    await backUp(machine);
    write(record, '');
    return { check: () => expect(text(record)).toBe(original) };
  },
  'damaged_record: cut short, and rebuilt under the same id': ({ machine, record }) => {
    write(record, text(record).slice(0, -20));
    return { check: () => expect(recordA(machine)).toMatchObject({ title: 'Session a', cliSessionId: 'cli-a' }) };
  },
  'broken_link: from another copy': ({ machine, record }) => {
    write(machine.file(PERSONAL, 'a'), text(record));
    edit(record, ERASED);
    return { check: () => expect(recordA(machine)).toMatchObject({ cliSessionId: 'cli-a', ...CONNECTORS }) };
  },
  'broken_link: naming nothing, from the log': ({ machine, record }) => {
    machine.log('Mapping internal session local_a to CLI session cli-a');
    edit(record, { cliSessionId: 'nothing' });
    return { check: () => expect(recordA(machine).cliSessionId).toBe('cli-a') };
  },
  'broken_link: a guess by folder and time': ({ machine, record }) => {
    edit(record, ERASED);
    return { request: { only: ['broken_link'] }, check: () => expect(recordA(machine).cliSessionId).toBe('cli-a') };
  },
  'broken_link: only the mark is left': ({ machine, record }) => {
    edit(record, { transcriptUnavailable: true });
    return { check: () => expect(recordA(machine).cliSessionId).toBe('cli-a') };
  },
  'missing_transcript: from a backup, with its side files': async ({ machine, file }) => {
    const side = write(path.join(file.replace('.jsonl', ''), 'tool-results', 'big.txt'), 'Output');
    const original = text(file);
    await backUp(machine);
    for (const one of [file, side]) fs.rmSync(one);
    return { check: () => expect([text(file), text(side)]).toEqual([original, 'Output']) };
  },
  'missing_transcript: from what Desktop left behind, with a fresh mtime': ({ file }) => {
    const original = text(file);
    fs.renameSync(file, `${file}.superseded-17`);
    fs.utimesSync(`${file}.superseded-17`, 1000, 1000);
    return { check: () => expect([text(file), fs.statSync(file).mtimeMs > T0]).toEqual([original, true]) };
  },
  'missing_transcript: from an old disk': ({ machine, file }) => {
    const [original, lookIn] = [text(file), path.join(machine.home, 'old disk')];
    write(path.join(lookIn, 'Users/me/.claude/projects/-elsewhere/cli-a.jsonl'), original);
    fs.rmSync(file);
    return { request: { lookIn }, check: () => expect(text(file)).toBe(original) };
  },
  'shrunk_transcript: cut short': async ({ machine, file }) => {
    const original = text(file);
    await backUp(machine);
    write(file, `${original.split('\n')[0]}\n`);
    return { check: () => expect(text(file)).toBe(original) };
  },
  'shrunk_transcript: overwritten, and the newer turns become a session': async ({ machine, file, t }) => {
    const original = text(file);
    await backUp(machine);
    write(
      file,
      t
        .prompt('Newer')
        .toString()
        .split('\n')
        .at(-2)
        .replace(/"parentUuid":"[^"]+"/, '"parentUuid":null'),
    );
    const check = () => {
      const newer = sidebar(machine).find(({ title }) => title === 'Session a (newer turns)');
      expect([text(file), text(transcriptsOf(machine, newer.cliSessionId)[0])]).toEqual([
        original,
        expect.stringContaining('Newer'),
      ]);
    };
    return { check };
  },
  'damaged_transcript: a line of zeros, mended by appending': ({ file, t }) => {
    const lines = text(file).split('\n');
    const damaged = text(write(file, lines.with(1, '\0'.repeat(lines[1].length)).join('\n').trimEnd()));
    const check = () => {
      expect(text(file).startsWith(`${damaged}\n`)).toBe(true);
      expect(JSON.parse(text(file).slice(damaged.length).trim().split('\n')[0])).toMatchObject({
        uuid: t.lines[1].uuid,
        parentUuid: t.lines[0].uuid,
        isMeta: true,
      });
    };
    return { check };
  },
  'damaged_transcript: a backup beats a mend': async ({ machine, file, t }) => {
    write(file, t.reply('Long. '.repeat(2000)).toString());
    const original = text(file);
    await backUp(machine);
    write(file, original.split('\n').toSpliced(1, 1).join('\n'));
    return { check: () => expect(text(file)).toBe(original) };
  },
  'missing_folder: a worktree was removed': ({ machine }) => {
    const cwd = path.join(machine.project(), '.claude', 'worktrees', 'w');
    const { file } = talk(machine, 'cli-c', { cwd });
    machine.record(WORK, 'c', { cwd, originCwd: machine.project(), worktreePath: cwd, branch: 'claude/w' });
    return {
      check: () =>
        expect([sidebar(machine)[2], fs.existsSync(path.dirname(file))]).toEqual([machine.fields('c'), false]),
    };
  },
  'missing_folder: a project moved': ({ machine }) => {
    const [from, to] = [path.join(machine.home, 'code', 'old'), machine.project('new')];
    talk(machine, 'cli-c', { cwd: from });
    machine.record(WORK, 'c', { cwd: from });
    return {
      request: { folders: [{ from, to }] },
      check: () => expect(sidebar(machine)[2]).toMatchObject({ cwd: to, originCwd: to }),
    };
  },
  'deleted: comes back on request': async ({ machine, record, file }) => {
    await letAppSee(machine);
    fs.rmSync(record);
    const marks = [
      machine.tombstone(WORK, 'a'),
      machine.tombstone(WORK, 'cli-a'),
      write(file.replace('.jsonl', '.desktop-released.json'), {}),
    ];
    return {
      request: { only: ['deleted'] },
      check: () => expect([recordA(machine).cliSessionId, marks.filter(fs.existsSync)]).toEqual(['cli-a', []]),
    };
  },
  'duplicate: two records, one containing the other': ({ machine }) => {
    machine.record(WORK, 'again', { cliSessionId: 'cli-a' });
    return { check: () => expect(titles(machine)).toEqual(['Session a', 'Session b']) };
  },
  'duplicate: two records with earlier transcripts of their own': ({ machine, record }) => {
    edit(record, { priorCliSessionIds: ['one'] });
    machine.record(WORK, 'again', { cliSessionId: 'cli-a', priorCliSessionIds: ['other'] });
    return { check: () => expect(new Set(sidebar(machine).map(({ cliSessionId }) => cliSessionId)).size).toBe(3) };
  },
  'duplicate: one id in two folders, the stray one fuller': ({ machine, file, t }) => {
    machine.transcript('cli-a', t.prompt('Third').toString());
    return { check: () => expect([transcriptsOf(machine, 'cli-a'), text(file)]).toEqual([[file], t.toString()]) };
  },
  'duplicate: one id in two folders, each with turns of its own': ({ machine, file, t }) => {
    const shared = t.toString();
    write(file, t.prompt('Here').toString());
    machine.transcript(
      'cli-a',
      shared + t.prompt('There').toString().split('\n').at(-2).replace(t.lines[4].uuid, t.lines[3].uuid),
    );
    const check = () => {
      const other = sidebar(machine).find(({ title }) => title === 'Session a (other copy)');
      expect([text(file), text(transcriptsOf(machine, other.cliSessionId)[0])]).toEqual([
        expect.stringContaining('Here'),
        expect.stringContaining('There'),
      ]);
    };
    return { check };
  },
  'linked_profile: what it failed to save is rebuilt': ({ machine, record }) => {
    fs.rmSync(record);
    fs.renameSync(machine.dir(WORK), path.join(machine.home, 'synced'));
    fs.symlinkSync(path.join(machine.home, 'synced'), machine.dir(WORK), 'junction');
    const check = () => expect(titles(machine)).toEqual(['Session b', 'First of cli-a']);
    return { request: { only: ['linked_profile'] }, also: ['missing_record'], leaves: ['linked_profile'], check };
  },
  'expiring: the setting is raised': ({ machine }) => {
    const old = Date.now() / 1000 - 27 * 86_400;
    fs.utimesSync(talk(machine, 'typed', { entrypoint: 'cli' }).file, old, old);
    const settings = write(path.join(machine.claudeDir, 'settings.json'), '{\n\t"model": "opus"\n}\n');
    return {
      request: { only: ['expiring'] },
      check: () => expect(text(settings)).toBe('{\n\t"cleanupPeriodDays": 3650,\n\t"model": "opus"\n}\n'),
    };
  },
};

test.each(Object.keys(CASES))('%s', async (name) => {
  const healthy = healthyMachine();
  const { machine } = healthy;
  const { request, check, also = [], leaves = [] } = await CASES[name](healthy);
  const kinds = async () => (await diagnose(machine, { lookIn: request?.lookIn })).map(({ kind }) => kind).sort();
  const damaged = machine.snapshot();
  expect(await kinds()).toEqual([name.split(':')[0], ...also]);
  if (request?.only) expect((await fix(machine)).receipt).toBeNull();

  const { receipt } = await fix(machine, request);
  expect(receipt.items.map(({ outcome, problem }) => problem ?? outcome)).toEqual(receipt.items.map(() => 'done'));
  check();
  sidebar(machine);
  expect(await kinds()).toEqual(leaves);
  expect((await fix(machine, { ...request, to: undefined })).receipt).toBeNull();

  expect((await undo(machine)).preview.skipped).toEqual([]);
  expect(machine.snapshot()).toEqual(damaged);
});
