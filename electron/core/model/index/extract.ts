import { isObject, type JsonObject, textOf, timeOf } from '../../../../shared/json';
import { stampOf } from '../../base/files/read';
import { type Block, blocksOf, isToolText } from '../../formats/transcripts/blocks';
import { type Bookmark, bookmarkAt, onlyGrewSince } from '../../formats/transcripts/bookmark';
import { isAgentFile } from '../../formats/transcripts/files';
import { hashId } from '../../formats/transcripts/hash';
import { type Line, skimLines } from '../../formats/transcripts/lines';
import { ResumeGraph } from '../../formats/transcripts/resume/graph';
import { predictResume } from '../../formats/transcripts/resume/predict';
import type { TranscriptSource } from '../../formats/transcripts/source';
import { addToSummary, type Summary } from '../../formats/transcripts/summary';
import { tokensIn } from '../../formats/transcripts/tokens';
import { isStoredPath } from '../../formats/vault/stored-source';
import { withFileSource } from '../sources';
import { indexedProse, indexedToolText } from './message-text';
import { touchKey, touchOf } from './touches';

/** Opening a file costs about as much as a few kilobytes in it. */
const FILE_COST_BYTES = 8192;
/** The graph of a larger file would take too much memory beside the index's own, so its verdict is reached later. */
const MAX_GRAPHED_BYTES = 256 << 20;

/** How far a file has been indexed. */
export interface FileProgress {
  bookmark: Bookmark;
  summary: Summary;
  /** The file is part-way through one reading from its start, which will end in a verdict. */
  isFirstReading?: boolean;
}

export interface ExtractJob {
  path: string;
  /** The transcript in whose folder its side files are. */
  top: string;
  from: FileProgress | null;
}

// These rows are tuples to keep them cheap, since hundreds of thousands of them cross between threads.
type MessageRow = [offset: number, uuid: number | null, time: number, isPrompt: boolean, prose: string, tools: string];
/** `message` is an index into the extract's messages. */
type TouchRow = [call: number, message: number, path: string, isChange: boolean];
type UsageRow = [time: number | null, model: string | null, ...tokens: number[]];

/** What the cache takes from a stretch of one file. */
export interface Extract extends FileProgress {
  /** The bookmark that it continues, or null when it starts the file anew. */
  continues: Bookmark | null;
  /** Null until the end of the file is reached. */
  stamp: string | null;
  messages: MessageRow[];
  touches: TouchRow[];
  /** The calls that failed or were refused, and so touched nothing. */
  failedCalls: number[];
  /** How much was read from side files. */
  spilledBytes: number;
  /** By message id: one API message is a line per block, and only the last has its final count. */
  usage: Map<number, UsageRow>;
  titleLinks: [leaf: number, title: string][];
}

function addTouches(extract: Extract, blocks: Block[]): void {
  for (const block of blocks) {
    if (!block.toolUseId) continue;
    const touch = touchOf(block);
    if (touch)
      extract.touches.push([hashId(block.toolUseId), extract.messages.length, touchKey(touch.path), touch.isChange]);
    if (block.isError) extract.failedCalls.push(hashId(block.toolUseId));
  }
}

function addMessage(extract: Extract, top: string, { entry, offset }: Line, blocks: Block[]): void {
  const uuid = textOf(entry?.uuid);
  const time = timeOf(entry?.timestamp) ?? extract.summary.lastActivity ?? 0;
  const isPrompt = entry?.isSidechain !== true && blocks.some(({ kind }) => kind === 'prompt');
  const prose = indexedProse(blocks.filter((block) => !isToolText(block)));
  const tools = indexedToolText(blocks.filter(isToolText), top);
  extract.spilledBytes += tools.spilledBytes;
  addTouches(extract, blocks);
  extract.messages.push([offset, uuid ? hashId(uuid) : null, time, isPrompt, prose, tools.text]);
}

