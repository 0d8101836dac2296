import { isAscii } from 'node:buffer';
import { type JsonObject, parseObject } from '../../../../shared/json';
import type { TranscriptSource } from './source';

export const MAX_LINE_BYTES = 32 << 20;
const NEWLINE = 10;
const FIRST_CHUNK_BYTES = 8 << 10;
const MAX_CHUNK_BYTES = 1 << 20;

export type Damage = 'torn' | 'zeros' | 'too_long';

export interface RawLine {
  offset: number;
  /** Where the next line starts. */
  end: number;
  /** Null for a line over the limit. */
  bytes: Buffer | null;
  hasNewline: boolean;
}

export interface Line {
  offset: number;
  end: number;
  /** Null for a blank or unreadable line. */
  entry: JsonObject | null;
  /** Can be set beside an entry that was rescued from it. */
  damage: Damage | null;
  /** A last line that is still being written, or was cut short: a reader stops before it. */
  isUnfinished: boolean;
}

const isUtf16 = ({ encoding }: TranscriptSource): boolean => encoding !== 'utf-8';

/** The index just after a newline, or -1. In UTF-16 the byte 10 is also half of other characters. */
function afterNewline(source: TranscriptSource, chunk: Buffer, from: number, step: 1 | -1): number {
  const find = (at: number): number => {
    if (step === 1) return chunk.indexOf(NEWLINE, at);
    // `lastIndexOf` would count a negative position from the end.
    return at < 0 ? -1 : chunk.lastIndexOf(NEWLINE, at);
  };
  let at = find(from);
  if (!isUtf16(source)) return at < 0 ? -1 : at + 1;
  // A real newline has the 10 in the low byte of its pair, and a zero in the other.
  const low = source.encoding === 'utf-16le' ? 0 : 1;
  while (at >= 0 && (at % 2 !== low || chunk[at ^ 1] !== 0)) at = find(at + step);
  return at < 0 ? -1 : at + 2 - low;
}

/** Lines from `start` up to `stop`, in bounded memory. Reads grow from small, so a glance at one line stays cheap. */
export function* rawLines(
  source: TranscriptSource,
  start = 0,
  stop = source.size,
  firstRead = FIRST_CHUNK_BYTES,
): Generator<RawLine> {
  let offset = start;
  let position = start;
  // A line that spans chunks is read again whole, rather than kept in pieces.
  const lineUpTo = (end: number, chunk: Buffer | null, hasNewline: boolean): RawLine => {
    const inChunk = chunk && offset >= position ? chunk.subarray(offset - position, end - position) : null;
    return {
      offset,
      end,
      hasNewline,
      bytes: inChunk ?? (end - offset > MAX_LINE_BYTES ? null : source.read(offset, end - offset)),
    };
  };
  for (
    let wanted = Math.min(firstRead, MAX_CHUNK_BYTES);
    position < stop;
    wanted = Math.min(wanted * 4, MAX_CHUNK_BYTES)
  ) {
    const chunk = source.read(position, Math.min(wanted, stop - position));
    if (chunk.length === 0) break;
    for (let at = afterNewline(source, chunk, 0, 1); at >= 0; at = afterNewline(source, chunk, at, 1)) {
      yield lineUpTo(position + at, chunk, true);
      offset = position + at;
    }
    position += chunk.length;
  }
  if (offset < position) yield lineUpTo(position, null, false);
}

/** The start of the line that holds `position`. */
export function lineStartAt(source: TranscriptSource, position: number): number {
  let end = isUtf16(source) ? position - (position % 2) : position;
  for (let wanted = FIRST_CHUNK_BYTES; end > 0; wanted = Math.min(wanted * 4, MAX_CHUNK_BYTES)) {
    const start = Math.max(0, end - wanted);
    const chunk = source.read(start, end - start);
    const at = afterNewline(source, chunk, chunk.length - 1, -1);
    if (at >= 0) return start + at;
    end = start;
  }
  return 0;
}

export function textOfLine(source: TranscriptSource, bytes: Buffer): string {
  if (isUtf16(source)) return new TextDecoder(source.encoding).decode(bytes);
  // This is the hottest line of indexing, and for ASCII, Latin-1 gives the same text faster.
  return bytes.toString(isAscii(bytes) ? 'latin1' : 'utf8');
}

