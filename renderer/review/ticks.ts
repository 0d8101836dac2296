import type { ReviewItem } from '../../shared/changes';
import { toggled } from '../ui/sets';

/** A project that was ticked or unticked stays so for sessions that appear in it later. */
export interface Ticks {
  byDefault: boolean;
  /** Those that are not as by default. */
  projects: ReadonlySet<string | null>;
  items: ReadonlyMap<string, boolean>;
}

export const ALL_TICKED: Ticks = { byDefault: true, projects: new Set(), items: new Map() };
export const NONE_TICKED: Ticks = { ...ALL_TICKED, byDefault: false };

export const isTicked = (ticks: Ticks, item: ReviewItem): boolean =>
  ticks.items.get(item.id) ?? ticks.byDefault !== ticks.projects.has(item.project);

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
    ...ticks,
    items: single,
    projects: projects.reduce((set, project) => toggled(set, project, ticked !== ticks.byDefault), ticks.projects),
  };
}
