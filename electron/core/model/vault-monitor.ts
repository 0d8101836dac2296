import { setTimeout } from 'node:timers/promises';
import { AppError } from '../../../shared/errors';
import { runWithYields } from '../base/event-loop';
import { singleFlight } from '../base/single-flight';
import { JobRunner } from '../base/vault-jobs/runner';
import { readSettings } from '../formats/settings/store';
import { backgroundLooks } from '../formats/vault/chunks';
import { emptyIndexOf, loadKnownIndex } from '../formats/vault/known-index';
import { type VaultLocation, vaultLocation } from '../formats/vault/location';
import { stillHoldInBackground } from '../formats/vault/probes';
import { mayChangeUnseen, probesOf, type VaultIndex } from '../formats/vault/vault-index';
import { currentVaultIndex, rereadVaultIndex } from './current-vault';

/** An online-only file becomes readable with no sign in its folder when the network is back. */
const RETRY_MS = 30_000;
/** Its worker holds a second copy of all that it has read, and looks are rare. */
const IDLE_MS = 500;

/** They leave what they saw in the cache, which is cheaper than sending it between threads. */
export const LOOKING_JOBS = {
  look: (location: VaultLocation): void => void currentVaultIndex(location),
  reread: (location: VaultLocation): void => void rereadVaultIndex(location),
};

const NOT_READ_YET = new AppError(
  'error',
  'The backup folder has not answered yet.',
  'Wait a moment. If it is on a network or in the cloud, check the connection.',
).because('vault_unreachable').problem;

/** Keeps the main thread's index of the vault current, without that thread ever waiting on the vault's disk. */
export class VaultMonitor {
  private readonly runner: JobRunner<typeof LOOKING_JOBS>;
  private readAt: number | undefined;
  private lookingSince: number | undefined;
  private unread: VaultIndex | undefined;
  private writers = 0;

  /** Gives the vault as it is now, and the same object for as long as nothing in it changes. */
  readonly look = singleFlight(async (): Promise<VaultIndex> => {
    const location = this.location();
    this.lookingSince = performance.now();
    try {
      const known = await runWithYields(loadKnownIndex(location));
      return known && (await this.stillHolds(known)) ? known : await this.read('look', location);
    } finally {
      this.lookingSince = undefined;
    }
  });

  constructor(private readonly options: { watch: boolean; workerDir: string; dataDir: string }) {
    this.runner = new JobRunner({ ...options, idleMs: IDLE_MS, emit: () => {}, loadJobs: async () => LOOKING_JOBS });
    if (options.watch) backgroundLooks.set(options.dataDir, this.look);
  }

  /** What was last seen of the vault. */
  async known(): Promise<VaultIndex> {
    const location = this.location();
    const known = await runWithYields(loadKnownIndex(location));
    if (known) return known;
    if (this.unread?.dir !== location.dir) this.unread = { ...emptyIndexOf(location), problem: NOT_READ_YET };
    return this.unread;
  }

  /** Like `look`, but under a window it stops waiting for a slow folder, and the look goes on in the background. */
  async lookFor(patienceMs: number): Promise<void> {
    const waited = performance.now() - (this.lookingSince ?? performance.now());
    const looking = this.look().catch(() => {});
    const impatience = (): Promise<void> => setTimeout(Math.max(0, patienceMs - waited), undefined, { ref: false });
    await (this.options.watch ? Promise.race([looking, impatience()]) : looking);
  }

  /** True while a job of ours changes the vault, after which it is looked at anyway. */
  get isBeingWritten(): boolean {
    return this.writers > 0;
  }

  whileWriting<T>(work: Promise<T>): Promise<T> {
    this.writers++;
    return work.finally(() => this.writers--);
  }

  /** Reads every part afresh, which shows rot that its folders do not. */
  reread(): Promise<VaultIndex> {
    return this.read('reread', this.location());
  }

  close(): Promise<void> {
    if (backgroundLooks.get(this.options.dataDir) === this.look) backgroundLooks.delete(this.options.dataDir);
    return this.runner.close();
  }

  private location(): VaultLocation {
    const { dataDir } = this.options;
    return vaultLocation(dataDir, readSettings(dataDir).settings.backup?.folder);
  }

  private async read(job: keyof typeof LOOKING_JOBS, location: VaultLocation): Promise<VaultIndex> {
    await this.runner.ask(job, location);
    this.readAt = performance.now();
    // There is no cache when our own disk is full.
    return (await runWithYields(loadKnownIndex(location))) ?? currentVaultIndex(location);
  }

  private async stillHolds(index: VaultIndex): Promise<boolean> {
    const { parts, problem } = index;
    const isRetryDue = this.readAt === undefined || performance.now() - this.readAt > RETRY_MS;
    if (isRetryDue && (problem ? problem.reason === 'unreadable' : parts.some(mayChangeUnseen))) return false;
    return stillHoldInBackground(probesOf(index));
  }
}
