import { type ReactNode, useState } from 'react';
import type { BackupStatus } from '../../../../shared/backup';
import { describeEncrypting } from '../../../../shared/backup-words';
import { call } from '../../../data/api';
import { closeDialog } from '../../../data/dialogs';
import { Dialog } from '../../../ui/Dialog';
import { showDone } from '../../../ui/toasts';
import { useTask } from '../useTask';
import { EncryptionFacts, SharersWarning } from './facts';
import { PassphraseForm } from './PassphraseForm';

const close = (): void => closeDialog('encryptBackups');

export function EncryptDialog({ status }: { status: BackupStatus }): ReactNode {
  // The status changes as soon as the work starts, and the dialog must not turn into the other one.
  const [before] = useState(status.encryption);
  const isFirst = before.state === 'off';
  const task = useTask(close);
  const encrypt = (passphrase: string): Promise<void> =>
    task.run(async () => {
      const { encryption } = await call('backup.encrypt', { passphrase });
      const outcome = encryption.state === 'on' ? 'Your backups are encrypted' : 'New backups will be encrypted';
      showDone(isFirst ? outcome : 'The passphrase is changed');
      close();
    });
  return (
    <Dialog title={isFirst ? 'Encrypt backups' : 'Change passphrase'} onClose={task.close}>
      <PassphraseForm isNew task={task} action={isFirst ? 'Encrypt backups' : 'Change passphrase'} onSubmit={encrypt}>
        <p>
          {isFirst
            ? `${describeEncrypting(before)} This computer keeps the key, so only another computer will ask for the passphrase.`
            : 'This computer has the key, so you do not need the old passphrase. Computers that have opened these backups keep working, and a copy of the folder from before still opens with the old one.'}
        </p>
        {isFirst && <SharersWarning plainComputers={before.plainComputers} />}
        <EncryptionFacts formerFolders={before.formerFolders} />
      </PassphraseForm>
    </Dialog>
  );
}
