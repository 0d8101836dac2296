import { createHash, randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { errnoOf, isMissing } from './errors';
import { retryWhileHeld, retryWhileHeldSync } from './held';

export type Chunks = AsyncIterable<Buffer> | Iterable<Buffer>;

const NO_HARD_LINKS = ['EPERM', 'ENOTSUP', 'EOPNOTSUPP', 'ENOSYS', 'EINVAL', 'EISDIR', 'EMLINK'];

export function syncFile(fd: number): Promise<void> {
  return new Promise((resolve, reject) => fs.fsync(fd, (error) => (error ? reject(error) : resolve())));
}

/** Makes the folder's new names durable. Windows and some network disks cannot, and need not. */
export async function syncFolder(dir: string): Promise<void> {
  let fd: number | undefined;
  try {
    fd = fs.openSync(dir, 'r');
    await syncFile(fd);
  } catch {
    // The files themselves are synced already.
  } finally {
    if (fd !== undefined) fs.closeSync(fd);
  }
}

export function makePrivateFolder(dir: string): void {
  fs.mkdirSync(dir, { recursive: true, mode: 0o700 });
}

export function writeFully(fd: number, bytes: Buffer): void {
  for (let offset = 0; offset < bytes.length; ) offset += fs.writeSync(fd, bytes, offset);
}

interface NewFileOptions {
  mtimeMs?: number;
  /** The SHA-256 of the chunks, where their reader has already checked that. */
  knownHash?: string;
}

/** Writes and syncs a private file that must not exist yet, and returns its SHA-256. */
export async function writeNewFile(
  file: string,
  chunks: Chunks,
  { mtimeMs, knownHash }: NewFileOptions = {},
): Promise<string> {
  const hash = createHash('sha256');
  const fd = fs.openSync(file, 'wx', 0o600);
  try {
    for await (const chunk of chunks) {
      if (!knownHash) hash.update(chunk);
      writeFully(fd, chunk);
    }
    if (mtimeMs !== undefined) fs.futimesSync(fd, mtimeMs / 1000, mtimeMs / 1000);
    await syncFile(fd);
  } finally {
    fs.closeSync(fd);
  }
  return knownHash ?? hash.digest('hex');
}

export function removeIfPresent(file: string): void {
  try {
    retryWhileHeldSync(() => fs.unlinkSync(file));
  } catch (error) {
    if (!isMissing(error)) throw error;
  }
}

/** Removes a file, or a folder with all that is below it. A link is removed and never followed. */
export function removeTreeIfPresent(target: string): void {
  retryWhileHeldSync(() => fs.rmSync(target, { recursive: true, force: true }));
}

/** Renames over whatever is there. */
export const moveOver = (from: string, to: string): Promise<void> => retryWhileHeld(() => fs.renameSync(from, to));

/** Renames, but fails with `EEXIST` rather than replace a file, which `rename` would do without a word. */
export async function moveToNewName(from: string, to: string): Promise<void> {
  try {
    await retryWhileHeld(() => fs.linkSync(from, to), NO_HARD_LINKS);
  } catch (error) {
    if (!NO_HARD_LINKS.includes(errnoOf(error) ?? '')) throw error;
    // exFAT and some shares have no links: claim the name with an empty file, then replace that.
    fs.closeSync(fs.openSync(to, 'wx', 0o600));
    return moveOver(from, to);
  }
  await retryWhileHeld(() => fs.unlinkSync(from));
}

/** Replaces one of this app's own files atomically. Claude's files are written by the applier alone. */
export async function writeOwnFile(file: string, text: string): Promise<void> {
  const temporary = `${file}.${randomBytes(4).toString('hex')}.tmp`;
  try {
    await writeNewFile(temporary, [Buffer.from(text)]);
    await moveOver(temporary, file);
  } finally {
    removeIfPresent(temporary);
  }
  await syncFolder(path.dirname(file));
}
