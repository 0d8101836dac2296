import { workerData } from 'node:worker_threads';
import { type Database, openForReading } from '../cache/database';
import { saysCorrupt } from '../cache/location';
import { summarise } from '../cache/summaries';
import type { ExportRequest } from '../export/streams';
import type { FileRef } from '../files/read';
import { readDetail, readRawLine, readSpilled } from '../reader/detail';
import { findInThread } from '../reader/find';
import { outlineOf } from '../reader/outline';
import { readPage } from '../reader/page';
import { type KnownLibrary, Lookup } from '../search/lookup';
import { type SearchRequest, search } from '../search/search';
import { usageOf } from '../usage/usage';
import { serveCalls } from './rpc';

let database: Database | null = null;
let lookup = new Lookup({ sessions: [], tops: [] });

function cache(): Database | null {
  try {
    database ??= openForReading(workerData);
  } catch (error) {
    // A corrupt cache is rebuilt by whoever hears of it. Any other trouble only means going without.
    if (saysCorrupt(String(error))) throw error;
  }
  return database;
}

function closeCache(): void {
  database?.close();
  database = null;
  lookup.forgetFiles();
}

// The Markdown libraries are slow to load, and only an export needs them.
const exports = (): Promise<typeof import('../export/streams')> => import('../export/streams');

const api = {
  summarise: ({ files, readWhole }: { files: FileRef[]; readWhole: boolean }) => summarise(cache(), files, readWhole),
  page: readPage,
  outline: outlineOf,
  detail: readDetail,
  rawLine: readRawLine,
  spilled: readSpilled,
  find: findInThread,
  setLibrary: (library: KnownLibrary) => {
    lookup = new Lookup(library);
  },
  search: (request: SearchRequest) => search(cache(), lookup, request),
  usage: ({ since }: { since?: number }) => usageOf(cache(), lookup, since),
  startExport: async (request: ExportRequest) => (await exports()).startExport(request),
  readExport: async (id: string) => (await exports()).readExport(id),
  endExport: async (id: string) => (await exports()).endExport(id),
  closeCache: (_input: null) => closeCache(),
};

export type QueryApi = typeof api;

serveCalls(api, closeCache);
