import { type JsonObject, textsOf } from '../../../shared/json';
import { readJsonObject } from '../files/read';

export const ARCHIVE_INDEX_NAME = 'archived-sessions.idx';

export interface ArchiveIndex {
  ids: Set<string>;
  /** The whole file, so that a rewrite keeps keys we do not know. */
  fields: JsonObject;
}

/** Only a hint, which Desktop rewrites from the records: a missing or damaged one is empty. */
export function readArchiveIndex(file: string): ArchiveIndex {
  const fields = readJsonObject(file) ?? {};
  return { ids: new Set(textsOf(fields.archived)), fields };
}

export const isKnownIndexVersion = ({ fields }: ArchiveIndex): boolean => (fields.v ?? 1) === 1;

export function formatArchiveIndex({ ids, fields }: ArchiveIndex): string {
  return JSON.stringify({ v: 1, ...fields, archived: [...ids].sort() });
}
