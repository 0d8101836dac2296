import path from 'node:path';
import { workerData as dataDir } from 'node:worker_threads';
import { serveCalls, WorkerClient } from '../base/worker-calls';
import type { ExtractCalls, IndexCalls } from '../model/index/calls';
import { toCacheProblem } from '../model/index/corruption';
import { Indexer } from '../model/index/indexer';
import { summarise } from '../model/index/summaries';

const extractor = new WorkerClient<ExtractCalls>(
  path.join(import.meta.dirname, 'extract-worker.js'),
  dataDir,
  () => {},
);

const indexer = new Indexer(dataDir, {
  extract: (request) => extractor.call('extractBatch', request),
  stop: () => extractor.stop(),
});

const calls: IndexCalls = {
  plan: (listing) => indexer.plan(listing),
  retryVault: () => indexer.retryVault(),
  step: () => indexer.step(),
  merge: () => indexer.merge(),
  storeVerdict: (found) => indexer.storeVerdict(found),
  glance: (files) => summarise(null, files, 'ends'),
};

serveCalls(() => calls, { close: () => indexer.close(), describeError: toCacheProblem });
