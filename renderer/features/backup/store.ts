import { create } from 'zustand';
import type { BackupProgress, BackupStatus, VerifyResult } from '../../../shared/backup';
import { formatBytes } from '../../../shared/backup-words';
import { type Problem, toProblem } from '../../../shared/errors';
import { plural } from '../../../shared/words';
import { call } from '../../data/api';
import { useCall } from '../../data/queries';
import { showDone, showFailure } from '../../ui/toasts';

interface BackupsState {
  /** Why the last thing that the user started failed, or left files out. */
  problem: Problem | null;
  /** The result of the last check that the user started, if it found damage. */
  damage: VerifyResult | null;
  showsSettings: boolean;
  /** True from turning on automatic backups until the offer to keep the app running is answered. */
  isJustTurnedOn: boolean;
}

export const useBackups = create<BackupsState>(() => ({
  problem: null,
  damage: null,
  showsSettings: false,
  isJustTurnedOn: false,
}));

export const openBackupSettings = (): void => useBackups.setState({ showsSettings: true });
export const closeBackupSettings = (): void => useBackups.setState({ showsSettings: false });

export const useBackupStatus = (): BackupStatus | undefined => useCall('backup.status').data;

/** The progress of the vault's running task, or null while there is none. */
export const useBackupProgress = (): BackupProgress | null => useBackupStatus()?.running ?? null;

/** Gives null for work that the user cancelled, since that is no failure. */
export function failureOf(error: unknown): Problem | null {
  const problem = toProblem(error);
  return problem.reason === 'cancelled' ? null : problem;
}

/** Runs a task, and keeps the problem that it throws or returns for the Backups screen to show. */
async function attempt(work: () => Promise<Problem | undefined>): Promise<void> {
  useBackups.setState({ problem: null });
  const problem = await work().catch(failureOf);
  useBackups.setState({ problem: problem ?? null });
}

export const backUpNow = (): Promise<void> =>
  attempt(async () => {
    const { changedFiles, healed, problems } = await call('backup.create', {});
    const done = changedFiles === 0 ? 'Everything is backed up' : `Backed up ${plural(changedFiles, 'file')}`;
    if (problems[0])
      return { ...problems[0], detail: `The backup has everything but ${plural(problems.length, 'item')}.` };
    showDone(healed > 0 ? `${done}, and fixed ${plural(healed, 'damaged file')}` : done);
    return undefined;
  });

export const verifyNow = (): Promise<void> =>
  attempt(async () => {
    const result = await call('backup.verify');
    useBackups.setState({ damage: result.damaged.length > 0 ? result : null });
    if (result.damaged.length + result.problems.length === 0) showDone(`All ${formatBytes(result.bytes)} are intact`);
    else if (result.problems.length === 0 && (await call('backup.status')).damagedFiles === 0)
      showDone('There is no damage but what you have accepted');
    const unread = result.problems.filter(({ reason }) => reason === 'unreadable');
    return unread[0] && { ...unread[0], detail: `${plural(unread.length, 'file')} could not be checked.` };
  });

/** A backup writes again what Claude's folders still have, and the check after it says what is left. */
export async function repairBackups(): Promise<void> {
  await backUpNow();
  if (!useBackups.getState().problem) await verifyNow();
}

export const acceptDamage = (): Promise<void> =>
  attempt(async () => {
    const { accepted } = await call('backup.acceptDamage', {});
    showDone(accepted.length > 0 ? 'The damage is accepted. Nothing was removed' : 'The damage is fixed');
    return undefined;
  });

export const cancelTask = (): void => void call('backup.cancel').catch(showFailure);

export const setAutomatic = (automatic: boolean): void =>
  void call('backup.setAutomatic', { automatic }).then(
    () => useBackups.setState({ isJustTurnedOn: automatic }),
    showFailure,
  );
