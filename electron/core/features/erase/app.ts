import { refOf } from '../../base/files/read';
import type { EmitEvent, HandlersFor } from '../../base/handlers';
import { repeat } from '../../base/repeat';
import { JobRunner } from '../../base/vault-jobs/runner';
import { erasedDirIn } from '../../formats/erasures/log';
import type { VaultLocation } from '../../formats/vault/location';
import type { ServiceOptions, Services } from '../../services';
import { ERASE_JOBS } from './jobs';
import { EraseService } from './service';

const POLL_MS = 1000;
const RETRY_MS = 30_000;

export interface EraseFeature {
  handlers: HandlersFor<'erase'>;
  /** Never fails: the next backup tries again. */
  afterBackup(location: VaultLocation): Promise<void>;
  close(): Promise<void>;
}

/** `forget` drops what the app holds in memory of these transcripts. */
export async function startErasing(
  services: Services,
  emit: EmitEvent,
  options: ServiceOptions,
  forget: (ids: string[]) => void,
): Promise<EraseFeature> {
  const { dataDir } = services.context;
  const runner = new JobRunner({ ...options, dataDir, emit, loadJobs: async () => ERASE_JOBS });
  const service = new EraseService(services, runner);

  function announceChange(): void {
    forget(service.erasedIds());
    emit('erase.changed', null);
    emit('history.changed', null);
  }

  let stamp = refOf(erasedDirIn(dataDir))?.stamp;
  /** The command line can erase while the app runs. */
  async function followEraseNotes(): Promise<void> {
    const before = stamp;
    stamp = refOf(erasedDirIn(dataDir))?.stamp;
    if (stamp === before) return;
    await services.store.reloadSettings();
    announceChange();
  }

  async function finishInterrupted(): Promise<void> {
    if (await service.finishInterrupted()) announceChange();
  }

  const stopped = new AbortController();
  // A command must not see, copy or back up what is half erased. The window need not wait for that.
  if (!options.watch) await finishInterrupted().catch(() => {});
  const loops = options.watch
    ? [
        repeat(options.viewers.pace(POLL_MS), stopped.signal, followEraseNotes),
        repeat(RETRY_MS, stopped.signal, finishInterrupted),
      ]
    : [];
  return {
    handlers: {
      'erase.preview': ({ sessions }) => service.preview(sessions),
      'erase.run': ({ planId, waits }) => service.run(planId, waits).finally(announceChange),
      'erase.list': () => service.list(),
    },
    afterBackup: (location) => service.eraseLatePrompts(location).catch(() => {}),
    async close() {
      stopped.abort();
      await Promise.all([runner.close(), ...loops]);
    },
  };
}
