import type { CacheConnection } from '../cache/connection';
import type { ExportRequest } from '../export/streams';
import { readDetail, readRawLine, readSpilled } from '../reader/detail';
import { findInThread } from '../reader/find';
import { outlineOf } from '../reader/outline';
import { readPage } from '../reader/page';
import { Lookup, type SessionWithFiles } from '../search/lookup';
import { type SearchRequest, search } from '../search/search';
import { compareTranscripts } from '../transcripts/compare';
import { gapsIn } from '../transcripts/gaps';
import { usageOf } from '../usage/usage';

// The Markdown libraries are slow to load, and only an export needs them.
const streams = (): Promise<typeof import('../export/streams')> => import('../export/streams');

/** What the query worker answers. Its type is the contract with the main thread. */
export function queriesOn(cache: CacheConnection) {
  const lookup = new Lookup();
  return {
    page: readPage,
    outline: outlineOf,
    detail: readDetail,
    rawLine: readRawLine,
    spilled: readSpilled,
    find: findInThread,
    gaps: gapsIn,
    compare: ([first, second]: [string, string]) => compareTranscripts(first, second),
    learnSessions: (sessions: SessionWithFiles[]) => lookup.learnSessions(sessions),
    forgetSessions: (ids: string[] | null) => lookup.forgetSessions(ids),
    learnFiles: (tops: string[]) => lookup.learnFiles(tops),
    search: (request: SearchRequest) => search(cache.open(), lookup, request),
    usage: ({ since }: { since?: number }) => usageOf(cache.open(), lookup, since),
    startExport: async (request: ExportRequest) => (await streams()).startExport(request),
    readExport: async (id: string) => (await streams()).readExport(id),
    endExport: async (id: string) => (await streams()).endExport(id),
  };
}
