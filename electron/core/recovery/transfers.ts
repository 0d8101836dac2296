import { transferRequestSchema } from '../../../shared/transfer';
import { breathe, withBreaths } from '../files/breathe';
import { CopyIndex } from '../library/copy-index';
import { type Copy, copiesIn, signedInProfile } from '../library/model';
import { gatherFacts } from '../migration/facts';
import { planningTransfer } from '../migration/planner';
import { select } from '../migration/selection';
import type { Found } from './kind';
import type { Scene } from './scene';

type Transfer = Omit<Found, 'cause' | 'remedy' | 'mode'> & Record<'from' | 'to', string>;

/** What a transfer would copy or update, so that Recover and Migrate never disagree. */
export async function transfersIn(scene: Scene, action: 'copy' | 'update'): Promise<Transfer[]> {
  const { library, request, explained } = scene;
  const to = action === 'copy' ? request.to : undefined;
  if (library.profiles.length < 2 || (!to && !signedInProfile(library))) return [];
  const transfer = transferRequestSchema.parse({ to, update: action === 'update' });
  const selection = select(library, transfer);
  const { destination } = selection;
  await breathe();
  const here = new CopyIndex(copiesIn([destination]));
  const isWorthComparing = ({ record }: Copy): boolean =>
    action === 'update'
      ? here.copiesOf(record).some((theirs) => theirs.record.lastActivity < record.lastActivity)
      : here.copiesOf(record).length === 0;
  const facts = await gatherFacts(library, selection, isWorthComparing);
  const { plan, transferred } = await withBreaths(planningTransfer(library, selection, transfer, facts));
  await breathe();
  return plan.groups.flatMap(({ item, steps, archive }, index) => {
    const row = transferred[index]?.row;
    const isExplained = explained.has(row?.file ?? '') || steps.some((step) => explained.has(step.path));
    if (!row || item.action !== action || isExplained || (action === 'update' && scene.isLive(item.id))) return [];
    const { id, title, project, lastActivity, hazards } = item;
    return {
      ...{
        id,
        title,
        project,
        lastActivity,
        cliSessionId: row.cliSessionId,
        profileId: destination.id,
        to: destination.name,
      },
      from: library.profiles.find((profile) => profile.id === row.profileId)?.name ?? row.profileKey,
      plan: () => ({ steps, archive, action, hazards }),
    };
  });
}
