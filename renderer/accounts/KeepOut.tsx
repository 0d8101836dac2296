import './accounts.css';
import { Ban } from 'lucide-react';
import { createContext, type ReactNode, useContext } from 'react';
import { folderName } from '../../shared/paths';
import { keepOut } from './store';

/** The profile that the review inside copies into. */
export const Destination = createContext<{ key: string; name: string } | null>(null);

/** On a project's row of a review. */
export function KeepOut({ project }: { project: string | null }): ReactNode {
  const destination = useContext(Destination);
  if (!destination || project === null) return null;
  const label = `Never put ${folderName(project)} in ${destination.name}`;
  return (
    <button
      type="button"
      className="keep-out faint"
      aria-label={label}
      title={label}
      onClick={() => keepOut(project, destination.key)}
    >
      <Ban />
      <span className="clip">Never in {destination.name}</span>
    </button>
  );
}
