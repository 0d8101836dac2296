import type { ReactNode } from 'react';

interface TickProps {
  state: boolean | 'some';
  label: string;
  onChange(ticked: boolean): void;
}

export function Tick({ state, label, onChange }: TickProps): ReactNode {
  return (
    <input
      type="checkbox"
      className="tick"
      aria-label={label}
      checked={state === true}
      ref={(input) => {
        if (input) input.indeterminate = state === 'some';
      }}
      onChange={({ target }) => onChange(target.checked)}
    />
  );
}
