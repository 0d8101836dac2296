import { textPool } from '../../../../../shared/collections';
import { isObject, type JsonObject, numberOf, parseObject, textsOf, timeOf } from '../../../../../shared/json';
import { type Pausable, runBlocking } from '../../../base/event-loop';
import {
  type BackupManifest,
  backupFrom,
  CHUNK_BYTES,
  type Chunk,
  entryFrom,
  isChunk,
  isCount,
  type ListedFile,
  sizeOfChunks,
  storedFieldsOf,
  VAULT_VERSION,
} from '../format';
import { partFileNamed } from '../layout';
import { type Note, noteFrom } from '../notes';
import { compress, decompressSync, seal, unseal } from './seal';

// docs/vault-format.md describes these lines. Users keep them, so change them only with a new version.

const MAX_CATALOG_BYTES = 1 << 30;
const MAX_BLOCK_BYTES = 2 * CHUNK_BYTES;
const CATALOG_QUALITY = 4;
const NEWLINE = 10;

/** A sealed range of a pack. It holds these chunks one after another, or none once they are stored elsewhere. */
export type Block = [offset: number, size: number, chunks: Chunk[]];

export interface Pack {
  name: string;
  blocks: Block[];
  /** When it came to this disk, for a pack that no catalog named. What it was written for may still be on its way. */
  foundAt?: number;
  /** Set on a pack that an erase could not remove yet. */
  holdsErased?: true;
}

/** All that a part holds, but for the bytes. A pack ends with a small one, for its own blocks and the newest files. */
export interface Catalog {
  /** The ids of earlier catalogs, which no longer count. */
  replaces: string[];
  /** The ids of packs that are no longer needed. */
  retired: string[];
  /** The marks of what was erased, the latest first, so that a catalog written meanwhile does not bring it back. */
  erased: string[];
  backups: BackupManifest[];
  files: ListedFile[];
  notes: Note[];
  packs: Pack[];
}

/** `isNewer` when it has something that this release does not know, and so must not be written again without it. */
export type ParsedCatalog = Catalog & { isNewer: boolean };

export const emptyCatalog = (): Catalog => ({
  replaces: [],
  retired: [],
  erased: [],
  backups: [],
  files: [],
  notes: [],
  packs: [],
});

export function hashesInPacks(packs: Pack[]): Set<string> {
  const hashes = new Set<string>();
  for (const { blocks } of packs) for (const [, , chunks] of blocks) for (const [hash] of chunks) hashes.add(hash);
  return hashes;
}

export const idOfPack = ({ name }: Pick<Pack, 'name'>): string => partFileNamed(name)?.id ?? '';

function sharedChunks(before: Chunk[], chunks: Chunk[]): number {
  const differing = chunks.findIndex(([hash], at) => before[at]?.[0] !== hash);
  return differing < 0 ? chunks.length : differing;
}

/** The versions of a file follow one another, so that each line can leave out the chunks of the line before. */
function fileLines(files: ListedFile[]): object[] {
  const sorted = files.toSorted((a, b) => (a.path === b.path ? a.seq - b.seq : a.path < b.path ? -1 : 1));
  return sorted.map((entry, at) => {
    const shared = sharedChunks(sorted[at - 1]?.chunks ?? [], entry.chunks);
    const file = storedFieldsOf(entry);
    file.chunks = entry.chunks.slice(shared);
    return { file, shared: shared || undefined };
  });
}

export function formatCatalog({ replaces, retired, erased, backups, files, notes, packs }: Catalog): Buffer {
  const lines = [
    { format: 'claude-sessions-catalog', version: VAULT_VERSION, replaces, retired, erased },
    ...backups.map((backup) => ({ backup: backupFrom(backup) })),
    ...notes.map((note) => ({ note })),
    ...fileLines(files),
    ...packs.map(({ name, blocks, foundAt, holdsErased }) => ({ pack: { name, foundAt, holdsErased, blocks } })),
  ];
  return Buffer.from(`${lines.map((line) => JSON.stringify(line)).join('\n')}\n`);
}

function isBlock(value: unknown): value is Block {
  if (!Array.isArray(value)) return false;
  const [offset, size, chunks] = value;
  if (!isCount(offset) || !isCount(size) || size > MAX_BLOCK_BYTES) return false;
  return Array.isArray(chunks) && chunks.every(isChunk) && sizeOfChunks(chunks) <= CHUNK_BYTES;
}

function packFrom(value: unknown): Pack | null {
  if (!isObject(value)) return null;
  const { name, blocks, foundAt, holdsErased } = value;
  if (typeof name !== 'string' || partFileNamed(name)?.kind !== 'pack') return null;
  if (!Array.isArray(blocks) || !blocks.every(isBlock)) return null;
  return { name, blocks, foundAt: timeOf(foundAt) ?? undefined, holdsErased: holdsErased === true || undefined };
}

function* linesOf(bytes: Buffer): Generator<JsonObject> {
  for (let start = 0; start < bytes.length; ) {
    const newline = bytes.indexOf(NEWLINE, start);
    const end = newline < 0 ? bytes.length : newline;
    yield parseObject(bytes.toString('utf8', start, end)) ?? {};
    start = end + 1;
  }
}

/** Thousands of lines name the same few folders, and JSON gives each line a copy of its own. */
function shareTexts(entry: ListedFile | null, share: (text: string) => string): ListedFile | null {
  if (!entry) return null;
  entry.origin = share(entry.origin);
  entry.place = share(entry.place);
  entry.profile = share(entry.profile);
  entry.project = share(entry.project);
  if (entry.about?.cwd) entry.about.cwd = share(entry.about.cwd);
  if (entry.about?.project) entry.about.project = share(entry.about.project);
  return entry;
}

export function* parseCatalog(bytes: Buffer): Pausable<ParsedCatalog> {
  const lines = linesOf(bytes);
  const { version, replaces, retired, erased }: JsonObject = lines.next().value ?? {};
  if (version !== VAULT_VERSION) return { ...emptyCatalog(), isNewer: true };
  const catalog = {
    ...emptyCatalog(),
    replaces: textsOf(replaces),
    retired: textsOf(retired),
    erased: textsOf(erased),
    isNewer: false,
  };
  function add<Item>(items: Item[], item: Item | null): void {
    if (item) items.push(item);
    else catalog.isNewer = true;
  }
  const share = textPool();
  let chunksBefore: unknown[] = [];
  for (const { file, shared, backup, note, pack } of lines) {
    if (isObject(file) && Array.isArray(file.chunks)) {
      chunksBefore = shared ? [...chunksBefore.slice(0, numberOf(shared)), ...file.chunks] : file.chunks;
      file.chunks = chunksBefore;
      add(catalog.files, shareTexts(entryFrom(file), share));
    } else if (backup) add(catalog.backups, backupFrom(backup));
    else if (note) add(catalog.notes, noteFrom(note));
    else add(catalog.packs, packFrom(pack));
    yield;
  }
  return catalog;
}

export const sealCatalog = async (catalog: Catalog, key: Buffer | null): Promise<Buffer> =>
  seal(await compress(formatCatalog(catalog), CATALOG_QUALITY), key);

/** Null when it is damaged. */
export function unsealCatalog(sealed: Buffer, key: Buffer | null): ParsedCatalog | null {
  const compressed = unseal(sealed, key);
  const bytes = compressed && decompressSync(compressed, MAX_CATALOG_BYTES, compressed.length * 8);
  return bytes && runBlocking(parseCatalog(bytes));
}
