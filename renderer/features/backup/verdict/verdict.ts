import type { BackupStatus, Protection } from '../../../../shared/backup';
import { SOME_LOCKED } from '../../../../shared/backup-words';
import type { BackupPlace } from '../../../../shared/timeline';
import { formatCount, plural } from '../../../../shared/words';

const DAY_MS = 86_400_000;
/** With work waiting for this long, backups have stopped. */
const STOPPED_AFTER_MS = 2 * DAY_MS;

export interface VerdictFacts {
  status: Pick<
    BackupStatus,
    'problem' | 'automatic' | 'automaticProblem' | 'backedUpAt' | 'damagedFiles' | 'acceptedFiles' | 'encryption'
  >;
  /** These two are undefined while they are being worked out. */
  protection: Protection | undefined;
  place: BackupPlace | undefined;
  /** Some of the backups' own lists cannot be read. */
  hasUnreadable: boolean;
  now: number;
}

export type VerdictFix = 'back_up' | 'repair' | 'check' | 'choose_folder' | 'turn_on' | 'unlock';

export interface Verdict {
  /** `none` claims nothing either way. */
  tone: 'good' | 'warn' | 'bad' | 'none';
  sentence: string;
  /** Tells of the sessions that the sentence does not count. */
  aside?: string;
  fix?: VerdictFix;
}

const CHECKING: Verdict = { tone: 'none', sentence: 'Checking your backups…' };

const isOrAre = (count: number): string => (count === 1 ? 'is' : 'are');

function shareOf(count: number, total: number): string {
  return total === 1 ? 'Your session' : `${formatCount(count)} of ${plural(total, 'session')}`;
}

function verdictOnMissing({ status, now }: VerdictFacts, missing: number, protection: Protection): Verdict {
  const { present, inBackupOnly } = protection;
  const some = `${shareOf(missing, present)} ${isOrAre(missing)}`;
  if (status.backedUpAt === null && missing === present && inBackupOnly === 0) {
    const all = present === 1 ? some : `Your ${plural(present, 'session')} are`;
    return { tone: 'bad', sentence: `${all} not backed up`, fix: 'back_up' };
  }
  const waited = now - (status.backedUpAt ?? now);
  if (waited >= STOPPED_AFTER_MS) {
    const sentence = `Backups have stopped: the last full one was ${plural(Math.floor(waited / DAY_MS), 'day')} ago`;
    return { tone: 'bad', sentence, fix: 'back_up' };
  }
  if (status.automaticProblem)
    return {
      tone: 'bad',
      sentence: `The last backup had a problem, and ${some.toLowerCase()} not fully backed up`,
      fix: 'back_up',
    };
  return { tone: 'warn', sentence: `${some} not fully backed up yet`, fix: 'back_up' };
}

function verdictOnAllSafe({ status, place }: VerdictFacts, present: number): Verdict {
  const all = present === 1 ? 'Your session' : `All ${plural(present, 'session')}`;
  const areSafe = `${isOrAre(present)} backed up`;
  if (status.automatic === null)
    return { tone: 'warn', sentence: `${all} ${areSafe}, but new work will not be`, fix: 'turn_on' };
  if (place === undefined) return CHECKING;
  if (place === 'same_disk')
    return { tone: 'warn', sentence: `${all} ${areSafe}, but only on the same disk`, fix: 'choose_folder' };
  return { tone: 'good', sentence: `${all} on this computer ${areSafe}` };
}

const countOf = ({ safe, damaged, unknown }: Protection['offloaded']): number => safe + damaged + unknown;

const describeDamaged = ({ damaged }: Protection['offloaded']): string =>
  damaged > 0 ? `, ${formatCount(damaged)} with damage` : '';

function verdictOnBackupOnly({ place }: VerdictFacts, { inBackupOnly, offloaded }: Protection): Verdict {
  const kept = countOf(offloaded);
  if (inBackupOnly > offloaded.safe) {
    const all = inBackupOnly - offloaded.safe + kept;
    return { tone: 'warn', sentence: `${plural(all, 'session')} ${isOrAre(all)} in the backup only` };
  }
  if (kept === 0) return { tone: 'none', sentence: 'There are no sessions on this computer to back up' };
  const all = kept === 1 ? 'Your session is' : `Your ${plural(kept, 'session')} are`;
  const sentence = `${all} kept in the backup only${describeDamaged(offloaded)}`;
  if (place === undefined) return CHECKING;
  if (place === 'same_disk') return { tone: 'warn', sentence: `${sentence}, on the same disk`, fix: 'choose_folder' };
  return { tone: offloaded.damaged > 0 ? 'warn' : 'good', sentence };
}

/** The worst that is true comes first, and green needs everything to have been checked. */
function worstOf(facts: VerdictFacts): Verdict {
  const { status, protection, hasUnreadable } = facts;
  if (status.problem?.reason === 'vault_locked')
    return { tone: 'bad', sentence: 'Backups have stopped: they need their passphrase', fix: 'unlock' };
  if (status.problem?.reason === 'settings_unreadable')
    return { tone: 'bad', sentence: 'Backups have stopped: your settings cannot be read' };
  if (status.problem) {
    const why = status.problem.reason === 'vault_unreachable' ? 'cannot be reached' : 'cannot be used';
    return { tone: 'bad', sentence: `Backups have stopped: their folder ${why}`, fix: 'choose_folder' };
  }
  if (!protection) return CHECKING;
  const { present, damaged, unknown, offloaded } = protection;
  if (damaged > 0) {
    const sentence = `${shareOf(damaged, present)} ${damaged === 1 ? 'has' : 'have'} a damaged backup`;
    return { tone: 'bad', sentence, fix: 'repair' };
  }
  if (status.damagedFiles > 0 || (offloaded.damaged > 0 && status.acceptedFiles === 0))
    return { tone: 'bad', sentence: 'Some of your backups are damaged', fix: 'repair' };
  // Backups go on while only another computer's key is missing.
  if (status.encryption.state === 'locked') return { tone: 'warn', sentence: SOME_LOCKED, fix: 'unlock' };
  const missing = present - protection.protected - unknown;
  if (missing > 0) return verdictOnMissing(facts, missing, protection);
  if (unknown > 0) return { tone: 'warn', sentence: `${shareOf(unknown, present)} could not be checked`, fix: 'check' };
  if (hasUnreadable || offloaded.unknown > 0)
    return { tone: 'warn', sentence: 'Some of your backups cannot be read', fix: 'check' };
  if (status.automaticProblem) return { tone: 'warn', sentence: 'The last backup had a problem', fix: 'back_up' };
  return present > 0 ? verdictOnAllSafe(facts, present) : verdictOnBackupOnly(facts, protection);
}

/** The answer to "Am I safe?". */
export function verdictOf(facts: VerdictFacts): Verdict {
  const verdict = worstOf(facts);
  const { protection } = facts;
  const kept = protection ? countOf(protection.offloaded) : 0;
  if (!protection?.present || kept === 0 || verdict === CHECKING || facts.status.problem) return verdict;
  const more = `${plural(kept, 'more session')} ${isOrAre(kept)} kept in the backup only`;
  return { ...verdict, aside: more + describeDamaged(protection.offloaded) };
}
