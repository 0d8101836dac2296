import type { Rule, RuleEnds, RuleSkip } from '../../../../shared/accounts';
import { uuidOf } from '../../formats/desktop/record';
import { CopyIndex } from '../../model/library/copy-index';
import { deletionsIn } from '../../model/library/deletions';
import { isRecordKeptOut, missingFoldersOf, projectsOf } from '../../model/library/exclusions';
import { type Copy, copiesIn, type Library, type Profile } from '../../model/library/model';
import type { SyncHistory } from './history';
import { isSameRule } from './profiles';

/** Desktop names a session a moment after its first prompt, and a copy cannot be renamed while Desktop runs. */
const NAMED_WITHIN_MS = 30_000;

/** What is known when a rule is planned. */
export interface SyncContext {
  library: Library;
  history: SyncHistory;
  /** Every saved rule, not only the one being planned. */
  rules: RuleEnds[];
  now: number;
}

/** Nobody reviews what a rule writes, so it is stricter than a migration by hand. */
export class SyncGuards {
  private readonly inDestination: CopyIndex;
  private readonly everywhere: CopyIndex;
  private readonly leftOut: Set<string>;
  /** While an excluded folder is missing, only the projects that the destination has already may enter it. */
  private readonly onlyProjects: Set<string | null> | null;

  constructor(
    private readonly context: SyncContext,
    private readonly rule: Rule,
    destination: Profile,
  ) {
    const { profiles } = context.library;
    this.inDestination = new CopyIndex(copiesIn([destination]));
    this.everywhere = new CopyIndex(copiesIn(profiles));
    this.leftOut = new Set(rule.leftOut);
    const isInDoubt = context.library.exclusions.some(
      (one) => one.profile === rule.to && missingFoldersOf(one, projectsOf(context.library)).length > 0,
    );
    this.onlyProjects = isInDoubt ? new Set(copiesIn([destination]).map(({ record }) => record.project)) : null;
  }

  /** Why the rule must leave this session alone. Null leaves the decision to the rules of a migration. */
  reasonFor(copy: Copy): RuleSkip['reason'] | null {
    const { library, history, now } = this.context;
    const { record } = copy;
    const { to } = this.rule;
    const existing = this.inDestination.copiesOf(record)[0]?.record;
    if (isRecordKeptOut(library, to, record)) return 'kept_out';
    const arriving = existing
      ? record.transcriptIds.filter((id) => !existing.transcriptIds.includes(id))
      : [uuidOf(record.id), ...record.transcriptIds];
    if (deletionsIn(library).inProfile(to, arriving)) return 'deleted';
    if (this.isForwarded(copy, existing !== undefined)) return 'forwarded';
    if (existing) {
      if (history.wasUndone(to, existing.id)) return 'withdrawn';
      return this.leftOut.has(existing.id) ? 'unticked' : null;
    }
    const ids = this.everywhere.copiesOf(record).map((other) => other.record.id);
    if (ids.some((id) => history.wasWritten(to, id))) return 'withdrawn';
    if (ids.some((id) => this.leftOut.has(id))) return 'unticked';
    if (!record.damage && this.onlyProjects?.has(record.project) === false) return 'new_project';
    if (record.damage || record.isRemote) return null;
    const awaitsName = record.title === null && Math.abs(now - record.mtime) < NAMED_WITHIN_MS;
    return record.transcriptIds.length === 0 || awaitsName ? 'not_started' : null;
  }

  /**
   * True when a rule brought this record here, and this rule would pass it on to a profile that was never meant to
   * have it. New work in it may go back to its origin, and to wherever the origin's own rules reach.
   */
  private isForwarded({ record }: Copy, isListedThere: boolean): boolean {
    const { history, rules } = this.context;
    const { from, to } = this.rule;
    const provenance = history.provenanceOf(from, record.id);
    if (!provenance) return false;
    const isAgreed =
      provenance.origin === to || rules.some((rule) => isSameRule(rule, { from: provenance.origin, to }));
    return !(isAgreed && (isListedThere || provenance.isFork));
  }
}
