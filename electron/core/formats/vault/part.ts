import path from 'node:path';
import { addTo } from '../../../../shared/collections';
import type { Problem } from '../../../../shared/errors';
import type { Chunk } from './format';
import { isV1Part, partFileNamed } from './layout';
import type { Catalog } from './packs/catalog';
import type { Probes } from './probes';
import { chunkFile } from './v1/layout';

/** What one installation has written, in one version of the format. */
export interface VaultPart extends Catalog {
  /** Its folder, which is the `part` of its versions and backups. */
  dir: string;
  installation: string;
  /** The names of its packs and catalogs that are there. */
  present: string[];
  /** The names of the packs that no catalog has, after a kill or while a catalog is on its way. */
  unnamed: string[];
  /** The files that it needs and does not have, which may not have synced yet. A chunk in no pack counts as one. */
  absent: string[];
  /** Whether anything in it is not encrypted. */
  hasPlainData: boolean;
  /** What could not be read. */
  problems: Problem[];
  probes: Probes;
}

/** Where some chunks are stored together. */
export interface BlockPlace {
  file: string;
  keyId: string | undefined;
  /** None for the whole of a version 1 file, which is compressed and not sealed. */
  range: [offset: number, size: number] | undefined;
  chunks: Chunk[];
}

/** How `VaultState` names it. */
export const placeName = ({ file, range }: BlockPlace): string => (range ? `${file}#${range[0]}` : file);

export const fileOfPlace = (name: string): string => name.replace(/(?<=\.pack)#\d+$/, '');

export function placesInPack(part: string, { name, blocks }: Catalog['packs'][number]): BlockPlace[] {
  const [file, keyId] = [path.join(part, name), partFileNamed(name)?.keyId];
  return blocks.flatMap(([offset, size, chunks]) =>
    chunks.length > 0 ? { file, keyId, range: [offset, size], chunks } : [],
  );
}

export const placeOfV1Chunk = (part: string, chunk: Chunk): BlockPlace => ({
  file: chunkFile(part, chunk[0]),
  keyId: undefined,
  range: undefined,
  chunks: [chunk],
});

/** The places of each chunk in these packs, by its hash. */
export function placesInPacks(part: string, packs: Catalog['packs']): Map<string, BlockPlace[]> {
  const places = new Map<string, BlockPlace[]>();
  for (const pack of packs)
    for (const place of placesInPack(part, pack)) for (const [hash] of place.chunks) addTo(places, hash, place);
  return places;
}

const placesByPart = new WeakMap<VaultPart, Map<string, BlockPlace[]>>();

/** The places of each chunk, by its hash. Most chunks have one. */
export function placesIn(part: VaultPart): Map<string, BlockPlace[]> {
  const known = placesByPart.get(part);
  if (known) return known;
  const places = placesInPacks(part.dir, part.packs);
  if (isV1Part(part.dir))
    for (const chunk of part.files.flatMap(({ chunks }) => chunks))
      if (!places.has(chunk[0])) places.set(chunk[0], [placeOfV1Chunk(part.dir, chunk)]);
  placesByPart.set(part, places);
  return places;
}
