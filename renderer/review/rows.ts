import type { ReviewItem } from '../../shared/changes';
import { groupBy } from '../../shared/collections';

export interface WayOut {
  label: string;
  run(): void;
}

export interface SkippedEntry {
  key: string;
  title: string;
  detail: string;
  wayOut?: WayOut;
}

/** Sessions that are left out for the same reason. */
export interface SkipSection {
  key: string;
  heading: string;
  why: string;
  wayOut?: WayOut;
  entries: SkippedEntry[];
}

export type ReviewRow = { key: string; edge?: 'first' | 'last' | 'both' } & (
  | { kind: 'items_heading' | 'skips_heading' }
  | { kind: 'project'; project: string | null; items: ReviewItem[]; isOpen: boolean }
  | { kind: 'item'; item: ReviewItem }
  | { kind: 'section'; section: SkipSection; isOpen: boolean }
  | { kind: 'skipped'; entry: SkippedEntry }
);

export const SKIPS_HEADING = 'skips';

/** Past this many, projects start folded, so that all of them and the skips are in view. */
const UNFOLDED_UP_TO = 40;

function asCard(rows: ReviewRow[]): ReviewRow[] {
  return rows.map((row, index) => {
    const [isFirst, isLast] = [index === 0, index === rows.length - 1];
    return { ...row, edge: isFirst ? (isLast ? 'both' : 'first') : isLast ? 'last' : undefined };
  });
}

/** `flipped` holds the keys that the user has opened or closed. */
export function reviewRows(items: ReviewItem[], sections: SkipSection[], flipped: ReadonlySet<string>): ReviewRow[] {
  const projectRows = [...groupBy(items, ({ project }) => project)].flatMap(([project, members]): ReviewRow[] => {
    const key = `project:${project}`;
    const isOpen = items.length <= UNFOLDED_UP_TO !== flipped.has(key);
    const children = isOpen ? members.map((item): ReviewRow => ({ kind: 'item', key: `item:${item.id}`, item })) : [];
    return [{ kind: 'project', key, project, items: members, isOpen }, ...children];
  });
  const skipRows = sections.flatMap((section): ReviewRow[] => {
    const key = `section:${section.key}`;
    const isOpen = flipped.has(key);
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
