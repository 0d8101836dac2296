import { type ReactNode, useEffect } from 'react';
import { folderName } from '../../../shared/paths';
import { call } from '../../data/api';
import { markStale, useCall } from '../../data/queries';
import { shell } from '../../data/shell';
import { Button } from '../../ui/Button';
import { Notice } from '../../ui/Notice';
import { showDone, showFailure } from '../../ui/toasts';

async function askWhereItIs(project: string): Promise<void> {
  const movedTo = await shell.chooseFolder(`Where is ${folderName(project)} now?`);
  if (movedTo === null) return;
  await call('exclusion.locate', { project, movedTo });
  showDone(`${folderName(movedTo)} is excluded too.`);
}

export function VanishedExclusionBanner(): ReactNode {
  const vanished = useCall('exclusion.list').data?.find(({ missingFolders }) => missingFolders.length > 0);
  useEffect(() => {
    // Project folders are not watched, so one may have been renamed while another window had the focus.
    const lookAgain = (): void => markStale('exclusion.list');
    addEventListener('focus', lookAgain);
    return () => removeEventListener('focus', lookAgain);
  }, []);
  const project = vanished?.missingFolders[0];
  if (!vanished || !project) return null;
  const { profileName } = vanished;
  const actions = (
    <>
      <Button look="link" onClick={() => askWhereItIs(project).catch(showFailure)}>
        It has moved…
      </Button>
      <Button look="link" onClick={() => call('exclusion.locate', { project }).catch(showFailure)}>
        I deleted it
      </Button>
    </>
  );
  return (
    <Notice banner tone="warn" actions={actions}>
      The folder of <strong title={project}>{folderName(project)}</strong>, which is excluded from {profileName}, is
      missing. Auto-sync will copy no new project there until you say what happened to it.
    </Notice>
  );
}
