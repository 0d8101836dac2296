import type { ReactNode } from 'react';

/** Keeps paths and system messages out of sight until they are asked for. */
export function Details({ lines }: { lines: string[] }): ReactNode {
  if (lines.length === 0) return null;
  return (
    <details className="details">
      <summary className="soft">Details</summary>
      {lines.map((line) => (
        <p key={line} className="faint">
          {line}
        </p>
      ))}
    </details>
  );
}
