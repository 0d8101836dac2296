import './sessions.css';
import { ArrowLeftRight, MessagesSquare, SearchX, X } from 'lucide-react';
import { type ReactNode, useEffect, useMemo } from 'react';
import type { SessionView } from '../../shared/library';
import { formatCount } from '../../shared/words';
import { NothingFound } from '../app/NothingFound';
import { useLoaded } from '../app/store';
import { startMigration } from '../migrate/store';
import { Button, IconButton } from '../ui/Button';
import { Empty } from '../ui/Empty';
import { FilterBar } from './FilterBar';
import { filterSessions } from './filter';
import { SessionDetails } from './SessionDetails';
import { SessionList } from './SessionList';
import { SessionNotices } from './SessionNotices';
import { sessionTitle } from './SessionRow';
import { openSession, setTicked, showOnly, useSessions } from './store';

function SelectionBar({ selected }: { selected: SessionView[] }): ReactNode {
  const records = selected.flatMap((session) => session.records.map(({ id }) => id));
  return (
    <div className="selection-bar row">
      <IconButton icon={X} label="Clear the selection" onClick={() => setTicked([])} />
      <span className="grow clip">{formatCount(selected.length)} selected</span>
      <Button icon={ArrowLeftRight} disabled={records.length === 0} onClick={() => startMigration(records)}>
        Migrate
      </Button>
    </div>
  );
}

export function SessionsScreen(): ReactNode {
  const { sessions } = useLoaded();
  const { filters, openId, ticked } = useSessions();
  const shown = useMemo(() => filterSessions(sessions, filters), [sessions, filters]);
  const selected = useMemo(() => shown.filter(({ id }) => ticked.has(id)), [shown, ticked]);
  const open = shown.find(({ id }) => id === openId) ?? shown[0];

  // Pinned, so that a newer session appearing at the top does not take its place.
  useEffect(() => {
    if (open) openSession(open.id);
  }, [open]);

  if (sessions.length === 0) return <NothingFound />;
  return (
    <div className="sessions">
      <section className="sessions-side" aria-label="Session list">
        <FilterBar />
        {shown.length > 0 ? (
          <SessionList sessions={shown} openId={open?.id} />
        ) : (
          <Empty icon={SearchX} title="No session matches">
            <Button look="link" onClick={() => showOnly({})}>
              Clear the filters
            </Button>
          </Empty>
        )}
        {selected.length > 0 && <SelectionBar selected={selected} />}
      </section>
      {open ? (
        <section className="page session-pane" aria-label="Session">
          <header className="session-head row">
            <h1 className="clip grow">{sessionTitle(open)}</h1>
          </header>
          <SessionNotices session={open} />
          <div className="page-body">
            <SessionDetails session={open} />
          </div>
        </section>
      ) : (
        <Empty isPage icon={MessagesSquare} title="No session is open" />
      )}
    </div>
  );
}
