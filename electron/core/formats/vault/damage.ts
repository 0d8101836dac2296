import path from 'node:path';
import pLimit from 'p-limit';
import { groupBy, sumOf, unique } from '../../../../shared/collections';
import type { Problem } from '../../../../shared/errors';
import { listedWhole } from '../../base/files/read';
import type { Task } from '../../base/vault-jobs/task';
import { type FetchBlock, withBlocksOf } from './block-files';
import { readBlock, readCompressed } from './blocks';
import type { Condition, Fault } from './condition';
import { keyFilesOf, readKeyFiles } from './encryption/key-files';
import { hashesIn, sizeOfChunks } from './format';
import { filesOfPart, isV1Part } from './layout';
import type { VaultLocation } from './location';
import { checkCatalogCopy, readPackAlone } from './packs/read-part';
import { presentFiles } from './packs/write-catalog';
import { type BlockPlace, placeName, placesIn, type VaultPart } from './part';
import { listFiles, listsIn } from './v1/layout';
import { inspectHashed } from './v1/lists';
import { readManifests } from './v1/read-part';
import type { FileVersion, VaultIndex } from './vault-index';

const READS_AT_ONCE = 6;
const BYTES_DECODED = 256 << 20;
const MOST_SHARES = 4;
const WEEK_MS = 7 * 86_400_000;

export interface VaultDamage {
  /** The size of all chunks that were checked, before compression. */
  checkedBytes: number;
  /** What is missing or is not what it should be, named as in `VaultState`, sorted. */
  damaged: string[];
  missing: string[];
  /** Why each thing that could not be read could not. */
  unread: Map<string, Problem>;
  /** The versions that have a chunk with no sound copy. */
  versions: Set<FileVersion>;
}

/** Gives the faults of the blocks that are not intact. Each is held against its seal, and decoded too if asked. */
export async function checkBlocks(
  vault: VaultLocation,
  places: BlockPlace[],
  task: Task,
  decodes: (place: BlockPlace) => boolean = () => true,
): Promise<Map<BlockPlace, Fault>> {
  const faults = new Map<BlockPlace, Fault>();
  task.begin(sumOf(places, ({ chunks }) => sizeOfChunks(chunks)));
  const [files, reads] = [pLimit(READS_AT_ONCE), pLimit(READS_AT_ONCE)];
  let isStopped = false;
  async function check(place: BlockPlace, fetch: FetchBlock): Promise<void> {
    if (isStopped) return;
    const block = await (decodes(place) ? readBlock : readCompressed)(vault, place, fetch);
    if (block.kind !== 'intact') faults.set(place, block);
    task.advance(sizeOfChunks(place.chunks));
  }
  try {
    await files.map([...groupBy(places, ({ file }) => file)], ([file, blocks]) =>
      withBlocksOf(file, (fetch) => reads.map(blocks, (place) => check(place, fetch))),
    );
  } finally {
    // After a cancel, the blocks that still wait must not be read, and their files must still be closed.
    isStopped = true;
  }
  return faults;
}

function* checkV1Lists({ dir }: VaultPart): Generator<[string, Condition]> {
  const named = new Set(readManifests(dir, []).flatMap(({ lists }) => lists));
  for (const hash of new Set([...listsIn(dir), ...named])) {
    for (const file of listFiles(dir, hash)) {
      const condition = inspectHashed(file, hash);
      // A kill can leave one copy of a list that no backup names, which is no damage.
      if (condition.kind !== 'missing' || named.has(hash)) yield [file, condition];
    }
  }
}

/** A kill can leave one copy of a catalog, so a missing one is no damage. The next backup writes both. */
function* checkCatalogs(vault: VaultLocation, { dir, packs }: VaultPart): Generator<[string, Condition]> {
  for (const file of listedWhole((problems) => filesOfPart(dir, problems))) {
    const name = path.join(dir, file.name);
    if (file.kind === 'catalog') yield [name, checkCatalogCopy(vault, dir, file)];
    if (!packs.some((pack) => pack.name === file.name)) continue;
    const end = readPackAlone(vault, dir, file);
    if ('code' in end) yield [name, end.reason ? { kind: 'unreadable', problem: end } : { kind: 'damaged' }];
  }
}

/** With no key file at all, no other computer could open the vault. */
function checkKeys({ dir, parts }: VaultIndex): [string, Condition][] {
  const found = readKeyFiles(dir);
  const inUse = unique(parts.flatMap(presentFiles).flatMap(({ keyId }) => keyId ?? []));
  const lost = inUse.filter((id) => !found.some((key) => key.id === id)).flatMap((id) => keyFilesOf(dir, id));
  return [
    ...found.map(({ file, condition }): [string, Condition] => [file, condition]),
    ...lost.map((file): [string, Condition] => [file, { kind: 'damaged' }]),
  ];
}

function placesInUse(part: VaultPart): BlockPlace[] {
  const inUse = hashesIn(part.files);
  return unique([...placesIn(part)].flatMap(([hash, places]) => (inUse.has(hash) ? places : [])));
}

/**
 * A seal shows any change since a block was written. Only decoding shows a block that was written wrong, and that takes
 * ten times as long, so a large vault has a different share of its blocks decoded each week.
 */
function turnToDecode(places: BlockPlace[], now: number): (place: BlockPlace) => boolean {
  const bytes = sumOf(places, ({ chunks }) => sizeOfChunks(chunks));
  const shares = Math.min(MOST_SHARES, Math.max(1, Math.ceil(bytes / BYTES_DECODED)));
  const turn = Math.floor(now / WEEK_MS) % shares;
  return ({ chunks }) => Number.parseInt(chunks[0]?.[0].slice(0, 6) ?? '0', 16) % shares === turn;
}

/** Reads every block that a version needs, every copy of every catalog and list, and the keys. */
export async function findDamage(index: VaultIndex, now: number, task: Task): Promise<VaultDamage> {
  const { location, parts } = index;
  const places = parts.flatMap(placesInUse);
  const faults = await checkBlocks(location, places, task, turnToDecode(places, now));
  const findings = new Map<string, Condition>([
    ...checkKeys(index),
    ...parts.flatMap((part) => [...(isV1Part(part.dir) ? checkV1Lists(part) : checkCatalogs(location, part))]),
    ...parts.flatMap(({ absent }) => absent.map((file): [string, Condition] => [file, { kind: 'missing' }])),
  ]);
  for (const [place, fault] of faults) findings.set(fault.kind === 'missing' ? place.file : placeName(place), fault);
  const namesOf = (...kinds: Condition['kind'][]): string[] =>
    [...findings].flatMap(([name, { kind }]) => (kinds.includes(kind) ? name : [])).sort();
  const unread = new Map<string, Problem>();
  for (const [name, condition] of findings) if (condition.kind === 'unreadable') unread.set(name, condition.problem);
  const mayBeSound = (place: BlockPlace): boolean => (faults.get(place)?.kind ?? 'unreadable') === 'unreadable';
  const placesByPart = new Map(parts.map((part) => [part.dir, placesIn(part)]));
  const isLost = ({ part, chunks }: FileVersion): boolean =>
    chunks.some(([hash]) => !placesByPart.get(part)?.get(hash)?.some(mayBeSound));
  const read = places.filter((place) => faults.get(place)?.kind !== 'unreadable');
  return {
    checkedBytes: sumOf(read, ({ chunks }) => sizeOfChunks(chunks)),
    damaged: namesOf('damaged', 'missing'),
    missing: namesOf('missing'),
    unread,
    versions: new Set(index.versions.filter(isLost)),
  };
}
