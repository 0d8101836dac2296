import { type ReactNode, useMemo } from 'react';
import {
  type ItemAction,
  isOrderKind,
  type PlanKind,
  type ReceiptItem,
  type ReceiptSummary,
} from '../../shared/changes';
import { folderName } from '../../shared/paths';
import { CHANGE_WORDS, titleOf } from '../../shared/words';
import { useCall } from '../data/queries';
import { ProblemNotice } from '../ui/Notice';
import { wordsOf } from '../ui/problem-words';
import { VirtualList } from '../ui/VirtualList';

const DONE_WORDS: Record<ItemAction, string> = {
  copy: 'Copied',
  update: 'Updated',
  restore: 'Restored',
  repair: 'Fixed',
  add: 'Added to Desktop',
  remove: 'Removed',
  offload: 'Kept in the backup only',
  revert: 'Put back',
};
const ROWS_IN_VIEW = 10;
const ROW_HEIGHT = 28;
const PROBLEM_ROW_HEIGHT = 64;

const heightOf = ({ problem }: ReceiptItem & { key: string }): number => (problem ? PROBLEM_ROW_HEIGHT : ROW_HEIGHT);

function outcomeOf({ outcome, action, undone }: ReceiptItem, kind: PlanKind): string {
  const done = isOrderKind(kind) ? CHANGE_WORDS[kind].done : DONE_WORDS[action];
  if (outcome === 'done') return undone ? `${done}, then undone` : done;
  return { failed: 'Failed', rolled_back: 'Rolled back', not_started: 'Not started' }[outcome];
}

export function ReceiptItems({ summary }: { summary: ReceiptSummary }): ReactNode {
  const { data, problem } = useCall('history.receipt', { receipt: summary.id });
  // Items with a problem come first.
  const rows = useMemo(
    () =>
      (data?.items ?? [])
        .map((item) => ({ ...item, key: item.id }))
        .sort((a, b) => Number(!a.problem) - Number(!b.problem)),
    [data],
  );
  if (problem) return <ProblemNotice problem={problem} />;
  const height = rows.slice(0, ROWS_IN_VIEW).reduce((sum, row) => sum + heightOf(row), 0);
  return (
    <div className="receipt-items">
      <VirtualList
        rows={rows}
        heightOf={heightOf}
        style={{ height }}
        tabIndex={0}
        role="group"
        aria-label="Sessions in this change"
      >
        {(item) => (
          <div className="receipt-item">
            <div className="row">
              <span className="clip grow">{titleOf(item)}</span>
              <span className="faint">{folderName(item.project ?? '')}</span>
              <span className={`faint receipt-outcome ${item.problem ? 'bad' : ''}`}>
                {outcomeOf(item, summary.kind)}
              </span>
            </div>
            {item.problem && (
              <p className="faint review-why" title={item.problem.message}>
                {wordsOf(item.problem).message} {item.problem.remediation}
              </p>
            )}
          </div>
        )}
      </VirtualList>
    </div>
  );
}
