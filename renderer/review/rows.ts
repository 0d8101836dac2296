import type { ReviewItem } from '../../shared/changes';
import { groupBy } from '../../shared/collections';
import { oneSpellingPerFolder } from '../../shared/paths';

/** A link beside a skip that removes its cause. */
export interface SkipAction {
  label: string;
  run(): void;
}

export interface SkippedEntry {
  key: string;
  title: string;
  detail: string;
  action?: SkipAction;
}

/** Sessions that are left out for the same reason. */
export interface SkipSection {
  key: string;
  heading: string;
  why: string;
  action?: SkipAction;
  entries: SkippedEntry[];
}

/** A virtual list has no element around a card's rows, so the outer rows draw its corners. */
export type CardEdge = 'first' | 'last' | 'both';

export type ReviewRow = { key: string; edge?: CardEdge } & (
  | { kind: 'items_heading' | 'skips_heading' }
  | { kind: 'project'; project: string | null; items: ReviewItem[]; isOpen: boolean }
  | { kind: 'item'; item: ReviewItem }
  | { kind: 'section'; section: SkipSection; isOpen: boolean }
  | { kind: 'skipped'; entry: SkippedEntry }
);

export const SKIPS_HEADING = 'skips';

/** With more items than this, projects start folded, so that all of them and the skips are in view. */
const UNFOLDED_UP_TO = 40;

function edgeAt(index: number, rowCount: number): CardEdge | undefined {
  if (rowCount === 1) return 'both';
  if (index === 0) return 'first';
  return index === rowCount - 1 ? 'last' : undefined;
}

function asCard<Row extends { edge?: CardEdge }>(rows: Row[]): Row[] {
  return rows.map((row, index) => ({ ...row, edge: edgeAt(index, rows.length) }));
}

/** `toggledKeys` names the rows that the user has opened or closed. */
export function reviewRows(
  items: ReviewItem[],
  sections: SkipSection[],
  toggledKeys: ReadonlySet<string>,
): ReviewRow[] {
  const projectsStartOpen = items.length <= UNFOLDED_UP_TO;
  const respell = oneSpellingPerFolder();
  const projectRows = [...groupBy(items, ({ project }) => respell(project))].flatMap(
    ([project, members]): ReviewRow[] => {
      const key = `project:${project}`;
      const isOpen = toggledKeys.has(key) ? !projectsStartOpen : projectsStartOpen;
      const children = isOpen ? members.map((item): ReviewRow => ({ kind: 'item', key: `item:${item.id}`, item })) : [];
      return [{ kind: 'project', key, project, items: members, isOpen }, ...children];
    },
  );
  const skipRows = sections.flatMap((section): ReviewRow[] => {
    const key = `section:${section.key}`;
    const isOpen = toggledKeys.has(key);
    const children = isOpen
      ? section.entries.map((entry): ReviewRow => ({ kind: 'skipped', key: `skipped:${entry.key}`, entry }))
      : [];
    return [{ kind: 'section', key, section, isOpen }, ...children];
  });
  return [
    ...(items.length > 0 ? [{ kind: 'items_heading', key: 'items' } as const] : []),
    ...asCard(projectRows),
    ...(sections.length > 0 ? [{ kind: 'skips_heading', key: SKIPS_HEADING } as const] : []),
    ...asCard(skipRows),
  ];
}
