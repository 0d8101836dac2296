import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { namesIn, withRules } from '../support/accounts';
import { fates, open, preview, transfer } from '../support/backend';
import { api, reasons, wipe } from '../support/backups';
import { runJson } from '../support/cli.mjs';
import { CLIENT, PERSONAL, WORK, write } from '../support/machine.mjs';

const cloneOf = (dir, url) => write(path.join(dir, '.git', 'config'), `[remote "origin"]\n\turl = ${url}\n`);

/** The diary is excluded from Work, to which a rule copies. `rename` gives its folder another name. */
function withDiary(excluded = 'diary', project = excluded) {
  const machine = withRules().signIn(WORK);
  const diary = machine.project(project);
  machine.named({
    rules: [{ from: PERSONAL, to: WORK }],
    exclusions: [{ project: machine.project(excluded), profile: WORK }],
  });
  machine.session(PERSONAL, 'diary', { cwd: diary });
  const journal = path.join(machine.home, 'code', 'journal');
  return { machine, diary, journal, rename: () => fs.renameSync(diary, journal) };
}

const sync = async (machine) => (await runJson(machine, ['sync'])).json;

test.each([
  ['the project', 'diary', 'diary'],
  ['a folder that the project leaves', 'private', 'private/diary'],
])('an exclusion of %s follows a fix of the folder, and its undo', async (_, excluded, project) => {
  const { machine, diary, journal, rename } = withDiary(excluded, project);
  rename();
  const { call } = open(machine);
  await call('recover.run', { folders: [{ from: diary, to: journal }] });
  expect((await call('library.records', {}))[0].cwd).toBe(journal);
  expect(fates(await preview(machine))).toEqual({ 'personal:diary': 'excluded' });
  expect((await call('exclusion.list')).some(({ hasVanished }) => hasVanished)).toBe(false);
  await call('undo.run', {});
  expect(fates(await preview(machine))).toEqual({ 'personal:diary': 'excluded' });
});

test('an exclusion follows a folder that is chosen in a copy to a third account', async () => {
  const { machine, diary, journal, rename } = withDiary();
  rename();
  await transfer(machine, { to: CLIENT, create: true, folders: [{ from: diary, to: journal }] });
  expect(fates(await preview(machine))).toEqual({ 'personal:diary': 'excluded', 'client:diary': 'excluded' });
});

test('an exclusion follows a folder that is chosen in a restore', async () => {
  const { machine, diary, journal, rename } = withDiary();
  await api(machine).backUp();
  wipe(machine);
  machine.profile(WORK);
  rename();
  expect(reasons(await api(machine).preview({ to: WORK }))).toEqual({ local_diary: 'excluded' });
  await api(machine).restore({ folders: [{ from: diary, to: journal }] });
  expect(fates(await preview(machine, { to: WORK }))).toEqual({ 'personal:diary': 'excluded' });
});

test('an exclusion knows its project by git remote: renamed, cloned, from a subfolder and in a worktree', async () => {
  const { machine, diary, journal, rename } = withDiary();
  cloneOf(diary, 'git@example.com:me/diary.git');
  await open(machine).call('library.overview');
  rename();
  cloneOf(machine.project('clone'), 'https://token@example.com/Me/diary');
  cloneOf(machine.project('shop'), 'https://example.com/me/shop');
  write(path.join(journal, '.git/worktrees/tree/commondir'), '../..\n');
  write(path.join(machine.project('tree'), '.git'), `gitdir: ${path.join(journal, '.git/worktrees/tree')}\n`);
  for (const name of ['journal', 'clone/notes', 'tree', 'shop'])
    machine.session(PERSONAL, path.basename(name), { cwd: machine.project(name) });
  await transfer(machine);
  expect(namesIn(machine, WORK)).toEqual(['shop']);
});

test.each([
  ['diary', 'moved', 'diary', ['known', 'later', 'new']],
  ['diary', 'gone', 'diary', ['journal', 'known', 'later', 'new']],
  ['private/diary', 'moved', 'private', ['known', 'later', 'new']],
  ['private/diary', 'gone', 'private', ['journal', 'known', 'later', 'new']],
])(
  'while the excluded %s is missing, auto-sync holds new projects until it is said to be %s',
  async (project, answer, excluded, all) => {
    const { machine, diary, journal, rename } = withDiary(excluded, project);
    machine.session(WORK, 'known');
    rename();
    machine.session(PERSONAL, 'journal', { cwd: journal });
    machine.session(PERSONAL, 'new', { cwd: machine.project('new') });
    machine.session(PERSONAL, 'later');
    expect((await sync(machine)).warnings).toEqual([expect.stringContaining(`${diary} is missing`)]);
    expect(namesIn(machine, WORK)).toEqual(['known', 'later']);
    expect((await runJson(machine, ['rules'])).json.rules[0].leftBehind.sort()).toEqual([
      '1 is in an excluded project',
      '2 on hold',
    ]);
    await runJson(machine, ['rules', answer, diary, ...(answer === 'moved' ? [journal] : [])]);
    expect((await sync(machine)).warnings).toEqual([]);
    expect(namesIn(machine, WORK)).toEqual(all);
  },
);

test('nothing is asked about a project that was gone before its folder was excluded, or that moved with it', async () => {
  const machine = withRules().signIn(WORK);
  const [parent, renamed] = [machine.project('private'), path.join(machine.home, 'renamed')];
  machine.session(PERSONAL, 'old', { cwd: path.join(parent, 'old') });
  machine.session(PERSONAL, 'diary', { cwd: machine.project('private/diary') });
  const missing = async () => (await open(machine).call('exclusion.list')).flatMap((one) => one.missingFolders);
  await open(machine).call('exclusion.add', { project: parent, profile: WORK });
  expect(await missing()).toEqual([]);
  fs.renameSync(parent, renamed);
  expect(await missing()).toEqual([parent]);
  await open(machine).call('exclusion.locate', { project: parent, movedTo: renamed });
  expect(await missing()).toEqual([]);
  fs.rmSync(path.join(renamed, 'diary'), { recursive: true });
  expect(await missing()).toEqual([path.join(renamed, 'diary')]);
});

test('an excluded session appears under no other reason', async () => {
  const { machine, diary } = withDiary();
  machine.session(PERSONAL, 'deleted', { cwd: diary });
  machine.tombstone(WORK, 'deleted');
  machine.session(PERSONAL, 'tree', { cwd: path.join(diary, '.claude/worktrees/gone'), originCwd: diary });
  machine.session(PERSONAL, 'archived', { cwd: diary, isArchived: true });
  const { skipped } = await preview(machine, { skipArchived: true });
  expect(skipped.map(({ skip }) => skip)).toEqual(Array(4).fill({ reason: 'excluded', byRule: true }));
});
