import { addTo, groupBy, isPresent, unique } from '../../../../shared/collections';
import { AppError } from '../../../../shared/errors';
import { projectOf } from '../../../../shared/paths';
import { type Pausable, runBlocking, runWithYields } from '../../base/event-loop';
import { taskFolderNames } from '../desktop/cowork-layout';
import { uuidOf } from '../desktop/record';
import { newestRecord } from '../transcripts/compare-ids';
import type { FileVersion, VaultIndex } from './vault-index';
import { bestRecord, fullestVersion } from './versions';

/** One conversation as backups hold it. Every list has the latest version first. */
export interface VaultSession {
  /** As in the list of sessions: the least of its record ids, or its transcript's. */
  id: string;
  /** Its record and transcript ids. */
  ids: string[];
  isCowork: boolean;
  title: string | null;
  cwd: string | null;
  project: string | null;
  lastActivity: number;
  /** Its newest record, which gives it its title and project. */
  leadRecord: FileVersion | undefined;
  /** The versions of its record, once for each profile that it was seen in. */
  records: FileVersion[][];
  /** By transcript id, the current one last. */
  transcripts: Map<string, FileVersion[]>;
  /** Side files, subagents, plans, release markers, staged imports, and all the files of a Cowork task. */
  files: FileVersion[];
}

export interface GroupedVersions {
  /** The newest first. */
  sessions: VaultSession[];
  /** What belongs to no one session: memory, prompt history, tombstones and the like. */
  otherVersions: FileVersion[];
}

const isRecord = ({ kind }: FileVersion): boolean => kind === 'record' || kind === 'cowork_record';

export const allVersionsOf = ({ records, transcripts, files }: VaultSession): FileVersion[] =>
  ([] as FileVersion[]).concat(...records, ...transcripts.values(), files);

/** The versions of one record file, the latest first. */
type RecordHistory = FileVersion[];

/** Groups record files by session. They are one session when they share an id or a current transcript. */
function* joinRecords(versions: FileVersion[]): Pausable<RecordHistory[][]> {
  const histories = [...groupBy(versions.filter(isRecord), ({ path }) => path).values()];
  const linksOf = (history: RecordHistory): string[] =>
    [history[0]?.owner, bestRecord(history)?.about?.cliSessionId].filter(isPresent);
  const byLink = new Map<string, RecordHistory[]>();
  for (const history of histories) {
    for (const link of linksOf(history)) addTo(byLink, link, history);
    yield;
  }
  const taken = new Set<RecordHistory>();
  const joined: RecordHistory[][] = [];
  for (const first of histories) {
    if (taken.has(first)) continue;
    // A set's loop also visits what is added during it, so this follows links to any depth.
    const members = new Set([first]);
    for (const member of members) {
      taken.add(member);
      for (const link of linksOf(member)) for (const linked of byLink.get(link) ?? []) members.add(linked);
    }
    joined.push([...members]);
    yield;
  }
  return joined;
}

/** A plan is named by a slug, which this keeps apart from the ids of records and transcripts. */
const planKey = (slug: string): string => `plan ${slug}`;

/** The id or plan key by which a session finds this file. It is empty for records, transcripts and shared files. */
function ownerOf(version: FileVersion): string {
  if (version.kind === 'agent') return version.about?.cliSessionId ?? '';
  if (version.kind === 'plan') return planKey(version.owner);
  return ['side_file', 'release_marker', 'cowork_file', 'staged'].includes(version.kind) ? version.owner : '';
}

interface VersionLookup {
  transcriptsById: Map<string, FileVersion[]>;
  filesByOwner: Map<string, FileVersion[]>;
}

