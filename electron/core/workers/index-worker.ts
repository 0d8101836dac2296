import path from 'node:path';
import { workerData } from 'node:worker_threads';
import type { extractBatch } from '../cache/extract';
import { Indexer } from '../cache/indexer';
import { summarise } from '../cache/summaries';
import type { FileRef } from '../files/read';
import { serveCalls, WorkerClient } from './rpc';

const helper = new WorkerClient<{ extractBatch: typeof extractBatch }>(
  path.join(import.meta.dirname, 'extract-worker.js'),
  workerData,
  () => {},
);

const indexer = new Indexer(workerData, {
  extract: (request) => helper.call('extractBatch', request),
  rest: () => helper.stop(),
});

const api = {
  plan: (files: FileRef[]) => indexer.plan(files),
  step: (_input: null) => indexer.step(),
  /** Before there is a cache this thread is idle, and takes a share of the list's work. */
  glance: (files: FileRef[]) => summarise(null, files, false),
};

export type IndexApi = typeof api;

serveCalls(
  () => api,
  () => indexer.close(),
);
