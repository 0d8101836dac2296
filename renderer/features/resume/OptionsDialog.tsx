import { type FormEvent, type ReactNode, useEffect, useState } from 'react';
import { BILLING_NOTE, MAX_MESSAGE_LENGTH } from '../../../shared/chat';
import { withTilde } from '../../../shared/paths';
import { EFFORTS, RESUME_WAYS, type RunRequest } from '../../../shared/resume';
import { useChat } from '../../data/chats';
import { closeDialog, type DialogRequests } from '../../data/dialogs';
import { editDraft, NEW_SESSION, useDraft } from '../../data/drafts';
import { useOverview, useSessionList } from '../../data/library';
import { revealSession } from '../../data/navigation';
import { useSessionView } from '../../data/session-view';
import { shell } from '../../data/shell';
import { Button } from '../../ui/Button';
import { Check } from '../../ui/Check';
import { Choice } from '../../ui/Choice';
import { Dialog } from '../../ui/Dialog';
import { ProblemNotice } from '../../ui/Notice';
import { Select } from '../../ui/Select';
import { start } from './actions';
import { MODELS } from './chat/ComposerOptions';
import { focusComposer } from './chat/focus';
import { send } from './chat/send';
import { useResumeSettings } from './settings';
import { WAY_WORDS } from './store';
import { useChoices } from './useChoices';

const EFFORT_OPTIONS: [string, string][] = [
  ['', 'Default'],
  ...EFFORTS.map((effort): [string, string] => [effort, effort]),
];

const close = (): void => closeDialog('resumeOptions');

function Field({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is its child
    <label className="stack grow labelled">
      <span className="faint">{label}</span>
      {children}
    </label>
  );
}

/** Keeps the dialog open until the new session is in the list and then shows it, or gives the reason why it failed. */
function useFirstTurn(chatId: string | undefined): { isStarting: boolean; failure: ReactNode } {
  const chat = useChat(({ chats }) => chats[chatId ?? '']);
  const listed = useSessionList().sessions.find(({ cliSessionId }) => cliSessionId === chat?.sessionId);
  useEffect(() => {
    if (!listed) return;
    editDraft(NEW_SESSION, { text: '' });
    revealSession(listed);
    close();
  }, [listed]);
  return {
    isStarting: chat !== undefined && chat.state !== 'ended' && !chat.failure,
    failure: chat?.failure && <ProblemNotice problem={chat.failure} />,
  };
}

export function OptionsDialog({ session, ...initial }: DialogRequests['resumeOptions']): ReactNode {
  const overview = useOverview();
  const { sessions } = useSessionList();
  const settings = useResumeSettings();
  const choices = useChoices(session);
  const { text } = useDraft(NEW_SESSION);
  const [form, setForm] = useState(() => {
    const { openId, filters } = useSessionView.getState();
    const folder = filters.project ?? sessions.find(({ id }) => id === openId)?.project ?? '';
    return {
      ...initial,
      cwd: withTilde(folder, overview.homeDir),
      name: '',
      model: '',
      effort: '',
      remoteControl: settings.remoteControl,
    };
  });
  const [chatId, setChatId] = useState<string>();
  const [isBusy, setBusy] = useState(false);
  const { isStarting, failure } = useFirstTurn(chatId);
  const { way, fork, remoteControl } = form;
  const change = (part: Partial<typeof form>): void => setForm((before) => ({ ...before, ...part }));
  const ways = RESUME_WAYS.filter((one) => one !== 'desktop' && !(one === 'tmux' && overview.platform === 'win32'));
  const needsMessage = !session && way === 'here';

  function submitLabel(): string {
    if (way === 'command') return 'Copy';
    if (!session) return 'Start';
    return fork ? 'Fork' : 'Resume';
  }

  async function submit(event: FormEvent): Promise<void> {
    event.preventDefault();
    const options = {
      fork,
      cwd: session ? undefined : form.cwd,
      name: form.name.trim() || undefined,
      effort: (form.effort || undefined) as RunRequest['effort'],
    };
    const model = form.model.trim() || undefined;
    setBusy(true);
    if (way !== 'here') {
      if (await start(session, { ...options, model, way, remoteControl })) close();
    } else if (session) {
      editDraft(session.id, { options, model });
      close();
      // The closing dialog gives the focus back to its opener, so the composer takes it only after that.
      setTimeout(focusComposer, 50);
    } else {
      editDraft(NEW_SESSION, { options, model });
      setChatId((await send(undefined, text))?.id);
    }
    setBusy(false);
  }

  return (
    <Dialog title={session ? 'Resume with options' : 'New session'} onClose={close}>
      <form className="page-body" id="resume-options" onSubmit={submit}>
        <Choice
          label="Where"
          options={ways.map((one) => [one, WAY_WORDS[one]])}
          value={way}
          onChange={(to) => change({ way: to })}
        />
        {!session && (
          <div className="row to-baseline">
            <Field label="Folder">
              <input
                autoFocus
                className="field path"
                required
                value={form.cwd}
                onChange={({ target }) => change({ cwd: target.value })}
              />
            </Field>
            <Button
              onClick={() => shell.chooseFolder('Choose a folder to work in').then((cwd) => cwd && change({ cwd }))}
            >
              Choose…
            </Button>
          </div>
        )}
        <div className="row">
          <Field label="Name">
            <input
              autoFocus={session !== undefined}
              className="field"
              placeholder={session ? 'Unchanged' : 'Automatic'}
              maxLength={200}
              value={form.name}
              onChange={({ target }) => change({ name: target.value })}
            />
          </Field>
          <Field label="Model">
            <input
              className="field"
              list="models"
              placeholder="Default"
              value={form.model}
              onChange={({ target }) => change({ model: target.value })}
            />
          </Field>
          <Field label="Effort">
            <Select
              label="Effort"
              options={EFFORT_OPTIONS}
              value={form.effort}
              onChange={(effort) => change({ effort })}
            />
          </Field>
        </div>
        <datalist id="models">{MODELS.map(([model]) => model && <option key={model} value={model} />)}</datalist>
        {session && (
          <Check checked={fork} onChange={(on) => change({ fork: on })}>
            As a fork: continue in a copy, and leave this session as it is
          </Check>
        )}
        {way !== 'here' && (
          <Check checked={remoteControl} onChange={(on) => change({ remoteControl: on })}>
            Remote Control: reach it from claude.ai/code
          </Check>
        )}
        {needsMessage && (
          <Field label="First message">
            <textarea
              className="field"
              rows={4}
              required
              maxLength={MAX_MESSAGE_LENGTH}
              value={text}
              onChange={({ target }) => editDraft(NEW_SESSION, { text: target.value })}
            />
          </Field>
        )}
        {needsMessage && !settings.hasSeenBilling && <p className="faint">{BILLING_NOTE}</p>}
        {failure}
      </form>
      <div className="dialog-foot row">
        <span className="faint grow clip" role="status">
          {isStarting ? 'Starting claude…' : choices?.account && `Continue as ${choices.account}`}
        </span>
        <Button onClick={close}>Cancel</Button>
        <Button look="primary" type="submit" form="resume-options" disabled={isBusy || isStarting}>
          {submitLabel()}
        </Button>
      </div>
    </Dialog>
  );
}
