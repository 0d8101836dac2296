import type { BackupResult } from '../../../../shared/backup';
import { sumOf } from '../../../../shared/collections';
import { AppError, type Problem } from '../../../../shared/errors';
import { fileError, isMissing } from '../../base/files/errors';
import { isAbsent } from '../../base/files/presence';
import type { Task } from '../../base/vault-jobs/task';
import type { Places } from '../../formats/desktop/roots';
import { noteReturns } from '../../formats/erasures/log';
import type { BackupManifest, ListedFile } from '../../formats/vault/format';
import { installationId, updateVaultState } from '../../formats/vault/installation';
import { partsIn } from '../../formats/vault/layout';
import { ownPartOf, requireVault, type VaultLocation } from '../../formats/vault/location';
import { withPartWriter } from '../../formats/vault/lock';
import { withdrawOffloadMarks } from '../../formats/vault/offload-note';
import { signBackup, type ThisComputer } from '../../formats/vault/this-computer';
import { bringUpToDate, replaceUnfitPacks } from '../../formats/vault/upkeep';
import {
  type FileVersion,
  indexOfParts,
  latestBackupIn,
  nextSequence,
  type VaultIndex,
  versionsByPath,
  versionsIn,
} from '../../formats/vault/vault-index';
import type { PartWriter } from '../../formats/vault/writer';
import { currentVaultIndex } from '../../model/current-vault';
import { capture } from './capture';
import { type ScannedFile, scanPlaces } from './scan';
import { noteChanges } from './timeline/notes';

export interface CreateJob {
  location: VaultLocation;
  places: Places;
  now: number;
  dryRun: boolean;
}

const placeKey = ({ place, path }: Pick<ScannedFile, 'place' | 'path'>): string => `${place}\0${path}`;

/** Counts the sessions that the changed records and transcripts belong to. */
function countSessions(changed: ListedFile[], all: ListedFile[]): number {
  const currentIdByTranscript = new Map(
    all.flatMap(({ about }) => about?.transcriptIds?.map((id) => [id, about.cliSessionId]) ?? []),
  );
  const sessionFiles = changed.filter(({ about }) => about?.transcriptIds || about?.hasMessages);
  const ids = sessionFiles.map(({ about, owner }) => about?.cliSessionId ?? currentIdByTranscript.get(owner) ?? owner);
  return new Set(ids).size;
}

interface ChangesSinceBackup {
  previous: BackupManifest | undefined;
  /** The files on disk now. `backedUp` is a file's entry in the previous backup, if it has not changed since. */
  files: { file: ScannedFile; backedUp: ListedFile | undefined }[];
  unchanged: boolean;
  problems: Problem[];
}

function findChanges({ places, location }: CreateJob, index: VaultIndex): ChangesSinceBackup {
  const previous = latestBackupIn(index, ownPartOf(location));
  const entries = previous ? versionsIn(index, previous) : [];
  const previousEntries = new Map(entries.map((entry) => [placeKey(entry), entry]));
  const { found, problems } = scanPlaces(places);
  if (found.length === 0 && !previous) {
    if (problems[0]) throw AppError.from(problems[0]);
    const remedy = 'If Claude keeps your sessions somewhere unusual, add that folder in Settings.';
    throw new AppError(
      'not_found',
      'There is nothing to back up.',
      remedy,
      `Looked in: ${places.searched.join(', ')}`,
    ).because('nothing_to_back_up');
  }
  const files = found.map((file) => {
    const version = previousEntries.get(placeKey(file));
    return { file, backedUp: version?.stamp === file.stamp ? version : undefined };
  });
  const unchanged = previous?.files === files.length && files.every(({ backedUp }) => backedUp);
  return { previous, files, unchanged, problems };
}

function previewBackup(job: CreateJob): BackupResult {
  requireVault(job.location);
  const { previous, files, unchanged, problems } = findChanges(job, currentVaultIndex(job.location));
  return {
    id: unchanged ? (previous?.id ?? null) : null,
    unchanged,
    files: files.length,
    bytes: sumOf(files, ({ file }) => file.size),
    changedFiles: files.filter(({ backedUp }) => !backedUp).length,
    addedBytes: 0,
    healed: 0,
    problems,
  };
}

