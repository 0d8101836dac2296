import { readSettings } from '../../formats/settings/store';
import { KnownHealth } from '../../formats/vault/intact';
import type { VaultLocation } from '../../formats/vault/location';
import type { VaultPart } from '../../formats/vault/part';

export interface KnownDamage {
  /** Every damaged or missing block and file, as `acceptedDamage` in the settings names them. */
  places: string[];
  /** The files with damage that the user has not accepted. */
  damaged: string[];
  accepted: string[];
}

/** What the last check found, and nothing has healed since. Accepting goes by block, so new rot in the same pack counts. */
export function knownDamageIn(location: VaultLocation, parts: VaultPart[]): KnownDamage {
  const health = new KnownHealth(location);
  const places = [...health.damaged, ...health.missing];
  const all = health.damagedFilesIn(parts);
  for (const place of readSettings(location.dataDir).settings.backup?.acceptedDamage ?? []) {
    health.damaged.delete(place);
    health.missing.delete(place);
  }
  const damaged = health.damagedFilesIn(parts);
  return { places, damaged, accepted: all.filter((file) => !damaged.includes(file)) };
}
