import "./support/little-memory.mjs";
import assert from "node:assert/strict";
import { test } from "node:test";
import { evaluate, load, memoryStore, Simulation } from "tokenway";
import * as port from "tokenway/port";
import { around } from "../engine/crash/support/around.mjs";
import { edit, gate, line, openWorld, pluck, refused, user } from "../engine/support/world.mjs";
import * as b from "../support/bpmn.mjs";

const TRAPPED = { name: "TokenwayError", code: "trapped" };
const wide = b.task("each", b.multiInstance({ cardinality: "= n" }));

function runOutOfMemory() {
  const sim = new Simulation(load(b.bpmn(wide)));
  assert.throws(() => sim.start("main", { n: 1_000_000 }), { ...TRAPPED, message: /out of memory/ });
}

test("models, graphs and expressions outlive a trap", () => {
  const model = load([line(user("a")), load(b.definitions(b.process("other", b.task("b")))).definition()]);
  const definition = model.definition("main");
  const graph = port.buildGraph(definition, port.boundWorkOf(definition), port.FULL);
  const use = () => [
    model.definition("other"),
    model.toXml("other"),
    new Simulation(model).start("main").tasks,
    port.boundWorkOf(definition),
    port.start({ graph, host: port.rootSnapshot("root", port.FULL) }),
    evaluate("= x + 1", { x: 1 }),
  ];
  const before = use();
  for (let count = 0; count < 3; count++) {
    runOutOfMemory();
    assert.deepEqual(use(), before);
  }
});

test("a simulation from before a trap says that it is lost, and its save can be restored", () => {
  const model = load(line(user("a")));
  const sim = new Simulation(model);
  const run = sim.start("main");
  const saved = sim.save();
  runOutOfMemory();
  for (const use of [() => run.status, () => run.tasks, () => run.complete("a"), () => sim.now, () => sim.save()]) {
    assert.throws(use, { ...TRAPPED, message: /was lost/ });
  }
  assert.deepEqual(pluck(Simulation.restore(model, saved).runs[0].tasks, "elementId"), ["a"]);
});

test("an engine carries on after a trap elsewhere, with its timers and running handlers", async (t) => {
  const a = gate();
  const xml = line(b.task("a"), b.catchEvent("wait", b.timer("PT1H")));
  const world = await openWorld(t, xml, { handlers: { a: a.run } });
  await world.start("o", { large: "x".repeat(100_000) });
  runOutOfMemory();
  assert.throws(() => a.calls[0].variables.large, TRAPPED);
  a.calls[0].finish({ done: true });
  await world.engine.idle();
  runOutOfMemory();
  await world.clock.advance("PT1H");
  const { status, variables } = await world.engine.result("o");
  assert.deepEqual([status, variables.done, variables.large.length], ["completed", true, 100_000]);
  assert.deepEqual([a.calls.length, world.errors], [1, []]);
  runOutOfMemory();
  await world.engine.close();
  assert.equal(evaluate("= 1 + 1"), 2);
});

for (const method of ["read", "commit"]) {
  test(`a trap while an engine waits for a ${method} neither loses nor repeats the call`, async (t) => {
    const inner = memoryStore();
    let traps = 0;
    const store = Object.fromEntries(
      ["open", "read", "commit", "queues", "claim"].map((name) => [
        name,
        async (...given) => {
          if (name === method && traps-- > 0) runOutOfMemory();
          return inner[name](...given);
        },
      ]),
    );
    let calls = 0;
    const world = await openWorld(t, line(b.task("a")), { store, handlers: { a: () => void calls++ } });
    await world.settle();
    traps = 1;
    const { id } = await world.engine.start("main");
    assert.equal((await world.engine.result(id)).status, "completed");
    assert.deepEqual([traps <= 0, calls, (await world.engine.instances()).length], [true, 1, 1]);
  });
}

test("a call that traps by itself is refused, and the others of its turn are stored", async (t) => {
  const world = await openWorld(t, line(wide), { servedElsewhere: ["each"] });
  const starts = [world.start("a", { n: 1 }), world.start("huge", { n: 1_000_000 }), world.start("b", { n: 2 })];
  await refused(starts[1], "trapped", /out of memory/);
  await Promise.all([starts[0], starts[2]]);
  assert.deepEqual(pluck(await world.engine.instances(), "id"), ["a", "b"]);
});

test("so is one whose variables are too many to take in", async (t) => {
  const world = await openWorld(t, line());
  const starts = [world.start("a"), world.start("huge", { all: Array(3_000_000).fill(0) }), world.start("b")];
  await refused(starts[1], "trapped", /out of memory/);
  await Promise.all([starts[0], starts[2]]);
  assert.deepEqual(pluck(await world.engine.instances(), "id"), ["a", "b"]);
});

for (const result of [{ done: true }, undefined]) {
  test(`a handler's result that traps is an incident, ${result ? "with" : "without"} variables`, async (t) => {
    const options = { servedElsewhere: ["each"], handlers: { a: () => result } };
    const world = await openWorld(t, line(b.task("a"), wide), options);
    await world.start("o", { n: 1_000_000 });
    await world.engine.idle();
    const [incident] = await world.engine.incidents();
    assert.match(incident.message, /"a".*out of memory/);
    await world.engine.resolve(incident, { n: 0 });
    assert.equal((await world.engine.result("o")).status, "completed");
  });
}

test("a timer that traps is an incident, holds nobody up, and fires once that is resolved", async (t) => {
  const xml = line(b.catchEvent("wait", b.timer("PT1H")), wide);
  const world = await openWorld(t, xml, { servedElsewhere: ["each"] });
  await world.start("huge", { n: 1_000_000 });
  await world.start("small", { n: 0 });
  await world.clock.advance("PT2H");
  assert.deepEqual([await world.status("small"), pluck(world.errors, "code")], ["completed", ["incident"]]);
  const [incident] = await (await world.reopen()).incidents();
  assert.match(incident.message, /"wait".*out of memory/);
  await world.engine.resolve(incident, { n: 0 });
  await world.settle();
  assert.equal(await world.status("huge"), "completed");
});

test("a start timer that traps is reported, and tried again each minute", async (t) => {
  const huge = b.task("each", b.multiInstance({ cardinality: 1_000_000 }));
  const xml = b.bpmn(b.path(b.start("tick", b.timer("PT1H")), huge));
  const world = await openWorld(t, xml, { servedElsewhere: ["each"] });
  await world.clock.advance("PT1H1M59S");
  assert.deepEqual(pluck(world.errors, "code"), ["limit-exceeded", "limit-exceeded"]);
  assert.match(world.errors[0].message, /again in a minute.*out of memory/);
});

test("a start that has joined a transaction and traps is a dead letter", async (t) => {
  const inner = memoryStore();
  const store = around(inner, { join: (_, record) => edit(inner, { put: [record] }) });
  const world = await openWorld(t, line(wide), { store, servedElsewhere: ["each"] });
  await world.engine.start("main", { n: 1_000_000 }, { id: "huge", transaction: {} });
  await world.clock.advance("PT1H");
  const letters = await world.engine.deadLetters();
  assert.deepEqual([pluck(letters, "instanceId"), pluck(world.errors, "code")], [["huge"], ["dead-letter"]]);
  assert.match(letters[0].reason, /out of memory/);
});
