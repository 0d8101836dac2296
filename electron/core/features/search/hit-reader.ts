import { isVaultShut, toProblem } from '../../../../shared/errors';
import { firstMatch, plainPatternOf } from '../../../../shared/fold';
import { timeOf } from '../../../../shared/json';
import type { Hit, Snippet } from '../../../../shared/search';
import { type Block, blocksOf } from '../../formats/transcripts/blocks';
import { agentIdOf } from '../../formats/transcripts/files';
import { type Line, rawLines, shortenedAfter, skimLine } from '../../formats/transcripts/lines';
import type { FileSource } from '../../formats/transcripts/source';
import { isMarkdown, readingsOf, slicesOf } from '../../model/conversation/matches';
import { inlineAgentId } from '../../model/conversation/thread';
import { type Database, IDS_PER_FILE, type Statement } from '../../model/index/database';
import type { CachedFile, KnownSession } from '../../model/index/lookup';
import { touchKey, touchOf } from '../../model/index/touches';
import { openFileSource } from '../../model/sources';
import { paragraphsAroundMatch, snippetAt } from './snippet';

type Match = { snippet: Snippet } & Pick<NonNullable<Hit['at']>, 'spot'>;

function matchIn(block: Block, transcripts: string[], wanted: string[], marked: string[]): Match | null {
  // The note that stands for a side file is indexed too, and is looked at last.
  const slices = function* (): ReturnType<typeof slicesOf> {
    yield* slicesOf(block, transcripts);
    if (block.text.startsWith('<persisted-output>')) yield* slicesOf(block, []);
  };
  for (const read of readingsOf(block)) {
    for (const { isSpilled, start, text } of slices()) {
      const near = isMarkdown(block) ? paragraphsAroundMatch(text, wanted) : text;
      for (const part of near.length < text.length ? [near, text] : [text]) {
        const shown = read(part);
        const at = firstMatch(shown, wanted);
        if (at !== undefined) return { snippet: snippetAt(shown, at, marked), spot: { isSpilled, start, nth: 0 } };
      }
    }
  }
  return null;
}

/** Room for a snippet, also where every character is written as an escape. */
const BYTES_AFTER_MATCH = 2400;

/** Where a message starts, and where the one after it does. */
interface Place {
  offset: number;
  next: number | null;
}

/** A message's line. A shorter form of it comes first, since a tool's output can go on long after its match. */
function* formsOfLine(source: FileSource, { offset, next }: Place, wanted: string[]): Generator<Line> {
  // The next message can be in another file, and its offset then says nothing.
  const [raw] = rawLines(source, offset, source.size, next !== null && next > offset ? next - offset : undefined);
  if (!raw) return;
  const shortened = wanted.length > 0 && shortenedAfter(raw, plainPatternOf(wanted), BYTES_AFTER_MATCH);
  if (shortened) yield skimLine(source, shortened);
  yield skimLine(source, raw);
}

/** Reads matches back from the transcripts, which the cache holds no copy of. */
export class HitReader {
  /** The sessions whose matches could not be read because the backup folder is away or locked. */
  readonly outOfReach = new Set<KnownSession>();
  private readonly placeOf: Statement;

  constructor(
    database: Database,
    private readonly files: Map<number, CachedFile>,
  ) {
    this.placeOf = database.prepare(`
      SELECT offset, (SELECT offset FROM messages WHERE id > $id ORDER BY id LIMIT 1) AS next FROM messages WHERE id = $id`);
  }

  /** Null when the message does not hold any of `wanted`, or is no longer there. */
  hitIn(session: KnownSession, message: number, wanted: string[], marked: string[]): Hit | null {
    return this.read(session, message, wanted, (block) => matchIn(block, session.files.transcripts, wanted, marked));
  }

  /** The message's call on the file whose path has this ending. */
  callIn(session: KnownSession, message: number, ending: string): Hit | null {
    return this.read(session, message, [], (block) => {
      const path = touchOf(block)?.path;
      if (!path || !touchKey(path).endsWith(ending)) return null;
      return { snippet: snippetAt(path, Math.max(0, path.length - ending.length), [ending]) };
    });
  }

  private read(
    session: KnownSession,
    message: number,
    wanted: string[],
    match: (block: Block) => Match | null,
  ): Hit | null {
    const path = this.files.get(Math.floor(message / IDS_PER_FILE))?.path ?? '';
    const place: Place | undefined = this.placeOf.get({ $id: BigInt(message) });
    let source: FileSource | undefined;
    try {
      source = openFileSource(path);
      for (const line of place ? formsOfLine(source, place, wanted) : []) {
        for (const [index, block] of blocksOf(line).entries()) {
          const found = match(block);
          if (!found) continue;
          const part = session.files.transcripts.indexOf(path);
          const inline = line.entry?.isSidechain === true ? inlineAgentId(part, line.offset) : undefined;
          const agent = part < 0 ? agentIdOf(path) : inline;
          const at = { part: agent ? 0 : part, offset: line.offset, index, kind: block.kind, agent, spot: found.spot };
          return { session: session.view.id, snippet: found.snippet, at, time: timeOf(line.entry?.timestamp) };
        }
      }
      return null;
    } catch (error) {
      if (isVaultShut(toProblem(error))) this.outOfReach.add(session);
      return null; // Otherwise it has vanished since it was indexed.
    } finally {
      source?.close();
    }
  }
}
