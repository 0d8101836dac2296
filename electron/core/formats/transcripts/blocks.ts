import { stripAnsi } from '../../../../shared/ansi';
import type { BlockKind, ToolEnding } from '../../../../shared/conversation';
import { isObject, type JsonObject, textOf } from '../../../../shared/json';
import { withShallowFields } from '../../../../shared/nesting';
import type { Damage, Line } from './lines';
import { endingOf } from './tool-ending';
import { classifyUserText } from './typed-text';

/** One readable piece of a line, whole. The reader, the index and the exports all start from these. */
export interface Block {
  kind: BlockKind;
  text: string;
  midTurn?: boolean;
  toolUseId?: string;
  toolName?: string;
  input?: JsonObject;
  isError?: boolean;
  /** Set whenever `isError` is. */
  ending?: ToolEnding;
  /** The tool's own structured result. */
  details?: JsonObject;
  images?: { mediaType: string; base64: string }[];
}

const RASTER = /^image\/(png|jpeg|gif|webp)$/;
const SHOWN_SYSTEM_LINES = ['model_fallback', 'away_summary', 'informational'];

const DAMAGE_WORDS: Record<Damage, string> = {
  torn: 'A damaged line was skipped here: it is cut short or is not JSON.',
  zeros: 'The file holds a run of zeros here, as after a power cut. Whatever was written there is lost.',
  too_long: 'A line over 32 MB was skipped here.',
};

function partsOf(content: unknown): JsonObject[] {
  if (typeof content === 'string') return [{ type: 'text', text: content }];
  return Array.isArray(content) ? content.filter(isObject) : [];
}

/** Only inline raster data: a URL would be fetched, and an SVG can hold script. */
function imagesOf(parts: JsonObject[]): NonNullable<Block['images']> {
  return parts.flatMap(({ type, source }) =>
    type === 'image' &&
    isObject(source) &&
    RASTER.test(textOf(source.media_type) ?? '') &&
    typeof source.data === 'string'
      ? { mediaType: String(source.media_type), base64: source.data }
      : [],
  );
}

export const dataUrlsOf = ({ images = [] }: Block): string[] =>
  images.map(({ mediaType, base64 }) => `data:${mediaType};base64,${base64.replace(/[^\w+/=]/g, '')}`);

function resultBlock(part: JsonObject, entry: JsonObject): Block {
  const details = entry.toolUseResult;
  const parts = partsOf(part.content);
  const text = parts
    .map((one) => textOf(one.text) ?? textOf(one.tool_name) ?? textOf(one.url))
    .filter(Boolean)
    .join('\n');
  return {
    kind: 'tool_result',
    text,
    toolUseId: textOf(part.tool_use_id) ?? undefined,
    isError: part.is_error === true,
    ending: part.is_error === true ? endingOf(text, entry) : undefined,
    details: isObject(details) ? details : undefined,
    images: imagesOf(parts),
  };
}

function userBlock(part: JsonObject, entry: JsonObject): Block | null {
  if (part.type === 'tool_result') return resultBlock(part, entry);
  if (entry.isMeta === true) return null;
  if (part.type === 'image') return { kind: 'image', text: '', images: imagesOf([part]) };
  if (part.type === 'document')
    return { kind: 'notice', text: `Attached a document. ${textOf(part.title) ?? ''}`.trim() };
  const text = textOf(part.text);
  if (!text) return null;
  return entry.isCompactSummary === true ? { kind: 'summary', text } : classifyUserText(text);
}

function assistantBlock(part: JsonObject, entry: JsonObject): Block | null {
  const type = textOf(part.type) ?? '';
  if (type.endsWith('thinking')) return { kind: 'thinking', text: textOf(part.thinking) ?? '' };
  if (type.endsWith('tool_result')) return resultBlock(part, {});
  if (type.endsWith('tool_use')) {
    const input = isObject(part.input) ? withShallowFields(part.input) : {};
    return {
      kind: 'tool_call',
      text: '',
      toolUseId: textOf(part.id) ?? undefined,
      toolName: textOf(part.name) ?? 'Tool',
      input,
    };
  }
  const text = textOf(part.text)?.trim();
  return text ? { kind: entry.isApiErrorMessage === true ? 'api_error' : 'reply', text } : null;
}

function systemBlock({ subtype, content, level, isMeta }: JsonObject): Block | null {
  if (subtype === 'compact_boundary') return { kind: 'compaction', text: 'Conversation compacted' };
  if (subtype === 'api_error')
    return {
      kind: 'api_error',
      text: textOf(content) ?? 'The API returned an error, and the request was tried again.',
    };
  const text = textOf(content);
  if (!text || isMeta === true) return null;
  if (subtype === 'local_command') return classifyUserText(text);
  const isShown = SHOWN_SYSTEM_LINES.includes(textOf(subtype) ?? '') || level === 'warning' || level === 'error';
  return isShown ? { kind: 'notice', text: stripAnsi(text) } : null;
}

function entryBlocks(entry: JsonObject): (Block | null)[] {
  const { type, message, attachment } = entry;
  const parts = partsOf(isObject(message) ? message.content : message);
  if (type === 'user') return parts.map((part) => userBlock(part, entry));
  if (type === 'assistant') return parts.map((part) => assistantBlock(part, entry));
  if (type === 'system') return [systemBlock(entry)];
  if (!isObject(attachment) || attachment.type !== 'queued_command') return [];
  return partsOf(attachment.prompt).map((part) => {
    const block = userBlock(part, {});
    return block && { ...block, midTurn: true };
  });
}

/** Empty for bookkeeping, and for entry types that we do not know. */
export function blocksOf({ entry, damage }: Pick<Line, 'entry' | 'damage'>): Block[] {
  const blocks = entry ? entryBlocks(entry).filter((block) => block !== null) : [];
  return damage ? [{ kind: 'damage', text: DAMAGE_WORDS[damage] }, ...blocks] : blocks;
}

function addValues(values: string[], value: unknown, depth = 0): string[] {
  if (typeof value !== 'object') values.push(String(value));
  else if (value !== null && depth <= 16) for (const child of Object.values(value)) addValues(values, child, depth + 1);
  return values;
}

/** What the user sent: a prompt, a command or a picture. */
export const isTyped = ({ kind }: Block): boolean => kind === 'prompt' || kind === 'command' || kind === 'image';

export const isToolText = ({ kind }: Block): boolean =>
  kind === 'tool_call' || kind === 'tool_result' || kind === 'command_output';

/** The words of a block, as search and find see them. */
export function searchableText(block: Block): string {
  if (block.kind === 'damage') return '';
  if (block.kind === 'tool_call') return addValues([block.toolName ?? ''], block.input).join('\n');
  return isToolText(block) ? stripAnsi(block.text) : block.text;
}
