import { createHash } from 'node:crypto';
import type { FileSource } from './source';

const SAMPLE_BYTES = 256;

/** How far a file has been read, with enough to tell an append from a rewrite. */
export interface Bookmark {
  offset: number;
  size: number;
  mtime: number;
  fingerprint: string;
}

function fingerprintOf(source: FileSource, offset: number): string {
  const length = Math.min(SAMPLE_BYTES, offset);
  const hash = createHash('sha1')
    .update(source.read(0, length))
    .update(source.read(offset - length, length));
  return `${source.stats.ino}:${hash.digest('base64')}`;
}

export function bookmarkAt(source: FileSource, offset: number): Bookmark {
  return { offset, size: source.size, mtime: source.stats.mtimeMs, fingerprint: fingerprintOf(source, offset) };
}

/** A file that was written without growing has changed somewhere that the samples may not cover. */
export function onlyGrewSince(source: FileSource, { offset, size, mtime, fingerprint }: Bookmark): boolean {
  if (source.size < size || (source.size === size && source.stats.mtimeMs !== mtime)) return false;
  return fingerprintOf(source, offset) === fingerprint;
}
