import type { Receipt } from '../../../../../shared/changes';
import { unique } from '../../../../../shared/collections';
import { AppError } from '../../../../../shared/errors';
import type { OffloadPreview, OffloadRequest } from '../../../../../shared/storage';
import { runWithYields } from '../../../base/event-loop';
import type { HandlersFor } from '../../../base/handlers';
import { reviewItemOf } from '../../../changes/plan';
import type { PlannedChange, Planner } from '../../../changes/service';
import { requireSettings, updateSettings } from '../../../formats/settings/store';
import type { ListedSession } from '../../../model/library/session-views';
import type { Services } from '../../../services';
import type { BackupService } from '../service';
import { Offloader } from './offloader';
import { Ownership } from './ownership';
import { type OffloadChoice, type OffloadPlan, planOffload, requireAllRecordsKnown } from './planner';
import { reportStorage } from './report';

const DAY_MS = 86_400_000;

type PlannedOffload = OffloadPlan & PlannedChange & Pick<OffloadPreview, 'folder' | 'needsPassphrase'>;

const previewOf = (
  planId: string,
  { plan, skipped, bytes, folder, needsPassphrase }: PlannedOffload,
): OffloadPreview => ({
  planId,
  items: plan.groups.map(reviewItemOf),
  hazards: [],
  skipped,
  bytes,
  folder,
  needsPassphrase,
});

/** This computer keeps the key, so without being asked a user would not notice that they have lost the passphrase. */
const passphraseNeeded = (): AppError =>
  new AppError(
    'invalid_input',
    'The backups are encrypted, and will be the only copy.',
    'Enter their passphrase, to be sure that you have it.',
  ).because('needs_passphrase');

const bringsBackSessions = ({ kind, subject, items }: Receipt): boolean =>
  kind === 'undo' ? subject === 'offload' : items.some(({ action }) => action === 'restore');

export function storageHandlers(services: Services, backups: BackupService): HandlersFor<'storage'> {
  const { context, changes, sessions, activity } = services;
  const offloader = new Offloader(services, backups);
  changes.followers.push(async (receipt) => {
    if (bringsBackSessions(receipt)) await offloader.unmarkReturned();
    else if (receipt.kind === 'undo') await offloader.markAgainAfter(receipt);
  });

  async function choose(request: OffloadRequest, all: ListedSession[]): Promise<OffloadChoice> {
    const { sessions: names, olderThanDays, includeStarred } = request;
    if (names.length === 0 && olderThanDays === undefined) {
      const remedy = 'Choose sessions, or a time for which they have not been used.';
      throw new AppError('invalid_input', 'No sessions were chosen.', remedy).because('nothing_chosen');
    }
    const now = context.now();
    const usedUntil = olderThanDays === undefined ? Infinity : now - olderThanDays * DAY_MS;
    const unused = all.filter(({ view }) => view.transcript === 'found' && view.lastActivity <= usedUntil);
    return {
      sessions: names.length > 0 ? unique(await sessions.findAll(names)) : unused,
      includedStarred: new Set((await sessions.findAll(includeStarred)).map(({ view }) => view.id)),
      usedUntil,
      now,
    };
  }

  const plannerFor =
    (request: OffloadRequest): Planner<PlannedOffload> =>
    async (library) => {
      const location = backups.location();
      requireAllRecordsKnown(library);
      const all = await sessions.all();
      const running = await activity.check();
      if (running.liveProblem) throw AppError.from(running.liveProblem);
      const ownership = new Ownership(all, running);
      const choice = await choose(request, all);
      const keys = choice.sessions.flatMap((session) => ownership.ownKeysOf(session));
      const found = await backups.runner.ask('surveyOffload', { location, places: backups.places(), keys });
      const planned = await runWithYields(planOffload(library, choice, ownership, found));
      const { shownPassphrase } = requireSettings(context.dataDir).backup ?? {};
      const needsPassphrase = found.passphraseMark !== null && found.passphraseMark !== shownPassphrase;
      return {
        ...planned,
        folder: location.dir,
        needsPassphrase,
        carryOut(plan, controls) {
          if (needsPassphrase) throw passphraseNeeded();
          const marks = plan.groups.flatMap(({ item }) => planned.marks.get(item.id) ?? []);
          return offloader.carryOut(location, plan, marks, controls);
        },
      };
    };

  return {
    'storage.report': async () => {
      const [all, sizes] = await Promise.all([sessions.all(), backups.runner.ask('measureSessions', backups.places())]);
      return runWithYields(reportStorage(all, new Ownership(all, activity.latest ?? (await activity.check())), sizes));
    },
    'storage.previewOffload': async (request) => {
      const { planId, planned } = await changes.offer(plannerFor(request));
      return previewOf(planId, planned);
    },
    'storage.confirmPassphrase': async ({ passphrase }) => {
      const shownPassphrase = await backups.runner.ask('checkPassphrase', { location: backups.location(), passphrase });
      if (shownPassphrase !== null)
        await updateSettings(context.dataDir, (all) =>
          Object.assign(all, { backup: { ...all.backup, shownPassphrase } }),
        );
      return null;
    },
    'storage.offload': async (request) => {
      const { planId, planned, receipt } = await changes.run(plannerFor(request));
      return { preview: previewOf(planId, planned), receipt };
    },
  };
}
