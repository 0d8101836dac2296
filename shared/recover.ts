import { z } from 'zod';
import type { Receipt, Review } from './changes';
import type { Problem } from './errors';
import { takes, text } from './method';

const names = z.array(text).default([]);

export const recoverRequestSchema = z.object({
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
  /** The same by project, which comes first. */
  assign: z.record(z.string(), text).default({}),
  folders: z.array(z.object({ from: text, to: text })).default([]),
  /** The transcript that the user has chosen, by record id. */
  links: z.record(z.string(), text).default({}),
  /** A system backup or an old disk, which is only read. */
  lookIn: text.optional(),
  keepDays: z.int().min(1).max(100_000).default(3650),
});
export type RecoverRequest = z.output<typeof recoverRequestSchema>;
export type RecoverInput = z.input<typeof recoverRequestSchema>;

/** What a remedy waits for: nothing, being asked for, a choice, the user's word on a guess; or there is none. */
export type Mode = 'automatic' | 'request' | 'choice' | 'guess' | 'none';

export type Section = 'recoverable' | 'at_risk' | 'lost' | 'by_choice';

export interface Candidate {
  /** A transcript id or a folder. */
  id: string;
  label: string;
  evidence: string;
}

export type Choice =
  | { kind: 'profile'; suggestion: string | null }
  | { kind: 'folder'; from: string; candidates: Candidate[] }
  | { kind: 'transcript'; candidates: Candidate[] };

export interface Finding {
  key: string;
  kind: string;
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
  mode: Mode;
  section: Section;
  choice?: Choice;
  /** The prompts that `history.jsonl` still has. */
  survives?: string[];
}

/** The findings of one kind in one section, in the user's words. */
export interface FindingGroup {
  kind: string;
  section: Section;
  headline: string;
  explanation: string;
  action: string;
  findings: Finding[];
}

export interface Diagnosis {
  groups: FindingGroup[];
  /** Sessions that can be recovered. */
  count: number;
  /** False until the index has read every transcript. */
  isComplete: boolean;
  checked: { profiles: number; transcripts: number; backups: number };
  problems: Problem[];
}

export interface RecoverPreview extends Review {
  /** Those that were asked for and are not in the plan. */
  skipped: { finding: Finding; reason: 'waits' | 'later' | 'failed'; detail: string }[];
  findings: Finding[];
  problems: Problem[];
}

export const recoverMethods = {
  /** `complete` waits for the index. */
  'recover.diagnose': takes(recoverRequestSchema.extend({ complete: z.boolean().default(false) })).gives<Diagnosis>(),
  'recover.preview': takes(recoverRequestSchema).gives<RecoverPreview>(),
  'recover.run': takes(recoverRequestSchema).gives<{ preview: RecoverPreview; receipt: Receipt | null }>(),
  /** For a bug report: no titles, conversation text, addresses or paths. */
  'recover.diagnostics': takes(recoverRequestSchema).gives<string>(),
};
