import assert from "node:assert/strict";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { postgresStore } from "tokenway/postgres";
import { refused } from "../engine/support/world.mjs";
import { adding, changes, keysIn, opened, queued } from "../stores/support/records.mjs";
import { cutConnections, server, storeOn, test, until } from "./support/server.mjs";

/**
 * A way to the server that can stop passing on its answers, as a frozen worker or a dead network would.
 * `passOn` carries the answers of each new connection.
 */
async function relay(t, passOn = (far, near) => far.pipe(near)) {
  const pairs = [];
  const listener = createServer((near) => {
    const far = connect(server.port, "127.0.0.1");
    pairs.push([near, far]);
    for (const socket of [near, far]) socket.on("error", () => {});
    passOn(near.pipe(far), near);
  }).listen(0, "127.0.0.1");
  await once(listener, "listening");
  const cut = () => pairs.flat().map((socket) => socket.destroy());
  t.after(() => listener.close() && cut());
  return {
    connectionString: Object.assign(new URL(server.url), { port: listener.address().port }).href,
    stall: () => pairs.map(([near, far]) => far.unpipe(near).pause()),
    cut,
  };
}

const READY_FOR_QUERY = Buffer.from("Z\0\0\0\x05I");

/** Has the server end a connection once it is ready, and passes on both pieces of news as a busy worker reads them: at once. */
function endOnLogin(far, near) {
  const held = [];
  far.on("data", (answer) => {
    if (held.length > 0) held.push(answer);
    else if (answer.includes(READY_FOR_QUERY)) held.push(answer) && cutConnections();
    else near.write(answer);
  });
  far.on("end", () => near.end(Buffer.concat(held)));
}

const claimOf = (now, fence) => ({ now, fence, queues: [{ queue: "work", limit: 1, leaseMs: 10 }] });

test("a worker that reads none of a large claim holds no lock, and a cut then fails its call", async (t) => {
  const [schema, { connectionString, stall, cut }] = [server.newSchema(), await relay(t)];
  const other = await opened(storeOn(schema));
  const frozen = await opened(storeOn(schema, { connectionString, idleTimeoutMillis: 0 }, { timeoutMs: 300_000 }));
  await other.commit(changes({ put: [{ ...queued("q/a"), value: JSON.stringify("x".repeat(2 ** 24)) }] }));
  stall();
  const stuck = refused(frozen.claim(claimOf(0, "frozen")), "store-failed", /has lost a connection/);
  await until(t, async () => (await server.query("SELECT FROM pg_stat_activity WHERE wait_event = 'ClientWrite'"))[0]);
  assert.equal(await other.commit(changes({ expect: [["q/a", "frozen"]], delete: ["q/a"] })), true);
  cut();
  await stuck;
});

test("a call that gets no answer or no connection fails, and the next one works", async (t) => {
  const [schema, { connectionString, stall }] = [server.newSchema(), await relay(t)];
  await storeOn(schema).open();
  const pool = server.pool(undefined, { connectionString, max: 1 });
  const store = postgresStore(pool, { schema, timeoutMs: 500 });
  const succeeds = (call) =>
    until(t, () =>
      call().then(
        () => true,
        () => false,
      ),
    );
  await succeeds(() => store.open());
  const only = await pool.connect();
  await refused(store.queues(), "store-failed", /the pool had none free, within 500 ms/);
  only.release();
  await succeeds(() => store.queues());
  stall();
  await refused(store.commit(adding("a")), "store-failed", /did not answer within 500 ms/);
  await succeeds(async () => assert.deepEqual(await keysIn(store), ["a"]));
});

test("a connection that ends as it opens fails its call and not the process, and the next one works", async (t) => {
  let connections = 0;
  const { connectionString } = await relay(t, (far, near) => (connections++ ? far.pipe(near) : endOnLogin(far, near)));
  const store = storeOn(server.newSchema(), { connectionString });
  await refused(store.open(), "store-failed", /has lost a connection/);
  await store.open();
  assert.equal(await store.commit(adding("a")), true);
});

test("a connection goes back to the pool without the store's listener, even one that came too late", async (t) => {
  const pool = server.pool(t, { max: 1 });
  const store = await opened(postgresStore(pool, { schema: server.newSchema() }));
  const only = await pool.connect();
  await refused(postgresStore(pool, { timeoutMs: 1 }).open(), "store-failed", /the pool had none free/);
  only.release();
  await store.queues();
  const again = await pool.connect();
  const listeners = again.listenerCount("error");
  again.release();
  assert.deepEqual([again === only, listeners], [true, 0]);
});

test("a watcher hears again after its connection is cut, and after a restart", async (t) => {
  const schema = server.newSchema();
  const store = await opened(storeOn(schema));
  let calls = 0;
  const stop = store.watch(() => calls++);
  const whileDown = () => refused(storeOn(schema).open(), "store-failed", /cannot be reached/);
  t.after(stop);
  for (const [round, disturb] of [() => {}, cutConnections, () => server.restart(whileDown)].entries()) {
    await disturb();
    // Once for what it may have missed, and once for the commit.
    await until(t, () => calls === 2 * round + 1);
    await store.commit(changes({ put: [queued("q/a")] }));
    await until(t, () => calls === 2 * round + 2);
  }
  assert.deepEqual(await keysIn(store), ["q/a"]);
});

test("a connection that is read-only, in a transaction or ended is named as the cause", async (t) => {
  const [schema, pool] = [server.newSchema(), server.pool(t, { max: 1 })];
  const store = await opened(postgresStore(pool, { schema }));
  const reader = await opened(storeOn(schema, { options: "-c default_transaction_read_only=on" }));
  await refused(reader.commit(adding("a")), "store-failed", /is read-only/);
  await pool.query("BEGIN");
  await refused(store.commit(adding("a")), "store-failed", /has a transaction open/);
  await pool.end();
  await refused(store.queues(), "store-failed", /pool has been ended/);
  assert.deepEqual(await keysIn(reader), []);
});
