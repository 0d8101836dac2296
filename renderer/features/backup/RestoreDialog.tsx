import { type ReactNode, useCallback, useEffect, useMemo } from 'react';
import type { RestorePreview } from '../../../shared/backup';
import type { ApplyResult, Receipt } from '../../../shared/changes';
import { accountsNotShown } from '../../../shared/restored-accounts';
import { describeReceipt } from '../../../shared/words';
import { closeRestore, type DialogRequests, useDialog } from '../../data/dialogs';
import { useOverview } from '../../data/library';
import { DesktopNextStep } from '../../review/DesktopNextStep';
import { Finished } from '../../review/Finished';
import { ReviewDialog } from '../../review/ReviewDialog';
import { ReviewPanel } from '../../review/ReviewPanel';
import { useRestartAdvice } from '../../review/restart-advice';
import { applyPlan } from '../../review/stage';
import { useAdjustableReview } from '../../review/useReview';
import { Notice } from '../../ui/Notice';
import { showDone } from '../../ui/toasts';
import { type ChangeRequest, RestoreOptions, withMoves } from './RestoreOptions';
import { skipSections } from './restore-skips';
import { WhichAccount } from './WhichAccount';

const listsInDesktop = ({ targets }: RestorePreview, itemIds: string[]): boolean =>
  itemIds.some((id) => targets[id]?.profiles.length);

/** Every item was restored, and at least one of them is a session. */
const isComplete = ({ counts, items, otherItems }: Receipt): boolean =>
  counts.done === items.length && counts.done > otherItems;

function Restored({ result, preview }: { result: ApplyResult; preview: RestorePreview }): ReactNode {
  const restoredIds = result.receipt?.items.filter(({ outcome }) => outcome === 'done').map(({ id }) => id) ?? [];
  const signInTo = accountsNotShown(preview, restoredIds, useOverview());
  return (
    <Finished result={result} onClose={() => closeRestore()}>
      {listsInDesktop(preview, restoredIds) && <DesktopNextStep signInTo={signInTo} />}
    </Finished>
  );
}

/** Takes up each proposed folder in which projects were found. It stays in view, where the user can change it. */
function useProposedFolders(preview: RestorePreview | undefined, changeRequest: ChangeRequest): void {
  useEffect(() => {
    const moves = (preview?.folders ?? [])
      .filter(({ isChosen, found, from, to }) => !isChosen && found > 0 && from !== to)
      .map(({ from, to }) => ({ from, to }));
    if (moves.length > 0) changeRequest((request) => withMoves(request, moves));
  }, [preview, changeRequest]);
}

function RestoreReview({
  request: initialRequest,
  title = 'Restore from backup',
  onEnd,
}: DialogRequests['restore']): ReactNode {
  const restartAdvice = useRestartAdvice('Restoring');

  function returnToCaller({ receipt, outdated }: ApplyResult): void {
    if (!onEnd || !receipt || outdated.length > 0 || !isComplete(receipt)) return;
    showDone(describeReceipt(receipt));
    closeRestore(true);
  }

  const { flow, request, setRequest, startOver } = useAdjustableReview({
    method: 'restore.preview',
    input: initialRequest,
    apply: applyPlan,
    onDone: returnToCaller,
  });
  const changeRequest: ChangeRequest = useCallback(
    (change) => setRequest((before) => ({ ...before, ...change(before) })),
    [setRequest],
  );
  const skips = useMemo(
    () => (flow.preview ? skipSections(flow.preview, changeRequest) : []),
    [flow.preview, changeRequest],
  );
  useProposedFolders(flow.preview, changeRequest);

  return (
    <ReviewDialog
      flow={flow}
      title={title}
      size="wide"
      loadingText="Comparing with Claude’s folders…"
      renderResult={(result, preview) => <Restored result={result} preview={preview} />}
      onRetry={startOver}
      onClose={() => closeRestore()}
    >
      {(preview) => (
        <>
          {request.to === undefined && (
            <WhichAccount preview={preview} onChoose={(to) => changeRequest(() => ({ to }))} />
          )}
          <RestoreOptions request={request} folders={preview.folders} onChange={changeRequest} />
          {preview.items.length === 0 && (
            <div className="restore-options">
              <Notice tone="info">Nothing can be restored right now. Each line below says why.</Notice>
            </div>
          )}
          <ReviewPanel
            review={preview}
            controls={flow}
            skips={skips}
            verb={request.continueHere ? 'brought here' : 'restored'}
            actionFor={(what) => (request.continueHere ? `Bring ${what} here` : `Restore ${what}`)}
            whileDesktopRuns={listsInDesktop(preview, Object.keys(preview.targets)) ? restartAdvice : undefined}
          />
        </>
      )}
    </ReviewDialog>
  );
}

export function RestoreDialog(): ReactNode {
  const restoring = useDialog('restore');
  return restoring && <RestoreReview key={JSON.stringify(restoring.request)} {...restoring} />;
}
