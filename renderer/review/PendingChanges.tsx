import { Hourglass, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ApplyResult, PendingChange } from '../../shared/changes';
import { CHANGE_WORDS, describeReceipt } from '../../shared/words';
import { useOverview } from '../data/library';
import { goTo } from '../data/navigation';
import { useCall } from '../data/queries';
import { Button, IconButton } from '../ui/Button';
import { Dialog } from '../ui/Dialog';
import { Notice, ProblemNotice } from '../ui/Notice';
import { DesktopNextStep } from './DesktopNextStep';
import { Finished } from './Finished';
import { dismiss, RESTART, useInView } from './in-view';
import { cancelRestart } from './RestartDesktop';
import { Running } from './Running';
import { cancelPlan } from './stage';

function nameOf({ kind, profileName }: PendingChange): string {
  if (kind === 'erase') return 'The erase';
  if (kind === 'undo') return profileName ? `The undo in ${profileName}` : 'The undo';
  return `The ${CHANGE_WORDS[kind].noun}${profileName && ` to ${profileName}`}`;
}

function isComplete({ receipt, outdated }: ApplyResult): boolean {
  return receipt !== null && outdated.length === 0 && receipt.counts.done === receipt.items.length;
}

function Outcome({ change, onShow }: { change: PendingChange; onShow(): void }): ReactNode {
  const { planId, state } = change;
  const close = <IconButton icon={X} label="Dismiss" onClick={() => dismiss(planId)} />;
  if (state.name === 'running') return null;
  if (state.name === 'failed') {
    return <ProblemNotice banner lead={`${nameOf(change)} did not finish.`} problem={state.problem} actions={close} />;
  }
  const { result } = state;
  const actions = (
    <>
      <Button look="link" onClick={result ? onShow : () => goTo('history')}>
        {result ? 'Details' : 'See Changes'}
      </Button>
      {close}
    </>
  );
  if (!result) {
    return (
      <Notice banner tone="info" actions={actions}>
        {nameOf(change)} has ended.
      </Notice>
    );
  }
  return (
    <Notice banner tone={isComplete(result) ? 'good' : 'warn'} actions={actions}>
      {result.receipt ? describeReceipt(result.receipt) : 'Nothing was changed'}.
      {!isComplete(result) && Boolean(result.receipt?.counts.done) && ' Some of what you chose was left out.'}
    </Notice>
  );
}

function Banner({ change, onShow }: { change: PendingChange; onShow(): void }): ReactNode {
  const { planId, state } = change;
  if (state.name !== 'running') return <Outcome change={change} onShow={onShow} />;
  const actions = (
    <>
      <Button look="link" onClick={onShow}>
        Show
      </Button>
      <Button look="link" onClick={() => cancelPlan(planId)}>
        Cancel
      </Button>
    </>
  );
  const isWaiting = state.progress?.phase === 'waiting_for_desktop';
  return (
    <Notice banner tone={isWaiting ? 'warn' : 'info'} icon={Hourglass} actions={actions}>
      {nameOf(change)} {isWaiting ? 'is waiting for Claude Desktop to quit.' : 'is under way.'}
    </Notice>
  );
}

function RestartBanner(): ReactNode {
  const cancel = (
    <Button look="link" onClick={cancelRestart}>
      Cancel
    </Button>
  );
  return (
    <Notice banner tone="info" icon={Hourglass} actions={cancel}>
      Claude Desktop will be opened again once it has quit.
    </Notice>
  );
}

/** Closing it leaves a running change running, since its banner stays in view. */
function Details({ change, onClose }: { change: PendingChange; onClose(): void }): ReactNode {
  const { planId, kind, state } = change;
  const { signedIn } = useOverview();
  if (state.name === 'running') {
    return (
      <Dialog title={nameOf(change)} onClose={onClose}>
        <Running stage={{ ...state, planId }} />
      </Dialog>
    );
  }
  if (state.name === 'failed' || !state.result) return null;
  const written = state.result.receipt?.profile;
  const signInTo = written?.id && signedIn?.profileId && written.id !== signedIn.profileId ? written.name : null;
  function close(): void {
    dismiss(planId);
    onClose();
  }
  return (
    <Dialog title={nameOf(change)} onClose={close}>
      <Finished result={state.result} onClose={close}>
        {kind !== 'undo' && kind !== 'offload' && <DesktopNextStep signInTo={signInTo} />}
      </Finished>
    </Dialog>
  );
}

/** Keeps a change in view once its review is not: on another screen, after a reload, or in a second window. */
export function PendingChanges(): ReactNode {
  const changes = useCall('plan.list').data ?? [];
  const isRestarting = Boolean(useCall('desktop.restartState').data);
  const { shown, dismissed } = useInView();
  const [openId, setOpenId] = useState<string | null>(null);
  const open = changes.find(({ planId }) => planId === openId);
  const hasRunning = changes.some(({ state }) => state.name === 'running');
  const unseen = changes.filter(({ planId }) => !shown.includes(planId) && !dismissed.includes(planId));
  return (
    <>
      {unseen.map((change) => (
        <Banner key={change.planId} change={change} onShow={() => setOpenId(change.planId)} />
      ))}
      {isRestarting && !hasRunning && !shown.includes(RESTART) && <RestartBanner />}
      {open && <Details change={open} onClose={() => setOpenId(null)} />}
    </>
  );
}
