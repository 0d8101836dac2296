import { z } from 'zod';
import type { ArchiveContents } from '../../../../shared/backup';
import { sumOf } from '../../../../shared/collections';
import type { Identity } from '../../vault/allow-list';

// What docs/vault-format.md describes. Users keep these archives: change them only with a new version.

export const ARCHIVE_FORMAT = 'claude-sessions-archive';
export const ARCHIVE_VERSION = 1;
export const MANIFEST_NAME = 'manifest.json';

const personalSchema = z.object({
  nicknames: z.record(z.string(), z.string()),
  labels: z.record(z.string(), z.object({ email: z.string().nullable(), organization: z.string().nullable() })),
  stars: z.array(z.string()),
});

const fileSchema = z.object({
  /** In the zip. */
  name: z.string(),
  area: z.enum(['desktop', 'claude-code']),
  path: z.string(),
  place: z.string(),
  origin: z.string(),
  size: z.int().min(0),
  mtime: z.number(),
  sha256: z.string(),
});

export const archiveManifestSchema = z.object({
  format: z.literal(ARCHIVE_FORMAT),
  version: z.literal(ARCHIVE_VERSION),
  createdAt: z.int().min(0).max(8.64e15),
  sessions: z.array(
    z.object({
      id: z.string(),
      title: z.string().nullable(),
      project: z.string().nullable(),
      profiles: z.array(z.string()),
    }),
  ),
  files: z.array(fileSchema),
  /** Only in an export of everything. */
  personal: personalSchema.optional(),
});

export type ArchiveManifest = z.infer<typeof archiveManifestSchema>;
export type ArchivedFile = z.infer<typeof fileSchema>;
export type Personal = z.infer<typeof personalSchema>;

/** Scheduled tasks and queued input would act by themselves on the new computer. */
export const mayTravel = ({ kind }: Identity): boolean => kind !== 'profile_file';

export function contentsOf(
  file: string,
  encrypted: boolean,
  { createdAt, sessions, files }: ArchiveManifest,
): ArchiveContents {
  return { file, encrypted, createdAt, sessions, files: files.length, bytes: sumOf(files, ({ size }) => size) };
}
