import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { namesIn } from '../support/accounts';
import { fates, open, preview, problemOf, transfer } from '../support/backend';
import { api, reasons, wipe } from '../support/backups';
import { runJson } from '../support/cli.mjs';
import { CLIENT, Machine, PERSONAL, T0, WORK, write } from '../support/machine.mjs';

function withDiary() {
  const machine = new Machine().signIn(WORK);
  const diary = machine.project('diary');
  machine.named({ exclusions: [{ project: diary, profile: WORK }] });
  machine.session(PERSONAL, 'diary', { cwd: diary });
  machine.session(PERSONAL, 'shop');
  return { machine, diary };
}

test('a transfer leaves out the project, its subfolders, its worktrees and links to it, and no neighbour', async () => {
  const { machine, diary } = withDiary();
  const link = path.join(machine.home, 'shortcut');
  fs.symlinkSync(diary, link, 'junction');
  machine.session(PERSONAL, 'inner', { cwd: machine.project('diary/2026') });
  machine.session(PERSONAL, 'tree', { cwd: machine.project('trees/one'), originCwd: diary });
  machine.session(PERSONAL, 'linked', { cwd: link });
  machine.session(PERSONAL, 'moved', { cwd: '/old/place' });
  machine.session(PERSONAL, 'neighbour', { cwd: machine.project('diary-app') });
  const request = { folders: [{ from: '/old/place', to: diary }], sessions: ['cli-'] };
  expect(fates((await transfer(machine, request)).preview)).toEqual({
    ...Object.fromEntries(['diary', 'inner', 'tree', 'linked', 'moved'].map((id) => [`personal:${id}`, 'excluded'])),
    'personal:shop': 'copy',
    'personal:neighbour': 'copy',
  });
  expect(namesIn(machine, WORK)).toEqual(['neighbour', 'shop']);
  expect(fates(await preview(machine, { to: CLIENT, create: true, sessions: ['diary'] }))).toEqual({
    'personal:diary': 'copy',
  });
});

test('an excluded session raises no count, and a copy that is already there stays and gets no update', async () => {
  const { machine, diary } = withDiary();
  expect((await open(machine).call('library.overview')).missingHere).toBe(1);
  machine.record(WORK, 'diary', { cwd: diary, lastActivityAt: T0 - 1 });
  expect((await preview(machine, { update: true, sessions: ['diary'] })).items).toEqual([]);
  expect(await open(machine).call('exclusion.list')).toEqual([
    {
      project: diary,
      profile: WORK,
      profileName: 'Work',
      alreadyThere: 1,
      formerPaths: [],
      hasVanished: false,
      missingFolders: [],
    },
  ]);
});

test('an exclusion holds although another setting is damaged', async () => {
  const { machine, diary } = withDiary();
  machine.settings({ theme: 7, exclusions: [{ project: diary, profile: WORK }] });
  expect(fates(await preview(machine))).toEqual({ 'personal:diary': 'excluded', 'personal:shop': 'copy' });
});

test('an exclusion that is saved after the review still counts', async () => {
  const { machine } = withDiary();
  const { call, applyAll } = open(machine);
  const reviewed = await call('transfer.preview', {});
  await open(machine).call('exclusion.add', { project: machine.project(), profile: 'bbbb' });
  expect(await applyAll(reviewed)).toEqual({ receipt: null, outdated: [{ id: 'local_shop', title: 'Session shop' }] });
});

test('a restore lists it in no excluded profile, also when it is named', async () => {
  const { machine, diary } = withDiary();
  machine.record(WORK, 'diary', { cwd: diary });
  const { backUp, restore, standings } = api(machine);
  await backUp();
  fs.rmSync(machine.file(WORK, 'diary'));
  expect((await standings()).local_diary).toBe('unchanged');
  expect(reasons((await restore({ to: WORK, sessions: ['diary'] })).preview)).toEqual({ local_diary: 'excluded' });
  wipe(machine);
  await restore();
  expect([namesIn(machine, PERSONAL), fs.existsSync(machine.file(WORK, 'diary'))]).toEqual([['diary', 'shop'], false]);
});

test('Resume neither imports it into that profile nor sends it to that login, whatever was agreed', async () => {
  const { machine, diary } = withDiary();
  const [accountUuid, organizationUuid] = WORK.split('/');
  write(path.join(machine.home, '.claude.json'), { oauthAccount: { accountUuid, organizationUuid } });
  const opened = [];
  const launcher = { findProgram: async () => null, openLink: async (url) => void opened.push(url) };
  const { call } = open(machine, { launcher });
  const agreed = ['import', 'other_organisation'];
  const start = async (request) => (await call('resume.start', { agreed, waitSeconds: 0.01, ...request })).obstacle;
  for (const way of ['desktop', 'terminal', 'command'])
    expect(await start({ session: 'diary', way })).toMatchObject({
      kind: 'excluded',
      message: expect.stringContaining('diary is excluded from Work'),
    });
  expect((await start({ session: 'diary', way: 'command', fork: true })).kind).toBe('excluded');
  expect((await start({ way: 'command', cwd: diary })).kind).toBe('excluded');
  expect((await call('chat.ask', { session: 'diary', text: 'hello', agreed })).obstacle.kind).toBe('excluded');
  const { refusals } = await call('resume.choices', { session: 'diary' });
  expect(Object.values(refusals).every((text) => text.includes('excluded from Work'))).toBe(true);
  expect(opened).toEqual([]);
  expect(await start({ session: 'shop', way: 'command' })).toBeUndefined();
  expect(await start({ session: 'shop', way: 'desktop' })).toBeUndefined();
  expect(opened).toEqual(['claude://resume?session=cli-shop']);
});

test('a mistyped folder is refused, and a project that is gone from disk is not', async () => {
  const { machine } = withDiary();
  machine.session(PERSONAL, 'old', { cwd: '/old/place' });
  const add = (project) => problemOf(open(machine).call('exclusion.add', { project, profile: WORK }));
  expect([(await add('/old/palce')).code, await add('/old/place')]).toEqual(['not_found', null]);
});

test('the command line saves, lists and lifts an exclusion', async () => {
  const machine = new Machine().named().signIn(WORK);
  machine.session(PERSONAL, 'a');
  const flags = ['~/code/shop', '--profile', 'bbbb'];
  await runJson(machine, ['rules', 'exclude', ...flags, '--dry-run']);
  expect((await runJson(machine, ['rules'])).json).toEqual({ rules: [], exclusions: [] });
  for (const _ of [1, 2]) await runJson(machine, ['rules', 'exclude', ...flags]);
  expect((await runJson(machine, ['rules'])).json.exclusions).toMatchObject([
    { project: machine.project(), profile: WORK },
  ]);
  expect((await runJson(machine, ['transfer'])).json.skipped).toMatchObject([{ reason: 'excluded' }]);
  expect((await runJson(machine, ['rules', 'include', ...flags])).code).toBe(0);
  expect((await runJson(machine, ['rules', 'include', ...flags])).code).toBe(4);
  expect((await runJson(machine, ['transfer'])).json.transferred).toHaveLength(1);
});
