// The tables, and setting them up.

import { newerSchema, storeFailed } from "../rules.js";
import type { Transactions } from "./access.js";
import { prepare, type SqliteConnection } from "./connection.js";
import type { Journal } from "./journal.js";

const VERSION = 1;

// Records under `q/` come and go, and among the others they would leave holes in pages that history keeps for good.
// The tables have rowids because without them each search loads the large values that it passes. Values come last so
// that reading a version does not walk through one. Times and ranks are REAL, which is exactly a JavaScript number.
const TABLES = `
  CREATE TABLE tokenway_schema (version INTEGER NOT NULL);
  INSERT INTO tokenway_schema VALUES (${VERSION});
  CREATE TABLE tokenway_records (key TEXT NOT NULL PRIMARY KEY, version TEXT NOT NULL, value TEXT NOT NULL);
  CREATE TABLE tokenway_queued (
    key TEXT NOT NULL PRIMARY KEY, version TEXT NOT NULL,
    queue TEXT, due REAL, rank REAL, attempts INTEGER, leased INTEGER,
    value TEXT NOT NULL
  );
  CREATE INDEX tokenway_queued_by_due ON tokenway_queued (queue, due, rank) WHERE queue IS NOT NULL`;

/** Leaves a database of a newer version untouched, and takes no write lock on one that is ready. */
export function setUp(db: SqliteConnection, transactions: Transactions, journal: Journal): void {
  const isReady = transactions.reading(() => hasSchema(db));
  checkEncoding(db);
  journal.makeDurable();
  if (isReady) return;
  journal.writing(() => {
    // Another process may have come first.
    if (!hasSchema(db)) db.exec(TABLES);
  });
}

export function hasSchema(db: SqliteConnection): boolean {
  if (prepare(db, "SELECT 1 FROM sqlite_master WHERE name = 'tokenway_schema'").get() === undefined) return false;
  const version = Number(prepare<{ version: unknown }>(db, "SELECT version FROM tokenway_schema").get()?.version);
  if (version === VERSION) return true;
  if (version > VERSION) throw newerSchema(`The SQLite database has schema version ${version}`, VERSION);
  throw storeFailed("The SQLite database is corrupt: the table tokenway_schema holds no known version.");
}

/** On its way to UTF-16, SQLite replaces the characters U+FFFE and U+FFFF. */
function checkEncoding(db: SqliteConnection): void {
  const encoding = prepare<{ encoding: string }>(db, "PRAGMA encoding").get()?.encoding;
  if (encoding !== "UTF-8") throw storeFailed(`The SQLite database has the encoding ${encoding}. Use one in UTF-8.`);
}
