import assert from "node:assert/strict";
import { test } from "node:test";
import * as b from "../support/bpmn.mjs";
import { begin, held, open, refusal, simulate } from "./drive.mjs";

const catching = (key, ...rest) => [b.catchEvent("c", b.message("paid", key), ...rest), b.task("done")];
const keyed = b.bpmn(b.path(b.start(), ...catching("= order")));
const unkeyed = b.bpmn(b.path(b.start(), ...catching()));
const later = (key) => b.bpmn(b.path(b.task("a"), ...catching(key)));
const send = (sim, correlationKey, variables) => sim.publish("paid", { correlationKey, variables }).disposition;

test("a message wakes the oldest catch with its key, and sets its variables", () => {
  const sim = simulate(keyed);
  const runs = ["x", "y", "y"].map((order) => sim.start("main", { order }));
  const delivery = sim.publish("paid", { correlationKey: "y", variables: { sum: 5 } });
  assert.equal(delivery.run, runs[1]);
  assert.deepEqual(runs.map(open), [[], ["done"], []]);
  assert.deepEqual(runs[1].variables, { order: "y", sum: 5 });
});

test("a number and its text are the same key", () => {
  const sim = simulate(keyed);
  for (const order of [42, "42"]) sim.start("main", { order });
  assert.deepEqual([send(sim, "42"), send(sim, 42)], ["delivered", "delivered"]);
});

test("a key is read when its catch is armed", () => {
  const { sim, run } = begin(keyed, { order: "old" });
  run.setVariables({ order: "new" });
  assert.deepEqual([send(sim, "new"), send(sim, "old")], ["buffered", "delivered"]);
});

test("a missing key is an incident that names the variable, and a message waits for its mending", () => {
  const { sim, run } = begin(keyed);
  assert.deepEqual(held(run), ["c expression-failed"]);
  assert.match(run.incidents[0].message, /order/);
  send(sim, "x");
  run.resolve("c", { order: "x" });
  assert.deepEqual(open(run), ["done"]);
});

test("a catch with no key answers to its instance's id, or to no key", () => {
  const sim = simulate(unkeyed);
  const runs = [sim.start("main"), sim.start("main", {}, { id: "o-2" })];
  assert.equal(send(sim, "o-2"), "delivered");
  assert.deepEqual(runs.map(open), [[], ["done"]]);
  assert.equal(sim.publish("paid").run, runs[0]);
});

test("a catch with a key answers to neither", () => {
  const { sim, run } = begin(keyed, { order: "x" });
  assert.deepEqual([send(sim, run.id), send(sim), open(run)], ["buffered", "missing-target", []]);
});

test("a message with no key is refused if several instances could take it", () => {
  const sim = simulate(unkeyed);
  const runs = [sim.start("main"), sim.start("main")];
  assert.throws(() => send(sim), refusal("ambiguous-message", /"run-1" and "run-2"/));
  assert.deepEqual(runs.map(open), [[], []]);
});

test("a message with no key is never buffered", () => {
  const { sim, run } = begin(later());
  assert.equal(send(sim), "missing-target");
  run.complete("a");
  assert.deepEqual(open(run), []);
});

test("buffered messages are taken oldest first, each once", () => {
  const sim = simulate(keyed);
  for (const n of [1, 2]) assert.equal(send(sim, "x", { n }), "buffered");
  const taken = [1, 2, 3].map(() => sim.start("main", { order: "x" }).variables.n);
  assert.deepEqual(taken, [1, 2, undefined]);
});

test("a buffered message is kept for a day, or while the instance that it names runs", () => {
  const afterWaiting = (xml, key, duration) => {
    const { sim, run } = begin(xml, { order: "x" });
    send(sim, key);
    sim.advance(duration);
    run.complete("a");
    return open(run);
  };
  assert.deepEqual(afterWaiting(later("= order"), "x", "PT23H59M"), ["done"]);
  assert.deepEqual(afterWaiting(later("= order"), "x", "P1D"), []);
  assert.deepEqual(afterWaiting(later(), "run-1", "P1Y"), ["done"]);
});

test("a race takes one buffered message, the oldest, and leaves the other", () => {
  const arm = (name) => b.path("race", b.catchEvent(name, b.message(name, "= key")), b.task(`after_${name}`));
  const sim = simulate(b.bpmn(b.path(b.start(), b.race("race")), arm("x"), arm("y")));
  for (const name of ["y", "x"]) sim.publish(name, { correlationKey: 1 });
  const runs = [1, 2, 3].map(() => sim.start("main", { key: 1 }));
  assert.deepEqual(runs.map(open), [["after_y"], ["after_x"], []]);
});

