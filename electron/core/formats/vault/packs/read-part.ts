import path from 'node:path';
import { groupBy, uniqueBy } from '../../../../../shared/collections';
import { AppError, type Problem, toProblem } from '../../../../../shared/errors';
import { fileError } from '../../../base/files/errors';
import { listFolder, readUnlessAbsent } from '../../../base/files/read';
import type { Condition } from '../condition';
import { keyNamed } from '../encryption/keyring';
import { fileKey, hashesIn, type ListedFile, mergedEntries } from '../format';
import { arrivalOf } from '../late-sync';
import { filesOfPart, installationOf, type PartFile, partFileNamed, scratchDirOf } from '../layout';
import type { VaultLocation } from '../location';
import type { VaultPart } from '../part';
import { takeProbes } from '../probes';
import { type Catalog, hashesInPacks, idOfPack, type ParsedCatalog, unsealCatalog } from './catalog';
import { mergedCatalogs, withoutErasedItems } from './merge';
import { readPackEnd } from './pack-file';
import { unseal } from './seal';

// A part normally has one catalog. It has several for a moment while it syncs, or after two computers wrote it at once,
// and then it holds what any of them has. A pack that none of them names speaks for itself.

const newerRelease = (file: string): Problem =>
  new AppError('error', `${file} was written by a newer Claude Sessions.`, 'Update the app.').because('newer_format')
    .problem;

function unusable(what: string): Problem {
  const remedy = 'If this folder is synced, let the sync finish. Otherwise put back a good copy';
  return new AppError('error', `${what} is damaged or incomplete.`, `${remedy}, or move it out of the folder.`).problem;
}

export function checkCatalogCopy(location: VaultLocation, part: string, copy: PartFile): Condition {
  try {
    const sealed = readUnlessAbsent(path.join(part, copy.name));
    if (!sealed) return { kind: 'missing' };
    return { kind: unseal(sealed, keyNamed(location, copy.keyId)) ? 'intact' : 'damaged' };
  } catch (error) {
    return { kind: 'unreadable', problem: toProblem(error) };
  }
}

/** A copy that cannot be read may be sound, so its cause comes before damage. */
function readCatalog(location: VaultLocation, part: string, copies: PartFile[]): ParsedCatalog | Problem {
  let cause: Problem | undefined;
  for (const { name, keyId } of copies) {
    try {
      const sealed = readUnlessAbsent(path.join(part, name));
      const catalog = sealed && unsealCatalog(sealed, keyNamed(location, keyId));
      if (catalog) return catalog;
    } catch (error) {
      cause = toProblem(error);
    }
  }
  const file = path.join(part, copies[0]?.name ?? '');
  const remedy = 'Your sessions were found without it. The next backup on that computer writes a new one.';
  const damage = new AppError(
    'error',
    `Both copies of the backup’s list of contents ${file} are damaged or incomplete.`,
    remedy,
  );
  return cause ?? damage.because('catalog_damaged', { path: file }).problem;
}

function readCatalogs(location: VaultLocation, part: string, files: PartFile[], problems: Problem[]): Catalog[] {
  const catalogs: Catalog[] = [];
  const copiesById = groupBy(
    files.filter(({ kind }) => kind === 'catalog'),
    ({ id }) => id,
  );
  for (const id of [...copiesById.keys()].sort().reverse()) {
    if (catalogs.some(({ replaces }) => replaces.includes(id))) continue;
    const copies = copiesById.get(id) ?? [];
    const catalog = readCatalog(location, part, copies);
    if ('code' in catalog) problems.push(catalog);
    else catalogs.push({ ...catalog, replaces: [id, ...catalog.replaces] });
    if ('isNewer' in catalog && catalog.isNewer) problems.push(newerRelease(path.join(part, copies[0]?.name ?? '')));
  }
  return catalogs;
}

/** What a pack says of itself, under the name that it has now. */
export function readPackAlone(location: VaultLocation, part: string, { name, keyId }: PartFile): Catalog | Problem {
  const file = path.join(part, name);
  try {
    const end = readPackEnd(file, keyNamed(location, keyId));
    if (!end) return unusable(`The backup file ${file}`);
    if (end.isNewer) return newerRelease(file);
    const foundAt = arrivalOf(file) ?? 0;
    return { ...end, packs: end.packs.map(({ blocks }) => ({ name, blocks, foundAt })) };
  } catch (error) {
    return fileError(error, 'read', file).problem;
  }
}

