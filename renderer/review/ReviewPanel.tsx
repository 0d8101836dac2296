import './review.css';
import { type ReactNode, useMemo, useRef, useState } from 'react';
import { isSessionItem } from '../../shared/backup';
import { describeItems } from '../../shared/backup-words';
import type { Review, ReviewItem } from '../../shared/changes';
import { formatCount, HOW_TO_QUIT } from '../../shared/words';
import { useActivity, useOverview } from '../data/library';
import { Button } from '../ui/Button';
import { Notice, ProblemNotice } from '../ui/Notice';
import { toggled } from '../ui/sets';
import { Tick } from '../ui/Tick';
import { VirtualList, type VirtualListHandle } from '../ui/VirtualList';
import { Hazards } from './Hazards';
import type { Destination } from './ProjectMenu';
import { ItemRow, ProjectRow, SectionRow, SkippedRow } from './ReviewRows';
import { type ReviewRow, reviewRows, SKIPS_HEADING, type SkipSection } from './rows';
import { isTicked, tickState, withProjects } from './ticks';
import type { ReviewControls } from './useReview';

interface ReviewPanelProps {
  review: Review;
  controls: ReviewControls;
  skips?: SkipSection[];
  /** Completes "3 will be …". */
  verb: string;
  /** Names the action on the button. */
  actionFor(sessions: string): string;
  /** Shown while Desktop runs and nothing has to wait for it. */
  whileDesktopRuns?: string;
  /** The profile that the sessions are copied into. With it, each project offers to be kept out. */
  destination?: Destination;
  /** Controls at the end of the list's heading. */
  options?: ReactNode;
  /** Disables the button, as an outdated preview does. */
  isBlocked?: boolean;
  /** The button does something even with nothing ticked. */
  allowsNone?: boolean;
}

const NO_SKIPS: SkipSection[] = [];

const HEIGHTS: Record<ReviewRow['kind'], number> = {
  items_heading: 42,
  skips_heading: 50,
  project: 38,
  item: 35,
  section: 48,
  skipped: 42,
};
const heightOf = ({ kind }: ReviewRow): number => HEIGHTS[kind];

function DesktopNotice({ ticked, otherwise }: { ticked: ReviewItem[]; otherwise?: string }): ReactNode {
  const { platform } = useOverview();
  const isRunning = useActivity().desktop === 'running';
  const mustQuit = `Claude Desktop is running and would overwrite this change, so it will wait until you quit it (${HOW_TO_QUIT[platform]}).`;
  const text = ticked.some(({ needsDesktopQuit }) => needsDesktopQuit) ? mustQuit : otherwise;
  return isRunning && text && ticked.length > 0 && <Notice tone="warn">{text}</Notice>;
}

/** Every change is reviewed here: what will be written, what is skipped and why, and the button that does it. */
export function ReviewPanel({
  review,
  controls,
  skips = NO_SKIPS,
  verb,
  actionFor,
  whileDesktopRuns,
  destination,
  options,
  isBlocked,
  allowsNone,
}: ReviewPanelProps): ReactNode {
  const { ticks, setTicks, applyProblem: problem } = controls;
  const [toggledKeys, setToggledKeys] = useState<ReadonlySet<string>>(new Set());
  const list = useRef<VirtualListHandle>(null);
  const rows = useMemo(() => reviewRows(review.items, skips, toggledKeys), [review, skips, toggledKeys]);
  const ticked = review.items.filter((item) => isTicked(ticks, item));
  const hazards = review.hazards.filter(({ id }) => ticked.some((item) => item.hazards.includes(id)));
  const tickedCount = ticked.every(isSessionItem) ? formatCount(ticked.length) : describeItems(ticked);
  const skipCount = formatCount(skips.reduce((sum, { entries }) => sum + entries.length, 0));

  function contentOf(row: ReviewRow): ReactNode {
    const onToggle = (): void => setToggledKeys(toggled(toggledKeys, row.key));
    switch (row.kind) {
      case 'items_heading':
        return (
          <>
            <Tick
              label="All sessions"
              state={tickState(ticks, review.items)}
              onChange={(all) => setTicks(withProjects(ticks, review.items, all))}
            />
            <h2>{`${tickedCount} will be ${verb}`}</h2>
            {skips.length > 0 && (
              <Button look="link" onClick={() => list.current?.scrollTo(SKIPS_HEADING, 'start')}>
                {`See ${skipCount} skipped`}
              </Button>
            )}
            <span className="grow" />
            {options}
          </>
        );
      case 'skips_heading':
        return <h2>{`${skipCount} will be skipped`}</h2>;
      case 'project':
        return <ProjectRow row={row} destination={destination} controls={controls} onToggle={onToggle} />;
      case 'item':
        return <ItemRow item={row.item} controls={controls} />;
      case 'section':
        return <SectionRow row={row} onToggle={onToggle} />;
      case 'skipped':
        return <SkippedRow entry={row.entry} />;
    }
  }

  return (
    <>
      <VirtualList
        ref={list}
        className="review-list"
        data-all-skipped={review.items.length === 0}
        rows={rows}
        heightOf={heightOf}
      >
        {(row) => (
          <div className="review-row" data-kind={row.kind} data-edge={row.edge}>
            {contentOf(row)}
          </div>
        )}
      </VirtualList>
      {(review.items.length > 0 || problem) && (
        <div className="review-foot stack">
          {problem && <ProblemNotice problem={problem} />}
          <DesktopNotice ticked={ticked} otherwise={whileDesktopRuns} />
          <div className="row review-action">
            <Hazards hazards={hazards} />
            <Button
              look="primary"
              disabled={isBlocked || controls.isOutdated || (ticked.length === 0 && !allowsNone)}
              onClick={() => controls.apply(ticked.map(({ id }) => id))}
            >
              {actionFor(describeItems(ticked))}
            </Button>
          </div>
        </div>
      )}
    </>
  );
}
