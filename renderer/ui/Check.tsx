import type { ReactNode } from 'react';

interface CheckProps {
  checked: boolean;
  onChange(checked: boolean): void;
  children: ReactNode;
}

/** A checkbox with its label beside it. */
export function Check({ checked, onChange, children }: CheckProps): ReactNode {
  return (
    <label className="row">
      <input type="checkbox" className="tick" checked={checked} onChange={({ target }) => onChange(target.checked)} />
      <span>{children}</span>
    </label>
  );
}
