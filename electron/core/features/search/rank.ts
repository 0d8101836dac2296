import { addTo } from '../../../../shared/collections';
import type { Hit } from '../../../../shared/search';
import { IDS_PER_FILE } from '../../model/index/database';
import type { CachedFile, KnownSession } from '../../model/index/lookup';
import { intersection } from './postings';
import type { Question } from './question';
import { idMatcher, type Touch } from './scope';

const MONTH_MS = 30 * 86_400_000;

/** Each of these outweighs all that come after it, and everything else that adds to a score. */
const WEIGHTS = { id: 160, changedFile: 80, exactWords: 40 };

/** One term's messages in one session. */
export interface TermMatches {
  inName: Hit['name'];
  prose: number[];
  written: number[];
  tools: number[];
}

export interface Candidate {
  session: KnownSession;
  /** In the order of the terms. */
  terms: TermMatches[];
  /** Messages that have every term, the best first. */
  together: number[];
  /** Those of them that have the terms in a row, as they were typed. */
  exact: number[];
  touch: Touch | undefined;
  score: number;
}

/**
 * For each file that the ids lie in, calls `visit` with every session that has the file and with its range of `ids`.
 */
function forEachSessionFile(
  ids: number[],
  files: Map<number, CachedFile>,
  visit: (session: KnownSession, start: number, end: number) => void,
): void {
  // Ids come in order, so each file is looked up once.
  for (let start = 0, end = 0; start < ids.length; start = end) {
    const file = Math.floor((ids[start] as number) / IDS_PER_FILE);
    while (end < ids.length && (ids[end] as number) < (file + 1) * IDS_PER_FILE) end++;
    for (const session of files.get(file)?.sessions ?? []) visit(session, start, end);
  }
}

/** Adds each message id to the list of every session that has its file. */
function distribute(
  ids: number[],
  files: Map<number, CachedFile>,
  listOf: (session: KnownSession) => number[] | undefined,
): void {
  forEachSessionFile(ids, files, (session, start, end) => {
    const list = listOf(session);
    for (let at = start; list && at < end; at++) list.push(ids[at] as number);
  });
}

export function countSessions(ids: number[], files: Map<number, CachedFile>, among: Set<KnownSession>): number {
  const found = new Set<KnownSession>();
  forEachSessionFile(ids, files, (session) => {
    if (among.has(session)) found.add(session);
  });
  return found.size;
}

/** The index gives odd ids to what the user typed. */
const isPrompt = (id: number): boolean => id % 2 === 1;

/** The messages in order of their kind, and what the best kind among them adds to the score. */
function byKind(prose: number[], tools: number[]): { messages: number[]; closeness: number } {
  if (prose.length === 0) return { messages: tools, closeness: tools.length > 0 ? 1.5 : 0 };
  const prompts = prose.filter(isPrompt);
  const messages = prompts.concat(
    prose.filter((id) => !isPrompt(id)),
    tools,
  );
  return { messages, closeness: prompts.length > 0 ? 5 : 4 };
}

function termScore({ inName, prose, tools }: TermMatches): number {
  const nameScore = inName === 'id' ? WEIGHTS.id : inName ? 8 : 0;
  return nameScore + Math.min(2, Math.log1p(prose.length) * 0.6 + Math.log1p(tools.length) * 0.15);
}

function bySession(ids: number[], files: Map<number, CachedFile>): Map<KnownSession, number[]> {
  const lists = new Map<KnownSession, number[]>();
  forEachSessionFile(ids, files, (session, start, end) => {
    for (const id of ids.slice(start, end)) addTo(lists, session, id);
  });
  return lists;
}

/** The sessions that have every term somewhere, with where they have each. */
function matchTerms({ sessions, files, terms, postings, nameCounts }: Question): Map<KnownSession, TermMatches[]> {
  const remaining = new Map<KnownSession, TermMatches[]>();
  for (const session of sessions) remaining.set(session, []);
  for (const [index, term] of terms.entries()) {
    const matches = new Map<KnownSession, TermMatches>();
    const matchesOf = (session: KnownSession, inName?: Hit['name']): TermMatches | undefined => {
      const known = matches.get(session);
      if (known || !remaining.has(session)) return known;
      const found = { inName, prose: [], written: [], tools: [] };
      matches.set(session, found);
      return found;
    };
    const hasId = idMatcher(term);
    for (const session of remaining.keys()) {
      if (hasId(session)) matchesOf(session, 'id');
      else if (session.foldedTitle.includes(term) && nameCounts(session, 'title')) matchesOf(session, 'title');
      else if (session.foldedTag.includes(term) && nameCounts(session, 'tag')) matchesOf(session, 'tag');
    }
    for (const kind of ['prose', 'written', 'tools'] as const)
      distribute(postings[index]?.[kind] ?? [], files, (session) => matchesOf(session)?.[kind]);
    remaining.forEach((ofEarlierTerms, session) => {
      const found = matches.get(session);
      if (found) ofEarlierTerms.push(found);
      else remaining.delete(session);
    });
  }
  return remaining;
}

/**
 * The sessions that match, the best first. Words as typed beat words together, which beat words apart. Within each,
 * a title counts most, then what the user typed, then Claude's prose, then tools.
 */
export function rank(question: Question): Candidate[] {
  const { sessions, files, phrase, phrasePostings, touches } = question;
  const exactProse = bySession(phrasePostings?.prose ?? [], files);
  const exactTools = bySession(phrasePostings?.tools ?? [], files);
  const newest = sessions.reduce((latest, { view }) => Math.max(latest, view.lastActivity), 0);
  const candidates: Candidate[] = [];
  matchTerms(question).forEach((terms, session) => {
    const inEvery = (kind: 'prose' | 'tools'): number[] => intersection(terms.map((term) => term[kind]));
    const together = byKind(inEvery('prose'), inEvery('tools'));
    const exact = byKind(exactProse.get(session) ?? [], exactTools.get(session) ?? []);
    const isExactTitle = phrase !== null && terms[0]?.inName === 'title' && session.foldedTitle.includes(phrase);
    const touch = touches?.get(session);
    const score =
      (touch?.use === 'changed' ? WEIGHTS.changedFile : 0) +
      (exact.messages.length > 0 || isExactTitle ? WEIGHTS.exactWords + exact.closeness : together.closeness) +
      terms.reduce((sum, term) => sum + termScore(term) / terms.length, 0) +
      1 / (1 + (newest - session.view.lastActivity) / MONTH_MS);
    candidates.push({ session, terms, together: together.messages, exact: exact.messages, touch, score });
  });
  return candidates.sort((a, b) => b.score - a.score);
}
