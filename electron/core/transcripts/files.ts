import path from 'node:path';
import type { Problem } from '../../../shared/errors';
import { listFilesBelow, listFolder } from '../files/read';

const EXTENSION = '.jsonl';

export interface TranscriptFile {
  id: string;
  path: string;
  claudeCodeDir: string;
}

export interface ProjectFolder {
  transcripts: TranscriptFile[];
  problems: Problem[];
}

export const projectsDirOf = (claudeCodeDir: string): string => path.join(claudeCodeDir, 'projects');

export function readProjectFolder(claudeCodeDir: string, dir: string): ProjectFolder {
  const problems: Problem[] = [];
  const transcripts = listFolder(dir, problems)
    .filter((entry) => entry.name.endsWith(EXTENSION) && !entry.name.startsWith('agent-') && !entry.isDirectory())
    .map(({ name }) => ({ id: name.slice(0, -EXTENSION.length), path: dir + path.sep + name, claudeCodeDir }));
  return { transcripts, problems };
}

/** Subagents, spilled outputs, checkpoints and tasks. */
export function sideFilesOf({ id, path: file, claudeCodeDir }: TranscriptFile): string[] {
  if (/^\.*$/.test(id)) return []; // `..jsonl` would name a parent folder.
  const folders = [
    path.join(path.dirname(file), id),
    path.join(claudeCodeDir, 'file-history', id),
    path.join(claudeCodeDir, 'tasks', id),
  ];
  return folders.flatMap(listFilesBelow).filter((side) => path.basename(side) !== '.lock');
}

/** The folder name that the CLI gives a project. It cannot be turned back into the path. */
export function projectFolderName(realCwd: string): string {
  const MAX_LENGTH = 200;
  const name = realCwd.replace(/[^a-zA-Z0-9]/g, '-');
  if (name.length <= MAX_LENGTH) return name;
  const hash = realCwd.split('').reduce((sum, unit) => (Math.imul(sum, 31) + unit.charCodeAt(0)) | 0, 0);
  return `${name.slice(0, MAX_LENGTH)}-${Math.abs(hash).toString(36)}`;
}
