import type { Awaitable } from "../../awaitable.js";
import { invalidArgument } from "../../errors.js";
import { notOpen } from "../rules.js";
import type { Store } from "../store.js";
import { Transactions, whenFree } from "./access.js";
import type { SqliteConnection } from "./connection.js";
import { Journal } from "./journal.js";
import { setUp } from "./schema.js";
import { Tables } from "./tables.js";

export type { SqliteConnection, SqliteStatement } from "./connection.js";

/**
 * A store in the tables `tokenway_*` of a connection of your own, which it sets to sync every commit and never closes.
 * Several processes may share the file.
 */
export function sqliteStore(db: SqliteConnection): Store {
  if (typeof db?.prepare !== "function" || typeof db.exec !== "function") {
    throw invalidArgument("db", "a Database of better-sqlite3 or a DatabaseSync of node:sqlite", db);
  }
  let opened: { transactions: Transactions; journal: Journal; tables: Tables } | undefined;

  function transact<T>(mode: "reading" | "writing", work: (tables: Tables) => T): Awaitable<T> {
    if (opened === undefined) throw notOpen("SQLite");
    const { transactions, journal, tables } = opened;
    const run = () => work(tables);
    return whenFree(db, () => (mode === "reading" ? transactions.reading(run) : journal.writing(run)));
  }

  return {
    open: () =>
      whenFree(db, () => {
        const transactions = new Transactions(db);
        const journal = new Journal(db, transactions);
        setUp(db, transactions, journal);
        opened = { transactions, journal, tables: new Tables(db) };
      }),
    read: (ranges) => transact("reading", (tables) => ranges.map((range) => tables.read(range))),
    commit: (commit) => transact("writing", (tables) => tables.commit(commit)),
    queues: () => transact("reading", (tables) => tables.queues()),
    claim: (claim) => transact("writing", (tables) => tables.claim(claim)),
  };
}
