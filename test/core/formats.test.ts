import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { open, undo } from '../support/backend';
import { inProject } from '../support/cli.mjs';
import { Machine, PERSONAL, readJson, WORK, write } from '../support/machine.mjs';

// The fixtures are what a release wrote, with `$ROOT` for the Desktop folder. Never edit one: add the next version.

function installed(version) {
  const machine = new Machine();
  for (const [part, target] of [
    ['own', machine.dataDir],
    ['desktop', machine.root],
  ]) {
    const dir = inProject(`test/fixtures/${version}/${part}`);
    for (const name of fs
      .readdirSync(dir, { recursive: true })
      .filter((entry) => fs.statSync(path.join(dir, entry)).isFile())) {
      write(path.join(target, name), fs.readFileSync(path.join(dir, name), 'utf8').replaceAll('$ROOT', machine.root));
    }
  }
  return machine;
}

const onPosix = test.skipIf(process.platform === 'win32');

onPosix('version 1 settings open whole, and survive a change', async () => {
  const machine = installed('v1');
  const stored = readJson(path.join(machine.dataDir, 'settings.json'));
  const { call } = open(machine);
  expect(await call('settings.get')).toMatchObject({
    theme: 'dark',
    folders: [{ kind: 'desktop', claudeCodeDir: '/disk/cli' }],
  });
  expect((await call('library.overview')).profiles.map(({ name }) => name)).toEqual(['Personal', 'Acme']);
  await call('settings.setTheme', { theme: 'light' });
  expect(readJson(path.join(machine.dataDir, 'settings.json'))).toEqual({ stars: [], ...stored, theme: 'light' });
});

onPosix('version 1 journals are listed, recovered and undone', async () => {
  const machine = installed('v1');
  const { receipts, problems } = await open(machine).call('history.list');
  expect(problems).toEqual([]);
  expect(receipts.map(({ kind, ending, counts }) => [kind, ending, counts.done, counts.undone])).toEqual([
    ['transfer', 'recovered', 1, 0],
    ['undo', 'finished', 1, 0],
    ['transfer', 'finished', 1, 1],
    ['transfer', 'finished', 2, 0],
  ]);
  await undo(machine);
  await undo(machine);
  expect(fs.readdirSync(machine.dir(WORK))).toEqual(['local_stale.json']);
  expect(readJson(machine.file(WORK, 'stale')).title).toBe('Before the update');
  expect(fs.readdirSync(machine.dir(PERSONAL))).toHaveLength(4);
});

onPosix('version 1 launches are listed, also beside one from a later release', async () => {
  const machine = installed('v1');
  const stored = readJson(path.join(machine.dataDir, 'launches/20260301120000000-ab12/launch.json'));
  write(path.join(machine.dataDir, 'launches/later/launch.json'), { ...stored, version: 2 });
  expect(await open(machine).call('launch.list')).toMatchObject({
    launches: [stored],
    problems: [{ remediation: expect.stringContaining('newer') }],
  });
});

onPosix('version 1 of what was seen says where a lost session belongs, and which was deleted', async () => {
  const machine = installed('v1');
  for (const id of ['cli-lost', 'cli-binned']) machine.transcript(id);
  const { groups } = await open(machine).call('recover.diagnose', { only: ['missing_record', 'deleted'] });
  expect(groups.flatMap(({ findings }) => findings)).toMatchObject([
    { kind: 'missing_record', id: 'local_lost', profileId: expect.stringContaining('cccc3333/org-client') },
    { kind: 'deleted', id: 'local_binned' },
  ]);
});
