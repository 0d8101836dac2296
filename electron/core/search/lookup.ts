import { addTo } from '../../../shared/collections';
import { fold } from '../../../shared/fold';
import type { SessionView } from '../../../shared/library';
import type { Database } from '../cache/database';
import type { SessionFiles } from '../reader/thread';

export interface KnownLibrary {
  sessions: { view: SessionView; files: SessionFiles }[];
  /** Every file in the project folders, whether or not a session claims it. */
  tops: string[];
}

export interface KnownSession {
  view: SessionView;
  files: SessionFiles;
  foldedTitle: string;
}

export interface CachedFile {
  path: string;
  cwd: string | null;
  sessions: KnownSession[];
}

/** Ties the cache's file ids to the library's sessions. The cache can also hold files that only another process reads. */
export class Lookup {
  readonly sessions: KnownSession[];
  private readonly sessionsByTop: Map<string, KnownSession[]>;
  private readonly files = new Map<number, CachedFile>();
  private lastId = 0;
  private readFrom: Database | undefined;

  constructor({ sessions, tops }: KnownLibrary) {
    this.sessions = sessions.map(({ view, files }) => ({ view, files, foldedTitle: fold(view.title ?? '') }));
    this.sessionsByTop = new Map(tops.map((top) => [top, []]));
    for (const session of this.sessions) {
      for (const top of [...session.files.transcripts, ...session.files.looseAgents])
        addTo(this.sessionsByTop, top, session);
    }
  }

  /** Ids only ever grow, so only the new rows are read. */
  filesIn(database: Database): Map<number, CachedFile> {
    if (database !== this.readFrom) {
      // A rebuilt cache numbers its files afresh.
      this.files.clear();
      [this.lastId, this.readFrom] = [0, database];
    }
    const rows = database
      .prepare("SELECT id, path, top, summary ->> 'cwd' AS cwd FROM files WHERE id > ? ORDER BY id")
      .all(this.lastId);
    for (const { id, path, top, cwd } of rows) {
      const sessions = this.sessionsByTop.get(top);
      if (sessions) this.files.set(id, { path, cwd, sessions });
      this.lastId = id;
    }
    return this.files;
  }
}
