import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { Computers, replacedInstallations } from '../../electron/core/model/library/computers';
import { findingsIn } from '../../shared/recover';
import { problemOf } from '../support/backend';
import { api, jsonLines, wipe } from '../support/backups';
import { run, runJson } from '../support/cli.mjs';
import { begin, computer, say, sharedFolder } from '../support/computers';
import { Machine, PERSONAL, T0, write } from '../support/machine.mjs';

async function studioAndLaptop() {
  const folder = sharedFolder();
  const studio = await computer('Studio', folder);
  begin(studio, 'cli-desk', ['d1']);
  studio.record(PERSONAL, 'desk');
  begin(studio, 'term', ['zebra crossing']);
  await studio.backUp();
  const laptop = await computer('Laptop', folder);
  return { folder, studio, laptop };
}

const reasonsOn = async (machine) =>
  Object.fromEntries(
    (await machine.call('library.sessions')).map(({ id, backupOnly }) => [
      id,
      [backupOnly?.kind ?? 'here', backupOnly?.computer?.name].filter(Boolean).join(' '),
    ]),
  );
const diagnose = (machine) => machine.call('recover.diagnose', { complete: true });
const names = async (machine) => (await machine.call('computers.list')).map(({ name }) => name);

test('a session on another computer is readable and searchable, and no loss anywhere', async () => {
  const { laptop } = await studioAndLaptop();
  begin(laptop, 'mine', ['m1']);
  await laptop.backUp();
  expect(await reasonsOn(laptop)).toEqual({ mine: 'here', term: 'elsewhere Studio', local_desk: 'elsewhere Studio' });
  const search = async (filters) =>
    (await laptop.call('search.run', { query: 'zebra', filters, complete: true })).hits.map(({ session }) => session);
  const [, { id: studioId }] = await laptop.call('computers.list');
  expect([await search({ computer: studioId }), await search({ computer: 'this' })]).toEqual([['term'], []]);
  expect(await diagnose(laptop)).toMatchObject({
    groups: [],
    count: 0,
    backupOnly: { sessions: [], isWiped: false },
    otherComputers: [],
    checked: { sessions: 1 },
  });
  expect(await laptop.call('backup.protection')).toMatchObject({ present: 1, protected: 1, inBackupOnly: 0 });
  expect(await laptop.standings()).toEqual({ mine: 'unchanged', term: 'elsewhere', local_desk: 'elsewhere' });
});

test('what the other computer has lost is no longer on it, and is a loss only there', async () => {
  const { studio, laptop } = await studioAndLaptop();
  begin(laptop, 'mine', ['m1']);
  fs.rmSync(studio.fileOf('term'));
  await studio.backUp();
  expect((await reasonsOn(laptop)).term).toBe('lost_elsewhere Studio');
  expect((await laptop.standings()).term).toBe('lost_elsewhere');
  expect((await laptop.call('computers.list'))[1]).toMatchObject({ sessions: 1, lostSessions: 1 });
  expect((await diagnose(laptop)).backupOnly.sessions).toEqual([]);
  expect((await diagnose(studio)).backupOnly.sessions).toEqual(['term']);
});

test('a session that is gone here is a loss only if it had turns that the other computer lacks', async () => {
  const { laptop } = await studioAndLaptop();
  const cwd = laptop.project();
  await laptop.restore({ includeMissing: true, folders: [] });
  say(laptop.fileOf('term'), cwd, 'only on the laptop');
  await laptop.backUp();
  wipe(laptop);
  expect(await reasonsOn(laptop)).toEqual({ term: 'lost', local_desk: 'elsewhere Studio' });
});

