import { Lock, Unplug } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { isVaultShut, type Problem } from '../../../shared/errors';
import { markStale, useCall } from '../../data/queries';
import { Details } from '../../ui/Details';
import { Empty } from '../../ui/Empty';
import { ProblemFix } from '../../ui/ProblemFix';
import { showWindow, useReader } from './store';

/** Why the open thread's backup could not be read, if it is away or locked. It is read again once that is over. */
export function useShutBackup(): Problem | undefined {
  const shut = useReader(
    ({ problem, window }) => [problem, ...(window?.problems ?? [])].find(isVaultShut) ?? undefined,
  );
  const isShut = shut !== undefined;
  const status = useCall('backup.status', undefined, { enabled: isShut }).data;
  useEffect(() => {
    if (!isShut || !status || status.problem) return;
    void showWindow(null);
    markStale('files.list');
    markStale('conversation.facts');
  }, [isShut, status]);
  return shut;
}

export function ShutBackup({ problem }: { problem: Problem }): ReactNode {
  if (problem.reason === 'vault_locked')
    return (
      <Empty icon={Lock} title="The backups need their passphrase">
        <p>This session is read from your backups, which another computer has encrypted.</p>
        <div className="row">
          <ProblemFix problem={problem} />
        </div>
      </Empty>
    );
  return (
    <Empty icon={Unplug} title="The backup folder is not connected">
      <p>This session is read from your backups. Connect their drive, and it will open by itself.</p>
      <Details lines={[problem.message]} />
    </Empty>
  );
}
