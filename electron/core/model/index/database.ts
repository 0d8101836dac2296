import fs from 'node:fs';
import path from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { makePrivateFolder } from '../../base/files/write';
import { cacheFileIn, formerCacheFilesIn } from './location';

export type Database = InstanceType<typeof DatabaseSync>;
export type Statement = ReturnType<Database['prepare']>;

/**
 * A message's id is its file's id times this, plus twice its number, plus one for a prompt.
 * So a match alone says which file it is in, and ranking needs no look-up.
 */
export const IDS_PER_FILE = 2 ** 26;

const SEGMENT_SETTINGS = "('hashsize', 33554432), ('automerge', 0), ('usermerge', 16), ('crisismerge', 256)";

const SCHEMA = `
CREATE TABLE files (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  path TEXT NOT NULL UNIQUE,
  -- The file in the project folder that this one is, or is a subagent of.
  top TEXT NOT NULL,
  -- Null until the whole file is indexed.
  stamp TEXT,
  bookmark TEXT,
  messages INTEGER NOT NULL DEFAULT 0,
  summary TEXT NOT NULL DEFAULT '{}',
  linked_title TEXT
);
CREATE TABLE messages (id INTEGER PRIMARY KEY, offset INTEGER NOT NULL, uuid INTEGER, time INTEGER NOT NULL);
-- The tool calls that read or changed a project's file.
CREATE TABLE touches (
  file INTEGER, call INTEGER, message INTEGER, path TEXT, changed INTEGER,
  PRIMARY KEY (file, call)
) WITHOUT ROWID;
-- Old CLIs put a conversation's title in another file, naming one of its messages.
CREATE TABLE title_links (leaf INTEGER, file INTEGER, title TEXT, PRIMARY KEY (leaf, file)) WITHOUT ROWID;
CREATE TABLE usage (
  file INTEGER, message INTEGER, time INTEGER, model TEXT,
  input INTEGER, output INTEGER, cache_read INTEGER, cache_write INTEGER, hour_cache_write INTEGER,
  PRIMARY KEY (file, message)
) WITHOUT ROWID;
CREATE VIRTUAL TABLE prose USING fts5(text, content='', contentless_delete=1, tokenize='trigram case_sensitive 1');
CREATE VIRTUAL TABLE prose_terms USING fts5vocab(prose, 'row');
CREATE VIRTUAL TABLE tools USING fts5(text, content='', contentless_delete=1, tokenize='ascii');
-- Each batch becomes one segment, and they are merged once there is nothing left to read: see CacheWriter.mergeSome.
INSERT INTO prose(prose, rank) VALUES ${SEGMENT_SETTINGS};
INSERT INTO tools(tools, rank) VALUES ${SEGMENT_SETTINGS};
PRAGMA user_version = 1;
`;

const BUSY_LIMIT_MS = 30_000;
const READER_CACHE_KB = 8192;

const hasSchema = (database: Database): boolean => database.prepare('PRAGMA user_version').get()?.user_version === 1;

/** Closes the database again, and gives null, unless `setUp` finds it usable. */
function openAndSetUp(file: string, setUp: (database: Database) => boolean): Database | null {
  const database = new DatabaseSync(file, { timeout: BUSY_LIMIT_MS });
  let isUsable = false;
  try {
    isUsable = setUp(database);
    return isUsable ? database : null;
  } finally {
    if (!isUsable) database.close();
  }
}

/** Call with the index lock held. */
export function openForWriting(dataDir: string): Database {
  const file = cacheFileIn(dataDir);
  makePrivateFolder(path.dirname(file));
  // An earlier release may still have its cache open, in which case it stays until the next time.
  for (const former of formerCacheFilesIn(dataDir)) fs.rm(former, { force: true }, () => {});
  return openAndSetUp(file, (database) => {
    // This takes effect only before the file has its first page.
    database.exec('PRAGMA auto_vacuum = INCREMENTAL');
    database.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 4194304');
    if (!hasSchema(database)) database.exec(`BEGIN; ${SCHEMA} COMMIT`);
    return true;
  }) as Database;
}

/** Null until an indexer has made it. */
export function openForReading(dataDir: string): Database | null {
  const file = cacheFileIn(dataDir);
  if (!fs.existsSync(file)) return null;
  return openAndSetUp(file, (database) => {
    // A phrase reads the pages of its words again, and so does the next key that is typed.
    database.exec(`PRAGMA cache_size = -${READER_CACHE_KB}`);
    return hasSchema(database);
  });
}

export function inTransaction<T>(database: Database, work: () => T): T {
  database.exec('BEGIN IMMEDIATE');
  try {
    const result = work();
    database.exec('COMMIT');
    return result;
  } catch (error) {
    if (database.isTransaction) database.exec('ROLLBACK');
    throw error;
  }
}
