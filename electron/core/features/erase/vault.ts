import { unique } from '../../../../shared/collections';
import type { AffectedFile } from '../../../../shared/erase';
import { AppError } from '../../../../shared/errors';
import type { ErasedMatcher } from '../../formats/erasures/erased-ids';
import { withoutPrompts } from '../../formats/erasures/prompts';
import { hashesIn, type PrepareEdit } from '../../formats/vault/format';
import { maySyncYet } from '../../formats/vault/late-sync';
import { installationOf, isV1Part } from '../../formats/vault/layout';
import { ownPartOf, requireVault, type VaultLocation } from '../../formats/vault/location';
import { writePart } from '../../formats/vault/lock';
import { placesIn, type VaultPart } from '../../formats/vault/part';
import { chunkFile, conflictedCopiesIn, listsIn } from '../../formats/vault/v1/layout';
import { rewriteV1Part } from '../../formats/vault/v1/rewrite';
import type { VaultIndex } from '../../formats/vault/vault-index';
import { readVaultIndex } from '../../formats/vault/vault-index';
import { eraseFromPackedPart, type PartErasure } from './packed-part';
import { PROMPT_HISTORY } from './shared-files';
import { bytesOf, editOfHistories, historiesIn, historyTipsOf, storedHistories } from './stored-history';

/** Refuses a vault with something that cannot be read, since that may name the session, or chunks that look unused. */
export function readWholeVault(location: VaultLocation): VaultIndex {
  const index = readVaultIndex(location);
  const problem = index.problems[0]?.problem;
  if (problem) throw AppError.from({ ...problem, message: `It cannot be erased from the backups. ${problem.message}` });
  return index;
}

/** A copy of something that a list names goes with its original, or else is not this session's. */
function strayCopiesIn({ dir, files }: VaultPart): string[] {
  const named = new Set([...hashesIn(files), ...listsIn(dir)]);
  return conflictedCopiesIn(dir).flatMap(({ file, hash }) => (named.has(hash) ? [] : file));
}

/** Names what an erase cannot clean in a vault that it can read. */
export function leftInVault(index: VaultIndex, matcher: ErasedMatcher): string[] {
  const unread = historyTipsOf(index).flatMap((tip) => {
    const places = index.parts.filter(({ dir }) => dir === tip.part).map(placesIn)[0];
    return tip.chunks.flatMap((chunk) => (bytesOf(tip, [chunk]) ? [] : (places?.get(chunk[0])?.[0]?.file ?? tip.part)));
  });
  const isOdd = storedHistories(index).some((bytes) => PROMPT_HISTORY.mayKeepSome(bytes, matcher));
  const strays = index.parts.filter(({ dir }) => isV1Part(dir)).flatMap(strayCopiesIn);
  return [
    ...unique(unread).map((file) => `${file}, a piece of a prompt history that is damaged or has not arrived`),
    ...(isOdd ? [`A prompt history in the backups in ${index.dir}, which is not in a form that can be edited`] : []),
    ...strays.map((file) => `${file}, a conflicted copy that belongs to no backup`),
  ];
}

export function findInVault(index: VaultIndex, matcher: ErasedMatcher): AffectedFile[] {
  const affected = (file: string, change: AffectedFile['change']): AffectedFile => ({
    kind: 'backup',
    path: file,
    change,
    vault: index.dir,
  });
  const files = unique(index.versions.filter((version) => matcher.hasStored(version)).map((version) => version.path));
  const hasPrompts = storedHistories(index).some((bytes) => withoutPrompts(bytes, matcher));
  return [
    ...files.sort().map((file) => affected(file, 'delete')),
    ...(hasPrompts ? [affected('history.jsonl', 'edit')] : []),
  ];
}

/** Gives the files that it has to wait for. */
async function eraseFromV1Part(
  { parts }: VaultIndex,
  part: VaultPart,
  { matcher, prepareEdit, isOwn, waits }: PartErasure,
): Promise<string[]> {
  const absent = new Set(isOwn || !waits ? [] : part.absent);
  const lateOf = (entries: VaultPart['files']): string[] =>
    [...hashesIn(entries)].map((hash) => chunkFile(part.dir, hash)).filter((file) => absent.has(file));
  const late = lateOf(part.files.filter((entry) => matcher.hasStored(entry)));
  // A killed backup leaves chunks that no list names. In another computer's part their list may be on its way, and in
  // this one's they may have come after their versions were converted.
  const converted = parts.filter((other) => other !== part && other.installation === part.installation);
  const needed = hashesIn(converted.flatMap(({ files }) => files).filter((entry) => !matcher.hasStored(entry)));
  const isStray = (hash: string): boolean => isOwn && !needed.has(hash);
  // Only its lists say that a late chunk is the session's, so that part stays as it is until the chunk is here.
  if (late.length === 0) await rewriteV1Part(part.dir, isStray, prepareEdit);
  return [...late, ...lateOf(part.files.filter(({ kind }) => kind === 'history'))];
}

/** Gives the files that it has to wait for. */
export function eraseFromPart(index: VaultIndex, part: VaultPart, edit: Omit<PartErasure, 'isOwn'>): Promise<string[]> {
  const { location } = index;
  const erasure = { ...edit, isOwn: part.installation === installationOf(ownPartOf(location)) };
  return isV1Part(part.dir)
    ? eraseFromV1Part(index, part, erasure)
    : writePart(location, part.installation, (writer) => eraseFromPackedPart(writer, erasure));
}

/** Erases from every backup of every computer that shares the vault. Call with the vault's lock held. */
export async function eraseFromVault(
  location: VaultLocation,
  matcher: ErasedMatcher,
  startedAt: number,
): Promise<void> {
  requireVault(location);
  const index = readWholeVault(location);
  const awaited: string[] = [];
  const waits = maySyncYet(startedAt, Date.now());
  for (const part of index.parts) {
    const editHistory = editOfHistories(historiesIn(index, part), matcher);
    const prepareEdit: PrepareEdit = async (putChunk) => {
      const edit = await editHistory(putChunk);
      return (entry) => (entry.kind !== 'history' && matcher.hasStored(entry) ? null : edit(entry));
    };
    awaited.push(...(await eraseFromPart(index, part, { matcher, prepareEdit, waits })));
  }
  if (awaited.length === 0) return;
  const message = `It cannot be erased from all the backups yet: ${awaited[0]} has not arrived.`;
  throw new AppError('error', message, 'Let that folder finish syncing.');
}
