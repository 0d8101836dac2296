import type { Admission, SavedExclusion } from '../../../../shared/accounts';
import { isPresent, unique } from '../../../../shared/collections';
import { AppError } from '../../../../shared/errors';
import { isWithin, movedPath } from '../../../../shared/paths';
import { isFolder, realPathOf } from '../../base/files/read';
import type { DesktopRecord } from '../../formats/desktop/record';
import { gitRemotesAround } from '../../formats/git-remote';
import { repositoryOfWorktree } from '../../formats/git-worktree';
import { copiesIn, type Library } from './model';

type Exclusions = Pick<Library, 'exclusions' | 'settingsProblem'>;

/** A session's project, its working folder, and any folder that it is about to be moved to. */
export type SessionFolders = (string | null | undefined)[];

/** The disk is asked about a folder once for each reading of the settings. */
const answers = new WeakMap<SavedExclusion[], Map<string, SavedExclusion[]>>();

export const pathsOf = ({ project, formerPaths = [] }: SavedExclusion): string[] => [project, ...formerPaths];

function covering(exclusions: SavedExclusion[], folder: string): SavedExclusion[] {
  const realFolder = realPathOf(folder);
  const remotes = exclusions.some((one) => one.remotes?.length) ? gitRemotesAround(realFolder) : [];
  const repository = repositoryOfWorktree(realFolder);
  const realFolders = repository ? [realFolder, realPathOf(repository)] : [realFolder];
  return exclusions.filter(
    (exclusion) =>
      pathsOf(exclusion).some(
        (dir) => isWithin(folder, dir) || realFolders.some((real) => isWithin(real, realPathOf(dir))),
      ) || remotes.some((remote) => exclusion.remotes?.includes(remote)),
  );
}

/** The exclusions that cover a folder: by a present or former path, through a link, as a worktree, or by its git remote. */
export function exclusionsOf({ exclusions }: Pick<Library, 'exclusions'>, folder: string | null): SavedExclusion[] {
  if (folder === null || exclusions.length === 0) return [];
  const known = answers.get(exclusions) ?? new Map<string, SavedExclusion[]>();
  answers.set(exclusions, known);
  const found = known.get(folder) ?? covering(exclusions, folder);
  known.set(folder, found);
  return found;
}

/** May a session with these folders enter the profile `ACCOUNT/ORG`? Every planner, count and offer asks this. */
export function admissionOf(library: Exclusions, profileKey: string, folders: SessionFolders): Admission {
  if (library.settingsProblem) return 'unknown';
  const exclusions = folders.flatMap((folder) => exclusionsOf(library, folder ?? null));
  return exclusions.some(({ profile }) => profile === profileKey) ? 'excluded' : 'admitted';
}

export const isKeptOut = (library: Exclusions, profileKey: string, folder: string | null): boolean =>
  admissionOf(library, profileKey, [folder]) !== 'admitted';

/** An exclusion can cover the record's project or the folder that it runs in, which may be a worktree elsewhere. */
export const isRecordKeptOut = (
  library: Exclusions,
  profileKey: string,
  { project, cwd }: Pick<DesktopRecord, 'project' | 'cwd'>,
): boolean => admissionOf(library, profileKey, [project, cwd]) !== 'admitted';

/** Refuses work that crosses accounts, and says why, where `isKeptOut` would only leave every session out. */
export function requireKnownExclusions({ settingsProblem }: Exclusions): void {
  if (settingsProblem) throw AppError.from(settingsProblem);
}

/** The folder is not there and the user has not said why, so its project may be back under a name that we do not know. */
export const hasVanished = ({ project, isKnownGone }: SavedExclusion): boolean => !isKnownGone && !isFolder(project);

/** The folders on this computer that records name as their project. */
export const projectsOf = ({ profiles }: Pick<Library, 'profiles'>): string[] =>
  unique(copiesIn(profiles).map(({ record }) => (record.isRemote ? null : record.project))).filter(isPresent);

/** The excluded folder when it has vanished, or else the projects that have vanished from it. */
export function missingFoldersOf(exclusion: SavedExclusion, projects: string[]): string[] {
  const { project: folder, goneProjects = [] } = exclusion;
  if (!isFolder(folder)) return hasVanished(exclusion) ? [folder] : [];
  const moves = pathsOf(exclusion).map((from) => ({ from, to: folder }));
  const isExplained = (dir: string): boolean => isFolder(dir) || goneProjects.some((gone) => isWithin(dir, gone));
  return unique(
    projects.flatMap((recorded) => {
      const present = movedPath(recorded, moves);
      return present && !isExplained(recorded) && !isExplained(present) ? present : [];
    }),
  );
}
