import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { open, problemOf } from '../support/backend';
import { Machine, PERSONAL, readJson, WORK, write } from '../support/machine.mjs';

const SLIPS = [
  ['a trailing comma', (json) => json.replace(/}$/, ',}')],
  ['a comment', (json) => `// mine\n${json}`],
  ['no end', (json) => json.slice(0, -1)],
];

test.each(SLIPS)('config.json and the archive index with %s still say what they said', async (_, spoil) => {
  const machine = new Machine();
  machine.record(PERSONAL, 'a');
  machine.record(PERSONAL, 'b');
  machine.profile(WORK);
  write(path.join(machine.root, 'config.json'), spoil('{"lastKnownAccountUuid": "bbbb2222"}'));
  write(machine.index(PERSONAL), spoil('{"v":1,"archived":["local_a"]}'));
  const { call } = open(machine);
  expect((await call('library.overview')).signedIn.profileId).toContain(WORK);
  const archived = (await call('library.sessions')).filter((session) => session.archived);
  expect(archived.map(({ id }) => id)).toEqual(['local_a']);
});

test.each(SLIPS)('settings with %s are left as they are, and the message says why', async (_, spoil) => {
  const machine = new Machine();
  const file = write(path.join(machine.dataDir, 'settings.json'), spoil('{"version":1}'));
  const { detail } = await problemOf(open(machine).call('settings.setTheme', { theme: 'dark' }));
  expect(detail).toMatch(/^It is not plain JSON, which has no comments or trailing commas\. \w/);
  expect(fs.readFileSync(file, 'utf8')).toBe(spoil('{"version":1}'));
});

test.each([
  [{ theme: ' DARK ' }, 'dark'],
  [{ theme: 'sepia' }, 'system'],
  [{ theme: null }, 'system'],
  [{ theme: 'light', version: '1' }, 'light'],
])('settings with %j keep all the others', async (slip, theme) => {
  const machine = new Machine().named(slip);
  machine.record(WORK, 'a');
  const { call } = open(machine);
  expect(await call('library.overview')).toMatchObject({ profiles: [{ name: 'Work' }], problems: [] });
  expect((await call('settings.get')).theme).toBe(theme);
  await call('session.star', { session: 'local_a', starred: true });
  const stored = readJson(path.join(machine.dataDir, 'settings.json'));
  expect(stored).toMatchObject({ version: 1, theme, nicknames: { [WORK]: 'Work' } });
});
