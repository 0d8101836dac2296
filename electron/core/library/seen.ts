import path from 'node:path';
import { z } from 'zod';
import { unique } from '../../../shared/collections';
import { AppError, type Problem } from '../../../shared/errors';
import { uuidOf } from '../desktop/record';
import { withLock } from '../files/lock';
import { isGone, readJsonObject } from '../files/read';
import { writeOwnFile } from '../files/write';
import { copiesIn, type Profile } from './model';

const ids = z.array(z.string());

/** What a reinstall would wipe, and a rebuild needs. Only ids and hashes, so that it holds nothing of a conversation. */
const seenSchema = z.looseObject({
  version: z.literal(1),
  /** By `ACCOUNT/ORG`, then by record id: its transcripts, the current one last. */
  records: z.record(z.string(), z.record(z.string(), ids)).default(() => ({})),
  /** By `ACCOUNT/ORG`: the ids in its tombstones. */
  deleted: z.record(z.string(), ids).default(() => ({})),
  /** From the hash of a project's path to that of its git remote. */
  remotes: z.record(z.string(), z.string()).default(() => ({})),
});

export type Seen = z.output<typeof seenSchema>;

const seenFileIn = (dataDir: string): string => path.join(dataDir, 'seen.json');

/** A file that cannot be read gives nothing and a problem, and is then never written. */
export function readSeen(dataDir: string): { seen: Seen; problem: Problem | null } {
  const file = seenFileIn(dataDir);
  const { data } = seenSchema.safeParse(isGone(file) ? { version: 1 } : readJsonObject(file));
  if (data) return { seen: data, problem: null };
  const remedy = 'If a newer Claude Sessions wrote it, update the app. Otherwise move it away to start afresh.';
  const { problem } = new AppError(
    'error',
    `${file} cannot be read, so where sessions were last seen is unknown.`,
    remedy,
  );
  return { seen: seenSchema.parse({ version: 1 }), problem };
}

/** Best effort: a full disk must not stop anyone from seeing their sessions. */
export async function updateSeen(dataDir: string, change: (seen: Seen) => void): Promise<void> {
  await withLock(dataDir, 'seen', async () => {
    const { seen, problem } = readSeen(dataDir);
    const before = JSON.stringify(seen);
    change(seen);
    const after = JSON.stringify(seen);
    if (!problem && after !== before) await writeOwnFile(seenFileIn(dataDir), after);
  }).catch(() => {});
}

function merge(seen: Seen, profiles: Profile[]): void {
  const listed = new Set(copiesIn(profiles).map(({ record }) => record.id));
  for (const key of unique(profiles.filter(({ onDisk }) => onDisk).map((profile) => profile.key))) {
    const folders = profiles.filter((profile) => profile.key === key).map(({ folder }) => folder);
    if (folders.some(({ listingProblem }) => listingProblem)) continue;
    const records = new Map(Object.entries(seen.records[key] ?? {}));
    const deleted = new Set([
      ...(seen.deleted[key] ?? []),
      ...folders.flatMap(({ tombstones }) => [...tombstones.keys()]),
    ]);
    // One that has left this profile while another still lists it was taken out, not lost.
    for (const id of records.keys())
      if (listed.has(id) && !folders.some((folder) => folder.records.has(id))) records.delete(id);
    for (const { id, transcriptIds, cliSessionId } of folders.flatMap((folder) => [...folder.records.values()])) {
      for (const one of [uuidOf(id), ...transcriptIds]) deleted.delete(one);
      // A link that Desktop has erased is just what must be remembered.
      const all = unique([...(records.get(id) ?? []), ...transcriptIds]);
      records.set(id, cliSessionId ? [...all.filter((one) => one !== cliSessionId), cliSessionId] : all);
    }
    if (records.size > 0 || key in seen.records) seen.records[key] = Object.fromEntries(records);
    if (deleted.size > 0 || key in seen.deleted) seen.deleted[key] = [...deleted];
  }
}

export const rememberSessions = (dataDir: string, profiles: Profile[]): Promise<void> =>
  updateSeen(dataDir, (seen) => merge(seen, profiles));