test("a non-interrupting boundary event takes every buffered message", () => {
  const on = b.path(b.boundary("on", "a", b.message("paid", "= order"), b.nonInterrupting), b.task("note"));
  const sim = simulate(b.bpmn(b.task("a"), on));
  for (const n of [1, 2, 3]) send(sim, "x", { n });
  assert.deepEqual(open(sim.start("main", { order: "x" })), ["a", "note", "note", "note"]);
});

test("a catch's output mappings decide what of a message is kept", () => {
  const { sim, run } = begin(
    b.bpmn(b.path(b.start(), ...catching(undefined, b.mappings({ outputs: { n: "= sum" } })))),
  );
  send(sim, undefined, { sum: 5, noise: 1 });
  assert.deepEqual(run.variables, { n: 5 });
});

test("a message starts a process only if no catch takes it", () => {
  const sim = simulate(b.bpmn(b.path(b.start("s", b.message("paid")), ...catching())));
  const first = sim.publish("paid", { variables: { n: 1 } }).run;
  assert.deepEqual(first.variables, { n: 1 });
  assert.equal(sim.publish("paid").run, first);
  assert.notEqual(sim.publish("paid").run, first);
});

test("each iteration waits with its own key", () => {
  const each = b.multiInstance({ collection: "= orders", item: "order" });
  const { sim, run } = begin(b.bpmn(b.subProcess("s", each, b.path(b.start(), ...catching("= order")))), {
    orders: ["x", "y", "z"],
  });
  send(sim, "y");
  assert.deepEqual([open(run), run.tasks[0].loopIndex], [["done"], 1]);
});

test("each run of an event subprocess keeps its own message in its own data object", () => {
  const handler = b.path(b.start("s", b.message("paid"), b.nonInterrupting), b.task("note"));
  const local = b.element("dataObject", "d", { name: "n" });
  const { sim, run } = begin(b.bpmn(b.task("a"), b.eventSubProcess("e", local, handler)));
  for (const n of [1, 2]) send(sim, run.id, { n });
  assert.deepEqual(
    run.tasks.slice(1).map((task) => run.variablesOf(task).n),
    [1, 2],
  );
});

test("what the start event of an event subprocess maps to its data object stays in that run, and nothing else does", () => {
  const data = ["n", "raw"].map((name) => b.element("dataObject", name, { name }));
  const mapped = b.mappings({ outputs: { n: "= raw * factor", last: "= raw" } });
  const handler = b.path(b.start("s", b.message("paid"), b.nonInterrupting, mapped), b.task("note"));
  const { sim, run } = begin(b.bpmn(b.task("a"), b.eventSubProcess("e", data, handler)), { factor: 10 });
  for (const raw of [1, 2]) send(sim, run.id, { raw });
  assert.deepEqual(
    run.scopes.map(({ variables }) => variables),
    [{ factor: 10, last: 2 }, { n: 10 }, { n: 20 }],
  );
});

test("a thrown message with a key reaches that instance, with the thrower's input mappings", () => {
  const throwing = b.throwEvent("t", b.message("paid", "= order"), b.mappings({ inputs: { sum: "= 5" } }));
  const payer = b.process("payer", b.path(b.start("go"), throwing));
  const sim = simulate(b.definitions(b.process("main", b.path(b.start(), ...catching("= order"))), payer));
  const runs = ["x", "y"].map((order) => sim.start("main", { order }));
  sim.start("payer", { order: "y", secret: 1 });
  assert.deepEqual(runs.map(open), [[], ["done"]]);
  assert.deepEqual(runs[1].variables, { order: "y", sum: 5 });
});

test("an event subprocess is armed with what its process's start event has mapped", () => {
  const placed = b.start("placed", b.message("place"), b.mappings({ outputs: { order: "= id" } }));
  const cancel = b.eventSubProcess("on", b.path(b.start("s", b.message("paid", "= order")), b.task("react")));
  const sim = simulate(b.bpmn(b.path(placed, b.task("a")), cancel));
  const { run } = sim.publish("place", { variables: { id: "o-1" } });
  assert.deepEqual([send(sim, "o-1"), open(run)], ["delivered", ["react"]]);
});

test("a message wins its race against the condition that its payload makes true", () => {
  const watch = b.path("race", b.catchEvent("when", b.conditional("= x")), b.task("wrong"));
  const { sim, run } = begin(b.bpmn(b.path(b.race("race"), ...catching()), watch));
  send(sim, undefined, { x: true });
  assert.deepEqual(open(run), ["done"]);
});
