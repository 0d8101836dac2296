import path from 'node:path';
import type { Protection } from '../../../shared/backup';
import { allTranscriptFiles, copiesIn, type Library } from '../library/model';
import type { ListedSession } from '../library/session-views';
import { latestBackupIn, versionsIn } from '../vault/holdings';
import { isStoredPath } from '../vault/stored-source';

/** A session is protected when the last backup has its records and transcripts as they are now. */
export function countProtected(library: Library, sessions: ListedSession[], ownPart: string): Protection {
  const { holdings } = library.vault();
  const latest = latestBackupIn(holdings, ownPart);
  const saved = new Map(
    (latest ? versionsIn(holdings, latest) : []).map((version) => [
      path.join(version.place, version.path),
      version.stamp,
    ]),
  );
  const records = [...copiesIn(library.profiles), ...library.cowork].map(({ record }) => record.file);
  const stamps = new Map([...allTranscriptFiles(library), ...records].map((file) => [file.path, file.stamp]));
  const isSaved = (file: string): boolean => isStoredPath(file) || saved.get(file) === stamps.get(file);
  const present = sessions.filter(({ view }) => view.transcript !== 'in_backup');
  return {
    present: present.length,
    protected: present.filter(({ view, files }) =>
      [...files.transcripts, ...view.records.map(({ file }) => file)].every(isSaved),
    ).length,
    inBackupOnly: sessions.length - present.length,
  };
}
