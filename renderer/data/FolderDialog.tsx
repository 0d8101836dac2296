import { CornerLeftUp, FileArchive, Folder } from 'lucide-react';
import { type FormEvent, type ReactNode, useState } from 'react';
import { create } from 'zustand';
import { Button } from '../ui/Button';
import { Dialog } from '../ui/Dialog';
import { ProblemNotice } from '../ui/Notice';
import { useCall } from './queries';

interface PathRequest {
  title: string;
  /** Set when a file is asked for. */
  extensions?: string[];
  answer(path: string | null): void;
}

const usePathRequest = create<{ request: PathRequest | null }>(() => ({ request: null }));

/** The browser's counterpart of the system's open dialog. It shows the folders of the server's computer. */
export function askForPath(title: string, extensions?: string[]): Promise<string | null> {
  return new Promise((resolve) => {
    const answer = (path: string | null): void => {
      usePathRequest.setState({ request: null });
      resolve(path);
    };
    usePathRequest.setState({ request: { title, extensions, answer } });
  });
}

function FolderBrowser({ title, extensions, answer }: PathRequest): ReactNode {
  const [opened, setOpened] = useState<string>();
  const [typed, setTyped] = useState<string>();
  const { data: listing, problem } = useCall('folders.browse', { path: opened, extensions }, { keepPrevious: true });
  const path = typed ?? listing?.path ?? '';
  const entries = [
    ...(listing?.parent ? [{ name: 'Up one level', path: listing.parent }] : []),
    ...(listing?.children ?? []),
  ];

  const isChosen = path.trim() !== '' && (!extensions || path !== listing?.path);

  function open(folder: string): void {
    setOpened(folder);
    setTyped(undefined);
  }

  function submit(event: FormEvent): void {
    event.preventDefault();
    if (isChosen) answer(path);
  }

  return (
    <Dialog title={title} tall onClose={() => answer(null)}>
      <form className="page-body" id="folder-form" onSubmit={submit}>
        <input
          autoFocus
          className="field path"
          aria-label={extensions ? 'File' : 'Folder'}
          spellCheck={false}
          value={path}
          onChange={({ target }) => setTyped(target.value)}
        />
        {problem && <ProblemNotice problem={problem} />}
        <ul className="card virtual" style={{ flex: 1 }}>
          {entries.map((entry) => (
            <li key={entry.path} className="row">
              <button type="button" className="card-row grow" onClick={() => open(entry.path)}>
                {entry.path === listing?.parent ? <CornerLeftUp /> : <Folder />}
                <span className="clip">{entry.name}</span>
              </button>
            </li>
          ))}
          {listing?.files.map((file) => (
            <li key={file.path} className="row">
              <button type="button" className="card-row grow" onClick={() => answer(file.path)}>
                <FileArchive />
                <span className="clip">{file.name}</span>
              </button>
            </li>
          ))}
        </ul>
      </form>
      <div className="dialog-foot row">
        <Button onClick={() => answer(null)}>Cancel</Button>
        <Button look="primary" type="submit" form="folder-form" disabled={!isChosen}>
          {extensions ? 'Open this file' : 'Choose this folder'}
        </Button>
      </div>
    </Dialog>
  );
}

export function FolderDialog(): ReactNode {
  const { request } = usePathRequest();
  return request && <FolderBrowser {...request} />;
}
