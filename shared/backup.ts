import { z } from 'zod';
import type { Review } from './changes';
import type { Problem } from './errors';
import { text } from './method';

export const backupSettingsSchema = z.looseObject({
  /** Unset until the user has answered the offer. */
  automatic: z.boolean().optional(),
  /** The vault, when it is not in our own folder. */
  folder: text.optional(),
  /** Vaults that were left behind by a change of folder, and still hold conversations. */
  formerFolders: z.array(text).optional(),
  /** Stands for the passphrase that the user has shown before an offload, and tells nothing about it. */
  shownPassphrase: text.optional(),
  /** The folder for which the user has said no to encrypting. */
  keptPlain: text.optional(),
  /** The places in the vault whose damage cannot be healed, and which the user has accepted. */
  acceptedDamage: z.array(text).optional(),
});

export type BackupTask = 'backup' | 'verify' | 'prune' | 'export' | 'import' | 'move' | 'offload' | 'encrypt';

export interface BackupProgress {
  task: BackupTask;
  /** From 0 to 1, or null while the amount of work is unknown. */
  fraction: number | null;
}

export const MIN_PASSPHRASE_LENGTH = 8;

export interface Encryption {
  /** `on` only when no plain part remains. `locked` when this computer does not have the key. */
  state: 'off' | 'partly' | 'on' | 'locked';
  /** The computers whose backups in the folder are not encrypted. An old release there stops once the folder is. */
  plainComputers: { name: string; isThisComputer: boolean; isOnOldRelease: boolean }[];
  /** Earlier backup folders, which encrypting does not touch. */
  formerFolders: string[];
}

export interface BackupStatus {
  folder: string;
  isDefaultFolder: boolean;
  /** Null until the user has answered the offer. */
  automatic: boolean | null;
  /** Why the vault cannot be used. */
  problem: Problem | null;
  /** Why the last automatic backup failed or left files out. */
  automaticProblem: Problem | null;
  running: BackupProgress | null;
  /** When this computer's files were last known to be all backed up. */
  backedUpAt: number | null;
  verifiedAt: number | null;
  /** Those with damage that the user has not accepted. */
  damagedFiles: number;
  /** Those whose damage the user has accepted. */
  acceptedFiles: number;
  encryption: Encryption;
}

export interface BackupSummary {
  id: string;
  kind: 'backup' | 'import';
  time: number;
  files: number;
  bytes: number;
  /** Sessions with a new record or transcript since the backup before. */
  changed: number;
  isFromHere: boolean;
}

export interface BackupHistory {
  /** The oldest first. */
  backups: BackupSummary[];
  /** What the vault takes on disk. */
  storedBytes: number;
  /** The size of the fullest version of every file, before compression. */
  heldBytes: number;
  problems: Problem[];
}

/** The answers to "Is it safe in a backup?". A session has the latest of these that any of its files has. */
export const SAFETIES = ['safe', 'unknown', 'not_backed_up', 'damaged'] as const;

export type Safety = (typeof SAFETIES)[number];

export interface Protection {
  /** Sessions in Claude's folders. */
  present: number;
  /** How many of those are safe in a backup. */
  protected: number;
  /** How many of them are held only with damage. */
  damaged: number;
  /** How many of them could not be checked. */
  unknown: number;
  /** Sessions whose transcript only the backups have, with no known damage. */
  inBackupOnly: number;
  /** The sessions that are kept in the backup only by choice. The safe ones count in `inBackupOnly` too. */
  offloaded: Record<Exclude<Safety, 'not_backed_up'>, number>;
}

export interface BackupResult {
  /** With `unchanged`, the backup that already holds everything. Null in a dry run that would make one. */
  id: string | null;
  unchanged: boolean;
  files: number;
  bytes: number;
  changedFiles: number;
  addedBytes: number;
  healed: number;
  /** Files that could not be read, and are not in this backup. */
  problems: Problem[];
}

export interface SessionName {
  id: string;
  title: string | null;
  project: string | null;
}

export interface VerifyResult {
  backups: number;
  bytes: number;
  /** The vault's own files that are damaged or missing. */
  damaged: string[];
  sessions: SessionName[];
  /** Damaged files of Claude's that belong to no one session. */
  otherFiles: string[];
  problems: Problem[];
}

/** What choosing a folder would lead to. */
export interface FolderOutlook {
  /** Where the backups would be, which can be a new folder inside the chosen one. */
  folder: string;
  isVault: boolean;
  /** `locked` needs its passphrase. `suggested` and `plain` would both hold plain backups. */
  encryption: 'locked' | 'encrypted' | 'inherited' | 'suggested' | 'plain';
  /** The computers with plain backups there, which encrypting it would stop. */
  plainComputers: Encryption['plainComputers'];
}

export interface FolderChange {
  folder: string;
  /** The former folder, once all that it held has been verified in the new one. It can then be removed. */
  copiedFrom: string | null;
  /** Why the former folder must be kept. */
  warning?: string;
}

