import type { Receipt, ReceiptSummary } from '../../shared/changes';
import { AppError, type Problem } from '../../shared/errors';
import type { RecordRow } from '../../shared/library';
import { describeReceipt, plural } from '../../shared/words';
import { isoTime } from './output';

// The keys here are a promise to scripts: add to them, and never rename or remove one.

export interface Row {
  id: string;
  title: string | null;
  profile: string | null;
  archived: boolean;
  lastActivity: string | null;
  cwd: string | null;
  cliSessionId: string | null;
  profileId: string | null;
  project: string | null;
  branch: string | null;
  problem?: Problem;
}

export function toRow(record: RecordRow): Row {
  const { id, title, profileKey, archived, lastActivity, cwd, cliSessionId, profileId, project, branch, damage } =
    record;
  return {
    id,
    title,
    profile: profileKey,
    archived,
    lastActivity: isoTime(lastActivity),
    cwd,
    cliSessionId,
    profileId,
    project,
    branch,
    ...(damage && { problem: damage }),
  };
}

export function toReceiptRow(receipt: ReceiptSummary): Record<string, unknown> {
  const { id, kind, profile, startedAt, ending, undoes, counts, canUndo } = receipt;
  return {
    receipt: id,
    kind,
    time: isoTime(startedAt),
    summary: describeReceipt(receipt),
    profile: profile.id.replace(/@\w+$/, ''),
    ending,
    done: counts.done,
    failed: counts.failed,
    rolledBack: counts.rolled_back,
    notStarted: counts.not_started,
    undone: counts.undone,
    undoes,
    canUndo,
  };
}

export const shortId = (id: string): string => id.replace(/^local_/, '').slice(0, 8);

export const shortTime = (time: number | null): string => isoTime(time)?.replace('T', ' ').slice(0, 16) ?? '';

/** The error for a change that did not do all it set out to, after its result has been printed. */
export function requireComplete(receipt: Receipt | null): void {
  const unfinished = receipt?.items.filter(({ outcome }) => outcome !== 'done') ?? [];
  if (!receipt || unfinished.length === 0) return;
  const tally = `${plural(unfinished.length, 'session')} of ${receipt.items.length} left untouched; receipt ${receipt.id}.`;
  const problem = unfinished.find((item) => item.problem)?.problem;
  if (!problem)
    throw new AppError('error', 'The change was cancelled part-way.', 'Run the command again to do the rest.', tally);
  throw AppError.from({ ...problem, detail: `${tally} ${problem.detail}`.trim() });
}
