import fs from 'node:fs';
import path from 'node:path';
import { AppError, describeFileFailure } from '../../../../shared/errors';
import { fileError, isMissing } from './errors';

/** Nothing is deleted, copied across accounts or reported as done on `unknown`. */
export type Presence = 'present' | 'absent' | 'unknown';

/** The places where macOS and Linux attach other disks. They vanish, or are left empty, when the disk is away. */
const MOUNT_POINT = /^\/(Volumes\/[^/]+|mnt(\/[^/]+)?|(run\/)?media\/[^/]+(\/[^/]+)?)$/;

function diskAway(place: string, what: string): AppError {
  return new AppError('error', describeFileFailure('read', place, what), 'Connect its disk, then try again.').because(
    'unreadable',
    { path: place },
  );
}

/** Climbs from a path that was not found to the folder that says so. Null when that folder can be believed. */
function doubtAboutMissing(missing: string): AppError | null {
  try {
    if (fs.lstatSync(missing, { throwIfNoEntry: false })) return diskAway(missing, 'it links to a place that is away');
    const dir = path.dirname(missing);
    if (dir === missing || MOUNT_POINT.test(missing)) return diskAway(missing, 'its disk is not connected');
    if (!fs.statSync(dir, { throwIfNoEntry: false })) return doubtAboutMissing(dir);
    const isVacant = MOUNT_POINT.test(dir) && fs.statSync(dir).dev === fs.statSync(path.dirname(dir)).dev;
    return isVacant && fs.readdirSync(dir).length === 0 ? diskAway(dir, 'its disk is not connected') : null;
  } catch (error) {
    return isMissing(error) ? null : fileError(error, 'read', missing);
  }
}

function look(file: string, within?: string): Exclude<Presence, 'unknown'> | AppError {
  try {
    if (fs.statSync(file, { throwIfNoEntry: false })) return 'present';
  } catch (error) {
    if (!isMissing(error)) return fileError(error, 'read', file);
  }
  if (within !== undefined && look(within) !== 'present') return diskAway(within, 'it is not there');
  return doubtAboutMissing(path.resolve(file)) ?? 'absent';
}

/**
 * A path is absent only when a folder above it answered that it holds no such thing. It is unknown behind a folder
 * that is closed to us, a link that leads nowhere, or a disk that is not connected. `within` is a folder that is
 * known to exist, such as a chosen backup folder: while that is away, all below it is unknown.
 */
export function presenceOf(file: string, within?: string): Presence {
  const answer = look(file, within);
  return answer instanceof AppError ? 'unknown' : answer;
}

export const isAbsent = (file: string, within?: string): boolean => presenceOf(file, within) === 'absent';

/** Why it is unknown whether a path exists, with the reason `unreadable`. Null when it is known either way. */
export function whyUnknown(file: string, within?: string): AppError | null {
  const answer = look(file, within);
  return answer instanceof AppError ? answer : null;
}
