import { type KeyboardEvent, type MouseEvent, type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import type { SessionView } from '../../../shared/library';
import type { Hit } from '../../../shared/search';
import { useSessionList } from '../../data/library';
import { openSession, type Sort, setTicked, toggleTicked, useSessionView } from '../../data/session-view';
import { ContextMenu, type Point } from '../../ui/ContextMenu';
import { periodOf } from '../../ui/dates';
import { VirtualList, type VirtualListHandle } from '../../ui/VirtualList';
import { originsDiffer } from './origins';
import { type ResumeItemComponent, SessionActions } from './SessionActions';
import { type LiveBadgeComponent, SessionRow } from './SessionRow';

type Row =
  | { kind: 'heading'; key: string; heading: string }
  | { kind: 'session'; key: string; session: SessionView; position: number; hit?: Hit };

function heightOf(row: Row): number {
  if (row.kind === 'heading') return 32;
  const hasSnippet = Boolean(row.hit?.at);
  return hasSnippet ? 87 : 51;
}

const elementIdOf = (position: number): string => `session-${position}`;

/** How many sessions each key moves by. */
const KEY_STEPS: Record<string, number> = {
  ArrowDown: 1,
  j: 1,
  ArrowUp: -1,
  k: -1,
  PageDown: 10,
  PageUp: -10,
  End: Infinity,
  Home: -Infinity,
};

function withHeadings(sessions: SessionView[]): Row[] {
  const rows: Row[] = [];
  let last = { day: '', heading: '' };
  for (const [position, session] of sessions.entries()) {
    // Formatting a date is slow, so it is done once a day rather than once a session.
    const day = new Date(session.lastActivity).toDateString();
    const heading = day === last.day ? last.heading : periodOf(session.lastActivity);
    if (heading !== last.heading) rows.push({ kind: 'heading', key: `heading:${heading}:${day}`, heading });
    rows.push({ kind: 'session', key: session.id, session, position });
    last = { day, heading };
  }
  return rows;
}

interface SessionListProps {
  sessions: SessionView[];
  /** Only a list in order of date, outside a search, has date headings. */
  sort: Sort;
  /** Set during a search. */
  hits: Map<string, Hit> | undefined;
  /** Names what is listed. Coming back to the same question comes back to the same place in its list. */
  question: string;
  openId: string | undefined;
  LiveBadge: LiveBadgeComponent;
  ResumeItem: ResumeItemComponent;
}

export function SessionList({
  sessions,
  sort,
  hits,
  question,
  openId,
  LiveBadge,
  ResumeItem,
}: SessionListProps): ReactNode {
  const ticked = useSessionView((state) => state.ticked);
  const everySession = useSessionList().sessions;
  const rows = useMemo(
    () =>
      hits || sort !== 'date'
        ? sessions.map(
            (session, position): Row => ({
              kind: 'session',
              key: session.id,
              session,
              position,
              hit: hits?.get(session.id),
            }),
          )
        : withHeadings(sessions),
    [sessions, sort, hits],
  );
  const showsOrigin = useMemo(() => originsDiffer(sessions), [sessions]);
  const list = useRef<VirtualListHandle>(null);
  const openPosition = sessions.findIndex(({ id }) => id === openId);

  const isRevealed = useSessionView((state) => state.revealedId === openId) && openPosition >= 0;
  useEffect(() => {
    if (!isRevealed || openId === undefined) return;
    list.current?.scrollTo(openId);
    useSessionView.setState({ revealedId: null });
  }, [isRevealed, openId]);

  const [menu, setMenu] = useState<{ at: Point; session: SessionView; list: HTMLElement } | null>(null);

  /** Opens the menu for the row under the pointer or, when the keyboard asked for it, for the open session. */
  function onContextMenu(event: MouseEvent<HTMLElement>): void {
    const pointed = (event.target as Element).closest('[role=option]');
    const session = sessions[pointed ? Number(pointed.ariaPosInSet) - 1 : openPosition];
    if (!session) return;
    event.preventDefault();
    const row = pointed ? undefined : document.getElementById(elementIdOf(openPosition))?.getBoundingClientRect();
    const at = row ? { x: row.left, y: row.bottom } : { x: event.clientX, y: event.clientY };
    openSession(session.id);
    setMenu({ at, session, list: event.currentTarget });
  }

  function tickRange(to: number): void {
    const from = openPosition >= 0 ? openPosition : to;
    setTicked([...ticked, ...sessions.slice(Math.min(from, to), Math.max(from, to) + 1).map(({ id }) => id)]);
  }

  function onClick(event: MouseEvent, { id }: SessionView, position: number): void {
    if (event.shiftKey) tickRange(position);
    else if (event.metaKey || event.ctrlKey || (event.target as Element).closest('[data-tick]')) toggleTicked(id);
    openSession(id);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const hasMod = event.metaKey || event.ctrlKey;
    const step = hasMod ? undefined : KEY_STEPS[event.key];
    if (step !== undefined) {
      const position = Math.max(0, Math.min(sessions.length - 1, openPosition + step));
      const { id } = sessions[position] as SessionView;
      if (event.shiftKey) tickRange(position);
      openSession(id);
      list.current?.scrollTo(position === 0 ? (rows[0] as Row).key : id);
    } else if (event.key === ' ' && openId && openPosition >= 0) toggleTicked(openId);
    else if (event.key === 'a' && hasMod) setTicked([...ticked, ...sessions.map(({ id }) => id)]);
    else if (event.key === 'Escape') setTicked([]);
    else return;
    event.preventDefault();
  }

  return (
    <>
      <VirtualList
        ref={list}
        className="session-list"
        rows={rows}
        placeName={`list ${question}`}
        heightOf={heightOf}
        role="listbox"
        aria-label="Sessions"
        aria-multiselectable
        active={{ key: openId, id: elementIdOf(openPosition) }}
        data-ticking={ticked.size > 0}
        tabIndex={0}
        onKeyDown={onKeyDown}
        onContextMenu={onContextMenu}
      >
        {(row) =>
          row.kind === 'heading' ? (
            <div className="session-period" aria-hidden>
              {row.heading}
            </div>
          ) : (
            // biome-ignore lint/a11y/useFocusableInteractive lint/a11y/useKeyWithClickEvents: the list box has the focus and the keys
            <div
              id={elementIdOf(row.position)}
              className="session-row"
              role="option"
              aria-selected={ticked.has(row.session.id)}
              aria-posinset={row.position + 1}
              aria-setsize={sessions.length}
              data-open={row.session.id === openId}
              onClick={(event) => onClick(event, row.session, row.position)}
            >
              <SessionRow
                session={row.session}
                hit={row.hit}
                sort={sort}
                isTicked={ticked.has(row.session.id)}
                showsOrigin={showsOrigin}
                LiveBadge={LiveBadge}
              />
            </div>
          )
        }
      </VirtualList>
      {menu && (
        <ContextMenu
          key={`${menu.at.x} ${menu.at.y}`}
          label="Session actions"
          at={menu.at}
          owner={menu.list}
          onClose={() => setMenu(null)}
        >
          <SessionActions
            ResumeItem={ResumeItem}
            sessions={everySession.filter(({ id }) =>
              ticked.has(menu.session.id) ? ticked.has(id) : id === menu.session.id,
            )}
          />
        </ContextMenu>
      )}
    </>
  );
}
