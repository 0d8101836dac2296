import fs from 'node:fs';
import path from 'node:path';
import { uniqueBy } from '../../../../shared/collections';
import type { Problem } from '../../../../shared/errors';
import { fileError, isMissing } from '../../base/files/errors';
import { isAbsent } from '../../base/files/presence';
import { listFolder, listSubfolders, realPathOf, stampOf } from '../../base/files/read';
import { AGENT_FOLDER, AUDIT_LOG } from '../../formats/desktop/cowork-layout';
import { listAccountPairs } from '../../formats/desktop/profile-folder';
import { COWORK_FOLDER, type Places, SESSIONS_FOLDER } from '../../formats/desktop/roots';
import { TASK_PROMPT_NAME, TASK_PROMPTS_FOLDER } from '../../formats/desktop/scheduled-tasks';
import { SIDE_FOLDER_NAMES } from '../../formats/transcripts/files';
import { type Area, identify, type PathIdentity } from '../../formats/vault/allow-list';

/** A file of Claude's that belongs in a backup. */
export interface ScannedFile extends PathIdentity {
  area: Area;
  /** The area's folder. */
  place: string;
  /** Relative to `place`, with `/`. */
  path: string;
  /** The whole path on this computer. */
  file: string;
  size: number;
  stamp: string;
}

/** A link could name a credential, so only one that leads to another transcript or record is followed. */
const isLikeItsTarget = (file: string): boolean =>
  [/\.jsonl$/, /^local_.*\.json$/].some((kind) =>
    [file, realPathOf(file)].every((name) => kind.test(path.basename(name))),
  );

/** Asks the allow-list about a made-up file one and two levels down, which is as deep as any of its rules begins. */
const mayHoldAllowedFiles = (area: Area, dir: string): boolean =>
  identify(area, `${dir}/x`) !== null || identify(area, `${dir}/x/x`) !== null;

class Scan {
  readonly found: ScannedFile[] = [];
  readonly problems: Problem[] = [];

  file(area: Area, place: string, name: string): void {
    const identity = identify(area, name);
    if (!identity) return;
    const file = path.join(place, name);
    try {
      const linkStats = fs.lstatSync(file);
      const stats = linkStats.isSymbolicLink() && isLikeItsTarget(file) ? fs.statSync(file) : linkStats;
      // The spread comes last, since V8 is many times slower to add fields after one.
      if (stats.isFile())
        this.found.push({ area, place, path: name, file, size: stats.size, stamp: stampOf(stats), ...identity });
    } catch (error) {
      if (!isMissing(error) || !isAbsent(file)) this.problems.push(fileError(error, 'read', file).problem);
    }
  }

  /** Goes into the subfolders in which something could be allowed, and never through a link. */
  folder(area: Area, place: string, dir: string): void {
    for (const entry of listFolder(path.join(place, dir), this.problems)) {
      const name = `${dir}/${entry.name}`;
      if (!entry.isDirectory()) this.file(area, place, name);
      else if (mayHoldAllowedFiles(area, name)) this.folder(area, place, name);
    }
  }

  /** Unlike `folder`, this follows links to project folders, because the library does too. */
  projects(area: Area, place: string, dir: string): void {
    for (const name of listSubfolders(path.join(place, dir), this.problems)) this.folder(area, place, `${dir}/${name}`);
  }

  /** A task's folder holds secrets, so it is never listed. */
  coworkRecords(root: string, dir: string): void {
    for (const entry of listFolder(path.join(root, dir), this.problems))
      if (!entry.isDirectory()) this.file('desktop', root, `${dir}/${entry.name}`);
    for (const task of listSubfolders(path.join(root, dir), this.problems)) {
      this.projects('desktop', root, `${dir}/${task}/.claude/projects`);
      this.file('desktop', root, `${dir}/${task}/${AUDIT_LOG}`);
    }
  }

  profilesIn(root: string, parent: string): string[] {
    return listAccountPairs(path.join(root, parent), this.problems).map(
      ({ account, org }) => `${parent}/${account}/${org}`,
    );
  }
}

/** Everything on the allow-list. One unreadable folder is a problem, and hides nothing else. */
export function scanPlaces({ roots, claudeCodeDirs }: Places): { found: ScannedFile[]; problems: Problem[] } {
  const scan = new Scan();
  for (const { dir: root } of roots) {
    for (const profile of scan.profilesIn(root, SESSIONS_FOLDER)) scan.folder('desktop', root, profile);
    for (const profile of scan.profilesIn(root, COWORK_FOLDER)) {
      scan.coworkRecords(root, profile);
      scan.coworkRecords(root, `${profile}/${AGENT_FOLDER}`);
    }
  }
  for (const dir of claudeCodeDirs) {
    scan.projects('claude-code', dir, 'projects');
    for (const name of [...SIDE_FOLDER_NAMES, 'plans', 'paste-cache']) scan.folder('claude-code', dir, name);
    for (const task of listSubfolders(path.join(dir, TASK_PROMPTS_FOLDER), scan.problems))
      scan.file('claude-code', dir, `${TASK_PROMPTS_FOLDER}/${task}/${TASK_PROMPT_NAME}`);
    scan.file('claude-code', dir, 'history.jsonl');
  }
  // Each folder below one that is away reports that same one.
  return { found: scan.found, problems: uniqueBy(scan.problems, ({ message }) => message) };
}
