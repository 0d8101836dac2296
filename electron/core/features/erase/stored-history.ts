import type { ErasedMatcher } from '../../formats/erasures/erased-ids';
import { withoutPrompts } from '../../formats/erasures/prompts';
import { promptsIn } from '../../formats/transcripts/prompt-history';
import { DamagedChunk, storedBytes } from '../../formats/vault/chunks';
import {
  CHUNK_BYTES,
  type Chunk,
  fileKey,
  type PrepareEdit,
  type PutChunk,
  sha256,
  sizeOfChunks,
} from '../../formats/vault/format';
import type { VaultPart } from '../../formats/vault/part';
import type { FileVersion, VaultIndex } from '../../formats/vault/vault-index';
import { fingerprintOf, isPrefixOf, tipsOf } from '../../formats/vault/versions';

const NEWLINE = 0x0a;

/** Null when a chunk is damaged or missing. */
export function bytesOf(version: FileVersion, chunks = version.chunks): Buffer | null {
  try {
    return storedBytes({ ...version, chunks });
  } catch (error) {
    if (error instanceof DamagedChunk) return null;
    throw error;
  }
}

export const historyTipsOf = ({ versions }: VaultIndex): FileVersion[] =>
  tipsOf(versions.filter(({ kind }) => kind === 'history'));

/** The whole version, or else each of its chunks that can be read. */
function readablePiecesOf(version: FileVersion): Buffer[] {
  const whole = bytesOf(version);
  return whole ? [whole] : version.chunks.flatMap((chunk) => bytesOf(version, [chunk]) ?? []);
}

/** The versions of the prompt history that between them have every line that the vault holds. */
export const storedHistories = (index: VaultIndex): Buffer[] => historyTipsOf(index).flatMap(readablePiecesOf);

async function putBytes(putChunk: PutChunk, content: Buffer): Promise<Chunk[]> {
  const chunks: Chunk[] = [];
  for (let start = 0; start < content.length; start += CHUNK_BYTES) {
    const bytes = content.subarray(start, start + CHUNK_BYTES);
    const hash = sha256(bytes);
    chunks.push([hash, bytes.length]);
    await putChunk(hash, bytes);
  }
  return chunks;
}

/** A chunk that cannot be read stays as it is, since it holds other sessions' prompts and may yet arrive. */
async function editChunk(
  version: FileVersion,
  chunk: Chunk,
  putChunk: PutChunk,
  matcher: ErasedMatcher,
): Promise<Chunk[]> {
  const bytes = bytesOf(version, [chunk]);
  if (!bytes) return [chunk];
  // A line that goes on in the chunk before or after cannot be judged from this one.
  const secondLine = bytes.indexOf(NEWLINE) + 1;
  const start = promptsIn(bytes.subarray(0, secondLine)).length > 0 ? 0 : secondLine;
  const end = bytes.lastIndexOf(NEWLINE) + 1;
  const cleaned = withoutPrompts(bytes.subarray(start, end), matcher);
  return cleaned
    ? putBytes(putChunk, Buffer.concat([bytes.subarray(0, start), cleaned, bytes.subarray(end)]))
    : [chunk];
}

/** In a version 1 part, an erase that was killed may have written a version's shorter self, and removed the chunks of the longer one. */
function shortenedSelfOf(version: FileVersion, histories: FileVersion[]): FileVersion | undefined {
  const isSelf = (other: FileVersion): boolean =>
    fileKey(other) === fileKey(version) && other.seq === version.seq && other.mtime === version.mtime;
  const shortened = histories.find((other) => other.size < version.size && isSelf(other));
  return shortened && !bytesOf(version) && bytesOf(shortened) ? shortened : undefined;
}

/**
 * Stores each version of the prompt history without the sessions' lines, and gives its new chunks by its old
 * fingerprint. An edited version still starts with the chunks of the one before, which pruning relies on.
 */
async function editHistories(
  histories: FileVersion[],
  putChunk: PutChunk,
  matcher: ErasedMatcher,
): Promise<Map<string, Chunk[]>> {
  const edited = new Map<string, Chunk[]>();
  // Only a version that ends with a whole line can be built on, since a line is judged as a whole.
  const endingInNewline: FileVersion[] = [];
  for (const version of histories.toSorted((a, b) => a.size - b.size)) {
    if (edited.has(fingerprintOf(version))) continue;
    const shortened = shortenedSelfOf(version, histories);
    if (shortened) {
      edited.set(fingerprintOf(version), edited.get(fingerprintOf(shortened)) ?? shortened.chunks);
      continue;
    }
    const base = endingInNewline.findLast((shorter) => isPrefixOf(shorter, version));
    const appendedChunks = version.chunks.slice(base?.chunks.length ?? 0);
    const appended = bytesOf(version, appendedChunks);
    const cleaned = appended && withoutPrompts(appended, matcher);
    const chunks = [...((base && edited.get(fingerprintOf(base))) ?? [])];
    if (appended) chunks.push(...(cleaned ? await putBytes(putChunk, cleaned) : appendedChunks));
    else for (const chunk of appendedChunks) chunks.push(...(await editChunk(version, chunk, putChunk, matcher)));
    edited.set(fingerprintOf(version), chunks);
    if (appended?.at(-1) === NEWLINE) endingInNewline.push(version);
  }
  return edited;
}

export const historiesIn = ({ versions }: VaultIndex, { dir }: VaultPart): FileVersion[] =>
  versions.filter(({ part, kind }) => part === dir && kind === 'history');

/** Shortens these versions, and leaves every other as it is, such as one that came after the index was read. */
export const editOfHistories =
  (histories: FileVersion[], matcher: ErasedMatcher): PrepareEdit =>
  async (putChunk) => {
    const edited = await editHistories(histories, putChunk, matcher);
    return (entry) => {
      const chunks = (entry.kind === 'history' && edited.get(fingerprintOf(entry))) || entry.chunks;
      return fingerprintOf({ chunks }) === fingerprintOf(entry)
        ? entry
        : { ...entry, chunks, size: sizeOfChunks(chunks) };
    };
  };
