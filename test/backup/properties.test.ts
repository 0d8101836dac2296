import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { api, filesBelow, text, wipe } from '../support/backups';
import { run } from '../support/cli.mjs';
import { Machine, PERSONAL, readJson, turns, write } from '../support/machine.mjs';

const session = fc.constantFrom('a', 'b', 'c');
const often = (weight, arbitrary) => ({ weight, arbitrary });
const action = fc.oneof(
  often(8, fc.record({ kind: fc.constant('append'), session })),
  often(5, fc.record({ kind: fc.constantFrom('sweep', 'truncate', 'zero', 'lose_record', 'zero_record'), session })),
  often(6, fc.record({ kind: fc.constant('backup') })),
  often(3, fc.record({ kind: fc.constantFrom('prune', 'prune', 'wipe', 'restore') })),
  often(
    2,
    fc.record({
      kind: fc.constantFrom('kill create', 'kill prune --keep 1', 'kill restore'),
      at: fc.integer({ min: 1, max: 16 }),
    }),
  ),
);

const uuidsIn = (file) => [...text(file).matchAll(/"uuid":"([^"]+)"[^\n]*}\n/g)].map(([, uuid]) => uuid);

test('no order of appends, deletions, backups, prunes and kills loses what a backup once held', async () => {
  let promises = 0;
  const property = fc.asyncProperty(fc.array(action, { minLength: 15, maxLength: 30 }), async (actions) => {
    const machine = new Machine();
    const { backUp, call, restore } = api(machine);
    const transcripts = () => (fs.existsSync(machine.claudeDir) ? filesBelow(machine.claudeDir, /\.jsonl$/) : []);
    /** Each state of a conversation that a finished backup saw, and each record. */
    const promised = { conversations: [], records: new Set() };
    const hasRecord = (name) =>
      fs.existsSync(machine.file(PERSONAL, name)) && text(machine.file(PERSONAL, name))[0] === '{';
    const promise = () => {
      promised.conversations.push(
        ...transcripts()
          .map(uuidsIn)
          .filter((uuids) => uuids.length > 0),
      );
      for (const name of ['a', 'b', 'c'].filter(hasRecord)) promised.records.add(name);
    };
    machine.session(PERSONAL, 'a');
    await backUp();
    promise();
    for (const [step, { kind, session: name, at }] of actions.entries()) {
      const file = transcripts().find((one) => one.endsWith(`cli-${name}.jsonl`));
      const record = machine.file(PERSONAL, name);
      if (kind === 'append') {
        machine.transcript(`cli-${name}`, `${file ? `${text(file)}\n` : ''}${turns(`${name}${step}`)}`);
        machine.record(PERSONAL, name, { completedTurns: step });
      } else if (kind === 'sweep' && file) fs.rmSync(file);
      else if (kind === 'truncate' && file) fs.truncateSync(file, fs.statSync(file).size >> 1);
      else if (kind === 'zero' && file) write(file, Buffer.alloc(fs.statSync(file).size));
      else if (kind === 'lose_record') fs.rmSync(record, { force: true });
      else if (kind === 'zero_record' && fs.existsSync(record)) write(record, Buffer.alloc(40));
      else if (kind === 'backup') await backUp().then(promise);
      else if (kind === 'prune') await call('backup.prune', { keep: 1 });
      else if (kind === 'wipe') wipe(machine);
      else if (kind === 'restore') await restore();
      else if (at) await run(machine, ['backup', ...kind.split(' ').slice(1)], { fault: { killAt: at } });
    }
    expect(await call('backup.verify')).toMatchObject({ damaged: [], problems: [] });
    const unsaved = transcripts()
      .map(uuidsIn)
      .filter((uuids) => uuids.length > 0);
    await restore();
    const now = transcripts().map(uuidsIn);
    const lost = [...promised.conversations, ...unsaved].filter(
      (uuids) => !now.some((held) => uuids.every((uuid) => held.includes(uuid))),
    );
    expect(lost).toEqual([]);
    for (const name of promised.records)
      expect(readJson(machine.file(PERSONAL, name)).cliSessionId).toBe(`cli-${name}`);
    expect((await restore()).preview.items).toEqual([]);
    promises += promised.conversations.length;
  });
  await fc.assert(property, { seed: 5, numRuns: 20, endOnFailure: true });
  expect(promises).toBeGreaterThan(100);
});
