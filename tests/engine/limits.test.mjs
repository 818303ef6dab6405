import assert from "node:assert/strict";
import { test } from "node:test";
import { memoryStore } from "tokenway";
import { script } from "../simulation/drive.mjs";
import * as b from "../support/bpmn.mjs";
import { around } from "./crash/support/around.mjs";
import { gate, line, openWorld, pluck, range, refused, user } from "./support/world.mjs";

const MIB = 1024 * 1024;
const carrying = b.mappings({ inputs: { x: "= x" } });
/** On 1.5 MiB, about a third of the steps that one input may take. */
const heavy = (id) => script(id, "n", "= string length(x + x + x + x + x + x + x + x + x + x)");

/** A store that notes the bytes of each commit and of each claim. */
function measuredStore() {
  const [inner, commits, claims] = [memoryStore(), [], []];
  const bytesOf = (records) => records.reduce((sum, { value }) => sum + value.length, 0);
  const store = around(inner, {
    commit(changes) {
      commits.push(bytesOf(changes.put));
      return inner.commit(changes);
    },
    claim(request) {
      const claimed = inner.claim(request);
      claims.push(bytesOf(claimed));
      return claimed;
    },
  });
  return { store, commits, claims };
}

test("a process that starts itself for ever has an incident before it has made 20,000 instances", async (t) => {
  const { engine } = await openWorld(t, b.bpmn(b.path(b.start("heard", b.signal("go")), b.end("say", b.signal("go")))));
  await engine.broadcast("go");
  assert.deepEqual(pluck(await engine.incidents(), "code"), ["limit-exceeded"]);
  assert.ok((await engine.instances()).length < 20_000);
});

test("a loop that throws for ever has an incident before it has made 150,000 envelopes", async (t) => {
  const xml = b.bpmn(b.path(b.start(), b.xor("again"), b.throwEvent("say", b.message("m")), "again"));
  const world = await openWorld(t, xml, { interactions: "elsewhere" });
  await world.start("o");
  const { waiting, outbox } = await world.engine.status("o");
  assert.deepEqual([waiting.incidents, outbox < 150_000], [1, true]);
});

test("a full inbox refuses the next message, and loses none", async (t) => {
  const world = await openWorld(t, line(user("a")));
  await world.start("o");
  const send = () => world.engine.publish("m", { instanceId: "o" });
  await Promise.all(range(1000).map(send));
  await refused(send(), "limit-exceeded", /inbox of "o".*1000/);
  assert.equal((await (await world.reopen()).status("o")).inbox, 1000);
});

test("a result that is too large is an incident that names the limit", async (t) => {
  const world = await openWorld(t, line(b.task("a")), { handlers: { a: () => ({ x: "x".repeat(17_000_000) }) } });
  await world.start("o");
  await world.engine.idle();
  assert.match((await world.engine.incidents())[0].message, /"a".*16 MiB/);
});

test("what a new instance carries counts toward the steps", async (t) => {
  const xml = b.bpmn(b.path(b.start("heard", b.signal("go")), b.end("say", b.signal("go"), carrying)));
  const { engine } = await openWorld(t, xml);
  await engine.broadcast("go", { variables: { x: "x".repeat(8 * MIB) } });
  assert.deepEqual(pluck(await engine.incidents(), "code"), ["limit-exceeded"]);
  assert.ok((await engine.instances()).length < 20);
});

test("members that throw more than one input may are held, and are sent once they are resolved", async (t) => {
  const each = b.subProcess(
    "each",
    b.multiInstance({ cardinality: 30 }),
    b.throwEvent("say", b.message("m"), carrying),
  );
  const world = await openWorld(t, line(each), { interactions: "elsewhere" });
  await world.start("o", { x: "x".repeat(8 * MIB) });
  const incidents = await world.engine.incidents();
  assert.match(incidents[0].message, /limit of 1500000 steps/);
  for (const incident of incidents) await world.engine.resolve(incident);
  const { status, outbox } = await world.engine.status("o");
  assert.deepEqual([status, outbox], ["completed", 30]);
});

