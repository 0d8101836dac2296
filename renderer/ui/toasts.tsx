import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import { type Problem, toProblem } from '../../shared/errors';
import { IconButton } from './Button';
import { Notice, ProblemNotice } from './Notice';

const SHOWN_MS = 2500;

const useToast = create<{ toast: string | Problem | null }>(() => ({ toast: null }));

const dismiss = (): void => useToast.setState({ toast: null });

export function showDone(text: string): void {
  useToast.setState({ toast: text });
  setTimeout(() => useToast.getState().toast === text && dismiss(), SHOWN_MS);
}

/** For a small action with no place of its own to show a failure. The message stays until it is closed. */
export function showFailure(error: unknown): void {
  useToast.setState({ toast: toProblem(error) });
}

export function copyText(text: string, done = 'Copied'): Promise<void> {
  return navigator.clipboard.writeText(text).then(() => showDone(done), showFailure);
}

export function Toasts(): ReactNode {
  const { toast } = useToast();
  if (toast === null) return null;
  return (
    <div className="toasts">
      {typeof toast === 'string' ? (
        <Notice tone="good">{toast}</Notice>
      ) : (
        <ProblemNotice problem={toast} actions={<IconButton icon={X} label="Dismiss" onClick={dismiss} />} />
      )}
    </div>
  );
}
