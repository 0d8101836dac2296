import { phraseOf, termsOf } from '../../../../shared/fold';
import type { Filters } from '../../../../shared/search';
import type { Database } from '../../model/index/database';
import type { CachedFile, KnownSession } from '../../model/index/lookup';
import { type Postings, PostingsReader } from './postings';
import { isNameInPeriod, periodOf, sessionsWithin, type Touch, touchesOf, wantedEnding } from './scope';

/** A query with its filters, and what the index has for them. */
export interface Question {
  terms: string[];
  /** In the order of the terms. */
  postings: Postings[];
  /** The words as they were typed, when there are several. */
  phrase: string | null;
  phrasePostings: Postings | null;
  /** What a hit of the phrase must have, and what is marked in it. */
  asTyped: { wanted: string[]; marked: string[] } | null;
  /** The end of the path of the file that is asked for. */
  ending: string | null;
  touches: Map<KnownSession, Touch> | null;
  /** Those that pass the filters. */
  sessions: KnownSession[];
  files: Map<number, CachedFile>;
  nameCounts(session: KnownSession, name: 'title' | 'tag'): boolean;
}

/** `proseIsEnough` is asked about a lone term, and can spare looking for it in tool text. */
export function lookUp(
  database: Database | null,
  { sessions: known, files }: Pick<Question, 'sessions' | 'files'>,
  { query, filters }: { query: string; filters: Filters },
  proseIsEnough: (ids: number[], sessions: KnownSession[]) => boolean = () => false,
): Question {
  const terms = termsOf(query);
  const period = periodOf(filters);
  const { file } = filters;
  const touches = file === undefined ? null : database ? touchesOf(database, files, file, period) : new Map();
  const sessions = sessionsWithin(touches ? known.filter((session) => touches.has(session)) : known, filters);
  const reader = database && new PostingsReader(database, period);
  const isEnough = (ids: number[]): boolean => terms.length === 1 && proseIsEnough(ids, sessions);
  const postings = reader ? terms.map((term) => reader.of(term, isEnough)) : [];
  const phrase = terms.length > 1 ? phraseOf(query) : null;
  return {
    terms,
    postings,
    phrase,
    phrasePostings: phrase && reader ? reader.ofTypedWords(phrase, postings) : null,
    asTyped: phrase ? { wanted: [phrase], marked: [phrase, ...terms] } : null,
    ending: file === undefined ? null : wantedEnding(file),
    touches,
    sessions,
    files,
    nameCounts: (session, name) => !period || isNameInPeriod(database, session, name, period),
  };
}
