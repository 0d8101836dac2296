import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { WatchState } from '../../../../shared/library';
import { isWithin } from '../../../../shared/paths';
import type { Context } from '../../base/context';
import { refOf, statOf } from '../../base/files/read';
import { cliAccountFiles } from '../../base/platform/folders';
import { crossesWsl } from '../../base/platform/system';
import { repeat } from '../../base/repeat';
import type { Viewers } from '../../base/viewers';
import { WorkerClient } from '../../base/worker-calls';
import {
  COWORK_FOLDER,
  configFileOf,
  findPlaces,
  logDirsOf,
  type Places,
  sessionsDirOf,
} from '../../formats/desktop/roots';
import { sidebarFileOf } from '../../formats/desktop/sidebar';
import { settingsFileIn } from '../../formats/settings/file';
import { readSettings } from '../../formats/settings/store';
import { projectsDirOf } from '../../formats/transcripts/files';
import { claudeSettingsFileIn, managedSettingsFiles } from '../library/expiry';
import type { IsStale } from '../library/folder-cache';
import type { Library } from '../library/model';
import type { LibraryStore } from '../library/store';
import type { WatchCalls, WatchedTree } from './tree-watch';

const HEARTBEAT_MS = 500;
/** Every so many beats, the places are searched again even though no sentinel has changed. */
const FULL_BEAT_EVERY = 10;
const HEAD_START_MS = 200;
/** Changes that arrive within this time are read together. */
const GATHER_MS = 40;
/** Each reading costs more the larger the library, so a large one is read less often: twice a second at 20,000. */
const REST_MS_PER_TRANSCRIPT = 0.025;
/** Polling rests this many times as long as it works, so a huge library does not keep a core busy. */
const POLL_REST = 4;
const MAX_RESTARTS = 3;

interface Watch {
  id: number;
  /** A folder that was replaced has another identity, and needs a new watcher. */
  identity: string;
  /** Why the tree is polled instead of watched, or null while watching works. */
  failure: string | null;
}

const hasUnreadable = ({ problems }: Library, dir: string): boolean =>
  problems.some(({ reason, path }) => reason === 'unreadable' && path?.startsWith(dir));

const stampsOf = (files: string[]): string => files.map((file) => refOf(file)?.stamp).join();

/**
 * Keeps the library current. A worker watches the large trees. A heartbeat covers the few files that say who is
 * signed in, and notices trees that appear or vanish, so that a home folder or a whole root is never watched.
 */
export class LibraryWatcher {
  state: WatchState = { mode: 'events' };
  private readonly watches = new Map<string, Watch>();
  private readonly worker: WorkerClient<WatchCalls>;
  private readonly stopped = new AbortController();
  private readonly running: Promise<void>;
  private touched = new Set<string>();
  private gathering: NodeJS.Timeout | undefined;
  /** Paths whose change means that roots, trees or the account may have changed. */
  private sentinels: string[] = [];
  private lastStamps = '';
  private nextId = 0;
  private crashes = 0;
  private beats = 0;
  private nextPollAt = 0;
  private nextReadAt = 0;
  private restMs = 0;
  private isPaused = false;

  constructor(
    private readonly context: Context,
    private readonly store: LibraryStore,
    private readonly onState: (state: WatchState) => void,
    listIsReady: Promise<unknown>,
    workerDir: string,
    viewers: Viewers,
  ) {
    this.worker = new WorkerClient(path.join(workerDir, 'watch-worker.js'), context.dataDir, () => this.crashes++);
    // The first screen goes first: a watcher's own scan would slow it down.
    const firstRead = listIsReady
      .then(() => delay(HEAD_START_MS, undefined, { signal: this.stopped.signal }))
      .catch(() => {});
    this.running = firstRead.then(() => repeat(viewers.pace(HEARTBEAT_MS), this.stopped.signal, () => this.beat()));
  }

  async close(): Promise<void> {
    this.stopped.abort();
    await this.running;
    this.watches.clear();
    await this.worker.stop();
    clearTimeout(this.gathering);
  }

  /** Stops watching while we write, because chokidar lists a whole folder again for each of the thousands of new files. */
  async pauseDuring<T>(work: () => Promise<T>): Promise<T> {
    this.isPaused = true;
    try {
      await this.watchOnly([]);
      return await work();
    } finally {
      this.isPaused = false;
    }
  }

  private async beat(): Promise<void> {
    if (this.isPaused) return;
    // Most beats are a few stats that show nothing new.
    const isRoutine = ++this.beats % FULL_BEAT_EVERY !== 0 && this.watches.size > 0;
    if (!isRoutine || stampsOf(this.sentinels) !== this.lastStamps) await this.checkPlaces();
    await this.poll();
  }

