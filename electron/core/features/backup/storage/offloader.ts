import type { Receipt } from '../../../../../shared/changes';
import { hasReason } from '../../../../../shared/errors';
import { withLock } from '../../../base/files/lock';
import type { BackupCopy, Plan, Step } from '../../../changes/plan';
import type { ChangeControls } from '../../../changes/service';
import type { VaultLocation } from '../../../formats/vault/location';
import { VAULT_LOCK } from '../../../formats/vault/lock';
import type { OffloadMark } from '../../../formats/vault/offload-note';
import type { Services } from '../../../services';
import type { BackupService } from '../service';
import { marksAfterUndo } from './undone-returns';

function withCopies(plan: Plan, copies: Map<string, BackupCopy>): Plan {
  const withCopy = (step: Step): Step =>
    step.kind === 'set_aside' ? { ...step, backupCopy: copies.get(step.path) ?? step.backupCopy } : step;
  return { ...plan, groups: plan.groups.map((group) => ({ ...group, steps: group.steps.map(withCopy) })) };
}

/** Takes an offload through its stages, in an order that leaves every session whole wherever it is cut short. */
export class Offloader {
  constructor(
    private readonly services: Services,
    private readonly backups: BackupService,
  ) {}

  /**
   * The marks are stored before anything goes, so that no removed session is ever taken for lost. The vault's lock is
   * held from the reading back until the removal, so that nothing prunes or moves the vault, or backs up half a session.
   */
  carryOut(
    location: VaultLocation,
    plan: Plan,
    marks: OffloadMark[],
    { signal, report, write }: ChangeControls,
  ): Promise<Receipt | null> {
    const { backups } = this;
    const files = plan.groups.flatMap(({ steps }) =>
      steps.flatMap((step) => (step.kind === 'set_aside' ? { path: step.path, stamp: step.stamp } : [])),
    );
    const cancel = (): void => backups.runner.cancel();
    report('backing_up');
    return backups.runner.perform('offload', async (run) => {
      signal.throwIfAborted();
      signal.addEventListener('abort', cancel);
      try {
        await run('create', {
          location,
          now: this.services.context.now(),
          places: backups.places(),
          computer: backups.computer(),
          dryRun: false,
        });
        await run('markOffloaded', { location, marks });
        report('reading_back');
        const proveThenRemove = async (): Promise<Receipt | null> =>
          write(withCopies(plan, await run('proveBackedUp', { location, files })));
        return await withLock(location.dataDir, VAULT_LOCK, proveThenRemove, { signal });
      } catch (error) {
        if (hasReason(error, 'cancelled')) throw new DOMException('It was cancelled.', 'AbortError');
        throw error;
      } finally {
        signal.removeEventListener('abort', cancel);
        await this.unmarkReturned();
      }
    });
  }

  /** Undoing the restore of an offloaded session leaves it offloaded, and not lost. */
  async markAgainAfter(undo: Receipt): Promise<void> {
    const { changes, context, sessions, store } = this.services;
    try {
      const marks = marksAfterUndo(await changes.ledger.read(), undo.id, await sessions.all(), context.now());
      if (marks.length === 0) return;
      await this.backups.runner.ask('markOffloaded', { location: this.backups.location(), marks });
      await store.reloadSettings();
    } catch {
      // Without its mark the session is reported as lost, and Recover offers it.
    }
  }

  /** Withdraws the marks of the sessions that are in Claude's folders. Should that fail, the next backup does it. */
  async unmarkReturned(): Promise<void> {
    const { store } = this.services;
    try {
      const library = await store.reloadSettings();
      const transcriptIds = [...library.vault().computers.offloaded.keys()].filter((id) => library.transcripts.has(id));
      if (transcriptIds.length === 0) return;
      await this.backups.runner.ask('unmarkOffloaded', { location: this.backups.location(), transcriptIds });
      await store.reloadSettings();
    } catch {
      // A mark does nothing while its session is here.
    }
  }
}
