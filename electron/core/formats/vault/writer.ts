import { randomBytes } from 'node:crypto';
import path from 'node:path';
import { AppError } from '../../../../shared/errors';
import { removeTree } from '../../base/files/scrub';
import { syncFolder } from '../../base/files/write';
import { Task } from '../../base/vault-jobs/task';
import { readCompressed } from './blocks';
import { checkBlocks } from './damage';
import { type KnownKey, readKeyring } from './encryption/keyring';
import { keyForWriting } from './encryption/keys';
import { type BackupManifest, type Chunk, hashesIn, type ListEntry, type ListedFile, versionKey } from './format';
import { updateVaultState } from './installation';
import { KnownHealth } from './intact';
import { partIn, scratchDirOf } from './layout';
import type { VaultLocation } from './location';
import { type Note, noteKey } from './notes';
import { type Catalog, hashesInPacks, idOfPack, type Pack } from './packs/catalog';
import { PackWriter } from './packs/pack-writer';
import { readPackedPart } from './packs/read-part';
import { compress } from './packs/seal';
import { type CatalogCopies, checkCatalogCopies, presentFiles, writeCatalog } from './packs/write-catalog';
import { type BlockPlace, fileOfPlace, placeName, placesIn, placesInPack, type VaultPart } from './part';

/** Against quality 1, a first backup takes a sixth less time and 6% more room. */
const FAST_QUALITY = 0;

type Contents = Pick<Catalog, 'backups' | 'files' | 'notes' | 'packs' | 'erased'>;

/**
 * Writes one part of a vault. Nothing counts until `commit`, which writes the packs, then the catalog that names them,
 * reads that back, and only then removes what they replace. So whatever a kill leaves is either whole or unused.
 */
export class PartWriter {
  readonly part: string;
  /** The part as it is on disk. */
  stored: VaultPart;
  readonly health: KnownHealth;
  readonly key: KnownKey | null;
  private readonly packs: PackWriter;
  private copies: CatalogCopies;
  /** What the next catalog will have, once that differs. */
  private edited: Contents | undefined;
  /** The versions that the next pack names. */
  private readonly unpacked = new Map<string, ListedFile>();
  private readonly retiring = new Set<string>();
  /** The chunks that this writer has written, or has read back. */
  private readonly checked = new Set<string>();
  private reusable: Set<string> | undefined;
  private readonly healedFiles = new Set<string>();
  private hasHealthChanged = false;
  private catalogBytes = 0;

  constructor(
    readonly location: VaultLocation,
    readonly installation: string,
  ) {
    this.part = partIn(location.dir, installation);
    this.stored = readPackedPart(location, this.part);
    // Of two keys, a part keeps the one that it has, which is the one that its computer is sure to know.
    const keyIds = presentFiles(this.stored).map(({ keyId }) => keyId);
    this.key = readKeyring(location.dataDir).find(({ id }) => keyIds.includes(id)) ?? keyForWriting(location);
    const refusal = this.stored.problems.find(({ reason }) => reason === 'newer_format' || reason === 'vault_locked');
    if (refusal) throw AppError.from(refusal);
    this.health = new KnownHealth(location);
    this.packs = new PackWriter(location, this.part, this.key);
    this.copies = checkCatalogCopies(location, this.stored, this.key);
    removeTree(scratchDirOf(this.part));
  }

  /** The bytes written so far. */
  get added(): number {
    return this.packs.added + this.catalogBytes;
  }

  /** How many damaged files are no longer needed, or were written again. */
  get healed(): number {
    return this.healedFiles.size;
  }

  get contents(): Contents {
    return this.edited ?? this.stored;
  }

  get notes(): Note[] {
    return this.contents.notes;
  }

  edit(change: Partial<Contents>): void {
    const { backups, files, notes, packs, erased } = this.contents;
    this.edited = { backups, files, notes, packs, erased, ...change };
  }

  /** Has `commit` write the catalog again if a copy is damaged or missing, or there are several. */
  healCatalog(): void {
    const hasUnnamedPacks = this.stored.unnamed.length > 0;
    if ((!this.copies.areInOrder || hasUnnamedPacks) && this.copies.unreadIds.length === 0) this.edit({});
  }

