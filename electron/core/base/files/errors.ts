import { AppError, describeFileFailure } from '../../../../shared/errors';

export function errnoOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

export const isMissing = (error: unknown): boolean => ['ENOENT', 'ENOTDIR'].includes(errnoOf(error) ?? '');

/** For an error that `fileError` has made. */
export const isDiskFull = (error: unknown): boolean =>
  error instanceof Error && ['ENOSPC', 'EDQUOT'].includes(errnoOf(error.cause) ?? '');

const DISK_FULL = ['the disk is full', 'Free some space on that disk, then try again.'] as const;
const DENIED = ['permission was denied', 'Give yourself access to that file and its folder, then try again.'] as const;
const OUT_OF_HANDLES = ['too many files are open', 'Close some programs, then try again.'] as const;
const NOT_A_FILE = ['it is a pipe or a device, not a file', 'Move it out of the way, then try again.'] as const;

const CAUSES: Record<string, readonly [cause: string, remedy: string]> = {
  ENOSPC: DISK_FULL,
  EDQUOT: DISK_FULL,
  EACCES: DENIED,
  EPERM: DENIED,
  EMFILE: OUT_OF_HANDLES,
  ENFILE: OUT_OF_HANDLES,
  EROFS: ['the disk is read-only', 'Make that disk writable, then try again.'],
  EBUSY: ['another program is using it', 'Close that program, then try again.'],
  EEXIST: ['something else is already there', 'Look at what is there, then try again.'],
  ENOENT: ['it is no longer there', 'Check that its disk is connected, then try again.'],
  ENOTDIR: ['part of its path is a file, not a folder', 'Move that file out of the way, then try again.'],
  EISDIR: ['it is a folder, not a file', 'Move that folder out of the way, then try again.'],
  EIO: ['the disk or its sync app could not provide it', 'Check the disk, or make the file available offline.'],
  EFBIG: ['it is too large for that disk', 'Choose another disk.'],
  ENAMETOOLONG: ['its name is too long', 'Choose a shorter name.'],
  EFTYPE: NOT_A_FILE,
  ENXIO: NOT_A_FILE,
  ELOOP: ['it is a link that leads back to itself', 'Remove or fix the link.'],
};

/** Turns a system error into one that names the file and the remedy. */
export function fileError(error: unknown, doing: 'read' | 'write', path: string): AppError {
  if (error instanceof AppError) return error;
  const [cause, remedy] = CAUSES[errnoOf(error) ?? ''] ?? [
    'the system reported an error',
    'Check the disk, then try again.',
  ];
  const detail = error instanceof Error ? error.message : String(error);
  const failure = new AppError('error', describeFileFailure(doing, path, cause), remedy, detail);
  failure.cause = error;
  return failure.because(doing === 'read' ? 'unreadable' : 'unwritable', { path });
}
