import assert from "node:assert/strict";
import { test } from "node:test";
import { memoryStore } from "tokenway";
import * as b from "../support/bpmn.mjs";
import { around } from "./crash/support/around.mjs";
import { line, modelsOf, openWorld, pluck, range, user } from "./support/world.mjs";

const HOUR = 3_600_000;
const waiting = (value, type) => line(b.catchEvent("wait", b.timer(value, type)), user("after"));
const every = (cycle, then = "a") => b.bpmn(b.path(b.start("tick", b.cycle(cycle)), user(then)));
const hoursOf = async ({ engine }) =>
  (await engine.instances()).map(({ startedAt }) => (Date.parse(startedAt) - Date.UTC(2030, 0)) / HOUR);

/** Notes the hour of each reminder. */
async function reminding(t, cycle) {
  const hours = [];
  const xml = b.bpmn(user("a"), b.path(b.boundary("due", "a", b.cycle(cycle), b.nonInterrupting), b.task("remind")));
  const remind = () => void hours.push((world.clock.now() - Date.UTC(2030, 0)) / HOUR);
  const world = await openWorld(t, xml, { handlers: { remind } });
  await world.start("o");
  return Object.assign(world, { hours });
}

for (const [value, due] of [
  ["PT0.001S", "2030-01-01T00:00:00.001Z"],
  ["P25D", "2030-01-26T00:00:00Z"],
  ["P1M", "2030-02-01T00:00:00Z"],
  ["P500Y", "2530-01-01T00:00:00Z"],
]) {
  test(`a timer of ${value} fires at its time and not before, across a reopening`, async (t) => {
    const world = await openWorld(t, waiting(value));
    await world.start("o");
    await world.reopen();
    await world.clock.advanceTo(Date.parse(due) - 1);
    assert.deepEqual(await world.engine.tasks(), []);
    await world.clock.advance(1);
    assert.deepEqual(pluck(await world.engine.tasks(), "elementId"), ["after"]);
  });
}

test("a date that has passed fires at once, even one before 1970", async (t) => {
  const world = await openWorld(t, waiting("1960-01-01T00:00:00Z", "timeDate"));
  await world.start("o");
  await world.settle();
  assert.deepEqual(await world.open("o"), ["after"]);
});

test("on the real clock, a timer too long for setTimeout does not fire with a short one", async (t) => {
  const world = await openWorld(t, line(b.catchEvent("wait", b.timer("= span"))), { clock: Date });
  await world.start("long", { span: "P25D" });
  await world.start("short", { span: "PT0.05S" });
  await world.engine.result("short");
  assert.equal(await world.status("long"), "running");
});

test("after downtime every overdue timer fires, in the order of their times", async (t) => {
  const world = await openWorld(t, waiting("= span"));
  await Promise.all(range(450).map((n) => world.start(`${n}`, { span: `PT${450 - n}M` })));
  await (await world.reopen({ downtime: "P1D" })).idle();
  assert.deepEqual(pluck(await world.engine.tasks(), "instanceId").map(Number), range(450).reverse());
});

test("a cycle fires once after downtime, and returns to its grid", async (t) => {
  const world = await reminding(t, "R/PT1H");
  await world.clock.advance("PT2H");
  await world.reopen({ downtime: "PT5H30M" });
  await world.clock.advance("PT2H");
  assert.deepEqual(world.hours, [1, 2, 7.5, 8, 9]);
});

test("a cycle that ran out during downtime fires once", async (t) => {
  const world = await reminding(t, "R3/PT1H");
  await world.reopen({ downtime: "PT10H" });
  await world.clock.advance("P1D");
  assert.deepEqual(world.hours, [10]);
});

test("a pause is like downtime for a cycle", async (t) => {
  const world = await reminding(t, "R/PT1H");
  await world.engine.pause("o");
  await world.clock.advance("PT3H30M");
  await world.engine.continue("o");
  await world.clock.advance("PT1H");
  assert.deepEqual(world.hours, [3.5, 4]);
});

for (const [name, send] of Object.entries({
  "a result": (engine, task) => assert.rejects(engine.complete(task), { disposition: "superseded" }),
  "a message": (engine) => engine.publish("paid", { correlationKey: "o" }),
  "a message with no key": (engine) => engine.publish("paid"),
  "a message for the instance": (engine) => engine.publish("paid", { instanceId: "o" }),
  "a signal": (engine) => engine.broadcast("go"),
  "a variable": (engine) => engine.setVariables("o", { ready: true }),
})) {
  test(`${name} does not beat a deadline that the engine has yet to notice`, async (t) => {
    const events = {
      late: b.timer("PT1H"),
      paid: b.message("paid"),
      go: b.signal("go"),
      set: b.conditional("= ready"),
    };
    const exits = Object.entries(events).map(([id, event]) => b.path(b.boundary(id, "a", event), user(`${id}Won`)));
    let now = 0;
    const world = await openWorld(t, b.bpmn(user("a"), exits), { clock: { now: () => now }, pollMs: "PT1H" });
    await world.start("o");
    const task = await world.task("o");
    await world.engine.idle();
    now = HOUR;
    await send(world.engine, task);
    assert.deepEqual(await world.open("o"), ["lateWon"]);
  });
}

test("a timer start event fires once for each time, with two engines and across reopenings", async (t) => {
  const world = await openWorld(t, every("R3/PT1H"));
  await world.another();
  for (const _ of range(10)) {
    await world.clock.advance("PT30M");
    await world.reopen();
  }
  assert.deepEqual(await hoursOf(world), [1, 2, 3]);
});

test("a timer start event fires once after downtime, and returns to its grid", async (t) => {
  const world = await openWorld(t, every("R/PT1H"));
  await world.reopen({ downtime: "PT5H30M" });
  await world.clock.advance("PT1H");
  assert.deepEqual(await hoursOf(world), [5.5, 6]);
});

test("a start timer keeps its grid when the rest of the model changes, and not when it does itself", async (t) => {
  const world = await openWorld(t, every("R/PT1H"));
  await world.clock.advance("PT30M");
  await world.reopen({ models: modelsOf(every("R/PT1H", "b")) });
  await world.clock.advance("PT1H");
  await world.reopen({ models: modelsOf(every("R/PT2H")) });
  await world.clock.advance("PT4H");
  assert.deepEqual([await hoursOf(world), world.errors], [[1, 3.5, 5.5], []]);
});

test("a start date fires once, however often the engine is opened after it", async (t) => {
  const world = await openWorld(
    t,
    b.bpmn(b.path(b.start("at", b.timer("2030-01-01T02:00:00Z", "timeDate")), user("a"))),
  );
  for (const _ of range(3)) await (await world.reopen({ downtime: "PT3H" })).idle();
  assert.deepEqual(await hoursOf(world), [3]);
});

test("a timer whose commit outlasts its lease is not taken away by other engines for ever", async (t) => {
  const [inner, queues] = [memoryStore(), [{ queue: "engine", limit: 1, leaseMs: 2000 }]];
  function commit(changes) {
    // The commit that fires it takes five seconds, in which another engine claims whatever has lapsed.
    if (changes.delete.includes("q/i/o/t")) inner.claim({ now: changes.now + 5000, fence: `${changes.now}`, queues });
    return inner.commit(changes);
  }
  const world = await openWorld(t, waiting("PT1H"), { store: around(inner, { commit }) });
  await world.start("o");
  await world.clock.advance("PT1H1M");
  assert.deepEqual(await world.open("o"), ["after"]);
});
