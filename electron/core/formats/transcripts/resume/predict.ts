import { isPresent, unique } from '../../../../../shared/collections';
import type { Loss, ResumeFault, ResumeVerdict } from '../../../../../shared/resume-fault';
import { type Expected, expectedOf } from './expected';
import type { ResumeGraph, ZeroRun } from './graph';
import type { Link } from './link';
import { type Loaded, loadedFrom } from './loading';
import { refusedAmong, sentOf } from './sending';

export interface Prediction {
  verdict: ResumeVerdict;
  loaded: Loaded;
  expected: Expected;
  /** What a resume sends to the API, in order. */
  sent: Link[];
  /** What a person expects to be among that, and is not. */
  forgotten: Link[];
  refused: Link[];
}

/** A tool's result is counted with its call, unless results are all there is. */
export const countMessages = (links: Link[]): number =>
  links.filter(({ results }) => results.length === 0).length || links.length;

function lossOf({ links }: ResumeGraph, { previous, next, endsMidLine }: ZeroRun): Loss | null {
  if (!next) return previous ? 'end' : 'whole';
  const isParentLost = next.parent !== null && !links.has(next.parent);
  if (!previous) return isParentLost ? 'start' : null;
  if (isParentLost) return 'middle';
  // The CLI goes on from the last line that it can read, so the chain shows no gap where it wrote past zeros.
  const hasStandIn = next.parent !== null && Number(links.get(next.parent)?.shownAt) > next.shownAt;
  return endsMidLine || hasStandIn ? null : 'earlier_end';
}

function missingFrom(others: Link[], links: Link[]): Link[] {
  const ids = new Set(others.map(({ id }) => id));
  return links.filter(({ id }) => !ids.has(id));
}

function faultOf({ expected, sent, forgotten, refused }: Omit<Prediction, 'verdict'>): ResumeFault | null {
  if (forgotten.length === 0 && refused.length === 0) return null;
  // What a compaction has summed up is not given up.
  const start = expected.chain[0]?.order ?? 0;
  const givenUp = missingFrom(expected.history, sent).filter(
    ({ id, isMessage, startsTurn }) => (isMessage || startsTurn) && (expected.links.get(id)?.order ?? -1) >= start,
  );
  const doubt = forgotten.length > 0 ? expected.doubt : null;
  return {
    effect: refused.length > 0 ? 'fails' : 'forgets',
    forgotten: countMessages(forgotten),
    givenUp: countMessages(givenUp),
    doubt: givenUp.length > 0 ? 'other_branch' : doubt,
  };
}

/** What a resume will see. Any message that a person expects and the CLI drops is a fault, whatever the cause. */
export function predictResume(graph: ResumeGraph): Prediction {
  const { unpredictable } = graph;
  const loaded = loadedFrom(graph);
  const expected = expectedOf(graph);
  const sent = sentOf(loaded.history);
  const loadsAsExpected =
    loaded.history.length === expected.history.length &&
    loaded.history.every(({ id }, index) => id === expected.history[index]?.id);
  const forgotten =
    unpredictable || loadsAsExpected
      ? []
      : missingFrom(sent, sentOf(expected.history)).filter(({ isMessage }) => isMessage);
  const refused = unpredictable ? [] : refusedAmong(sent);
  const outcome = { loaded, expected, sent, forgotten, refused };
  const losses = unique(graph.zeroRuns.map((run) => lossOf(graph, run)).filter(isPresent));
  return { ...outcome, verdict: { fault: faultOf(outcome), losses, ...(unpredictable && { unpredictable }) } };
}
