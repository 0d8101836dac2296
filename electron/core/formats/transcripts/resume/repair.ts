import { AppError } from '../../../../../shared/errors';
import type { JsonObject } from '../../../../../shared/json';
import { readLines } from '../lines';
import type { TranscriptSource } from '../source';
import { ResumeGraph } from './graph';
import { idOf, isSpoken, type Link, nearest, parentIn } from './link';
import { type Prediction, predictResume } from './predict';
import { accepted } from './refusals';
import { piecesOf } from './salvage';

// A line that is appended under the uuid of an earlier one replaces it, so no byte of the file has to change.

const MAX_ROUNDS = 3;

/** Whole lines, to be appended. */
export interface Repair {
  lines: string;
  /** For a copy of the unrepaired file: makes the branch that the CLI resumes now the chosen one. */
  otherBranchLines: string | null;
}

const asLines = (entries: JsonObject[]): string => entries.map((entry) => `${JSON.stringify(entry)}\n`).join('');

export function entryOf(source: TranscriptSource, { id, offset }: Link): JsonObject {
  const [line] = readLines(source, offset);
  for (const piece of line ? piecesOf(source, line) : [])
    if (piece.kind === 'entry' && idOf(piece.entry.uuid) === id) return piece.entry;
  throw new AppError('error', 'The session changed while it was being read.', 'Nothing was changed. Try again.');
}

function standIn(uuid: unknown, { uuid: parentUuid, cwd, sessionId, version, timestamp }: JsonObject): JsonObject {
  return {
    parentUuid,
    isSidechain: false,
    type: 'system',
    subtype: 'informational',
    isMeta: true,
    level: 'info',
    content: 'A lost message stood here.',
    uuid,
    timestamp,
    cwd,
    sessionId,
    version,
  };
}

function leafLine({ uuid, sessionId }: JsonObject, isExplicit: boolean): JsonObject {
  return { type: 'last-prompt', leafUuid: uuid, ...(isExplicit && { explicit: true }), sessionId };
}

/** A compaction's boundary is never written again: at the end of the file it would cut off all before it. */
const canBeParent = ({ role, isSalvaged }: Link): boolean =>
  role !== 'progress' && role !== 'unknown' && !(role === 'boundary' && isSalvaged);

/** Each line of the expected history, with the parent that it should have. */
function wantedParents({ expected }: Prediction): Map<Link, Link | undefined> {
  const chain = expected.chain.filter(canBeParent);
  const wanted = new Map(chain.map((link, index) => [link, chain[index - 1]]));
  for (const link of expected.history)
    if (canBeParent(link) && !wanted.has(link))
      wanted.set(link, nearest(expected.links, parentIn(expected.links, link), canBeParent));
  return wanted;
}

function repairingEntries(source: TranscriptSource, graph: ResumeGraph, prediction: Prediction): JsonObject[] {
  const { loaded, expected } = prediction;
  const entries: JsonObject[] = [];
  const stoodIn = new Set<number>();
  for (const [link, parent] of wantedParents(prediction)) {
    const asLoaded = loaded.links.get(link.id);
    const isLinked = asLoaded !== undefined && (!parent || asLoaded.parent === parent.id);
    if (isLinked && !link.refusal) continue;
    const entry = entryOf(source, link);
    const above = parent && entryOf(source, parent);
    const named = idOf(entry.parentUuid);
    // One short line in place of a lost parent serves all its children, and repeats no message.
    const needsStandIn = above && !isLinked && named !== null && !graph.links.has(named) && !stoodIn.has(named);
    if (needsStandIn && asLoaded && !link.refusal) {
      stoodIn.add(named);
      entries.push(standIn(entry.parentUuid, above));
    } else entries.push(accepted(above ? { ...entry, parentUuid: above.uuid } : entry));
  }
  const leaf = expected.chain.findLast(isSpoken);
  return leaf ? [...entries, leafLine(entryOf(source, leaf), expected.endsInRewind)] : entries;
}

/** The source as it will be with these lines at its end. */
function followedBy(source: TranscriptSource, lines: string): TranscriptSource {
  const added = Buffer.from(`\n${lines}`);
  const read = (position: number, length: number): Buffer => {
    const [from, to] = [position - source.size, position + length - source.size];
    const own = from < 0 ? source.read(position, Math.min(length, -from)) : Buffer.alloc(0);
    return to > 0 ? Buffer.concat([own, added.subarray(Math.max(from, 0), to)]) : own;
  };
  return { key: source.key, encoding: source.encoding, size: source.size + added.length, read };
}

/** Null when a resume already sees all that it should. */
export async function repairOf(source: TranscriptSource): Promise<Repair | null> {
  const graph = await new ResumeGraph().read(source);
  let prediction = predictResume(graph);
  const { fault } = prediction.verdict;
  if (!fault) return null;
  const { leaf } = prediction.loaded;
  const otherBranchLines = leaf && fault.givenUp > 0 ? asLines([leafLine(entryOf(source, leaf), true)]) : null;
  // The lines are tried out before they are written, and what they bring back may show a further fault.
  let lines = '';
  for (let round = 0; round < MAX_ROUNDS; round++) {
    lines += asLines(repairingEntries(followedBy(source, lines), graph, prediction));
    prediction = predictResume(await graph.read(followedBy(source, lines)));
    if (!prediction.verdict.fault) return { lines, otherBranchLines };
  }
  throw new AppError(
    'error',
    'This session is damaged in a way that this app cannot fix.',
    'Nothing was changed. You can still read and export all of it.',
  );
}
