import { createHash, subtle } from 'node:crypto';
import { isObject, type JsonObject, LATEST_DATE, textOf, textsOf, timeOf } from '../../../../shared/json';
import { type Area, identify, type PathIdentity } from './allow-list';

// docs/vault-format.md describes these files. Users keep them, so change them only with a new version.
// They are checked by hand rather than with zod, which the thread that lists sessions has no time to load.

export const VAULT_VERSION = 2;
export const CHUNK_BYTES = 1 << 20;

/** A pair, because that is how a list stores it. */
export type Chunk = [sha256: string, length: number];

export const sizeOfChunks = (chunks: Chunk[]): number => chunks.reduce((sum, [, length]) => sum + length, 0);

/** What a record or transcript says about its session, so that listing a vault reads no conversation. */
export interface SessionFacts {
  title?: string;
  cwd?: string;
  project?: string;
  lastActivity?: number;
  /** A record's current transcript, or the session that a subagent worked for. */
  cliSessionId?: string;
  transcriptIds?: string[];
  plans?: string[];
  isRemote?: boolean;
  isArchived?: boolean;
  hasMessages?: boolean;
}

/** One version of one file. */
export interface ListEntry {
  /** The installation that read it from Claude's folders. */
  origin: string;
  area: Area;
  /** The area's folder on that computer. */
  place: string;
  path: string;
  size: number;
  mtime: number;
  /** Lets a backup see that a file is unchanged without reading it. It is empty for an imported file. */
  stamp: string;
  /** The sequence number of the backup that first held it. */
  seq: number;
  /** The last backup that held it, when that is a later one. */
  until?: number;
  /** False when the file was already empty, zeroed or unparsable in Claude's folder. */
  healthy: boolean;
  chunks: Chunk[];
  about?: SessionFacts;
}

/** An entry together with what its path says about it. */
export type ListedFile = ListEntry & PathIdentity;

/** Gives the entry itself to keep it, a smaller one whose chunks are stored to replace it, or null to drop it. */
export type EditEntry = (entry: ListedFile) => ListedFile | null;

export type PutChunk = (hash: string, bytes: Buffer) => Promise<void>;

/** Stores the chunks that an edit needs in the part that it is for, and then gives the edit. */
export type PrepareEdit = (putChunk: PutChunk) => Promise<EditEntry>;

/** One backup. It holds each version of its part whose sequence numbers, from the first to the last, include its own. */
export interface BackupManifest {
  id: string;
  kind: 'backup' | 'import';
  seq: number;
  time: number;
  files: number;
  bytes: number;
  /** Sessions with a new record or transcript since the backup before. */
  changed: number;
}

export const sha256 = (bytes: Buffer | string): string => createHash('sha256').update(bytes).digest('hex');

/** The same on the thread pool. Without SHA instructions, hashing is most of the work of a backup or a restore. */
export const sha256InBackground = async (bytes: Buffer): Promise<string> =>
  Buffer.from(await subtle.digest('SHA-256', bytes as Buffer<ArrayBuffer>)).toString('hex');

export const isHash = (value: unknown): value is string => typeof value === 'string' && /^[0-9a-f]{64}$/.test(value);
export const isCount = (value: unknown): value is number => Number.isSafeInteger(value) && Number(value) >= 0;

export function isChunk(value: unknown): value is Chunk {
  if (!Array.isArray(value)) return false;
  const [hash, length] = value;
  return isHash(hash) && isCount(length) && length > 0 && length <= CHUNK_BYTES;
}

function aboutFrom(fields: JsonObject): SessionFacts {
  return {
    title: textOf(fields.title) ?? undefined,
    cwd: textOf(fields.cwd) ?? undefined,
    project: textOf(fields.project) ?? undefined,
    lastActivity: timeOf(fields.lastActivity) ?? undefined,
    cliSessionId: textOf(fields.cliSessionId) ?? undefined,
    transcriptIds: fields.transcriptIds ? textsOf(fields.transcriptIds) : undefined,
    plans: fields.plans ? textsOf(fields.plans) : undefined,
    isRemote: fields.isRemote === true || undefined,
    isArchived: fields.isArchived === true || undefined,
    hasMessages: fields.hasMessages === true || undefined,
  };
}

/** Null when it is malformed, or names a file outside the allow-list. */
export function entryFrom(value: unknown): ListedFile | null {
  if (!isObject(value)) return null;
  const { origin, area, place, path, size, mtime, stamp, seq, until, healthy, chunks, about } = value;
  if (typeof origin !== 'string' || typeof place !== 'string' || typeof path !== 'string') return null;
  if ((area !== 'desktop' && area !== 'claude-code') || typeof stamp !== 'string') return null;
  if (!isCount(size) || !isCount(seq) || typeof mtime !== 'number') return null;
  if (!Array.isArray(chunks) || !chunks.every(isChunk)) return null;
  const identity = identify(area, path);
  if (!identity || sizeOfChunks(chunks) !== size) return null;
  return {
    origin,
    area,
    place,
    path,
    size,
    // A time that is no date is no reason to give up the file.
    mtime: Math.abs(mtime) <= LATEST_DATE ? mtime : 0,
    stamp,
    seq,
    until: isCount(until) ? until : undefined,
    healthy: healthy === true,
    chunks,
    about: isObject(about) ? aboutFrom(about) : undefined,
    kind: identity.kind,
    owner: identity.owner,
    profile: identity.profile,
    project: identity.project,
  };
}

/** Only the stored fields, always in one order, because a version 1 list is named by the hash of its bytes. */
export function storedFieldsOf(entry: ListEntry): ListEntry {
  const { path, area, place, origin, size, mtime, stamp, seq, until, healthy, chunks, about } = entry;
  return {
    path,
    area,
    place,
    origin,
    size,
    mtime,
    stamp,
    seq,
    until,
    healthy,
    chunks,
    about: about && aboutFrom(about as JsonObject),
  };
}

/** Null when it is malformed. */
export function backupFrom(value: unknown): BackupManifest | null {
  if (!isObject(value)) return null;
  const { id, kind, seq, time, files, bytes, changed } = value;
  if (typeof id !== 'string' || (kind !== 'backup' && kind !== 'import')) return null;
  if (!isCount(seq) || !isCount(time) || !isCount(files) || !isCount(bytes) || !isCount(changed)) return null;
  return time > LATEST_DATE ? null : { id, kind, seq, time, files, bytes, changed };
}

/** Names a file: every version of it has the same key. */
export const fileKey = ({ origin, place, path }: Pick<ListEntry, 'origin' | 'place' | 'path'>): string =>
  `${origin}\0${place}\0${path}`;

/** Names a version, whichever backup held it last. */
export const versionKey = (entry: ListEntry): string =>
  `${fileKey(entry)}\0${entry.seq}\0${entry.size}\0${entry.chunks.at(-1)?.[0]}`;

export const hashesIn = (entries: Iterable<Pick<ListEntry, 'chunks'>>): Set<string> => {
  const hashes = new Set<string>();
  for (const { chunks } of entries) for (const [hash] of chunks) hashes.add(hash);
  return hashes;
};

/** Each version once, with the last backup that any of its entries names. */
export function mergedEntries(entries: Iterable<ListedFile>): ListedFile[] {
  const byKey = new Map<string, ListedFile>();
  for (const entry of entries) {
    const key = versionKey(entry);
    const known = byKey.get(key);
    if (!known || (entry.until ?? 0) > (known.until ?? 0)) byKey.set(key, entry);
  }
  return [...byKey.values()];
}
