import { ChevronDown } from 'lucide-react';
import { type FormEvent, type ReactNode, useState } from 'react';
import type { ChatView } from '../../../../shared/chat';
import type { PermissionMode } from '../../../../shared/resume';
import { call } from '../../../data/api';
import { editDraft, useDraft } from '../../../data/drafts';
import { saveFile } from '../../../data/save-file';
import { Button } from '../../../ui/Button';
import { Dialog } from '../../../ui/Dialog';
import { Menu, MenuItem } from '../../../ui/Menu';
import { showFailure } from '../../../ui/toasts';
import { configure, resumeSettings, useResumeSettings } from '../settings';

export const MODELS: [string | undefined, string][] = [
  [undefined, 'Default model'],
  ['opus', 'Opus'],
  ['sonnet', 'Sonnet'],
  ['haiku', 'Haiku'],
];

const MODES: [PermissionMode, string][] = [
  ['default', 'Ask before edits'],
  ['acceptEdits', 'Accept edits'],
  ['plan', 'Plan only'],
];

function QuietMenu({ label, shown, children }: { label: string; shown: string; children: ReactNode }): ReactNode {
  return (
    <Menu
      trigger={
        <button type="button" className="row faint quiet-menu" aria-label={`${label}: ${shown}`}>
          {shown}
          <ChevronDown />
        </button>
      }
    >
      {children}
    </Menu>
  );
}

interface PickerProps<Value> {
  label: string;
  options: [Value, string][];
  value: Value;
  onChange(value: Value): void;
}

function Picker<Value>({ label, options, value, onChange }: PickerProps<Value>): ReactNode {
  return (
    <QuietMenu label={label} shown={options.find(([one]) => one === value)?.[1] ?? String(value)}>
      {options.map(([one, words]) => (
        <MenuItem key={words} checked={one === value} onChoose={() => onChange(one)}>
          {words}
        </MenuItem>
      ))}
    </QuietMenu>
  );
}

/** A new permission mode takes effect with the next message, so this says which one the running turn still has. */
export function PendingMode({ session, chat }: { session: string; chat: ChatView }): ReactNode {
  const { permissionMode } = useDraft(session);
  const inForce = MODES.find(([mode]) => mode === chat.permissionMode)?.[1] ?? chat.permissionMode;
  return (
    permissionMode !== chat.permissionMode && (
      <p className="faint warn">This turn goes on with “{inForce}”. Your choice starts with your next message.</p>
    )
  );
}

export function BudgetDialog({ onClose }: { onClose(): void }): ReactNode {
  const [typed, setTyped] = useState(String(resumeSettings().budgetUsd ?? ''));

  function save(event: FormEvent): void {
    event.preventDefault();
    void configure({ budgetUsd: Number(typed) > 0 ? Number(typed) : null });
    onClose();
  }

  return (
    <Dialog title="Budget cap" onClose={onClose}>
      <form className="page-body" id="budget" onSubmit={save}>
        <label className="row">
          Stop after spending, in US dollars
          <input
            autoFocus
            className="field"
            type="number"
            min="0"
            step="any"
            placeholder="No cap"
            value={typed}
            onChange={({ target }) => setTyped(target.value)}
          />
        </label>
        <p className="faint">
          It counts from when Claude Code starts in this app. It is checked between requests, so the last one can go
          over.
        </p>
      </form>
      <div className="dialog-foot row">
        <Button onClick={onClose}>Cancel</Button>
        <Button look="primary" type="submit" form="budget">
          Save
        </Button>
      </div>
    </Dialog>
  );
}

interface ComposerOptionsProps {
  session: string;
  chat: ChatView | undefined;
  onBudget(): void;
}

export function ComposerOptions({ session, chat, onBudget }: ComposerOptionsProps): ReactNode {
  const { model, permissionMode } = useDraft(session);
  const { budgetUsd } = useResumeSettings();
  const saveFrames = ({ id, sessionId }: ChatView): void =>
    void call('chat.frames', { chat: id }).then((text) => saveFile([text], `frames-${sessionId}.jsonl`), showFailure);
  return (
    <>
      <Picker label="Model" options={MODELS} value={model} onChange={(to) => editDraft(session, { model: to })} />
      <Picker
        label="Permissions"
        options={MODES}
        value={permissionMode}
        onChange={(to) => editDraft(session, { permissionMode: to })}
      />
      <QuietMenu label="Budget and more" shown={budgetUsd ? `Cap $${budgetUsd}` : 'More'}>
        <MenuItem onChoose={onBudget}>Budget cap…</MenuItem>
        {chat && <MenuItem onChoose={() => saveFrames(chat)}>Save a technical log</MenuItem>}
        {chat && chat.state !== 'ended' && (
          <MenuItem onChoose={() => call('chat.end', { chat: chat.id }).catch(showFailure)}>
            Close Claude Code for this session
          </MenuItem>
        )}
      </QuietMenu>
    </>
  );
}
