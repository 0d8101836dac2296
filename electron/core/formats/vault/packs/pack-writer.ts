import path from 'node:path';
import { fileError } from '../../../base/files/errors';
import { makePrivateFolder, removeIfPresent, syncFolder } from '../../../base/files/write';
import type { KnownKey } from '../encryption/keyring';
import type { Chunk, ListedFile } from '../format';
import { newPackName, scratchDirOf } from '../layout';
import { requireVault, type VaultLocation } from '../location';
import { BackgroundWrites } from './background-writes';
import type { Pack } from './catalog';
import { OpenPack } from './pack-file';
import { sealInBackground } from './seal';

/** Large enough for few files, and small enough that an erase or a sync client has little to write again. */
export const PACK_BYTES = 16 << 20;

/** Fills one part's new packs with blocks, while its caller reads on. */
export class PackWriter {
  /** The bytes written so far. */
  added = 0;
  private readonly writes = new BackgroundWrites();
  private open: OpenPack | undefined;
  /** The packs that no catalog names yet. */
  private readonly finished: Pack[] = [];

  constructor(
    private readonly location: VaultLocation,
    private readonly part: string,
    private readonly key: KnownKey | null,
  ) {}

  /** Returns once there is room for more. `compressed` gives the block's bytes, or null if it is not needed after all. */
  put(chunks: Chunk[], compressed: () => Promise<Buffer | null>): Promise<void> {
    return this.writes.start(async () => {
      const bytes = await compressed();
      if (!bytes) return;
      const sealed = await sealInBackground(bytes, this.key?.key ?? null);
      this.open ??= this.startPack();
      this.open.append(sealed, chunks);
      if (this.open.size >= PACK_BYTES) await this.finishPack([]);
    });
  }

  /** Ends the last pack with `files`, and gives the new packs once they would survive a power cut. */
  async flush(files: ListedFile[]): Promise<Pack[]> {
    await this.writes.settle();
    this.writes.throwIfFailed();
    if (this.open || files.length > 0) await this.finishPack(files);
    if (this.finished.length > 0) await this.syncFolders();
    return [...this.finished];
  }

  /** Call when a catalog may name the packs, so that `abandon` leaves them. */
  keep(): void {
    this.finished.length = 0;
  }

  /** Takes back the packs that no catalog names, which also gives a full disk its room again. */
  async abandon(): Promise<void> {
    await this.writes.settle();
    this.open?.close();
    for (const { name } of this.finished.splice(0)) removeIfPresent(path.join(this.part, name));
  }

  /** Where a file of this name is written first. The writer removes that folder at its end. */
  temporaryFile(name: string): string {
    // If the drive was pulled out part-way, making the folder would fill its mount point on another disk.
    requireVault(this.location);
    const dir = scratchDirOf(this.part);
    try {
      makePrivateFolder(dir);
    } catch (error) {
      throw fileError(error, 'write', dir);
    }
    return path.join(dir, `${name}.tmp`);
  }

  async syncFolders(): Promise<void> {
    for (const dir of [this.part, path.dirname(this.part), this.location.dir]) await syncFolder(dir);
  }

  private startPack(): OpenPack {
    const name = newPackName(this.key?.id);
    return new OpenPack(path.join(this.part, name), this.temporaryFile(name));
  }

  private async finishPack(files: ListedFile[]): Promise<void> {
    const pack = this.open ?? this.startPack();
    this.open = undefined;
    this.finished.push(await pack.finish(files, this.key?.key ?? null));
    this.added += pack.size;
  }
}
