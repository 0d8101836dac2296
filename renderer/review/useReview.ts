import { type Dispatch, type SetStateAction, useState } from 'react';
import { createStore, type StoreApi, useStore } from 'zustand';
import type { Result as Answer, Input } from '../../shared/api';
import type { Problem } from '../../shared/errors';
import { REVIEWING, runPlan, type Stage } from './stage';
import { ALL_TICKED, type Ticks } from './ticks';
import { type PreviewMethod, type PreviewState, usePreview } from './usePreview';

interface ReviewState<Result> {
  ticks: Ticks;
  stage: Stage<Result>;
  /** Counts how often a new preview was asked for without a new input. */
  round: number;
}

export function createReviewStore<Result>(ticks = ALL_TICKED): StoreApi<ReviewState<Result>> {
  return createStore<ReviewState<Result>>(() => ({ ticks, stage: REVIEWING, round: 0 }));
}

interface ReviewOptions<Method extends PreviewMethod, Result> {
  method: Method;
  input: Input<Method>;
  /** Makes the change, usually with `applyPlan`. It gives null when nothing happened. */
  apply(preview: Answer<Method>, itemIds: string[]): Promise<Result | null>;
  onDone?(result: Result): void;
  initialTicks?: Ticks;
  /**
   * When a new preview is made, besides for a new input: after an attempt that failed or was cancelled, or also
   * whenever the library changes.
   */
  refresh?: 'never' | 'after_attempt' | 'with_library';
  /** A screen brings a store that outlives it, so that the user can leave a running change and come back to it. */
  store?: StoreApi<ReviewState<Result>>;
}

/** What a list of ticked items and its button need. */
export interface ReviewControls {
  ticks: Ticks;
  setTicks(ticks: Ticks): void;
  isOutdated: boolean;
  /** Why the last attempt failed. */
  applyProblem?: Problem;
  apply(itemIds: string[]): void;
}

export interface ReviewFlow<Preview, Result> extends ReviewControls, PreviewState<Preview> {
  stage: Stage<Result>;
  previewAgain(): void;
}

/** Takes one change from its preview to its result. `ReviewDialog` or `ReviewStages` shows what this returns. */
export function useReview<Method extends PreviewMethod, Result>(
  options: ReviewOptions<Method, Result>,
): ReviewFlow<Answer<Method>, Result> {
  const { method, input, refresh = 'never' } = options;
  const [store] = useState(() => options.store ?? createReviewStore<Result>(options.initialTicks));
  const { ticks, stage, round } = useStore(store);
  const previewState = usePreview(method, input, {
    followsLibrary: refresh === 'with_library',
    isPaused: stage.name !== 'reviewing',
    round,
  });

  async function apply(itemIds: string[]): Promise<void> {
    const { preview } = previewState;
    if (!preview) return;
    const next = await runPlan(
      preview.planId,
      () => options.apply(preview, itemIds),
      (running) => store.setState({ stage: running }),
    );
    const needsPreview = next.name === 'reviewing' && refresh !== 'never';
    store.setState({ stage: next, round: needsPreview ? round + 1 : round });
    if (next.name === 'done') options.onDone?.(next.result);
  }

  return {
    ...previewState,
    ticks,
    stage,
    applyProblem: stage.name === 'reviewing' ? stage.problem : undefined,
    setTicks: (next) => store.setState({ ticks: next }),
    previewAgain: () => store.setState({ stage: REVIEWING, round: round + 1 }),
    apply,
  };
}

interface AdjustableReview<Method extends PreviewMethod, Result> {
  flow: ReviewFlow<Answer<Method>, Result>;
  request: Input<Method>;
  setRequest: Dispatch<SetStateAction<Input<Method>>>;
  startOver(): void;
}

/** For a review whose own controls change what is asked for. `startOver` drops those choices, and asks again. */
export function useAdjustableReview<Method extends PreviewMethod, Result>(
  options: ReviewOptions<Method, Result>,
): AdjustableReview<Method, Result> {
  const [request, setRequest] = useState(options.input);
  const flow = useReview({ ...options, input: request });

  function startOver(): void {
    setRequest(options.input);
    flow.previewAgain();
  }

  return { flow, request, setRequest, startOver };
}