export interface PruneResult {
  removed: string[];
  kept: number;
  freedBytes: number;
}

/** How a backed-up session stands against what is in Claude's folders, the most pressing first. */
export const STANDINGS = [
  'gone',
  'shorter',
  'diverged',
  'record_gone',
  'record_older',
  'files_gone',
  'waiting',
  'damaged',
  'deleted',
  'offloaded',
  'newer_elsewhere',
  'lost_elsewhere',
  'elsewhere',
  'grown',
  'unchanged',
] as const;

export type Standing = (typeof STANDINGS)[number];

export interface ComparedSession extends SessionName {
  standing: Standing;
  /** The name of the other computer, for the standings that end in `elsewhere`. */
  computer?: string;
  bytes: number;
  bytesNow: number;
}

export interface BackupComparison {
  sessions: ComparedSession[];
  /** How many files are missing that belong to no one session, such as project memory. */
  otherFiles: number;
}

export const restoreRequestSchema = z.object({
  /** A backup's id or number. None means the best version of each file that any backup holds. */
  backup: text.optional(),
  /** Ids or prefixes. None means every session that was not deleted or offloaded, and the files of no one session. */
  sessions: z.array(text).default([]),
  /** Deleted or offloaded sessions to bring back as well, when `sessions` is empty. */
  undelete: z.array(text).default([]),
  /** A profile id or `ACCOUNT[/ORG]` prefix. None means the profile that each session came from. */
  to: text.optional(),
  /** Lets `to` be a full `ACCOUNT/ORG` that nothing on this computer knows yet. */
  create: z.boolean().default(false),
  /** Where projects, or the folders that hold them, are now. */
  folders: z.array(z.object({ from: text, to: text })).default([]),
  /** Restores sessions from another computer although their project is not here. */
  includeMissing: z.boolean().default(false),
  /** Another computer's id or name: only what its backups hold. None means every computer's. */
  computer: text.optional(),
  /** The sessions are about to be resumed, so each needs its project here, and one that is here keeps its profiles. */
  continueHere: z.boolean().default(false),
});

export type RestoreRequest = z.output<typeof restoreRequestSchema>;
export type RestoreInput = z.input<typeof restoreRequestSchema>;

export type RestoreSkipReason =
  | 'folder_missing'
  | 'deleted'
  | 'offloaded'
  | 'excluded'
  | 'backup_damaged'
  | 'unreadable'
  | 'no_desktop'
  | 'newer_on_disk'
  | 'up_to_date';

export interface RestoreSkip extends SessionName {
  reason: RestoreSkipReason;
  /** The missing folder, or what could not be read. */
  detail: string | null;
}

/** Projects from another computer that share a parent folder. */
export interface FolderMove {
  from: string;
  /** The mapping in force, or else our proposal. */
  to: string;
  isChosen: boolean;
  projects: number;
  /** How many of them are in `to`. */
  found: number;
}

export interface RestorePreview extends Review {
  /** The remembered names by `ACCOUNT/ORG`, for accounts that have no folder here. */
  accountNames: Record<string, string>;
  skipped: RestoreSkip[];
  folders: FolderMove[];
  /** By item id: the transcript that it will continue in, and the `ACCOUNT/ORG` of each record that it writes. */
  targets: Record<string, { cliSessionId: string | null; cwd: string | null; profiles: string[] }>;
}

const archiveRequestSchema = z.object({
  file: text,
  passphrase: text.optional(),
  dryRun: z.boolean().default(false),
});

export const importRequestSchema = archiveRequestSchema.extend({
  /** Imports even the sessions that were erased on this computer. */
  includeErased: z.boolean().default(false),
});

export const exportRequestSchema = archiveRequestSchema.extend({
  /** With none, all sessions are exported. */
  sessions: z.array(text).default([]),
  /** With `sessions`, this adds the memory of their projects. */
  memory: z.boolean().default(false),
});

export type ArchiveImportRequest = z.output<typeof importRequestSchema>;
export type ArchiveExportRequest = z.output<typeof exportRequestSchema>;

export interface ArchiveContents {
  file: string;
  encrypted: boolean;
  createdAt: number;
  files: number;
  /** Before compression. */
  bytes: number;
  sessions: (SessionName & { profiles: string[] })[];
}

export interface ExportResult extends ArchiveContents {
  /** Files that are not in it, and why. */
  problems: Problem[];
}

export interface ImportResult extends ArchiveContents {
  /** The backup that it has become. Null in a dry run. */
  id: string | null;
  /** Erased on this computer, and so left out of `sessions` and of the import. */
  erased: SessionName[];
}

/** The id of a plan's item that holds files of no one session starts with this. */
export const OTHER_FILES = 'files:';

export const isSessionItem = ({ id }: { id: string }): boolean => !id.startsWith(OTHER_FILES);
