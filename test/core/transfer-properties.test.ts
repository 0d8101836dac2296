import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { open, transfer, undo } from '../support/backend';
import { CLIENT, Machine, PERSONAL, readJson, snapshot, T0, turns, WORK, write } from '../support/machine.mjs';

// Few names and transcripts, so that copies, conflicts and tombstones meet all the time.
const name = fc.constantFrom('a', 'b', 'c', 'd', 'e');
const transcriptId = fc.constantFrom('t1', 't2', 't3', 't4', 't5', 't6');
const rarely = fc.nat(4).map((n) => n === 0);

const record = fc.record({
  profile: fc.constantFrom(PERSONAL, CLIENT, WORK),
  name,
  cliSessionId: fc.oneof({ arbitrary: transcriptId, weight: 8 }, { arbitrary: fc.constant(''), weight: 1 }),
  priorCliSessionIds: fc.uniqueArray(transcriptId, { maxLength: 2 }),
  lastActivityAt: fc.nat(3).map((n) => T0 + n),
  title: fc.string({ unit: 'grapheme', maxLength: 8 }),
  isArchived: rarely,
  hasGrants: fc.boolean(),
  lostWorktree: rarely,
  damaged: fc.nat(9).map((n) => n === 0),
});

const world = fc.record({
  records: fc.array(record, { minLength: 3, maxLength: 12 }),
  tombstones: fc.array(fc.oneof(name, transcriptId), { maxLength: 2 }),
  index: fc.option(fc.constantFrom('{ "v": 1, "archived": ["local_z"] }\n', '{"v":1,"archived":[]}', 'rot')),
  elsewhere: fc.uniqueArray(transcriptId, { maxLength: 3 }),
  request: fc.record({ update: fc.boolean(), includeMissing: fc.boolean(), skipArchived: rarely, exact: rarely }),
});

function build({ records, tombstones, index, elsewhere }) {
  const machine = new Machine().signIn(WORK);
  const { claudeDir } = machine.otherInstallation();
  for (const id of elsewhere) machine.transcript(id, turns(id), claudeDir);
  for (const { profile, name, hasGrants, lostWorktree, damaged, ...fields } of records) {
    const file = machine.record(profile, name, {
      ...fields,
      ...(hasGrants && { cuApps: [profile] }),
      ...(lostWorktree && { worktreePath: '/gone' }),
    });
    if (damaged) fs.truncateSync(file, 20);
  }
  for (const id of tombstones) machine.tombstone(WORK, id);
  if (index !== null) write(machine.index(WORK), index);
  return machine;
}

const holds = (property) =>
  fc.assert(
    fc.asyncProperty(world, (made) => property(build(made), made.request)),
    { seed: 20_260_301, numRuns: 120 },
  );

test('sources never change', () =>
  holds(async (machine, request) => {
    const sources = () => [machine.dir(PERSONAL), machine.dir(CLIENT), path.join(machine.home, 'other')].map(snapshot);
    const before = sources();
    await transfer(machine, request);
    expect(sources()).toEqual(before);
  }));

test('a second run copies nothing', () =>
  holds(async (machine, request) => {
    await transfer(machine, request);
    const after = machine.snapshot();
    expect((await transfer(machine, request)).preview.items).toEqual([]);
    expect(machine.snapshot()).toEqual(after);
  }));

test('the preview equals the result', () =>
  holds(async (machine, request) => {
    const before = machine.snapshot();
    const { call, applyAll } = open(machine);
    const preview = await call('transfer.preview', request);
    expect(machine.snapshot()).toEqual(before);
    const { receipt, outdated } = await applyAll(preview);
    expect(outdated).toEqual([]);
    expect((receipt?.items ?? []).map(({ id, outcome }) => [id, outcome])).toEqual(
      preview.items.map(({ id }) => [id, 'done']),
    );
    const changed = Object.entries(machine.snapshot()).filter(
      ([file, hash]) => hash !== 'not a file' && hash !== before[file] && !file.endsWith('.idx'),
    );
    const promised = preview.items.flatMap(({ files }) => files.map((file) => path.relative(machine.home, file.path)));
    expect(new Set(changed.map(([file]) => file))).toEqual(new Set(promised));
    for (const { itemId, row } of preview.transferred) {
      const written = readJson(path.join(machine.dir(WORK), `${itemId}.json`));
      expect([written.sessionId, written.cliSessionId]).toEqual([itemId, row.cliSessionId ?? '']);
      if (!request.exact) expect(written.cuApps ?? [WORK]).toEqual([WORK]);
    }
  }));

test('undo restores the bytes', () =>
  holds(async (machine, request) => {
    const before = machine.snapshot();
    if ((await transfer(machine, request)).receipt) await undo(machine);
    expect(machine.snapshot()).toEqual(before);
  }));
