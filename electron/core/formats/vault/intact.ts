import path from 'node:path';
import { unique } from '../../../../shared/collections';
import { partsHolding, type StoredFile } from './chunks';
import { readVaultState } from './installation';
import { isV1Part } from './layout';
import type { VaultLocation } from './location';
import { type BlockPlace, fileOfPlace, placeName, placesIn, placesInPack, type VaultPart } from './part';

export type IsIntact = (file: StoredFile) => boolean;

const absentByPart = new WeakMap<VaultPart, Set<string>>();

function absentIn(part: VaultPart): Set<string> {
  const absent = absentByPart.get(part) ?? new Set(part.absent);
  absentByPart.set(part, absent);
  return absent;
}

/** What is known of a vault's health without reading it: what its folders lack, and what the last check found. */
export class KnownHealth {
  /** By `placeName`. What was only missing is not here, since each part knows what it lacks now. */
  readonly damaged: Set<string>;
  readonly unread: Set<string>;
  readonly missing: Set<string>;

  constructor({ dataDir, dir }: VaultLocation) {
    const state = readVaultState(dataDir, dir);
    this.missing = new Set(state.missing);
    this.damaged = new Set(state.damaged.filter((name) => !this.missing.has(name)));
    this.unread = new Set(state.unread);
  }

  ofPlace(part: VaultPart, place: BlockPlace): 'intact' | 'unread' | 'damaged' {
    if (absentIn(part).has(place.file)) return 'damaged';
    if (this.damaged.size + this.unread.size === 0) return 'intact';
    if (this.damaged.has(placeName(place))) return 'damaged';
    return this.unread.has(placeName(place)) ? 'unread' : 'intact';
  }

  /** A version is as sound as the worst of its chunks, and a chunk as the best of its copies. */
  of(file: StoredFile): 'intact' | 'unread' | 'damaged' {
    const parts = partsHolding(file);
    let isUnread = false;
    for (const [hash] of file.chunks) {
      const copies: ReturnType<KnownHealth['ofPlace']>[] = [];
      for (const part of parts)
        for (const place of placesIn(part).get(hash) ?? []) copies.push(this.ofPlace(part, place));
      if (copies.includes('intact')) continue;
      if (!copies.includes('unread')) return 'damaged';
      isUnread = true;
    }
    return isUnread ? 'unread' : 'intact';
  }

  /** For a version that its part lists. Reading the part has shown whether any chunk of such a version is absent. */
  ofListed(file: StoredFile): 'intact' | 'unread' | 'damaged' {
    const parts = partsHolding(file);
    const isAllSound = this.damaged.size + this.unread.size === 0 && parts.every(({ absent }) => absent.length === 0);
    return isAllSound && parts.length > 0 ? 'intact' : this.of(file);
  }

  /** The files that the last check found wanting, but for those that have since arrived, or were replaced. */
  damagedFilesIn(parts: VaultPart[]): string[] {
    const isStillUsed = (name: string): boolean => {
      const part = parts.find(({ dir }) => dir === path.dirname(name) && !isV1Part(dir));
      if (!part) return !name.endsWith('.catalog') && fileOfPlace(name) === name;
      const places = part.packs.flatMap((pack) => placesInPack(part.dir, pack));
      return part.present.includes(path.basename(name)) || places.some((place) => placeName(place) === name);
    };
    const stillMissing = [...this.missing].filter((file) => parts.some((part) => absentIn(part).has(file)));
    return unique([...[...this.damaged].filter(isStillUsed).map(fileOfPlace), ...stillMissing]);
  }
}

/** Whether all of a version's chunks are there and none is known to be damaged. It reads none of them. */
export function intactCheckFor(location: VaultLocation): IsIntact {
  const health = new KnownHealth(location);
  return (file) => health.of(file) !== 'damaged';
}
