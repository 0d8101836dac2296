import { migrationRequestSchema } from '../../../../../shared/migration';
import { runWithYields, yieldToEventLoop } from '../../../base/event-loop';
import { CopyIndex } from '../../../model/library/copy-index';
import { type Copy, copiesIn, signedInProfile } from '../../../model/library/model';
import { gatherFacts } from '../../../planning/migration/facts';
import { planMigration } from '../../../planning/migration/planner';
import { selectForMigration } from '../../../planning/migration/selection';
import type { Claimed } from '../claims';
import type { DiagnosisContext } from '../context';
import type { Detection } from '../detector';

/** Words a finding, given the names of the profile that has the session and of the one that would get it. */
type Describe = (fromName: string, toName: string) => Pick<Detection, 'cause' | 'remedy' | 'mode'>;

/** Asks the migration planner what it would do, so that Recover and Migrate never disagree. */
export async function* pendingMigrations(
  context: DiagnosisContext,
  claimed: Claimed,
  action: 'copy' | 'update',
  describe: Describe,
): AsyncGenerator<Detection> {
  const { library } = context;
  const { to } = context.request;
  if (library.profiles.length < 2 || (!to && !signedInProfile(library))) return;
  const request = migrationRequestSchema.parse({ to, update: action === 'update' });
  const selection = selectForMigration(library, request);
  const { destination } = selection;
  await yieldToEventLoop();
  const atDestination = new CopyIndex(copiesIn([destination]));
  const isWorthComparing = ({ record }: Copy): boolean => {
    const existing = atDestination.copiesOf(record);
    if (action === 'copy') return existing.length === 0;
    return existing.some((copy) => copy.record.lastActivity < record.lastActivity);
  };
  const facts = await gatherFacts(library, selection, isWorthComparing, context.workers);
  const { plan, transferred } = await runWithYields(planMigration(library, selection, request, facts));
  await yieldToEventLoop();

  const isClaimed = (file: string): boolean => claimed.recordFiles.has(file) || claimed.transcriptFiles.has(file);
  yield* plan.groups.flatMap(({ item, steps, archive }, index) => {
    const source = transferred[index]?.row;
    if (!source || item.action !== action) return [];
    if (isClaimed(source.file) || steps.some((step) => isClaimed(step.path))) return [];
    if (action === 'update' && context.isLive(item.id)) return [];
    const fromName = library.profiles.find(({ id }) => id === source.profileId)?.name ?? source.profileKey;
    return {
      id: item.id,
      cliSessionId: source.cliSessionId,
      title: item.title,
      project: item.project,
      lastActivity: item.lastActivity,
      profileId: destination.id,
      ...describe(fromName, destination.name),
      plan: () => ({ steps, archive, action, hazards: item.hazards }),
    };
  });
}
