import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { fates, preview, problemOf } from '../support/backend';
import { CLIENT, Machine, PERSONAL, T0, WORK, write } from '../support/machine.mjs';

const GONE = '/nowhere/gone';

const CASES = [
  ['a session that the destination lacks is copied', (m) => m.record(PERSONAL, 'a'), {}, { 'personal:a': 'copy' }],
  [
    'the same id is already there',
    (m) => [m.record(PERSONAL, 'a'), m.record(WORK, 'a')],
    {},
    { 'personal:a': 'already_in_destination/current' },
  ],
  [
    'another record on the same transcript is already there',
    (m) => [m.record(PERSONAL, 'a'), m.record(WORK, 'b', { cliSessionId: 'cli-a' })],
    {},
    { 'personal:a': 'already_in_destination/current' },
  ],
  [
    'two records without a transcript are not each other’s copy',
    (m) => [m.record(PERSONAL, 'a', { cliSessionId: '' }), m.record(WORK, 'b', { cliSessionId: '' })],
    {},
    { 'personal:a': 'copy' },
  ],
  [
    'a damaged record in the destination is never written over',
    (m) => [m.record(PERSONAL, 'a'), write(m.file(WORK, 'a'), '{"sess')],
    { update: true },
    { 'personal:a': 'already_in_destination/damaged' },
  ],
  [
    'a tombstone for the record holds',
    (m) => [m.record(PERSONAL, 'a'), m.tombstone(WORK, 'a')],
    {},
    { 'personal:a': 'deleted_in_destination' },
  ],
  [
    'a tombstone for its transcript holds',
    (m) => [m.record(PERSONAL, 'a'), m.tombstone(WORK, 'cli-a')],
    {},
    { 'personal:a': 'deleted_in_destination' },
  ],
  [
    'a deleted session comes back only when it is named',
    (m) => ['a', 'b'].map((name) => [m.record(PERSONAL, name), m.tombstone(WORK, name)]),
    { undelete: ['a'] },
    { 'personal:a': 'copy', 'personal:b': 'deleted_in_destination' },
  ],
  [
    'deleted comes before unreadable',
    (m) => [write(m.file(PERSONAL, 'a'), ''), write(m.file(PERSONAL, 'b'), ''), m.tombstone(WORK, 'a')],
    {},
    { 'personal:a': 'deleted_in_destination', 'personal:b': 'unreadable' },
  ],
  [
    'the worktree is tested before the folder',
    (m) => [
      m.record(PERSONAL, 'a', { worktreePath: GONE }),
      m.record(PERSONAL, 'b', { cwd: GONE }),
      m.record(PERSONAL, 'c', { cwd: GONE, worktreePath: m.project() }),
    ],
    {},
    { 'personal:a': 'worktree_missing', 'personal:b': 'worktree_missing', 'personal:c': 'copy' },
  ],
  [
    'including missing worktrees needs the main repository',
    (m) => [m.record(PERSONAL, 'a', { worktreePath: GONE }), m.record(PERSONAL, 'b', { cwd: GONE })],
    { includeMissing: true },
    { 'personal:a': 'copy', 'personal:b': 'worktree_missing' },
  ],
  [
    'a remote session’s folder is never tested',
    (m) =>
      ['sshConfig', 'wslConfig', 'cloudSessionId', 'movedToCloud'].map((key, n) =>
        m.record(PERSONAL, n, { cwd: GONE, [key]: 'x' }),
      ),
    {},
    { 'personal:0': 'copy', 'personal:1': 'copy', 'personal:2': 'copy', 'personal:3': 'copy' },
  ],
  [
    'archived means the flag or the index, and comes after a missing worktree',
    (m) => [
      m.record(PERSONAL, 'a', { isArchived: true }),
      m.record(PERSONAL, 'b'),
      m.record(PERSONAL, 'c', { isArchived: true, cwd: GONE }),
      write(m.index(PERSONAL), { v: 1, archived: ['local_b'] }),
    ],
    { skipArchived: true },
    { 'personal:a': 'archived', 'personal:b': 'archived', 'personal:c': 'worktree_missing' },
  ],
  [
    'the newest of several copies is taken',
    (m) => [m.record(PERSONAL, 'a'), m.record(CLIENT, 'a', { lastActivityAt: T0 + 1 })],
    {},
    { 'personal:a': 'newer_copy_exists', 'client:a': 'copy' },
  ],
  [
    'a newer copy counts even outside --from',
    (m) => [m.record(PERSONAL, 'a'), m.record(CLIENT, 'a', { lastActivityAt: T0 + 1 })],
    { from: ['aaaa'] },
    { 'personal:a': 'newer_copy_exists' },
  ],
  [
    'an equal copy outside --from does not count',
    (m) => [m.record(PERSONAL, 'a'), m.record(CLIENT, 'a')],
    { from: ['cccc'] },
    { 'client:a': 'copy' },
  ],
  [
    'of equal copies one is taken',
    (m) => [m.record(PERSONAL, 'a'), m.record(CLIENT, 'a')],
    {},
    { 'personal:a': 'copy', 'client:a': 'newer_copy_exists' },
  ],
  [
    'a damaged copy is never the newer one',
    (m) => [m.record(PERSONAL, 'a'), write(m.file(CLIENT, 'a'), Buffer.alloc(64))],
    {},
    { 'personal:a': 'copy', 'client:a': 'unreadable' },
  ],
  [
    'a copy that names more transcripts is newer, whatever its clock says',
    (m) => [
      m.record(PERSONAL, 'a', { lastActivityAt: T0 + 9 }),
      m.record(CLIENT, 'a', { cliSessionId: 'next', priorCliSessionIds: ['cli-a'] }),
    ],
    {},
    { 'personal:a': 'newer_copy_exists', 'client:a': 'copy' },
  ],
  [
    'an older copy there is reported, and left without --update',
    (m) => [m.record(PERSONAL, 'a', { lastActivityAt: T0 + 1 }), m.record(WORK, 'a')],
    {},
    { 'personal:a': 'already_in_destination/behind' },
  ],
  [
    '--update takes a source that is ahead',
    (m) => [m.record(PERSONAL, 'a', { cliSessionId: 'next', preClearCliSessionId: 'cli-a' }), m.record(WORK, 'a')],
    { update: true },
    { 'personal:a': 'update' },
  ],
  [
    '--update never goes backwards',
    (m) => [
      m.record(PERSONAL, 'a', { lastActivityAt: T0 + 9 }),
      m.record(WORK, 'a', { cliSessionId: 'next', priorCliSessionIds: ['cli-a'] }),
    ],
    { update: true },
    { 'personal:a': 'already_in_destination/current' },
  ],
  [
    '--update reports a conflict when both have moved on',
    (m) =>
      [PERSONAL, WORK].map((profile, n) =>
        m.record(profile, 'a', { cliSessionId: `next-${n}`, priorCliSessionIds: ['cli-a'] }),
      ),
    { update: true },
    { 'personal:a': 'already_in_destination/conflict' },
  ],
  [
    '--update reports a conflict when the destination went on in the old transcript',
    (m) => [
      m.record(PERSONAL, 'a', { cliSessionId: 'next', priorCliSessionIds: ['cli-a'] }),
      m.record(WORK, 'a', { lastActivityAt: T0 + 9 }),
    ],
    { update: true },
    { 'personal:a': 'already_in_destination/conflict' },
  ],
  [
    'a copy there with a BOM, which Desktop drops, is damaged',
    (m) => [m.record(PERSONAL, 'a'), write(m.file(WORK, 'a'), `\ufeff${JSON.stringify(m.fields('a'))}`)],
    {},
    { 'personal:a': 'already_in_destination/damaged' },
  ],
  [
    '--update takes the best of all that could update one record',
    (m) => [
      m.record(PERSONAL, 'd', { cliSessionId: 'next', priorCliSessionIds: ['cli-d'] }),
      m.record(CLIENT, 'a', { cliSessionId: 'cli-d', lastActivityAt: T0 + 1 }),
      m.record(WORK, 'd'),
    ],
    { update: true },
    { 'personal:d': 'update', 'client:a': 'already_in_destination/current' },
  ],
  [
    '--update does not put two rows on one transcript',
    (m) => [
      m.record(PERSONAL, 'a', { cliSessionId: 'cli-b', priorCliSessionIds: ['cli-a'] }),
      m.record(WORK, 'a'),
      m.record(WORK, 'b'),
    ],
    { update: true },
    { 'personal:a': 'already_in_destination/conflict' },
  ],
];

