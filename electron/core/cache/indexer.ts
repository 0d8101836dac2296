import { breathe } from '../files/breathe';
import { withLock } from '../files/lock';
import { type FileRef, stampOf, statOf } from '../files/read';
import { subagentFilesOf } from '../transcripts/files';
import { type FileSource, openFileSource } from '../transcripts/source';
import { inTransaction, openForWriting } from './database';
import { INDEX_LOCK } from './location';
import { CacheWriter } from './writer';

/** Batches start small, so that the newest sessions can be searched at once, and grow for speed. */
const FIRST_BATCH_BYTES = 4 << 20;
const MAX_BATCH_BYTES = 48 << 20;

interface Job {
  path: string;
  top: string;
  size: number;
}

export interface IndexStep {
  bytesLeft: number;
  isDone: boolean;
  /** Files whose cached summary is new. */
  summarised: string[];
}

/** Brings the cache up to date in short batches, so that it can be stopped, and can share the work with another process. */
export class Indexer {
  private writer: CacheWriter | undefined;
  /** As the cache has them. */
  private stamps = new Map<string, string | null>();
  /** Top files as last planned: subagents are looked for only under those that have changed. */
  private planned = new Map<string, string>();
  private jobs = new Map<string, Job>();
  private unlisted: string[] = [];
  private needsLinks = false;
  private batchBytes = FIRST_BATCH_BYTES;

  constructor(private readonly dataDir: string) {}

  /** `files` is everything in the project folders, the newest first. */
  async plan(files: FileRef[]): Promise<void> {
    if (!this.writer) {
      await this.locked(() => {});
      this.stamps = this.open().stamps();
    }
    const fresh = new Map<string, Job>();
    const seen = new Set<string>();
    for (const { path: top } of files.filter(({ path, stamp }) => this.planned.get(path) !== stamp)) {
      for (const path of [top, ...subagentFilesOf(top)]) {
        const stats = statOf(path);
        seen.add(path);
        if (stats && this.stamps.get(path) !== stampOf(stats)) fresh.set(path, { path, top, size: stats.size });
      }
      await breathe();
    }
    const listed = new Map(files.map(({ path, stamp }) => [path, stamp]));
    const hasLostSome = this.planned.size === 0 || [...this.planned.keys()].some((path) => !listed.has(path));
    if (hasLostSome) this.unlisted = [...this.stamps.keys()].filter((path) => !listed.has(path) && !seen.has(path));
    this.planned = listed;
    this.jobs = new Map([...fresh, ...this.jobs]);
  }

  async step(): Promise<IndexStep> {
    const hasWork = this.jobs.size > 0 || this.unlisted.length > 0;
    const summarised = hasWork ? await this.locked((writer) => this.runBatch(writer)) : [];
    const isDone = this.jobs.size === 0;
    this.batchBytes = isDone ? FIRST_BATCH_BYTES : Math.min(this.batchBytes * 2, MAX_BATCH_BYTES);
    return { isDone, summarised, bytesLeft: [...this.jobs.values()].reduce((sum, { size }) => sum + size, 0) };
  }

  close(): void {
    this.writer?.database.close();
  }

  private open(): CacheWriter {
    this.writer ??= new CacheWriter(openForWriting(this.dataDir));
    return this.writer;
  }

  private locked<T>(work: (writer: CacheWriter) => T): Promise<T> {
    return withLock(this.dataDir, INDEX_LOCK, async () => {
      const writer = this.open();
      return inTransaction(writer.database, () => work(writer));
    });
  }

  private runBatch(writer: CacheWriter): string[] {
    for (const path of this.unlisted.splice(0)) {
      if (writer.forgetIfGone(path)) this.stamps.delete(path);
    }
    const summarised: string[] = [];
    let room = this.batchBytes;
    for (const job of this.jobs.values()) {
      if (room <= 0) break;
      const source = openIfReadable(job.path);
      const { bytes, isDone } = source ? this.advance(writer, source, job, room) : { bytes: 0, isDone: true };
      // Opening a file costs about as much as a few kilobytes in it.
      room -= bytes + 8192;
      job.size = Math.max(0, job.size - bytes);
      if (!isDone) continue;
      this.jobs.delete(job.path);
      summarised.push(job.path);
    }
    if (this.jobs.size > 0 || !this.needsLinks) return summarised;
    this.needsLinks = false;
    return [...summarised, ...writer.linkTitles()];
  }

  private advance(writer: CacheWriter, source: FileSource, job: Job, room: number): { bytes: number; isDone: boolean } {
    try {
      // Title links are written when a file starts, so an append never calls for linking again.
      this.needsLinks ||= !this.stamps.get(job.path);
      const result = writer.advance(source, job.top, room);
      if (result.isDone) this.stamps.set(job.path, stampOf(source.stats));
      return result;
    } finally {
      source.close();
    }
  }
}

/** The list names a file that cannot be read. Here it must only not stop the others. */
function openIfReadable(path: string): FileSource | null {
  try {
    return openFileSource(path);
  } catch {
    return null;
  }
}
