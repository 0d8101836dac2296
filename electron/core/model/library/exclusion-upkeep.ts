import { isDeepStrictEqual } from 'node:util';
import type { SavedExclusion } from '../../../../shared/accounts';
import { isPresent, unique } from '../../../../shared/collections';
import { type FolderPair, isSamePath, isWithin, movedPath } from '../../../../shared/paths';
import { isFolder } from '../../base/files/read';
import { gitRemoteOf } from '../../formats/git-remote';
import { requireSettings, updateSettings } from '../../formats/settings/store';
import { exclusionsOf, missingFoldersOf, pathsOf, projectsOf } from './exclusions';
import type { Library } from './model';

/** Notes that the user knows why these projects are no longer in the excluded folder. */
export function withGoneProjects(exclusion: SavedExclusion, dirs: string[]): SavedExclusion {
  const { goneProjects: known = [], ...rest } = exclusion;
  const isInside = (dir: string): boolean =>
    pathsOf(exclusion).some((folder) => isWithin(dir, folder) && !isSamePath(dir, folder));
  const goneProjects = unique([...known, ...dirs]).filter((dir) => isInside(dir) && !isFolder(dir));
  return goneProjects.length > 0 ? { ...rest, goneProjects } : rest;
}

/** Adds what can be learnt while the folder is there: the remotes by which its projects are known after a move. */
function refreshed(exclusion: SavedExclusion, projects: string[]): SavedExclusion {
  if (!isFolder(exclusion.project)) return exclusion;
  const { isKnownGone: _isBack, ...rest } = withGoneProjects(exclusion, []);
  const dirs = [exclusion.project, ...projects.filter((project) => isWithin(project, exclusion.project))];
  const remotes = unique([...(exclusion.remotes ?? []), ...dirs.map(gitRemoteOf).filter(isPresent)]);
  return remotes.length > 0 ? { ...rest, remotes } : rest;
}

export function newExclusion(library: Library, project: string, profile: string): SavedExclusion {
  const projects = projectsOf(library);
  const exclusion = refreshed({ project, profile, isKnownGone: true }, projects);
  return withGoneProjects(exclusion, missingFoldersOf(exclusion, projects));
}

/** Failures are ignored, because a full disk must not stop anyone from seeing their sessions. */
export async function refreshExclusions(dataDir: string, library: Library): Promise<void> {
  if (library.exclusions.length === 0) return;
  const projects = projectsOf(library);
  const refreshAll = (all: SavedExclusion[] = []): SavedExclusion[] => all.map((one) => refreshed(one, projects));
  if (isDeepStrictEqual(refreshAll(library.exclusions), library.exclusions)) return;
  await updateSettings(dataDir, (all) => Object.assign(all, { exclusions: refreshAll(all.exclusions) })).catch(
    () => {},
  );
}

function afterMove(exclusion: SavedExclusion, move: FolderPair): SavedExclusion[] {
  const { project, profile } = exclusion;
  const covers = (folder: string): boolean => exclusionsOf({ exclusions: [exclusion] }, folder).length > 0;
  const movedWhole = pathsOf(exclusion)
    .map((dir) => movedPath(dir, [move]))
    .find(isPresent);
  const to = movedWhole ?? (covers(move.from) ? move.to : null);
  if (to === null) return [exclusion];
  const staying = movedWhole ? exclusion : withGoneProjects(exclusion, [move.from]);
  if (isWithin(to, project)) return [staying];
  // A folder that is still there, or that only lost one of its projects, keeps its own exclusion.
  if (!movedWhole || isFolder(project)) return [staying, { project: to, profile }];
  const formerPaths = pathsOf(exclusion).filter((dir) => !isSamePath(dir, to));
  return [{ ...exclusion, project: to, formerPaths }];
}

function afterMoves(exclusions: SavedExclusion[], moves: FolderPair[]): SavedExclusion[] {
  const merged: SavedExclusion[] = [];
  for (const one of moves.reduce((all, move) => all.flatMap((each) => afterMove(each, move)), exclusions)) {
    const at = merged.findIndex(({ project, profile }) => profile === one.profile && isSamePath(project, one.project));
    const same = merged[at];
    if (!same) merged.push(one);
    else {
      const both = (key: 'formerPaths' | 'remotes'): string[] => unique([...(same[key] ?? []), ...(one[key] ?? [])]);
      merged[at] = { ...same, formerPaths: both('formerPaths'), remotes: both('remotes') };
    }
  }
  return merged;
}

/** Call this before any session is given its new folder. It throws rather than let an exclusion fall behind. */
export async function moveExclusions(dataDir: string, moves: FolderPair[]): Promise<void> {
  if (moves.length === 0) return;
  const saved = requireSettings(dataDir).exclusions ?? [];
  if (isDeepStrictEqual(afterMoves(saved, moves), saved)) return;
  await updateSettings(dataDir, (all) => Object.assign(all, { exclusions: afterMoves(all.exclusions ?? [], moves) }));
}
