import { unique } from '../../../../shared/collections';
import { findTerms } from '../../../../shared/fold';
import type { Hit } from '../../../../shared/search';
import { wordsOf } from '../../model/index/words';
import type { HitReader } from './hit-reader';
import type { Question } from './question';
import type { Candidate } from './rank';

/** A hit in the session's title, tag or id rather than in a message. */
function nameHit({ session: { view }, terms: found }: Candidate, { terms }: Question): Hit {
  const text = view.title ?? '';
  const marks = findTerms(text, terms);
  const isById = found.some(({ inName }) => inName === 'id');
  const isByTag = marks.length === 0 && found.some(({ inName }) => inName === 'tag');
  const name = isById ? 'id' : isByTag ? 'tag' : 'title';
  return { session: view.id, at: null, time: null, snippet: { text, marks }, name };
}

/** The indexes of the terms that the index cannot vouch for, because it ignores their punctuation or their order. */
export function unverifiedTerms({ terms }: Candidate, { postings }: Question): number[] {
  const indexes: number[] = [];
  terms.forEach(({ inName, prose, tools }, index) => {
    const isSure = inName || prose.length > 0 || (tools.length > 0 && !postings[index]?.toolsNeedCheck);
    if (!isSure) indexes.push(index);
  });
  return indexes;
}

function firstOf(messages: number[], hitIn: (message: number) => Hit | null): Hit | null {
  for (const message of messages) {
    const hit = hitIn(message);
    if (hit) return hit;
  }
  return null;
}

/** The messages that a session matches in: those with every word if there are any, and else those with some. */
export function messagesOf({ terms, exact, together, touch }: Candidate): number[] {
  if (terms.length === 0) return touch?.messages ?? [];
  const best = [...exact, ...together, ...terms.flatMap(({ written }) => written)];
  return unique(best.length > 0 ? best : terms.flatMap(({ prose, tools }) => [...prose, ...tools]));
}

/** A common word is in thousands of a session's messages, which need not be listed to know that there are two. */
const hasSeveralMessages = (candidate: Candidate): boolean =>
  candidate.together.length > 2 || messagesOf(candidate).length > 1;

export function hitInMessage(reader: HitReader, candidate: Candidate, question: Question, message: number): Hit | null {
  const { session, exact } = candidate;
  const { terms, asTyped, ending, postings } = question;
  if (terms.length === 0) return reader.callIn(session, message, ending ?? '');
  const hit =
    (asTyped && exact.includes(message) ? reader.hitIn(session, message, asTyped.wanted, asTyped.marked) : null) ??
    reader.hitIn(session, message, terms, terms);
  if (hit || !candidate.terms.some(({ tools }) => tools.includes(message))) return hit;
  // In tool text a phrase matches as words in a row, whatever lies between them.
  const words = terms.filter((_, index) => !postings[index]?.toolsNeedCheck).flatMap(wordsOf);
  return reader.hitIn(session, message, words, words);
}

/** Null when reading shows that the session does not match after all. */
export function bestHit(reader: HitReader | null, candidate: Candidate, question: Question): Hit | null {
  const { session, terms: found, exact, together, touch } = candidate;
  const { terms } = question;
  const isNamed = terms.length > 0 ? found.every(({ inName }) => inName === 'id') : !touch;
  if (!reader || isNamed) return { ...nameHit(candidate, question), file: touch?.use };
  const proofs = unverifiedTerms(candidate, question).map((index) => {
    const { written = [], tools = [] } = found[index] ?? {};
    const wanted = terms.slice(index, index + 1);
    return firstOf([...written, ...tools], (message) => reader.hitIn(session, message, wanted, terms));
  });
  if (proofs.includes(null)) return null;
  const hitIn = (message: number): Hit | null => hitInMessage(reader, candidate, question, message);
  const others = terms.length > 0 ? found.flatMap(({ prose, tools }) => prose[0] ?? tools[0] ?? []) : touch?.messages;
  const hit =
    firstOf(exact.slice(0, 2), hitIn) ??
    proofs[0] ??
    firstOf([...together.slice(0, 2), ...(others ?? [])], hitIn) ??
    (found.some(({ inName }) => inName) ? nameHit(candidate, question) : null);
  // The index vouches for this match, so the session is given without its text.
  if (!hit && reader.outOfReach.has(session))
    return { ...nameHit(candidate, question), name: undefined, file: touch?.use };
  return hit && Object.assign(hit, { file: touch?.use, hasMore: hasSeveralMessages(candidate) });
}
