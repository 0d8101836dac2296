import { ChevronRight } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import type { ComparedSession } from '../../../../shared/backup';
import { formatBytes } from '../../../../shared/backup-words';
import { THIS_COMPUTER } from '../../../../shared/computers';
import { folderName } from '../../../../shared/paths';
import { formatCount, plural, titleOf } from '../../../../shared/words';
import { openDialog } from '../../../data/dialogs';
import { Button } from '../../../ui/Button';
import { Tick } from '../../../ui/Tick';
import { VirtualList } from '../../../ui/VirtualList';
import { isOffered, STANDINGS, standingWords, startsTicked } from './standings';

interface Row {
  key: string;
  /** Absent on the row that folds away the sessions which need nothing. */
  session?: ComparedSession;
}

interface ComparisonListProps {
  sessions: ComparedSession[];
  /** Null when `sessions` are only some of the backup's. Then nothing is folded away, or restored beside them. */
  otherFiles: number | null;
  /** The chosen backup, or undefined when all of them are compared. */
  backup: string | undefined;
  /** The computer to whose backups `sessions` are kept, if they are. */
  computer: string | undefined;
  onRead(session: ComparedSession): void;
}

const heightOf = ({ session }: Row): number => (session ? 52 : 38);

function factsOf({ project, bytes, bytesNow, standing }: ComparedSession): string {
  const now = ['shorter', 'diverged', 'grown'].includes(standing) ? ` then, ${formatBytes(bytesNow)} now` : '';
  return [project && folderName(project), bytes > 0 && formatBytes(bytes) + now].filter(Boolean).join(' · ');
}

export function ComparisonList({ sessions, otherFiles, backup, computer, onRead }: ComparisonListProps): ReactNode {
  const [choices, setChoices] = useState<ReadonlyMap<string, boolean>>(new Map());
  const [isUnfolded, setUnfolded] = useState(false);
  const offered = useMemo(() => sessions.filter(isOffered), [sessions]);
  const canFold = otherFiles !== null && offered.length > 0 && offered.length < sessions.length;
  const rows = useMemo(() => {
    const rowOf = (session: ComparedSession): Row => ({ key: session.id, session });
    const others = !canFold || isUnfolded ? sessions.filter((session) => !isOffered(session)) : [];
    return [...offered.map(rowOf), ...(canFold ? [{ key: 'fold' }] : []), ...others.map(rowOf)];
  }, [sessions, offered, canFold, isUnfolded]);
  const isTicked = (session: ComparedSession): boolean => choices.get(session.id) ?? startsTicked(session);
  const ticked = offered.filter(isTicked);
  const isShared = sessions.some((session) => session.computer);
  // Only a restore of everything also brings back the files that belong to no session, such as project memory.
  // It would take along what is on other computers, unless it is kept to this computer's own backups.
  const canKeepToOwn =
    backup === undefined &&
    (computer ?? THIS_COMPUTER) === THIS_COMPUTER &&
    !ticked.some((session) => session.computer);
  const restoresEverything =
    otherFiles !== null && offered.filter(startsTicked).every(isTicked) && (!isShared || canKeepToOwn);
  const restoredFiles = restoresEverything ? otherFiles : 0;

  const isRestPlain = sessions.every(
    (one) => isOffered(one) || one.standing === 'unchanged' || one.standing === 'grown',
  );

  function reviewRestore(): void {
    const ids = (some: ComparedSession[]): string[] => some.map(({ id }) => id);
    const request = restoresEverything
      ? {
          backup,
          computer: isShared ? THIS_COMPUTER : computer,
          undelete: ids(ticked.filter((one) => !startsTicked(one))),
        }
      : { backup, sessions: ids(ticked) };
    openDialog('restore', { request });
  }

  function draw({ session }: Row): ReactNode {
    if (!session) {
      return (
        <button
          type="button"
          className="compared row soft"
          aria-expanded={isUnfolded}
          onClick={() => setUnfolded(!isUnfolded)}
        >
          <ChevronRight className="chevron" />
          {formatCount(sessions.length - offered.length)} more{isRestPlain && ', unchanged or continued'}
        </button>
      );
    }
    const { tone, offer } = STANDINGS[session.standing];
    const words = standingWords(session);
    const Name = offer ? 'label' : 'div';
    return (
      <div className="compared row">
        <Name className="row grow">
          {offer && (
            <Tick
              label={`${titleOf(session)}: ${words}`}
              state={isTicked(session)}
              onChange={(on) => setChoices(new Map(choices).set(session.id, on))}
            />
          )}
          {!offer && offered.length > 0 && <span className="compared-gap" />}
          <span className="grow">
            <span className="clip">{titleOf(session)}</span>
            <span className="clip faint">{factsOf(session)}</span>
          </span>
        </Name>
        {session.bytes > 0 && (
          <Button look="link" aria-label={`Read as it was: ${titleOf(session)}`} onClick={() => onRead(session)}>
            <span>
              Read<span className="compared-roomy"> as it was</span>
            </span>
          </Button>
        )}
        <span className="chip" data-tone={tone}>
          {words}
        </span>
      </div>
    );
  }

  const canRestore = offered.length + (otherFiles ?? 0) > 0;
  const what = ticked.length > 0 ? plural(ticked.length, 'session') : plural(restoredFiles, 'other file');
  const hasSomething = ticked.length + restoredFiles > 0;
  return (
    <>
      <VirtualList rows={rows} heightOf={heightOf} role="group" aria-label="Sessions in this backup" tabIndex={0}>
        {draw}
      </VirtualList>
      <div className="comparison-foot row">
        <span className="faint grow">
          {canRestore ? 'Newer work is never overwritten.' : 'There is nothing to restore.'}
        </span>
        {offered.length > 1 && (
          <Button
            look="link"
            onClick={() => setChoices(new Map(ticked.length > 0 ? offered.map(({ id }) => [id, false]) : []))}
          >
            {ticked.length > 0 ? 'Untick all' : 'Tick what is missing'}
          </Button>
        )}
        {canRestore && (
          <Button look="primary" disabled={!hasSomething} onClick={reviewRestore}>
            {hasSomething ? `Restore ${what}…` : 'Restore…'}
          </Button>
        )}
      </div>
    </>
  );
}
