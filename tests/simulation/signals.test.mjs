import assert from "node:assert/strict";
import { test } from "node:test";
import * as b from "../support/bpmn.mjs";
import { begin, open, simulate } from "./drive.mjs";

const waiting = (name) => b.path(b.start(), b.catchEvent("c", b.signal(name)), b.task("done"));

test("a signal reaches every instance, starts every listening process, and says how many", () => {
  const listener = (id) => b.process(id, b.start(`${id}Start`, b.signal("stop")));
  const sim = simulate(b.definitions(b.process("main", waiting("stop")), listener("x"), listener("y")));
  sim.start("main");
  sim.start("main");
  assert.equal(sim.broadcast("stop", { variables: { why: "fire" } }), 4);
  assert.deepEqual(
    sim.runs.map(({ variables }) => variables.why),
    ["fire", "fire", "fire", "fire"],
  );
});

test("a signal is not kept", () => {
  const sim = simulate(b.bpmn(waiting("stop")));
  assert.equal(sim.broadcast("stop"), 0);
  assert.deepEqual(open(sim.start("main")), []);
});

test("a catch that a signal leads to does not get the same signal", () => {
  const twice = b.path(
    b.start("s", b.signal("go")),
    b.catchEvent("x", b.signal("go")),
    b.catchEvent("y", b.signal("go")),
  );
  const sim = simulate(b.bpmn(twice));
  sim.broadcast("go");
  sim.broadcast("go");
  assert.deepEqual(
    sim.runs.map((run) => run.explain().waits[0].elementId),
    ["y", "x"],
  );
});

test("signals with no name match each other, and no other", () => {
  const { sim, run } = begin(b.bpmn(waiting()));
  assert.deepEqual([sim.broadcast("stop"), sim.broadcast(), open(run)], [0, 1, ["done"]]);
});

test("a thrown signal reaches other instances before its token moves on", () => {
  const alarm = b.process("alarm", b.path(b.start("s"), b.throwEvent("t", b.signal("stop")), b.task("after")));
  const order = [];
  const handlers = { "*": ({ elementId }) => void order.push(elementId) };
  const { sim } = begin(b.definitions(b.process("main", waiting("stop")), alarm), {}, { handlers });
  sim.start("alarm");
  assert.deepEqual(order, ["done", "after"]);
});

test("a signal thrown inside a subprocess interrupts it before the thrower goes on", () => {
  const sub = b.subProcess("sub", b.path(b.start(), b.throwEvent("t", b.signal("stop")), b.task("never")));
  const done = [];
  const handlers = { "*": ({ elementId }) => void done.push(elementId) };
  begin(b.bpmn(sub, b.path(b.boundary("on", "sub", b.signal("stop")), b.task("stopped"))), {}, { handlers });
  assert.deepEqual(done, ["stopped"]);
});

test("a signal's name may be an expression", () => {
  const { sim, run } = begin(b.bpmn(waiting('= "stop-" + line')), { line: "7" });
  sim.broadcast("stop-7");
  assert.deepEqual(open(run), ["done"]);
});
