import type { ReactNode } from 'react';
import type { Problem } from '../../shared/errors';
import { Details } from './Details';
import { wordsOf } from './problem-words';

/** The text of a problem that has a whole pane to itself. */
export function ProblemText({ problem }: { problem: Problem }): ReactNode {
  const { message, remediation, note, details } = wordsOf(problem);
  return (
    <>
      <p role="alert">{message}</p>
      <p>{remediation}</p>
      {note && <p className="faint">{note}</p>}
      <Details lines={details} />
    </>
  );
}
