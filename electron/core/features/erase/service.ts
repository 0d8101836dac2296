import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { isPresent, unique } from '../../../../shared/collections';
import type { ErasePreview, Erasure } from '../../../../shared/erase';
import { AppError, type Problem, toProblem } from '../../../../shared/errors';
import type { Context } from '../../base/context';
import { tryLock, withLock } from '../../base/files/lock';
import type { JobRunner } from '../../base/vault-jobs/runner';
import { PreviewStore } from '../../changes/previews';
import type { ErasedIds } from '../../formats/erasures/erased-ids';
import { type EraseNote, newEraseNote, readEraseNotes, saveEraseNote, stillErased } from '../../formats/erasures/log';
import { requireSettings } from '../../formats/settings/store';
import { maySyncYet } from '../../formats/vault/late-sync';
import { type VaultLocation, vaultLocation } from '../../formats/vault/location';
import { VAULT_LOCK } from '../../formats/vault/lock';
import type { Library } from '../../model/library/model';
import type { Services } from '../../services';
import type { ClaudeFolders } from './claude-files';
import { isHeldByDesktop, liveSessionProblem, requireUnused } from './guards';
import type { EraseJobs } from './jobs';
import type { EraseSurvey } from './survey';
import { type EraseTarget, eraseTargetOf } from './target';

const ERASE_LOCK = 'erase';

/** What the user was shown, and so all that `run` may erase. */
interface PreviewedErase {
  sessionIds: string[];
  erasedIds: ErasedIds;
  needsDesktopQuit: boolean;
}

function claudeFoldersOf({ env, platform, launcher }: Context, { roots, claudeCodeDirs }: Library): ClaudeFolders {
  // A context that starts no programs is not the machine's own, and has no claim on its /tmp.
  const temps = [env.CLAUDE_CODE_TMPDIR, env.TMPDIR, env.TEMP, launcher && platform !== 'win32' && '/tmp'];
  const name = process.getuid ? `claude-${process.getuid()}` : 'claude';
  return {
    roots,
    claudeCodeDirs,
    tempDirs: unique(temps.filter(isPresent).filter(Boolean)).map((dir) => path.join(dir, name)),
  };
}

function idsErasedBy(note: EraseNote): string[] {
  const { records, transcripts } = stillErased(note);
  return [...records, ...transcripts];
}

/** Previews an erase, carries it out, and finishes one that was interrupted. */
export class EraseService {
  private readonly previews = new PreviewStore<PreviewedErase>('Review the erase again.');
  /** By id: the erases that this process found or left unfinished, and why each still is. */
  private readonly resumed = new Map<string, Problem | null>();

  constructor(
    private readonly services: Services,
    private readonly runner: JobRunner<EraseJobs>,
  ) {}

  list(): Promise<Erasure[]> {
    return Promise.all(this.notes().map((note) => this.viewOf(note)));
  }

  erasedIds(): string[] {
    return this.notes().flatMap(idsErasedBy);
  }

  async preview(names: string[]): Promise<ErasePreview> {
    const { store, activity } = this.services;
    const library = await store.current();
    const { target, erasedIds, obstacle, ...found } = await this.survey(library, names);
    const needsDesktopQuit = isHeldByDesktop(library, erasedIds);
    const sessionIds = target.sessions.map(({ id }) => id);
    const planId = this.previews.add({ sessionIds, erasedIds, needsDesktopQuit });
    // A session that runs in Desktop ends when Desktop quits, so it is no obstacle of its own.
    const live = (await activity.check()).live.filter(({ inDesktop }) => !(inDesktop && needsDesktopQuit));
    return {
      planId,
      sessions: target.sessions,
      ...found,
      needsDesktopQuit,
      obstacle: liveSessionProblem(erasedIds, live) ?? obstacle,
    };
  }

