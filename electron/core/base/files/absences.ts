import type { Problem } from '../../../../shared/errors';
import { listFolder } from './read';

/** A disk may ignore case and the form of accents, so a name that differs only in those may be there. */
const looseName = (name: string): string => name.normalize().toLowerCase();

/**
 * Tells of thousands of names that they are absent, by listing each folder once. False means only that it may be there.
 * It sees no later change, so make a new one for each pass.
 */
export function absencesByListing(): (dir: string, name: string) => boolean {
  const listings = new Map<string, Set<string> | null>();
  return (dir, name) => {
    if (!listings.has(dir)) {
      const problems: Problem[] = [];
      const names = listFolder(dir, problems).map((entry) => looseName(entry.name));
      listings.set(dir, problems.length > 0 ? null : new Set(names));
    }
    const names = listings.get(dir);
    return names?.size === 0 || names?.has(looseName(name)) === false;
  };
}
