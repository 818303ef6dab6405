// Makes each commit durable, and keeps it from a write-ahead log that this SQLite could corrupt.

import { storeFailed } from "../rules.js";
import type { Transactions } from "./access.js";
import { prepare, type SqliteConnection } from "./connection.js";
import { IN_UNSOUND_WAL, mayPass } from "./failures.js";

/** By minor version of SQLite 3, the first patch that has the fix. */
const WAL_RESET_FIXES: Readonly<Record<number, number>> = { 44: 6, 50: 7, 51: 3 };

export class Journal {
  readonly #db: SqliteConnection;
  readonly #transactions: Transactions;
  readonly #isWalSound: boolean;

  constructor(db: SqliteConnection, transactions: Transactions) {
    const { version = "" } = prepare<{ version: string }>(db, "SELECT sqlite_version() AS version").get() ?? {};
    this.#db = db;
    this.#transactions = transactions;
    this.#isWalSound = !hasWalResetBug(version);
  }

  makeDurable(): void {
    // EXTRA is FULL, and also syncs the removal of a rollback journal. On macOS a plain fsync stops at the drive's cache.
    this.#db.exec(`PRAGMA main.synchronous = ${this.#isWalSound ? "FULL" : "EXTRA"}; PRAGMA fullfsync = ON`);
    if (this.#isWalSound) this.#setMode("wal");
    // Reading a write-ahead log is safe, so that is left until the first write.
    else if (this.#mode() !== "wal") this.#setMode("delete");
  }

  /** Any connection can put the file in WAL mode at any time, which this one only learns within a transaction. */
  writing<T>(work: () => T): T {
    if (this.#isWalSound) return this.#transactions.writing(work);
    if (this.#mode() === "wal") this.#leaveWal();
    return this.#transactions.writing(() => {
      if (this.#mode() === "wal") throw new Error(IN_UNSOUND_WAL);
      return work();
    });
  }

  /** SQLite refuses while another connection has the log open. */
  #leaveWal(): void {
    try {
      this.#setMode("delete");
    } catch (cause) {
      throw mayPass(cause) ? new Error(IN_UNSOUND_WAL, { cause }) : cause;
    }
  }

  #setMode(wanted: "wal" | "delete"): void {
    const mode = this.#mode(`= ${wanted}`);
    // A database in memory cannot have either, and needs neither.
    if (mode === wanted || prepare<{ file: string }>(this.#db, "PRAGMA database_list").get()?.file === "") return;
    throw storeFailed(`The SQLite database cannot use the journal mode "${wanted}": it stays "${mode}".`);
  }

  /** A pragma may run when it is prepared, so none is kept. */
  #mode(setting = ""): string | undefined {
    return prepare<{ journal_mode: string }>(this.#db, `PRAGMA main.journal_mode ${setting}`).get()?.journal_mode;
  }
}

/** A checkpoint that races another connection's commit can corrupt the file: https://sqlite.org/wal.html#walresetbug */
function hasWalResetBug(version: string): boolean {
  const [major, minor = 0, patch = 0] = version.split(".").map(Number);
  return major === 3 && minor <= 51 && patch < (WAL_RESET_FIXES[minor] ?? Infinity);
}
