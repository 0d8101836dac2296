import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { type FSWatcher, watch } from 'chokidar';
import { isObject, textOf } from '../../../shared/json';
import type { WatchState } from '../../../shared/library';
import { isWithin } from '../../../shared/paths';
import type { Context } from '../context';
import { COWORK_FOLDER, configFileOf, findPlaces, logDirsOf, type Places, sessionsDirOf } from '../desktop/roots';
import { errnoOf } from '../files/errors';
import { refOf, statOf } from '../files/read';
import { cliAccountFiles } from '../platform/folders';
import { crossesWsl } from '../platform/system';
import { repeat } from '../repeat';
import { readSettings, settingsFileIn } from '../settings/store';
import { projectsDirOf } from '../transcripts/files';
import { claudeSettingsFileIn } from './expiry';
import type { Library } from './model';
import type { LibraryStore } from './store';

const HEARTBEAT_MS = 500;
const FULL_BEAT_EVERY = 10;
const HEAD_START_MS = 200;
const GATHER_MS = 40;
/** Each reading costs more the larger the library, so a large one is read less often: twice a second at 20,000. */
const REST_MS_PER_TRANSCRIPT = 0.025;
/** Polling rests this many times as long as it works, so a huge library does not keep a core busy. */
const POLL_REST = 4;

interface Tree {
  dir: string;
  /** Whether a path below it, given as its names, can matter. */
  matters(names: string[]): boolean;
}

interface Watched {
  /** A folder that was replaced has another identity, and needs a new watcher. */
  identity: string;
  watcher: FSWatcher | null;
  /** Why it is polled instead. */
  failure: string | null;
}

const downTo =
  (depth: number) =>
  (names: string[]): boolean =>
    names.length <= depth;

/** Below `<account>/<org>/<task>`, only the way to its transcripts. */
function mattersInCowork([, , , hidden = '.claude', projects = 'projects', ...rest]: string[]): boolean {
  return hidden === '.claude' && projects === 'projects' && rest.length <= 2;
}

/** chokidar lists a whole folder again for each name that is gone before it has looked, as every save's is. */
const isTemporary = (file: string): boolean => file.endsWith('.tmp');

const hasUnreadable = ({ problems }: Library, dir: string): boolean =>
  problems.some(({ message }) => message.startsWith(`Could not read ${dir}`));

const stampsOf = (files: string[]): string => files.map((file) => refOf(file)?.stamp).join();

function explain(error: unknown): string {
  const code = errnoOf(error);
  if (code === 'ENOSPC' || code === 'EMFILE') return 'The system has run out of file watchers.';
  return `Watching failed: ${error instanceof Error ? error.message : String(error)}`;
}

/**
 * Keeps the library current. chokidar covers the large trees. A heartbeat covers the few files that say who is
 * signed in, and notices trees that appear or vanish, so that a home folder or a whole root is never watched.
 */
export class LibraryWatcher {
  state: WatchState = { mode: 'events' };
  private readonly watched = new Map<string, Watched>();
  private readonly stopped = new AbortController();
  private readonly running: Promise<void>;
  private touched = new Set<string>();
  private gathering: NodeJS.Timeout | undefined;
  /** Paths whose change means that roots, trees or the account may have changed. */
  private sentinels: string[] = [];
  private lastStamps = '';
  private beats = 0;
  private nextPollAt = 0;
  private nextReadAt = 0;
  private restMs = 0;
  private isResting = false;

  constructor(
    private readonly context: Context,
    private readonly store: LibraryStore,
    private readonly onState: (state: WatchState) => void,
    listed: Promise<unknown>,
  ) {
    // The first screen goes first: a watcher's own scan would slow it down.
    const firstRead = listed
      .then(() => delay(HEAD_START_MS, undefined, { signal: this.stopped.signal }))
      .catch(() => {});
    this.running = firstRead.then(() => repeat(HEARTBEAT_MS, this.stopped.signal, () => this.beat()));
  }

  async close(): Promise<void> {
    this.stopped.abort();
    await this.running;
    await Promise.all([...this.watched.values()].map(({ watcher }) => watcher?.close()));
    clearTimeout(this.gathering);
  }

  /** chokidar lists a folder again for each file added to it, which would cost more than our own writing of thousands. */
  async restDuring<T>(work: () => Promise<T>): Promise<T> {
    this.isResting = true;
    try {
      await this.follow([]);
      return await work();
    } finally {
      this.isResting = false;
    }
  }

  private async beat(): Promise<void> {
    if (this.isResting) return;
    // Most beats are a few stats that show nothing new.
    const isRoutine = ++this.beats % FULL_BEAT_EVERY !== 0 && this.watched.size > 0;
    if (!isRoutine || stampsOf(this.sentinels) !== this.lastStamps) await this.lookAround();
    await this.poll();
  }

