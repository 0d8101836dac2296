import { textOf } from '../../../shared/json';
import { breathe, isOutOfBreath } from '../files/breathe';
import { readLines } from './lines';
import { type Source, withFileSource } from './source';

/** How the first stands against the second. */
export type Containment = 'same' | 'ahead' | 'behind' | 'diverged';

export function compareIds(first: Iterable<string>, second: Iterable<string>): Containment {
  const [a, b] = [new Set(first), new Set(second)];
  const hasOwn = [...a].some((id) => !b.has(id));
  const lacksSome = [...b].some((id) => !a.has(id));
  if (hasOwn) return lacksSome ? 'diverged' : 'ahead';
  return lacksSome ? 'behind' : 'same';
}

async function messageIdsIn(source: Source): Promise<Set<string>> {
  const ids = new Set<string>();
  for (const { entry, damage, offset, end } of readLines(source)) {
    // A line too long to read is still a message that the other file may lack.
    const id = damage === 'too_long' ? `${end - offset} bytes` : textOf(entry?.uuid);
    if (id) ids.add(id);
    // A name that the user gave it is theirs as much as a message is.
    if (entry?.type === 'custom-title') ids.add(`title ${entry.customTitle}`);
    if (isOutOfBreath()) await breathe();
  }
  return ids;
}

/** By the messages they hold: size and mtime say nothing about which has more. */
export async function compareTranscripts(first: string, second: string): Promise<Containment> {
  return compareIds(await withFileSource(first, messageIdsIn), await withFileSource(second, messageIdsIn));
}
