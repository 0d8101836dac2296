import { isKeptOut } from '../../library/exclusions';
import type { HeldSession } from '../../vault/sessions';
import type { Placement } from './placement';
import type { Listing } from './records';
import type { Scene } from './scene';

/** Mending a record that the profile lists already, from its own backup, puts nothing new into it. */
export function isListingKeptOut(
  { library }: Scene,
  { project, cwd }: HeldSession,
  placement: Placement,
  { key, profile, versions }: Listing,
): boolean {
  if (versions[0]?.profile === key && profile?.folder.records.has(versions[0].owner)) return false;
  const folders = [project, cwd, ...(placement.kind === 'at' ? [placement.project, placement.cwd] : [])];
  return folders.some((folder) => isKeptOut(library, key, folder));
}
