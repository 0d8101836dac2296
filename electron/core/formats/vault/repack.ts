import path from 'node:path';
import { AppError } from '../../../../shared/errors';
import type { Task } from '../../base/vault-jobs/task';
import { firstIntact, type Read, readCompressed } from './blocks';
import type { Condition, Fault } from './condition';
import { copyChunks, sourceAt } from './copy-chunks';
import { hashesIn, type ListedFile, versionKey } from './format';
import { mayStillBeNamed } from './late-sync';
import { type PartFile, partFileNamed } from './layout';
import { type Catalog, hashesInPacks, type Pack } from './packs/catalog';
import { readPackAlone } from './packs/read-part';
import { presentFiles } from './packs/write-catalog';
import { type BlockPlace, placesIn, placesInPacks } from './part';
import type { PartWriter } from './writer';

/** Takes packs out of a part, after copying from them all that the writer's files still need. */
export class Repacking {
  private readonly files: ListedFile[];
  private needed: Set<string> | undefined;
  private readonly conditions = new Map<BlockPlace, Read<null>>();

  constructor(
    private readonly writer: PartWriter,
    private readonly task: Task,
  ) {
    this.files = writer.contents.files;
  }

  /** Why a pack must stay: the faults of the chunks that are needed of it, and that no copy can give. */
  async obstaclesTo(pack: Pack): Promise<Fault[]> {
    const faults: Fault[] = [];
    for (const hash of this.neededOf([pack])) {
      const condition = await this.conditionOfChunk(hash);
      if (condition.kind !== 'intact') faults.push(condition);
    }
    return faults;
  }

  /**
   * Ask `obstaclesTo` first, since a chunk that it names is given up. A copy in a pack that stays is not relied on,
   * because another computer may be removing that one.
   */
  async remove(packs: Pack[]): Promise<void> {
    if (packs.length === 0) return;
    const { writer, task } = this;
    const wanted = new Set<string>();
    for (const hash of this.neededOf(packs))
      if ((await this.conditionOfChunk(hash)).kind === 'intact') wanted.add(hash);
    const source = sourceAt(writer.location, placesIn(writer.stored));
    if ((await copyChunks(source, wanted, writer, task)).size > 0) throw this.changedMeanwhile();
    for (const pack of packs) {
      this.nameAgain(pack);
      writer.retire(pack.name);
    }
  }

  /**
   * Removes the retired packs that are still there, after a kill or a late sync, and their conflicted copies. Each goes
   * only once all that is needed of it can be read elsewhere. Gives those that have to stay.
   */
  async removeLeftovers(): Promise<string[]> {
    const { writer, task } = this;
    const { stored, location } = writer;
    const staying: string[] = [];
    for (const file of presentFiles(stored).filter(({ kind, id }) => kind === 'pack' && stored.retired.includes(id))) {
      const end = readPackAlone(location, stored.dir, file);
      const isUnknown = 'code' in end && (end.reason !== undefined || stored.absent.length > 0);
      const packs = 'code' in end ? [] : end.packs;
      const wanted = new Set<string>();
      for (const hash of this.neededOf(packs))
        if ((await this.conditionOfChunk(hash)).kind !== 'intact') wanted.add(hash);
      const source = sourceAt(location, placesInPacks(stored.dir, packs));
      const faults = [...(await copyChunks(source, wanted, writer, task)).values()];
      if (isUnknown || faults.some(({ kind }) => kind === 'unreadable')) staying.push(path.join(stored.dir, file.name));
      else writer.retire(file.name);
    }
    return staying;
  }

  /** Any computer's erase can write a pack to any part, so one with no end may be one that is still coming in. */
  mayStillArrive(pack: Pack, now: number): boolean {
    return this.endOf(pack) === null && mayStillBeNamed(path.join(this.writer.part, pack.name), now);
  }

  /** What a pack says of itself, or null when that cannot be read. */
  endOf({ name }: Pack): Catalog | null {
    const end = readPackAlone(this.writer.location, this.writer.part, partFileNamed(name) as PartFile);
    return 'code' in end ? null : end;
  }

  /** Each version that the old pack named must be named by a new one, or a lost catalog would take it along. */
  private nameAgain(pack: Pack): void {
    const end = this.endOf(pack);
    const { files } = this.writer.contents;
    const named = new Set(end?.files.map(versionKey));
    this.writer.nameInPack(end ? files.filter((entry) => named.has(versionKey(entry))) : files);
  }

  private neededOf(packs: Pack[]): string[] {
    this.needed ??= hashesIn(this.files);
    return [...hashesInPacks(packs)].filter((hash) => this.needed?.has(hash));
  }

  private conditionOfChunk(hash: string): Promise<Condition> {
    return firstIntact(placesIn(this.writer.stored).get(hash) ?? [], async (place) => {
      this.task.throwIfCancelled();
      const read = this.conditions.get(place) ?? (await readCompressed(this.writer.location, place));
      // The bytes are not kept, since they could be all of the part.
      const condition = read.kind === 'intact' ? { ...read, content: null } : read;
      this.conditions.set(place, condition);
      return condition;
    });
  }

  private changedMeanwhile(): AppError {
    return new AppError(
      'error',
      `${this.writer.part} changed while it was being read.`,
      'Try again. Nothing was removed.',
    );
  }
}
