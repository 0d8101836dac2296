export const EXIT_CODES = { error: 1, not_found: 4, invalid_input: 6, no_account: 7 } as const;

export type ErrorCode = keyof typeof EXIT_CODES;

/** What went wrong and what to do about it: the one shape of every error, in every host. */
export interface Problem {
  code: ErrorCode;
  message: string;
  detail: string;
  remediation: string;
}

export class AppError extends Error {
  readonly problem: Problem;

  constructor(code: ErrorCode, message: string, remediation: string, detail = '') {
    super(message);
    this.name = 'AppError';
    this.problem = { code, message, detail, remediation };
  }

  static from({ code, message, remediation, detail }: Problem): AppError {
    return new AppError(code, message, remediation, detail);
  }
}

export function toProblem(error: unknown): Problem {
  if (error instanceof AppError) return error.problem;
  return {
    code: 'error',
    message: 'Something unexpected went wrong.',
    detail: error instanceof Error ? error.message : String(error),
    remediation: 'Try again. If it keeps happening, report it with this message.',
  };
}

/** Errors lose their fields over IPC and HTTP, so calls return them as values. */
export type Outcome<T> = { ok: true; value: T } | { ok: false; problem: Problem };

export function unwrap<T>(outcome: Outcome<T>): T {
  if (outcome.ok) return outcome.value;
  throw AppError.from(outcome.problem);
}
