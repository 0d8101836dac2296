import { createHash } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { AppError } from '../../../shared/errors';
import { type JsonObject, parseObject } from '../../../shared/json';
import { fileError } from '../base/files/errors';
import { type FileRef, readBytes, readChunks, refOf } from '../base/files/read';
import { decodeText } from '../base/files/text';
import { isUnfinishedWork } from '../formats/desktop/account-fields';
import { chunksOfPieces, type Piece } from '../formats/transcripts/excerpt';
import { openDiskSource } from '../formats/transcripts/source';
import { rangeReaderOf, readStored, type StoredFile } from '../formats/vault/chunks';
import type { Content } from './plan';

const NEWLINE = 10;

export function changedSincePlan(file: string): AppError {
  return new AppError(
    'error',
    `${file} changed while the change was being prepared.`,
    'Nothing was overwritten. Try again.',
  );
}

export function requireUnchanged({ path, stamp }: FileRef): void {
  if (refOf(path)?.stamp !== stamp) throw changedSincePlan(path);
}

/** The stamp is checked after the last byte, so that a write during the read is caught too. */
async function* copyOf(from: FileRef): AsyncGenerator<Buffer> {
  try {
    yield* readChunks(from.path);
  } catch (error) {
    throw fileError(error, 'read', from.path);
  }
  requireUnchanged(from);
}

async function* piecesOnDisk(file: string, pieces: Piece[]): AsyncGenerator<Buffer> {
  const source = openDiskSource(file);
  try {
    yield* chunksOfPieces(source, pieces);
  } finally {
    source.close();
  }
}

async function* piecesInVault(file: StoredFile, pieces: Piece[]): AsyncGenerator<Buffer> {
  const read = rangeReaderOf(file);
  for (const piece of pieces) yield* typeof piece === 'string' ? [Buffer.from(piece)] : read(piece.start, piece.end);
}

/** Only the lines that are taken must be as planned, so a live session can be read. */
async function* excerptBytes({ from, pieces, sha256 }: Content & { kind: 'excerpt' }): AsyncGenerator<Buffer> {
  const hash = createHash('sha256');
  try {
    for await (const chunk of 'chunks' in from ? piecesInVault(from, pieces) : piecesOnDisk(from.path, pieces)) {
      hash.update(chunk);
      yield chunk;
    }
  } catch (error) {
    throw fileError(error, 'read', from.path);
  }
  if (hash.digest('hex') !== sha256) throw changedSincePlan(from.path);
}

async function readFields(from: FileRef | StoredFile): Promise<JsonObject> {
  let fields: JsonObject | null;
  try {
    fields = parseObject(decodeText('chunks' in from ? await buffer(readStored(from)) : readBytes(from.path)));
  } catch (error) {
    throw fileError(error, 'read', from.path);
  }
  if ('stamp' in from) requireUnchanged(from);
  if (!fields) throw changedSincePlan(from.path);
  return fields;
}

async function editedFields({ from, drop, set, keep }: Content & { kind: 'edited_json' }): Promise<JsonObject> {
  const fields = { ...(await readFields(from)), ...set };
  for (const name of drop) delete fields[name];
  if (keep) {
    const kept = await readFields(keep.from);
    for (const name of keep.fields) {
      if (name in kept) fields[name] = kept[name];
      else delete fields[name];
    }
  }
  for (const name in fields) if (isUnfinishedWork(name)) delete fields[name];
  return fields;
}

async function* followedBy(chunks: AsyncIterable<Buffer>, lines: string | undefined): AsyncGenerator<Buffer> {
  let lastByte = NEWLINE;
  for await (const chunk of chunks) {
    lastByte = chunk.at(-1) ?? lastByte;
    yield chunk;
  }
  if (lines) yield Buffer.from(lastByte === NEWLINE ? lines : `\n${lines}`);
}

async function splicedBytes({ from, at, length, text }: Content & { kind: 'spliced' }): Promise<Buffer> {
  const bytes = await buffer(copyOf(from));
  return Buffer.concat([bytes.subarray(0, at), Buffer.from(text), bytes.subarray(at + length)]);
}

/** The bytes of a content before any re-pointing. `repointingInWorker` adds that. */
export async function* chunksOf(content: Content): AsyncGenerator<Buffer> {
  if (content.kind === 'copy') yield* followedBy(copyOf(content.from), content.append);
  else if (content.kind === 'excerpt') yield* followedBy(excerptBytes(content), content.append);
  else if (content.kind === 'stored') yield* followedBy(readStored(content.from), content.append);
  else if (content.kind === 'spliced') yield await splicedBytes(content);
  else if (content.kind === 'edited_json') yield Buffer.from(JSON.stringify(await editedFields(content)));
  else yield Buffer.from(content.text);
}

/** Reading a chunk checks its SHA-256, so a file that is one whole chunk need not be hashed again. */
export function checkedHashOf(content: Content): string | undefined {
  if (content.kind !== 'stored' || content.append || content.repointing || content.from.ranges) return undefined;
  const [only, second] = content.from.chunks;
  return second ? undefined : only?.[0];
}

export type ContentReader = typeof chunksOf;
