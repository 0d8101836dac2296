import { maxBy } from '../../../../../shared/collections';
import { compacted } from './compaction';
import type { ResumeGraph } from './graph';
import { isSpoken, type Link, type Links, nearest, parentIn, withDescendants } from './link';
import { withSiblings } from './sending';

// How Claude Code 2.1.358 walks a transcript. A differential test holds these rules against the real program.

/** Where a parent is missing, the CLI goes on from a line that was written at most this much earlier. */
const BRIDGED_MS = 5000;

export interface Loaded {
  /** The lines that the CLI can read, with the parents that it gives them. */
  links: Links;
  leaf: Link | undefined;
  history: Link[];
}

const isReadable = ({ isSalvaged, role }: Link): boolean => !isSalvaged && role !== 'progress' && role !== 'unknown';

/** A `progress` line hands its children on to its own parent, provided that it was written before them. */
function readableLinks({ links }: ResumeGraph): Links {
  if ([...links.values()].every(isReadable)) return links;
  const readable = new Map<number, Link>();
  const parentOfProgress = new Map<number | null, { parent: number | null; offset: number }>();
  const parentOf = ({ parent, offset }: Link): number | null => {
    const progress = parentOfProgress.get(parent);
    return progress && progress.offset < offset ? progress.parent : parent;
  };
  for (const link of links.values())
    if (link.role === 'progress' && !link.isSalvaged)
      parentOfProgress.set(link.id, { parent: parentOf(link), offset: link.offset });
  for (const link of links.values()) {
    if (!isReadable(link)) continue;
    const parent = parentOf(link);
    readable.set(link.id, parent === link.parent ? link : { ...link, parent });
  }
  return readable;
}

/** The spoken lines after which nobody speaks. */
function branchEnds(links: Links): Link[] {
  const continued = new Set<Link>();
  const spoken = [...links.values()].filter((link) => isSpoken(link) && !link.isSidechain);
  for (const link of spoken)
    for (let above = parentIn(links, link); above && !continued.has(above); above = parentIn(links, above))
      continued.add(above);
  return spoken.filter((link) => !continued.has(link));
}

/** The last line can be an old one that was written again, so the CLI looks for a later time among its descendants. */
function latestFrom(links: Links, last: Link | undefined): Link | undefined {
  if (!last) return undefined;
  return maxBy(withDescendants(links, last), ({ time }) => time ?? 0);
}

function leafOf(graph: ResumeGraph, links: Links, hasCarriedOver: boolean): Link | undefined {
  const { namedLeaf, hasNamedLeaf, lastWritten } = graph;
  if (namedLeaf?.id === null) return undefined;
  const named = namedLeaf ? links.get(namedLeaf.id) : undefined;
  const last = lastWritten === null ? undefined : links.get(lastWritten);
  const isChosen = named !== undefined && namedLeaf?.isExplicit === true;
  if (isChosen || !hasCarriedOver) {
    const goesOn = !named || (!isChosen && nearest(links, last, (link) => link === named));
    const start = hasNamedLeaf ? last : latestFrom(links, last);
    const leaf = nearest(links, goesOn ? start : named, isSpoken);
    if (leaf) return leaf;
  }
  const ends = branchEnds(links);
  if (ends.length < 2) return ends[0];
  if (named && ends.includes(named)) return named;
  return nearest(links, last, isSpoken) ?? maxBy(ends, ({ time }) => time ?? 0);
}

/** Finds the line written last before another, among those not walked yet. The first of equals wins. */
function bridgeFinder(links: Links, walked: Set<Link>): (from: Link) => Link | undefined {
  let byTime: Link[] | undefined;
  return ({ time, isSidechain }) => {
    if (time === null) return undefined;
    byTime ??= [...links.values()].filter((link) => link.time !== null).sort((a, b) => Number(b.time) - Number(a.time));
    let [low, high] = [0, byTime.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (Number(byTime[middle]?.time) > time) low = middle + 1;
      else high = middle;
    }
    for (let link = byTime[low]; link && time - Number(link.time) <= BRIDGED_MS; link = byTime[++low])
      if (!walked.has(link) && link.isSidechain === isSidechain) return link;
    return undefined;
  };
}

function chainTo(links: Links, leaf: Link | undefined): Link[] {
  const walked = new Set<Link>();
  const bridgeFrom = bridgeFinder(links, walked);
  for (let link = leaf; link; ) {
    walked.add(link);
    if (link.parent === null || link.role === 'boundary') break;
    const parent = parentIn(links, link);
    link = parent && !walked.has(parent) ? parent : bridgeFrom(link);
  }
  return [...walked].reverse();
}

/** A circle can put a result ahead of its call. The CLI then finds it as it finds one beside the chain. */
function withoutEarlyResults(chain: Link[]): Link[] {
  const placeOfCall = new Map<number, number>();
  chain.forEach(({ calls }, index) => {
    for (const call of calls) placeOfCall.set(call, index);
  });
  return chain.filter(({ results }, index) => !results.some((call) => (placeOfCall.get(call) ?? -1) > index));
}

export function loadedFrom(graph: ResumeGraph): Loaded {
  const { links, hasCarriedOver } = compacted(readableLinks(graph), graph.size, 'cli');
  const leaf = leafOf(graph, links, hasCarriedOver);
  return { links, leaf, history: withSiblings(links, withoutEarlyResults(chainTo(links, leaf))) };
}
