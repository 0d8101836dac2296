import { SAFETIES, type Safety } from '../../../../shared/backup';
import type { Problem } from '../../../../shared/errors';
import { isTimeToYield, yieldToEventLoop } from '../../base/event-loop';
import { absencesByListing } from '../../base/files/absences';
import { presenceOf } from '../../base/files/presence';
import { readSettings } from '../../formats/settings/store';
import { sideFilesOf } from '../../formats/transcripts/files';
import { fileBehind } from '../../formats/transcripts/prompts-source';
import { KnownHealth } from '../../formats/vault/intact';
import type { VaultLocation } from '../../formats/vault/location';
import { isStoredPath, storedVersionAt } from '../../formats/vault/stored-source';
import type { FileVersion, VaultIndex } from '../../formats/vault/vault-index';
import type { Workers } from '../index/workers';
import { Holders } from './holders';
import type { Library } from './model';
import type { ListedSession } from './session-views';

const SAFETY_BY_HEALTH = { intact: 'safe', unread: 'unknown', damaged: 'damaged' } as const;

const worseOf = (a: Safety, b: Safety): Safety => (SAFETIES.indexOf(a) > SAFETIES.indexOf(b) ? a : b);

/**
 * The one answer to "Is it safe in a backup?": only when a vault that can be reached holds its present content, with
 * no known damage. It takes the vault's state once, so make a new one for each count or sentence.
 */
export class BackupSafety {
  /** `partly` when some of it cannot be read, so that it may hold more than is known. */
  readonly reach: 'reachable' | 'partly' | 'unreachable';
  private readonly index: VaultIndex;
  private readonly holders: Holders;
  private readonly health: KnownHealth;
  private readonly isAbsent = absencesByListing();

  constructor(
    location: VaultLocation,
    private readonly library: Library,
    workers: Workers,
  ) {
    this.index = library.vault().index;
    // Settings that cannot be read may name another vault.
    const isUnreachable =
      Boolean(readSettings(location.dataDir).problem ?? this.index.problem) || this.index.dir !== location.dir;
    const reach = this.index.problems.length > 0 ? 'partly' : 'reachable';
    this.reach = isUnreachable ? 'unreachable' : reach;
    this.holders = new Holders(this.index, library, workers);
    this.health = new KnownHealth(location);
  }

  /** A session is as safe as the least safe of its transcripts, records and side files. */
  async ofSession({ view, files, ids }: ListedSession): Promise<Safety> {
    if (this.reach === 'unreachable' || this.index.versions.length === 0) return this.unheld();
    if (isTimeToYield()) await yieldToEventLoop();
    let safety: Safety = 'safe';
    const task = view.origin === 'cowork' && this.library.cowork.find(({ record }) => record.id === view.id);
    const records = task ? [task.record.file.path] : view.records.map(({ file }) => file);
    for (const file of [...files.transcripts.map(fileBehind), ...files.looseAgents, ...records])
      if (!this.isPlainlySafe(file)) safety = worseOf(safety, await this.ofFile(file));
    if (safety !== 'safe') return safety;
    const problems: Problem[] = [];
    for (const id of ids)
      for (const transcript of this.library.transcripts.get(id) ?? [])
        for (const file of sideFilesOf(transcript, problems, this.isAbsent))
          if (!this.isPlainlySafe(file) && this.holders.identify(file))
            safety = worseOf(safety, await this.ofFile(file));
    return problems.length > 0 ? worseOf(safety, 'unknown') : safety;
  }

  /** Takes a file in Claude's folders, or the path of one that only the vault has. */
  async ofFile(file: string): Promise<Safety> {
    if (this.reach === 'unreachable') return 'unknown';
    // This runs on the main thread, and there can be a hundred thousand files.
    if (isTimeToYield()) await yieldToEventLoop();
    if (isStoredPath(file)) {
      const version = storedVersionAt(file);
      return version ? SAFETY_BY_HEALTH[this.health.of(version)] : this.unheld();
    }
    let safety = this.unheld();
    try {
      for await (const version of this.holders.of(file)) {
        safety = this.ofHolder(version);
        if (safety === 'safe') return safety;
      }
    } catch {
      return 'unknown';
    }
    return presenceOf(file) === 'unknown' ? 'unknown' : safety;
  }

  private isPlainlySafe(file: string): boolean {
    const version = this.holders.ofUntouched(file);
    return version !== undefined && this.ofHolder(version) === 'safe';
  }

  private ofHolder(version: FileVersion): Safety {
    return SAFETY_BY_HEALTH[this.health.ofListed(version)];
  }

  private unheld(): Safety {
    return this.reach === 'reachable' ? 'not_backed_up' : 'unknown';
  }
}
