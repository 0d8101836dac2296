import type {
  BackupResult,
  BackupStatus,
  FolderChange,
  FolderOutlook,
  PruneResult,
  VerifyResult,
} from '../../../../shared/backup';
import { unique } from '../../../../shared/collections';
import type { EmitEvent } from '../../base/handlers';
import { expandPath } from '../../base/platform/system';
import { JobRunner } from '../../base/vault-jobs/runner';
import { findPlaces, type Places } from '../../formats/desktop/roots';
import { readSettings, requireSettings, type Settings, updateSettings } from '../../formats/settings/store';
import { readVaultState } from '../../formats/vault/installation';
import { type VaultLocation, vaultLocation } from '../../formats/vault/location';
import { readThisComputer, type ThisComputer } from '../../formats/vault/this-computer';
import { replacedInstallations } from '../../model/library/computers';
import type { ServiceOptions, Services } from '../../services';
import { encryptionOf } from './encryption';
import type { BackupRunner } from './jobs';
import { knownDamageIn } from './known-damage';
import type { FolderChoice } from './relocate';
import { Schedule } from './schedule';
import { isExposed } from './timeline/place';

const STATUS_PATIENCE_MS = 10_000;
const VERIFY_EVERY_MS = 7 * 86_400_000;

export type AfterBackup = (location: VaultLocation) => Promise<void>;

/** The main thread's side of backups: it gathers each job's input, and runs the automatic ones. */
export class BackupService {
  readonly runner: BackupRunner;
  /** A status has named a problem, and its end has not been announced since. */
  hasReportedProblem = false;
  private readonly dataDir: string;
  private readonly schedule: Schedule;

  constructor(
    private readonly services: Services,
    private readonly emit: EmitEvent,
    private readonly options: ServiceOptions,
    private readonly afterBackup: AfterBackup,
  ) {
    this.dataDir = services.context.dataDir;
    this.schedule = new Schedule(services.context.now);
    this.runner = new JobRunner({
      ...options,
      dataDir: this.dataDir,
      emit,
      loadJobs: async () => (await import('./jobs')).BACKUP_JOBS,
    });
  }

  /** Throws when the settings cannot be read, since the default would start a second vault. */
  location(): VaultLocation {
    return vaultLocation(this.dataDir, requireSettings(this.dataDir).backup?.folder);
  }

  /** Throws when the settings cannot be read, since the default would leave out the folders that the user added. */
  places(): Places {
    return findPlaces(this.services.context, requireSettings(this.dataDir).folders);
  }

  computer(): ThisComputer {
    return readThisComputer(this.services.context, requireSettings(this.dataDir));
  }

  async status(): Promise<BackupStatus> {
    // A running job changes the vault all the time, and says so when it ends.
    if (!this.runner.progress) await this.services.vault.lookFor(STATUS_PATIENCE_MS);
    const index = await this.services.vault.known();
    const { settings, problem: settingsProblem } = readSettings(this.dataDir);
    const vault = vaultLocation(this.dataDir, settings.backup?.folder);
    const { checkedAt, verifiedAt } = readVaultState(this.dataDir, vault.dir);
    const problem = settingsProblem ?? index.problem;
    if (problem) this.hasReportedProblem = true;
    else this.schedule.noteVaultReachable();
    // What we remember is no longer true of a vault that can be read and has been emptied.
    const isEmptied = problem === null && index.parts.length === 0;
    const damage = isEmptied ? null : knownDamageIn(vault, index.parts);
    return {
      folder: vault.dir,
      isDefaultFolder: vault.isDefault,
      automatic: settings.backup?.automatic ?? null,
      problem,
      automaticProblem: this.schedule.problem,
      running: this.runner.progress,
      backedUpAt: isEmptied ? null : checkedAt,
      verifiedAt: isEmptied ? null : verifiedAt,
      damagedFiles: damage?.damaged.length ?? 0,
      acceptedFiles: damage?.accepted.length ?? 0,
      encryption: encryptionOf(index, settings, this.services.context),
    };
  }

  create(dryRun: boolean): Promise<BackupResult> {
    return this.backUp(dryRun, () => {
      this.schedule.problem = null;
    });
  }

  private backUp(dryRun: boolean, onStored = (): void => {}): Promise<BackupResult> {
    return this.runner.perform('backup', (run) => {
      const job = { ...this.vaultAndTime(), places: this.places(), computer: this.computer(), dryRun };
      const backingUp = run('create', job).then(async (result) => {
        if (dryRun) return result;
        onStored();
        await this.afterBackup(job.location);
        return result;
      });
      return this.thenReload(backingUp);
    });
  }

  verify(): Promise<VerifyResult> {
    return this.runner.perform('verify', (run) => run('verify', this.vaultAndTime()));
  }

  /** Nothing is removed, so a restore still takes every intact line, and a missing piece can still turn up. */
  async acceptDamage(dryRun: boolean): Promise<{ accepted: string[] }> {
    await this.create(dryRun);
    const { places, damaged } = knownDamageIn(this.location(), (await this.services.vault.look()).parts);
    if (!dryRun && damaged.length > 0) await this.saveSettings({ acceptedDamage: places });
    return { accepted: damaged };
  }

