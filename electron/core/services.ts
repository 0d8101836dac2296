import { toProblem } from '../../shared/errors';
import type { Context } from './base/context';
import { refOf } from './base/files/read';
import type { EmitEvent } from './base/handlers';
import { limitGrowthOfLargeHeap } from './base/heap';
import { repeat } from './base/repeat';
import type { Viewers } from './base/viewers';
import { JournalPaths, journalDirIn, listJournalIds } from './changes/journal';
import { ChangeService } from './changes/service';
import { ActivityMonitor } from './model/activity/monitor';
import { Workers } from './model/index/workers';
import { Catalogue } from './model/library/catalogue';
import { IndexService } from './model/library/index-service';
import { ResumeVerdicts } from './model/library/resume-verdicts';
import { SessionList } from './model/library/session-list';
import { LibraryStore } from './model/library/store';
import { VaultMonitor } from './model/vault-monitor';
import type { LibraryWatcher } from './model/watch/watcher';

const ACTIVITY_POLL_MS = 2500;
const HISTORY_POLL_MS = 1000;
const REMEMBER_MS = 5000;
const MEMORY_POLL_MS = 5000;

/** The long-lived parts that the handlers share, for one set of data. */
export interface Services {
  context: Context;
  store: LibraryStore;
  vault: VaultMonitor;
  activity: ActivityMonitor;
  changes: ChangeService;
  workers: Workers;
  catalogue: Catalogue;
  sessions: SessionList;
  index: IndexService;
  verdicts: ResumeVerdicts;
  /** Null for a one-off command. */
  watcher: LibraryWatcher | null;
  viewers: Viewers;
  close(): Promise<void>;
}

export interface ServiceOptions {
  /** Follow changes on disk, and keep the index current. A one-off command does not. */
  watch: boolean;
  /** The folder of the built worker scripts. */
  workerDir: string;
  viewers: Viewers;
}

/** A settled promise keeps its value, and the first list would hold its whole library. */
const ignore = (): void => {};

/** Notices receipts that another process writes. */
function historyPoll(dataDir: string, emit: EmitEvent): () => Promise<void> {
  let lastState: string | undefined;
  let newest: JournalPaths | undefined;
  let listedStamp: string | undefined;
  return async () => {
    const stamp = refOf(journalDirIn(dataDir))?.stamp;
    if (stamp !== listedStamp) {
      const newestId = listJournalIds(dataDir).at(-1);
      newest = newestId === undefined ? undefined : new JournalPaths(dataDir, newestId);
      listedStamp = stamp;
    }
    const state = `${stamp}:${newest?.isFinished}`;
    if (lastState !== undefined && state !== lastState) emit('history.changed', null);
    lastState = state;
  };
}

export async function startServices(
  context: Context,
  emit: EmitEvent,
  { watch, workerDir, viewers }: ServiceOptions,
): Promise<Services> {
  const workers = new Workers(workerDir, context.dataDir);
  if (watch) workers.warmUp();
  const vault = new VaultMonitor({ watch, workerDir, dataDir: context.dataDir });
  const store = new LibraryStore(context, vault, () => {
    emit('library.changed', null);
    keepIndexed();
  });
  const catalogue = new Catalogue(store, workers, () => emit('sessions.changed', null), watch);
  const sessions = new SessionList(store, catalogue);
  // The user is waiting for the first list, so the threads that index and watch start only once it is made.
  const firstList = watch ? sessions.all().then(ignore, ignore) : Promise.resolve();
  const index = new IndexService(store, catalogue, workers, emit, firstList);
  const verdicts = new ResumeVerdicts(catalogue, workers);
  // A one-off command indexes only when it is asked something that needs it.
  const keepIndexed = (): void => {
    if (watch) void index.update();
  };
  workers.onCacheLost = keepIndexed;
  const activity = new ActivityMonitor(
    context,
    () => store.current(),
    (now) => emit('activity.changed', now),
  );
  // Loaded on demand, so that a one-off command starts sooner.
  const watcher = watch
    ? new (await import('./model/watch/watcher')).LibraryWatcher(
        context,
        store,
        (state) => emit('watch.changed', state),
        firstList,
        workerDir,
        viewers,
      )
    : null;
  const changes = new ChangeService(context, store, activity, workers, emit, watcher);
  await changes
    .settleInterruptedIfFree()
    .catch((error: unknown) => changes.interrupted.problems.push(toProblem(error)));

  keepIndexed();

  async function saveMemory(): Promise<void> {
    limitGrowthOfLargeHeap();
    if (viewers.areAllHidden) await workers.endIfIdle();
  }

  const stopped = new AbortController();
  const loops = watch
    ? [
        repeat(ACTIVITY_POLL_MS, stopped.signal, () =>
          viewers.areAllHidden ? activity.checkIfDue() : activity.check(),
        ),
        repeat(REMEMBER_MS, stopped.signal, () => store.remember()),
        repeat(viewers.pace(HISTORY_POLL_MS), stopped.signal, historyPoll(context.dataDir, emit)),
        repeat(MEMORY_POLL_MS, stopped.signal, saveMemory),
      ]
    : [];

  async function close(): Promise<void> {
    stopped.abort();
    await Promise.all([changes.close(), watcher?.close(), index.close(), ...loops]);
    if (watch) await store.remember();
    await Promise.all([store.idle(), workers.close(), vault.close()]);
  }

  return {
    context,
    store,
    vault,
    activity,
    changes,
    workers,
    catalogue,
    sessions,
    index,
    verdicts,
    watcher,
    viewers,
    close,
  };
}