test.each(CASES)('%s', async (_rule, arrange, request, expected) => {
  const machine = new Machine().signIn(WORK);
  arrange(machine);
  expect(fates(await preview(machine, request))).toEqual(expected);
});

test('candidates go newest first, by the file’s mtime where there is no time inside', async () => {
  const machine = new Machine().signIn(WORK);
  machine.record(PERSONAL, 'old');
  machine.record(PERSONAL, 'new', { lastActivityAt: T0 + 9000 });
  fs.utimesSync(
    machine.record(PERSONAL, 'mid', { lastActivityAt: undefined }),
    new Date(T0 + 5000),
    new Date(T0 + 5000),
  );
  expect((await preview(machine)).items.map(({ id }) => id)).toEqual(['local_new', 'local_mid', 'local_old']);
});

test('a project takes in its worktrees, and not a neighbour with a longer name', async () => {
  const machine = new Machine().signIn(WORK);
  const shop = machine.project('shop');
  machine.record(PERSONAL, 'a');
  machine.record(PERSONAL, 'b', { cwd: machine.project('shop/.claude/worktrees/x'), originCwd: undefined });
  machine.record(PERSONAL, 'c', { cwd: machine.project('shop-api') });
  expect(fates(await preview(machine, { projects: [`${shop}/`] }))).toEqual({
    'personal:a': 'copy',
    'personal:b': 'copy',
  });
  expect(fates(await preview(machine, { excludeProjects: ['~/code/shop'] }))).toEqual({
    'personal:a': 'excluded',
    'personal:b': 'excluded',
    'personal:c': 'copy',
  });
});

