import assert from "node:assert/strict";
import { test } from "node:test";
import * as b from "../support/bpmn.mjs";
import { around } from "./crash/support/around.mjs";
import { line, openWorld, pluck, range, recordsOf, refused, user } from "./support/world.mjs";

const keysOf = async ({ store }) => pluck(await recordsOf(store), "key").filter((key) => !key.startsWith("q/w/"));

test("a purge leaves nothing of an instance", async (t) => {
  const wide = user("a", b.multiInstance({ cardinality: 300 }));
  const world = await openWorld(t, b.bpmn(wide, b.catchEvent("w", b.timer("P1D")), b.catchEvent("m", b.message("m"))));
  const before = await keysOf(world);
  await world.start("o", { large: "x".repeat(100_000) });
  await world.engine.complete(await world.task("o"));
  await refused(world.engine.purge("o"), "conflict", /"o" cannot be purged: it has not ended/);
  await world.engine.restart("o", { idempotencyKey: "k" });
  await (await world.reopen()).cancel("o");
  assert.deepEqual([await world.engine.purge("o"), await world.engine.purge("o")], [1, 0]);
  assert.deepEqual(await keysOf(world), before);
});

test("a task of a purged instance cannot complete its successor's", async (t) => {
  const world = await openWorld(t, line(user("a")));
  await world.start("o");
  const task = await world.task("o");
  await Promise.all([world.engine.terminate("o"), world.engine.purge("o"), world.start("o", { x: 1 })]);
  await assert.rejects(world.engine.complete(task), { disposition: "stale" });
  assert.deepEqual([await world.open("o"), await world.engine.variables("o")], [["a"], { x: 1 }]);
});

test("a purge by time takes all that ended before it, and only those", async (t) => {
  const world = await openWorld(t, line(b.catchEvent("w", b.timer("= span"))));
  await Promise.all(range(250).map(() => world.engine.start("main", { span: "PT1H" })));
  await Promise.all([world.start("at", { span: "PT2H" }), world.start("running", { span: "P1D" })]);
  await world.clock.advance("PT3H");
  assert.equal(await world.engine.purge({ endedBefore: new Date("2030-01-01T02:00:00Z") }), 250);
  assert.deepEqual(pluck(await world.engine.instances(), "id"), ["at", "running"]);
  await refused(world.engine.purge({}), "invalid-argument", /endedBefore/);
  await refused(world.engine.purge({ endedBefore: "yesterday" }), "invalid-argument", /yesterday/);
});

test("with no retention, everything is kept", async (t) => {
  const world = await openWorld(t, line());
  await world.start("o");
  await world.engine.publish("m", { id: "m" });
  await world.clock.advance("P10Y");
  assert.equal((await world.engine.history("o")).length, 1);
  assert.equal((await world.engine.publish("m", { id: "m" })).disposition, "duplicate");
});

test("ended instances and input ids go once their retention is over, and running instances stay", async (t) => {
  const world = await openWorld(t, line(user("a")), { retention: "P7D" });
  await Promise.all([world.start("ended"), world.start("running"), world.engine.terminate("ended")]);
  const send = async () => (await world.engine.publish("m", { id: "m" })).disposition;
  await send();
  await world.clock.advance("P6DT23H");
  assert.deepEqual([(await world.engine.instances()).length, await send()], [2, "duplicate"]);
  await world.clock.advance("PT2H");
  assert.deepEqual([pluck(await world.engine.instances(), "id"), await send()], [["running"], "missing-target"]);
});

test("an instance that never ends keeps only its recent history, and can still be restarted", async (t) => {
  const xml = b.bpmn(user("a"), b.boundary("tick", "a", b.cycle("R/PT1H"), b.nonInterrupting));
  const world = await openWorld(t, xml, { retention: "P1D" });
  await world.start("o", { x: 1 });
  await world.clock.advance("P10D");
  const history = await world.engine.history("o");
  assert.ok(history.length >= 24 && history.length <= 28, `${history.length}`);
  assert.equal((await world.engine.trace("o"))[0].at, history[0].at);
  await world.engine.restart("o");
  assert.deepEqual(await world.engine.variables("o"), { x: 1 });
});

test("a purge that another has overtaken keeps an id that has been used again since", async (t) => {
  const world = await openWorld(t, line());
  const publish = async () => (await world.engine.publish("m", { id: "event" })).disposition;
  const purge = (engine) => engine.purge({ endedBefore: world.clock.now() });
  await publish();
  await world.clock.advance("P1D");
  let overtake = () => purge(world.engine).then(publish);
  async function commit(changes) {
    if (changes.delete.includes("m/event/")) await overtake();
    overtake = () => {};
    return world.store.commit(changes);
  }
  await purge(await world.another({ passive: true, models: [], store: around(world.store, { commit }) }));
  assert.equal(await publish(), "duplicate");
});
