import type { Containment } from '../../formats/transcripts/compare-ids';
import type { LineBatch, RepointRequest } from '../../formats/transcripts/repoint';
import type { Repair } from '../../formats/transcripts/resume/repair';
import type { extractBatch } from './extract';
import type { IndexStep, Listing } from './indexer';
import type { FileSummary, FileToSummarise, ReadDepth } from './summaries';
import type { PromptsTrace, Trace } from './traces';
import type { StampedVerdict } from './verdicts';

// The model's calls to its workers. A feature declares its own queries, and asks them through `Workers.queriesOf`.

export type ExtractCalls = { extractBatch: typeof extractBatch };

export type IndexCalls = {
  plan(listing: Listing): Promise<boolean>;
  retryVault(input: null): void;
  step(input: null): Promise<IndexStep>;
  merge(input: null): Promise<boolean>;
  storeVerdict(found: StampedVerdict): Promise<void>;
  /** Before there is a cache the indexing thread is idle, so it takes a share of the list's work. */
  glance(files: FileToSummarise[]): Promise<FileSummary[]>;
};

/** What the query worker can answer as soon as it has started. */
export type CacheQueries = {
  summarise(input: { files: FileToSummarise[]; depth: ReadDepth }): Promise<FileSummary[]>;
  tracePrompts(history: string): PromptsTrace[];
  promptExcerpts(history: string): Map<string, string[]>;
  traceAgents(files: string[]): Promise<(Trace | null)[]>;
};

export type TranscriptQueries = {
  verdict(file: string): Promise<StampedVerdict>;
  repair(file: string): Promise<Repair | null>;
  compare(files: [first: string, second: string]): Promise<Containment>;
  /** Also gives the first message that only the first file has. */
  compareTurns(files: [first: string, second: string]): Promise<{ containment: Containment; firstOwnMessage?: string }>;
  repoint(request: RepointRequest): LineBatch;
  laterFolder(job: { file: string; first: string | null }): Promise<string | null>;
};
