import { type FormEvent, type ReactNode, useState } from 'react';
import type { ExportResult } from '../../../shared/backup';
import { withTilde } from '../../../shared/paths';
import { plural } from '../../../shared/words';
import { call } from '../../data/api';
import { closeDialog } from '../../data/dialogs';
import { useOverview } from '../../data/library';
import { REVEAL_LABEL, shell } from '../../data/shell';
import { Button } from '../../ui/Button';
import { Check } from '../../ui/Check';
import { Dialog } from '../../ui/Dialog';
import { Notice, ProblemNotice } from '../../ui/Notice';
import { TaskProgress } from './TaskProgress';
import { useTask } from './useTask';

function Exported({ result, onClose }: { result: ExportResult; onClose(): void }): ReactNode {
  const { homeDir } = useOverview();
  return (
    <>
      <div className="page-body">
        <Notice tone="good">
          Saved {plural(result.sessions.length, 'session')} to{' '}
          <span className="path">{withTilde(result.file, homeDir)}</span>.
        </Notice>
        {result.problems.slice(0, 3).map((problem) => (
          <ProblemNotice key={problem.message} tone="warn" problem={problem} />
        ))}
        <p className="soft">On the other computer, clone your projects, then choose Import on the Backups screen.</p>
      </div>
      <div className="dialog-foot row">
        <Button onClick={() => shell.reveal(result.file)}>{REVEAL_LABEL}</Button>
        <Button look="primary" autoFocus onClick={onClose}>
          Done
        </Button>
      </div>
    </>
  );
}

export function ArchiveExportDialog({ sessions }: { sessions: string[] }): ReactNode {
  const { homeDir, platform } = useOverview();
  const { isRunning, problem, run, close } = useTask(() => closeDialog('archiveExport'));
  const [form, setForm] = useState({
    folder: homeDir,
    // Swedish dates are written year first, as in 2026-03-14.
    name: `claude-sessions-${new Date().toLocaleDateString('sv')}`,
    memory: false,
    encrypts: false,
    passphrase: '',
    repeated: '',
  });
  const [result, setResult] = useState<ExportResult>();
  const change = (part: Partial<typeof form>): void => setForm((before) => ({ ...before, ...part }));
  const { folder, name, memory, encrypts, passphrase, repeated } = form;
  const extension = encrypts ? '.zip.age' : '.zip';
  const isReady = name.trim() !== '' && (!encrypts || (passphrase !== '' && passphrase === repeated));

  function submit(event: FormEvent): void {
    event.preventDefault();
    const separator = platform === 'win32' ? '\\' : '/';
    const stem = name.trim().replace(/\.zip(\.age)?$/, '');
    const file = `${folder}${separator}${stem}${extension}`;
    void run(async () =>
      setResult(await call('backup.export', { file, sessions, memory, passphrase: encrypts ? passphrase : undefined })),
    );
  }

  function privacyNote(): string {
    if (!encrypts) return 'Sessions can hold secrets, and anyone with the file can read them.';
    if (repeated && repeated !== passphrase) return 'The two passphrases differ.';
    return 'Without the passphrase nobody can open it, and it cannot be reset.';
  }

  const passphraseField = (key: 'passphrase' | 'repeated', label: string): ReactNode => (
    <input
      type="password"
      className="field grow"
      autoComplete="new-password"
      aria-label={label}
      placeholder={label}
      value={form[key]}
      onChange={({ target }) => change({ [key]: target.value })}
    />
  );

  return (
    <Dialog
      title={`Move ${sessions.length > 0 ? plural(sessions.length, 'session') : 'everything'} to another computer`}
      onClose={close}
    >
      {result ? (
        <Exported result={result} onClose={close} />
      ) : (
        <>
          <form id="archive-form" className="page-body" inert={isRunning} onSubmit={submit}>
            <p className="soft">
              {sessions.length > 0
                ? 'One zip file with these sessions, their attachments and the prompts you typed in them.'
                : 'One zip file with every session, project memory, prompt history, account names and stars. To move only some, tick them in Sessions.'}{' '}
              Your code and your sign-in will not be in it, and nothing will be removed from this computer.
            </p>
            <div className="card">
              <div className="card-row">
                <span className="soft fact-name">Folder</span>
                {folder === homeDir ? (
                  <span className="grow">Your home folder</span>
                ) : (
                  <span className="path grow">{withTilde(folder, homeDir)}</span>
                )}
                <Button
                  onClick={async () => change({ folder: (await shell.chooseFolder('Save the archive in')) ?? folder })}
                >
                  Change…
                </Button>
              </div>
              <label className="card-row">
                <span className="soft fact-name">Name</span>
                <input
                  autoFocus
                  className="field grow"
                  spellCheck={false}
                  value={name}
                  onChange={({ target }) => change({ name: target.value })}
                />
                <span className="path">{extension}</span>
              </label>
            </div>
            {sessions.length > 0 && (
              <Check checked={memory} onChange={(checked) => change({ memory: checked })}>
                Include their projects’ memory, which other sessions also wrote
              </Check>
            )}
            <Check checked={encrypts} onChange={(checked) => change({ encrypts: checked })}>
              Encrypt with a passphrase
            </Check>
            {encrypts && (
              <div className="row">
                {passphraseField('passphrase', 'Passphrase')}
                {passphraseField('repeated', 'Once more')}
              </div>
            )}
            <p className="faint">{privacyNote()}</p>
            {problem && <ProblemNotice problem={problem} />}
          </form>
          <div className="dialog-foot row">
            {isRunning && <TaskProgress />}
            <Button onClick={close}>Cancel</Button>
            <Button look="primary" type="submit" form="archive-form" disabled={isRunning || !isReady}>
              Save the archive
            </Button>
          </div>
        </>
      )}
    </Dialog>
  );
}
