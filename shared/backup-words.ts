import { type BackupTask, type Encryption, isSessionItem, type RestoreSkipReason } from './backup';
import { SCHEDULED_TASKS_ITEM } from './migration';
import { describeCounts } from './words';

export const TASK_WORDS: Record<BackupTask, string> = {
  backup: 'Backing up',
  verify: 'Checking the backups',
  prune: 'Thinning old backups',
  export: 'Exporting',
  import: 'Reading the archive',
  move: 'Copying the backups',
  offload: 'Freeing space',
  encrypt: 'Encrypting the backups',
};

/** The reasons are in the order in which they are shown. Each heading is worded to follow a count. */
export const RESTORE_SKIP_WORDS: Record<RestoreSkipReason, { heading: string; why: string }> = {
  folder_missing: {
    heading: 'waiting for a project',
    why: 'The project is not on this computer yet. The session stays in the backups until it is.',
  },
  deleted: { heading: 'deleted on purpose', why: 'What was deleted in Claude Desktop comes back only by choice.' },
  offloaded: { heading: 'kept in the backup only', why: 'What you removed to free space comes back only by choice.' },
  excluded: { heading: 'excluded', why: 'The project is excluded from that account. You can change that in Settings.' },
  backup_damaged: { heading: 'damaged in the backup', why: 'No backup has an intact copy.' },
  unreadable: {
    heading: 'cannot be compared',
    why: 'A file cannot be read, on disk or in the backup, so nothing of the session will be changed.',
  },
  no_desktop: {
    heading: 'waiting for Claude Desktop',
    why: 'Install Claude Desktop and open it once, then restore again to have it list them.',
  },
  newer_on_disk: { heading: 'newer on disk', why: 'This computer has everything that the backup has, and more.' },
  up_to_date: { heading: 'already there', why: 'This computer has everything that the backup has.' },
};

export const NOT_ENCRYPTED = 'Backups are not encrypted: whoever can read that folder can read your sessions.';

export const ENCRYPTION_FACTS = [
  'Without the passphrase or this computer, the backups are lost for good. Keep the passphrase somewhere else.',
  'Your sessions and the search index on this computer are not encrypted.',
  'A sync service may keep earlier, unencrypted files in its own history or trash.',
];

/** What the folder will show once this computer has encrypted it. */
export const describeEncrypting = ({ plainComputers }: Pick<Encryption, 'plainComputers'>): string =>
  plainComputers.every(({ isThisComputer }) => isThisComputer)
    ? 'Nothing in the backup folder will show your sessions, their titles or your projects.'
    : 'This computer’s backups will be encrypted. Those of other computers will still show their sessions, titles and projects.';

export const SOME_LOCKED = 'Some of your backups need their passphrase';

/** What encrypting does to the other computers that use the folder. */
export const describeSharers = ({ plainComputers }: Pick<Encryption, 'plainComputers'>): string[] =>
  plainComputers
    .filter(({ isThisComputer }) => !isThisComputer)
    .map(({ name, isOnOldRelease }) =>
      isOnOldRelease
        ? `${name} has an older Claude Sessions, and cannot back up here until it is updated and given the passphrase. Its backups stay unencrypted until then.`
        : `${name} cannot back up here until you enter the passphrase there. Its backups stay unencrypted until then.`,
    );

export const describePlainRemains = ({ plainComputers }: Encryption): string[] =>
  plainComputers.map(({ name, isThisComputer }) =>
    isThisComputer
      ? 'Some of this computer’s earlier backups are not encrypted yet. Set the passphrase again to encrypt all of them that can be read.'
      : `The backups of ${name} are not encrypted yet. They will be once it has the passphrase and backs up. If it is gone, mark it as replaced, then set the passphrase again.`,
  );

export function describeItems(items: { id: string }[]): string {
  const sessions = items.filter(isSessionItem).length;
  return describeCounts(
    sessions,
    items.length - sessions,
    items.some(({ id }) => id === SCHEDULED_TASKS_ITEM),
  );
}

const BYTE_UNITS = ['B', 'KB', 'MB', 'GB', 'TB'];

export function formatBytes(bytes: number): string {
  // The small factor makes a size that would round to "1000 KB" read "1.0 MB".
  const digits = Math.log10(Math.max(1, bytes * 1.0005));
  const power = Math.min(BYTE_UNITS.length - 1, Math.floor(digits / 3));
  const value = bytes / 1000 ** power;
  const decimals = power > 0 && value < 9.95 ? 1 : 0;
  return `${value.toFixed(decimals)} ${BYTE_UNITS[power]}`;
}
