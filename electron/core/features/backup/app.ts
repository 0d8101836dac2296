import type { RestoreRequest } from '../../../../shared/backup';
import type { EmitEvent, HandlersFor } from '../../base/handlers';
import { repeat } from '../../base/repeat';
import type { Planner } from '../../changes/service';
import { BackupSafety } from '../../model/library/backup-safety';
import type { Library } from '../../model/library/model';
import type { ServiceOptions, Services } from '../../services';
import { archiveHandlers } from './archive/app';
import { countProtected } from './protection';
import { restoreHandlers } from './restore/app';
import { type AfterBackup, BackupService } from './service';
import { storageHandlers } from './storage/app';
import { timelineHandlers } from './timeline/app';
import { vaultPoll } from './vault-poll';

const POLL_MS = 1000;

export interface BackupFeature {
  handlers: HandlersFor<'backup' | 'restore' | 'storage'>;
  planRestore(request: RestoreRequest): Planner;
  close(): Promise<void>;
}

export function startBackups(
  services: Services,
  emit: EmitEvent,
  options: ServiceOptions,
  afterBackup: AfterBackup,
): BackupFeature {
  const backups = new BackupService(services, emit, options, afterBackup);
  const { runner } = backups;
  const safetyIn = (library: Library): BackupSafety => new BackupSafety(backups.location(), library, services.workers);

  const { planRestore, ...restoring } = restoreHandlers(services, runner, () => backups.location());

  const handlers: BackupFeature['handlers'] = {
    ...restoring,
    ...archiveHandlers(services, backups),
    ...storageHandlers(services, backups),
    ...timelineHandlers(services, backups),
    'backup.status': () => backups.status(),
    'backup.history': () => runner.ask('list', { location: backups.location() }),
    'backup.protection': async () => {
      await services.store.withVaultAsItIs();
      const { library, sessions } = await services.sessions.withLibrary();
      return countProtected(safetyIn(library), sessions);
    },
    'backup.safety': async ({ session }) => {
      const library = await services.store.withVaultAsItIs();
      const listed = await services.sessions.find(session);
      return safetyIn(library).ofSession(listed);
    },
    'backup.create': ({ dryRun }) => backups.create(dryRun),
    'backup.verify': () => backups.verify(),
    'backup.acceptDamage': ({ dryRun }) => backups.acceptDamage(dryRun),
    'backup.prune': (request) => backups.prune(request),
    'backup.cancel': () => {
      runner.cancel();
      return null;
    },
    'backup.setAutomatic': async ({ automatic }) => {
      await backups.saveSettings({ automatic });
      return null;
    },
    'backup.inspectFolder': ({ path }) => backups.inspectFolder(path),
    'backup.setFolder': ({ path, passphrase, encrypt }) => backups.setFolder(path, passphrase, encrypt),
    'backup.suggestsEncryption': () => backups.suggestsEncryption(),
    'backup.keepPlain': async () => {
      await backups.saveSettings({ keptPlain: backups.location().dir });
      return null;
    },
    'backup.encrypt': ({ passphrase }) => backups.encrypt(passphrase),
  };

  const stopped = new AbortController();
  const loops = options.watch
    ? [
        repeat(options.viewers.pace(POLL_MS), stopped.signal, () => backups.backUpIfDue()),
        repeat(options.viewers.pace(POLL_MS), stopped.signal, vaultPoll(services, backups, emit)),
      ]
    : [];
  return {
    handlers,
    planRestore,
    async close() {
      stopped.abort();
      await Promise.all([runner.close(), ...loops]);
    },
  };
}
