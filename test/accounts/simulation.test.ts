import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { clear, recordsIn, withRules } from '../support/accounts';
import { DESKTOP_PROCESS, open } from '../support/backend';
import { CLIENT, PERSONAL, T0, WORK, write } from '../support/machine.mjs';

const PROFILES = [PERSONAL, WORK, CLIENT];
const EVERY_WAY = PROFILES.flatMap((from) => PROFILES.filter((to) => to !== from).map((to) => ({ from, to })));
const CHAIN = [EVERY_WAY[0], { from: WORK, to: PERSONAL }, { from: WORK, to: CLIENT }];
const WEIGHTS = { switch: 5, start: 4, talk: 3, clear: 4, rename: 2, delete: 1, undo: 2, restart: 2, keepBoth: 1 };
const ACTIONS = Object.entries(WEIGHTS).flatMap(([name, weight]) => Array(weight).fill(name));
const STEPS = 300;

const transcriptsOf = (record) => [...(record.priorCliSessionIds ?? []), record.cliSessionId];
const nameOf = (record) => record.sessionId.slice('local_'.length);

/** A person with three accounts. It acts on the files as Desktop does, and keeps its own account of what must hold. */
class Life {
  shown = PERSONAL;
  isRunning = true;
  time = T0;
  /** Transcripts that must stay listed somewhere, with the profile that each began in. */
  alive = new Map();
  deleted = new Set();
  /** Sessions whose copy or update in a profile was undone, with the record as the undo left it. */
  undone = new Map();
  everUndone = new Set();
  splitOffIn = new Map();
  tally = { conflicts: 0, undos: 0, deletions: 0 };

  constructor(rules) {
    this.rules = rules;
    this.machine = withRules(rules);
    this.diary = this.machine.project('diary');
    this.machine.named({ rules, exclusions: [{ project: this.diary, profile: WORK }] });
    this.call = open(this.machine, { listProcesses: async () => (this.isRunning ? [DESKTOP_PROCESS] : []) }).call;
  }

  records = (profile) => (fs.existsSync(this.machine.dir(profile)) ? recordsIn(this.machine, profile) : []);
  listed = (profile) => new Set(this.records(profile).flatMap(transcriptsOf));
  find = (profile, id) => this.records(profile).find(({ sessionId }) => sessionId === id);
  sync = () => this.call('rule.run', {});

  async act(action, dice) {
    const { machine, shown } = this;
    this.time += 1000;
    // The most recent ones, as people do, which is also what brings conflicts about.
    const recent = this.records(shown).sort((a, b) => b.createdAt - a.createdAt);
    const record = recent[dice % Math.min(4, recent.length)];
    const save = (fields) => write(machine.file(shown, nameOf(record)), { ...record, ...fields });
    if (action === 'switch') this.shown = PROFILES[dice % 3];
    else if (action === 'start') {
      const cwd = shown !== WORK && dice % 3 === 0 ? this.diary : machine.project();
      machine.session(shown, `s${this.time}`, {
        cwd,
        createdAt: this.time,
        lastActivityAt: this.time,
        enabledMcpTools: [shown],
      });
      this.alive.set(`cli-s${this.time}`, shown);
    } else if (action === 'restart') await this.whileQuit(this.sync);
    else if (action === 'keepBoth') await this.whileQuit(() => this.keepBoth());
    else if (action === 'undo') await this.whileQuit(() => this.undo(dice));
    else if (record) {
      this.undone.delete(`${shown} ${record.sessionId}`);
      if (action === 'talk') save({ lastActivityAt: this.time });
      if (action === 'rename') save({ title: `Renamed at ${this.time}`, titleSource: 'user' });
      if (action === 'delete') this.delete(record);
      if (action !== 'clear') return;
      clear(machine, shown, nameOf(record), `t${this.time}`, this.time);
      this.alive.set(`t${this.time}`, shown);
    }
  }

  async whileQuit(work) {
    this.isRunning = false;
    await work();
    this.isRunning = true;
  }

  delete(record) {
    this.tally.deletions++;
    fs.rmSync(this.machine.file(this.shown, nameOf(record)));
    for (const id of [nameOf(record), ...transcriptsOf(record)]) this.machine.tombstone(this.shown, id);
    const stillHere = this.listed(this.shown);
    for (const id of [record.sessionId, ...transcriptsOf(record)])
      if (!stillHere.has(id)) this.deleted.add(`${this.shown} ${id}`);
    const anywhere = new Set(PROFILES.flatMap((profile) => [...this.listed(profile)]));
    for (const id of transcriptsOf(record)) if (!anywhere.has(id)) this.alive.delete(id);
  }