function addUsage({ usage: rows }: Extract, { message, uuid, timestamp }: JsonObject, fallbackId: string): void {
  if (!isObject(message)) return;
  const tokens = tokensIn(message);
  if (tokens)
    rows.set(hashId(textOf(message.id) ?? textOf(uuid) ?? fallbackId), [
      timeOf(timestamp),
      textOf(message.model),
      tokens.input,
      tokens.output,
      tokens.cacheRead,
      tokens.cacheWrite,
      tokens.hourCacheWrite,
    ]);
}

function addLine(extract: Extract, source: TranscriptSource, top: string, line: Line, graph: ResumeGraph | null): void {
  const blocks = blocksOf(line);
  graph?.add(source, line, blocks);
  addToSummary(extract.summary, line, blocks);
  const { entry } = line;
  if (!entry) return;
  if (blocks.length > 0) addMessage(extract, top, line, blocks);
  if (entry.type === 'assistant') addUsage(extract, entry, `${source.key}:${line.offset}`);
  if (entry.type === 'summary' && textOf(entry.leafUuid) && textOf(entry.summary)) {
    extract.titleLinks.push([hashId(String(entry.leafUuid)), String(entry.summary).slice(0, 500)]);
  }
}

/** The graph of the file that the last batch ended in, kept until the next batch goes on with it. */
let unfinished: { path: string; graph: ResumeGraph } | undefined;

/** Null for what is never resumed, and after an append or for a huge file, whose verdict is left to whoever asks. */
async function graphFor(
  source: TranscriptSource,
  path: string,
  resumed: FileProgress | null,
): Promise<ResumeGraph | null> {
  if (isAgentFile(path) || isStoredPath(path) || (resumed && !resumed.isFirstReading)) return null;
  if (source.size > MAX_GRAPHED_BYTES) return null;
  if (!resumed) return new ResumeGraph();
  const { offset } = resumed.bookmark;
  const kept = unfinished?.path === path && unfinished.graph.size === offset ? unfinished.graph : undefined;
  unfinished = undefined;
  // The first batch is read on another thread, so its few megabytes are read again here.
  return kept ?? new ResumeGraph().read(source, offset);
}

function extractFile({ path, top, from }: ExtractJob, maxBytes: number): Promise<Extract> {
  return withFileSource(path, async (source) => {
    const resumed = from && onlyGrewSince(source, from.bookmark) ? from : null;
    const start = resumed?.bookmark.offset ?? 0;
    const extract: Extract = {
      continues: resumed?.bookmark ?? null,
      bookmark: bookmarkAt(source, 0),
      summary: { ...resumed?.summary, verdict: undefined },
      stamp: stampOf(source.stats),
      messages: [],
      touches: [],
      failedCalls: [],
      spilledBytes: 0,
      usage: new Map(),
      titleLinks: [],
    };
    let end = start;
    const graph = await graphFor(source, path, resumed);
    for (const line of skimLines(source, start)) {
      addLine(extract, source, top, line, graph);
      end = line.end;
      if (end - start + extract.spilledBytes >= maxBytes && end !== source.size) {
        extract.stamp = null;
        break;
      }
    }
    if (graph && extract.stamp) extract.summary.verdict = predictResume(graph).verdict;
    else if (graph) {
      extract.isFirstReading = true;
      unfinished = { path, graph };
    }
    return Object.assign(extract, { bookmark: bookmarkAt(source, end) });
  });
}

/** Takes the jobs in order until about `maxBytes` are read. Null is a file that cannot be read, which the list names. */
export async function extractBatch({
  jobs,
  maxBytes,
}: {
  jobs: ExtractJob[];
  maxBytes: number;
}): Promise<(Extract | null)[]> {
  const extracts: (Extract | null)[] = [];
  let bytesLeft = maxBytes;
  for (const job of jobs) {
    if (bytesLeft <= 0) break;
    const extract = await extractFile(job, bytesLeft).catch(() => null);
    const bytesRead = extract ? extract.bookmark.offset - (extract.continues?.offset ?? 0) : 0;
    bytesLeft -= FILE_COST_BYTES + bytesRead + (extract?.spilledBytes ?? 0);
    extracts.push(extract);
  }
  return extracts;
}
