import { createHash } from 'node:crypto';
import path from 'node:path';
import { sumOf } from '../../../../../shared/collections';
import { AppError, type Problem } from '../../../../../shared/errors';
import { yieldToEventLoop } from '../../../base/event-loop';
import { fileError } from '../../../base/files/errors';
import { type FileRef, stampOf } from '../../../base/files/read';
import type { Task } from '../../../base/vault-jobs/task';
import type { BackupCopy } from '../../../changes/plan';
import { withoutErased } from '../../../formats/erasures/in-vault';
import { readErasedIds } from '../../../formats/erasures/log';
import { sha256 } from '../../../formats/vault/format';
import { writingId } from '../../../formats/vault/installation';
import { requireVault, type VaultLocation } from '../../../formats/vault/location';
import { VaultProof } from '../../../formats/vault/proof';
import { allVersionsOf, groupBySession } from '../../../formats/vault/sessions';
import type { FileVersion, VaultIndex } from '../../../formats/vault/vault-index';
import { rereadVaultIndex } from '../../../model/current-vault';
import { withFileSource } from '../../../model/sources';
import { knownDamageIn } from '../known-damage';

const damagedVault = (message: string, detail: string): AppError =>
  new AppError(
    'error',
    `${message} Nothing was removed.`,
    'Fix the backups. If some damage cannot be fixed, accept it in Backups, and you can free space again.',
    detail,
  ).because('vault_damaged');

function ownPartsIn({ parts }: VaultIndex, location: VaultLocation): Set<string> {
  const own = writingId(location);
  return new Set(parts.flatMap(({ dir, installation }) => (installation === own ? dir : [])));
}

/**
 * Refuses a vault that is away, or has damage that the user has not accepted. What another computer has yet to deliver
 * is no damage.
 */
export function requireSoundVault(location: VaultLocation): VaultIndex {
  requireVault(location);
  const index = rereadVaultIndex(location);
  const ownParts = ownPartsIn(index, location);
  const unreadable = index.problems.find(({ part }) => part === index.dir || ownParts.has(part));
  const [damaged] = knownDamageIn(location, index.parts).damaged;
  const detail = unreadable ? `${unreadable.problem.message} ${unreadable.problem.remediation}` : damaged;
  if (detail) throw damagedVault('The backups are damaged, so they are not safe as the only copy.', detail);
  return index;
}

const notInBackup = (file: string): Problem =>
  new AppError('error', `The backup does not have ${file} as it is now.`, 'Its session was left as it is. Try again.')
    .problem;

/** Holds the file on disk against the hashes that the vault's bytes have just been held against. */
function compareWithDisk(file: FileRef, version: FileVersion, task: Task): Promise<BackupCopy> {
  const lacking = { state: 'lacking', problem: notInBackup(file.path) } as const;
  return withFileSource(file.path, async (source) => {
    if (stampOf(source.stats) !== file.stamp || source.size !== version.size) return lacking;
    const whole = createHash('sha256');
    let position = 0;
    for (const [hash, length] of version.chunks) {
      const bytes = source.read(position, length);
      if (sha256(bytes) !== hash) return lacking;
      whole.update(bytes);
      position += length;
      task.advance(length);
      await yieldToEventLoop();
    }
    return { state: 'proven', sha256: whole.digest('hex'), chunks: version.chunks.map(([hash]) => hash) };
  });
}

/**
 * Reads every byte of these files back from this computer's own part of the vault. Any damage refuses them all, while
 * a file that has changed or was left out fails alone. Call with the vault's lock held.
 */
export async function proveBackedUp(
  { location, files }: { location: VaultLocation; files: FileRef[] },
  task: Task,
): Promise<Map<string, BackupCopy>> {
  const index = requireSoundVault(location);
  const ownParts = ownPartsIn(index, location);
  // A file that is in no session of the vault could be neither listed nor resumed.
  const { sessions } = groupBySession(withoutErased(index, readErasedIds(location.dataDir).erased).versions);
  const own = sessions.flatMap(allVersionsOf).filter(({ part }) => ownParts.has(part));
  const byFile = new Map(own.toReversed().map((one) => [`${one.stamp} ${path.join(one.place, one.path)}`, one]));
  const versionOf = (file: FileRef): FileVersion | undefined => byFile.get(`${file.stamp} ${file.path}`);
  const proof = new VaultProof(index);
  const copies = new Map<string, BackupCopy>();
  task.begin(sumOf(files, (file) => versionOf(file)?.size ?? 0));
  for (const file of files) {
    task.throwIfCancelled();
    const version = versionOf(file);
    if (version && !(await proof.canGive(version))) {
      // With its drive pulled out, the vault would only seem damaged.
      requireVault(location);
      throw damagedVault('A session did not read back from the backup.', file.path);
    }
    const copy: BackupCopy = version
      ? await compareWithDisk(file, version, task).catch((error: unknown) => {
          task.throwIfCancelled();
          return { state: 'lacking', problem: fileError(error, 'read', file.path).problem };
        })
      : { state: 'lacking', problem: notInBackup(file.path) };
    copies.set(file.path, copy);
  }
  requireVault(location);
  return copies;
}
