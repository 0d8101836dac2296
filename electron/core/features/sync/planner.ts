import type { Rule, RuleSkip } from '../../../../shared/accounts';
import { AppError } from '../../../../shared/errors';
import type { RecordRow } from '../../../../shared/library';
import type { LiveSession } from '../../../../shared/live';
import { migrationRequestSchema } from '../../../../shared/migration';
import { skipKindOf } from '../../../../shared/skips';
import { isTimeToYield, runWithYields, yieldToEventLoop } from '../../base/event-loop';
import type { Group, Plan } from '../../changes/plan';
import type { DesktopRecord } from '../../formats/desktop/record';
import type { Workers } from '../../model/index/workers';
import { CopyIndex } from '../../model/library/copy-index';
import { type Copy, copiesIn, type Library, newestFirst, type Profile, rowOf } from '../../model/library/model';
import { gatherFacts, type MigrationFacts } from '../../planning/migration/facts';
import { planMigration } from '../../planning/migration/planner';
import { chooseDestination, type MigrationSelection } from '../../planning/migration/selection';
import { requireListable } from '../../planning/records';
import { type SyncContext, SyncGuards } from './guards';
import { nameOf } from './profiles';

const UPDATING = migrationRequestSchema.parse({ update: true });

/** The source's copy and the destination's record each have work that the other lacks. */
export interface Conflict {
  copy: Copy;
  existing: DesktopRecord;
}

export interface RulePlan {
  plan: Plan;
  destination: Profile;
  facts: MigrationFacts;
  /** The source record of each item in the plan, by item id. */
  rows: Record<string, RecordRow>;
  skipped: RuleSkip[];
  conflicts: Conflict[];
}

function endsOf(library: Library, { from, to }: Rule): Pick<MigrationSelection, 'sources' | 'destination'> {
  const absent = [from, to].find((end) => !library.profiles.some(({ key }) => key === end));
  if (absent) {
    const remedy = 'Sign in to it in Claude Desktop, connect its disk, or turn Auto-sync off.';
    throw new AppError(
      'not_found',
      'One of the two accounts is not on this computer at the moment.',
      remedy,
      `Account ${absent}`,
    );
  }
  const destination = chooseDestination(library, { to, create: false });
  requireListable(destination);
  return { destination, sources: library.profiles.filter(({ key }) => key === from) };
}

/** Rules run at every change, so two transcripts of one size are left alone rather than read whole. */
const mayDiffer = ({ transcripts }: Library, { record }: Copy): boolean =>
  record.transcriptIds.some((id) => new Set(transcripts.get(id)?.map(({ size }) => size)).size > 1);

/** After "keep both", the destination has this version in a row of its own. */
const isListedBeside = (destination: Profile, { copy: { record }, existing }: Conflict): boolean =>
  [...destination.folder.records.values()].some(
    (other) => other !== existing && record.transcriptIds.every((id) => other.transcriptIds.includes(id)),
  );

const usesLiveTranscript = ({ steps }: Group, live: LiveSession[]): boolean =>
  steps.some(({ transcriptId }) => live.some(({ sessionId }) => sessionId === transcriptId));

/** Plans a migration with `update`, of the sessions that nothing guards back. It creates and replaces, and never removes. */
export async function planRule(
  context: SyncContext,
  rule: Rule,
  live: LiveSession[],
  workers: Workers,
): Promise<RulePlan> {
  const { library } = context;
  const { sources, destination } = endsOf(library, rule);
  // The guards index every record at once, which in a large library is a long step by itself.
  await yieldToEventLoop();
  const guards = new SyncGuards(context, rule, destination);
  await yieldToEventLoop();
  const skipped: RuleSkip[] = [];
  const candidates: Copy[] = [];
  for (const copy of copiesIn(sources).sort(newestFirst)) {
    const reason = guards.reasonFor(copy);
    if (reason) skipped.push({ row: rowOf(copy), reason });
    else candidates.push(copy);
    if (isTimeToYield()) await yieldToEventLoop();
  }
  const selection: MigrationSelection = { destination, sources, candidates, excluded: new Set(), undelete: new Set() };
  const facts = await gatherFacts(library, selection, (copy) => mayDiffer(library, copy), workers);
  // A newer copy in a third profile is no reason to wait: no rule may ever bring that one.
  const onlyTheEnds = { ...library, profiles: [...sources, destination] };
  const migration = await runWithYields(planMigration(onlyTheEnds, selection, UPDATING, facts));

  const byFile = new Map(candidates.map((copy) => [copy.record.file.path, copy]));
  const inDestination = new CopyIndex(copiesIn([destination]));
  const conflicts: Conflict[] = [];
  for (const { row, skip } of migration.skipped) {
    const reason = skipKindOf(skip);
    const copy = byFile.get(row.file) as Copy;
    const existing = reason === 'conflict' ? inDestination.copiesOf(copy.record)[0]?.record : undefined;
    const isUnresolved =
      existing &&
      !isListedBeside(destination, { copy, existing }) &&
      !conflicts.some((one) => one.existing === existing);
    if (isUnresolved) conflicts.push({ copy, existing });
    skipped.push({ row, reason: existing && !isUnresolved ? 'current' : reason });
    if (isTimeToYield()) await yieldToEventLoop();
  }
  const rows = Object.fromEntries(migration.transferred.map(({ itemId, row }) => [itemId, row]));
  const groups = migration.plan.groups.filter((group) => {
    const isInUse = usesLiveTranscript(group, live);
    if (isInUse) skipped.push({ row: rows[group.item.id] as RecordRow, reason: 'in_use' });
    return !isInUse;
  });
  const plan = { ...migration.plan, groups, rule: { from: rule.from, fromName: nameOf(library, rule.from) } };
  return { plan, destination, facts, rows, skipped, conflicts };
}
