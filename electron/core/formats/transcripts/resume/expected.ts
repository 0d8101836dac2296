import type { Doubt } from '../../../../../shared/resume-fault';
import { compacted } from './compaction';
import type { ResumeGraph } from './graph';
import {
  byOrder,
  childrenAmong,
  isSpoken,
  type Link,
  type Links,
  lineageOf,
  parentIn,
  pointsForwards,
  withDescendants,
} from './link';
import { withSiblings } from './sending';

// The history that a person expects: all that leads to the newest message, less what was rewound or compacted.

export interface Expected {
  /** Every line, with a parent that exists and leads in no circle. */
  links: Links;
  /** One line after another, as their parents should be. */
  chain: Link[];
  history: Link[];
  /** The user has rewound to the chain's end, and said nothing since. */
  endsInRewind: boolean;
  doubt: Doubt | null;
}

interface Relinked {
  links: Links;
  /** The lines whose parent is our own choice. */
  guessed: Set<number>;
}

const startsHistory = (graph: ResumeGraph, link: Link, parent: Link | undefined): boolean =>
  link.role === 'boundary' || (link.isSummary && !parent) || graph.freshStarts.has(link.id);

/** Whether a line that has lost its parent can be hung on this one. */
const canBeFollowed = (link: Link): boolean =>
  !link.isSidechain && (isSpoken(link) || link.isMessage || link.role === 'boundary');

/** The wrong link of a circle is that of its earliest line, since it points forwards. */
function withoutCircles({ links: circling, guessed }: Relinked): Relinked {
  const links = new Map(circling);
  const messageBefore = new Map<number, number | null>();
  let latest: number | null = null;
  for (const link of links.values()) {
    if (!link.isSidechain) messageBefore.set(link.id, latest);
    if (canBeFollowed(link)) latest = link.id;
  }
  const settled = new Set<number>();
  for (const id of links.keys()) {
    const trail = new Map<number, Link>();
    for (let link = links.get(id); link && !settled.has(link.id); link = parentIn(links, link)) {
      if (trail.has(link.id)) {
        const earliest = [...lineageOf(links, link)].sort(byOrder)[0] as Link;
        link = { ...earliest, parent: messageBefore.get(earliest.id) ?? null };
        links.set(link.id, link);
        guessed.add(link.id);
        trail.clear();
      }
      trail.set(link.id, link);
    }
    for (const walked of trail.keys()) settled.add(walked);
  }
  return { links, guessed };
}

/**
 * A line without a parent follows the message before it. All that name one missing parent follow the message before
 * the first of them, since hanging each on the line above would revive rewound turns.
 */
function relink(graph: ResumeGraph, written: Links): Relinked {
  const guessed = new Set<number>();
  const placeOfMissing = new Map<number | null, number | null>();
  // A sound file needs no copy, which for a long one is most of the cost.
  let changed: Map<number, Link> | undefined;
  let latest: number | null = null;
  let mayHaveCircle = false;
  for (const link of written.values()) {
    mayHaveCircle ||= pointsForwards(written, link);
    if (link.isSidechain) continue;
    const named = parentIn(written, link);
    let { parent } = link;
    if (startsHistory(graph, link, named)) parent = null;
    else if (!named) {
      const place = placeOfMissing.get(parent);
      // When the very first prompt is lost, there is no earlier message for its children to share.
      if (parent !== null && place === undefined && (latest !== null || link.startsTurn))
        placeOfMissing.set(parent, latest);
      parent = place === undefined ? latest : place;
      if (parent !== null) guessed.add(link.id);
    }
    if (parent !== link.parent) changed = (changed ?? new Map(written)).set(link.id, { ...link, parent });
    if (canBeFollowed(link)) latest = link.id;
  }
  const relinked = { links: changed ?? written, guessed };
  return mayHaveCircle ? withoutCircles(relinked) : relinked;
}

/** The newest message, or whatever was said after it that is no message itself, such as a command. */
function newestIn(links: Links): Link | undefined {
  const newest = [...links.values()].findLast(({ isMessage }) => isMessage);
  return newest && (withDescendants(links, newest).findLast(isSpoken) ?? newest);
}

