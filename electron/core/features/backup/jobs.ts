import type { JobRunner } from '../../base/vault-jobs/runner';
import type { Task } from '../../base/vault-jobs/task';
import type { ExportJob } from './archive/export';
import type { ImportJob } from './archive/import';
import { createBackup } from './create';
import { encryptVault } from './encryption';
import { inspectFolder } from './folder-outlook';
import { listBackups } from './listing';
import { pruneVault } from './prune';
import { copyVault, locateChoice } from './relocate';
import { compareWithDisk, planRestore } from './restore/planner';
import { type JobNamingLibrary, withNamedLibrary } from './restore/sent-library';
import { STORAGE_JOBS } from './storage/jobs';
import { findBackupPlace } from './timeline/place';
import { verifyVault } from './verify';

export const BACKUP_JOBS = {
  ...STORAGE_JOBS,
  create: createBackup,
  list: listBackups,
  verify: verifyVault,
  prune: pruneVault,
  locate: locateChoice,
  inspect: inspectFolder,
  copy: copyVault,
  encrypt: encryptVault,
  plan: planRestore,
  compare: async (naming: JobNamingLibrary, task: Task) => {
    const job = withNamedLibrary(naming);
    return job && compareWithDisk(job, task);
  },
  place: findBackupPlace,
  // These two are loaded on demand, because the zip and age libraries are slow to load.
  export: async (job: ExportJob, task: Task) => (await import('./archive/export')).exportArchive(job, task),
  import: async (job: ImportJob, task: Task) => (await import('./archive/import')).importArchive(job, task),
};

export type BackupJobs = typeof BACKUP_JOBS;
export type BackupRunner = JobRunner<BackupJobs>;
