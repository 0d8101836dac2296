import pLimit from 'p-limit';
import type { Context } from '../../base/context';
import { singleFlight } from '../../base/single-flight';
import type { ProfileFolder } from '../../formats/desktop/profile-folder';
import { rememberLabels } from '../../formats/settings/labels';
import { refreshLastGood } from '../../formats/settings/store';
import { groupInBackground } from '../../formats/vault/sessions';
import type { VaultIndex } from '../../formats/vault/vault-index';
import type { VaultMonitor } from '../vault-monitor';
import { refreshExclusions } from './exclusion-upkeep';
import type { IsStale } from './folder-cache';
import type { Library, Profile } from './model';
import { awaitAccessToProjects } from './project-access';
import { LibraryReader } from './reader';
import { hasSameIds, rememberSessions } from './seen';

const everything: IsStale = () => true;
const nothing: IsStale = () => false;

interface ReadRequest {
  isStale: IsStale;
  /** Whether to probe the backup folder first. Otherwise the library gets the vault as it was last seen. */
  looksAtVault: boolean;
}

/** How long a read waits for a slow backup folder. The first one has the window waiting for it. */
const VAULT_PATIENCE_MS = { first: 100, later: 10_000 };

/** Holds the current library. Reads run one at a time, and those asked for meanwhile are merged into one. */
export class LibraryStore {
  private readonly reader: LibraryReader;
  private library: Library | undefined;
  /** The vault as the library has it. */
  private vaultIndex: VaultIndex | undefined;
  private reading: Promise<unknown> = Promise.resolve();
  /** What the callers who are waiting for the next read have asked for. */
  private readonly requests: ReadRequest[] = [];
  private readonly readWhenFree = singleFlight(async () => {
    const requests = this.requests.splice(0);
    // Each look during a backup would read the whole catalog again, and keep a star or a migration waiting.
    if (requests.some(({ looksAtVault }) => looksAtVault) && !this.vault.isBeingWritten)
      await this.vault.lookFor(this.library ? VAULT_PATIENCE_MS.later : VAULT_PATIENCE_MS.first);
    return this.read((dir) => requests.some(({ isStale }) => isStale(dir)));
  });
  /** The folders as they were when last remembered, by profile id. */
  private remembered = new Map<string, ProfileFolder>();
  private readonly rememberQueue = pLimit(1);
  private remembering: Promise<void> = Promise.resolve();
  private firstRead: Promise<Library> | undefined;

  constructor(
    private readonly context: Context,
    private readonly vault: VaultMonitor,
    private readonly onChange: () => void,
  ) {
    this.reader = new LibraryReader(context);
  }

  async current(): Promise<Library> {
    return this.library ?? this.firstRead ?? this.refresh();
  }

  /** Gives a library whose reading began after this call. */
  refresh(request: ReadRequest = { isStale: everything, looksAtVault: true }): Promise<Library> {
    this.requests.push(request);
    const result = this.readWhenFree();
    this.firstRead ??= result;
    this.reading = result.catch(() => {
      this.firstRead = undefined;
    });
    return result;
  }

  /** Reads the settings and the other small files again, and keeps what was read of the large folders. */
  reloadSettings(): Promise<Library> {
    return this.refresh({ isStale: nothing, looksAtVault: true });
  }

  /** Gives a library that has the vault as it is now. Use it before saying what is, or is not, in a backup. */
  async withVaultAsItIs(): Promise<Library> {
    await this.current();
    await this.vault.lookFor(VAULT_PATIENCE_MS.later);
    if ((await this.vault.known()) === this.vaultIndex) return this.current();
    return this.refresh({ isStale: nothing, looksAtVault: false });
  }

  /** Does the long part of `Library.vault` without stalling the thread. */
  async prepareVault(): Promise<void> {
    if (this.vaultIndex) await groupInBackground(this.vaultIndex);
  }

  /** Notes which profile has which session, for after a reinstall. It costs nothing while no profile has changed. */
  remember(): Promise<void> {
    const profiles = this.library?.profiles.filter(({ onDisk }) => onDisk) ?? [];
    const before = this.remembered;
    this.remembered = new Map(profiles.map(({ id, folder }) => [id, folder]));
    const isKnown = ({ id, folder }: Profile): boolean => {
      const known = before.get(id);
      return known !== undefined && hasSameIds(known, folder);
    };
    if (profiles.every(isKnown)) return this.remembering;
    this.remembering = this.rememberQueue(() => rememberSessions(this.context.dataDir, profiles));
    return this.remembering;
  }

  /** Resolves once no read is under way. */
  async idle(): Promise<void> {
    await this.reading;
    await this.remembering;
  }

  private async read(isStale: IsStale): Promise<Library> {
    const previous = this.library;
    const vaultIndex = await this.vault.known();
    const library = await this.reader.read(isStale, vaultIndex);
    this.vaultIndex = vaultIndex;
    if (library === previous) return library;
    // Exclusions follow links into the projects, wherever in the app they are consulted.
    if (library.exclusions.length > 0) await awaitAccessToProjects(library);
    this.library = library;
    // This promise holds the first library, which could otherwise never be garbage collected.
    this.firstRead = undefined;
    if (previous) this.onChange();
    await rememberLabels(this.context.dataDir, library.labels);
    // A transcript that grows tells nothing new about the settings.
    if (library.profiles !== previous?.profiles && !library.settingsProblem) {
      await refreshExclusions(this.context.dataDir, library);
      await refreshLastGood(this.context.dataDir, library.exclusions);
    }
    return library;
  }
}
