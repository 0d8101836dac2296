import { z } from 'zod';
import type { SessionName } from './backup';
import type { Receipt, Review } from './changes';
import { nothing, takes, text } from './method';

/** Why a session cannot be kept in the backup only, or was passed over. */
export type OffloadSkipReason =
  'starred' | 'live' | 'recent' | 'shared' | 'damaged' | 'linked' | 'unsupported' | 'not_here';

export interface StoredSession extends SessionName {
  lastActivity: number;
  /** Its records, transcripts and side files in Claude's folders. A transcript of several sessions counts once. */
  bytes: number;
  /** What keeping it in the backup only would free. */
  freeableBytes: number;
  obstacle: OffloadSkipReason | null;
}

export interface StorageReport {
  /** The sessions that take any space on this computer, the largest first. */
  sessions: StoredSession[];
}

const offloadRequestSchema = z.object({
  /** Ids or prefixes. With `olderThanDays` as well, only those of them that are that old. */
  sessions: z.array(text).default([]),
  olderThanDays: z.int().min(0).optional(),
  /** The starred sessions to take all the same. */
  includeStarred: z.array(text).default([]),
});

export type OffloadRequest = z.output<typeof offloadRequestSchema>;

export interface OffloadSkip extends SessionName {
  reason: OffloadSkipReason;
}

export interface OffloadPreview extends Review {
  skipped: OffloadSkip[];
  /** By item id: what it frees. */
  bytes: Record<string, number>;
  /** The backup folder, which will have the only copy. */
  folder: string;
  /** The backups are encrypted, and the plan is refused until the user has shown that they have the passphrase. */
  needsPassphrase: boolean;
}

export const storageMethods = {
  'storage.report': takes(nothing).gives<StorageReport>(),
  /** Plans to keep sessions in the backup only. Applying it backs them up and reads them back first. */
  'storage.previewOffload': takes(offloadRequestSchema).gives<OffloadPreview>(),
  /** It is asked for once, and again only after it has changed. */
  'storage.confirmPassphrase': takes(z.object({ passphrase: text })).gives<null>(),
  'storage.offload': takes(offloadRequestSchema).gives<{ preview: OffloadPreview; receipt: Receipt | null }>(),
};

/** The reasons are in the order in which they are shown. Each heading is worded to follow a count. */
export const OFFLOAD_SKIP_WORDS: Record<OffloadSkipReason, { heading: string; why: string }> = {
  starred: { heading: 'starred or pinned', why: 'What you starred or pinned stays unless you choose it.' },
  live: { heading: 'running', why: 'Claude is using it right now.' },
  recent: { heading: 'used lately', why: 'It was used within the time that you chose.' },
  shared: { heading: 'needed by another session', why: 'Another session continues from its messages.' },
  damaged: { heading: 'not readable', why: 'One of its files cannot be read or backed up. Recover says more.' },
  linked: {
    heading: 'linked',
    why: 'One of its files is linked to another place, and removing it would break that link.',
  },
  unsupported: {
    heading: 'managed by Claude Desktop',
    why: 'Cowork tasks, remote sessions and imports that were never opened stay where they are.',
  },
  not_here: { heading: 'not on this computer', why: 'Its messages take no space in Claude’s folders.' },
};

/** What the items that were done have freed. */
export const freedBy = ({ bytes }: OffloadPreview, receipt: Receipt | null): number =>
  (receipt?.items ?? []).reduce((sum, { id, outcome }) => sum + (outcome === 'done' ? (bytes[id] ?? 0) : 0), 0);
