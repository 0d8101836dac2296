import { groupBy, isPresent, unique } from '../../../shared/collections';
import { isSameJson } from '../../../shared/json';
import type { SessionView } from '../../../shared/library';
import { projectOf } from '../../../shared/paths';
import type { FileSummary } from '../cache/summaries';
import type { DesktopRecord } from '../desktop/record';
import { type Pausable, withBreaths } from '../files/breathe';
import type { SessionFiles } from '../reader/thread';
import type { TranscriptFile } from '../transcripts/files';
import { isRealTitle } from '../transcripts/typed-text';
import { isStoredPath } from '../vault/stored-source';
import type { BackedUp } from './backed-up';
import type { CoworkTask } from './cowork';
import { expiryOf } from './expiry';
import { isArchived, type Library, transcriptStateOf } from './model';
import { type Session, sessionsOf } from './sessions';

export interface ListedSession {
  view: SessionView;
  files: SessionFiles;
  /** Its record and transcript ids. */
  ids: string[];
}

type SummaryOf = (file: TranscriptFile) => FileSummary | undefined;

type RecordFacts = Pick<
  DesktopRecord,
  'id' | 'title' | 'titleIsUsers' | 'cwd' | 'project' | 'branch' | 'lastActivity' | 'cliSessionId' | 'transcriptIds'
>;

interface Makings {
  id: string;
  origin: SessionView['origin'];
  /** The one that speaks for the session comes first. */
  records: RecordFacts[];
  listings: SessionView['records'];
  archived: boolean;
  transcript: SessionView['transcript'];
  /** The earliest first. */
  transcripts: TranscriptFile[];
  looseAgents: TranscriptFile[];
}

/** One that the user chose, then a generated one, then the first thing really typed. */
function titleFrom(records: RecordFacts[], summaries: FileSummary[]): string | null {
  const real = (title: string | null | undefined): title is string => Boolean(title && isRealTitle(title));
  return (
    records.find(({ titleIsUsers, title }) => titleIsUsers && title)?.title ??
    summaries.findLast(({ customTitle }) => customTitle)?.customTitle ??
    records.find(({ title }) => real(title))?.title ??
    summaries.findLast(({ generatedTitle }) => real(generatedTitle))?.generatedTitle ??
    summaries.find(({ firstPrompt }) => firstPrompt)?.firstPrompt ??
    summaries.find(({ openingCommand, hasReply }) => openingCommand && hasReply)?.openingCommand ??
    null
  );
}

function listed(
  { id, origin, records, listings, archived, transcript, transcripts, looseAgents }: Makings,
  summaryOf: SummaryOf,
  stars: Set<string>,
  retention: Library['retention'],
): ListedSession {
  const [record] = records;
  const summaries = transcripts.map(summaryOf).filter(isPresent);
  const current = transcripts.at(-1);
  const onDisk = current && !isStoredPath(current.path) ? current : undefined;
  const cwd = record?.cwd ?? summaries.find((summary) => summary.cwd)?.cwd ?? null;
  // Opening a session refreshes its file's mtime, so that is the last resort.
  const lastActivity =
    summaries.reduce((latest, summary) => Math.max(latest, summary.lastActivity ?? 0), record?.lastActivity ?? 0) ||
    Math.round(current?.mtime ?? 0);
  const ids = record
    ? unique([...records.flatMap((one) => [one.id, ...one.transcriptIds]), ...transcripts.map((file) => file.id)])
    : [id];
  const view: SessionView = {
    id,
    origin,
    title: titleFrom(records, summaries),
    isProvisional: summaries.some(({ isProvisional }) => isProvisional),
    project: origin === 'cowork' ? null : (record?.project ?? (cwd && projectOf(cwd))),
    cwd,
    branch: record?.branch ?? summaries.at(-1)?.branch ?? null,
    archived,
    starred: ids.some((one) => stars.has(one)),
    lastActivity,
    cliSessionId: record?.cliSessionId ?? current?.id ?? null,
    transcript,
    expiresAt: onDisk
      ? expiryOf(onDisk, summaryOf(onDisk), record !== undefined, retention[onDisk.claudeCodeDir])
      : null,
    transcriptFile: onDisk?.path ?? null,
    bytes: transcripts.reduce((sum, { size }) => sum + size, 0),
    records: listings,
    problem: summaries.find(({ problem }) => problem)?.problem ?? null,
  };
  return {
    view,
    ids,
    files: { transcripts: transcripts.map(({ path }) => path), looseAgents: looseAgents.map(({ path }) => path) },
  };
}

/** Where one id is in several folders, the smaller is usually a stale copy: first, its messages hide the repeats in the larger. */
const smallestFirst = (files: TranscriptFile[] = []): TranscriptFile[] =>
  files.length > 1 ? files.toSorted((a, b) => a.size - b.size) : files;

/** From Claude's folders, or else from the vault. */
const filesOf = ({ transcripts, vault }: Library, id: string): TranscriptFile[] =>
  transcripts.has(id) ? smallestFirst(transcripts.get(id)) : [vault().transcripts.get(id)].filter(isPresent);