/** The vault's versions as they would be after a backup. One that is not stored yet has an empty `part`. */
export async function versionsAfterBackup(job: CreateJob, task: Task): Promise<FileVersion[]> {
  const origin = installationId(job.location.dataDir) ?? '';
  const index = currentVaultIndex(job.location);
  const { files } = findChanges(job, index);
  const seq = nextSequence(index);
  const unstored: FileVersion[] = [];
  for (const { file } of files.filter(({ backedUp }) => !backedUp)) {
    const captured = await capture(null, task, file, []).catch((error: unknown) => skipUnreadable(error, file, []));
    if (captured) unstored.push({ ...file, ...captured, origin, seq, lastSeen: seq, vault: index.location, part: '' });
  }
  return [...unstored, ...index.versions];
}

async function writeBackup(job: CreateJob, writer: PartWriter, task: Task): Promise<BackupResult> {
  const ownIndex = indexOfParts(job.location, [writer.stored]);
  const { previous, files, problems } = findChanges(job, ownIndex);
  // An unchanged file is read again only when its chunks need healing.
  const isStored = (entry: ListedFile | undefined): boolean => entry !== undefined && writer.holds(entry);
  const toRead = files.filter(({ backedUp }) => !isStored(backedUp));
  const entries: ListedFile[] = files.flatMap(({ backedUp }) => (backedUp && isStored(backedUp) ? backedUp : []));
  const changed: ListedFile[] = [];
  // With nothing to write, the cost of reading the other computers' parts is saved.
  const mayWrite = toRead.length > 0 || previous?.files !== files.length;
  const hasOthers = mayWrite && partsIn(job.location.dir).some((part) => part !== writer.part);
  const seq = Math.max(nextSequence(ownIndex), hasOthers ? nextSequence(currentVaultIndex(job.location)) : 0);
  const earlier = versionsByPath(ownIndex, writer.part);
  task.begin(sumOf(toRead, ({ file }) => file.size));
  for (const { file, backedUp } of toRead) {
    const captured = await capture(writer, task, file, earlier.get(file.path) ?? []).catch((error: unknown) =>
      skipUnreadable(error, file, problems),
    );
    if (!captured) continue;
    const entry = { ...file, ...captured, origin: writer.installation, seq };
    const isHealed = backedUp?.stamp === entry.stamp && isStored(backedUp);
    entries.push(isHealed ? backedUp : entry);
    if (!isHealed) changed.push(entry);
  }
  await noteReturns(job.location.dataDir, entries, 'found');
  withdrawOffloadMarks(writer, new Set(entries.flatMap(({ kind, owner }) => (kind === 'transcript' ? owner : []))));

  const totals = { files: entries.length, bytes: sumOf(entries, ({ size }) => size) };
  const unchanged = previous?.files === entries.length && changed.length === 0;
  if (!unchanged) await noteChanges(writer, { index: ownIndex, entries, seq, time: job.now });
  const { id } = unchanged
    ? previous
    : writer.putBackup(
        {
          kind: 'backup',
          seq,
          time: job.now,
          ...totals,
          changed: countSessions(changed, entries),
        },
        entries,
      );
  await writer.commit();
  if (writer.healed > 0) await replaceUnfitPacks(writer, job.now, task);
  if (problems.length === 0) await updateVaultState(job.location.dataDir, job.location.dir, { checkedAt: job.now });
  return {
    id,
    unchanged,
    ...totals,
    changedFiles: changed.length,
    addedBytes: writer.added,
    healed: writer.healed,
    problems,
  };
}

/** A failure of the vault stops the backup, but a failure to read one of Claude's files only leaves that file out. */
function skipUnreadable(error: unknown, { file }: ScannedFile, problems: Problem[]): null {
  if (error instanceof AppError) throw error;
  if (!isMissing(error) || !isAbsent(file)) problems.push(fileError(error, 'read', file).problem);
  return null;
}

export async function createBackup(job: CreateJob & { computer: ThisComputer }, task: Task): Promise<BackupResult> {
  if (job.dryRun) return previewBackup(job);
  return withPartWriter(job.location, async (writer) => {
    await bringUpToDate(writer, job.now, task);
    await signBackup(writer, job.computer, job.now);
    return writeBackup(job, writer, task);
  });
}
