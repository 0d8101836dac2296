import type { ReactNode } from 'react';
import type { RuleStatus } from '../../../shared/accounts';
import { plural } from '../../../shared/words';
import { Button } from '../../ui/Button';
import { Details } from '../../ui/Details';
import { wordsOf } from '../../ui/problem-words';
import { openRuleDialog, type SavedRuleDialog } from './store';

export const isUpToDate = ({ due, waiting, conflicts, leftBehind, problem }: RuleStatus): boolean =>
  !problem && due.length + waiting.length + conflicts.length + leftBehind.length === 0;

/** What one direction has not done. Conflicts show in both directions, so the pair names those once. */
export function RuleProgress({ rule, namesConflicts }: { rule: RuleStatus; namesConflicts: boolean }): ReactNode {
  const { toName, due, waiting, conflicts, leftBehind, problem } = rule;
  const link = (dialog: SavedRuleDialog['name'], label: string): ReactNode => (
    <Button look="link" onClick={() => openRuleDialog(dialog, rule)}>
      {label}
    </Button>
  );
  if (problem) {
    const { message, remediation, details } = wordsOf(problem);
    return (
      <div className="faint bad">
        Copying to {toName} is held up. {message} {remediation}
        <Details lines={details} />
      </div>
    );
  }
  return (
    <>
      {due.length > 0 && (
        <div className="faint">
          Copying {plural(due.length, 'session')} to {toName}…
        </div>
      )}
      {leftBehind.length > 0 && (
        <div className="row faint">
          Not copied to {toName}: {leftBehind.join(', ')}.{link('left_behind', 'See why…')}
        </div>
      )}
      {waiting.length > 0 && (
        <div className="row faint">
          {plural(waiting.length, 'session')} in {toName} will be updated once Claude Desktop has quit.
          {link('waiting', 'Update now…')}
        </div>
      )}
      {namesConflicts && conflicts.length > 0 && (
        <div className="row faint warn">
          {plural(conflicts.length, 'session was', 'sessions were')} continued in both accounts.
          {link('conflicts', 'Keep both…')}
        </div>
      )}
    </>
  );
}
