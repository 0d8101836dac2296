import type { ReviewItem } from '../../shared/changes';
import { toggled } from '../ui/sets';

/** Everything starts ticked. A project that was unticked stays so for sessions that appear in it later. */
export interface Ticks {
  projectsOff: ReadonlySet<string | null>;
  items: ReadonlyMap<string, boolean>;
}

export const ALL_TICKED: Ticks = { projectsOff: new Set(), items: new Map() };

export const isTicked = (ticks: Ticks, item: ReviewItem): boolean =>
  ticks.items.get(item.id) ?? !ticks.projectsOff.has(item.project);

export function tickState(ticks: Ticks, items: ReviewItem[]): boolean | 'some' {
  const count = items.filter((item) => isTicked(ticks, item)).length;
  return count > 0 && (count === items.length || 'some');
}

export const withItem = (ticks: Ticks, item: ReviewItem, ticked: boolean): Ticks => ({
  ...ticks,
  items: new Map(ticks.items).set(item.id, ticked),
});

/** Sets the whole of each project that these items are in. */
export function withProjects(ticks: Ticks, items: ReviewItem[], ticked: boolean): Ticks {
  const single = new Map(ticks.items);
  for (const { id } of items) single.delete(id);
  const projects = [...new Set(items.map(({ project }) => project))];
  return {
    items: single,
    projectsOff: projects.reduce((off, project) => toggled(off, project, !ticked), ticks.projectsOff),
  };
}
