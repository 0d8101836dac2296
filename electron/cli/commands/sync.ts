import { type ExclusionView, leftBehindBy, type RuleRun, type RuleSkip } from '../../../shared/accounts';
import { isPresent } from '../../../shared/collections';
import { AppError } from '../../../shared/errors';
import { plural, titleOf } from '../../../shared/words';
import type { CommandContext } from '../command-context';
import { requireComplete, shortId, toRow } from '../rows';

/** A skip that the `transfer` command also has is printed under the same name. */
const PRINTED_REASONS: Partial<Record<RuleSkip['reason'], string>> = {
  kept_out: 'excluded',
  deleted: 'deleted_in_destination',
  worktree_gone: 'worktree_missing',
  folder_gone: 'worktree_missing',
  newer_copy: 'newer_copy_exists',
  damaged_there: 'already_in_destination',
};

export const skippedRows = (skipped: RuleSkip[]): Record<string, unknown>[] =>
  skipped
    .filter(({ reason }) => reason !== 'current')
    .map(({ row, reason }) => ({ ...toRow(row), reason: PRINTED_REASONS[reason] ?? reason }));

export const vanishedWarnings = (exclusions: ExclusionView[]): string[] =>
  exclusions.flatMap(({ missingFolders, profileName }) =>
    missingFolders.map(
      (folder) =>
        `The excluded folder ${folder} is missing, so rules copy no new project to ${profileName}. Answer with "claude-sessions rules moved DIR NEW-DIR" or "claude-sessions rules gone DIR".`,
    ),
  );

function linesOf(run: RuleRun, dryRun: boolean): string[] {
  const { fromName, toName, copied, updated, waiting, conflicts, problem, receipt } = run;
  const leftBehind = leftBehindBy(run);
  const parts = [
    copied.length > 0 && `${dryRun ? 'would copy' : 'copied'} ${plural(copied.length, 'session')}`,
    updated.length > 0 && `${dryRun ? 'would update' : 'updated'} ${plural(updated.length, 'session')}`,
    waiting.length > 0 && `${plural(waiting.length, 'update waits', 'updates wait')} until Claude Desktop has quit`,
    conflicts.length > 0 && plural(conflicts.length, 'conflict'),
    leftBehind.length > 0 && `not copied: ${leftBehind.join(', ')}`,
    problem?.message,
  ].filter(isPresent);
  return [
    `${fromName} → ${toName}: ${parts.join(', ') || 'up to date'}${receipt ? ` (receipt ${receipt.id})` : ''}`,
    ...conflicts.map(
      (row) =>
        `  ${titleOf(row)} was continued in both. To keep both: claude-sessions sync --keep-both ${shortId(row.id)}`,
    ),
  ];
}

interface KeptBoth {
  id: string;
  title: string | null;
  profile: string;
  receipt: string | null;
}

export async function printRuns(
  { call, output }: CommandContext,
  runs: RuleRun[],
  { dryRun, warnings: given = [], keptBoth = [] }: { dryRun: boolean; warnings?: string[]; keptBoth?: KeptBoth[] },
): Promise<void> {
  const warnings = [...given, ...vanishedWarnings(await call('exclusion.list'))];
  const problem = runs.find((run) => run.problem)?.problem;
  const data = {
    status: problem ? 'partial' : 'ok',
    dryRun,
    receipt:
      [...keptBoth.map((kept) => kept.receipt), ...runs.map((run) => run.receipt?.id)].findLast(isPresent) ?? null,
    rules: runs.map((run) => ({
      from: run.from,
      to: run.to,
      receipt: run.receipt?.id ?? null,
      copied: run.copied.map(toRow),
      updated: run.updated.map(toRow),
      waiting: run.waiting.map(toRow),
      conflicts: run.conflicts.map(toRow),
      skipped: skippedRows(run.skipped),
      problem: run.problem,
    })),
    keptBoth,
    warnings,
    appRunning: (await call('activity.get')).desktop !== 'stopped',
  };
  await output.result(data, () => [
    ...keptBoth.map((kept) => `${dryRun ? 'Would keep' : 'Kept'} both versions of ${titleOf(kept)}.`),
    ...runs.flatMap((run) => linesOf(run, dryRun)),
    ...(runs.length === 0 ? ['There are no rules. "claude-sessions rules add" makes one.'] : []),
    ...warnings,
  ]);
  if (problem) throw AppError.from({ ...problem, code: 'error' });
}

/**
 * Settles a conflict under the first rule that reports it. A rule in the other direction then finds nothing to settle.
 */
async function keepBoth({ call }: CommandContext, name: string, dryRun: boolean): Promise<KeptBoth[]> {
  for (const { from, to, conflicts } of await call('rule.list')) {
    const request = { from, to, sessions: [name] };
    const [item, ...more] = conflicts.length > 0 ? (await call('rule.previewKeepBoth', request)).items : [];
    if (more.length > 0)
      throw new AppError('invalid_input', `"${name}" matches several conflicts.`, 'Give more of the id.');
    if (!item) continue;
    const receipt = dryRun ? null : (await call('rule.keepBoth', request)).receipt;
    requireComplete(receipt);
    return [{ id: item.id, title: item.title, profile: to, receipt: receipt?.id ?? null }];
  }
  throw new AppError(
    'not_found',
    `No conflict matches "${name}".`,
    'Run "claude-sessions sync --dry-run" to see them.',
  );
}

export async function sync(cli: CommandContext, flags: { keepBoth?: string[]; dryRun?: boolean }): Promise<void> {
  const { dryRun = false } = flags;
  const keptBoth: KeptBoth[] = [];
  for (const name of flags.keepBoth ?? []) keptBoth.push(...(await keepBoth(cli, name, dryRun)));
  await printRuns(cli, await cli.call('rule.run', { dryRun }), { dryRun, keptBoth });
}
