import { z } from 'zod';
import type { Receipt, Review } from './changes';
import type { ComputerName } from './computers';
import type { Problem } from './errors';
import type { SessionView } from './library';
import { takes, text } from './method';
import type { Loss, ResumeFault } from './resume-fault';
import { plural } from './words';

/** The ways in which a session gets lost. Which of two explains a fault is stated by their detectors, in `defersTo`. */
export const RECOVERY_KINDS = [
  'stranded_temp',
  'damaged_record',
  'broken_link',
  'missing_transcript',
  'duplicate',
  'shrunk_transcript',
  'damaged_transcript',
  'missing_record',
  'missing_folder',
  'deleted',
  'linked_profile',
  'stale_copy',
  'other_profile',
  'expiring',
] as const;
export type RecoveryKind = (typeof RECOVERY_KINDS)[number];

const names = z.array(text).default([]);

const recoverRequestSchema = z.object({
  /** Kinds of finding. Naming one is also the request that some remedies wait for. */
  only: names,
  /** Record or transcript ids, or prefixes. A terminal session that is named is offered to Desktop. */
  sessions: names,
  /** Keys of findings, as the window names them. */
  findings: names,
  /** Only the findings of these projects, as they were recorded. */
  projects: names,
  /** The profile for sessions of unknown origin, and for `other_profile`. */
  to: text.optional(),
  /** A profile by project, which takes precedence over `to`. */
  assign: z.record(z.string(), text).default({}),
  /** Where projects that have moved are now. */
  folders: z.array(z.object({ from: text, to: text })).default([]),
  /** The transcript that the user has chosen, by record id. */
  links: z.record(z.string(), text).default({}),
  /** The keys of findings whose fix gives up a branch that is to become a session of its own. */
  keepOtherBranch: z.union([names, z.literal('all')]).default([]),
  /** Transcripts that get a row of their own, although another holds all their messages. */
  keepBoth: names,
  /** A system backup or an old disk, which is only read. */
  lookIn: text.optional(),
  /** Instead of a folder, search Time Machine or `Windows.old`. */
  systemBackups: z.boolean().default(false),
  /** Also fixes what these fixes uncover, under the same receipt. */
  followUp: z.boolean().default(false),
  /** The cleanup period that the remedy for `expiring` sets. */
  keepDays: z.int().min(1).max(100_000).default(3650),
});
export type RecoverRequest = z.output<typeof recoverRequestSchema>;
export type RecoverInput = z.input<typeof recoverRequestSchema>;

/** What a remedy needs from the user. */
export type RemedyMode =
  /** Any fix applies it. */
  | 'automatic'
  /** It is applied only when its kind or its finding is named. */
  | 'request'
  /** The user must choose a profile or a folder first. */
  | 'choice'
  /** It rests on a guess, which the user confirms by itself. */
  | 'guess'
  /** The app has no remedy to apply. */
  | 'none';

/** The part of the Recover screen that shows a finding. */
export type FindingSection = 'recoverable' | 'at_risk' | 'lost' | 'by_choice';

export interface Candidate {
  /** A transcript id or a folder. */
  id: string;
  label: string;
  evidence: string;
}

export type FindingChoice =
  /** `options` are the ids of the profiles that no exclusion keeps it out of. */
  | { kind: 'profile'; suggestion: string | null; options: string[] }
  | { kind: 'folder'; from: string; candidates: Candidate[] }
  | { kind: 'transcript'; candidates: Candidate[] };

export interface Finding {
  /** Names this finding in a later request, and stays the same from one diagnosis to the next. */
  key: string;
  kind: RecoveryKind;
  /** A record id, or a transcript's where there is no record. */
  id: string;
  cliSessionId: string | null;
  title: string | null;
  project: string | null;
  lastActivity: number | null;
  profileId: string | null;
  /** The sessions in the list that it is about; the one to read comes first. */
  sessions: string[];
  cause: string;
  remedy: string;
  mode: RemedyMode;
  section: FindingSection;
  choice?: FindingChoice;
  /** Transcripts that will share its row only because it holds all their messages, as a fork holds its parent's. */
  absorbs?: { id: string; title: string | null }[];
  /** The prompts that `history.jsonl` still has. */
  survives?: string[];
  /** Set when the session is listed with what is left of it. */
  remains?: SessionView['remains'];
  /** For `damaged_transcript`: what a resume gets wrong until it is fixed. */
  fault?: ResumeFault;
  /** For `damaged_transcript`: the parts that zeros have replaced, which only a backup brings back. */
  losses?: Loss[];
}