test('an exclusion sees through links, and one that names nothing is refused', async () => {
  const machine = new Machine().signIn(WORK);
  const link = path.join(machine.home, 'link');
  fs.symlinkSync(machine.project('diary'), link, 'junction');
  machine.record(PERSONAL, 'a', { cwd: link });
  expect(fates(await preview(machine, { excludeProjects: [`${machine.home}/code/./diary`] }))).toEqual({
    'personal:a': 'excluded',
  });
  expect((await problemOf(preview(machine, { excludeProjects: ['diary'] }))).code).toBe('not_found');
});

test('a session prefix takes every match, by record or transcript id', async () => {
  const machine = new Machine().signIn(WORK);
  for (const name of ['ab1', 'ab2', 'x', 'y']) machine.record(PERSONAL, name);
  expect(Object.keys(fates(await preview(machine, { sessions: ['local_ab', 'cli-x'] })))).toEqual([
    'personal:ab1',
    'personal:ab2',
    'personal:x',
  ]);
});

test('the review flags a missing transcript, says what stays behind, and states only the hazards that apply', async () => {
  const machine = new Machine().named().signIn(WORK);
  machine.record(PERSONAL, 'a');
  machine.session(PERSONAL, 'b', {
    remoteMcpServersConfig: [{}, {}],
    sessionPermissionUpdates: [{}],
    worktreePath: machine.project('tree'),
  });
  const { items, hazards } = await preview(machine);
  expect(items.map(({ notes, hazards }) => [notes.map(({ text }) => text), hazards])).toEqual([
    [['Its messages are missing: it will open empty'], ['other_organisation']],
    [['2 connectors and 1 permission grant stay behind'], ['other_organisation', 'shared_worktree']],
  ]);
  expect(hazards[0].text).toBe('Continuing a session will send its messages to Work.');
});

test('a linked destination and another installation are hazards', async () => {
  const machine = new Machine();
  const root = path.join(machine.root, '..', 'old');
  machine.record(WORK, 'a', {}, root);
  machine.settings({ folders: [{ kind: 'desktop', path: root }] });
  fs.mkdirSync(path.dirname(machine.dir(WORK)), { recursive: true });
  fs.symlinkSync(machine.project('synced'), machine.dir(WORK), 'junction');
  machine.signIn(WORK);
  expect((await preview(machine)).hazards.map(({ id }) => id)).toEqual(['shared_transcript', 'linked_profile']);
});

describe('the destination', () => {
  const UUID = '12345678-1234-4234-8234-123456789abc';
  const arranged = () => {
    const machine = new Machine();
    for (const profile of [PERSONAL, 'bbbb2222/org', WORK]) machine.record(profile, profile.length);
    return machine;
  };

  test.each([
    [{}, 'no_account'],
    [{ to: 'bbbb' }, 'invalid_input'],
    [{ to: 'zzzz/org' }, 'not_found'],
    [{ to: `${UUID}/${UUID}` }, 'not_found'],
    [{ to: '../..', create: true }, 'not_found'],
    [{ to: 'a/b/c' }, 'invalid_input'],
    [{ to: WORK, from: [WORK] }, 'invalid_input'],
    [{ to: WORK, from: ['zzzz'] }, 'not_found'],
    [{ to: WORK, sessions: ['zzzz'] }, 'not_found'],
    [{ to: WORK, folders: [{ from: '/a', to: '/nowhere' }] }, 'invalid_input'],
  ])('%j is refused as %s', async (request, code) => {
    expect((await problemOf(preview(arranged(), request))).code).toBe(code);
  });

  test('a whole name wins over a longer one that it is a prefix of', async () => {
    expect((await preview(arranged(), { to: 'bbbb2222/org' })).toKey).toBe('bbbb2222/org');
  });

  test('can be an account that only the CLI has logged in to, or one made on request', async () => {
    const machine = arranged();
    write(path.join(machine.home, '.claude.json'), {
      oauthAccount: { accountUuid: 'dddd', organizationUuid: 'eeee', organizationName: 'Newco' },
    });
    expect((await preview(machine, { to: 'dddd' })).toName).toBe('Newco');
    expect((await preview(machine, { to: 'new/org', create: true })).toKey).toBe('new/org');
  });
});