/** A pack still names the versions that were pruned after it was written. Those lack chunks, and have a successor. */
function withoutPruned(found: ListedFile[], { files, packs }: Catalog): ListedFile[] {
  const stored = hashesInPacks(packs);
  const latest = new Map<string, number>();
  for (const entry of [...files, ...found])
    latest.set(fileKey(entry), Math.max(entry.seq, latest.get(fileKey(entry)) ?? 0));
  return found.filter(
    (entry) => entry.seq === latest.get(fileKey(entry)) || entry.chunks.every(([hash]) => stored.has(hash)),
  );
}

function withFoundPacks(
  catalog: Catalog,
  files: PartFile[],
  readAlone: (file: PartFile) => Catalog | Problem,
  problems: Problem[],
): Catalog {
  const named = new Set(catalog.packs.map(({ name }) => name));
  const namedIds = new Set(catalog.packs.map(idOfPack));
  const packs = [...catalog.packs];
  const found: ListedFile[][] = [];
  for (const file of files) {
    if (file.kind !== 'pack' || named.has(file.name) || catalog.retired.includes(file.id)) continue;
    const read = readAlone(file);
    if ('code' in read) {
      problems.push(read);
      continue;
    }
    const alone = withoutErasedItems(read, new Set(catalog.erased), () => false);
    packs.push(...alone.packs);
    // The catalog knows better than a conflicted copy what has become of its files.
    if (!namedIds.has(file.id)) found.push(alone.files);
  }
  if (packs.length === catalog.packs.length) return catalog;
  const kept = withoutPruned(found.flat(), { ...catalog, packs });
  return { ...catalog, packs, files: mergedEntries([...catalog.files, ...kept]) };
}

/** Takes out the packs that were pruned on a full disk, with the versions and the backups that needed them. */
function withoutGone(catalog: Catalog, goneIds: string[]): Catalog {
  const gone = catalog.packs.filter((pack) => goneIds.includes(idOfPack(pack)));
  if (gone.length === 0) return catalog;
  const packs = catalog.packs.filter((pack) => !gone.includes(pack));
  const [lost, stored] = [hashesInPacks(gone), hashesInPacks(packs)];
  const pruned = new Set(
    catalog.files.filter(({ chunks }) => chunks.some(([hash]) => lost.has(hash) && !stored.has(hash))),
  );
  const held = (seq: number): boolean =>
    [...pruned].some((entry) => entry.seq <= seq && seq <= (entry.until ?? entry.seq));
  return {
    ...catalog,
    packs,
    retired: [...goneIds, ...catalog.retired],
    files: catalog.files.filter((entry) => !pruned.has(entry)),
    backups: catalog.backups.filter(({ kind, seq }) => kind === 'import' || !held(seq)),
  };
}

export function readPackedPart(location: VaultLocation, dir: string): VaultPart {
  const probes = takeProbes([dir]);
  const problems: Problem[] = [];
  const files = filesOfPart(dir, problems);
  const isUnlisted = problems.length > 0;
  const merged = mergedCatalogs(readCatalogs(location, dir, files, problems));
  const retired = new Set(merged.retired);
  const named = { ...merged, packs: merged.packs.filter((pack) => !retired.has(idOfPack(pack))) };
  const {
    replaces,
    retired: allRetired,
    backups,
    notes,
    packs,
    files: entries,
  } = withoutGone(
    withFoundPacks(named, files, (file) => readPackAlone(location, dir, file), problems),
    files.flatMap(({ kind, id }) => (kind === 'gone' ? id : [])),
  );
  const present = new Set(files.map(({ name }) => name));
  const placed = hashesInPacks(packs);
  const isIncomplete = ({ chunks }: ListedFile): boolean => chunks.some(([hash]) => !placed.has(hash));
  const unplaced = [...hashesIn(entries.filter(isIncomplete))].filter((hash) => !placed.has(hash));
  const namedIds = new Set(named.packs.map(idOfPack));
  const unfinished = listFolder(scratchDirOf(dir)).flatMap(({ name }) => /^(.*)\.tmp$/.exec(name)?.[1] ?? []);
  const isPlain = (name: string): boolean => !name.endsWith('.gone') && !partFileNamed(name)?.keyId;
  return {
    dir,
    installation: installationOf(dir),
    replaces,
    retired: allRetired,
    erased: merged.erased,
    backups,
    files: entries,
    notes,
    packs,
    present: [...present],
    unnamed: packs.flatMap((pack) => (namedIds.has(idOfPack(pack)) ? [] : pack.name)),
    absent: [...packs.map(({ name }) => name).filter((name) => !present.has(name)), ...unplaced].map((name) =>
      path.join(dir, name),
    ),
    hasPlainData: isUnlisted || [...present, ...packs.map(({ name }) => name), ...unfinished].some(isPlain),
    problems: uniqueBy(problems, ({ message }) => message),
    probes,
  };
}