const wrapping = user("each", b.multiInstance({ cardinality: "= n" }), b.mappings({ inputs: { own: "= [x]" } }));

test("a start that would write terabytes is refused, and one beside it is not", async (t) => {
  const world = await openWorld(t, line(wrapping));
  const [large, small] = [
    world.start("large", { n: 100_000, x: "x".repeat(15 * MIB) }),
    world.start("small", { n: 1, x: 1 }),
  ];
  await refused(large, "limit-exceeded", /400 MiB in one commit/);
  await small;
  assert.deepEqual(pluck(await world.engine.instances(), "id"), ["small"]);
});

test("a timer that would write too much is an incident, and so is a result that comes while it is due", async (t) => {
  const { calls, run } = gate();
  const xml = b.bpmn(b.task("a"), b.path(b.catchEvent("wait", b.timer("PT1S")), wrapping));
  const inner = memoryStore();
  // The result comes just before the engine has the timer.
  async function claim(request) {
    calls[0].finish();
    await new Promise(setImmediate);
    return inner.claim(request);
  }
  const world = await openWorld(t, xml, { store: around(inner, { claim }), handlers: { a: run } });
  await world.start("o", { n: 100, x: "x".repeat(15 * MIB) });
  await world.clock.advance("PT1M");
  const incidents = await world.engine.incidents();
  assert.deepEqual(pluck(incidents, "elementId"), ["wait", "a"]);
  for (const { message } of incidents) assert.match(message, /400 MiB in one commit/);
});

test("large answers are all given, though together they would be too long for one text", async (t) => {
  const world = await openWorld(t, line(user("a")));
  await world.start("o", { x: "x".repeat(15 * MIB) });
  const lengths = await Promise.all(range(36).map(async () => (await world.engine.variables("o")).x.length));
  assert.deepEqual(new Set(lengths), new Set([15 * MIB]));
});

test("a signal with large variables reaches fewer instances with each commit", async (t) => {
  const { store, commits } = measuredStore();
  const world = await openWorld(t, line(b.catchEvent("wait", b.signal("go"))), { store });
  await Promise.all(range(12).map((n) => world.start(`${n}`)));
  await world.engine.broadcast("go", { variables: { x: "x".repeat(8 * MIB) } });
  assert.equal((await world.engine.instances({ status: "completed" })).length, 12);
  assert.ok(Math.max(...commits) < 80 * MIB);
});

test("large messages that expire together are claimed a few at a time", async (t) => {
  const { store, claims } = measuredStore();
  const world = await openWorld(t, line(), { store });
  for (const correlationKey of range(20)) {
    await world.engine.publish("m", { correlationKey, variables: { x: "x".repeat(MIB) } });
  }
  assert.deepEqual(pluck(store.queues(), "queue"), ["engine/large"]);
  await world.clock.advance("P1D");
  assert.equal((await world.engine.deadLetters()).length, 20);
  assert.ok(Math.max(...claims) < 5 * MIB);
});

test("inputs that each take many steps do not share a commit, and keep their order", async (t) => {
  const { store, commits } = measuredStore();
  const world = await openWorld(t, line(heavy("work")), { store });
  const before = commits.length;
  await Promise.all(range(4).map((n) => world.start(`${n}`, { x: "x".repeat(1.5 * MIB) })));
  assert.equal(commits.length - before, 4);
  assert.deepEqual(pluck(await world.engine.instances({ status: "completed" }), "id"), ["0", "1", "2", "3"]);
});

test("nor do such timers of one instance", async (t) => {
  const member = b.path(b.start("in"), b.catchEvent("wait", b.timer("PT1H")), heavy("work"));
  const world = await openWorld(t, line(b.subProcess("each", b.multiInstance({ cardinality: 4 }), member)));
  await world.start("o", { x: "x".repeat(1.5 * MIB) });
  await world.clock.advance("PT1H");
  const { status, revision } = await world.engine.status("o");
  assert.deepEqual([status, revision], ["completed", 5]);
});
