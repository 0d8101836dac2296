import './computers.css';
import { Ellipsis, Laptop, Monitor, MonitorOff } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ComputerView } from '../../../shared/computers';
import { formatCount, plural } from '../../../shared/words';
import { restoreEverythingFrom } from '../../data/computers';
import { goTo } from '../../data/navigation';
import { markStale, useCall } from '../../data/queries';
import { showOnly } from '../../data/session-view';
import { Button } from '../../ui/Button';
import { timeAgo } from '../../ui/dates';
import { Failure, Loading } from '../../ui/Empty';
import { Menu, MenuItem } from '../../ui/Menu';
import { Notice } from '../../ui/Notice';
import { RenameDialog, ReplaceDialog, setReplaced } from './ComputerDialogs';

function factsOf({ replaced, sessions, offloadedSessions, lostSessions, lastBackup }: ComputerView): string {
  const facts = [
    replaced === 'yes' ? 'Replaced by this computer' : plural(sessions, 'session'),
    offloadedSessions > 0 && `${formatCount(offloadedSessions)} more kept in the backup only`,
    lostSessions > 0 && `${formatCount(lostSessions)} lost, but in the backup`,
    lastBackup === null ? 'no backup yet' : `last backup ${timeAgo(lastBackup)}`,
  ];
  return facts.filter(Boolean).join(' · ');
}

function showSessionsOn({ id }: ComputerView): void {
  showOnly({ computer: id });
  goTo('sessions');
}

function ComputerRow({ computer }: { computer: ComputerView }): ReactNode {
  const [dialog, setDialog] = useState<'rename' | 'replace' | null>(null);
  const { name, thisComputer, replaced, sessions, offloadedSessions, isIncomplete } = computer;
  const otherIcon = replaced === 'yes' ? MonitorOff : Monitor;
  const Icon = thisComputer ? Laptop : otherIcon;
  return (
    <li className="card-row computer">
      <Icon className="soft computer-icon" />
      <div className="grow">
        <div className="row">
          <h2 className="clip">{name}</h2>
          {thisComputer && <span className="chip">This computer</span>}
        </div>
        <p className="soft">{factsOf(computer)}</p>
        {replaced === 'lapsed' && (
          <p className="warn">It has backed up since you marked it as replaced, so it counts as in use again.</p>
        )}
        {isIncomplete && <p className="warn">Some of its backups cannot be read, or have not finished syncing.</p>}
      </div>
      {sessions + offloadedSessions > 0 && (
        <Button look="link" aria-label={`Show sessions on ${name}`} onClick={() => showSessionsOn(computer)}>
          Show sessions
        </Button>
      )}
      {thisComputer ? (
        <Button onClick={() => setDialog('rename')}>Rename…</Button>
      ) : (
        <Menu align="end" trigger={<Button icon={Ellipsis} aria-label={`More for ${name}`} title="More" />}>
          <MenuItem onChoose={() => restoreEverythingFrom(computer)}>Restore everything from {name}…</MenuItem>
          {replaced === 'yes' ? (
            <MenuItem onChoose={() => setReplaced(computer, false)}>Mark as still in use</MenuItem>
          ) : (
            <MenuItem onChoose={() => setDialog('replace')}>Mark as replaced by this computer…</MenuItem>
          )}
        </Menu>
      )}
      {dialog === 'rename' && <RenameDialog computer={computer} onClose={() => setDialog(null)} />}
      {dialog === 'replace' && <ReplaceDialog computer={computer} onClose={() => setDialog(null)} />}
    </li>
  );
}

export function ComputersTab({ onChooseFolder }: { onChooseFolder(): void }): ReactNode {
  const { data: computers, problem } = useCall('computers.list');
  const { data: status } = useCall('backup.status');
  if (problem) return <Failure problem={problem} onRetry={() => markStale('computers.list')} />;
  if (!computers) return <Loading>Looking for your computers…</Loading>;
  return (
    <div className="stack computers">
      {status?.problem && (
        <Notice tone="warn">Until the backup folder can be opened, this list may be out of date.</Notice>
      )}
      <ul className="card" aria-label="Computers">
        {computers.map((computer) => (
          <ComputerRow key={computer.id} computer={computer} />
        ))}
      </ul>
      <section className="stack computers-help">
        <h2>Add a computer</h2>
        <p className="soft">
          Choose the same backup folder on each one: a folder in Dropbox or iCloud Drive, a network share, or a stick.
          Their sessions can then be read, searched and continued here.
        </p>
        {status?.isDefaultFolder && (
          <div className="row">
            <Button onClick={onChooseFolder}>Choose a shared folder…</Button>
          </div>
        )}
      </section>
    </div>
  );
}