test('a copy that the other computer has taken further has not shrunk, but one that was cut here has', async () => {
  const { studio, laptop } = await studioAndLaptop();
  await laptop.restore({ folders: [{ from: studio.project(), to: laptop.project() }] });
  await laptop.backUp();
  say(laptop.fileOf('term'), laptop.project(), 'a', 'b', 'c', 'd');
  await laptop.backUp();
  const kinds = async () =>
    findingsIn(await diagnose(studio)).flatMap(({ kind, section }) => (section === 'recoverable' ? kind : []));
  expect(await kinds()).toEqual([]);
  expect((await studio.standings()).term).toBe('newer_elsewhere');
  await studio.restore({ sessions: ['term'] });
  await studio.backUp();
  const file = studio.fileOf('term');
  fs.writeFileSync(file, `${fs.readFileSync(file, 'utf8').split('\n')[0]}\n`);
  expect(await kinds()).toEqual(['shrunk_transcript']);
  expect((await studio.standings()).term).toBe('shorter');
});

test('with no sessions here, Recover offers each computer, and a restore takes one or all', async () => {
  const { folder, laptop } = await studioAndLaptop();
  const server = await computer('Server', folder);
  begin(server, 'cron', ['c1']);
  await server.backUp();
  const { otherComputers, count } = await diagnose(laptop);
  expect([count, otherComputers]).toMatchObject([
    0,
    [
      { name: 'Studio', sessions: 2 },
      { name: 'Server', sessions: 1 },
    ],
  ]);
  expect((await runJson(laptop, ['doctor'])).json).toMatchObject({ findings: [], otherComputers });
  const offered = async (request) => Object.keys((await laptop.preview(request)).targets).sort();
  expect(await offered({ computer: 'studio' })).toEqual(['local_desk', 'term']);
  expect(await offered({})).toEqual(['cron', 'local_desk', 'term']);
  expect(await problemOf(laptop.preview({ computer: 'Nobody' }))).toMatchObject({ reason: 'unknown_computer' });
});

test('a replaced computer’s sessions are this one’s to recover, until that is taken back or it backs up again', async () => {
  const { folder, studio, laptop } = await studioAndLaptop();
  begin(laptop, 'mine', ['m1']);
  const mark = (replaced) => laptop.call('computers.setReplaced', { computer: 'Studio', replaced });
  const toRecover = async () => (await diagnose(laptop)).backupOnly.sessions.sort();
  await mark(true);
  expect(await toRecover()).toEqual(['local_desk', 'term']);
  await mark(false);
  expect(await toRecover()).toEqual([]);
  await mark(true);
  await laptop.backUp();
  const third = await computer('Third', folder);
  expect(await names(third)).toEqual(['Third', 'Laptop']);
  begin(studio, 'still-in-use', ['s1']);
  await studio.backUp();
  expect(await toRecover()).toEqual([]);
  expect((await laptop.call('computers.list'))[1]).toMatchObject({ name: 'Studio', replaced: 'lapsed', sessions: 3 });
  expect(await names(third)).toEqual(['Third', 'Laptop', 'Studio']);
});

test('a copied data folder is the same computer, until the original backs up again', async () => {
  const { studio } = await studioAndLaptop();
  const copy = new Machine();
  fs.cpSync(studio.dataDir, copy.dataDir, { recursive: true });
  const clone = api(copy);
  expect(await names(clone)).toEqual(['Studio']);
  begin(copy, 'new', ['n1']);
  await clone.backUp();
  expect(await names(clone)).toEqual(['Studio']);
  expect(await reasonsOn(clone)).toEqual({ new: 'here', term: 'lost', local_desk: 'lost' });
  begin(studio, 'twin', ['t1']);
  await studio.backUp();
  expect(await names(clone)).toEqual(['Studio', 'Studio (2)']);
  expect((await reasonsOn(clone)).term).toBe('elsewhere Studio (2)');
});

