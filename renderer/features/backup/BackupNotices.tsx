import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { isVaultShut, type Problem } from '../../../shared/errors';
import { formatCount, listOf, plural, titleOf } from '../../../shared/words';
import { Button, IconButton } from '../../ui/Button';
import { Notice, ProblemNotice } from '../../ui/Notice';
import { EncryptionNotices } from './encryption/EncryptionNotices';
import { acceptDamage, useBackupProgress, useBackupStatus, useBackups, verifyNow } from './store';

const MOST_NAMED = 5;

function DamageNotice({ files }: { files: number }): ReactNode {
  const { damage } = useBackups();
  const progress = useBackupProgress();
  const names = [...(damage?.sessions.map((session) => `“${titleOf(session)}”`) ?? []), ...(damage?.otherFiles ?? [])];
  const more = names.length > MOST_NAMED ? [`${formatCount(names.length - MOST_NAMED)} more`] : [];
  const action = (
    <Button look="link" disabled={progress !== null} onClick={damage ? acceptDamage : verifyNow}>
      {damage ? 'Accept the damage' : 'See which sessions'}
    </Button>
  );
  return (
    <Notice tone="bad" actions={action}>
      <p>
        The backups have {plural(files, 'damaged file')}
        {names.length > 0 && `, affecting ${listOf([...names.slice(0, MOST_NAMED), ...more])}`}.
      </p>
      <p className="soft">
        Fixing will back up again whatever is still on this computer. For the rest, a restore will bring back everything
        that is intact. To free space despite damage that cannot be fixed, accept it: nothing is removed.
      </p>
    </Notice>
  );
}

/** Shows what is wrong with the backups. `unreadable` names the vault's manifests and lists that could not be read. */
export function BackupNotices({ unreadable }: { unreadable: Problem[] }): ReactNode {
  const { problem: lastProblem } = useBackups();
  // These notices are shown only while the vault can be used.
  const problem = isVaultShut(lastProblem) ? null : lastProblem;
  const status = useBackupStatus();
  const dismiss = <IconButton icon={X} label="Dismiss" onClick={() => useBackups.setState({ problem: null })} />;
  // The verdict asks for a passphrase that is missing.
  const unread = unreadable.find((one) => !isVaultShut(one));
  const automaticProblem = !problem && !unreadable[0] && status?.automaticProblem;
  return (
    <>
      {problem && <ProblemNotice problem={problem} actions={dismiss} />}
      {automaticProblem && <ProblemNotice tone="warn" problem={automaticProblem} />}
      {unread && <ProblemNotice problem={unread} />}
      {status && status.damagedFiles > 0 && <DamageNotice files={status.damagedFiles} />}
      {status && <EncryptionNotices encryption={status.encryption} />}
    </>
  );
}
