import { z } from 'zod';
import {
  type BackupComparison,
  type BackupHistory,
  type BackupProgress,
  type BackupResult,
  type BackupStatus,
  type ExportResult,
  exportRequestSchema,
  type FolderChange,
  type FolderOutlook,
  type ImportResult,
  importRequestSchema,
  type Protection,
  type PruneResult,
  type RestorePreview,
  restoreRequestSchema,
  type Safety,
  type VerifyResult,
} from './backup';
import type { Receipt } from './changes';
import { nothing, takes, text } from './method';
import type { BackupPlace, SessionVersion, Timeline } from './timeline';

const dryRun = z.boolean().default(false);

export const backupMethods = {
  'backup.status': takes(nothing).gives<BackupStatus>(),
  'backup.history': takes(nothing).gives<BackupHistory>(),
  'backup.timeline': takes(nothing).gives<Timeline>(),
  /** The latest first. */
  'backup.versions': takes(z.object({ session: text })).gives<SessionVersion[]>(),
  'backup.place': takes(nothing).gives<BackupPlace>(),
  'backup.protection': takes(nothing).gives<Protection>(),
  'backup.safety': takes(z.object({ session: text })).gives<Safety>(),
  /** Compares one backup, or all that the vault holds, with Claude's folders. `computer` is as in a restore. */
  'backup.compare': takes(z.object({ backup: text.optional(), computer: text.optional() })).gives<BackupComparison>(),
  'backup.create': takes(z.object({ dryRun })).gives<BackupResult>(),
  'backup.verify': takes(nothing).gives<VerifyResult>(),
  /** Backs up, which heals what it can, and accepts the known damage that is left. Gives the files that have it. */
  'backup.acceptDamage': takes(z.object({ dryRun })).gives<{ accepted: string[] }>(),
  /** With `keep`, only that many of the newest backups stay, in place of the usual thinning by age. */
  'backup.prune': takes(z.object({ dryRun, keep: z.int().min(1).optional() })).gives<PruneResult>(),
  'backup.export': takes(exportRequestSchema).gives<ExportResult>(),
  'backup.import': takes(importRequestSchema).gives<ImportResult>(),
  /** Stops the running task, whose call then fails. */
  'backup.cancel': takes(nothing).gives<null>(),
  'backup.setAutomatic': takes(z.object({ automatic: z.boolean() })).gives<null>(),
  /** Writes nothing. Null is the default folder. */
  'backup.inspectFolder': takes(z.object({ path: text.nullable() })).gives<FolderOutlook>(),
  /** Earlier backups are copied there. The passphrase opens an encrypted folder, or with `encrypt` a plain one gets it first. */
  'backup.setFolder': takes(
    z.object({ path: text.nullable(), passphrase: text.optional(), encrypt: z.boolean().optional() }),
  ).gives<FolderChange>(),
  'backup.suggestsEncryption': takes(nothing).gives<boolean>(),
  /** Ends the suggestion for the present folder. */
  'backup.keepPlain': takes(nothing).gives<null>(),
  /** Encrypts the vault, or changes its passphrase. */
  'backup.encrypt': takes(z.object({ passphrase: text })).gives<BackupStatus>(),
  'restore.preview': takes(restoreRequestSchema).gives<RestorePreview>(),
  /** Plans and applies under one lock, for callers with no review in between. */
  'restore.run': takes(restoreRequestSchema).gives<{ preview: RestorePreview; receipt: Receipt | null }>(),
};

export interface BackupEvents {
  /** The status has changed, or what the vault holds. */
  'backup.changed': null;
  'backup.progress': BackupProgress;
}
