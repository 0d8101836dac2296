import { isPresent } from '../../../../shared/collections';
import {
  type ChangeCounts,
  type ComputerTimeline,
  dayOf,
  type SessionChange,
  type TimelineBackup,
  type TimelineLoss,
} from '../../../../shared/timeline';
import { formatCount, plural } from '../../../../shared/words';

/** Something in the timeline that can be chosen. `all` stands for the best of every backup. */
export type Entry =
  | { kind: 'all'; key: string }
  | { kind: 'backup'; key: string; time: number; backup: TimelineBackup; foundLoss: boolean }
  | { kind: 'loss'; key: string; time: number; loss: TimelineLoss };

export type DatedEntry = Exclude<Entry, { kind: 'all' }>;

export const EVERYTHING: Entry = { kind: 'all', key: 'all' };

const CHANGE_WORDS: [SessionChange, string][] = [
  ['new', 'new'],
  ['continued', 'continued'],
  ['returned', 'brought back'],
  ['deleted', 'deleted on purpose'],
  ['offloaded', 'kept in the backup only'],
  ['disappeared', 'disappeared'],
  ['shrank', 'cut short'],
  ['unlisted', 'gone from Desktop’s list'],
];

/** Empty when nothing happened to any session. */
export function describeChanges(...all: ChangeCounts[]): string {
  return CHANGE_WORDS.flatMap(([change, words]) => {
    const count = all.reduce((sum, counts) => sum + (counts[change] ?? 0), 0);
    return count > 0 ? `${formatCount(count)} ${words}` : [];
  }).join(', ');
}

export function describeEntry(entry: DatedEntry): string {
  if (entry.kind === 'loss') return describeChanges(entry.loss.changes);
  const { kind, isFirst, changes } = entry.backup;
  const sessions = plural(changes.new ?? 0, 'session');
  if (kind === 'import') return `Imported ${sessions}`;
  return isFirst
    ? `First backup, ${sessions}`
    : describeChanges(changes) || (entry.foundLoss ? 'What was left' : 'Small changes');
}

/** The newest first. A loss comes before the backup that found it. */
export function entriesOf({ backups, losses }: ComputerTimeline): DatedEntry[] {
  const lossSeqs = new Set(losses.map(({ seq }) => seq));
  const seqOf = (entry: DatedEntry): number => (entry.kind === 'loss' ? entry.loss : entry.backup).seq;
  return [
    ...backups.map(
      (backup): DatedEntry => ({
        kind: 'backup',
        key: backup.id,
        time: backup.time,
        backup,
        foundLoss: lossSeqs.has(backup.seq),
      }),
    ),
    ...losses.map((loss): DatedEntry => ({ kind: 'loss', key: `loss-${loss.seq}`, time: loss.time, loss })),
  ].sort((a, b) => b.time - a.time || seqOf(b) - seqOf(a));
}

/** A day opens its loss, or else its last backup, or else the nearest earlier one, or else the earliest that is kept. */
export function entryForDay(entries: DatedEntry[], day: string): DatedEntry | undefined {
  const backups = entries.filter(({ kind }) => kind === 'backup');
  return [
    entries.find(({ kind, time }) => kind === 'loss' && dayOf(time) === day),
    backups.find(({ time }) => dayOf(time) <= day),
    backups.at(-1),
  ].find(isPresent);
}

/** The backups that are compared with now. A loss takes them all, since the last one before it may have been thinned. */
export const comparedFor = (entry: Entry, madeBy: string | undefined): { backup?: string; computer?: string } => ({
  backup: entry.kind === 'backup' ? entry.backup.id : undefined,
  computer: entry.kind === 'all' ? madeBy : undefined,
});