  async run(planId: string, waits: boolean): Promise<Erasure | null> {
    const { context, changes, activity } = this.services;
    const previewed = this.previews.require(planId);
    const erase = async (library: Library): Promise<string> => {
      const { erasedIds, obstacle } = await this.survey(library, previewed.sessionIds);
      if (!isDeepStrictEqual(erasedIds, previewed.erasedIds))
        throw new AppError(
          'error',
          'The session has changed since that preview.',
          'Nothing was erased. Review it again.',
        );
      if (obstacle) throw AppError.from(obstacle);
      requireUnused(library, erasedIds, await activity.check(), context.platform);
      const note = newEraseNote(context.now(), previewed.sessionIds.length, erasedIds, this.vaults());
      await saveEraseNote(context.dataDir, note);
      this.previews.delete(planId);
      await this.carryOut(library, note).catch((error: unknown) => {
        const { message, remediation, detail } = toProblem(error);
        const outlook = 'The erase has begun. The rest will be tried again each time this app starts.';
        throw new AppError('error', message, remediation, `${outlook} ${detail}`.trim());
      });
      return note.id;
    };
    const noteId = await changes.exclusively(planId, waits && previewed.needsDesktopQuit, (library) =>
      this.withLocks(() => erase(library)),
    );
    return (await this.list()).find(({ id }) => id === noteId) ?? null;
  }

  /** Gives true when it has tried anything. */
  async finishInterrupted(): Promise<boolean> {
    const { context, changes, activity } = this.services;
    // While the lock is taken, an unfinished erase is not interrupted: another process is running it.
    const release = (await this.unfinishedNotes()).length > 0 && tryLock(context.dataDir, ERASE_LOCK);
    if (!release) return false;
    // The lock is taken again below, in the order in which an erase takes its locks.
    release();
    for (const { id } of await this.unfinishedNotes()) {
      const finish = async (library: Library): Promise<void> => {
        // Another process may have finished it while this one waited for the locks.
        const note = (await this.unfinishedNotes()).find((unfinished) => unfinished.id === id);
        if (note?.left.files) requireUnused(library, stillErased(note), await activity.check(), context.platform);
        if (note) await this.carryOut(library, note);
        this.resumed.set(id, null);
      };
      await changes
        .exclusively(id, false, (library) => this.withLocks(() => finish(library)))
        .catch((error: unknown) => this.resumed.set(id, toProblem(error)));
    }
    return true;
  }

  /** Another computer's erase may have written back what one of ours took out of the prompt history. */
  async eraseLatePrompts(location: VaultLocation): Promise<void> {
    if (this.notes().some(({ startedAt }) => maySyncYet(startedAt, Date.now())))
      await this.runner.ask('eraseLatePrompts', location);
  }

  private notes(): EraseNote[] {
    return readEraseNotes(this.services.context.dataDir).notes;
  }

  private async unfinishedNotes(): Promise<EraseNote[]> {
    const unfinished: EraseNote[] = [];
    for (const note of this.notes()) if (!(await this.viewOf(note)).isFinished) unfinished.push(note);
    return unfinished;
  }

  /** The vault's lock is held throughout, so that no backup stores again what is about to go. */
  private withLocks<T>(work: () => Promise<T>): Promise<T> {
    const { dataDir } = this.services.context;
    return withLock(dataDir, ERASE_LOCK, () => withLock(dataDir, VAULT_LOCK, work));
  }

  /** The vault in use, the default one, and those left behind by a change of folder. */
  private vaults(): string[] {
    const { dataDir } = this.services.context;
    const { folder, formerFolders = [] } = requireSettings(dataDir).backup ?? {};
    return unique([folder, undefined, ...formerFolders].map((dir) => vaultLocation(dataDir, dir).dir));
  }

  private async survey(library: Library, names: string[]): Promise<EraseSurvey & { target: EraseTarget }> {
    const { context, sessions } = this.services;
    const target = await eraseTargetOf(library, sessions, names);
    const job = { target, folders: claudeFoldersOf(context, library), dataDir: context.dataDir, vaults: this.vaults() };
    return { ...(await this.runner.ask('surveyErasure', job)), target };
  }

  private async carryOut(library: Library, note: EraseNote): Promise<void> {
    const { context, store } = this.services;
    const job = { note, folders: claudeFoldersOf(context, library), dataDir: context.dataDir };
    await this.runner.ask('erase', job).finally(() => store.refresh());
  }

  private async viewOf(note: EraseNote): Promise<Erasure> {
    const { id, startedAt, sessions, left } = note;
    const awaitedVaults: string[] = [];
    for (const dir of left.vaults)
      if (await this.runner.ask('isAway', vaultLocation(this.services.context.dataDir, dir))) awaitedVaults.push(dir);
    return {
      id,
      startedAt,
      sessions,
      awaitedVaults,
      ids: idsErasedBy(note),
      isFinished: !left.files && !left.cache && left.vaults.length === awaitedVaults.length,
      wasResumed: this.resumed.has(id),
      problem: this.resumed.get(id) ?? null,
    };
  }
}
