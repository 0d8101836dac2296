import { yieldToEventLoop } from '../../base/event-loop';
import { withLock } from '../../base/files/lock';
import { type FileRef, stampOf } from '../../base/files/read';
import { topFileOf } from '../../formats/transcripts/files';
import { isStoredPath, storedRootOf } from '../../formats/vault/stored-source';
import { sourceStatsOf, subagentFilesOf } from '../sources';
import { inTransaction, openForWriting } from './database';
import { type Extract, extractBatch, type FileProgress } from './extract';
import { INDEX_LOCK } from './location';
import type { StampedVerdict } from './verdicts';
import { CacheWriter } from './writer';

/** Batches start small, so that the newest sessions can be searched at once, and grow for speed. */
const FIRST_BATCH_BYTES = 4 << 20;
const MAX_BATCH_BYTES = 16 << 20;
const MAX_BATCH_FILES = 1000;

interface Job {
  path: string;
  /** The file in the plan that led to this one. */
  listed: string;
  /** The file in the project folder that this one is, or is a subagent of. */
  top: string;
  bytesLeft: number;
  /** Set while a file is part-way, when the cache may not have the last stretch yet. */
  from?: FileProgress;
}

interface JobResult {
  job: Job;
  /** What the cache was believed to have when the reading began. */
  from: FileProgress | null;
  extract: Extract | null;
}

/** Another thread, which reads the next batch while this one writes the last. */
export interface Extractor {
  extract: typeof extractBatch;
  stop(): Promise<void>;
}

export interface IndexStep {
  bytesLeft: number;
  isDone: boolean;
  /** Files whose cached summary is new. */
  summarised: string[];
}

/** What the library lists, the newest first. A large one changes every second, so only the difference is sent again. */
export interface Listing {
  files: FileRef[];
  /** Null when `files` is everything. Otherwise they are those that are new or changed since the last listing. */
  gone: string[] | null;
}

/** Brings the cache up to date in short batches, so that it can be stopped, and can share the work with another process. */
export class Indexer {
  private writer: CacheWriter | undefined;
  /** The stamp of each file in the cache, by path. */
  private stamps = new Map<string, string | null>();
  /** The stamps of the top files at the last plan. Subagents are looked for only under those that have changed. */
  private readonly planned = new Map<string, string>();
  private jobs = new Map<string, Job>();
  private reading: Promise<JobResult[]> | undefined;
  /** Files that the cache has and the library no longer lists. */
  private unlisted: string[] = [];
  /** The listed files of which something could not be read in the vault. */
  private readonly unreadInVault = new Set<string>();
  /** Those of them that the next plan takes up again, although they have not changed. */
  private toRetry: string[] = [];
  private hasPlanned = false;
  private needsTitleLinks = false;
  private batchBytes = FIRST_BATCH_BYTES;

  constructor(
    private readonly dataDir: string,
    private readonly extractor: Extractor,
  ) {}

  /** False when it is given a difference and has no earlier listing, as after a restart of its thread. */
  async plan({ files, gone }: Listing): Promise<boolean> {
    if (!this.hasPlanned && gone) return false;
    if (!this.hasPlanned) this.stamps = await this.inLockedTransaction((writer) => writer.stamps());
    const listed = new Set(files.map(({ path }) => path));
    const lost = new Set(gone ?? [...this.planned.keys()].filter((path) => !listed.has(path)));
    const changed = files.flatMap(({ path, stamp }) => (this.planned.get(path) === stamp ? [] : path));
    const retried = this.toRetry.filter((path) => this.planned.has(path) && !lost.has(path));
    const fresh = new Map<string, Job>();
    const seen = new Set<string>();
    for (const top of [...changed, ...retried]) {
      for (const path of [top, ...subagentFilesOf(top)]) {
        const stats = sourceStatsOf(path);
        seen.add(path);
        if (stats && this.stamps.get(path) !== stampOf(stats))
          fresh.set(path, { path, listed: top, top: topFileOf(top), bytesLeft: stats.size });
      }
      await yieldToEventLoop();
    }
    const hasLostSome = this.planned.size === 0 || lost.size > 0;
    for (const path of lost) this.planned.delete(path);
    for (const { path, stamp } of files) this.planned.set(path, stamp);
    this.toRetry = [];
    this.hasPlanned = true;
    if (hasLostSome) {
      // A backed-up subagent is on no disk, and stays for as long as its session is read from the vault.
      const stored = new Set([...this.planned.keys()].filter(isStoredPath).map(storedRootOf));
      const isKept = (path: string): boolean =>
        this.planned.has(path) || seen.has(path) || (isStoredPath(path) && stored.has(storedRootOf(path)));
      this.unlisted = [...this.stamps.keys()].filter((path) => !isKept(path));
    }
    // What has just changed goes ahead of the jobs that were waiting.
    const waiting = [...this.jobs].filter(([path]) => !fresh.has(path));
    this.jobs = new Map([...fresh, ...waiting]);
    return true;
  }

