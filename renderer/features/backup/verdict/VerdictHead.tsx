import { Ellipsis, type LucideIcon, Shield, ShieldAlert, ShieldCheck, ShieldX } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import type { BackupStatus } from '../../../../shared/backup';
import { folderName, parentOf } from '../../../../shared/paths';
import { plural } from '../../../../shared/words';
import { chooseArchive, chooseBackupFolder, openDialog } from '../../../data/dialogs';
import { markStale, useCall } from '../../../data/queries';
import { Button, IconButton } from '../../../ui/Button';
import { timeAgo, whenUsed } from '../../../ui/dates';
import { Emblem } from '../../../ui/Emblem';
import { Menu, MenuItem } from '../../../ui/Menu';
import { Switch } from '../../../ui/Switch';
import { encryptLabel, openEncryptDialog, UNLOCK } from '../encryption/fixes';
import { backUpNow, cancelTask, openBackupSettings, repairBackups, setAutomatic, verifyNow } from '../store';
import { progressWords } from '../TaskProgress';
import { useNow } from '../useNow';
import { type Verdict, type VerdictFix, verdictOf } from './verdict';

const RECHECK_PLACE_MS = 15_000;

const ICONS: Record<Verdict['tone'], LucideIcon> = { good: ShieldCheck, warn: ShieldAlert, bad: ShieldX, none: Shield };

const FIXES: Record<VerdictFix, { label: string; run(): void }> = {
  back_up: { label: 'Back up now', run: backUpNow },
  repair: { label: 'Fix the backups', run: repairBackups },
  check: { label: 'Check again', run: verifyNow },
  choose_folder: { label: 'Choose another folder…', run: () => chooseBackupFolder('Keep backups in') },
  turn_on: { label: 'Back up automatically', run: () => setAutomatic(true) },
  unlock: UNLOCK,
};

function sublineOf({
  folder,
  isDefaultFolder,
  backedUpAt,
  verifiedAt,
  acceptedFiles,
  encryption,
}: BackupStatus): string {
  const names = [folderName(parentOf(folder)), folderName(folder)].filter(Boolean);
  const where = isDefaultFolder ? 'this app’s own folder' : names.join(' › ');
  const encrypted = encryption.state === 'on' ? ['encrypted'] : [];
  if (backedUpAt === null) return [`Backups go to ${where}`, ...encrypted].join(' · ');
  const checked = verifiedAt === null ? 'not checked yet' : `checked ${whenUsed(verifiedAt)}`;
  const accepted = acceptedFiles > 0 ? [`${plural(acceptedFiles, 'damaged file')} accepted`] : [];
  return [`Last backup ${timeAgo(backedUpAt)}, to ${where}`, ...encrypted, checked, ...accepted].join(' · ');
}

function MoreMenu({ status, fix }: { status: BackupStatus; fix: VerdictFix }): ReactNode {
  const isUsable = !status.problem && !status.running;
  return (
    <Menu align="end" trigger={<IconButton icon={Ellipsis} label="More about backups" />}>
      {isUsable && fix !== 'back_up' && <MenuItem onChoose={backUpNow}>Back up now</MenuItem>}
      {isUsable && fix !== 'check' && <MenuItem onChoose={verifyNow}>Check the backups</MenuItem>}
      {isUsable && <MenuItem onChoose={openEncryptDialog}>{encryptLabel(status.encryption)}</MenuItem>}
      <MenuItem onChoose={openBackupSettings}>Backup settings…</MenuItem>
      {isUsable && (
        <>
          <MenuItem onChoose={() => openDialog('archiveExport', { sessions: [] })}>Move to another computer…</MenuItem>
          <MenuItem onChoose={chooseArchive}>Import…</MenuItem>
        </>
      )}
    </Menu>
  );
}

interface VerdictHeadProps {
  status: BackupStatus;
  hasUnreadable: boolean;
  /** Whether its fix may be the primary button. */
  isMain: boolean;
}

/** The answer to "Am I safe?", with its fix. */
export function VerdictHead({ status, hasUnreadable, isMain }: VerdictHeadProps): ReactNode {
  const now = useNow();
  const { data: protection, problem } = useCall('backup.protection');
  const placed = useCall('backup.place');
  // Asking again also keeps the vault's worker from being stopped, so that the next day which is chosen opens at once.
  useEffect(() => {
    const timer = setInterval(() => document.hidden || markStale('backup.place'), RECHECK_PLACE_MS);
    return () => clearInterval(timer);
  }, []);
  const place = placed.problem ? 'unknown' : placed.data;
  const verdict: Verdict =
    problem && !status.problem
      ? { tone: 'warn', sentence: 'Your backups could not be checked', fix: 'check' }
      : verdictOf({ status, protection, place, hasUnreadable, now });
  const { tone, sentence, aside, fix = 'back_up' } = verdict;
  const { running } = status;
  // Damaged settings have their fix in a banner, and until then not even the folder is known.
  const hasSettings = status.problem?.reason !== 'settings_unreadable';
  return (
    <header className="verdict row" data-tone={tone}>
      <Emblem icon={ICONS[tone]} tone={tone} />
      <div className="grow">
        <h1 aria-live="polite">{sentence}</h1>
        {aside && <p className="soft">{aside}</p>}
        {hasSettings && (
          <p className="soft clip" title={status.folder}>
            {running ? progressWords(running) : sublineOf(status)}
          </p>
        )}
      </div>
      {hasSettings && fix !== 'turn_on' && (
        <Switch checked={status.automatic === true} onChange={setAutomatic}>
          Automatic
        </Switch>
      )}
      {/* One button does both, so that the focus stays on it while a task starts and ends. */}
      <Button
        look={isMain && verdict.fix && !running ? 'primary' : 'plain'}
        disabled={!hasSettings}
        onClick={running ? cancelTask : FIXES[fix].run}
      >
        {running ? 'Cancel' : FIXES[fix].label}
      </Button>
      <MoreMenu status={status} fix={fix} />
    </header>
  );
}
