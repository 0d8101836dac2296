import { Square, SquareCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { isPresent, unique } from '../../shared/collections';
import type { SessionView } from '../../shared/library';
import { folderName } from '../../shared/paths';
import { titleOf } from '../../shared/words';
import { profileName, useApp, useLoaded } from '../app/store';
import { timeInPeriod } from '../ui/dates';

export const isDamaged = (session: SessionView): boolean => session.records.every(({ damage }) => damage !== null);

export const sessionTitle = (session: SessionView): string =>
  isDamaged(session) ? 'Damaged record' : titleOf(session);

function Standing({ session }: { session: SessionView }): ReactNode {
  const { overview } = useLoaded();
  const isLive = useApp(({ activity }) => activity.live.some(({ sessionId }) => sessionId === session.cliSessionId));
  if (isLive) {
    return (
      <span className="row good">
        <span className="dot" data-on="true" />
        Live
      </span>
    );
  }
  const names = unique(session.records.map(({ profileId }) => profileName(overview, profileId)));
  const profiles = names.length > 1 ? `${names[0]} +${names.length - 1}` : names[0];
  return (
    <span className={isDamaged(session) ? 'clip warn' : 'clip'} title={names.join(', ')}>
      {session.archived ? `Archived · ${profiles}` : profiles}
    </span>
  );
}

export function SessionRow({ session, isTicked }: { session: SessionView; isTicked: boolean }): ReactNode {
  const Box = isTicked ? SquareCheck : Square;
  const { project, branch, lastActivity } = session;
  return (
    <>
      <div className="row">
        <span className="clip grow session-title">{sessionTitle(session)}</span>
        <span className="session-tick" data-tick>
          <Box />
        </span>
      </div>
      <div className="row faint session-meta">
        <span className="clip grow">
          {[project && folderName(project), timeInPeriod(lastActivity), branch].filter(isPresent).join(' · ')}
        </span>
        <Standing session={session} />
      </div>
    </>
  );
}
