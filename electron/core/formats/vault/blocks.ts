import { toProblem } from '../../../../shared/errors';
import { fileError, isMissing } from '../../base/files/errors';
import { type FetchBlock, fetchBlock, fetchBlockSync } from './block-files';
import type { Fault } from './condition';
import { keyNamed } from './encryption/keyring';
import { sha256, sha256InBackground, sizeOfChunks } from './format';
import type { VaultLocation } from './location';
import { decompress, decompressSync, unseal, unsealInBackground } from './packs/seal';
import type { BlockPlace } from './part';

/** What came of reading a block: its content, or why there is none. */
export type Read<Content> = { kind: 'intact'; content: Content } | Fault;

/** The bytes of each chunk, by its hash. */
export type OpenBlock = Map<string, Buffer>;

const DAMAGED: Fault = { kind: 'damaged' };

const faultAfter = (error: unknown, { file }: BlockPlace): Fault =>
  isMissing(error) ? { kind: 'missing' } : { kind: 'unreadable', problem: toProblem(fileError(error, 'read', file)) };

async function compressedBytes(vault: VaultLocation, place: BlockPlace, fetch: FetchBlock): Promise<Buffer | null> {
  const stored = await fetch(place);
  return place.range ? unsealInBackground(stored, keyNamed(vault, place.keyId)) : stored;
}

/** A block's bytes cut into its chunks, each with the hash that it should have. Null when the length is wrong. */
function chunksIn({ chunks }: BlockPlace, bytes: Buffer | null): [hash: string, bytes: Buffer][] | null {
  if (bytes?.length !== sizeOfChunks(chunks)) return null;
  let end = 0;
  return chunks.map(([hash, length]) => {
    end += length;
    return [hash, bytes.subarray(end - length, end)];
  });
}

async function openCompressed(place: BlockPlace, compressed: Buffer | null): Promise<Read<OpenBlock>> {
  const chunks = chunksIn(place, compressed && (await decompress(compressed, sizeOfChunks(place.chunks))));
  if (!chunks) return DAMAGED;
  const matches = await Promise.all(chunks.map(async ([hash, bytes]) => (await sha256InBackground(bytes)) === hash));
  return matches.includes(false) ? DAMAGED : { kind: 'intact', content: new Map(chunks) };
}

/** A block's compressed bytes, checked against its seal. That is enough to tell rot, at a tenth of the cost. */
export async function readCompressed(
  vault: VaultLocation,
  place: BlockPlace,
  fetch: FetchBlock = fetchBlock,
): Promise<Read<Buffer>> {
  try {
    const content = await compressedBytes(vault, place, fetch);
    // A version 1 file has no seal, so only its content can vouch for it.
    const isSound = content && (place.range || (await openCompressed(place, content)).kind === 'intact');
    return isSound ? { kind: 'intact', content } : DAMAGED;
  } catch (error) {
    return faultAfter(error, place);
  }
}

/** Every chunk is checked against its hash. */
export async function readBlock(
  vault: VaultLocation,
  place: BlockPlace,
  fetch: FetchBlock = fetchBlock,
): Promise<Read<OpenBlock>> {
  try {
    return await openCompressed(place, await compressedBytes(vault, place, fetch));
  } catch (error) {
    return faultAfter(error, place);
  }
}

export function readBlockSync(vault: VaultLocation, place: BlockPlace): Read<OpenBlock> {
  try {
    const stored = fetchBlockSync(place);
    const compressed = place.range ? unseal(stored, keyNamed(vault, place.keyId)) : stored;
    const chunks = chunksIn(place, compressed && decompressSync(compressed, sizeOfChunks(place.chunks)));
    const isSound = chunks?.every(([hash, bytes]) => sha256(bytes) === hash);
    return isSound ? { kind: 'intact', content: new Map(chunks) } : DAMAGED;
  } catch (error) {
    return faultAfter(error, place);
  }
}

const HOPEFULNESS: Fault['kind'][] = ['damaged', 'missing', 'unreadable'];

/** Of the faults of a chunk's copies, the one that leaves most hope. With no copy at all, the chunk is missing. */
export const faultOfAll = (faults: Fault[]): Fault =>
  faults.toSorted((a, b) => HOPEFULNESS.indexOf(b.kind) - HOPEFULNESS.indexOf(a.kind))[0] ?? { kind: 'missing' };

/** The first copy of a chunk that `read` finds intact, or else the fault of them all. */
export async function firstIntact<Content>(
  places: BlockPlace[],
  read: (place: BlockPlace) => Promise<Read<Content>>,
): Promise<Read<Content>> {
  const faults: Fault[] = [];
  for (const place of places) {
    const copy = await read(place);
    if (copy.kind === 'intact') return copy;
    faults.push(copy);
  }
  return faultOfAll(faults);
}
