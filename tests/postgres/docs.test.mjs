// The manual's examples for PostgreSQL. Each gets a database and the names that it takes for granted, and then has to
// take an order to its end.

import assert from "node:assert/strict";
import { blocksOf, printedBy } from "../docs/examples.mjs";
import { server, test } from "./support/server.mjs";

const ORDER = `
  <definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL">
    <message id="paid"/>
    <process id="order"><task id="charge"/><task id="render"/><receiveTask id="wait" messageRef="paid"/></process>
  </definitions>`;

const GIVEN = `
  const models = [(await import("tokenway")).load(${JSON.stringify(ORDER)})];
  const [charge, refund, render] = Array(3).fill(() => {});
  const handlers = { charge, render };
  const [id, orderId, eventId, total, order] = ["o-1", "o-1", "e-1", 120, {}];`;

const IMPORTS = `
  import { createHash } from "node:crypto";
  import pg from "pg";
  import { Engine } from "tokenway";
  import { postgresStore } from "tokenway/postgres";
  const pool = new pg.Pool({ connectionString: process.env.DATABASE_URL });`;

const opening = (store) => `const engine = await Engine.open({ store: ${store}, models, handlers });`;
const PAY = 'await engine.publish("paid", { correlationKey: id });';
const REPORT = "console.log((await engine.result(id)).status);";
const RUN = `await engine.start("order", order, { id }); ${PAY} ${REPORT}`;
const EXIT = "process.exit();";

const [workers, byType, joining, pooled, partitioned, ...others] = blocksOf("docs/deploying.md", "js");

const PROGRAMS = {
  "a worker that ends on SIGTERM": [workers, RUN, 'process.kill(process.pid, "SIGTERM");'],
  "workers by task type": [IMPORTS, byType, "const engine = await Engine.open({ store, passive: true });", RUN, EXIT],
  "joining a transaction": [
    IMPORTS,
    'await pool.query("CREATE TABLE orders (id text, total int)");',
    opening("postgresStore(pool)"),
    PAY,
    joining,
    REPORT,
    EXIT,
  ],
  "a way past a pooler": [IMPORTS, pooled, opening("store"), RUN, EXIT],
  partitioning: [IMPORTS, "const pools = [pool];", partitioned, "const engine = engineOf(orderId);", REPORT, EXIT],
  "the store": [
    'import { Engine } from "tokenway";',
    blocksOf("docs/stores.md", "js").find((code) => code.includes("postgresStore")),
    opening("store"),
    RUN,
    EXIT,
  ],
};

test("every example of the page on deploying is run", () => assert.deepEqual(others, []));

async function outputOf(parts) {
  const database = server.newSchema();
  await server.query(`CREATE DATABASE ${database}`);
  const url = new URL(database, server.url).href;
  return printedBy([GIVEN, ...parts].join("\n"), { env: { DATABASE_URL: url, DIRECT_URL: url } });
}

for (const [name, parts] of Object.entries(PROGRAMS)) {
  test(`the manual's example of ${name} completes an order`, async () => {
    assert.equal(await outputOf(parts), "completed\n");
  });
}

test("the manual's example of joining a transaction throws if its connection is cut, and the process lives", async () => {
  const cutOnInsert = "CREATE TABLE orders (id text, total int CHECK (pg_terminate_backend(pg_backend_pid())))";
  const output = await outputOf([
    IMPORTS,
    `await pool.query("${cutOnInsert}");`,
    opening("postgresStore(pool)"),
    `try { ${joining} } catch { console.log("thrown", (await engine.instances()).length); }`,
    EXIT,
  ]);
  assert.equal(output, "thrown 0\n");
});
