import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { AppError } from '../../../shared/errors';
import type { SessionChanges } from '../../../shared/library';
import { uuidOf } from '../desktop/record';
import { breathe } from '../files/breathe';
import type { SessionFiles } from '../reader/thread';
import type { Workers } from '../workers/workers';
import type { Catalogue } from './catalogue';
import { merged } from './merged';
import { allTranscriptFiles, type Library } from './model';
import { type ListedSession, listSessions } from './session-views';
import type { LibraryStore } from './store';

/** A window that is further behind gets the whole list. */
const SNAPSHOTS_KEPT = 4;
const SHARED_AT_ONCE = 1000;
const MAX_REST_MS = 500;

interface Snapshot {
  token: string;
  library: Library;
  revision: number;
  isComplete: boolean;
  sessions: ListedSession[];
  byId: Map<string, ListedSession>;
}

/** The one list of sessions, joined from the library and the catalogue whenever either has changed. */
export class SessionList {
  private latest: Snapshot | undefined;
  /** What was last sent to windows, by token. */
  private readonly sent = new Map<string, Snapshot['byId']>();
  private readonly snapshot = merged(() => this.join());
  private isJoining = false;
  private restsUntil = 0;
  private shared: { token: string; generation: number } | undefined;

  constructor(
    private readonly store: LibraryStore,
    private readonly catalogue: Catalogue,
    private readonly workers: Workers,
  ) {}

  async all(): Promise<ListedSession[]> {
    await this.catalogue.complete();
    return (await this.snapshot()).sessions;
  }

  /** With the library that they were made from. */
  async withLibrary(): Promise<Pick<Snapshot, 'sessions' | 'library'>> {
    await this.catalogue.complete();
    const { sessions, library } = await this.snapshot();
    return { sessions, library };
  }

  /** Does not wait for the whole catalogue, and sends only what differs from the list that the caller has. */
  async changesSince(token: string | undefined): Promise<SessionChanges> {
    // A window asks again at once, and must not keep the thread busy for as long as transcripts grow.
    const rest = this.restsUntil - performance.now();
    if (token !== undefined && rest > 0) await setTimeout(rest);
    await this.catalogue.begun();
    const now = await this.snapshot();
    await breathe();
    const before = this.sent.get(token ?? '');
    this.sent.set(now.token, now.byId);
    for (const old of [...this.sent.keys()].slice(0, -SNAPSHOTS_KEPT)) this.sent.delete(old);
    return {
      token: now.token,
      isComplete: now.isComplete,
      changed: now.sessions.filter((session) => before?.get(session.view.id) !== session).map(({ view }) => view),
      removed: before ? [...before.keys()].filter((id) => !now.byId.has(id)) : null,
    };
  }

  /** A whole session id needs no wait for the rest of the list. */
  async filesOf(name: string): Promise<SessionFiles> {
    const shown = this.isJoining ? this.latest?.byId.get(name) : undefined;
    if (shown) return shown.files;
    if (this.catalogue.isComplete) await this.catalogue.complete();
    const known = (await this.snapshot()).byId.get(name);
    return (known ?? ((await this.named([name]))[0] as ListedSession)).files;
  }

  /** Each name is a record or transcript id, or a prefix that only one session has. */
  async named(names: string[]): Promise<ListedSession[]> {
    await this.catalogue.complete();
    const { sessions, byId } = await this.snapshot();
    return names.map((name) => {
      const wanted = uuidOf(name).toLowerCase();
      const having = (test: (id: string) => boolean): ListedSession[] =>
        sessions.filter(({ ids }) => ids.some((id) => test(uuidOf(id).toLowerCase())));
      const whole = byId.has(name) ? [byId.get(name) as ListedSession] : having((id) => id === wanted).slice(0, 1);
      const [match, ...more] = whole.length > 0 ? whole : having((id) => id.startsWith(wanted));
      const remedy = 'Run "claude-sessions sessions --all" to see the ids.';
      if (!match) throw new AppError('not_found', `No session matches "${name}".`, remedy);
      if (more.length === 0) return match;
      const some = [match, ...more].slice(0, 10).map(({ view }) => view.id);
      throw new AppError(
        'invalid_input',
        `"${name}" matches ${more.length + 1} sessions.`,
        'Give more of the id.',
        some.join(', '),
      );
    });
  }

  /** Search and usage run in the worker, which needs to know the sessions. */
  readonly shareWithWorker = merged(() => this.share());

  private async share(): Promise<void> {
    await this.catalogue.begun();
    const { token, sessions, library } = await this.snapshot();
    const { generation } = this.workers;
    if (this.shared?.token === token && this.shared.generation === generation) return;
    const tops = allTranscriptFiles(library).map(({ path }) => path);
    for (let [at, isLast] = [0, false]; !isLast; at += SHARED_AT_ONCE) {
      const end = at + SHARED_AT_ONCE;
      const some = sessions.slice(at, end).map(({ view, files }) => ({ view, files }));
      isLast = end >= Math.max(sessions.length, tops.length);
      const part = { sessions: some, tops: tops.slice(at, end) };
      await this.workers.query('setLibrary', { part, isFirst: at === 0, isLast });
    }
    this.shared = { token, generation };
  }

  private async join(): Promise<Snapshot> {
    const current = await this.store.current();
    const { revision, isComplete, upToDateWith: library = current } = this.catalogue;
    if (this.latest?.library === library && this.latest.revision === revision && this.latest.isComplete === isComplete)
      return this.latest;
    const start = performance.now();
    this.isJoining = true;
    try {
      const sessions = await listSessions(library, (file) => this.catalogue.summaryOf(file), this.latest?.byId);
      await breathe();
      const byId = new Map<string, ListedSession>();
      for (const session of sessions) byId.set(session.view.id, session);
      this.latest = { token: randomUUID(), library, revision, isComplete, sessions, byId };
      await breathe();
      return this.latest;
    } finally {
      const end = performance.now();
      [this.isJoining, this.restsUntil] = [false, end + Math.min(end - start, MAX_REST_MS)];
    }
  }
}