  private async lookAround(): Promise<void> {
    const places = findPlaces(this.context, readSettings(this.context.dataDir).settings.folders);
    const trees = [
      ...places.roots.map((root) => ({ dir: sessionsDirOf(root), matters: downTo(3) })),
      ...places.roots.map((root) => ({ dir: path.join(root.dir, COWORK_FOLDER), matters: mattersInCowork })),
      ...places.claudeCodeDirs.map((dir) => ({ dir: projectsDirOf(dir), matters: downTo(2) })),
    ];
    this.sentinels = [...places.searched, ...trees.map(({ dir }) => dir), ...this.smallFiles(places)];
    const stamps = stampsOf(this.sentinels);
    const hasChanged = stamps !== this.lastStamps;
    this.lastStamps = stamps;
    await this.follow(trees);
    if (hasChanged) await this.store.refresh(() => false);
  }

  private smallFiles({ roots, claudeCodeDirs }: Places): string[] {
    return [
      settingsFileIn(this.context.dataDir),
      ...roots.flatMap((root) => [configFileOf(root), ...logDirsOf(root).map((dir) => path.join(dir, 'main.log'))]),
      ...claudeCodeDirs.flatMap((dir) => [...cliAccountFiles(this.context, dir), claudeSettingsFileIn(dir)]),
    ];
  }

  private async follow(trees: Tree[]): Promise<void> {
    const library = await this.store.current();
    const identityOf = (dir: string): string | null => {
      const stats = statOf(dir);
      // chokidar never comes back to a folder that it was not allowed to read.
      return stats && `${stats.dev}:${stats.ino}:${hasUnreadable(library, dir)}`;
    };
    for (const [dir, { identity, watcher }] of this.watched) {
      if (trees.some((tree) => tree.dir === dir) && identityOf(dir) === identity) continue;
      this.watched.delete(dir);
      await watcher?.close();
    }
    for (const tree of trees) {
      const identity = identityOf(tree.dir);
      if (identity && !this.isResting && !this.watched.has(tree.dir))
        this.watched.set(tree.dir, this.start(tree, identity));
    }
    if (!this.isResting) this.report();
  }

  private start({ dir, matters }: Tree, identity: string): Watched {
    if (crossesWsl(this.context, dir)) {
      return { identity, watcher: null, failure: 'A folder across WSL does not report its changes.' };
    }
    const watcher = watch(dir, {
      ignoreInitial: true,
      ignorePermissionErrors: true,
      atomic: false,
      // Not `depth`, which would cost macOS and Windows their one recursive watch.
      ignored: (file) => isTemporary(file) || !matters(file.slice(dir.length + 1).split(/[\\/]/)),
    });
    const entry: Watched = { identity, watcher, failure: null };
    watcher
      .on('all', (event, file) => {
        // A tree made again at once can get its old inode back.
        if (event === 'unlinkDir' && path.resolve(file) === dir) entry.identity = '';
        this.touch(event.endsWith('Dir') ? file : path.dirname(file));
      })
      // A save that Desktop failed to rename is a session too.
      .on('raw', (_, name, details) => {
        if (name && isTemporary(name) && isObject(details))
          this.touch(path.dirname(path.resolve(textOf(details.watchedPath) ?? dir, name)));
      })
      // Whatever changed between the last read and the start of watching.
      .on('ready', () => this.touch(dir))
      .on('error', (error) => {
        entry.failure ??= explain(error);
        this.report();
        // Closing drops the listeners, and an error that follows must not be unhandled.
        void watcher.close();
        watcher.on('error', () => {});
      });
    return entry;
  }

  private touch(dir: string): void {
    this.touched.add(dir);
    this.gathering ??= setTimeout(() => this.readTouched(), Math.max(GATHER_MS, this.nextReadAt - performance.now()));
  }

  private readTouched(): void {
    const touched = [...this.touched];
    [this.touched, this.gathering] = [new Set(), undefined];
    this.nextReadAt = performance.now() + this.restMs;
    this.store
      .refresh((folder) => touched.some((dir) => isWithin(folder, dir) || isWithin(dir, folder)))
      .then(({ transcripts }) => {
        this.restMs = transcripts.size * REST_MS_PER_TRANSCRIPT;
      })
      .catch(() => {});
  }

  private async poll(): Promise<void> {
    const library = await this.store.current();
    const polled = [...this.watched]
      .filter(([dir, { failure }]) => failure || hasUnreadable(library, dir))
      .map(([dir]) => dir);
    const start = performance.now();
    if (polled.length === 0 || start < this.nextPollAt) return;
    const after = await this.store.refresh((folder) => polled.some((dir) => isWithin(folder, dir)));
    if (after.problems.length !== library.problems.length) await this.lookAround();
    this.nextPollAt = performance.now() + (performance.now() - start) * POLL_REST;
  }

  private report(): void {
    const reason = [...this.watched.values()].find(({ failure }) => failure)?.failure;
    const state: WatchState = reason ? { mode: 'polling', reason } : { mode: 'events' };
    if (state.mode === this.state.mode) return;
    this.state = state;
    this.onState(state);
  }
}
