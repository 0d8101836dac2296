import path from 'node:path';
import pLimit from 'p-limit';
import type { BackupProgress, BackupTask } from '../../../../shared/backup';
import { AppError } from '../../../../shared/errors';
import type { EmitEvent } from '../handlers';
import { WorkerClient } from '../worker-calls';
import { type JobRequest, type JobTable, type RunJob, runJob, type VaultWorkerApi } from './jobs';
import { Task } from './task';

const PROGRESS_MS = 150;
/** An idle worker is stopped, since it holds all of the vault's lists and the next backup is an hour away. */
const IDLE_MS = 20_000;

interface RunnerOptions<Jobs> {
  /** True under a window, whose thread must stay free. A one-off command runs its jobs directly. */
  watch: boolean;
  workerDir: string;
  dataDir: string;
  emit: EmitEvent;
  idleMs?: number;
  /** Gives the jobs to a one-off command. The vault worker has the same table. */
  loadJobs(): Promise<Jobs>;
}

/** Runs one feature's vault jobs. */
export class JobRunner<Jobs extends JobTable> {
  private readonly queue = pLimit(1);
  private readonly running = new Map<Promise<unknown>, Task>();
  private worker: WorkerClient<VaultWorkerApi> | undefined;
  private current: { name: BackupTask; task: Task } | null = null;
  private idleTimer: NodeJS.Timeout | undefined;
  private isClosed = false;

  constructor(private readonly options: RunnerOptions<Jobs>) {}

  get progress(): BackupProgress | null {
    return this.current && { task: this.current.name, fraction: this.current.task.fraction };
  }

  /** Runs a job at once and shows no progress. It must only read, or its caller must hold the vault's lock. */
  readonly ask: RunJob<Jobs> = (name, input) => this.start(name, input, new Task()) as never;

  /** Runs `work` after all that was performed before it, with progress and a way to cancel. */
  perform<T>(name: BackupTask, work: (run: RunJob<Jobs>) => Promise<T>): Promise<T> {
    const { emit } = this.options;
    return this.queue(async () => {
      const task = new Task();
      this.current = { name, task };
      const report = (): void => emit('backup.progress', { task: name, fraction: task.fraction });
      const timer = setInterval(report, PROGRESS_MS);
      report();
      try {
        return await work((job, input) => this.start(job, input, task) as never);
      } finally {
        clearInterval(timer);
        this.current = null;
        emit('backup.changed', null);
      }
    });
  }

  cancel(): void {
    this.current?.task.cancel();
  }

  /** Gives an idle worker's memory back now, when another thread is about to need as much. */
  async rest(): Promise<void> {
    if (this.running.size === 0) await this.stopWorker();
  }

  async close(): Promise<void> {
    this.isClosed = true;
    for (const task of this.running.values()) task.cancel();
    const queueDrained = this.queue(() => {});
    await Promise.allSettled([queueDrained, ...this.running.keys()]);
    clearTimeout(this.idleTimer);
    await this.stopWorker();
  }

  private async start(name: string, input: unknown, task: Task): Promise<unknown> {
    if (this.isClosed) throw new AppError('error', 'The app is closing.', 'Start it again.');
    clearTimeout(this.idleTimer);
    const result = this.dispatch({ name, input, memory: task.memory });
    this.running.set(result, task);
    try {
      return await result;
    } finally {
      this.running.delete(result);
      if (this.running.size === 0)
        this.idleTimer = setTimeout(() => void this.stopWorker(), this.options.idleMs ?? IDLE_MS).unref();
    }
  }

  private async dispatch(request: JobRequest): Promise<unknown> {
    const { watch, workerDir, dataDir, loadJobs } = this.options;
    if (!watch) return runJob(await loadJobs(), request);
    this.worker ??= new WorkerClient<VaultWorkerApi>(path.join(workerDir, 'vault-worker.js'), dataDir, () => {});
    return this.worker.call('runJob', request);
  }

  /** The client is dropped first, so that a job which arrives meanwhile gets a new worker and not the ending one. */
  private async stopWorker(): Promise<void> {
    const { worker } = this;
    this.worker = undefined;
    await worker?.stop();
  }
}
