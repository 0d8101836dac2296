import { groupBy } from '../../shared/collections';
import type { SessionView } from '../../shared/library';
import { folderName } from '../../shared/paths';
import type { Filters } from './store';

export function filterSessions(sessions: SessionView[], { text, profile, project, archived }: Filters): SessionView[] {
  const words = text.toLowerCase().split(/\s+/).filter(Boolean);
  const hasWords = (session: SessionView): boolean => {
    const haystack = [session.title, session.project, session.branch].join('\n').toLowerCase();
    return words.every((word) => haystack.includes(word));
  };
  return sessions.filter(
    (session) =>
      (profile === null || session.records.some(({ profileId }) => profileId === profile)) &&
      (project === null || session.project === project) &&
      (archived === 'all' || session.archived === (archived === 'only')) &&
      (words.length === 0 || hasWords(session)),
  );
}

/** The most recently used first. Folders of the same name are told apart by their parent. */
export function projectsIn(sessions: SessionView[]): { path: string; name: string; count: number }[] {
  const projects = [...groupBy(sessions, ({ project }) => project)].flatMap(([path, members]) =>
    path === null ? [] : { path, name: folderName(path), count: members.length },
  );
  const sameName = groupBy(projects, ({ name }) => name);
  return projects.map((project) =>
    sameName.get(project.name)?.length === 1
      ? project
      : { ...project, name: project.path.split(/[\\/]/).slice(-2).join('/') },
  );
}
