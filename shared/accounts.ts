import { z } from 'zod';
import type { Receipt, Review } from './changes';
import { groupBy } from './collections';
import type { Problem } from './errors';
import type { RecordRow } from './library';
import type { LiveSession } from './live';
import { text } from './method';
import { explainSkips, type SkipKind } from './skips';
import { formatCount } from './words';

/** A project that must never be put into the profile `ACCOUNT/ORG`. */
export interface Exclusion {
  project: string;
  profile: string;
}

export const exclusionSchema = z.looseObject({
  project: z.string().min(1),
  profile: z.string().min(1),
  /** Where the project was before it moved. Sessions and backups may still name these. */
  formerPaths: z.array(z.string().min(1)).optional(),
  /** Hashes of the git remotes of the projects in the folder. */
  remotes: z.array(z.string()).optional(),
  /** The user knows that the folder is not there. */
  isKnownGone: z.boolean().optional(),
  /** The projects in the folder, or the folders that held them, which the user knows are not there. */
  goneProjects: z.array(z.string().min(1)).optional(),
});

export type SavedExclusion = z.output<typeof exclusionSchema>;

/** `unknown`: the settings cannot be read, so any project may be excluded. */
export type Admission = 'admitted' | 'excluded' | 'unknown';

export interface ExclusionView extends Exclusion {
  formerPaths: string[];
  /** Its folder is not there. */
  hasVanished: boolean;
  /** That folder, or the projects that have left it. Until the user says why, auto-sync brings no new project into the profile. */
  missingFolders: string[];
  profileName: string;
  /** How many sessions of that project the profile lists already. An exclusion removes nothing. */
  alreadyThere: number;
}

/** Keeps one profile in step with another, in one direction. Both are `ACCOUNT/ORG`. */
export const ruleSchema = z.looseObject({
  from: text,
  to: text,
  /** Record ids that were unticked when the rule was made. */
  leftOut: z.array(text).default([]),
});

export type Rule = z.output<typeof ruleSchema>;
export type RuleEnds = { from: string; to: string };

/** Why a rule leaves a session alone, where a migration by hand might not. */
export type GuardReason = 'forwarded' | 'withdrawn' | 'unticked' | 'not_started' | 'in_use' | 'new_project';

export interface RuleSkip {
  row: RecordRow;
  reason: GuardReason | SkipKind;
}

const GUARD_WORDS: Record<GuardReason, { heading: string; why: string }> = {
  forwarded: {
    heading: 'copied there by Auto-sync',
    why: 'Auto-sync does not pass on its own copies. Turn it on from the account that they came from.',
  },
  withdrawn: {
    heading: 'undone or removed before',
    why: 'Auto-sync does not copy again what you undid or removed. Migrate can still copy it.',
  },
  unticked: { heading: 'left out by you', why: 'Unticked when Auto-sync was turned on. Migrate can still copy it.' },
  not_started: { heading: 'with no messages yet', why: 'It will be copied once it has a message.' },
  new_project: {
    heading: 'on hold',
    why: 'An excluded folder is missing, and this project is new to that account, so it may be the same one.',
  },
  in_use: { heading: 'in use', why: 'Claude Code is writing to it there. It will be copied afterwards.' },
};

const isGuardReason = (reason: RuleSkip['reason']): reason is GuardReason => reason in GUARD_WORDS;

/** The heading and explanation for sessions that a rule skips for one reason. */
export function explainRuleSkips(
  reason: RuleSkip['reason'],
  skips: RuleSkip[],
  { fromName, toName }: RuleNames,
): { heading: string; why: string } {
  return isGuardReason(reason)
    ? { ...GUARD_WORDS[reason], heading: `${formatCount(skips.length)} ${GUARD_WORDS[reason].heading}` }
    : explainSkips(reason, skips, toName, () => fromName);
}

/** What a run leaves in the source alone, as "2 kept out". A rule is in step only when there is none. */
export function leftBehindBy(run: RuleRun): string[] {
  const behind = run.skipped.filter(({ reason }) => reason !== 'current' && reason !== 'conflict');
  return [...groupBy(behind, ({ reason }) => reason)].map(
    ([reason, skips]) => explainRuleSkips(reason, skips, run).heading,
  );
}

export interface RuleNames extends RuleEnds {
  fromName: string;
  toName: string;
}

export interface RulePreview extends Review, RuleNames {
  /** The source record of each item, by item id. */
  rows: Record<string, RecordRow>;
  skipped: RuleSkip[];
}

export interface RuleStatus extends RuleNames {
  /** Sessions that the rule can write now. */
  due: RecordRow[];
  /** Updates, which wait until Claude Desktop has quit. */
  waiting: RecordRow[];
  conflicts: RecordRow[];
  /** One phrase for each reason, as "2 kept out". */
  leftBehind: string[];
  problem: Problem | null;
}

export interface RuleRun extends RuleNames, Pick<RuleStatus, 'waiting' | 'conflicts' | 'problem'> {
  copied: RecordRow[];
  updated: RecordRow[];
  skipped: RuleSkip[];
  receipt: Receipt | null;
}

/** With `busy`, Desktop was not asked to quit, since that would cut off these turns. */
export type RestartResult = { status: 'busy'; turns: LiveSession[] } | { status: 'reopened' | 'cancelled' };

/** Who quits Desktop in a restart that is waiting: it was asked to, or it cannot be and the user must. */
export type RestartState = 'asked' | 'left_to_user';