test('the host name is the name until one is chosen, and a backup with nothing new still carries it', async () => {
  const { studio, laptop } = await studioAndLaptop();
  expect(await names(api(new Machine(), { hostName: 'Kitchen-iMac.local' }))).toEqual(['Kitchen-iMac']);
  expect(await names(api(new Machine(), { hostName: '10.0.0.7' }))).toEqual(['10.0.0.7']);
  expect((await runJson(studio, ['computers', '--name', ' Big <b>Mac '])).json).toMatchObject([
    { name: 'Big <b>Mac', thisComputer: true, sessions: 2, lastBackup: expect.stringMatching(/^\d{4}-.*Z$/) },
  ]);
  expect((await studio.backUp()).unchanged).toBe(true);
  begin(laptop, 'mine', ['m1']);
  expect((await runJson(laptop, ['computers'])).json).toMatchObject([
    { name: 'Laptop', thisComputer: true, sessions: 1, lastBackup: null },
    { name: 'Big <b>Mac', thisComputer: false, sessions: 2 },
  ]);
  await laptop.restore({ sessions: ['term'] });
  const rows = (await runJson(laptop, ['sessions', '--all'])).json;
  expect(Object.fromEntries(rows.map(({ id, computers }) => [id, computers]))).toEqual({
    mine: ['Laptop'],
    term: ['Laptop', 'Big <b>Mac'],
    local_desk: ['Big <b>Mac'],
  });
  for (const name of [' ', 'a\nb', 'x'.repeat(61)])
    expect((await run(laptop, ['computers', '--name', name])).code).toBe(6);
  expect((await run(laptop, ['computers', '--replaced', 'Nobody'])).code).toBe(4);
});

function indexOf(parts) {
  const index = { parts: [], backups: [], versions: [], problems: [] };
  for (const [installation, { place = '', replaces }] of Object.entries(parts)) {
    const dir = path.join('vault', installation);
    const value = { name: installation, replaces };
    index.parts.push({ dir, installation, notes: replaces ? [{ topic: 'computer', key: 'self', value }] : [] });
    index.versions.push({ part: dir, origin: installation, place });
  }
  return index;
}
const here = (replaces = {}) => ({ name: 'Me', installation: 'me', earlier: {}, replaces });

test('a computer on an earlier release is named after its user and system', () => {
  const places = ['/Users/ann/.claude', 'C:\\Users\\bo\\.claude', '/home/cy/.claude', '/srv/claude', '/opt/claude'];
  const { others } = new Computers(indexOf(Object.fromEntries(places.map((place, at) => [at, { place }]))), here());
  expect(others.map(({ name }) => name).sort()).toEqual([
    'Unnamed computer',
    'Unnamed computer (2)',
    'ann’s Mac',
    'bo’s Windows PC',
    'cy’s Linux computer',
  ]);
});

test('replacing a computer takes in those that it replaced, and no claim makes a circle or replaces this one', () => {
  const index = indexOf({ me: {}, a: { replaces: { b: 1, me: 1 } }, b: { replaces: { a: 1 } }, c: {} });
  expect(replacedInstallations(index, here())).toEqual([]);
  expect(replacedInstallations(index, here({ a: 1 }))).toEqual(['a', 'b']);
});

test('Backups and Computers count the same sessions, and each session once', async () => {
  const { laptop } = await studioAndLaptop();
  const [, , swept] = ['mine', 'old', 'cli-swept'].map((id) => begin(laptop, id, [id]));
  laptop.record(PERSONAL, 'swept');
  write(path.join(laptop.claudeDir, 'history.jsonl'), jsonLines({ display: 'Hi', sessionId: 'gone', timestamp: T0 }));
  await laptop.call('storage.offload', { sessions: ['old'] });
  fs.rmSync(swept);
  expect(Object.keys(await laptop.sessions())).toContain('gone');
  expect((await laptop.call('computers.list'))[0]).toMatchObject({
    sessions: 1,
    offloadedSessions: 1,
    lostSessions: 1,
  });
  expect(await laptop.call('backup.protection')).toMatchObject({ present: 1, offloaded: { safe: 1, damaged: 0 } });
});

test('everything in one computer’s backups is only what that computer backed up', async () => {
  const { laptop } = await studioAndLaptop();
  begin(laptop, 'mine', ['m1']);
  await laptop.backUp();
  const listed = async (computer) => (await laptop.call('backup.compare', { computer })).sessions.map(({ id }) => id);
  expect([await listed('this'), (await listed('Studio')).sort()]).toEqual([['mine'], ['local_desk', 'term']]);
});
