import { type ReactNode, useId } from 'react';

interface ChoiceProps<Value> {
  label: string;
  options: [value: Value, label: string][];
  value: Value;
  onChange(value: Value): void;
}

/** A few options side by side, of which one is on. */
export function Choice<Value>({ label, options, value, onChange }: ChoiceProps<Value>): ReactNode {
  const name = useId();
  return (
    <div className="choice" role="radiogroup" aria-label={label}>
      {options.map(([option, text]) => (
        <label key={text}>
          <input type="radio" name={name} checked={option === value} onChange={() => onChange(option)} />
          {text}
        </label>
      ))}
    </div>
  );
}
