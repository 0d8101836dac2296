import { CopyIndex, tombstonesFor } from './copy-index';
import { isRecordKeptOut } from './exclusions';
import { type Copy, copiesIn, type Library, newestFirst, signedInProfile } from './model';

/** One conversation. The first copy is the newest readable one, and speaks for it. */
export type Session = [Copy, ...Copy[]];

const cache = new WeakMap<Library, Session[]>();

const readableThenNewest = (a: Copy, b: Copy): number =>
  Number(a.record.damage !== null) - Number(b.record.damage !== null) || newestFirst(a, b);

function join(library: Library): Session[] {
  const copies = copiesIn(library.profiles).sort(readableThenNewest);
  const index = new CopyIndex(copies);
  const taken = new Set<Copy>();
  const sessions: Session[] = [];
  for (const lead of copies) {
    if (taken.has(lead)) continue;
    // A set visits what is added while it is walked, so this follows links of any length.
    const members = new Set([lead]);
    for (const member of members) for (const copy of index.copiesOf(member.record)) members.add(copy);
    for (const member of members) taken.add(member);
    members.delete(lead);
    sessions.push([lead, ...members]);
  }
  return sessions.sort(([a], [b]) => newestFirst(a, b));
}

/** Newest first. */
export function sessionsOf(library: Library): Session[] {
  const sessions = cache.get(library) ?? join(library);
  cache.set(library, sessions);
  return sessions;
}

/** Sessions that the signed-in account neither lists, has deleted, nor is kept from. */
export function countMissingHere(library: Library): number {
  if (!library.signedIn) return 0;
  const here = signedInProfile(library);
  const isKnownHere = ({ profile, record }: Copy): boolean =>
    here !== undefined &&
    (profile === here ||
      isRecordKeptOut(library, here.key, record) ||
      tombstonesFor(here, record.id, [record.cliSessionId]).length > 0);
  return sessionsOf(library).filter((session) => !session[0].record.damage && !session.some(isKnownHere)).length;
}
