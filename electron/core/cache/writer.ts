import { fold } from '../../../shared/fold';
import { isObject, type JsonObject, textOf, timeOf } from '../../../shared/json';
import { isGone, stampOf } from '../files/read';
import { asWords, withoutLineNumbers } from '../search/words';
import { type Block, blocksOf, isToolText, searchableText } from '../transcripts/blocks';
import { type Bookmark, bookmarkAt, onlyGrewSince } from '../transcripts/bookmark';
import { hashId } from '../transcripts/hash';
import { type Line, readLines } from '../transcripts/lines';
import type { FileSource } from '../transcripts/source';
import { addToSummary, type Summary } from '../transcripts/summary';
import { type Database, IDS_PER_FILE, type Statement } from './database';

const count = (value: unknown): number =>
  typeof value === 'number' && value > 0 && value < 2 ** 40 ? Math.round(value) : 0;

interface Progress {
  id: number;
  offset: number;
  messages: number;
  summary: Summary;
}

/** Everything that writes the cache. Call inside a transaction, with the index lock held. */
export class CacheWriter {
  private readonly statements = new Map<string, Statement>();

  constructor(readonly database: Database) {}

  stamps(): Map<string, string | null> {
    return new Map(
      this.sql('SELECT path, stamp FROM files')
        .all()
        .map(({ path, stamp }) => [path, stamp]),
    );
  }

  /** Indexes on from where the file was left, for about `maxBytes`. Says how far it got. */
  advance(source: FileSource, top: string, maxBytes: number): { bytes: number; isDone: boolean } {
    const progress = this.resume(source, top);
    const start = progress.offset;
    let isDone = true;
    for (const line of readLines(source, start)) {
      this.addLine(progress, line);
      progress.offset = line.end;
      isDone = line.end - start < maxBytes || line.end === source.size;
      if (!isDone) break;
    }
    this.sql('UPDATE files SET stamp = ?, bookmark = ?, messages = ?, summary = ? WHERE id = ?').run(
      isDone ? stampOf(source.stats) : null,
      JSON.stringify(bookmarkAt(source, progress.offset)),
      progress.messages,
      JSON.stringify(progress.summary),
      progress.id,
    );
    return { bytes: progress.offset - start, isDone };
  }

  /** Only when it is gone from disk: another process may be reading folders that this one is not. */
  forgetIfGone(path: string): boolean {
    const row = isGone(path) && this.sql('SELECT id FROM files WHERE path = ?').get(path);
    if (row) this.forget(row.id);
    return Boolean(row);
  }

  /** Returns the files whose title has changed. */
  linkTitles(): string[] {
    if (!this.sql('SELECT 1 FROM title_links').get()) return [];
    const changed = this.sql(`
      UPDATE files SET linked_title = latest.title
      FROM (SELECT messages.id / ${IDS_PER_FILE} AS file, title, max(messages.id) FROM messages CROSS JOIN title_links ON leaf = uuid GROUP BY 1) AS latest
      WHERE files.id = latest.file AND linked_title IS NOT latest.title RETURNING path`);
    return changed.all().map(({ path }) => path);
  }

  private sql(text: string): Statement {
    const statement = this.statements.get(text) ?? this.database.prepare(text);
    this.statements.set(text, statement);
    return statement;
  }

  private resume(source: FileSource, top: string): Progress {
    const row = this.sql('SELECT id, bookmark, messages, summary FROM files WHERE path = ?').get(source.key);
    const bookmark: Bookmark | null = row ? JSON.parse(row.bookmark) : null;
    if (row && bookmark && onlyGrewSince(source, bookmark)) {
      return { id: row.id, offset: bookmark.offset, messages: row.messages, summary: JSON.parse(row.summary) };
    }
    if (row) this.forget(row.id);
    const { lastInsertRowid } = this.sql('INSERT INTO files (path, top) VALUES (?, ?)').run(source.key, top);
    return { id: Number(lastInsertRowid), offset: 0, messages: 0, summary: {} };
  }

  private forget(file: number): void {
    const range = [BigInt(file * IDS_PER_FILE), BigInt((file + 1) * IDS_PER_FILE - 1)];
    for (const table of ['prose', 'tools', 'messages'])
      this.sql(`DELETE FROM ${table} WHERE rowid BETWEEN ? AND ?`).run(...range);
    for (const table of ['usage', 'title_links']) this.sql(`DELETE FROM ${table} WHERE file = ?`).run(file);
    this.sql('DELETE FROM files WHERE id = ?').run(file);
  }

  private addLine(progress: Progress, line: Line): void {
    const blocks = blocksOf(line);
    addToSummary(progress.summary, line, blocks);
    const { entry } = line;
    if (!entry) return;
    if (blocks.length > 0 && progress.messages * 2 < IDS_PER_FILE) this.addMessage(progress, line, blocks);
    if (entry.type === 'assistant') this.addUsage(progress.id, entry, line.offset);
    if (entry.type === 'summary' && textOf(entry.leafUuid) && textOf(entry.summary)) {
      const link = [hashId(String(entry.leafUuid)), progress.id, String(entry.summary).slice(0, 500)];
      this.sql('INSERT OR REPLACE INTO title_links VALUES (?, ?, ?)').run(...link);
    }
  }

  private addMessage(progress: Progress, { entry, offset }: Line, blocks: Block[]): void {
    const isPrompt = entry?.isSidechain !== true && blocks.some(({ kind }) => kind === 'prompt');
    const id = BigInt(progress.id * IDS_PER_FILE + progress.messages++ * 2 + Number(isPrompt));
    const uuid = textOf(entry?.uuid);
    this.sql('INSERT INTO messages VALUES (?, ?, ?)').run(id, offset, uuid && hashId(uuid));
    const prose = blocks
      .filter((block) => !isToolText(block))
      .map(searchableText)
      .join('\n');
    const tools = blocks
      .filter(isToolText)
      .map((block) => withoutLineNumbers(searchableText(block)))
      .join('\n');
    // The padding makes the last two characters the start of a trigram too, which is how short queries are found.
    if (prose) this.sql('INSERT INTO prose (rowid, text) VALUES (?, ?)').run(id, `${fold(prose)}  `);
    if (tools) this.sql('INSERT INTO tools (rowid, text) VALUES (?, ?)').run(id, asWords(tools));
  }

  /** One API message is written as a line per block, and only the last has its final count. */
  private addUsage(file: number, { message, uuid, timestamp }: JsonObject, offset: number): void {
    if (!isObject(message) || !isObject(message.usage)) return;
    const { usage } = message;
    const tokens = [
      usage.input_tokens,
      usage.output_tokens,
      usage.cache_read_input_tokens,
      usage.cache_creation_input_tokens,
    ].map(count);
    if (!tokens.some(Boolean)) return;
    const id = hashId(textOf(message.id) ?? textOf(uuid) ?? `${file}:${offset}`);
    this.sql('INSERT OR REPLACE INTO usage VALUES (?, ?, ?, ?, ?, ?, ?, ?)').run(
      file,
      id,
      timeOf(timestamp),
      textOf(message.model),
      ...tokens,
    );
  }
}
