import type { Exclusion, ExclusionView, SavedExclusion } from '../../../../shared/accounts';
import { AppError } from '../../../../shared/errors';
import { isSamePath, isWithin, projectOf } from '../../../../shared/paths';
import { isFolder, isGone } from '../../base/files/read';
import type { HandlersFor } from '../../base/handlers';
import { expandPath, expandRecordedPath } from '../../base/platform/system';
import { requireSettings, updateSettings } from '../../formats/settings/store';
import { moveExclusions, newExclusion, withGoneProjects } from '../../model/library/exclusion-upkeep';
import {
  admissionOf,
  hasVanished,
  isRecordKeptOut,
  missingFoldersOf,
  pathsOf,
  projectsOf,
  requireKnownExclusions,
} from '../../model/library/exclusions';
import { copiesIn, type Library } from '../../model/library/model';
import { noProjectToExclude } from '../../planning/migration/selection';
import type { Services } from '../../services';
import { keyOf, nameOf } from './profiles';

function viewOf(library: Library, exclusion: SavedExclusion): ExclusionView {
  const { project, profile, formerPaths = [] } = exclusion;
  const copies = copiesIn(library.profiles.filter(({ key }) => key === profile));
  const thisAlone = { exclusions: [exclusion], settingsProblem: null };
  return {
    project,
    profile,
    profileName: nameOf(library, profile),
    alreadyThere: copies.filter(({ record }) => isRecordKeptOut(thisAlone, profile, record)).length,
    formerPaths,
    hasVanished: hasVanished(exclusion),
    missingFolders: missingFoldersOf(exclusion, projectsOf(library)),
  };
}

const isSame = (a: Exclusion, b: Exclusion): boolean => a.profile === b.profile && isSamePath(a.project, b.project);

export function exclusionHandlers({ context, store, sessions }: Services): HandlersFor<'exclusion'> {
  const projectAt = (typed: string): string => projectOf(expandRecordedPath(context, typed));

  async function save(change: (exclusions: Library['exclusions']) => Library['exclusions']): Promise<void> {
    await updateSettings(context.dataDir, (all) => Object.assign(all, { exclusions: change(all.exclusions ?? []) }));
    await store.reloadSettings();
  }

  /** Refuses an unknown folder, because a mistyped one would silently let private sessions through. */
  async function requireProject(project: string): Promise<void> {
    if (!isGone(project)) return;
    if ((await sessions.all()).some(({ view }) => view.project && isWithin(view.project, project))) return;
    throw noProjectToExclude(project);
  }

  return {
    'exclusion.list': async () => {
      const library = await store.current();
      requireKnownExclusions(library);
      return library.exclusions.map((exclusion) => viewOf(library, exclusion));
    },
    'exclusion.add': async ({ project, profile, dryRun }) => {
      const library = await store.current();
      const added = newExclusion(library, projectAt(project), keyOf(library, profile));
      await requireProject(added.project);
      if (!dryRun) await save((all) => (all.some((one) => isSame(one, added)) ? all : [...all, added]));
      return viewOf(library, added);
    },
    'exclusion.remove': async ({ project, profile, dryRun }) => {
      const library = await store.current();
      const saved = requireSettings(context.dataDir).exclusions ?? [];
      const known = saved.map((one) => one.profile);
      const removed = { project: projectAt(project), profile: keyOf(library, profile, known) };
      const found =
        saved.find((one) => isSame(one, removed)) ??
        saved.find((one) => pathsOf(one).some((dir) => isSame({ ...one, project: dir }, removed)));
      if (!found) {
        const message = `${removed.project} is not excluded from ${nameOf(library, removed.profile)}.`;
        throw new AppError('not_found', message, 'It may have been removed already.').because('unknown_rule');
      }
      if (!dryRun) await save((all) => all.filter((one) => !isSame(one, found)));
      return viewOf(library, found);
    },
    'exclusion.locate': async ({ dryRun, ...typed }) => {
      const project = projectAt(typed.project);
      const movedTo = typed.movedTo === undefined ? null : expandPath(context, typed.movedTo);
      const isAsked = (one: Exclusion): boolean => isWithin(project, one.project);
      if (!requireSettings(context.dataDir).exclusions?.some(isAsked))
        throw new AppError('not_found', `${project} is not excluded.`, 'It may have been allowed since.').because(
          'unknown_rule',
        );
      if (movedTo !== null && !isFolder(movedTo))
        throw new AppError('invalid_input', `${movedTo} is not a folder.`, 'Choose a folder that exists.');
      if (dryRun) return { project, movedTo };
      if (movedTo !== null) await moveExclusions(context.dataDir, [{ from: project, to: movedTo }]);
      const answered = (one: SavedExclusion): SavedExclusion => {
        if (!isSamePath(one.project, project)) return withGoneProjects(one, [project]);
        return hasVanished(one) ? { ...one, isKnownGone: true } : one;
      };
      await save((all) => all.map(answered));
      return { project, movedTo };
    },
    'exclusion.admission': async ({ profile, folders }) => admissionOf(await store.current(), profile, folders),
  };
}
