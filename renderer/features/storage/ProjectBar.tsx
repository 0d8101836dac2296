import type { ReactNode } from 'react';
import { formatBytes } from '../../../shared/backup-words';
import { groupBy, sumOf } from '../../../shared/collections';
import { folderName } from '../../../shared/paths';
import type { StoredSession } from '../../../shared/storage';
import { plural } from '../../../shared/words';
import { useCall } from '../../data/queries';
import { projectKeyOf } from './store';

const MOST_SHARES = 5;

export interface ProjectShare {
  key: string;
  name: string;
  bytes: number;
}

/** The largest first. */
export function sharesOf(sessions: StoredSession[]): ProjectShare[] {
  const shares = [...groupBy(sessions, projectKeyOf)].map(([key, members]) => ({
    key,
    name: members[0]?.project ? folderName(members[0].project) : 'No project',
    bytes: sumOf(members, ({ bytes }) => bytes),
  }));
  return shares.sort((a, b) => b.bytes - a.bytes);
}

function withRestAsOne(shares: ProjectShare[]): ProjectShare[] {
  if (shares.length <= MOST_SHARES) return shares;
  const rest = shares.slice(MOST_SHARES - 1);
  const others = { key: '', name: plural(rest.length, 'other'), bytes: sumOf(rest, ({ bytes }) => bytes) };
  return [...shares.slice(0, MOST_SHARES - 1), others];
}

export function ProjectBar({ shares: all }: { shares: ProjectShare[] }): ReactNode {
  const storedBytes = useCall('backup.history').data?.storedBytes;
  const shares = withRestAsOne(all);
  return (
    <section className="card storage-total">
      <div className="row">
        <h2 className="grow">
          Claude’s sessions take {formatBytes(sumOf(all, ({ bytes }) => bytes))} on this computer
        </h2>
        {Boolean(storedBytes) && <span className="faint">The backups take {formatBytes(storedBytes ?? 0)}</span>}
      </div>
      <div className="storage-bar" aria-hidden>
        {shares.map(({ key, name, bytes }, rank) => (
          <span
            key={key}
            data-shade={MOST_SHARES - rank}
            title={`${name}: ${formatBytes(bytes)}`}
            style={{ flexGrow: bytes }}
          />
        ))}
      </div>
      <ul className="storage-legend" aria-label="Space by project">
        {shares.map(({ key, name, bytes }, rank) => (
          <li key={key}>
            <span className="storage-swatch" data-shade={MOST_SHARES - rank} />
            <span className="clip">{name}</span> <span className="faint">{formatBytes(bytes)}</span>
          </li>
        ))}
      </ul>
    </section>
  );
}
