export const EXIT_CODES = { error: 1, not_found: 4, invalid_input: 6, no_account: 7 } as const;

export type ErrorCode = keyof typeof EXIT_CODES;

/** The causes that a caller acts on, or that a host has its own remedy for. Code tests these, never a message. */
export type ProblemReason =
  // Files, workers and long work.
  | 'unreadable'
  | 'unwritable'
  | 'worker_stopped'
  | 'cache_corrupt'
  | 'cancelled'
  // Something was named that matches nothing, or too much.
  | 'unknown_session'
  | 'unknown_source_session'
  | 'ambiguous_undelete'
  | 'unknown_prompt'
  | 'unknown_profile'
  | 'unknown_receipt'
  | 'unknown_backup'
  | 'unknown_launch'
  | 'unknown_rule'
  | 'not_running'
  // Desktop and migration.
  | 'no_desktop_data'
  | 'damaged_record'
  | 'no_destination'
  | 'unknown_destination'
  | 'ambiguous_destination'
  | 'same_profile'
  | 'nothing_to_undo'
  // Settings.
  | 'settings_unreadable'
  | 'no_good_settings'
  // Backups.
  | 'nothing_to_back_up'
  | 'needs_passphrase'
  | 'unknown_computer'
  | 'wrong_passphrase'
  | 'vault_locked'
  | 'newer_format'
  | 'catalog_damaged'
  | 'on_other_computer'
  | 'only_in_backup'
  | 'vault_unreachable'
  | 'vault_damaged'
  | 'nothing_chosen'
  // Resuming.
  | 'session_and_continue'
  | 'new_id_without_fork'
  // The demo.
  | 'started_as_demo';

/** What went wrong and what to do about it: the one shape of every error, in every host. */
export interface Problem {
  code: ErrorCode;
  message: string;
  detail: string;
  /** Worded for the window. The command line has its own for a remedy that is a flag or a command. */
  remediation: string;
  reason?: ProblemReason;
  /** The file or folder that the problem is about. */
  path?: string;
  /** The id of the session that the problem is about. */
  session?: string;
}

export class AppError extends Error {
  readonly problem: Problem;

  constructor(code: ErrorCode, message: string, remediation: string, detail = '') {
    super(message);
    this.name = 'AppError';
    this.problem = { code, message, detail, remediation };
  }

  /** Names the cause for code, as the message does for people. */
  because(reason: ProblemReason, about: Pick<Problem, 'path' | 'session'> = {}): this {
    Object.assign(this.problem, { reason }, about);
    return this;
  }

  static from({ code, message, remediation, detail, reason, path, session }: Problem): AppError {
    const error = new AppError(code, message, remediation, detail);
    return reason ? error.because(reason, { path, session }) : error;
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export function toProblem(error: unknown): Problem {
  if (error instanceof AppError) return error.problem;
  return {
    code: 'error',
    message: 'Something unexpected went wrong.',
    detail: messageOf(error),
    remediation: 'Try again. If it keeps happening, report it with this message.',
  };
}

export const describeFileFailure = (doing: 'read' | 'write', path: string, cause: string): string =>
  `Could not ${doing} ${path}: ${cause}.`;

/** Takes the path out of that sentence. It goes by the words, since a stored problem has no `path`. */
export const withoutFilePath = (text: string): string =>
  text.replace(/(Could not (?:read|write)) .*[\\/].*(: [^:]+)$/s, '$1 a file or folder$2');

export const hasReason = (error: unknown, reason: ProblemReason): boolean => toProblem(error).reason === reason;

/** The backup folder is away or locked, which passes and says nothing about what it holds. */
export const isVaultShut = (problem: Problem | null | undefined): boolean =>
  problem?.reason === 'vault_unreachable' || problem?.reason === 'vault_locked';

/** A problem as it is printed and stored. Its reason, path and session are for the running app alone. */
export function printableProblem({ reason, path, session, ...words }: Problem): Problem {
  return words;
}

/** Errors lose their fields over IPC and HTTP, so calls return them as values. */
export type Outcome<T> = { ok: true; value: T } | { ok: false; problem: Problem };

export function unwrap<T>(outcome: Outcome<T>): T {
  if (outcome.ok) return outcome.value;
  throw AppError.from(outcome.problem);
}
