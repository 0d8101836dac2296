import { sumOf } from '../../../../shared/collections';
import { AppError, toProblem } from '../../../../shared/errors';
import { runBlocking } from '../../base/event-loop';
import { faultOfAll, firstIntact, type OpenBlock, type Read, readBlock, readBlockSync, readCompressed } from './blocks';
import type { Condition, Fault } from './condition';
import { type Chunk, sizeOfChunks } from './format';
import { loadKnownIndex } from './known-index';
import { installationOf } from './layout';
import type { VaultLocation } from './location';
import { type BlockPlace, placesIn, type VaultPart } from './part';
import { stillHoldInBackground } from './probes';
import { partsByVault, readVault, type VaultReading } from './vault-index';

/** All that is needed to read the bytes of one version of a file, on any thread. */
export interface StoredFile {
  vault: VaultLocation;
  /** The folder of the part that holds it. */
  part: string;
  /** The path that the file has in Claude's folders, which only messages use. */
  path: string;
  chunks: Chunk[];
  /** For what is left of a damaged version: the range of bytes to take from each chunk. */
  ranges?: [start: number, end: number][];
}

const CHUNKS_AHEAD = 3;

/** A chunk that cannot be read for any other cause throws that cause. */
export class DamagedChunk extends AppError {
  constructor(
    file: StoredFile,
    place: BlockPlace | undefined,
    readonly condition: 'damaged' | 'missing',
  ) {
    super(
      'error',
      `The backup of ${file.path} is damaged or incomplete.`,
      'Check the backups to see which sessions are affected. A restore will bring back everything that is intact.',
      place?.file ?? file.part,
    );
  }
}

/** The parts of the file's installation, which has two while it converts one. */
export function partsHolding({ vault, part }: Pick<StoredFile, 'vault' | 'part'>): VaultPart[] {
  // A file that came from another thread has left its index behind.
  const parts = partsByVault.get(vault) ?? (runBlocking(loadKnownIndex(vault)) ?? readVault(vault)).parts;
  partsByVault.set(vault, parts);
  return parts.filter(({ installation }) => installation === installationOf(part));
}

/** By data folder, on a thread that must not wait on the vault's disk: has another thread look at the vault. */
export const backgroundLooks = new Map<string, () => Promise<VaultReading>>();

/** Reads one file's chunks, and checks each against its hash. Small ones share a block, which is then read once. */
export class ChunkReader {
  private last: { place: BlockPlace; block: Read<OpenBlock> } | undefined;
  private coming: { place: BlockPlace; block: Promise<Read<OpenBlock>> } | undefined;
  private unaltered: BlockPlace | undefined;

  constructor(private readonly file: StoredFile) {}

  async read(chunk: Chunk): Promise<Buffer> {
    const [hash] = chunk;
    const places = this.placesOf(hash);
    const block = await firstIntact(places, (place) => {
      if (this.coming?.place !== place) this.coming = { place, block: readBlock(this.file.vault, place) };
      return this.coming.block;
    });
    if (block.kind === 'intact') return block.content.get(hash) as Buffer;
    if (block.kind === 'missing' && (await this.mayHaveMoved()) && this.hasMoved(hash, places, await this.look()))
      return this.read(chunk);
    throw this.failure(block, places);
  }

  readSync(chunk: Chunk): Buffer {
    const [hash] = chunk;
    const places = this.placesOf(hash);
    const faults: Fault[] = [];
    for (const place of places) {
      if (this.last?.place !== place) this.last = { place, block: readBlockSync(this.file.vault, place) };
      const { block } = this.last;
      if (block.kind === 'intact') return block.content.get(hash) as Buffer;
      faults.push(block);
    }
    const fault = faultOfAll(faults);
    if (fault.kind === 'missing' && this.hasMoved(hash, places, this.lookSync())) return this.readSync(chunk);
    throw this.failure(fault, places);
  }