/** `unrecordedIds` names the transcript of a session that has no record. */
function sessionOf(lookup: VersionLookup, records: RecordHistory[], unrecordedIds: string[]): VaultSession {
  const bestRecords = records.map(bestRecord).filter(isPresent);
  const lead = newestRecord(bestRecords, ({ about }) => about);
  const currentId = lead?.about?.cliSessionId;
  const namedIds = [...unrecordedIds, ...bestRecords.flatMap(({ about }) => about?.transcriptIds ?? [])];
  const transcriptIds = unique([...namedIds.filter((id) => id !== currentId), currentId].filter(isPresent));
  const recordIds = unique(records.map(([latest]) => latest?.owner ?? '')).sort();
  const ids = recordIds.concat(transcriptIds);
  const [id = ''] = ids;

  const transcripts = new Map<string, FileVersion[]>();
  for (const transcriptId of transcriptIds) {
    const versions = lookup.transcriptsById.get(transcriptId);
    if (versions) transcripts.set(transcriptId, versions);
  }
  const transcriptFacts = [...transcripts.values()]
    .map((versions) => fullestVersion(versions)?.about)
    .filter(isPresent);
  const owners = new Set(ids);
  const cwd = lead?.about?.cwd ?? transcriptFacts.find((facts) => facts.cwd)?.cwd ?? null;
  const [firstFile] = records[0] ?? transcripts.get(id) ?? [];
  const isCowork = firstFile?.kind === 'cowork_record';
  const statedActivity = Math.max(0, ...[lead?.about, ...transcriptFacts].map((facts) => facts?.lastActivity ?? 0));
  if (isCowork) for (const name of recordIds.flatMap(taskFolderNames)) owners.add(name);
  // This runs for every session whenever a day is chosen, and `flat` and `flatMap` are many times slower than loops.
  for (const versions of transcripts.values())
    for (const { about } of versions) for (const slug of about?.plans ?? []) owners.add(planKey(slug));
  const files: FileVersion[] = [];
  for (const owner of owners) for (const file of lookup.filesByOwner.get(owner) ?? []) files.push(file);
  return {
    id,
    ids,
    isCowork,
    title: lead?.about?.title ?? transcriptFacts.find(({ title }) => title)?.title ?? null,
    cwd,
    project: isCowork ? null : (lead?.about?.project ?? (cwd && projectOf(cwd))),
    lastActivity: statedActivity || (firstFile?.mtime ?? 0),
    leadRecord: lead,
    records,
    transcripts,
    files,
  };
}

function* groupIntoSessions(versions: FileVersion[]): Pausable<GroupedVersions> {
  const transcriptsById = groupBy(
    versions.filter(({ kind }) => kind === 'transcript'),
    ({ owner }) => owner,
  );
  yield;
  const lookup = { transcriptsById, filesByOwner: groupBy(versions.filter(ownerOf), ownerOf) };
  const sessions: VaultSession[] = [];
  const claimedIds = new Set<string>();
  const owned = new Set<FileVersion>();
  function add(session: VaultSession): void {
    sessions.push(session);
    for (const id of session.ids) claimedIds.add(id);
    for (const version of allVersionsOf(session)) owned.add(version);
  }
  for (const records of yield* joinRecords(versions)) {
    add(sessionOf(lookup, records, []));
    yield;
  }
  for (const [id, transcript] of transcriptsById) {
    if (claimedIds.has(id) || !transcript.some(({ about }) => about?.hasMessages)) continue;
    add(sessionOf(lookup, [], [id]));
    yield;
  }
  sessions.sort((a, b) => b.lastActivity - a.lastActivity || (a.id < b.id ? -1 : 1));
  return { sessions, otherVersions: versions.filter((version) => !owned.has(version)) };
}

const cache = new WeakMap<FileVersion[], GroupedVersions>();

/** The versions must come with the latest first. */
export function groupBySession(versions: FileVersion[]): GroupedVersions {
  const contents = cache.get(versions) ?? runBlocking(groupIntoSessions(versions));
  cache.set(versions, contents);
  return contents;
}

/** Groups without stalling the main thread, which then finds the sessions cached. */
export async function groupInBackground({ versions }: VaultIndex): Promise<void> {
  if (!cache.has(versions)) cache.set(versions, await runWithYields(groupIntoSessions(versions)));
}

/**
 * Each name is an id, or a prefix that only one session has. `aliasesOf` gives the other ids that a name
 * has on disk, for a session whose record is newer than its last backup.
 */
export function namedSessions(
  sessions: VaultSession[],
  names: string[],
  aliasesOf: (name: string) => string[] = () => [],
): VaultSession[] {
  const normalized = (id: string): string => uuidOf(id).toLowerCase();
  const byId = new Map<string, VaultSession[]>();
  for (const session of sessions) for (const id of unique(session.ids.map(normalized))) addTo(byId, id, session);
  const found = names.flatMap((name) => {
    const exact = byId.get(normalized(name)) ?? aliasesOf(name).flatMap((alias) => byId.get(normalized(alias)) ?? []);
    if (exact.length > 0) return exact;
    const matches = sessions.filter(({ ids }) => ids.some((id) => normalized(id).startsWith(normalized(name))));
    if (matches.length === 1) return matches;
    if (matches.length === 0) {
      const remedy = 'Choose it from the list of sessions.';
      throw new AppError('not_found', `No backed-up session matches "${name}".`, remedy).because('unknown_session');
    }
    const examples = matches.slice(0, 10).map(({ id }) => id);
    const message = `"${name}" matches ${matches.length} sessions.`;
    throw new AppError('invalid_input', message, 'Give more of the id.', examples.join(', '));
  });
  return unique(found);
}
