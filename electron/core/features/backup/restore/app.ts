import { type RestorePreview, type RestoreRequest, restoreRequestSchema } from '../../../../../shared/backup';
import type { Handlers, HandlersFor } from '../../../base/handlers';
import { expandPath, expandRecordedPath } from '../../../base/platform/system';
import { reviewItemOf } from '../../../changes/plan';
import type { PlannedChange, Planner } from '../../../changes/service';
import { withdrawnRecords } from '../../../changes/withdrawn';
import { readSettings } from '../../../formats/settings/store';
import type { VaultLocation } from '../../../formats/vault/location';
import type { Library } from '../../../model/library/model';
import { describeHazards } from '../../../planning/migration/notes';
import { chooseDestination } from '../../../planning/migration/selection';
import type { Services } from '../../../services';
import type { BackupRunner } from '../jobs';
import type { RestoreJob } from './context';
import type { RestorePlan } from './planner';
import { rememberFolders } from './remembered-folders';
import { askNamingLibrary } from './sent-library';

export function restoreHandlers(
  { context, store, changes }: Services,
  runner: BackupRunner,
  location: () => VaultLocation,
): HandlersFor<'restore'> & Pick<Handlers, 'backup.compare'> & { planRestore(request: RestoreRequest): Planner } {
  async function jobFor(typed: RestoreRequest, fullLibrary: Library): Promise<RestoreJob> {
    const { vault: _vault, ...library } = fullLibrary;
    const { nicknames, labels, computers } = readSettings(context.dataDir).settings;
    const folders = typed.folders.map(({ from, to }) => ({
      from: expandRecordedPath(context, from),
      to: expandPath(context, to),
    }));
    const labelled = Object.entries(labels).flatMap(([key, { organization, email }]) => {
      const name = organization ?? email;
      return name ? [[key, name]] : [];
    });
    return {
      location: location(),
      library,
      platform: context.platform,
      homeDir: context.homeDir,
      request: { ...typed, folders },
      destination: typed.to === undefined ? null : chooseDestination(fullLibrary, typed),
      withdrawn: withdrawnRecords(await changes.ledger.read()),
      names: { ...Object.fromEntries(labelled), ...nicknames },
      rememberedFolders: computers?.folders ?? {},
    };
  }

  type PlanWithHazards = RestorePlan & Pick<RestorePreview, 'hazards' | 'accountNames'> & PlannedChange;

  const plannerFor =
    (request: RestoreRequest): Planner<PlanWithHazards> =>
    async (library) => {
      const job = await jobFor(request, library);
      const planned = await runner.ask('plan', job);
      const ids = new Set(planned.plan.groups.flatMap(({ item }) => item.hazards));
      const hazards = job.destination ? describeHazards(ids, job.destination) : [];
      const followUp: PlannedChange['followUp'] = async ({ counts }) => {
        // The sessions are back either way. If this fails, the next restore asks for the folders again.
        if (counts.done > 0) await rememberFolders(context.dataDir, planned.foldersToRemember).catch(() => {});
        return null;
      };
      return { ...planned, hazards, accountNames: job.names, movedFolders: job.request.folders, followUp };
    };

  const previewOf = (
    planId: string,
    { plan, movedFolders: _moved, foldersToRemember: _folders, followUp: _followUp, ...rest }: PlanWithHazards,
  ): RestorePreview => ({
    planId,
    items: plan.groups.map(reviewItemOf),
    ...rest,
  });

  return {
    planRestore: plannerFor,
    'backup.compare': async (request) => {
      const library = await store.current();
      const job = await jobFor(restoreRequestSchema.parse(request), library);
      return askNamingLibrary(library, job, (naming) => runner.ask('compare', naming));
    },
    'restore.preview': async (request) => {
      const { planId, planned } = await changes.offer(plannerFor(request));
      return previewOf(planId, planned);
    },
    'restore.run': async (request) => {
      const { planId, planned, receipt } = await changes.run(plannerFor(request));
      return { preview: previewOf(planId, planned), receipt };
    },
  };
}
