import { z } from 'zod';
import type { Problem } from './errors';
import { text } from './method';

export const RESUME_WAYS = ['here', 'desktop', 'terminal', 'tmux', 'command'] as const;
export type ResumeWay = (typeof RESUME_WAYS)[number];

export const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max'] as const;

/** Never `bypassPermissions`: whatever Claude Code would ask about is asked in the window. */
export const permissionModeSchema = z.enum(['default', 'acceptEdits', 'plan']);
export type PermissionMode = z.infer<typeof permissionModeSchema>;

/** A value that a later release wrote and this one does not know falls back, rather than spoil all the settings. */
export const resumeSettingsSchema = z.looseObject({
  way: z.enum(RESUME_WAYS).catch('terminal'),
  claudePath: z.string().catch(''),
  /** The name of a known terminal, `custom`, or empty for the first one found. */
  terminal: z.string().catch(''),
  terminalCommand: z.string().catch(''),
  remoteControl: z.boolean().catch(false),
  notify: z.boolean().catch(false),
  hasSeenBilling: z.boolean().catch(false),
  budgetUsd: z.number().positive().nullable().catch(null),
});
export type ResumeSettings = z.output<typeof resumeSettingsSchema>;

export const resumeSettingsChangeSchema = z
  .object({
    way: z.enum(RESUME_WAYS),
    claudePath: z.string(),
    terminal: z.string(),
    terminalCommand: z.string(),
    remoteControl: z.boolean(),
    notify: z.boolean(),
    hasSeenBilling: z.boolean(),
    budgetUsd: z.number().positive().nullable(),
  })
  .partial();

/** The obstacles that the user's consent lifts. No other can be agreed away. */
const CONSENTS = ['other_organisation', 'import', 'account_switch'] as const;
export type Consent = (typeof CONSENTS)[number];

/** A program's argument cannot hold a NUL. */
export const argumentSchema = text.max(1000).regex(/^[^\0]*$/);

/** What every way of running `claude` takes. */
export const runRequestSchema = z.object({
  /** Left out for a new session. */
  session: text.optional(),
  fork: z.boolean().default(false),
  /** A new conversation in that session's folder, without its history. */
  fresh: z.boolean().default(false),
  cwd: argumentSchema.optional(),
  /** Where to run when neither `cwd` nor a session says. */
  defaultCwd: argumentSchema.optional(),
  name: argumentSchema.optional(),
  model: argumentSchema.optional(),
  effort: z.enum(EFFORTS).optional(),
  agreed: z.array(z.enum(CONSENTS)).default([]),
  /** What happens when the resume would forget messages, or fail: a warning in the result, an obstacle, or no check. */
  onFault: z.enum(['warn', 'stop', 'ignore']).default('warn'),
  /** The same, for when another computer's backup has turns that this computer lacks. */
  onNewerTurns: z.enum(['warn', 'stop', 'ignore']).default('warn'),
});
export type RunRequest = z.output<typeof runRequestSchema>;

export const startRequestSchema = runRequestSchema.extend({
  way: z.enum(RESUME_WAYS).exclude(['here']),
  /** Join the tmux pane in which the session is live. */
  attach: z.boolean().default(false),
  remoteControl: z.boolean().optional(),
  /** How long to wait for the link, or for Desktop's record. */
  waitSeconds: z.number().positive().max(3600).default(45),
});
export type StartRequest = z.output<typeof startRequestSchema>;

export type ObstacleKind =
  | Consent
  | 'unavailable'
  | 'excluded'
  | 'no_claude'
  | 'no_tmux'
  | 'no_terminal'
  | 'folder_gone'
  | 'no_conversation'
  | 'live'
  | 'resume_fault'
  | 'newer_elsewhere'
  | 'diverged_elsewhere'
  | 'api_error'
  | 'budget'
  | 'crash'
  | 'hang';

/** A problem with a known next step, which each host offers in its own form. */
export interface Obstacle extends Problem {
  kind: ObstacleKind;
}

export type Attempt<Value> = { value: Value; obstacle?: undefined } | { value?: undefined; obstacle: Obstacle };

export interface Invocation {
  program: string;
  args: string[];
  cwd: string;
  /** Changes to the environment; null removes a variable. */
  env: Record<string, string | null>;
}

export const launchSchema = z.looseObject({
  version: z.literal(1),
  id: z.string(),
  way: z.enum(['desktop', 'terminal', 'tmux']),
  action: z.enum(['resume', 'fork', 'new', 'attach', 'import']),
  sessionId: z.string().nullable(),
  /** The transcript that it started from, which for a fork is not `sessionId`. */
  resumes: z.string().optional(),
  title: z.string().nullable(),
  cwd: z.string().nullable(),
  /** The terminal, the tmux session or the profile. */
  place: z.string(),
  startedAt: z.number(),
  deadline: z.number(),
  pane: z.object({ id: z.string(), pid: z.number() }).nullable(),
  wantsLink: z.boolean(),
  state: z.enum(['waiting', 'started', 'trust_prompt', 'login_needed', 'exited', 'no_link', 'unconfirmed']),
  url: z.string().nullable(),
  urlSource: z.enum(['session_file', 'pane']).nullable(),
  warnings: z.array(z.string()),
});
export type Launch = z.infer<typeof launchSchema>;

export type StartResult = { launch: Launch } | { launch: null; command: string; run: Invocation; warnings: string[] };

export interface ResumeChoices {
  /** Why a way cannot work for this session; null when it can. */
  refusals: Record<ResumeWay, string | null>;
  /** Who the CLI is signed in as. */
  account: string | null;
  /** Where the CLI would run; null when a folder must be chosen first. */
  folder: string | null;
}

export interface ResumeSetup {
  claude: Attempt<{ path: string }>;
  terminals: string[];
}

export interface StoppedProcess {
  pid: number;
  sessionId: string;
  /** The tmux session is `killed` only when claude was all that it held. */
  tmuxSession: 'killed' | 'kept' | null;
}

/** What became of a launch, and what to do about it. */
export function describeLaunch({ state, way, action, place, url, urlSource, wantsLink }: Launch): string {
  switch (state) {
    case 'waiting':
      if (way === 'desktop') return `Waiting for Claude Desktop to import it into ${place}…`;
      return wantsLink ? 'Waiting for the Remote Control link…' : 'Starting…';
    case 'started':
      if (url) return `Link taken from ${urlSource === 'pane' ? 'the text in the pane' : 'Claude’s own session file'}.`;
      if (way === 'desktop') return action === 'import' ? `Imported into ${place}.` : 'Sent to Claude Desktop.';
      return way === 'tmux' ? `Running in the tmux session ${place}.` : `Opened in ${place}.`;
    case 'trust_prompt':
      return 'Claude is asking whether you trust this folder. Attach to answer it.';
    case 'login_needed':
      return 'Claude needs you to sign in. Attach to do that.';
    case 'exited':
      return 'Claude exited. Its log shows what it printed last.';
    case 'no_link':
      return 'Claude is running, but gave no link in time. Remote Control needs a claude.ai login; an API key is not enough.';
    case 'unconfirmed':
      return way === 'desktop'
        ? 'Claude Desktop did not list it in time. Look there for a message, and check that it is signed in.'
        : 'Claude did not report in time. Attach to see what it is showing.';
  }
}
