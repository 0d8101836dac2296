import './timeline.css';
import { usePrefetchQuery } from '@tanstack/react-query';
import { Archive, Unplug } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { create } from 'zustand';
import type { BackupStatus } from '../../../../shared/backup';
import type { ComputerName } from '../../../../shared/computers';
import { type ComputerTimeline, dayOf } from '../../../../shared/timeline';
import { HERE } from '../../../data/computers';
import { chooseArchive, findMyBackups } from '../../../data/dialogs';
import { callQuery, useCall } from '../../../data/queries';
import { Button } from '../../../ui/Button';
import { dayHeading } from '../../../ui/dates';
import { Empty, Failure, Loading } from '../../../ui/Empty';
import { ProblemText } from '../../../ui/ProblemText';
import { Select } from '../../../ui/Select';
import { useBackupStatus } from '../store';
import { useNow } from '../useNow';
import { Calendar } from './Calendar';
import { Comparison } from './Comparison';
import { noonOf } from './days';
import { EntryList } from './EntryList';
import { comparedFor, type Entry, EVERYTHING, entriesOf, entryForDay } from './entries';

interface Choice {
  installation?: string;
  /** The key of the entry. */
  key?: string;
  /** The day that was chosen in the calendar, or else the entry's. It stands in when the entry is thinned away. */
  day?: string;
}

const useChoice = create<Choice>(() => ({}));

const chooseEntry = (entry: Entry): void =>
  useChoice.setState({ key: entry.key, day: entry.kind === 'all' ? undefined : dayOf(entry.time) });

function remarkOn(entry: Entry, day: string | undefined, { work }: ComputerTimeline): string | undefined {
  if (entry.kind === 'all' || day === undefined || day === dayOf(entry.time)) return undefined;
  const why = day in work ? 'no longer has a backup of its own' : 'has no backup';
  const which = dayOf(entry.time) < day ? 'the nearest earlier one' : 'the earliest one';
  return `${dayHeading(noonOf(day))} ${why}, so this is ${which}.`;
}

const nameOf = ({ isHere, installation, name }: ComputerTimeline): ComputerName =>
  isHere ? HERE : { id: installation, name };

function Browser({ computers }: { computers: [ComputerTimeline, ...ComputerTimeline[]] }): ReactNode {
  const { installation, key, day } = useChoice();
  const today = dayOf(useNow());
  const computer = computers.find((one) => one.installation === installation) ?? computers[0];
  const entries = useMemo(() => entriesOf(computer), [computer]);
  const entry = entries.find((one) => one.key === key) ?? ((day && entryForDay(entries, day)) || EVERYTHING);
  const chooseDay = (chosen: string): void =>
    useChoice.setState({ day: chosen, key: entryForDay(entries, chosen)?.key });
  const hasChoice = computers.length > 1 || !computer.isHere;
  const madeBy = hasChoice ? nameOf(computer).id : undefined;
  // Asked for here, the comparison is worked out while the calendar is drawn and not after it.
  usePrefetchQuery(callQuery('backup.compare', comparedFor(entry, madeBy)));
  return (
    <>
      <Calendar computer={computer} today={today} chosen={day} onChoose={chooseDay} />
      <div className="timeline-split">
        <div className="card entries">
          {hasChoice && (
            <Select
              label="Backups made by"
              options={computers.map((one) => [one.installation, nameOf(one).name])}
              value={computer.installation}
              onChange={(chosen) => useChoice.setState({ installation: chosen }, true)}
            />
          )}
          <EntryList entries={entries} chosen={entry} onChoose={chooseEntry} />
        </div>
        <Comparison entry={entry} isHere={computer.isHere} madeBy={madeBy} remark={remarkOn(entry, day, computer)} />
      </div>
    </>
  );
}

function FirstBackup({ status: { running } }: { status: BackupStatus }): ReactNode {
  return (
    <Empty icon={Archive} title={running?.task === 'backup' ? 'Making the first backup' : 'No backups yet'}>
      <p>
        Claude Code deletes terminal sessions after 30 days, and reinstalling Claude Desktop wipes its list. A backup
        keeps your sessions, their attachments, project memory and prompt history, and never your code or your sign-in.
      </p>
      <p>New computer? Choose the folder that has your backups, or import the file that you made on the old one.</p>
      <div className="row">
        <Button disabled={running !== null} onClick={findMyBackups}>
          Find my backups…
        </Button>
        <Button disabled={running !== null} onClick={chooseArchive}>
          Import…
        </Button>
      </div>
    </Empty>
  );
}

export function TimelineTab(): ReactNode {
  const status = useBackupStatus();
  const { data: timeline, problem, refetch } = useCall('backup.timeline');
  if (status?.problem) {
    return (
      <Empty icon={Unplug} title="Backups are unavailable">
        <ProblemText problem={status.problem} />
      </Empty>
    );
  }
  if (problem) return <Failure problem={problem} onRetry={refetch} />;
  if (!status || !timeline) return <Loading>Reading the backups…</Loading>;
  const [first, ...others] = timeline.computers;
  if (first) return <Browser computers={[first, ...others]} />;
  return timeline.holdsFiles ? (
    <Comparison entry={EVERYTHING} isHere remark={undefined} />
  ) : (
    <FirstBackup status={status} />
  );
}
