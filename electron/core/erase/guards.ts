import { AppError } from '../../../shared/errors';
import type { Platform } from '../../../shared/library';
import type { Activity } from '../../../shared/live';
import { requireStopped } from '../changes/guards';
import { copiesIn, type Library } from '../library/model';
import type { Marks } from './marks';

/** Desktop keeps in memory every profile that it has shown, and writes records back from there. */
export const isHeldByDesktop = ({ profiles, cowork }: Library, { records }: Marks): boolean =>
  [...copiesIn(profiles), ...cowork].some(({ record }) => records.includes(record.id));

/** A live CLI would write its transcript again. */
export function requireNotLive({ transcripts }: Marks, live: Activity['live']): void {
  const session = live.find(({ sessionId }) => transcripts.includes(sessionId));
  if (!session) return;
  const where = session.inDesktop ? 'in Claude Desktop' : `as process ${session.pid}`;
  throw new AppError('error', `This session is running ${where}.`, 'End it, then try again.');
}

export function requireUnused(library: Library, marks: Marks, activity: Activity, platform: Platform): void {
  requireNotLive(marks, activity.live);
  if (isHeldByDesktop(library, marks)) requireStopped(activity, platform);
}
