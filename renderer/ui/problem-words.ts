import { type Problem, type ProblemReason, withoutFilePath } from '../../shared/errors';

interface ProblemWords {
  message: string;
  remediation: string;
  /** What else the user should read, such as how far a change had come. It may be empty. */
  note: string;
  /** The paths and system messages that the sentences leave out. */
  details: string[];
}

/** For the problems whose own message names a file. */
const PLAIN_WORDS: Partial<Record<ProblemReason, { message: string; remediation?: string }>> = {
  settings_unreadable: {
    message: 'Your settings cannot be read.',
    remediation: 'Choose Fix settings at the top of the window.',
  },
  damaged_record: { message: 'A session’s entry in Claude Desktop is damaged.' },
  vault_locked: { message: 'The backups are encrypted, and this computer does not have their key.' },
  catalog_damaged: { message: 'A list of what the backups hold is damaged or incomplete.' },
  newer_format: { message: 'Some of the backups were made by a newer Claude Sessions.' },
};

/** A system's own message starts with its code, as in "EACCES: permission denied". */
const SYSTEM_MESSAGE = /\bE[A-Z]{2,}: .*/s;

/** A problem as the window words it. */
export function wordsOf(problem: Problem): ProblemWords {
  const plain = problem.reason && PLAIN_WORDS[problem.reason];
  const message = plain?.message ?? withoutFilePath(problem.message);
  const note = plain ? '' : problem.detail.replace(SYSTEM_MESSAGE, '');
  const leftOut = [problem.message === message ? '' : problem.message, problem.detail.slice(note.length)];
  return {
    message,
    note,
    remediation: plain?.remediation ?? problem.remediation,
    details: leftOut.filter((text) => text !== ''),
  };
}
