import fs from 'node:fs';
import path from 'node:path';
import { api, filesBelow, vaultOf } from './backups';
import { Machine, PERSONAL, WORK, write } from './machine.mjs';
import { CONNECTORS, talk } from './recovery';

export const inClaudeCode = (machine, name) => path.join(machine.claudeDir, name);
export const outcomes = ({ items }) => Object.fromEntries(items.map(({ id, outcome }) => [id, outcome]));

/** `a` is listed in Personal and has a side file; `b` is a terminal session. */
export function twoSessions() {
  const machine = new Machine().named();
  const { t, file } = talk(machine, 'cli-a', { entrypoint: 'claude-desktop' });
  write(path.join(file.replace('.jsonl', ''), 'tool-results/out.txt'), 'output');
  const record = machine.record(PERSONAL, 'a', { lastActivityAt: t.clock, ...CONNECTORS });
  machine.profile(WORK);
  return { machine, t, file, record, other: talk(machine, 'b').file, ...api(machine) };
}

export const offload = (machine, sessions, overrides = {}) =>
  api(machine, overrides).call('storage.offload', { sessions });

/** By session id: why only the backup has it, or else where its transcript is. */
export async function whereabouts(machine) {
  const sessions = await api(machine).call('library.sessions');
  return Object.fromEntries(sessions.map(({ id, backupOnly, transcript }) => [id, backupOnly?.kind ?? transcript]));
}

/** Moves the backups to a folder of their own, as on a drive, and gives the ways to unplug and plug it. */
export async function onDrive(machine) {
  const drive = path.join(machine.home, 'own-data-drive');
  fs.mkdirSync(drive);
  await api(machine).call('backup.setFolder', { path: drive });
  return {
    drive,
    unplug: () => fs.renameSync(drive, `${drive}-away`),
    plug: () => fs.renameSync(`${drive}-away`, drive),
  };
}

/** Flips a bit in the middle of the vault's largest file, which is where a long incompressible transcript is. */
export function rotLargestFile(machine) {
  const [file] = filesBelow(vaultOf(machine)).sort((a, b) => fs.statSync(b).size - fs.statSync(a).size);
  const bytes = fs.readFileSync(file);
  bytes[bytes.length >> 1] ^= 1;
  fs.writeFileSync(file, bytes);
}
