import { setTimeout } from 'node:timers/promises';
import { AppError, toProblem } from '../../../../shared/errors';
import type { IndexState } from '../../../../shared/search';
import { yieldToEventLoop } from '../../base/event-loop';
import type { FileRef } from '../../base/files/read';
import type { EmitEvent } from '../../base/handlers';
import type { TranscriptFile } from '../../formats/transcripts/files';
import { isStoredPath } from '../../formats/vault/stored-source';
import type { VaultIndex } from '../../formats/vault/vault-index';
import type { Workers } from '../index/workers';
import type { Catalogue } from './catalogue';
import { allTranscriptFiles } from './model';
import { filesIn } from './remains';
import type { LibraryStore } from './store';

/** Lets a burst of appends become one batch. */
const REST_MS = 150;
/** Planning costs more the larger the library, so a large one rests longer: a second at 20,000 transcripts. */
const REST_MS_PER_TRANSCRIPT = 0.05;

/** The newest first, and the vault's files last, since its folder may be slow. */
function inIndexingOrder(files: TranscriptFile[]): TranscriptFile[] {
  const newestFirst = files.toSorted((a, b) => b.mtime - a.mtime);
  const isStored = ({ path }: FileRef): boolean => isStoredPath(path);
  return [...newestFirst.filter((file) => !isStored(file)), ...newestFirst.filter(isStored)];
}

/** Drives the indexing worker from the main thread, one batch at a time. */
export class IndexService {
  state: IndexState = { state: 'building', fraction: 0 };
  private running: Promise<void> | undefined;
  private isStale = true;
  private isClosed = false;
  private plannedVault: VaultIndex | undefined;
  /** By path, as the worker was last told. */
  private sentStamps: Map<string, string> | undefined;

  constructor(
    private readonly store: LibraryStore,
    private readonly catalogue: Catalogue,
    private readonly workers: Workers,
    private readonly emit: EmitEvent,
    private readonly firstList: Promise<unknown>,
  ) {}

  /** Resolves when the index has everything that the library has now. A failure goes into `state`. */
  update(): Promise<void> {
    this.isStale = true;
    this.running ??= this.run().finally(() => {
      this.running = undefined;
    });
    return this.running;
  }

  /** Waits for the whole index, and throws when it cannot be built. */
  async requireComplete(): Promise<void> {
    await this.update();
    this.requireWorking();
  }

  requireWorking(): void {
    if (this.state.state === 'failed') throw AppError.from(this.state.problem);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.running;
  }

  private async run(): Promise<void> {
    try {
      await this.firstList;
      while (this.isStale && !this.isClosed) {
        await this.indexEverything();
        await this.merge();
        const { transcripts } = await this.store.current();
        if (this.isStale) await setTimeout(Math.max(REST_MS, transcripts.size * REST_MS_PER_TRANSCRIPT));
      }
    } catch (error) {
      const { message, detail } = toProblem(error);
      const remedy =
        'Check that this app’s data folder has space and can be written. Reading sessions works without it.';
      this.report({
        state: 'failed',
        problem: new AppError('error', 'The search index could not be built.', remedy, detail || message).problem,
      });
    }
  }

  private async indexEverything(): Promise<void> {
    let mostBytesLeft = 0;
    let plannedGeneration: number | undefined;
    let isDone = false;
    while (!isDone && !this.isClosed) {
      // A rebuilt cache has a new worker, which knows of no plan.
      if (this.isStale || plannedGeneration !== this.workers.generation) {
        this.isStale = false;
        await this.plan();
        plannedGeneration = this.workers.generation;
      }
      const step = await this.workers.index('step', null);
      isDone = step.isDone && plannedGeneration === this.workers.generation;
      mostBytesLeft = Math.max(mostBytesLeft, step.bytesLeft);
      await this.catalogue.reread(step.summarised);
      if (!isDone) this.report({ state: 'building', fraction: 1 - step.bytesLeft / (mostBytesLeft || 1) });
      else if (this.state.state !== 'ready' || step.summarised.length > 0) this.report({ state: 'ready' });
    }
  }

  /** Everything can be found by now, so new work goes first. There is always one round, or a chat would starve it. */
  private async merge(): Promise<void> {
    while (!this.isClosed && (await this.workers.index('merge', null))) if (this.isStale) return;
  }

  private async plan(): Promise<void> {
    await this.catalogue.complete();
    const library = await this.store.current();
    await yieldToEventLoop();
    const [transcripts, remains] = [allTranscriptFiles(library), filesIn(this.catalogue.remains)];
    const stamps = new Map<string, string>();
    for (const { path, stamp } of [...transcripts, ...remains]) stamps.set(path, stamp);
    await yieldToEventLoop();
    const vault = library.vault().index;
    if (vault !== this.plannedVault && !vault.problem) await this.workers.index('retryVault', null);
    this.plannedVault = vault;
    const send = (known: Map<string, string> | undefined): Promise<boolean> => {
      const isNew = ({ path, stamp }: FileRef): boolean => known?.get(path) !== stamp;
      const files = [...inIndexingOrder(transcripts.filter(isNew)), ...remains.filter(isNew)];
      return this.workers.index('plan', {
        files: files.map(({ path, stamp }) => ({ path, stamp })),
        gone: known ? [...known.keys()].filter((path) => !stamps.has(path)) : null,
      });
    };
    const known = this.sentStamps;
    // After a failure half-way, everything is sent again.
    this.sentStamps = undefined;
    if (!(await send(known))) await send(undefined);
    this.sentStamps = stamps;
  }

  private report(state: IndexState): void {
    this.state = state;
    this.emit('index.changed', state);
  }
}