  async undo(dice) {
    const receipt = (await this.call('history.list')).receipts.filter(({ canUndo }) => canUndo)[dice % 3];
    const undone = receipt && (await this.call('undo.run', { receipt: receipt.id })).receipt;
    const profile = undone?.profile.id.split('@')[0];
    for (const { id } of undone?.items ?? []) {
      this.tally.undos++;
      this.undone.set(`${profile} ${id}`, this.find(profile, id));
      const [first] = PROFILES.flatMap((one) => (this.find(one, id) ? transcriptsOf(this.find(one, id)) : []));
      this.everUndone.add(`${profile} ${first}`);
    }
  }

  async keepBoth() {
    for (const rule of this.rules) {
      const before = this.records(rule.to).map(({ sessionId }) => sessionId);
      this.tally.conflicts += (await this.call('rule.keepBoth', rule)).review.items.length;
      for (const { sessionId } of this.records(rule.to))
        if (!before.includes(sessionId)) this.splitOffIn.set(sessionId, rule.to);
    }
  }

  /** What must hold at every moment. */
  faults() {
    const records = PROFILES.flatMap((profile) => this.records(profile).map((record) => ({ profile, record })));
    const anywhere = new Set(records.flatMap(({ record }) => transcriptsOf(record)));
    const faults = [...this.alive.keys()].filter((id) => !anywhere.has(id)).map((id) => `lost ${id}`);
    for (const { profile, record } of records) {
      const name = `${profile} ${record.sessionId}`;
      if (profile === WORK && record.cwd === this.diary) faults.push(`excluded ${name}`);
      if ([record.sessionId, ...transcriptsOf(record)].some((id) => this.deleted.has(`${profile} ${id}`)))
        faults.push(`came back ${name}`);
      if (this.undone.has(name) && JSON.stringify(this.undone.get(name)) !== JSON.stringify(record))
        faults.push(`repeated ${name}`);
      if (record.enabledMcpTools?.some((owner) => owner !== profile)) faults.push(`foreign connector in ${name}`);
      const born = this.alive.get(transcriptsOf(record)[0]);
      if (born && born !== profile && !this.rules.some(({ from, to }) => from === born && to === profile))
        faults.push(`forwarded ${name}`);
    }
    return faults;
  }

  /** What a rule's destination lacks of the source's own sessions, apart from those deleted or undone there. */
  outOfStep() {
    const checked = this.rules.flatMap(({ from, to }) =>
      this.records(from)
        .filter(
          (record) => this.alive.get(transcriptsOf(record)[0]) === from && !(to === WORK && record.cwd === this.diary),
        )
        .filter(
          (record) =>
            !transcriptsOf(record).some((id) => [this.deleted, this.everUndone].some((ids) => ids.has(`${to} ${id}`))),
        )
        .filter(({ sessionId }) => (this.splitOffIn.get(sessionId) ?? from) === from)
        .map((record) => ({ to, record })),
    );
    expect(checked.length).toBeGreaterThan(5);
    return checked.flatMap(({ to, record }) => {
      const there = this.listed(to);
      return transcriptsOf(record)
        .filter((id) => !there.has(id))
        .map((id) => `${to} lacks ${id} of ${record.sessionId}`);
    });
  }
}

const SEEDS = [1, 2];

test.each(
  SEEDS.flatMap((seed) => [
    ['every way', seed, EVERY_WAY],
    ['a mirror and a chain', seed, CHAIN],
  ]),
)(
  'hundreds of switches, clears, renames, deletions and undos converge, with rules %s (seed %i)',
  async (_, seed, rules) => {
    const life = new Life(rules);
    const steps = fc.sample(fc.noBias(fc.tuple(fc.constantFrom(...ACTIONS), fc.nat(999))), { seed, numRuns: STEPS });
    for (const [index, [action, dice]] of steps.entries()) {
      await life.act(action, dice);
      // The app is not always running.
      if (action === 'switch' || dice % 4 === 0)
        expect((await life.sync()).filter(({ problem }) => problem)).toEqual([]);
      expect(life.faults(), `after step ${index}, ${action}`).toEqual([]);
    }

    life.isRunning = false;
    let rounds = 0;
    for (let before; JSON.stringify(before) !== JSON.stringify(life.machine.snapshot()) && rounds < 8; rounds++) {
      before = life.machine.snapshot();
      await life.sync();
      await life.keepBoth();
    }
    expect(rounds).toBeLessThan(8);
    for (const run of await life.sync())
      expect(run).toMatchObject({ receipt: null, conflicts: [], waiting: [], problem: null });
    expect([...life.faults(), ...life.outOfStep()]).toEqual([]);
    expect(Math.min(...Object.values(life.tally))).toBeGreaterThan(0);
  },
);
