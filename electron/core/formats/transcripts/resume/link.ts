import { groupBy } from '../../../../../shared/collections';
import { isObject, type JsonObject, textOf, textsOf, timeOf } from '../../../../../shared/json';
import { type Block, isTyped } from '../blocks';
import { hashId } from '../hash';
import { partsOfMessage, type Refusal, refusalIn } from './refusals';

/** A `notice` is a system line or an attachment. The CLI passes over `progress`, and does not know `unknown`. */
export type Role = 'user' | 'assistant' | 'notice' | 'boundary' | 'progress' | 'unknown';

/** The messages that a compaction carries over: listed, or in older versions as a stretch of the chain. */
export type Preserved = { anchor: number } & ({ ids: number[] } | { head: number; tail: number });

/** What decides the fate of one line on resume. Ids are hashes, so that a large file fits in memory. */
export interface Link {
  id: number;
  parent: number | null;
  role: Role;
  /** Where the first line with this uuid starts, which is where the reader shows it. */
  shownAt: number;
  /** Its place in the conversation. This is `shownAt`, unless a compaction has carried it over. */
  order: number;
  /** Where the line that counts starts: a later line with the same uuid replaces an earlier one. */
  offset: number;
  time: number | null;
  /** It is whole, but shares its line with damage, so the CLI skips it. */
  isSalvaged: boolean;
  isSidechain: boolean;
  /** A person would miss it: a prompt, a reply, a tool call or its result. */
  isMessage: boolean;
  /** A prompt or a command, which is where a rewind cuts. */
  startsTurn: boolean;
  isSummary: boolean;
  /** The CLI's own note of a failed request, which it never sends. */
  isApiError: boolean;
  /** The API message that it is a block of. */
  reply: number | null;
  calls: readonly number[];
  results: readonly number[];
  refusal: Refusal | null;
  preserved: Preserved | null;
}

export type Links = ReadonlyMap<number, Link>;

const MESSAGE_KINDS = new Set(['prompt', 'reply', 'image', 'tool_call', 'tool_result', 'summary']);
const NO_IDS: readonly number[] = [];

export const idOf = (value: unknown): number | null => (textOf(value) ? hashId(String(value)) : null);

/** Whether one of the two speakers wrote it. */
export const isSpoken = ({ role }: Link): boolean => role === 'user' || role === 'assistant';

export const byOrder = (a: Link, b: Link): number => a.order - b.order;

function roleOf({ type, subtype }: JsonObject): Role {
  if (type === 'user' || type === 'assistant' || type === 'progress') return type;
  if (type === 'system' && subtype === 'compact_boundary') return 'boundary';
  return type === 'system' || type === 'attachment' ? 'notice' : 'unknown';
}

function toolIds(parts: JsonObject[], type: string, field: string): readonly number[] {
  const matching = parts.filter((part) => part.type === type);
  return matching.length === 0 ? NO_IDS : matching.map((part) => idOf(part[field]) ?? 0);
}

function preservedBy({ compactMetadata }: JsonObject): Preserved | null {
  if (!isObject(compactMetadata)) return null;
  const { preservedMessages: listed, preservedSegment: segment } = compactMetadata;
  if (isObject(listed)) return { anchor: idOf(listed.anchorUuid) ?? 0, ids: textsOf(listed.uuids).map(hashId) };
  if (!isObject(segment)) return null;
  return {
    anchor: idOf(segment.anchorUuid) ?? 0,
    head: idOf(segment.headUuid) ?? 0,
    tail: idOf(segment.tailUuid) ?? 0,
  };
}

/** Null for a line outside the chain. */
export function linkOf(entry: JsonObject, blocks: Block[], offset: number, isSalvaged: boolean): Link | null {
  const id = idOf(entry.uuid);
  if (id === null) return null;
  const role = roleOf(entry);
  const parts = partsOfMessage(entry);
  const isSidechain = entry.isSidechain === true;
  return {
    id,
    parent: idOf(entry.parentUuid),
    role,
    shownAt: offset,
    order: offset,
    offset,
    time: timeOf(entry.timestamp),
    isSalvaged,
    isSidechain,
    isMessage: !isSidechain && entry.type !== 'system' && blocks.some(({ kind }) => MESSAGE_KINDS.has(kind)),
    startsTurn: role === 'user' && blocks.some(isTyped),
    isSummary: entry.isCompactSummary === true,
    isApiError: entry.isApiErrorMessage === true,
    reply: role === 'assistant' ? (idOf(isObject(entry.message) && entry.message.id) ?? id) : null,
    calls: toolIds(parts, 'tool_use', 'id'),
    results: toolIds(parts, 'tool_result', 'tool_use_id'),
    refusal: refusalIn(entry),
    preserved: role === 'boundary' ? preservedBy(entry) : null,
  };
}

export const parentIn = (links: Links, { parent }: Link): Link | undefined =>
  parent === null ? undefined : links.get(parent);

/** Its parent was not written before it, which is how every circle starts. */
export const pointsForwards = (links: Links, link: Link): boolean => (parentIn(links, link)?.order ?? -1) >= link.order;

/** A link and its ancestors, the nearest first. It ends at a missing parent, and before it would go round. */
export function* lineageOf(links: Links, start: Link | undefined): Generator<Link> {
  const seen = new Set<Link>();
  for (let link = start; link && !seen.has(link); link = parentIn(links, link)) {
    seen.add(link);
    yield link;
  }
}

export function nearest(links: Links, start: Link | undefined, isWanted: (link: Link) => boolean): Link | undefined {
  for (const link of lineageOf(links, start)) if (isWanted(link)) return link;
  return undefined;
}

export const childrenAmong = (links: Iterable<Link>): ReadonlyMap<number | null, Link[]> =>
  groupBy(links, ({ parent }) => parent);

/** A link and all below it in the main conversation, level by level. */
export function withDescendants(links: Links, top: Link): Link[] {
  // This is asked about one of the last lines, and a long file's earlier ones can be below it only by pointing forwards.
  const all = [...links.values()];
  const firstBelow = all.find((link) => link.order < top.order && pointsForwards(links, link)) ?? top;
  const children = childrenAmong(all.filter(({ order }) => order >= firstBelow.order));
  const found = new Set([top]);
  for (const link of found) for (const child of children.get(link.id) ?? []) if (!child.isSidechain) found.add(child);
  return [...found];
}