  /** Whether a copy of it is as it was written, without the cost of decompressing. Only `read` says why not. */
  async isUnaltered([hash]: Chunk): Promise<boolean> {
    for (const place of this.placesOf(hash)) {
      if (place !== this.unaltered && (await readCompressed(this.file.vault, place)).kind !== 'intact') continue;
      this.unaltered = place;
      return true;
    }
    return false;
  }

  check(chunk: Chunk): Promise<Condition> {
    return this.read(chunk).then(() => ({ kind: 'intact' }), conditionAfter);
  }

  private placesOf(hash: string): BlockPlace[] {
    return partsHolding(this.file).flatMap((part) => placesIn(part).get(hash) ?? []);
  }

  private async mayHaveMoved(): Promise<boolean> {
    const parts = partsHolding(this.file);
    for (const { probes } of parts) if (!(await stillHoldInBackground(probes))) return true;
    return parts.length === 0;
  }

  private async look(): Promise<VaultReading> {
    const { dataDir, dir } = this.file.vault;
    const reading = await backgroundLooks.get(dataDir)?.();
    return reading?.location.dir === dir ? reading : this.lookSync();
  }

  private lookSync(): VaultReading {
    const { vault } = this.file;
    return readVault(vault, partsByVault.get(vault), 'unchanged parts');
  }

  /** Pruning moves chunks to new packs, also between a preview and its change. Throws when the vault is away. */
  private hasMoved(hash: string, tried: BlockPlace[], { parts, problem }: VaultReading): boolean {
    if (problem) throw AppError.from(problem);
    partsByVault.set(this.file.vault, parts);
    return this.placesOf(hash).some(({ file }) => !tried.some((place) => place.file === file));
  }

  private failure(fault: Fault, [place]: BlockPlace[]): AppError {
    return fault.kind === 'unreadable' ? AppError.from(fault.problem) : new DamagedChunk(this.file, place, fault.kind);
  }
}

export const conditionAfter = (error: unknown): Fault =>
  error instanceof DamagedChunk ? { kind: error.condition } : { kind: 'unreadable', problem: toProblem(error) };

export const rangeOf = ({ chunks, ranges }: StoredFile, index: number): [start: number, end: number] =>
  ranges?.[index] ?? [0, chunks[index]?.[1] ?? 0];

export const storedSizeOf = ({ chunks, ranges }: StoredFile): number =>
  ranges ? sumOf(ranges, ([start, end]) => end - start) : sizeOfChunks(chunks);

/** The next chunks are read and decompressed while the caller works on this one. */
export async function* readStored(file: StoredFile): AsyncGenerator<Buffer> {
  const reader = new ChunkReader(file);
  const ahead: Promise<Buffer>[] = [];
  for (const index of file.chunks.keys()) {
    for (const chunk of file.chunks.slice(index + ahead.length, index + CHUNKS_AHEAD)) {
      const reading = reader.read(chunk);
      // Its failure is thrown when its turn comes, if it does.
      reading.catch(() => {});
      ahead.push(reading);
    }
    yield ((await ahead.shift()) as Buffer).subarray(...rangeOf(file, index));
  }
}

/** For reading many ranges of one version, of which neighbours then share a block. */
export function rangeReaderOf(file: StoredFile): (from: number, to: number) => AsyncGenerator<Buffer> {
  const reader = new ChunkReader(file);
  return async function* (from, to) {
    let position = 0;
    for (const [index, chunk] of file.chunks.entries()) {
      if (position >= to) return;
      const [start, end] = rangeOf(file, index);
      if (position + end - start > from) {
        const bytes = (await reader.read(chunk)).subarray(start, end);
        yield bytes.subarray(Math.max(0, from - position), to - position);
      }
      position += end - start;
    }
  };
}

/** Reads a whole version into memory and blocks the thread, so it is only for small files, and for workers. */
export function storedBytes(file: StoredFile): Buffer {
  const reader = new ChunkReader(file);
  return Buffer.concat(file.chunks.map((chunk, index) => reader.readSync(chunk).subarray(...rangeOf(file, index))));
}
