import type { ReactNode } from 'react';
import type { BackupStatus } from '../../../../shared/backup';
import { AppError } from '../../../../shared/errors';
import { withTilde } from '../../../../shared/paths';
import { call } from '../../../data/api';
import { closeDialog } from '../../../data/dialogs';
import { useOverview } from '../../../data/library';
import { Dialog } from '../../../ui/Dialog';
import { showDone } from '../../../ui/toasts';
import { useTask } from '../useTask';
import { PassphraseForm } from './PassphraseForm';

const close = (): void => closeDialog('unlockBackups');

/** Two computers that encrypt a folder before it has synced each give it a key, and perhaps a passphrase. */
const STILL_LOCKED = new AppError(
  'invalid_input',
  'That passphrase opens only some of these backups.',
  'Enter the one that was chosen on the other computer. If the folder is synced, let the sync finish first.',
).because('wrong_passphrase');

export function WhyAsking({ folder }: { folder: string }): ReactNode {
  const { homeDir } = useOverview();
  return (
    <p>
      The backups in <span className="path">{withTilde(folder, homeDir)}</span> are encrypted. Enter their passphrase
      once, and this computer will keep the key.
    </p>
  );
}

export function UnlockDialog({ status: { folder } }: { status: BackupStatus }): ReactNode {
  const task = useTask(close);
  const unlock = (passphrase: string): Promise<void> =>
    task.run(async () => {
      await call('backup.setFolder', { path: folder, passphrase });
      if ((await call('backup.status')).encryption.state === 'locked') throw STILL_LOCKED;
      showDone('This computer can use the backups again');
      close();
    });
  return (
    <Dialog title="Enter passphrase" onClose={task.close}>
      <PassphraseForm task={task} action="Open the backups" onSubmit={unlock}>
        <WhyAsking folder={folder} />
      </PassphraseForm>
    </Dialog>
  );
}
