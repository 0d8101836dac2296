import { isPresent } from '../../../../shared/collections';
import { AppError } from '../../../../shared/errors';
import type { Overview, ProfileView } from '../../../../shared/library';
import type { Context } from '../../base/context';
import { yieldToEventLoop } from '../../base/event-loop';
import { isGone } from '../../base/files/read';
import { sessionsDirOf } from '../../formats/desktop/roots';
import { copiesIn, isArchived, type Library, newestFirst, type Profile } from './model';

const RECENT_TITLES = 3;

async function profileView(profile: Profile): Promise<ProfileView> {
  await yieldToEventLoop();
  const copies = copiesIn([profile]).sort(newestFirst);
  await yieldToEventLoop();
  const { id, key, root, dir, name, twin, nickname, email, onDisk } = profile;
  return {
    id,
    key,
    root: root.dir,
    dir,
    name,
    twin,
    nickname,
    email,
    onDisk,
    sessions: copies.length,
    archived: copies.filter(isArchived).length,
    lastActivity: copies[0]?.record.lastActivity ?? null,
    recentTitles: copies
      .map(({ record }) => record.title)
      .filter(isPresent)
      .slice(0, RECENT_TITLES),
  };
}

/** The key is the array of profiles, which stays the same object while only transcripts change. */
const viewed = new WeakMap<Library['profiles'], ProfileView[]>();

async function profileViews({ profiles }: Library): Promise<ProfileView[]> {
  const views: ProfileView[] = [];
  for (const profile of profiles) views.push(await profileView(profile));
  return views;
}

export async function overviewOf(context: Context, library: Library): Promise<Omit<Overview, 'missingHere'>> {
  const profiles = viewed.get(library.profiles) ?? (await profileViews(library));
  viewed.set(library.profiles, profiles);
  return {
    platform: context.platform,
    homeDir: context.homeDir,
    demo: context.confinedTo !== undefined,
    computerName: library.thisComputer.name,
    roots: library.roots.map(({ dir }) => dir),
    claudeCodeDirs: library.claudeCodeDirs,
    searched: library.searched,
    profiles,
    signedIn: library.signedIn,
    problems: library.problems,
  };
}

export function requireDesktopData(library: Library): void {
  if (library.signedIn || library.roots.some((root) => !isGone(sessionsDirOf(root)))) return;
  throw new AppError(
    'not_found',
    'No Claude Desktop sessions folder was found.',
    'Open the Code tab in Claude Desktop once. If it keeps its data somewhere unusual, add that folder in Settings.',
    `Looked in: ${library.searched.filter((dir) => !library.claudeCodeDirs.includes(dir)).join(', ')}`,
  ).because('no_desktop_data');
}
