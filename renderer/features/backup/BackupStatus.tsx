import { Archive } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Protection, BackupStatus as Status } from '../../../shared/backup';
import { formatCount } from '../../../shared/words';
import { bridge } from '../../data/api';
import { useOverview, useSessionList } from '../../data/library';
import { goTo, useNavigation } from '../../data/navigation';
import { useCall } from '../../data/queries';
import { Button } from '../../ui/Button';
import { timeAgo } from '../../ui/dates';
import { Notice } from '../../ui/Notice';
import { BackgroundOffer } from './BackgroundOffer';
import { setAutomatic, useBackupProgress, useBackupStatus, useBackups } from './store';
import { progressWords } from './TaskProgress';
import { useNow } from './useNow';

function troubleOf({ problem, automaticProblem, damagedFiles, encryption }: Status): string | null {
  if (problem) return problem.reason === 'vault_locked' ? 'Backups need their passphrase' : 'Backups are unavailable';
  if (damagedFiles > 0) return 'Backups are damaged';
  if (encryption.state === 'locked') return 'Backups need their passphrase';
  return automaticProblem && 'The last backup had a problem';
}

function coverageWords(protection: Protection | undefined): string {
  if (!protection) return 'Backups';
  if (protection.protected > 0)
    return `${formatCount(protection.protected)} of ${formatCount(protection.present)} backed up`;
  if (protection.inBackupOnly > 0) return `${formatCount(protection.inBackupOnly)} in the backup only`;
  return protection.unknown > 0 ? 'Backups could not be checked' : 'Not backed up';
}

/** The backups' entry in the status bar. */
export function BackupStatus(): ReactNode {
  const status = useBackupStatus();
  const progress = useBackupProgress();
  useNow();
  // With no time to tell, as after an import, the backups may hold the sessions all the same.
  const { data: protection } = useCall('backup.protection', undefined, { enabled: status?.backedUpAt === null });
  if (!status) return null;
  const trouble = progress ? null : troubleOf(status);
  const lastBackup = status.backedUpAt === null ? coverageWords(protection) : `Backed up ${timeAgo(status.backedUpAt)}`;
  return (
    <button type="button" className={trouble ? 'warn' : undefined} onClick={() => goTo('backups')}>
      {progress ? progressWords(progress) : (trouble ?? lastBackup)}
    </button>
  );
}

/** Offers automatic backups until the user answers. It keeps off Migrate, where they have something more urgent to do. */
export function BackupOffer(): ReactNode {
  const overview = useOverview();
  const { sessions } = useSessionList();
  const screen = useNavigation((state) => state.screen);
  const status = useBackupStatus();
  const isJustTurnedOn = useBackups((state) => state.isJustTurnedOn);
  if (isJustTurnedOn && bridge && !overview.demo) return <BackgroundOffer app={bridge.app} />;
  const isUnanswered = status?.automatic === null && !status.problem;
  if (!isUnanswered || overview.demo || sessions.length === 0 || screen === 'migrate' || screen === 'backups')
    return null;
  return (
    <Notice
      banner
      tone="info"
      icon={Archive}
      actions={
        <>
          <Button look="link" onClick={() => setAutomatic(true)}>
            Back up automatically
          </Button>
          <Button look="link" onClick={() => setAutomatic(false)}>
            No thanks
          </Button>
        </>
      }
    >
      Claude Code deletes old sessions, by default after 30 days. Keep a copy on this computer?
    </Notice>
  );
}
