import { z } from 'zod';
import { nothing, statedLimit, takes, text } from './method';

export const MAX_NAME_LENGTH = 60;

export const computerSettingsSchema = z.looseObject({
  /** Unset while this computer goes by its host name. */
  name: text.optional(),
  /** When each installation was marked as replaced by this one. */
  replaced: z.record(z.string(), z.number()).optional(),
  /** By installation: where its project folders are on this computer. */
  folders: z.record(z.string(), z.array(z.looseObject({ from: text, to: text }))).optional(),
});

/** Another computer that backs up to the same folder. */
export interface ComputerName {
  /** The installation that makes its backups. */
  id: string;
  name: string;
}

/**
 * Why only a backup has a session's messages. `lost`: they were on this computer, or came in an archive.
 * `offloaded`: the user chose to keep it there, to free space. `profiles` has the `ACCOUNT/ORG` of each that listed it.
 * `elsewhere`: it lives on another computer. `lost_elsewhere`: it did, and that computer no longer has it.
 */
export type BackupOnlyReason =
  | { kind: 'lost' }
  | { kind: 'offloaded'; profiles: string[] }
  | { kind: 'elsewhere' | 'lost_elsewhere'; computer: ComputerName };

export const isOffloaded = ({ backupOnly }: { backupOnly?: BackupOnlyReason }): boolean =>
  backupOnly?.kind === 'offloaded';

/** The ids by which a migration names a session. An offloaded one has no record here, and goes by a record's id. */
export const recordIdsOf = (session: {
  id: string;
  records: { id: string }[];
  backupOnly?: BackupOnlyReason;
}): string[] => (isOffloaded(session) ? [session.id] : session.records.map(({ id }) => id));

/** The computer that a session lives on, when that is not this one. */
export const livesOn = ({ backupOnly }: { backupOnly?: BackupOnlyReason }): ComputerName | null =>
  backupOnly?.kind === 'elsewhere' ? backupOnly.computer : null;

/** Like `livesOn`, but also when that computer has lost the session since. */
export const lastSeenOn = ({ backupOnly }: { backupOnly?: BackupOnlyReason }): ComputerName | null =>
  backupOnly && 'computer' in backupOnly ? backupOnly.computer : null;

/** Stands for this computer wherever one is named by its id. */
export const THIS_COMPUTER = 'this';

interface Whereabouts {
  backupOnly?: BackupOnlyReason;
  otherComputers?: ComputerName[];
  records: unknown[];
}

/** A session can be on several computers, or on none. One that is kept in the backup by choice is still its owner's. */
export function isOnComputer({ backupOnly, otherComputers = [], records }: Whereabouts, computer: string): boolean {
  if (computer !== THIS_COMPUTER) return otherComputers.some(({ id }) => id === computer);
  return !backupOnly || records.length > 0 || isOffloaded({ backupOnly });
}

/**
 * How a session counts on this computer. `present`: it is in Claude's folders. `lost`: only a backup has its messages.
 * `remains`: only its prompts or subagents are left, which is no session that a backup could protect.
 */
export function countsHereAs(
  session: Whereabouts & { remains?: unknown },
): 'present' | 'remains' | BackupOnlyReason['kind'] {
  return session.backupOnly?.kind ?? (session.remains && session.records.length === 0 ? 'remains' : 'present');
}

export interface ComputerView extends ComputerName {
  thisComputer: boolean;
  /** For this computer, those in Claude's folders. For another, those that it had at its last backup, offloaded or not. */
  sessions: number;
  /** Those that this computer keeps in the backup only. It is 0 for another. */
  offloadedSessions: number;
  /** Those that it once had, and that only its backups have now. */
  lostSessions: number;
  /** For another computer, this is the last backup that had something new to save. */
  lastBackup: number | null;
  /** `lapsed`: it was marked as replaced by this computer, and has backed up since. */
  replaced: 'no' | 'yes' | 'lapsed';
  /** Some of its backups cannot be read, or have yet to arrive. */
  isIncomplete: boolean;
}

/** What another computer's backup has of a session that is also here. */
export interface NewerTurns {
  computer: ComputerName;
  /** `diverged`: this computer has turns of its own too. `unknown`: that backup cannot be read. */
  kind: 'ahead' | 'diverged' | 'unknown';
}

export function describeNewerTurns({ computer: { name }, kind }: NewerTurns): string {
  if (kind === 'unknown') return `The backup from ${name} cannot be read now, so it may have newer messages.`;
  return kind === 'ahead'
    ? `This session has newer messages on ${name}.`
    : `This session was continued both here and on ${name}.`;
}

const nameSchema = z
  .string()
  .trim()
  .refine(
    (name) => name !== '' && name.length <= MAX_NAME_LENGTH && !/[\p{Cc}\p{Zl}\p{Zp}]/u.test(name),
    statedLimit(`A computer’s name is one line of 1 to ${MAX_NAME_LENGTH} characters.`, 'Choose another.'),
  );

export const computerMethods = {
  /** This computer comes first, and the replaced ones last. */
  'computers.list': takes(nothing).gives<ComputerView[]>(),
  /** Names this computer. The others learn of it with its next backup. */
  'computers.rename': takes(z.object({ name: nameSchema })).gives<null>(),
  /** Takes a computer's id or name. */
  'computers.setReplaced': takes(z.object({ computer: text, replaced: z.boolean() })).gives<null>(),
  /** Says whether a session, or its newest messages, must be brought here before it is resumed. */
  'computers.locate': takes(z.object({ session: text })).gives<{
    id: string;
    backupOnly?: BackupOnlyReason;
    newerTurns: NewerTurns | null;
  }>(),
};