/** Looks for a whole entry in a damaged line. One can follow zeros, or a torn entry that never got its newline. */
function rescue(text: string): Pick<Line, 'entry' | 'damage'> {
  const trimmed = text.trim();
  const clean = trimmed === '' ? null : parseObject(trimmed);
  if (clean || trimmed === '') return { entry: clean, damage: null };
  const pieces = trimmed.split(/\0+/).filter((piece) => piece.trim() !== '');
  const last = pieces.at(-1) ?? '';
  const restart = Math.max(last.lastIndexOf('{"parentUuid"'), 0);
  const entry = parseObject(last) ?? parseObject(last.slice(restart)) ?? parseObject(pieces[0] ?? '');
  return { entry: entry?.type === undefined ? null : entry, damage: trimmed.includes('\0') ? 'zeros' : 'torn' };
}

export function parseLine(source: TranscriptSource, { offset, end, bytes, hasNewline }: RawLine): Line {
  if (!bytes) return { offset, end, entry: null, damage: 'too_long', isUnfinished: false };
  const text = textOfLine(source, bytes);
  const whole = parseObject(text);
  if (whole) return { offset, end, entry: whole, damage: null, isUnfinished: false };
  const { entry, damage } = rescue(text);
  return { offset, end, entry, damage, isUnfinished: !hasNewline && !entry && damage === 'torn' };
}

/** Every finished line. */
export function* readLines(source: TranscriptSource, start = 0, stop = source.size): Generator<Line> {
  for (const raw of rawLines(source, start, stop)) {
    const line = parseLine(source, raw);
    if (!line.isUnfinished) yield line;
  }
}

const DETAILS_KEY = Buffer.from(',"toolUseResult":');
const NEXT_ENTRY = Buffer.from('{"parentUuid"');
const WORTH_SKIMMING_BYTES = 2048;

/** A damaged line has no closing brace, runs into the next entry, or holds zeros. */
const looksWhole = (end: Buffer): boolean =>
  end.subarray(-3).includes('}') && !end.includes(NEXT_ENTRY) && !end.includes(0);

/**
 * Parses a line up to its `toolUseResult`, a second copy of the tool's output that is a third of all bytes.
 * Inside a string those quotes would be escaped, and inside a nested object the cut would not parse.
 */
export function skimLine(source: TranscriptSource, raw: RawLine): Line {
  const { bytes, offset, end } = raw;
  const cut = bytes && raw.hasNewline && bytes.length > WORTH_SKIMMING_BYTES ? bytes.indexOf(DETAILS_KEY) : -1;
  const isWhole = bytes && cut > 0 && looksWhole(bytes.subarray(cut));
  const entry = isWhole ? parseObject(`${textOfLine(source, bytes.subarray(0, cut))}}`) : null;
  const hasAllWeNeed = entry && ['type', 'message', 'uuid', 'timestamp', 'isSidechain'].every((key) => key in entry);
  return hasAllWeNeed ? { offset, end, entry, damage: null, isUnfinished: false } : parseLine(source, raw);
}

const WORTH_SHORTENING_BYTES = 4096;

/** Where the JSON string that `from` is in ends, or -1. */
function endOfString(text: string, from: number): number {
  for (let quote = text.indexOf('"', from); quote >= 0; quote = text.indexOf('"', quote + 1)) {
    let start = quote;
    while (text[start - 1] === '\\') start--;
    if ((quote - start) % 2 === 0) return quote;
  }
  return -1;
}

/**
 * A long line in which the string that first matches `pattern` ends about `margin` bytes after that match. All before
 * it stays in place. Null when there is nothing to leave out.
 */
export function shortenedAfter(raw: RawLine, pattern: RegExp, margin: number): RawLine | null {
  const { bytes } = raw;
  if (!bytes || bytes.length < WORTH_SHORTENING_BYTES) return null;
  // Each byte is one character here, which makes this a tenth of the cost of decoding.
  const text = bytes.toString('latin1');
  const match = pattern.exec(text);
  if (!match) return null;
  const end = endOfString(text, match.index);
  // A space is in the middle of no escape and of no character.
  const cut = text.indexOf(' ', match.index + match[0].length + margin);
  return cut >= 0 && cut < end ? { ...raw, bytes: Buffer.concat([bytes.subarray(0, cut), bytes.subarray(end)]) } : null;
}

/** Like `readLines` but faster, for passes that do not need the tools' structured results. */
export function* skimLines(source: TranscriptSource, start = 0): Generator<Line> {
  for (const raw of rawLines(source, start)) {
    const line = skimLine(source, raw);
    if (!line.isUnfinished) yield line;
  }
}