/** The findings of one kind in one section, in the user's words. */
export interface FindingGroup {
  kind: RecoveryKind;
  section: FindingSection;
  headline: string;
  explanation: string;
  action: string;
  findings: Finding[];
}

/** The sessions that only a backup has. */
export interface BackupOnly {
  sessions: string[];
  /** Those of them whose conversation is known to be damaged in the backup, so that only part may come back. */
  damaged: string[];
  /** Claude's folders were emptied, so the way back is to restore everything, memory included. */
  isWiped: boolean;
}

export interface ComputerToRestore extends ComputerName {
  sessions: number;
}

export interface Diagnosis {
  groups: FindingGroup[];
  backupOnly: BackupOnly;
  /** The other computers in the backups, while this one has no sessions. They are an offer, and no finding. */
  otherComputers: ComputerToRestore[];
  /** The number of sessions that can be recovered. */
  count: number;
  /** False until the index has read every transcript. */
  isComplete: boolean;
  /** `running` counts the sessions that were left out because Claude is at work in them. */
  checked: { profiles: number; sessions: number; transcripts: number; backups: number; running: number };
  /** What could not be read or checked. */
  problems: Problem[];
}

export const findingsIn = ({ groups }: Diagnosis): Finding[] => groups.flatMap(({ findings }) => findings);

/** The session that a finding is counted as. */
export const sessionIdOf = ({ id, sessions }: Finding): string => sessions[0] ?? id;

/** Nothing within reach has all of it. */
export const isGone = ({ kind, section, losses }: Finding): boolean =>
  section === 'lost' && (kind === 'missing_transcript' || losses !== undefined);

export const NO_PROBLEMS = 'No problems found';

/** What the window and the command line say when they have no finding to show. */
export function verdictWithoutFindings({ problems, isComplete, checked }: Diagnosis): string {
  if (problems.length > 0) return 'Not everything could be checked';
  if (!isComplete || checked.running > 0) return 'Nothing wrong so far';
  return checked.sessions > 0 ? NO_PROBLEMS : 'No sessions to check';
}

export type SystemBackupName = 'Time Machine' | 'Windows.old';

/** The backups that the operating system has of this user's home folder. */
export interface SystemBackups {
  name: SystemBackupName;
  readable: number;
  /** How many of those are known to have the session that was asked about. */
  holding: number;
  notMounted: number;
  /** Why more could not be read, such as a permission. */
  problem: Problem | null;
}

/** Empty when all there is to tell is the problem. */
export function describeSystemBackups({ name, readable, holding, notMounted }: SystemBackups): string {
  if (name === 'Windows.old') {
    if (holding > 0) return 'Windows.old has it, from before Windows was installed again.';
    return readable > 0 ? 'Windows.old has your earlier files, until Windows clears it away.' : '';
  }
  if (holding > 0) return `Time Machine has ${plural(holding, 'backup')} from before it disappeared.`;
  const closed = readable > 0 ? plural(notMounted, 'other') : plural(notMounted, 'Time Machine backup');
  return [
    readable > 0 && `Time Machine has ${plural(readable, 'backup')} to search.`,
    notMounted > 0 && `${closed} can be searched once opened in the Finder.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export interface RecoverPreview extends Review {
  /** The findings that were asked for and are not in the plan. */
  skipped: { finding: Finding; reason: 'waits' | 'later' | 'failed'; detail: string }[];
  findings: Finding[];
  problems: Problem[];
}

export const recoverMethods = {
  /** With `complete`, it waits until the index has read every transcript. */
  'recover.diagnose': takes(recoverRequestSchema.extend({ complete: z.boolean().default(false) })).gives<Diagnosis>(),
  'recover.preview': takes(recoverRequestSchema).gives<RecoverPreview>(),
  'recover.run': takes(recoverRequestSchema).gives<{ preview: RecoverPreview; receipt: Receipt | null }>(),
  /** Null when there is no sign of any. It can take as long as a disk needs to wake. */
  'recover.systemBackups': takes(z.object({ session: text.optional() })).gives<SystemBackups | null>(),
  /** For a bug report: no titles, conversation text, addresses or paths. */
  'recover.diagnostics': takes(recoverRequestSchema).gives<string>(),
};

/** The library's problems that Recover lists as unreadable. A damaged record is a finding, so it is not told again. */
export const unreadableAmong = (problems: Problem[]): Problem[] =>
  problems.filter(({ reason }) => reason !== 'damaged_record');
