import { LRUCache } from 'lru-cache';
import { groupBy } from '../../../../shared/collections';
import type { Task } from '../../base/vault-jobs/task';
import { firstIntact, type OpenBlock, type Read, readBlock, readCompressed } from './blocks';
import type { Fault } from './condition';
import { type Chunk, type ListedFile, sizeOfChunks } from './format';
import type { VaultLocation } from './location';
import { compress } from './packs/seal';
import type { BlockPlace } from './part';
import type { PartWriter } from './writer';

/** Each backup adds a little to a transcript, which compresses badly alone. Damage to a block costs all of it. */
const JOINED_BYTES = 256 << 10;
const JOINED_QUALITY = 5;

export interface ChunkSource {
  vault: VaultLocation;
  /** The copies of a chunk, in the order to try them. */
  placesOf(chunk: Chunk): BlockPlace[];
}

export const sourceAt = (vault: VaultLocation, places: Map<string, BlockPlace[]>): ChunkSource => ({
  vault,
  placesOf: ([hash]) => places.get(hash) ?? [],
});

/** The wanted chunks, in runs that belong to one file and are worth compressing together. */
function runsOf(files: ListedFile[], wanted: Set<string>): Chunk[][] {
  const left = new Set(wanted);
  const runs: Chunk[][] = [];
  for (const versions of groupBy(files, ({ path }) => path).values()) {
    let room = 0;
    for (const { chunks } of versions.sort((a, b) => b.size - a.size)) {
      for (const chunk of chunks.filter(([hash]) => left.delete(hash))) {
        const [, length] = chunk;
        if (length > room) {
          runs.push([]);
          room = JOINED_BYTES;
        }
        runs.at(-1)?.push(chunk);
        room -= length;
      }
    }
  }
  return runs;
}

const holdsJust = ({ chunks }: BlockPlace, run: Chunk[]): boolean =>
  chunks.length === run.length && chunks.every(([hash], at) => run[at]?.[0] === hash);

/** Stores the wanted chunks of the writer's files again. Gives the fault of each that no copy could give. */
export async function copyChunks(
  source: ChunkSource,
  wanted: Set<string>,
  writer: PartWriter,
  task: Task,
): Promise<Map<string, Fault>> {
  const faults = new Map<string, Fault>();
  const recentBlocks = new LRUCache<BlockPlace, Read<OpenBlock>>({ max: 8 });

  async function read(chunk: Chunk): Promise<Buffer | undefined> {
    const block = await firstIntact(source.placesOf(chunk), async (place) => {
      const copy = recentBlocks.get(place) ?? (await readBlock(source.vault, place));
      recentBlocks.set(place, copy);
      return copy;
    });
    if (block.kind === 'intact') return block.content.get(chunk[0]);
    faults.set(chunk[0], block);
    return undefined;
  }

  async function copyRun(run: Chunk[]): Promise<void> {
    const same = run[0] && source.placesOf(run[0]).find((place) => holdsJust(place, run));
    const block = same && (await readCompressed(source.vault, same));
    if (block?.kind === 'intact') return writer.putBlock(run, async () => block.content);
    const pieces = new Map<Chunk, Buffer>();
    for (const chunk of run) {
      const bytes = await read(chunk);
      if (bytes) pieces.set(chunk, bytes);
    }
    if (pieces.size > 0)
      await writer.putBlock([...pieces.keys()], () => compress(Buffer.concat([...pieces.values()]), JOINED_QUALITY));
  }

  const runs = runsOf(writer.contents.files, wanted);
  task.begin(sizeOfChunks(runs.flat()));
  for (const run of runs) {
    await copyRun(run);
    task.advance(sizeOfChunks(run));
  }
  return faults;
}
