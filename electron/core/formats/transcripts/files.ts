import path from 'node:path';
import type { Problem } from '../../../../shared/errors';
import { isTimeToYield, yieldToEventLoop } from '../../base/event-loop';
import { isAbsent, whyUnknown } from '../../base/files/presence';
import { type FileRef, listFilesBelow, listFolder, stampOf, statOf } from '../../base/files/read';
import { readArchiveTime } from './marks';

const EXTENSION = '.jsonl';
const AGENT_PREFIX = 'agent-';

/** A JSONL file in a project folder. */
export interface TranscriptFile extends FileRef {
  id: string;
  claudeCodeDir: string;
  size: number;
  mtime: number;
  /** True for a subagent's file, which CLI 2.0 put beside the transcripts. */
  isAgent: boolean;
}

/** How the name goes on after the id, when Desktop or the CLI has set a transcript aside rather than removed it. */
export const LEFTOVER_MARK = '(?:\\.jsonl)?\\.(?:pre-import|desktop-deleted-|superseded-|orphaned-)';
const LEFTOVER = new RegExp(`^([^.]+)${LEFTOVER_MARK}`);
const RELEASE_MARKER = '.desktop-released.json';

export const leftoverIdOf = (name: string): string | undefined => LEFTOVER.exec(name)?.[1];

export interface ProjectFolder {
  files: TranscriptFile[];
  leftovers: TranscriptFile[];
  /** The transcripts that Desktop has marked as deleted. */
  released: string[];
  /** The transcripts that have an archive mark, by path, with its time. */
  archived: [path: string, at: number][];
  /** The folders with no transcript of their name beside them. */
  loneFolders: string[];
  problems: Problem[];
}

export const projectsDirOf = (claudeCodeDir: string): string => path.join(claudeCodeDir, 'projects');

export async function readProjectFolder(claudeCodeDir: string, dir: string): Promise<ProjectFolder> {
  const folder: ProjectFolder = { files: [], leftovers: [], released: [], archived: [], loneFolders: [], problems: [] };
  const entries = listFolder(dir, folder.problems);
  const names = new Set(entries.map(({ name }) => name));
  for (const entry of entries) {
    const { name } = entry;
    const file = dir + path.sep + name;
    if (entry.isDirectory() && !names.has(name + EXTENSION)) folder.loneFolders.push(file);
    const archivedAt = entry.isDirectory() ? readArchiveTime(file) : null;
    if (archivedAt !== null) folder.archived.push([file + EXTENSION, archivedAt]);
    if (name.endsWith(RELEASE_MARKER)) folder.released.push(name.slice(0, -RELEASE_MARKER.length));
    const leftoverId = leftoverIdOf(name);
    // `._` files are macOS metadata, which other disks show.
    if (!(leftoverId || name.endsWith(EXTENSION)) || name.startsWith('.')) continue;
    const stats = statOf(file);
    const doubt = stats ? null : whyUnknown(file);
    if (doubt) folder.problems.push(doubt.problem);
    if (!stats?.isFile()) continue;
    const id = leftoverId ?? name.slice(0, -EXTENSION.length);
    const isAgent = name.startsWith(AGENT_PREFIX);
    const list = leftoverId ? folder.leftovers : folder.files;
    list.push({
      id,
      path: file,
      stamp: stampOf(stats),
      claudeCodeDir,
      size: stats.size,
      mtime: stats.mtimeMs,
      isAgent,
    });
    if (isTimeToYield()) await yieldToEventLoop();
  }
  return folder;
}

export const sessionFolderOf = (transcript: string): string => transcript.slice(0, -EXTENSION.length);

export const releaseMarkerOf = (transcript: string): string => sessionFolderOf(transcript) + RELEASE_MARKER;

export const agentIdOf = (file: string): string => path.basename(file, EXTENSION).slice(AGENT_PREFIX.length);

export const subagentsFolderOf = (transcript: string): string => path.join(sessionFolderOf(transcript), 'subagents');

const IN_SUBAGENTS_FOLDER = /^(.*[\\/]projects[\\/][^\\/]+[\\/][^\\/]+)[\\/]subagents[\\/]/;

/** The transcript whose folder holds this subagent, whether or not it still exists. Any other file stands for itself. */
export function topFileOf(file: string): string {
  const sessionFolder = isAgentFile(file) ? IN_SUBAGENTS_FOLDER.exec(file)?.[1] : undefined;
  return sessionFolder ? sessionFolder + EXTENSION : file;
}

export const isAgentFile = (file: string): boolean =>
  path.basename(file).startsWith(AGENT_PREFIX) && file.endsWith(EXTENSION);

/** The folders of a Claude Code folder that hold a folder for each transcript: checkpoints, tasks and attachments. */
export const SIDE_FOLDER_NAMES = ['file-history', 'tasks', 'uploads', 'image-cache'];

/** Joining these paths afresh for each session would cost more than looking at its files. */
const sideFolders = new Map<string, string[]>();

function sideFoldersIn(claudeCodeDir: string): string[] {
  const dirs = sideFolders.get(claudeCodeDir) ?? SIDE_FOLDER_NAMES.map((name) => path.join(claudeCodeDir, name));
  sideFolders.set(claudeCodeDir, dirs);
  return dirs;
}

/** Subagents, spilled outputs, checkpoints, tasks and attachments. A caller with many passes a quicker `lacks`. */
export function sideFilesOf(
  { id, path: file, claudeCodeDir }: TranscriptFile,
  problems: Problem[] = [],
  lacks: (dir: string, name: string) => boolean = (dir, name) => isAbsent(path.join(dir, name)),
): string[] {
  const folders = lacks(path.dirname(file), path.basename(file, EXTENSION)) ? [] : [sessionFolderOf(file)];
  // Most of these do not exist, and failing to list a folder is slow.
  for (const dir of sideFoldersIn(claudeCodeDir)) if (!lacks(dir, id)) folders.push(path.join(dir, id));
  if (folders.length === 0) return [];
  return folders.flatMap((dir) => listFilesBelow(dir, problems)).filter((side) => path.basename(side) !== '.lock');
}

/** The folder name that the CLI gives a project. It cannot be turned back into the path. */
export function projectFolderName(realCwd: string): string {
  const MAX_LENGTH = 200;
  const name = realCwd.replace(/[^a-zA-Z0-9]/g, '-');
  if (name.length <= MAX_LENGTH) return name;
  const hash = realCwd.split('').reduce((sum, unit) => (Math.imul(sum, 31) + unit.charCodeAt(0)) | 0, 0);
  return `${name.slice(0, MAX_LENGTH)}-${Math.abs(hash).toString(36)}`;
}
