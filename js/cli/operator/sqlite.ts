import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { errorOf } from "../../errors.js";
import { Transactions, whenFree } from "../../stores/sqlite/access.js";
import { failureOf } from "../../stores/sqlite/failures.js";
import { type SqliteConnection, sqliteStore } from "../../stores/sqlite/index.js";
import { hasSchema } from "../../stores/sqlite/schema.js";
import { Tables } from "../../stores/sqlite/tables.js";
import { type Connection, noSchema, type Readable } from "./connection.js";
import { driver } from "./drivers.js";

type Database = new (file: string) => SqliteConnection & { close(): void };

export async function connectToSqlite(file: string): Promise<Connection> {
  if (!existsSync(file) || !statSync(file).isFile()) {
    throw errorOf({ code: "not-found", message: `There is no SQLite file ${JSON.stringify(file)}.` });
  }
  const db = open(resolve(file));
  try {
    if (!(await whenFree(db, () => hasSchema(db)))) throw noSchema(`The file ${JSON.stringify(file)}`);
    return { store: sqliteStore(db), readable: readableOf(db), close: () => db.close() };
  } catch (error) {
    db.close();
    throw error;
  }
}

function open(file: string): InstanceType<Database> {
  const Database =
    driver<Database>("better-sqlite3") ?? driver<{ DatabaseSync: Database }>("node:sqlite")?.DatabaseSync;
  if (Database === undefined) {
    const message = "A SQLite file needs Node 22.13 or later, or else: npm install better-sqlite3";
    throw errorOf({ code: "not-found", message });
  }
  try {
    return new Database(file);
  } catch (error) {
    throw failureOf(error);
  }
}

/** Opening the store itself would give a backup a write-ahead log. */
function readableOf(db: SqliteConnection): Readable {
  const [transactions, tables] = [new Transactions(db), new Tables(db)];
  return {
    open() {},
    read: (ranges) => whenFree(db, () => transactions.reading(() => ranges.map((range) => tables.read(range)))),
  };
}
