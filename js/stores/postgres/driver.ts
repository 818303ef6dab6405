// What the store needs of `pg`, which it does not import.

/** A `Client` of `pg`, or one that a pool has lent. */
export interface PostgresClient {
  query(query: { text: string; values?: unknown[] }): Promise<unknown>;
}

export interface PooledClient extends PostgresClient {
  on(event: "error", listener: (error: Error) => void): unknown;
  off(event: "error", listener: (error: Error) => void): unknown;
  release(destroy?: boolean): void;
}

/** A `Pool` of `pg`. */
export interface PostgresPool {
  readonly totalCount: number;
  connect(callback: (error: Error | undefined, client: PooledClient | undefined) => void): void;
  on(event: "error", listener: (error: Error) => void): unknown;
}

/** The columns as PostgreSQL writes them. */
export type Row = readonly (string | null)[];

/** The user's own type parsers must not change what the store reads. */
const AS_TEXT = { rowMode: "array", types: { getTypeParser: () => (text: string) => text } };

/** The statement has no name, so nothing of it stays with a connection that a pooler gives to someone else. */
export async function rowsOf(client: PostgresClient, text: string, values: unknown[] = []): Promise<Row[]> {
  const { rows = [] } = (await client.query({ text, values, ...AS_TEXT })) as { rows?: Row[] };
  return rows;
}

export function isPool(pool: unknown): pool is PostgresPool {
  const { connect, totalCount }: Partial<PostgresPool> = Object(pool);
  return typeof connect === "function" && typeof totalCount === "number";
}

export function isClient(client: unknown): client is PostgresClient {
  return typeof Object(client).query === "function" && !isPool(client);
}

export const identifier = (name: string) => `"${name.replaceAll('"', '""')}"`;

/** It means the same whatever `standard_conforming_strings` is. */
export const literal = (text: string) => `E'${text.replace(/['\\]/g, "$&$&")}'`;
