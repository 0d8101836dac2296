import { type ReactNode, useMemo, useState } from 'react';
import type { ComparedSession, Standing } from '../../../../shared/backup';
import { fold } from '../../../../shared/fold';
import { folderName } from '../../../../shared/paths';
import { FULLEST } from '../../../../shared/timeline';
import { formatCount, plural, titleOf } from '../../../../shared/words';
import { openDialog } from '../../../data/dialogs';
import { useCall } from '../../../data/queries';
import { clockTime, dateAndTime, dayHeading } from '../../../ui/dates';
import { Failure, Loading } from '../../../ui/Empty';
import { ComparisonList } from './ComparisonList';
import { comparedFor, type DatedEntry, describeEntry, type Entry } from './entries';
import { useRestoreOffer } from './restore-offer';
import { isOffered, startsTicked } from './standings';

function headingOf(entry: Entry): string {
  return entry.kind === 'all' ? 'Everything in the backups' : `${dayHeading(entry.time)}, ${clockTime(entry.time)}`;
}

const countIs = (count: number): string => `${formatCount(count)} ${count === 1 ? 'is' : 'are'}`;

/** A lost session in one of these states is back, or has since been removed on purpose. */
const SETTLED: Standing[] = ['unchanged', 'grown', 'deleted', 'offloaded'];

function summaryOfLoss(entry: DatedEntry, sessions: ComparedSession[], isHere: boolean): string {
  // What another computer has now is not known here.
  if (!isHere) return `${describeEntry(entry)} on that computer.`;
  const missing = sessions.filter(({ standing }) => !SETTLED.includes(standing)).length;
  return `${describeEntry(entry)}. ${missing > 0 ? `${countIs(missing)} not back yet.` : 'Nothing of that is still missing.'}`;
}

function summaryOf(entry: Entry, sessions: ComparedSession[], isHere: boolean): string {
  if (entry.kind === 'loss') return summaryOfLoss(entry, sessions, isHere);
  const missing = sessions.filter(startsTicked).length;
  const count = `${plural(sessions.length, 'session')}.`;
  if (missing > 0) return `${count} ${countIs(missing)} missing or incomplete here now.`;
  return sessions.some(isOffered) ? count : `${count} None needs restoring.`;
}

function matching(sessions: ComparedSession[], query: string): ComparedSession[] {
  const words = fold(query).split(/\s+/);
  return sessions.filter((session) => {
    const text = fold(`${titleOf(session)} ${folderName(session.project ?? '')}`);
    return words.every((word) => text.includes(word));
  });
}

interface ComparisonProps {
  entry: Entry;
  /** False when the entry is another computer's. */
  isHere: boolean;
  /** The id of the computer whose backups are chosen, when there is a choice. */
  madeBy?: string;
  /** Says why this is not the day that was chosen. */
  remark: string | undefined;
}

/** The sessions of a backup, or those of a loss, against what this computer has now. */
export function Comparison({ entry, isHere, madeBy, remark }: ComparisonProps): ReactNode {
  // The query outlives the choice, so that one session can be followed from backup to backup.
  const [query, setQuery] = useState('');
  const { backup, computer } = comparedFor(entry, madeBy);
  const { data: comparison, problem, refetch } = useCall('backup.compare', { backup, computer });
  const sessions = useMemo(() => {
    if (entry.kind !== 'loss') return comparison?.sessions;
    const lost = new Set(entry.loss.sessions);
    return comparison?.sessions.filter(({ id }) => lost.has(id));
  }, [comparison, entry]);
  const isSearching = query.trim() !== '';
  const shown = useMemo(
    () => sessions && (isSearching ? matching(sessions, query) : sessions),
    [sessions, query, isSearching],
  );
  const otherFiles = isSearching || entry.kind === 'loss' ? null : (comparison?.otherFiles ?? null);
  useRestoreOffer(Boolean(otherFiles || shown?.some(isOffered)));

  function read(session: ComparedSession): void {
    openDialog('pastSession', {
      session: session.id,
      title: titleOf(session),
      at: backup ?? FULLEST,
      when: entry.kind === 'backup' ? `on ${dateAndTime(entry.time)}` : 'at its fullest',
      restore: isOffered(session) ? { backup, sessions: [session.id] } : undefined,
    });
  }

  function body(): ReactNode {
    if (problem) return <Failure problem={problem} onRetry={refetch} />;
    if (!comparison || !shown) return <Loading>Comparing with this computer…</Loading>;
    return (
      <>
        {isSearching && shown.length === 0 && (
          <p className="comparison-none soft" role="status">
            No title or project here matches “{query.trim()}”.
          </p>
        )}
        <ComparisonList
          key={`${entry.key} ${computer}`}
          sessions={shown}
          otherFiles={otherFiles}
          backup={backup}
          computer={computer}
          onRead={read}
        />
      </>
    );
  }

  return (
    <section className="card comparison" aria-labelledby="comparison-heading">
      <div className="comparison-head">
        <h2 id="comparison-heading" className="clip">
          {headingOf(entry)}
        </h2>
        <p className="faint" role="status">
          {[remark, sessions && summaryOf(entry, sessions, isHere)].filter(Boolean).join(' ')}
        </p>
        <input
          className="field"
          type="search"
          aria-label="Find a session by title or project"
          placeholder="Find"
          value={query}
          onChange={({ target }) => setQuery(target.value)}
        />
      </div>
      {body()}
    </section>
  );
}