  private async checkPlaces(): Promise<void> {
    const places = findPlaces(this.context, readSettings(this.context.dataDir).settings.folders);
    const trees: WatchedTree[] = [
      ...places.roots.map((root) => ({ dir: sessionsDirOf(root), kind: 'profiles' }) as const),
      ...places.roots.map((root) => ({ dir: path.join(root.dir, COWORK_FOLDER), kind: 'cowork' }) as const),
      ...places.claudeCodeDirs.map((dir) => ({ dir: projectsDirOf(dir), kind: 'projects' }) as const),
    ];
    this.sentinels = [...places.searched, ...trees.map(({ dir }) => dir), ...this.smallFiles(places)];
    const stamps = stampsOf(this.sentinels);
    const hasChanged = stamps !== this.lastStamps;
    this.lastStamps = stamps;
    await this.watchOnly(trees);
    if (hasChanged) await this.store.reloadSettings();
  }

  private smallFiles({ roots, claudeCodeDirs }: Places): string[] {
    return [
      settingsFileIn(this.context.dataDir),
      ...roots.flatMap((root) => [
        configFileOf(root),
        sidebarFileOf(root),
        ...logDirsOf(root).map((dir) => path.join(dir, 'main.log')),
      ]),
      ...claudeCodeDirs.flatMap((dir) => [
        ...cliAccountFiles(this.context, dir),
        claudeSettingsFileIn(dir),
        ...managedSettingsFiles(dir, this.context.managedSettingsDir),
      ]),
    ];
  }

  private async watchOnly(trees: WatchedTree[]): Promise<void> {
    const library = await this.store.current();
    const identityOf = (dir: string): string | null => {
      const stats = statOf(dir);
      // chokidar never retries a folder that it may not read, so a change in that counts as a new identity.
      return stats && `${stats.dev}:${stats.ino}:${hasUnreadable(library, dir)}`;
    };
    for (const [dir, { id, identity }] of this.watches) {
      if (trees.some((tree) => tree.dir === dir) && identityOf(dir) === identity) continue;
      this.watches.delete(dir);
      await this.worker.call('close', id).catch(() => {});
    }
    for (const tree of trees) {
      const identity = identityOf(tree.dir);
      if (identity && !this.isPaused && !this.watches.has(tree.dir))
        this.watches.set(tree.dir, this.start(tree, identity));
    }
    if (!this.isPaused) this.report();
  }

  private start(tree: WatchedTree, identity: string): Watch {
    const entry: Watch = { id: this.nextId++, identity, failure: null };
    if (crossesWsl(this.context, tree.dir)) entry.failure = 'A folder across WSL does not report its changes.';
    else void this.listen(tree, entry);
    return entry;
  }

  private async listen(tree: WatchedTree, entry: Watch): Promise<void> {
    const isWanted = (): boolean => this.watches.get(tree.dir) === entry;
    try {
      await this.worker.call('open', { id: entry.id, tree });
      while (isWanted() && !entry.failure) {
        const changes = await this.worker.call('next', entry.id);
        if (!changes || !isWanted()) return;
        // A tree that is made again at once can get its old inode back, so its identity is cleared to force a new watch.
        if (changes.isGone) entry.identity = '';
        entry.failure = changes.failure;
        for (const dir of changes.touched) this.touch(dir);
      }
    } catch {
      entry.failure = 'Watching stopped unexpectedly.';
      // Without an identity, the next check of the places starts a new watch.
      if (this.crashes <= MAX_RESTARTS) entry.identity = '';
    }
    if (isWanted()) this.report();
  }

  private touch(dir: string): void {
    this.touched.add(dir);
    this.gathering ??= setTimeout(() => this.readTouched(), Math.max(GATHER_MS, this.nextReadAt - performance.now()));
  }

  private readTouched(): void {
    const touched = [...this.touched];
    this.touched = new Set();
    this.gathering = undefined;
    this.nextReadAt = performance.now() + this.restMs;
    this.reread((folder) => touched.some((dir) => isWithin(folder, dir) || isWithin(dir, folder)))
      .then(({ transcripts }) => {
        this.restMs = transcripts.size * REST_MS_PER_TRANSCRIPT;
      })
      .catch(() => {});
  }

  private async poll(): Promise<void> {
    const library = await this.store.current();
    const polled = [...this.watches]
      .filter(([dir, { failure }]) => failure || hasUnreadable(library, dir))
      .map(([dir]) => dir);
    const start = performance.now();
    if (polled.length === 0 || start < this.nextPollAt) return;
    const after = await this.reread((folder) => polled.some((dir) => isWithin(folder, dir)));
    if (after.problems.length !== library.problems.length) await this.checkPlaces();
    this.nextPollAt = performance.now() + (performance.now() - start) * POLL_REST;
  }

  /** A transcript that grows tells nothing about the vault. */
  private reread(isStale: IsStale): Promise<Library> {
    return this.store.refresh({ isStale, looksAtVault: false });
  }

  private report(): void {
    const reason = [...this.watches.values()].find(({ failure }) => failure)?.failure;
    const state: WatchState = reason ? { mode: 'polling', reason } : { mode: 'events' };
    if (state.mode === this.state.mode) return;
    this.state = state;
    this.onState(state);
  }
}
