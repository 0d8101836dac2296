import { Activity } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { SessionView } from '../../../shared/library';
import { TRUST_PROMPT } from '../../../shared/live';
import { withTilde } from '../../../shared/paths';
import { useOverview } from '../../data/library';
import { revealSession } from '../../data/navigation';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Notice } from '../../ui/Notice';
import { ActionButton } from './ActionButton';
import { attachTo, start, stop } from './actions';
import { StateBadge } from './LiveBadge';
import { RemoteLink } from './RemoteLink';
import { sessionOfTranscript, useResume } from './store';
import { type Live, type LiveState, useLive } from './useLive';

const NOTICE_WORDS: Record<LiveState, string> = {
  needs_you: 'Waiting for your answer',
  starting: 'Starting, or waiting for your answer,',
  idle: 'Open',
  working: 'Working',
};

function placeOf({ isHere, inDesktop, tmux, pid }: Live): string {
  if (isHere) return 'in this app';
  if (inDesktop) return 'in Claude Desktop';
  return tmux ? `in the tmux session ${tmux}` : `as process ${pid}`;
}

export function LiveActions({ live, session }: { live: Live; session: SessionView | undefined }): ReactNode {
  const [step, setStep] = useState<'offered' | 'asking' | 'stopping'>('offered');

  async function confirm(): Promise<void> {
    setStep('stopping');
    await stop(live.pid);
    setStep('offered');
  }

  if (step === 'stopping') return <span className="faint">Stopping…</span>;
  const isAsking = step === 'asking';
  // One button asks and withdraws the question, so that the focus stays on it and a second press stops nothing.
  return (
    <>
      {step === 'offered' && live.url && <RemoteLink url={live.url}>Remote Control</RemoteLink>}
      {step === 'offered' && live.tmux && !live.isHere && (session || live.launch) && (
        <ActionButton
          look="link"
          onAct={() => (live.launch ? attachTo(live.launch) : start(session, { way: 'terminal', attach: true }))}
        >
          Attach
        </ActionButton>
      )}
      {isAsking && (
        <Button look="link" onClick={confirm}>
          {live.state === 'idle' || live.launch ? 'Yes, stop it' : 'Stop it mid-turn'}
        </Button>
      )}
      <Button look="link" onClick={() => setStep(isAsking ? 'offered' : 'asking')}>
        {isAsking ? 'Leave it' : 'Stop…'}
      </Button>
    </>
  );
}

/** The banner above a conversation that a `claude` outside this app is writing. */
export function LiveNotice({ session }: { session: SessionView }): ReactNode {
  const elsewhere = useLive().filter(({ sessionId, isHere }) => sessionId === session.cliSessionId && !isHere);
  return elsewhere.map((live) => (
    <Notice
      key={live.pid}
      banner
      tone={live.state === 'needs_you' ? 'warn' : 'info'}
      icon={Activity}
      actions={<LiveActions live={live} session={session} />}
    >
      {NOTICE_WORDS[live.state]} {placeOf(live)}.
      {live.waitingFor === TRUST_PROMPT && ' Claude asks whether you trust this folder.'}
    </Notice>
  ));
}

export function LiveDialog(): ReactNode {
  const { homeDir } = useOverview();
  const all = useLive();
  const close = (): void => useResume.setState({ showsLive: false });
  return (
    <Dialog title="Live sessions" onClose={close}>
      <div className="page-body">
        {all.length === 0 && <p className="soft">No session is running.</p>}
        <ul className={all.length > 0 ? 'card' : undefined}>
          {all.map((live) => {
            const session = sessionOfTranscript(live.sessionId);
            return (
              <li key={live.pid} className="card-row">
                <div className="grow">
                  <div className="clip">{session?.title ?? live.name ?? 'New session'}</div>
                  <div className="row faint">
                    <StateBadge state={live.state} />
                    <span className="clip">
                      {placeOf(live)}
                      {live.cwd && ` · ${withTilde(live.cwd, homeDir)}`}
                    </span>
                  </div>
                </div>
                {session && (
                  <Button
                    look="link"
                    onClick={() => {
                      revealSession(session);
                      close();
                    }}
                  >
                    Read
                  </Button>
                )}
                <LiveActions live={live} session={session} />
              </li>
            );
          })}
        </ul>
      </div>
    </Dialog>
  );
}
