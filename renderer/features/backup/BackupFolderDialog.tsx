import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import type { BackupStatus, FolderChange, FolderOutlook } from '../../../shared/backup';
import { AppError } from '../../../shared/errors';
import { withTilde } from '../../../shared/paths';
import { call } from '../../data/api';
import { closeDialog, type DialogRequests } from '../../data/dialogs';
import { useOverview } from '../../data/library';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Notice, ProblemNotice } from '../../ui/Notice';
import { EncryptionFacts, PlainRemains, SharersWarning } from './encryption/facts';
import { PassphraseForm } from './encryption/PassphraseForm';
import { WhyAsking } from './encryption/UnlockDialog';
import { TaskProgress } from './TaskProgress';
import { useTask } from './useTask';

const NO_BACKUPS = new AppError(
  'not_found',
  'That folder has no backups. Nothing was changed.',
  'Choose the folder that your other computer names under Backups. If it is synced, let the sync finish first.',
);

const hasQuestion = ({ encryption, plainComputers }: FolderOutlook): boolean =>
  encryption === 'locked' ||
  encryption === 'suggested' ||
  (encryption === 'inherited' && plainComputers.some(({ isThisComputer }) => !isThisComputer));

function Outcome({
  change,
  status,
  wasPlain,
}: {
  change: FolderChange;
  status: BackupStatus;
  wasPlain: boolean;
}): ReactNode {
  const { homeDir } = useOverview();
  const { folder, encryption } = status;
  const isEncrypted = folder === change.folder && encryption.state === 'on';
  return (
    <>
      <Notice tone="good">
        <p>
          Backups are kept in <span className="path">{withTilde(change.folder, homeDir)}</span>
          {isEncrypted && ', encrypted'}.
        </p>
        {change.copiedFrom && (
          <p>
            Your earlier backups were copied and checked. You can now remove{' '}
            <span className="path">{withTilde(change.copiedFrom, homeDir)}</span>
            {isEncrypted && wasPlain && ', which is not encrypted'}.
          </p>
        )}
      </Notice>
      {change.warning && <Notice tone="warn">{change.warning}</Notice>}
      <PlainRemains encryption={encryption} />
    </>
  );
}

/** Moves the backups to a chosen folder. Whatever must be asked is asked before anything is written there. */
export function BackupFolderDialog({
  path,
  expectsBackups,
  status,
}: DialogRequests['backupFolder'] & { status: BackupStatus }): ReactNode {
  const { homeDir } = useOverview();
  const isOpen = useRef(true);
  const task = useTask(() => {
    isOpen.current = false;
    closeDialog('backupFolder');
  });
  const [question, setQuestion] = useState<FolderOutlook>();
  const [change, setChange] = useState<FolderChange>();
  const [wasPlain] = useState(status.encryption.state === 'off');
  const setFolder = async (answer: { passphrase?: string; encrypt?: boolean } = {}): Promise<void> =>
    setChange(await call('backup.setFolder', { path, ...answer }));
  const keepPlain = async (): Promise<void> => {
    await setFolder();
    await call('backup.keepPlain');
  };

  const hasBegun = useRef(false);
  const begin = useEffectEvent(() => {
    if (hasBegun.current) return;
    hasBegun.current = true;
    void task.run(async () => {
      const outlook = await call('backup.inspectFolder', { path });
      if (expectsBackups && !outlook.isVault) throw NO_BACKUPS;
      if (hasQuestion(outlook)) setQuestion(outlook);
      else if (isOpen.current) await setFolder();
    });
  });
  useEffect(() => begin(), []);

  function body(): ReactNode {
    if (!change && question?.encryption === 'locked')
      return (
        <PassphraseForm
          task={task}
          action="Open the backups"
          onSubmit={(passphrase) => task.run(() => setFolder({ passphrase }))}
        >
          <WhyAsking folder={question.folder} />
        </PassphraseForm>
      );
    if (!change && question?.encryption === 'suggested')
      return (
        <PassphraseForm
          isNew
          task={task}
          action="Encrypt and continue"
          otherAction={<Button onClick={() => task.run(keepPlain)}>Don’t encrypt</Button>}
          onSubmit={(passphrase) => task.run(() => setFolder({ passphrase, encrypt: true }))}
        >
          <p>
            Whoever can read <span className="path">{withTilde(question.folder, homeDir)}</span> could read your
            sessions. Encrypt the backups before anything is copied there?
          </p>
          <SharersWarning plainComputers={question.plainComputers} />
          <EncryptionFacts formerFolders={status.encryption.formerFolders} />
        </PassphraseForm>
      );
    const isAsking = !change && question !== undefined;
    return (
      <>
        <div className="page-body">
          {isAsking && <p>Your backups are encrypted, so new backups in that folder will be too.</p>}
          {isAsking && <SharersWarning plainComputers={question.plainComputers} />}
          {!isAsking && !change && !task.problem && <p className="soft">Getting the folder ready…</p>}
          {change && <Outcome change={change} status={status} wasPlain={wasPlain} />}
          {task.problem && <ProblemNotice problem={task.problem} />}
        </div>
        <div className="dialog-foot row">
          {task.isRunning && <TaskProgress />}
          <Button autoFocus look={change ? 'primary' : 'plain'} onClick={task.close}>
            {change ? 'Done' : 'Cancel'}
          </Button>
          {isAsking && (
            <Button look="primary" disabled={task.isRunning} onClick={() => task.run(setFolder)}>
              Use this folder
            </Button>
          )}
        </div>
      </>
    );
  }

  return (
    <Dialog title="Backup folder" onClose={task.close}>
      {body()}
    </Dialog>
  );
}
