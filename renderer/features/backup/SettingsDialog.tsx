import type { ReactNode } from 'react';
import type { BackupStatus, Encryption } from '../../../shared/backup';
import { withTilde } from '../../../shared/paths';
import { chooseBackupFolder, openDialog } from '../../data/dialogs';
import { useOverview } from '../../data/library';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Notice } from '../../ui/Notice';
import { PlainRemains } from './encryption/facts';
import { encryptLabel, openEncryptDialog, UNLOCK } from './encryption/fixes';
import { closeBackupSettings } from './store';

const ENCRYPTION_WORDS: Record<Encryption['state'], string> = {
  off: 'Off. Whoever can read the folder can read your sessions.',
  partly: 'On for new backups. Some earlier ones are not encrypted yet.',
  on: 'On. Another computer needs the passphrase.',
  locked: 'This computer needs the passphrase.',
};

/** The next dialog takes this one's place. */
const leaveFor = (next: () => unknown) => (): void => {
  closeBackupSettings();
  next();
};

export function SettingsDialog({ status }: { status: BackupStatus }): ReactNode {
  const { homeDir } = useOverview();
  const { encryption } = status;
  return (
    <Dialog title="Backup settings" onClose={closeBackupSettings}>
      <div className="page-body">
        <div className="card">
          <div className="card-row">
            <span className="grow">
              Folder
              <p className="path soft">{withTilde(status.folder, homeDir)}</p>
            </span>
            {!status.isDefaultFolder && (
              <Button look="link" onClick={leaveFor(() => openDialog('backupFolder', { path: null }))}>
                Use the default
              </Button>
            )}
            <Button onClick={leaveFor(() => chooseBackupFolder('Keep backups in'))}>Change…</Button>
          </div>
          <div className="card-row">
            <span className="grow">
              Encryption
              <p className="faint">{ENCRYPTION_WORDS[encryption.state]}</p>
            </span>
            {encryption.state === 'locked' ? (
              <Button onClick={leaveFor(UNLOCK.run)}>{UNLOCK.label}</Button>
            ) : (
              <Button disabled={status.problem !== null} onClick={leaveFor(openEncryptDialog)}>
                {encryptLabel(encryption)}
              </Button>
            )}
          </div>
        </div>
        <PlainRemains encryption={encryption} />
        <p className="faint">
          With Automatic on, a backup is made at start and hourly, while this app runs. Old backups are thinned, without
          losing a session.
        </p>
        {status.isDefaultFolder && (
          <Notice tone="info">
            Another drive or a synced folder also protects you from losing this computer, and several computers can
            share one.
          </Notice>
        )}
      </div>
      <div className="dialog-foot row">
        <Button onClick={closeBackupSettings}>Done</Button>
      </div>
    </Dialog>
  );
}
