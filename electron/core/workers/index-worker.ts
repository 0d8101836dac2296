import { workerData } from 'node:worker_threads';
import { Indexer } from '../cache/indexer';
import type { FileRef } from '../files/read';
import { serveCalls } from './rpc';

const indexer = new Indexer(workerData);

const api = {
  plan: (files: FileRef[]) => indexer.plan(files),
  step: (_input: null) => indexer.step(),
};

export type IndexApi = typeof api;

serveCalls(api, () => indexer.close());
