import path from 'node:path';
import { AppError, type Problem } from '../../../../shared/errors';
import { isSameFile } from '../../base/files/identity';
import type { Task } from '../../base/vault-jobs/task';
import { absorb } from './absorb';
import { type ChunkSource, sourceAt } from './copy-chunks';
import { keepKey, keyForWriting, lockedProblem } from './encryption/keys';
import { isV1Part, partsIn } from './layout';
import { markAsVault, requireVault, type VaultLocation } from './location';
import { writePart } from './lock';
import { placesIn, type VaultPart } from './part';
import { replaceUnfitPacks } from './upkeep';
import { v1Source } from './v1/convert';
import { chunksDirOf } from './v1/layout';
import { readVaultIndex } from './vault-index';

const sourceOf = (vault: VaultLocation, part: VaultPart): ChunkSource =>
  isV1Part(part.dir) ? v1Source(vault, part.dir) : sourceAt(vault, placesIn(part));

/** Whoever has encrypted their backups gets nothing plain in a new folder, also while the old one is away or empty. */
export async function passOnKey(from: VaultLocation, to: VaultLocation): Promise<void> {
  const key = keyForWriting(to) ?? (lockedProblem(from) ? null : keyForWriting(from));
  if (!key) return;
  await keepKey(to, key);
  await markAsVault(to.dir, true);
}

/**
 * Gives the new vault whatever it lacks, or has only damaged, of every part, in the present format.
 * Gives what could not be read of the old one. Call with the vault's lock held.
 */
export async function copyParts(from: VaultLocation, to: VaultLocation, now: number, task: Task): Promise<Problem[]> {
  const { parts, problems } = readVaultIndex(from);
  const unreadable = problems.find(({ problem }) => problem.reason === 'unreadable');
  if (unreadable) throw AppError.from(unreadable.problem);
  for (const part of parts) {
    const faults = await writePart(to, part.installation, async (writer) => {
      const found = await absorb(writer, part, sourceOf(from, part), task);
      await replaceUnfitPacks(writer, now, task);
      return found;
    });
    for (const fault of faults.values()) if (fault.kind === 'unreadable') throw AppError.from(fault.problem);
  }
  // A drive that was pulled out part-way has seemed to hold nothing more.
  requireVault(from);
  return problems.map(({ problem }) => problem);
}

/** True when a folder of one vault is linked into the other, so that removing either would take from both. */
export const sharesFolders = (from: VaultLocation, to: VaultLocation): boolean =>
  partsIn(from.dir)
    .map((part) => (isV1Part(part) ? chunksDirOf(part) : part))
    .some((dir) => isSameFile(dir, path.join(to.dir, path.relative(from.dir, dir))));