  /** Whether all of a version's chunks are in this part, and none still waits to be healed. */
  holds({ chunks }: Pick<ListEntry, 'chunks'>): boolean {
    const isSound = (place: BlockPlace): boolean => this.health.ofPlace(this.stored, place) === 'intact';
    return chunks.every(([hash]) => this.checked.has(hash) || this.placesOf(hash).some(isSound));
  }

  /** Reads a chunk back, and remembers what that showed. */
  async canRead(hash: string): Promise<boolean> {
    for (const place of this.placesOf(hash)) {
      const { kind } = await readCompressed(this.location, place);
      if (kind === 'intact') this.forgetDamage((name) => name === placeName(place));
      if (kind === 'intact') return true;
      if (kind === 'damaged') this.health.damaged.add(placeName(place));
      this.hasHealthChanged ||= kind === 'damaged';
    }
    return false;
  }

  /**
   * Returns once there is room for more, which may be before the chunk is written. A chunk that is there already is
   * read back first: were it rotten, the new version would be too, although its good bytes were in hand.
   */
  async putChunk(hash: string, bytes: Buffer): Promise<void> {
    if (this.checked.has(hash)) return;
    this.checked.add(hash);
    // A chunk that nothing names is not built on, since an erase on another computer may be removing it.
    const found = this.stored.packs.filter(({ foundAt }) => foundAt !== undefined);
    this.reusable ??= new Set([...hashesIn(this.stored.files), ...hashesInPacks(found)]);
    const mayBeThere = this.reusable.has(hash);
    await this.packs.put([[hash, bytes.length]], async () =>
      mayBeThere && (await this.canRead(hash)) ? null : compress(bytes, FAST_QUALITY),
    );
  }

  /** Stores chunks together, whether or not the part has them. */
  putBlock(chunks: Chunk[], compressed: () => Promise<Buffer>): Promise<void> {
    for (const [hash] of chunks) this.checked.add(hash);
    return this.packs.put(chunks, compressed);
  }

  /** Has the next pack name these versions, so that they outlive the loss of the catalog. */
  nameInPack(entries: ListedFile[]): void {
    for (const entry of entries) this.unpacked.set(versionKey(entry), entry);
  }

  /** Adds versions, or replaces what is known of them. */
  putFiles(entries: ListedFile[]): void {
    const byKey = new Map(this.contents.files.map((entry) => [versionKey(entry), entry]));
    for (const entry of entries) {
      const key = versionKey(entry);
      if (!byKey.has(key)) this.unpacked.set(key, entry);
      byKey.set(key, entry);
    }
    this.edit({ files: [...byKey.values()] });
  }

  putBackup(fields: Omit<BackupManifest, 'id'>, entries: ListedFile[]): BackupManifest {
    const { seq } = fields;
    const backup = { id: `${String(seq).padStart(4, '0')}-${randomBytes(3).toString('hex')}`, ...fields };
    this.putFiles(entries.map((entry) => (entry.seq < seq ? { ...entry, until: seq } : entry)));
    this.edit({ backups: [...this.contents.backups, backup] });
    return backup;
  }

  /** A null value withdraws the note. It is stored when the writer's work has succeeded. */
  putNote(note: Omit<Note, 'revision'>): void {
    const isSame = (other: Note): boolean => other.key === note.key && noteKey(other) === noteKey(note);
    const revision = (this.notes.find(isSame)?.revision ?? 0) + 1;
    this.edit({ notes: [...this.notes.filter((other) => !isSame(other)), { ...note, revision }] });
  }

  /** Has `commit` remove a pack. All that is needed of it must have been put again. */
  retire(name: string): void {
    this.retiring.add(name);
    this.edit({ packs: this.contents.packs.filter((pack) => pack.name !== name) });
  }

  /** With `replacesOther`, as whenever a pack is retired, every new pack is read back in full first. */
  async commit({ replacesOther = false, task = new Task() } = {}): Promise<void> {
    const written = await this.packs.flush([...this.unpacked.values()]);
    if (!this.edited && written.length === 0) return;
    if (replacesOther || this.retiring.size > 0) await this.requireReadable(written, task);
    const packs = [...this.withoutHealed(this.contents.packs, written), ...written];
    const staying = new Set(packs.map(idOfPack));
    const retired = [...this.retiring].map((name) => idOfPack({ name })).filter((id) => !staying.has(id));
    const catalog = { ...this.contents, packs, retired: [...retired, ...this.stored.retired] };
    const { id, bytes } = await writeCatalog(this.stored, catalog, this.copies, this.key, this.packs);
    this.catalogBytes += bytes;
    await this.removeReplaced(id);
  }