/** The messages that leave the path without a prompt. Nobody rewound these, because a rewind cuts before a prompt. */
function straysOf(graph: ResumeGraph, { links, guessed }: Relinked, path: Link[]): { link: Link; leavesAt: number }[] {
  if (path.length === links.size) return [];
  const namedBy = ({ id }: Link): number | null => graph.links.get(id)?.parent ?? null;
  const lostOnPath = new Set(path.filter(({ id }) => guessed.has(id)).map(namedBy));
  // After a finished reply, the lost line before this one was most likely the prompt of a turn that was rewound.
  const followsLostPrompt = (link: Link): boolean => {
    if (!guessed.has(link.id) || namedBy(link) === null || lostOnPath.has(namedBy(link))) return false;
    const parent = parentIn(links, link);
    const isSameStep = link.results.length > 0 || link.reply === parent?.reply;
    return !isSameStep && parent?.role === 'assistant' && parent.calls.length === 0;
  };
  const reached = new Map<Link, number>();
  for (const link of path) reached.set(link, reached.size);
  const children = childrenAmong([...links.values()].filter((link) => !reached.has(link)));
  for (const [link, leavesAt] of reached)
    for (const child of children.get(link.id) ?? []) {
      const isSetAside = child.startsTurn || child.isSummary || child.isSidechain || followsLostPrompt(child);
      if (!isSetAside && !reached.has(child)) reached.set(child, leavesAt);
    }
  return [...reached]
    .slice(path.length)
    .filter(([link]) => link.isMessage)
    .map(([link, leavesAt]) => ({ link, leavesAt }));
}

/** Puts each stray where it was written, but never between the blocks of a reply or before their results. */
function merge(path: Link[], strays: Link[]): Link[] {
  const waiting = strays.toSorted(byOrder).reverse();
  const chain: Link[] = [];
  let reply: number | null = null;
  for (const link of path) {
    const startsStep = isSpoken(link) && link.results.length === 0 && (link.reply === null || link.reply !== reply);
    while (startsStep && (waiting.at(-1)?.order ?? Infinity) < link.order) chain.push(waiting.pop() as Link);
    reply = link.reply ?? reply;
    chain.push(link);
  }
  return chain.concat(waiting.reverse());
}

function hasFreshStart(graph: ResumeGraph, { guessed }: Relinked, path: Link[]): boolean {
  return path.some((link, index) => {
    if (!guessed.has(link.id) || graph.links.get(link.id)?.parent !== null) return false;
    return path.slice(index).find((later) => later.isMessage || later.startsTurn)?.startsTurn === true;
  });
}

export function expectedOf(graph: ResumeGraph): Expected {
  const relinked = relink(graph, compacted(graph.links, graph.size, 'person').links);
  const { links, guessed } = relinked;
  if (graph.rewoundTo?.id === null) return { links, chain: [], history: [], endsInRewind: true, doubt: null };
  const rewoundTo = graph.rewoundTo ? links.get(graph.rewoundTo.id) : undefined;
  const path = [...lineageOf(links, rewoundTo ?? newestIn(links))].reverse();
  const history = withSiblings(links, path);
  const beside = straysOf(graph, relinked, path);
  const known = new Set(beside.length > 0 ? history : []);
  const strays = beside.filter(({ link }) => !known.has(link) && link.order < (rewoundTo?.order ?? Infinity));
  // The CLI's own slips leave the path at a notice. Where somebody speaks instead, that may have been a choice.
  const isCutShort = strays.some(({ leavesAt }) => {
    const next = path[leavesAt + 1];
    return next !== undefined && isSpoken(next) && !guessed.has(next.id);
  });
  const chain = merge(
    path,
    strays.map(({ link }) => link),
  );
  const cutShort = isCutShort ? 'turn_cut_short' : null;
  return {
    links,
    chain,
    history: strays.length > 0 ? withSiblings(links, chain) : history,
    endsInRewind: rewoundTo !== undefined,
    doubt: hasFreshStart(graph, relinked, path) ? 'fresh_start' : cutShort,
  };
}