function fromDesktop(library: Library, session: Session): Omit<Makings, 'looseAgents'> {
  const records = session.map(({ record }) => record);
  const lead = session[0].record;
  const earlier = records.flatMap(({ transcriptIds }) => transcriptIds).filter((id) => id !== lead.cliSessionId);
  return {
    // The least id stays the same when another copy becomes the newest.
    id: records.map(({ id }) => id).sort()[0] ?? lead.id,
    origin: 'desktop',
    records,
    listings: session.map((copy) => ({
      id: copy.record.id,
      profileId: copy.profile.id,
      archived: isArchived(copy),
      file: copy.record.file.path,
      damage: copy.record.damage,
    })),
    archived: isArchived(session.find(({ profile }) => profile.id === library.signedIn?.profileId) ?? session[0]),
    transcript:
      !lead.isRemote && library.vault().transcripts.has(lead.cliSessionId ?? '')
        ? 'in_backup'
        : transcriptStateOf(library, lead),
    transcripts: unique([...earlier, lead.cliSessionId ?? '']).flatMap((id) => filesOf(library, id)),
  };
}

function fromCowork({ profileId, record, files }: CoworkTask): Makings {
  const isCurrent = ({ id }: TranscriptFile): number => Number(id === record.cliSessionId);
  const transcripts = files
    .filter(({ isAgent }) => !isAgent)
    .sort((a, b) => isCurrent(a) - isCurrent(b) || a.mtime - b.mtime);
  return {
    id: record.id,
    origin: 'cowork',
    records: [record],
    listings: [
      { id: record.id, profileId, archived: record.isArchived, file: record.file.path, damage: record.damage },
    ],
    archived: record.isArchived,
    transcript: transcripts.length > 0 ? 'found' : 'missing',
    transcripts,
    looseAgents: files.filter(({ isAgent }) => isAgent),
  };
}

/** A session of which Claude's folders have neither a record nor the current transcript. */
function fromVault(
  library: Library,
  { held, coworkFiles }: BackedUp['sessions'][number],
): Omit<Makings, 'looseAgents'> {
  const { id, title, cwd, project, lastActivity, lead, isCowork } = held;
  const { cliSessionId = null, transcriptIds = [], isArchived: archived = false } = lead?.about ?? {};
  const record = {
    id,
    title,
    cwd,
    project,
    lastActivity,
    cliSessionId,
    transcriptIds,
    titleIsUsers: false,
    branch: null,
  };
  return {
    id,
    origin: isCowork ? 'cowork' : lead ? 'desktop' : 'terminal',
    records: lead ? [record] : [],
    listings: [],
    archived,
    transcript: 'in_backup',
    transcripts: [
      ...coworkFiles.filter(({ isAgent }) => !isAgent),
      ...[...held.transcripts.keys()].flatMap((one) => filesOf(library, one)),
    ],
  };
}

/** Desktop's sessions, what only the vault has, and the transcripts that no record claims: each once. */
function* outsideCowork(
  library: Library,
  desktop: Session[],
  summaryOf: SummaryOf,
): Generator<Omit<Makings, 'looseAgents'>> {
  const claimed = new Set<string>();
  const recordIds = new Set<string>();
  for (const session of desktop) {
    const makings = fromDesktop(library, session);
    for (const { id } of makings.transcripts) claimed.add(id);
    for (const { id } of makings.records) recordIds.add(id);
    yield makings;
  }
  const backedUp = library.vault().sessions.filter(({ held: { ids, transcripts } }) => {
    const current = [...transcripts.keys()].at(-1) ?? '';
    return !claimed.has(current) && !library.transcripts.has(current) && !ids.some((id) => recordIds.has(id));
  });
  for (const session of backedUp) {
    const makings = fromVault(library, session);
    for (const { id } of makings.transcripts) claimed.add(id);
    yield makings;
  }
  const isConversation = (file: TranscriptFile): boolean => {
    const summary = summaryOf(file);
    return Boolean(summary?.hasMessages || summary?.hasDamage || summary?.problem);
  };
  for (const [id, files] of library.transcripts) {
    if (claimed.has(id) || !files.some(isConversation)) continue;
    const transcripts = smallestFirst(files);
    yield { id, origin: 'terminal', records: [], listings: [], archived: false, transcript: 'found', transcripts };
  }
}

function* allMakings(library: Library, desktop: Session[], summaryOf: SummaryOf): Generator<Makings> {
  const agentsBySession = groupBy(
    [...library.looseAgents, ...library.vault().looseAgents],
    (file) => summaryOf(file)?.sessionId,
  );
  for (const makings of outsideCowork(library, desktop, summaryOf)) {
    const looseAgents =
      agentsBySession.size === 0 ? [] : unique(makings.transcripts.flatMap(({ id }) => agentsBySession.get(id) ?? []));
    yield Object.assign(makings, { looseAgents });
  }
  for (const copies of groupBy(library.cowork.map(fromCowork), ({ id }) => id).values())
    yield copies.sort((a, b) => (b.records[0]?.lastActivity ?? 0) - (a.records[0]?.lastActivity ?? 0))[0] as Makings;
}

/** Every session, the newest first. One that is as in `previous` stays the same object. */
export async function listSessions(
  library: Library,
  summaryOf: SummaryOf,
  previous?: Map<string, ListedSession>,
): Promise<ListedSession[]> {
  const desktop = await sessionsOf(library);
  const stars = new Set(library.stars);
  function* list(): Pausable<ListedSession[]> {
    const sessions: ListedSession[] = [];
    for (const makings of allMakings(library, desktop, summaryOf)) {
      const [known, fresh] = [previous?.get(makings.id), listed(makings, summaryOf, stars, library.retention)];
      sessions.push(known && isSameJson(known, fresh) ? known : fresh);
      yield;
    }
    return sessions.sort((a, b) => b.view.lastActivity - a.view.lastActivity);
  }
  return withBreaths(list());
}
