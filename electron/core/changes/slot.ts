import fs from 'node:fs';
import path from 'node:path';
import { AppError } from '../../../shared/errors';
import { fileError } from '../base/files/errors';
import { retryWhileHeld } from '../base/files/held';
import { isSameFile } from '../base/files/identity';
import { hashOf, isGone, statOf } from '../base/files/read';
import { makePrivateFolder, moveOver, moveToNewName, removeIfPresent, writeNewFile } from '../base/files/write';
import { type ContentReader, changedSincePlan, checkedHashOf, chunksOf, requireUnchanged } from './content';
import type { Journal } from './journal';
import type { Transition } from './journal-format';
import { originalOf, whatToKeep } from './kept';
import { commitOffload, revertOffload, stageOffload } from './offload-steps';
import type { Step, Target } from './plan';
import { ReadBack } from './read-back';
import { readUseMark } from './use-mark';

/** One file that a change touches, with the two helper files that make the step safe. */
export interface Slot extends Target {
  /** It is beside the target, so that a rename is atomic, and is never named `local_*`, which Desktop would adopt. */
  temporary: string;
  /** The copy of the file as it was before, in our own folder. */
  kept: string;
  /** It is left to the backup, so it has no kept copy, and `temporary` is the file itself on its way out. */
  isOffloaded?: true;
  /** Set while a new file is restored from the vault. */
  readBack?: ReadBack;
}

export function slotsOf(journal: Journal, group: number): Slot[] {
  return (journal.intent.groups[group]?.targets ?? []).map((target, step) => ({
    ...target,
    temporary: path.join(path.dirname(target.path), `.claude-sessions-${journal.paths.id}-${group}-${step}.tmp`),
    kept: path.join(journal.paths.keptDir, `${group}-${step}`),
  }));
}

/** Transcripts and side files always get a fresh mtime, because Claude Code's sweep deletes them by age. */
const mtimeFor = ({ role }: Target, wanted: number | undefined): number | undefined =>
  role === 'transcript' || role === 'side_file' ? undefined : wanted;

async function writing<T>(file: string, work: () => Promise<T> | T): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw fileError(error, 'write', file);
  }
}

const didNotReadBack = (file: string): AppError =>
  new AppError('error', `${file} did not read back as it was written.`, 'Check that disk, then try again.');

async function requireContent(file: string, hash: string | null): Promise<void> {
  if ((await hashOf(file)) !== hash) throw didNotReadBack(file);
}

/** Keeps what it takes to put the file back, and returns the file's hash. */
function keepOriginal(slot: Slot, step: Step & { stamp: string }): Promise<string> {
  return writing(slot.kept, async () => {
    const { file, content } = await whatToKeep(slot, step);
    makePrivateFolder(path.dirname(file));
    removeIfPresent(file);
    const hash = await writeNewFile(file, chunksOf(content));
    await requireContent(file, hash);
    return (content.kind === 'copy' ? hash : await hashOf(slot.path)) ?? '';
  });
}

function oneFileTwoNames(file: string, otherName: string): AppError {
  const remedy = 'Nothing needs to be copied or removed, and nothing was.';
  return new AppError('error', `${file} and ${otherName} are the same file.`, remedy);
}

/** An edit in place names its own path as its source. Any other name for that file is a planner's mistake. */
function requireOtherSource(step: Step): void {
  if (step.kind === 'set_aside' || step.content.kind === 'text' || 'chunks' in step.content.from) return;
  const source = step.content.from.path;
  const isInPlace = step.kind === 'replace' && source === step.path;
  if (!isInPlace && !isGone(step.path) && isSameFile(source, step.path)) throw oneFileTwoNames(step.path, source);
}

function requireSurvivor({ path: file, survivor }: Step & { kind: 'set_aside' }): void {
  if (survivor === undefined) return;
  if (!statOf(survivor)) throw changedSincePlan(survivor);
  if (isSameFile(file, survivor)) throw oneFileTwoNames(file, survivor);
}

/** Does all that can fail for want of space or rights, while Claude's own files are still untouched. */
export async function stage(slot: Slot, step: Step, read: ContentReader): Promise<Transition> {
  if (step.kind === 'set_aside' && step.backupCopy) return stageOffload(slot, step.stamp, step.backupCopy);
  requireOtherSource(step);
  if (step.kind === 'create' && !isGone(slot.path)) throw changedSincePlan(slot.path);
  const beforeMtime = step.kind === 'create' ? undefined : statOf(slot.path)?.mtimeMs;
  const before = step.kind === 'create' ? null : await keepOriginal(slot, step);
  if (step.kind === 'set_aside') return { before, after: null, beforeMtime };
  if (step.kind === 'create' && step.content.kind === 'stored') slot.readBack = new ReadBack();
  const after = await writing(slot.path, () => {
    const chunks = read(step.content);
    return writeNewFile(slot.temporary, slot.readBack?.noting(chunks) ?? chunks, {
      mtimeMs: mtimeFor(slot, step.mtime),
      knownHash: checkedHashOf(step.content),
    });
  });
  return { before, after, beforeMtime, use: slot.role === 'record' ? readUseMark(slot.temporary) : undefined };
}

export function commit(slot: Slot, step: Step, { after }: Transition): Promise<void> {
  return writing(slot.path, async () => {
    if (step.kind === 'set_aside' && step.backupCopy) return commitOffload(slot, step.stamp);
    if (step.kind === 'create') {
      await moveToNewName(slot.temporary, slot.path);
    } else {
      // The original gives way only to bytes that are known to be good.
      if (step.kind === 'replace') await requireContent(slot.temporary, after);
      else requireSurvivor(step);
      await retryWhileHeld(() => {
        // Each attempt checks again, because whoever held the file may have been writing to it.
        requireUnchanged({ path: slot.path, stamp: step.stamp });
        if (step.kind === 'set_aside') fs.unlinkSync(slot.path);
        else fs.renameSync(slot.temporary, slot.path);
      });
      if (step.kind === 'set_aside') return;
    }
    if (!slot.readBack) await requireContent(slot.path, after);
    else if (!(await slot.readBack.matches(slot.path))) throw didNotReadBack(slot.path);
  });
}

/** After a kill, the temporary file can be a second hard link to the record, and Desktop refuses such a record. */
export function discardTemporary(slot: Slot, wasCreating: boolean): Promise<void> {
  return writing(slot.temporary, () => {
    const temporary = statOf(slot.temporary);
    if (!temporary) return;
    // On a disk without hard links, an empty file claims the name first, and a kill can leave it behind.
    const isPlaceholder = wasCreating && temporary.size > 0 && statOf(slot.path)?.size === 0;
    if (isPlaceholder) removeIfPresent(slot.path);
    removeIfPresent(slot.temporary);
  });
}

/** Puts back what was there. Call only while the file is still as the step left it. */
export function revert(slot: Slot, { before, after, beforeMtime }: Transition): Promise<void> {
  return writing(slot.path, async () => {
    if (slot.isOffloaded) return revertOffload(slot);
    if (before === null) return removeIfPresent(slot.path);
    const original = await originalOf(slot, before);
    if (!original) throw didNotReadBack(slot.kept);
    await writeNewFile(slot.temporary, chunksOf(original), { mtimeMs: mtimeFor(slot, beforeMtime) });
    if (after === null) await moveToNewName(slot.temporary, slot.path);
    else await moveOver(slot.temporary, slot.path);
    await requireContent(slot.path, before);
  });
}