  prune(request: { dryRun: boolean; keep?: number }): Promise<PruneResult> {
    return this.runner.perform('prune', (run) => this.thenReload(run('prune', { ...request, ...this.vaultAndTime() })));
  }

  encrypt(passphrase: string): Promise<BackupStatus> {
    const encrypting = this.runner.perform('encrypt', async (run) => {
      const replaced = replacedInstallations(await this.services.vault.look(), this.computer());
      await this.thenReload(run('encrypt', { ...this.vaultAndTime(), passphrase, replaced }));
    });
    return encrypting.then(() => this.status());
  }

  async suggestsEncryption(): Promise<boolean> {
    const { encryption, problem, folder } = await this.status();
    if (encryption.state !== 'off' || problem || requireSettings(this.dataDir).backup?.keptPlain === folder)
      return false;
    return isExposed(await this.runner.ask('place', { location: this.location(), places: this.places() }));
  }

  async inspectFolder(path: string | null): Promise<FolderOutlook> {
    const index = await this.services.vault.look();
    const key = index.problem?.reason === 'vault_locked' ? 'unknown' : 'known';
    const presentKey = index.isEncrypted ? key : 'none';
    return this.runner.ask('inspect', { ...this.choiceOf(path), computer: this.computer(), presentKey });
  }

  /** A null path means the default folder. */
  setFolder(path: string | null, passphrase?: string, encrypt = false): Promise<FolderChange> {
    const { context, store, vault } = this.services;
    return this.runner.perform('move', async (run) => {
      const old = this.location();
      const { to, isPresentFolder } = await run('locate', this.choiceOf(path));
      const index = await vault.look();
      const isOldUsable = index.problem === null;
      if (to.dir === old.dir && isOldUsable && !passphrase && !encrypt) return { folder: to.dir, copiedFrom: null };
      // One folder can have two names, and then there is nothing to copy and nothing to remove.
      const isSameFolder = isOldUsable && isPresentFolder;
      const from = isOldUsable && index.parts.length > 0 && !isSameFolder ? old : null;
      const doubt = await run('copy', { old, from, to, now: context.now(), passphrase, encrypt });
      // An erase must reach every folder that may still hold conversations, also one whose drive is away now.
      const formerFolders = [...(requireSettings(this.dataDir).backup?.formerFolders ?? [])];
      if (from || !(old.isDefault || isSameFolder)) formerFolders.push(old.dir);
      await this.saveSettings({
        folder: to.isDefault ? undefined : to.dir,
        formerFolders: unique(formerFolders).filter((dir) => dir !== to.dir),
      });
      await store.reloadSettings();
      const whyKeep =
        isOldUsable || to.dir === old.dir ? doubt : 'It cannot be read now, so nothing was copied from it.';
      if (whyKeep) return { folder: to.dir, copiedFrom: null, warning: `Keep ${old.dir}. ${whyKeep}` };
      return { folder: to.dir, copiedFrom: from?.dir ?? null };
    });
  }

  async saveSettings(change: NonNullable<Settings['backup']>): Promise<void> {
    await updateSettings(this.dataDir, (all) => Object.assign(all, { backup: { ...all.backup, ...change } }));
    this.schedule.reset();
    this.emit('backup.changed', null);
  }

  async backUpIfDue(): Promise<void> {
    const { context, index } = this.services;
    if (!readSettings(this.dataDir).settings.backup?.automatic || !this.schedule.isDue) return;
    // The first backup after a start waits for the index, which the user is more likely to be waiting for.
    if (this.schedule.isAtStart && index.state.state === 'building') return;
    await this.schedule.run(async () => {
      const { unchanged, problems } = await this.backUp(false);
      if (!unchanged) await this.prune({ dryRun: false });
      const isCheckDue = Math.abs(context.now() - ((await this.status()).verifiedAt ?? 0)) > VERIFY_EVERY_MS;
      const unchecked = isCheckDue ? (await this.verify()).problems : [];
      return problems[0] ?? unchecked[0] ?? null;
    });
    this.emit('backup.changed', null);
  }

  /** Has the library take in what `work` did to the vault. A one-off command skips that, since it is about to end. */
  thenReload<T>(work: Promise<T>): Promise<T> {
    const { store, vault } = this.services;
    return vault.whileWriting(work).finally(async () => {
      if (!this.options.watch) return;
      await this.runner.rest();
      await store.reloadSettings();
    });
  }

  private choiceOf(path: string | null): FolderChoice {
    const { context } = this.services;
    const chosen = path === null ? null : expandPath(context, path);
    return { present: this.location(), places: this.places(), confinedTo: context.confinedTo, chosen };
  }

  vaultAndTime(): { location: VaultLocation; now: number } {
    return { location: this.location(), now: this.services.context.now() };
  }
}
