// The store's methods, as calls of its routines.

import { errorOf } from "../../errors.js";
import { isQueued, type QueuedRecord } from "../rules.js";
import type { Claim, Commit, QueueHead, Range, StoredRecord } from "../store.js";
import type { Run } from "./access.js";
import { identifier, type PostgresClient, type Row, rowsOf } from "./driver.js";
import { failureOf, isOutsideTransaction } from "./failures.js";
import { Locks } from "./locks.js";

/** What is due later than this is left for polling to find. */
const NEWS_MS = 1000;

export class Calls {
  readonly #run: Run;
  readonly #prefix: string;

  constructor(run: Run, schema: string) {
    this.#run = run;
    this.#prefix = `${identifier(schema)}.tokenway_`;
  }

  async read(ranges: readonly Range[]): Promise<StoredRecord[][]> {
    const values = [ranges.map((it) => it.from), ranges.map((it) => it.to), ranges.map((it) => it.limit)];
    const found = ranges.map((): StoredRecord[] => []);
    for (const row of await this.#run(`SELECT * FROM ${this.#prefix}read($1, $2, $3)`, values)) {
      found[Number(row.at(-1)) - 1]?.push(recordOf(row));
    }
    // The routine orders each range, but PostgreSQL does not promise that the query around that keeps the order.
    return found.map((records) => records.sort((a, b) => compare(a.key, b.key)));
  }

  async commit(commit: Commit): Promise<boolean> {
    const isNews = commit.put.some((it) => isQueued(it) && !it.queued.leased && it.queued.due <= commit.now + NEWS_MS);
    const realNow = commit.isRealTime ? commit.now : null;
    return (await this.#call("commit", [realNow, ...expectationsOf(commit), ...changesOf(commit), isNews])) === "t";
  }

  async queues(now: number | undefined): Promise<QueueHead[]> {
    const rows = await this.#run(`SELECT * FROM ${this.#prefix}queues($1)`, [now]);
    return rows.map(([queue, due]) => ({ queue: String(queue), due: Number(due) }));
  }

  async claim({ now, isRealTime = false, fence, queues }: Claim): Promise<StoredRecord[]> {
    const wanted = [queues.map((it) => it.queue), queues.map((it) => it.limit), queues.map((it) => it.leaseMs)];
    const claimed = await this.#call("claim", [now, isRealTime, fence, ...wanted]);
    return (JSON.parse(claimed ?? "[]") as Row[]).map(recordOf);
  }

  async join(client: PostgresClient, { key, version, value, queued }: QueuedRecord): Promise<void> {
    const values = [key, version, value, queued.queue, queued.due, queued.rank];
    try {
      // The insert would take this lock anyway. Unlike the insert, it is refused where no transaction has begun.
      await rowsOf(client, `LOCK TABLE ${this.#prefix}queued IN ROW EXCLUSIVE MODE`);
      await rowsOf(client, `SELECT ${this.#prefix}join($1, $2, $3, $4, $5, $6)`, values);
    } catch (error) {
      if (!isOutsideTransaction(error)) throw failureOf(error);
      const message = "The option transaction is a client with no transaction open. Send it BEGIN first.";
      throw errorOf({ code: "invalid-argument", message });
    }
  }

  /** A procedure answers in its last parameter. */
  async #call(procedure: string, values: unknown[]): Promise<string | null | undefined> {
    const parameters = values.map((_, index) => `$${index + 1}`);
    return (await this.#run(`CALL ${this.#prefix}${procedure}(${parameters}, NULL)`, values))[0]?.[0];
  }
}

function recordOf([key, version, value, queue, due, rank, attempts, leased]: Row): StoredRecord {
  const record = { key: String(key), value: String(value), version: String(version) };
  if (typeof queue !== "string") return record;
  const queued = { queue, due: Number(due), rank: Number(rank), attempts: Number(attempts), leased: leased === "t" };
  return { ...record, queued };
}

const compare = (a: string, b: string) => (a < b ? -1 : Number(a > b));

/** A range holds the expected keys if each of them is there, and it has no more than those. */
function expectationsOf({ expect, expectKeys, clear, put }: Commit): unknown[] {
  const locks = new Locks();
  const mayBeNew = new Set(put.map(({ key }) => key));
  const held: (readonly [key: string, version: string | null])[] = [];
  const counted = [...expectKeys];
  const newKeys: string[] = [];
  for (const [key, version] of expect) {
    if (version !== null) held.push([key, version]);
    // Its own insert finds a rival's, unless it has cleared that away first.
    else if (mayBeNew.has(key) && clear.length === 0) newKeys.push(key);
    else counted.push([key, key, []]);
  }
  for (const [, , keys] of expectKeys) for (const key of keys) held.push([key, null]);
  held.sort(([a], [b]) => compare(a, b));
  for (const [key] of held) mayBeNew.delete(key);
  for (const key of mayBeNew) locks.mayAdd(key);
  for (const [from, to] of [...counted, ...clear]) locks.restsOn(from, to);
  return [
    locks.list(),
    held.map(([key]) => key),
    held.map(([, version]) => version),
    newKeys,
    counted.map(([from]) => from),
    counted.map(([, to]) => to),
    counted.map(([, , keys]) => keys.length),
  ];
}

function changesOf({ clear, delete: deleted, put: unsorted }: Commit): unknown[] {
  const put = [...unsorted].sort((a, b) => compare(a.key, b.key));
  return [
    clear.map(([from]) => from),
    clear.map(([, to]) => to),
    deleted,
    put.map(({ key }) => key),
    put.map(({ version }) => version),
    put.map(({ value }) => value),
    put.map(({ queued }) => queued?.queue),
    put.map(({ queued }) => queued?.due),
    put.map(({ queued }) => queued?.rank),
    put.map(({ queued }) => queued?.attempts),
    put.map(({ queued }) => queued?.leased),
  ];
}
