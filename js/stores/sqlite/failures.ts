// Puts the drivers' errors into plain words.

import { messageOf, TokenwayError } from "../../errors.js";
import { storeFailed } from "../rules.js";

interface Cause {
  /** What is wrong with the database. */
  readonly words: string;
  /** SQLite's primary result code. better-sqlite3 gives its name, and `node:sqlite` its number. */
  readonly result?: readonly [name: string, number: number];
  /** For an error of the driver's own. */
  readonly message?: RegExp;
  readonly mayPass?: true;
}

/** Thrown in place of joining a transaction that is not the store's. */
export const IN_USE = "The connection is in a transaction that the store did not begin.";
/** Thrown in place of a write that could corrupt the file. */
export const IN_UNSOUND_WAL = "Upgrade the driver to SQLite 3.51.3 or later, or close the other connections.";

const CAUSES: readonly Cause[] = [
  { words: "is locked by another connection", result: ["SQLITE_BUSY", 5], mayPass: true },
  { words: "is locked by a statement that has not finished", result: ["SQLITE_LOCKED", 6], mayPass: true },
  { words: "is locked by another connection", result: ["SQLITE_PROTOCOL", 15], mayPass: true },
  { words: "is locked by a statement that has not finished", message: /busy executing a query/, mayPass: true },
  { words: "is locked by a transaction that your own code left open", message: RegExp(IN_USE), mayPass: true },
  { words: "is held in WAL mode, in which this SQLite can corrupt it", message: RegExp(IN_UNSOUND_WAL), mayPass: true },
  { words: "is read-only", result: ["SQLITE_READONLY", 8] },
  { words: "could not be read or written, as the disk is full or failing", result: ["SQLITE_IOERR", 10] },
  { words: "is corrupt", result: ["SQLITE_CORRUPT", 11] },
  { words: "cannot grow, as the disk is full or its size is limited", result: ["SQLITE_FULL", 13] },
  { words: "could not open one of its files", result: ["SQLITE_CANTOPEN", 14] },
  { words: "file is not a database, or is corrupt or encrypted", result: ["SQLITE_NOTADB", 26] },
  { words: "connection is closed", message: /is not open|has been finalized/ },
];

function causeOf(error: unknown): Cause | undefined {
  if (error instanceof TokenwayError) return undefined;
  const { code, errcode }: { code?: unknown; errcode?: unknown } = Object(error);
  return CAUSES.find(({ result, message }) => {
    if (result === undefined) return message?.test(messageOf(error));
    // An extended code adds to the name at its end, and to the number above its lowest byte.
    return typeof errcode === "number" ? (errcode & 0xff) === result[1] : String(code).startsWith(result[0]);
  });
}

/** Whether the same call may succeed in a moment. */
export function mayPass(error: unknown): boolean {
  return causeOf(error)?.mayPass === true;
}

export function failureOf(error: unknown): TokenwayError {
  if (error instanceof TokenwayError) return error;
  return storeFailed(`The SQLite database ${causeOf(error)?.words ?? "failed"}: ${messageOf(error)}`, error);
}