  abandon(): Promise<void> {
    return this.packs.abandon();
  }

  async close(): Promise<void> {
    removeTree(scratchDirOf(this.part));
    const { damaged, missing, unread } = this.health;
    const state = { damaged: [...damaged, ...missing], missing: [...missing], unread: [...unread] };
    if (this.hasHealthChanged) await updateVaultState(this.location.dataDir, this.location.dir, state);
  }

  /** Call this for what has been removed or found sound, which no longer counts as damaged. */
  forgetDamage(isMeant: (name: string) => boolean): void {
    const { damaged, missing, unread } = this.health;
    for (const names of [damaged, missing, unread]) {
      for (const name of [...names].filter(isMeant)) {
        names.delete(name);
        if (names !== unread) this.healedFiles.add(fileOfPlace(name));
        this.hasHealthChanged = true;
      }
    }
  }

  private placesOf(hash: string): BlockPlace[] {
    return placesIn(this.stored).get(hash) ?? [];
  }

  private async requireReadable(packs: Pack[], task: Task): Promise<void> {
    const places = packs.flatMap((pack) => placesInPack(this.part, pack));
    const [place] = (await checkBlocks(this.location, places, task)).keys();
    if (place) throw this.notAsWritten(place.file);
  }

  private notAsWritten(file: string): AppError {
    return new AppError(
      'error',
      `${file} did not read back as it was written.`,
      'Check that disk. Nothing was removed.',
    );
  }

  /** Empties each damaged block whose chunks all have a sound copy, and retires a missing pack that is then empty. */
  private withoutHealed(packs: Pack[], written: Pack[]): Pack[] {
    if (this.health.damaged.size + this.stored.absent.length === 0) return packs;
    const isSound = (place: BlockPlace): boolean => this.health.ofPlace(this.stored, place) === 'intact';
    const soundPlaces = packs.flatMap((pack) => placesInPack(this.part, pack)).filter(isSound);
    const sound = new Set([...hashesInPacks(written), ...hashesIn(soundPlaces)]);
    const needed = hashesIn(this.contents.files);
    const isHealed = (place: BlockPlace): boolean =>
      this.health.ofPlace(this.stored, place) === 'damaged' &&
      place.chunks.every(([hash]) => sound.has(hash) || !needed.has(hash));
    return packs.flatMap((pack) => {
      const places = placesInPack(this.part, pack);
      const healed = pack.holdsErased ? [] : places.filter(isHealed);
      this.forgetDamage((name) => healed.some((place) => placeName(place) === name));
      if (!this.stored.present.includes(pack.name)) {
        // It may only be late, so its blocks stay known for as long as one of them is the only copy.
        if (pack.holdsErased || healed.length < places.length) return pack;
        this.retiring.add(pack.name);
        return [];
      }
      const offsets = new Set(healed.map(({ range }) => range?.[0]));
      const blocks = pack.blocks.map((block): Pack['blocks'][number] =>
        offsets.has(block[0]) ? [block[0], block[1], []] : block,
      );
      return { ...pack, blocks };
    });
  }

  private async removeReplaced(id: string): Promise<void> {
    const readBack = readPackedPart(this.location, this.part);
    if (!readBack.replaces.includes(id) || readBack.problems.some(({ reason }) => reason === 'newer_format'))
      throw this.notAsWritten(this.part);
    const replaced = presentFiles(readBack).filter(
      (file) =>
        file.kind === 'gone' || (file.kind === 'catalog' && file.id !== id && readBack.replaces.includes(file.id)),
    );
    const names = new Set([...replaced.map(({ name }) => name), ...this.retiring]);
    const files = [...names].map((name) => path.join(this.part, name));
    for (const { name } of this.copies.damaged) this.healedFiles.add(path.join(this.part, name));
    for (const file of files) removeTree(file);
    await syncFolder(this.part);
    this.forgetDamage((name) => files.includes(fileOfPlace(name)));
    this.stored = {
      ...readBack,
      present: readBack.present.filter((name) => !names.has(name)),
      packs: readBack.packs.filter(({ name }) => !names.has(name)),
    };
    this.copies = { areInOrder: true, damaged: [], unreadIds: this.copies.unreadIds };
    this.edited = undefined;
    this.reusable = undefined;
    this.unpacked.clear();
    this.retiring.clear();
  }
}