  /** Has the next plan take them up again, since a stored file keeps its stamp when its drive comes back. */
  retryVault(): void {
    this.toRetry = [...this.toRetry, ...this.unreadInVault];
    this.unreadInVault.clear();
  }

  async step(): Promise<IndexStep> {
    const reading = this.reading ?? this.readNext(extractBatch);
    this.reading = undefined;
    const batch = await reading;
    if (this.jobs.size > 0) {
      this.batchBytes = Math.min(this.batchBytes * 2, MAX_BATCH_BYTES);
      this.reading = this.readNext(this.extractor.extract);
      // The next step reports a failure. Until then it must not count as unhandled.
      this.reading.catch(() => {});
    }
    const hasWork = batch.length > 0 || this.unlisted.length > 0;
    const summarised = hasWork ? await this.inLockedTransaction((writer) => this.write(writer, batch)) : [];
    const isDone = this.jobs.size === 0 && !this.reading;
    if (isDone) {
      this.batchBytes = FIRST_BATCH_BYTES;
      await this.extractor.stop();
    }
    return { isDone, summarised, bytesLeft: [...this.jobs.values()].reduce((sum, job) => sum + job.bytesLeft, 0) };
  }

  /** Does a round of the merging that makes searches faster, and says whether to call again. */
  merge(): Promise<boolean> {
    return this.inLockedTransaction((writer) => {
      const hasMerged = writer.mergeSome();
      if (!hasMerged) writer.shrink();
      return hasMerged;
    });
  }

  storeVerdict(found: StampedVerdict): Promise<void> {
    return this.inLockedTransaction((writer) => writer.storeVerdict(found));
  }

  close(): void {
    this.writer?.database.close();
  }

  private inLockedTransaction<T>(work: (writer: CacheWriter) => T): Promise<T> {
    return withLock(this.dataDir, INDEX_LOCK, async () => {
      const writer = this.writer ?? new CacheWriter(openForWriting(this.dataDir));
      this.writer = writer;
      return inTransaction(writer.database, () => work(writer));
    });
  }

  private async readNext(extract: Extractor['extract']): Promise<JobResult[]> {
    const chosen: Omit<JobResult, 'extract'>[] = [];
    let bytes = 0;
    for (const job of this.jobs.values()) {
      chosen.push({ job, from: job.from ?? this.writer?.progressOf(job.path) ?? null });
      bytes += job.bytesLeft;
      if (chosen.length === MAX_BATCH_FILES || bytes >= this.batchBytes) break;
    }
    const extracts = await extract({
      jobs: chosen.map(({ job, from }) => ({ path: job.path, top: job.top, from })),
      maxBytes: this.batchBytes,
    });
    return chosen.slice(0, extracts.length).map(({ job, from }, index) => {
      const found = extracts[index] ?? null;
      if (!found && isStoredPath(job.path)) this.unreadInVault.add(job.listed);
      if (found?.stamp === null) {
        const { bookmark, summary, isFirstReading } = found;
        job.from = { bookmark, summary, isFirstReading };
        job.bytesLeft = bookmark.size - bookmark.offset;
      } else {
        // If the file grew while it was read, a new job has taken this one's place, and must stay.
        if (this.jobs.get(job.path) === job) this.jobs.delete(job.path);
      }
      return { job, from, extract: found };
    });
  }

  private write(writer: CacheWriter, batch: JobResult[]): string[] {
    for (const path of this.unlisted.splice(0)) if (writer.forgetIfGone(path)) this.stamps.delete(path);
    const summarised: string[] = [];
    for (const { job, from, extract } of batch) {
      // It may have been erased since it was read.
      if (!extract || !sourceStatsOf(job.path)) continue;
      if (!writer.store(job.path, job.top, from, extract)) {
        // Another process has indexed more of this file, so the job starts again from where that one stopped.
        job.from = undefined;
        this.jobs.set(job.path, job);
        continue;
      }
      // Title links are written when a file starts, so an append never calls for linking again.
      this.needsTitleLinks ||= extract.continues === null;
      this.stamps.set(job.path, extract.stamp);
      if (extract.stamp) summarised.push(job.path);
    }
    if (this.jobs.size > 0 || this.reading || !this.needsTitleLinks) return summarised;
    this.needsTitleLinks = false;
    return [...summarised, ...writer.linkTitles()];
  }
}
