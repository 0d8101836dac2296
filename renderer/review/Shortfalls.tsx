import type { ReactNode } from 'react';
import type { ApplyResult } from '../../shared/changes';
import { groupBy } from '../../shared/collections';
import { formatCount, plural, titleOf } from '../../shared/words';
import { Notice, ProblemNotice } from '../ui/Notice';
import { wordsOf } from '../ui/problem-words';

/** Only a few are named, because one full disk fails thousands of sessions in the same way. */
const MOST_NAMED = 3;

function listTitles(items: { title: string | null }[]): string {
  const more = items.length > MOST_NAMED ? ` and ${formatCount(items.length - MOST_NAMED)} more` : '';
  return (
    items
      .slice(0, MOST_NAMED)
      .map((item) => `“${titleOf(item)}”`)
      .join(', ') + more
  );
}

/** Lists whatever a change did not do, and why. */
export function Shortfalls({ result: { receipt, outdated } }: { result: ApplyResult }): ReactNode {
  const failed = receipt?.items.filter(({ outcome }) => outcome === 'failed') ?? [];
  const byCause = groupBy(failed, ({ problem }) => (problem ? wordsOf(problem).message : ''));
  const others = [...byCause.values()].slice(MOST_NAMED).flat();
  const untouched = (receipt?.counts.not_started ?? 0) + (receipt?.counts.rolled_back ?? 0);
  return (
    <>
      {[...byCause].slice(0, MOST_NAMED).map(([cause, items]) => {
        const lead = `${listTitles(items)} ${items.length === 1 ? 'was left as it was' : 'were left as they were'}.`;
        return items[0]?.problem && <ProblemNotice key={cause} lead={lead} problem={items[0].problem} />;
      })}
      {others.length > 0 && (
        <Notice tone="bad">
          Also left as they were: {listTitles(others)}. The Changes screen has the reason for each.
        </Notice>
      )}
      {outdated.length > 0 && (
        <Notice tone="warn">Left out, because they changed after you reviewed them: {listTitles(outdated)}.</Notice>
      )}
      {untouched > 0 && (
        <Notice tone="warn">It stopped before the last {plural(untouched, 'session')}. Nothing is half-written.</Notice>
      )}
      {receipt?.warnings.map((problem) => (
        <ProblemNotice key={problem.message} tone="warn" problem={problem} />
      ))}
    </>
  );
}
