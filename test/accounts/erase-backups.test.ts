import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { namesIn } from '../support/accounts';
import { problemOf } from '../support/backend';
import { api, filesBelow, vaultOf, wipe } from '../support/backups';
import { run, runJson } from '../support/cli.mjs';
import { erase, expectSoundVault, filesHolding, idsListed, plantedMachine, SECRET } from '../support/erasing';
import { PERSONAL, snapshot, write } from '../support/machine.mjs';

test('an import leaves an erased session out, unless it is asked for', async () => {
  const { machine } = plantedMachine();
  const file = `${machine.home}-export.zip`;
  await api(machine).call('backup.export', { file });
  await erase(machine, ['doomed']);
  const imported = (await runJson(machine, ['backup', 'import', file])).json;
  expect([imported.erased.map(({ id }) => id), imported.sessions.length]).toEqual([['local_doomed'], 2]);
  await api(machine).restore();
  expect(filesHolding(machine.home)).toEqual([]);
  await expectSoundVault(machine);

  await runJson(machine, ['backup', 'import', file, '--include-erased']);
  await api(machine).restore({ sessions: ['doomed'], includeMissing: true });
  expect(await idsListed(machine)).toContain('local_doomed');
  expect(namesIn(machine, PERSONAL)).toEqual(['doomed', 'keeper']);
});

test('a former backup folder is cleaned too, and one on a missing drive as soon as it is back', async () => {
  const { machine } = plantedMachine();
  await api(machine).backUp();
  const drive = path.join(machine.home, 'drive');
  fs.mkdirSync(drive);
  await api(machine).call('backup.setFolder', { path: drive });
  fs.renameSync(drive, `${machine.home}-unplugged`);
  const { preview, erasure } = await erase(machine, ['doomed']);
  expect([preview.outOfReach[0], erasure.awaitedVaults.length]).toEqual([expect.stringContaining(drive), 1]);
  expect(filesHolding(machine.home)).toEqual([]);
  fs.renameSync(`${machine.home}-unplugged`, drive);
  expect(filesHolding(drive)).not.toEqual([]);
  await expectSoundVault(machine);
  expect(filesHolding(machine.home)).toEqual([]);
});

test('a session that only backups still have is erased, also from an earlier installation’s', async () => {
  const { machine } = plantedMachine();
  await api(machine).backUp();
  fs.rmSync(path.join(machine.dataDir, 'installation.json'));
  await api(machine).backUp();
  wipe(machine);
  await runJson(machine, ['search', SECRET]);
  await erase(machine, ['doomed']);
  expect([filesHolding(machine.home), await idsListed(machine)]).toEqual([[], ['cli-doomed-too', 'local_keeper']]);
  await expectSoundVault(machine);
});

test('what pruning has kept, and what a killed backup has left, is erased too', async () => {
  const { machine } = plantedMachine();
  const { backUp, call } = api(machine);
  await backUp();
  for (const name of ['cli-first', 'cli-keeper'])
    fs.rmSync(path.join(machine.claudeDir, 'projects', '-code-shop', `${name}.jsonl`));
  await backUp();
  await call('backup.prune', { keep: 1 });
  write(path.join(machine.claudeDir, 'tasks', 'cli-doomed', 'late.json'), `${SECRET} again`);
  const isLeftOver = (file) => file.endsWith('.tmp') && fs.statSync(file).size > 0;
  for (let killAt = 1; !filesBelow(vaultOf(machine), /tmp/).some(isLeftOver); killAt++)
    expect((await run(machine, ['backup', 'create'], { fault: { killAt } })).signal).toBe('SIGKILL');
  await erase(machine, ['doomed']);
  expect([filesHolding(machine.home), filesBelow(vaultOf(machine), /\.tmp$/)]).toEqual([[], []]);
  await expectSoundVault(machine);
  expect((await call('search.run', { query: 'lasting', complete: true })).total).toBe(1);
});

test('with a catalog that cannot be read, the vault stays as it is and the erase stays pending', async () => {
  const { machine } = plantedMachine();
  await api(machine).backUp();
  const copies = filesBelow(vaultOf(machine), /catalog$/).map((file) => [file, fs.readFileSync(file)]);
  for (const [file] of copies) write(file, 'damaged');
  const before = snapshot(vaultOf(machine));
  expect((await problemOf(erase(machine, ['doomed']))).message).toMatch(/cannot be erased from the backups/);
  expect([snapshot(vaultOf(machine)), filesHolding(machine.claudeDir)]).toEqual([before, []]);
  for (const [file, bytes] of copies) write(file, bytes);
  await run(machine, ['list']);
  expect(filesHolding(machine.home)).toEqual([]);
});
