import { spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { Machine, PERSONAL, readJson, T0, WORK, write } from './machine.mjs';

export const MIRROR = [
  { from: PERSONAL, to: WORK },
  { from: WORK, to: PERSONAL },
];

export function withRules(rules = [MIRROR[0]], settings = {}) {
  const machine = new Machine().named({ rules, ...settings });
  for (const { from, to } of rules) for (const profile of [from, to]) machine.profile(profile);
  return machine;
}

export const recordsIn = (machine, profile, root = machine.root) =>
  fs
    .readdirSync(machine.dir(profile, root))
    .filter((name) => /^local_.*\.json$/.test(name))
    .sort()
    .map((name) => readJson(path.join(machine.dir(profile, root), name)));

export const namesIn = (machine, profile) => recordsIn(machine, profile).map(({ sessionId }) => sessionId.slice(6));

/** What Desktop does at `/clear`. */
export function clear(machine, profile, name, transcript, time = T0 + 1000) {
  const record = readJson(machine.file(profile, name));
  machine.transcript(transcript);
  write(machine.file(profile, name), {
    ...record,
    cliSessionId: transcript,
    priorCliSessionIds: [...(record.priorCliSessionIds ?? []), record.cliSessionId],
    lastActivityAt: time,
  });
}

// Known only by the scratch root's SingletonLock, so that no other test takes it for Desktop.
const STAND_IN = `
const fs = require('node:fs');
const [root, log, manner] = process.argv.slice(2);
const lock = root + '/SingletonLock';
const note = (event) => fs.appendFileSync(log, JSON.stringify({ event, pid: process.pid, records: records() }) + '\\n');
const records = () => fs.readdirSync(root, { recursive: true }).filter((name) => /local_.*json$/.test(name)).length;
process.on('SIGTERM', () => {
  note('asked');
  if (manner === 'stubborn') return;
  // Like Desktop, it takes a moment to save.
  setTimeout(() => { note('quit'); fs.unlinkSync(lock); process.exit(); }, 300);
});
fs.symlinkSync('scratch-host-' + process.pid, lock);
note('started');
setInterval(() => fs.existsSync(log) || process.exit(), 100);
`;

/** A real process in Desktop's place. It and whatever was started again end with the test, when their log goes. */
export async function startStandIn(machine, manner = 'polite') {
  const log = write(path.join(machine.home, 'stand-in.log'), '');
  const script = write(path.join(machine.home, 'stand-in.cjs'), STAND_IN);
  spawn(process.execPath, [script, machine.root, log, manner], { stdio: 'ignore' });
  onTestFinished(() => fs.rmSync(log));
  const events = () =>
    fs
      .readFileSync(log, 'utf8')
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  await expect.poll(events).toHaveLength(1);
  return { pid: events()[0].pid, events, story: () => events().map(({ event, records }) => `${event} ${records}`) };
}
