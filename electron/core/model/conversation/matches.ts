import { stripAnsi } from '../../../../shared/ansi';
import type { MatchSpot } from '../../../../shared/conversation';
import { isShownPlain } from '../../../../shared/markdown';
import { shownText } from '../../../../shared/shown-text';
import { SLICE_LENGTH } from '../../../../shared/slices';
import { type Block, searchableText } from '../../formats/transcripts/blocks';
import { openFileSource } from '../sources';
import { spilledFileOf } from './spilled';

// The index, the search and Find all take a block's text from here, so that they agree on what it says.

/** Only this much of a tool's side file is searched. */
const MAX_SPILLED_BYTES = 2 << 20;

/** Slices overlap by more than the longest query takes in UTF-8, so every match is whole in one of them. */
const OVERLAP = 4000;

export const isMarkdown = ({ kind }: Block): boolean => kind === 'reply' || kind === 'thinking' || kind === 'summary';

/** Null when the block has no side file that can be read. */
export function spilledBytesOf(block: Block, transcripts: string[]): Buffer | null {
  try {
    const file = block.kind === 'tool_result' && spilledFileOf(block, transcripts);
    if (!file) return null;
    const source = openFileSource(file);
    try {
      return source.read(0, Math.min(source.size, MAX_SPILLED_BYTES));
    } finally {
      source.close();
    }
  } catch {
    // The start of the output is in the transcript too, and is searched in its place.
    return null;
  }
}

/** As much of a block as the reader shows at once. */
export interface Slice extends Omit<MatchSpot, 'nth'> {
  text: string;
  /** The end of `text`, with which the next slice starts. */
  overlap: string;
}

function* slicesIn(content: string | Buffer): Generator<Slice> {
  const isSpilled = typeof content !== 'string';
  const read = (start: number, end: number): string =>
    stripAnsi(isSpilled ? content.toString('utf8', start, end) : content.slice(start, end));
  for (let start = 0; ; ) {
    const end = start + SLICE_LENGTH;
    let next = end - OVERLAP;
    // A slice must not start inside a character.
    while (isSpilled && next < end && ((content[next] ?? 0) & 0xc0) === 0x80) next++;
    const isLast = end >= content.length;
    yield { isSpilled, start, text: read(start, end), overlap: isLast ? '' : read(next, end) };
    if (isLast) return;
    start = next;
  }
}

export function slicesOf(block: Block, transcripts: string[]): Iterable<Slice> {
  if (block.kind === 'tool_call' || block.kind === 'damage')
    return [{ isSpilled: false, start: 0, text: searchableText(block), overlap: '' }];
  return slicesIn(spilledBytesOf(block, transcripts) ?? block.text);
}

export type Reading = (text: string) => string;

/** A result does not name its tool, so these are the sign that it may be a report and not a terminal's output. */
const PROSE_MARKS = /\*\*|`|\]\(http/;

const asWritten: Reading = (text) => text;

/** The ways to read a block's text, the likeliest first. Some tools' text, such as a plan, is drawn as Markdown too. */
export function* readingsOf(block: Block): Generator<Reading> {
  if (isMarkdown(block)) yield shownText;
  yield asWritten;
  // This scans the whole text, and a search has usually found its match by now.
  const mayBeDrawn =
    block.toolName === 'ExitPlanMode' ||
    (block.kind === 'tool_result' && PROSE_MARKS.test(block.text) && !isShownPlain(block.text));
  if (mayBeDrawn) yield shownText;
}
