import type { VerifyResult } from '../../../../shared/backup';
import { unique, uniqueBy } from '../../../../shared/collections';
import type { ProblemReason } from '../../../../shared/errors';
import type { Task } from '../../base/vault-jobs/task';
import { findDamage } from '../../formats/vault/damage';
import { readVaultState, updateVaultState } from '../../formats/vault/installation';
import { requireVault, type VaultLocation } from '../../formats/vault/location';
import { withVaultLock } from '../../formats/vault/lock';
import { fileOfPlace } from '../../formats/vault/part';
import { allVersionsOf, groupBySession } from '../../formats/vault/sessions';
import type { FileVersion, VaultIndex } from '../../formats/vault/vault-index';
import { rereadVaultIndex } from '../../model/current-vault';

const NOT_READ: ProblemReason[] = ['unreadable', 'vault_locked', 'newer_format'];

/**
 * Reads all of the vault, and remembers the damage so that the next backup heals it and a restore avoids it. Call with
 * the vault's lock held.
 */
export async function checkVault(index: VaultIndex, now: number, task: Task): Promise<VerifyResult> {
  const { location } = index;
  const { checkedBytes, damaged, missing, unread, versions } = await findDamage(index, now, task);
  // With the drive pulled out part-way, every file would have seemed to be missing.
  requireVault(location);
  const problems = [...index.problems.map(({ problem }) => problem), ...unread.values()];
  const hasReadAll = !problems.some(({ reason }) => reason !== undefined && NOT_READ.includes(reason));
  const damagedBefore = readVaultState(location.dataDir, location.dir).damaged;
  await updateVaultState(location.dataDir, location.dir, {
    ...(hasReadAll && { verifiedAt: now }),
    damaged: [...damaged, ...damagedBefore.filter((file) => unread.has(file))],
    missing,
    unread: [...unread.keys()],
  });
  const isDamaged = (version: FileVersion): boolean => versions.has(version);
  const { sessions, otherVersions: rest } = groupBySession(versions.size > 0 ? index.versions : []);
  return {
    backups: index.backups.length,
    bytes: checkedBytes,
    damaged: unique(damaged.map(fileOfPlace)),
    sessions: sessions
      .filter((session) => allVersionsOf(session).some(isDamaged))
      .map(({ id, title, project }) => ({ id, title, project })),
    otherFiles: unique(rest.filter(isDamaged).map(({ path }) => path)),
    problems: uniqueBy(problems, ({ message }) => message),
  };
}

export const verifyVault = (
  { location, now }: { location: VaultLocation; now: number },
  task: Task,
): Promise<VerifyResult> => withVaultLock(location, () => checkVault(rereadVaultIndex(location), now, task));
