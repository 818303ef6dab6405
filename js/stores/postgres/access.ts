// Borrows a connection for one statement, and waits for neither of them for ever.

import { after } from "../../real-time.js";
import { storeFailed } from "../rules.js";
import { type PooledClient, type PostgresPool, type Row, rowsOf } from "./driver.js";
import { failureOf, hasGivenWay } from "./failures.js";

const MOST_TRIES = 5;

export type Run = (text: string, values?: unknown[]) => Promise<Row[]>;

const guarded = new WeakSet<PostgresPool>();

/** An `error` event that nobody hears ends the process. The statement that it concerns, if any, fails too. */
export function ignore(): void {}

export function accessTo(pool: PostgresPool, timeoutMs: number): Run {
  // For good, since the connections that the store has used stay in the pool after it has closed.
  if (!guarded.has(pool)) pool.on("error", ignore);
  guarded.add(pool);
  return async (text, values) => {
    for (let tries = 1; ; tries++) {
      try {
        return await runOnce(pool, timeoutMs, text, values);
      } catch (error) {
        if (tries === MOST_TRIES || !hasGivenWay(error)) throw failureOf(error);
      }
    }
  };
}

async function runOnce(pool: PostgresPool, timeoutMs: number, text: string, values?: unknown[]): Promise<Row[]> {
  let problem = "gave no connection, or the pool had none free,";
  let cancel = ignore;
  const timeout = new Promise<never>((_, reject) => {
    cancel = after(timeoutMs, () => reject(storeFailed(`The PostgreSQL database ${problem} within ${timeoutMs} ms.`)));
  });
  try {
    const lent = borrow(pool);
    const client = await Promise.race([lent, timeout]).catch((error) => {
      lent.then(giveBack, ignore);
      throw error;
    });
    problem = "did not answer";
    try {
      const rows = await Promise.race([rowsOf(client, text, values), timeout]);
      giveBack(client);
      return rows;
    } catch (error) {
      // It may be dead, busy or in a transaction.
      client.release(true);
      throw error;
    }
  } finally {
    cancel();
  }
}

/** One packet can both open a connection and end it, so a listener added after an `await` would come too late. */
function borrow(pool: PostgresPool): Promise<PooledClient> {
  return new Promise((resolve, reject) => {
    pool.connect((error, client) => {
      if (client === undefined) return reject(error);
      client.on("error", ignore);
      resolve(client);
    });
  });
}

function giveBack(client: PooledClient): void {
  client.off("error", ignore);
  client.release();
}
