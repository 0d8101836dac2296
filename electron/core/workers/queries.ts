import type { CacheConnection } from '../cache/connection';
import type { ExportRequest } from '../export/streams';
import { readDetail, readRawLine, readSpilled } from '../reader/detail';
import { findInThread } from '../reader/find';
import { outlineOf } from '../reader/outline';
import { readPage } from '../reader/page';
import { type KnownLibrary, Lookup } from '../search/lookup';
import { type SearchRequest, search } from '../search/search';
import { compareTranscripts } from '../transcripts/compare';
import { gapsIn } from '../transcripts/gaps';
import { usageOf } from '../usage/usage';

// The Markdown libraries are slow to load, and only an export needs them.
const streams = (): Promise<typeof import('../export/streams')> => import('../export/streams');

/** What the query worker answers. Its type is the contract with the main thread. */
export function queriesOn(cache: CacheConnection) {
  let lookup = new Lookup({ sessions: [], tops: [] });
  let arriving: KnownLibrary = { sessions: [], tops: [] };
  return {
    page: readPage,
    outline: outlineOf,
    detail: readDetail,
    rawLine: readRawLine,
    spilled: readSpilled,
    find: findInThread,
    gaps: gapsIn,
    compare: ([first, second]: [string, string]) => compareTranscripts(first, second),
    /** It comes in parts, since copying it whole would stall the main thread. */
    setLibrary: ({ part, isFirst, isLast }: { part: KnownLibrary; isFirst: boolean; isLast: boolean }) => {
      if (isFirst) arriving = { sessions: [], tops: [] };
      arriving.sessions.push(...part.sessions);
      arriving.tops.push(...part.tops);
      if (isLast) lookup = new Lookup(arriving);
    },
    search: (request: SearchRequest) => search(cache.open(), lookup, request),
    usage: ({ since }: { since?: number }) => usageOf(cache.open(), lookup, since),
    startExport: async (request: ExportRequest) => (await streams()).startExport(request),
    readExport: async (id: string) => (await streams()).readExport(id),
    endExport: async (id: string) => (await streams()).endExport(id),
  };
}
