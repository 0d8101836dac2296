import { byOrder, type Link, type Links, lineageOf, type Preserved } from './link';

/** In a larger file the CLI does not read what comes before the last compaction. */
const READ_WHOLE_BYTES = 5 << 20;

export interface Compacted {
  links: Links;
  /** Messages were carried over, which changes how the CLI picks its leaf. */
  hasCarriedOver: boolean;
}

/** The preserved messages in order, with undefined for each that is missing. */
function preservedIn(links: Links, preserved: Preserved): (Link | undefined)[] {
  if ('ids' in preserved) return preserved.ids.map((id) => links.get(id));
  const stretch: Link[] = [];
  for (const link of lineageOf(links, links.get(preserved.tail))) {
    stretch.push(link);
    if (link.id === preserved.head) return stretch.reverse();
  }
  return [undefined];
}

const keepOnly = (links: Links, isKept: (link: Link) => boolean): Map<number, Link> =>
  new Map([...links].filter(([, link]) => isKept(link)));

/** Hangs the carried messages behind the summary, and whatever followed the summary behind them. */
function carryOver(links: Links, boundary: Link, anchor: number, carried: Link[]): Links {
  const tail = (carried.at(-1) as Link).id;
  const start = (links.get(anchor) ?? boundary).order;
  const kept = keepOnly(links, ({ order }) => order >= boundary.order);
  for (const link of kept.values()) {
    const hangsOnDropped =
      link !== boundary && link.parent !== null && links.has(link.parent) && !kept.has(link.parent);
    if (link.parent === anchor || hangsOnDropped) kept.set(link.id, { ...link, parent: tail });
  }
  for (const [index, link] of carried.entries()) {
    const order = start + (index + 1) / (carried.length + 1);
    kept.set(link.id, { ...link, order, parent: carried[index - 1]?.id ?? anchor });
  }
  return new Map([...kept.values()].sort(byOrder).map((link) => [link.id, link]));
}

/** What goes on from a preserved message that is lost stays behind the summary, where that message stood. */
function bridgeLost(links: Links, boundary: Link, preserved: Preserved): Links {
  const placeOfLost = new Map<number | null, number>();
  let before = preserved.anchor;
  for (const id of 'ids' in preserved ? preserved.ids : [preserved.tail]) {
    if (links.has(id)) before = id;
    else placeOfLost.set(id, before);
  }
  if (placeOfLost.size === 0) return links;
  const bridged = new Map(links);
  for (const link of links.values()) {
    const parent = link.order > boundary.order ? placeOfLost.get(link.parent) : undefined;
    if (parent !== undefined) bridged.set(link.id, { ...link, parent });
  }
  return bridged;
}

/**
 * The links that are left after the last compaction. When one of the preserved messages is missing, the CLI carries
 * over none of them, while a person expects the rest.
 */
export function compacted(links: Links, fileSize: number, seenBy: 'cli' | 'person'): Compacted {
  const boundaries = [...links.values()].filter(({ role }) => role === 'boundary');
  const boundary = boundaries.at(-1);
  if (!boundary) return { links, hasCarriedOver: false };
  if (!boundary.preserved) {
    const isLarge = fileSize > READ_WHOLE_BYTES;
    if (!isLarge && !boundaries.some(({ preserved }) => preserved)) return { links, hasCarriedOver: false };
    // The two differ for a line that was written twice: the CLI skips bytes, wherever the first copy stood.
    const place = isLarge && seenBy === 'cli' ? 'offset' : 'order';
    return { links: keepOnly(links, (link) => link[place] >= boundary[place]), hasCarriedOver: false };
  }
  const listed = preservedIn(links, boundary.preserved);
  const carried = listed.filter((link) => link !== undefined);
  if (carried.length < listed.length && seenBy === 'cli') return { links, hasCarriedOver: false };
  const bridged = bridgeLost(links, boundary, boundary.preserved);
  if (carried.length === 0) return { links: bridged, hasCarriedOver: false };
  return { links: carryOver(bridged, boundary, boundary.preserved.anchor, carried), hasCarriedOver: true };
}
