import type { BackupSummary } from '../../../shared/backup';
import { formatBytes } from '../../../shared/backup-words';
import { AppError } from '../../../shared/errors';
import { formatCount, isoTime, plural, titleOf } from '../../../shared/words';
import type { CommandContext } from '../command-context';
import { shortId, shortTime } from '../rows';

export async function create(
  { call, output }: CommandContext,
  { dryRun = false }: { dryRun?: boolean },
): Promise<void> {
  const result = await call('backup.create', { dryRun });
  const { id, unchanged, files, changedFiles, addedBytes, healed, problems } = result;
  const made = dryRun
    ? `Would back up ${plural(changedFiles, 'new or changed file')} of ${formatCount(files)}.`
    : `Made backup ${id}: ${plural(changedFiles, 'new or changed file')} of ${formatCount(files)}, ${formatBytes(addedBytes)} added.`;
  await output.result({ status: problems.length === 0 ? 'ok' : 'partial', dryRun, ...result, receipt: null }, () => [
    unchanged ? `Nothing has changed since backup ${id}.` : made,
    ...(healed > 0 ? [`Fixed ${plural(healed, 'damaged file')} in the backups.`] : []),
  ]);
  const [firstProblem] = problems;
  if (firstProblem)
    throw AppError.from({
      ...firstProblem,
      detail: `Everything but ${plural(problems.length, 'file or folder', 'files or folders')} is backed up.`,
    });
}

function originOf(kind: BackupSummary['kind'], isFromHere: boolean): string {
  if (kind === 'import') return 'imported';
  return isFromHere ? '' : 'another computer';
}

export async function list({ call, output }: CommandContext): Promise<void> {
  const { backups, problems } = await call('backup.history');
  const newestFirst = backups.toReversed();
  await output.result(
    newestFirst.map(({ isFromHere, ...backup }) => ({
      ...backup,
      time: isoTime(backup.time),
      thisComputer: isFromHere,
    })),
    (table) => {
      const rows = newestFirst.map(({ id, time, changed, files, bytes, kind, isFromHere }) => [
        id,
        shortTime(time),
        formatCount(changed),
        formatCount(files),
        formatBytes(bytes),
        originOf(kind, isFromHere),
      ]);
      return rows.length === 0
        ? ['No backups yet.']
        : table(['BACKUP', 'TIME (UTC)', 'SESSIONS CHANGED', 'FILES', 'SIZE', ''], rows);
    },
  );
  for (const { message, remediation } of problems) output.notice(`${message} ${remediation}`);
}

export async function verify({ call, output }: CommandContext): Promise<void> {
  const result = await call('backup.verify');
  const { backups, bytes, damaged, sessions, otherFiles, problems } = result;
  const isSound = damaged.length + problems.length === 0;
  const isDamaged = damaged.length > 0 || problems.some(({ reason }) => reason !== 'unreadable');
  const [status, verdict] = isDamaged ? ['damaged', 'The damage affects:'] : ['partial', 'Not all could be checked:'];
  await output.result({ status: isSound ? 'ok' : status, ...result }, () => [
    `Read ${plural(backups, 'backup')}, ${formatBytes(bytes)}. ${isSound ? 'All is intact.' : verdict}`,
    ...sessions.map((session) => `  ${shortId(session.id)}  ${titleOf(session)}`),
    ...[...otherFiles, ...problems.map(({ message }) => message)].map((text) => `  ${text}`),
  ]);
  if (isSound) return;
  if (damaged.length === 0 && problems[0]) throw AppError.from(problems[0]);
  throw new AppError(
    'error',
    `The backups have ${plural(damaged.length, 'damaged or missing file')}, affecting ${plural(sessions.length, 'session')}.`,
    'Run "claude-sessions backup create": it fixes whatever Claude’s folders still have.',
    sessions
      .slice(0, 20)
      .map(({ id }) => id)
      .join(', '),
  );
}

export async function prune(
  { call, output }: CommandContext,
  { keep, dryRun = false }: { keep?: number; dryRun?: boolean },
): Promise<void> {
  const result = await call('backup.prune', { keep, dryRun });
  const { removed, kept, freedBytes } = result;
  await output.result({ status: 'ok', dryRun, ...result, receipt: null }, () => [
    `${dryRun ? 'Would remove' : 'Removed'} ${plural(removed.length, 'backup')} and ${formatBytes(freedBytes)}, leaving ${formatCount(kept)}. No session is lost.`,
  ]);
}

export async function acceptDamage(
  { call, output }: CommandContext,
  { dryRun = false }: { dryRun?: boolean },
): Promise<void> {
  const { accepted } = await call('backup.acceptDamage', { dryRun });
  const files = plural(accepted.length, 'file');
  const outcome = dryRun
    ? `Would back up, and then accept what is left of the damage in ${files}.`
    : `Accepted the damage in ${files}. Nothing was removed.`;
  await output.result({ status: 'ok', dryRun, accepted, receipt: null }, () =>
    accepted.length === 0
      ? ['There is no known damage left to accept.']
      : [outcome, ...accepted.map((file) => `  ${file}`)],
  );
}
