// Conditional, link and multiple events, and the elements that start a process in place of a start event.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as b from "../support/bpmn.mjs";
import { begin, completeAll, open, refusal, simulate } from "./drive.mjs";

const PARALLEL = { parallelMultiple: true };
const catching = (...parts) => b.bpmn(b.path(b.start(), b.catchEvent("c", ...parts), b.task("done")));
const watching = (condition) =>
  b.path(b.boundary("on", "a", b.conditional(condition), b.nonInterrupting), b.task("note"));

test("a conditional event fires when armed, and then each time that it turns true", () => {
  const { run } = begin(b.bpmn(b.task("a"), watching("= n > 0")), { n: 1 });
  const notes = [1, 2, 0, 3, null, "text", 4].map((n) => {
    run.setVariables({ n });
    return run.tasks.length - 1;
  });
  assert.deepEqual(notes, [1, 1, 1, 2, 2, 2, 3]);
});

test("a conditional event sees variables that are set together at once", () => {
  const { run } = begin(catching(b.conditional("= x != y")), { x: 1, y: 1 });
  run.setVariables({ x: 2, y: 2 });
  assert.deepEqual(open(run), []);
});

test("a conditional event watches the variable that its own scope sees", () => {
  const sub = b.subProcess(
    "sub",
    b.mappings({ inputs: { ok: "= false" } }),
    b.task("a"),
    watching("= ok"),
    b.task("b"),
  );
  const { run } = begin(b.bpmn(sub));
  run.setVariables({ ok: true });
  assert.deepEqual(open(run), ["a", "b"]);
  run.complete("b", { ok: true });
  assert.deepEqual(open(run), ["a", "note"]);
});

test("a conditional event in JUEL waits for a variable that is missing, however it is read", () => {
  for (const condition of ["#{ok}", "#{execution.getVariable('ok') == true}", "#{execution.hasVariable(name)}"]) {
    const { run } = begin(catching(b.conditional(condition)), { name: "ok" });
    assert.deepEqual([open(run), run.incidents], [[], []]);
    run.setVariables({ ok: true });
    assert.deepEqual(open(run), ["done"], condition);
  }
});

test("a conditional event subprocess that holds from the start interrupts before any work is done", () => {
  const handler = b.eventSubProcess(
    "e",
    b.path(b.start("s", b.conditional("= stop")), b.element("userTask", "stopped")),
  );
  const handlers = { "*": () => ({ worked: true }) };
  const { run } = begin(b.bpmn(b.path(b.start(), b.task("a")), handler), { stop: true }, { handlers });
  assert.deepEqual([open(run), run.variables], [["stopped"], { stop: true }]);
});

test("links with no name match each other, and several throws may share a catch", () => {
  const jump = (id) => b.path(b.task(id), b.throwEvent(`from_${id}`, b.link()));
  const { run } = begin(b.bpmn(jump("x"), jump("y"), b.path(b.catchEvent("to", b.link()), b.task("done"))));
  completeAll(run, "x", "y");
  assert.deepEqual(open(run), ["done", "done"]);
});

test("a multiple catch takes its first trigger, and disarms the others", () => {
  const { sim, run } = begin(catching(b.message("m"), b.signal("s"), b.timer("PT1H")));
  sim.broadcast("s");
  assert.deepEqual([open(run), sim.nextDue, sim.publish("m").disposition], [["done"], undefined, "missing-target"]);
});

test("a parallel multiple catch needs each trigger, not one twice", () => {
  const { sim, run } = begin(catching(PARALLEL, b.message("m"), b.signal("s")));
  sim.broadcast("s", { variables: { x: 1 } });
  sim.broadcast("s");
  assert.deepEqual(open(run), []);
  sim.publish("m", { variables: { y: 2 } });
  assert.deepEqual([open(run), run.variables], [["done"], { x: 1, y: 2 }]);
});

test("a parallel multiple boundary event that does not interrupt fires for each full set", () => {
  const on = b.boundary("on", "a", PARALLEL, b.nonInterrupting, b.signal("x"), b.signal("y"));
  const { sim, run } = begin(b.bpmn(b.task("a"), b.path(on, b.task("note"))));
  const notes = ["x", "y", "y", "x"].map((name) => sim.broadcast(name) && run.tasks.length - 1);
  assert.deepEqual(notes, [0, 1, 1, 2]);
});

test("a multiple end event throws all its results", () => {
  const listener = (id, event) => b.process(id, b.start(`${id}Start`, event));
  const main = b.process("main", b.path(b.start(), b.end("e", b.signal("s"), b.message("m"), b.error("E"))));
  const { sim, run } = begin(b.definitions(main, listener("x", b.signal("s")), listener("y", b.message("m"))));
  assert.deepEqual([run.status, sim.runs.map(({ processId }) => processId)], ["failed", ["main", "x", "y"]]);
});

test("a multiple start event starts on any trigger, and a parallel one on all", () => {
  const counts = (...parts) => {
    const sim = simulate(b.bpmn(b.start("s", b.message("m"), b.signal("s"), ...parts)));
    sim.publish("m", { variables: { x: 1 } });
    sim.broadcast("s", { variables: { y: 2 } });
    return sim.runs.map(({ variables }) => variables);
  };
  assert.deepEqual(counts(), [{ x: 1 }, { y: 2 }]);
  assert.deepEqual(counts(PARALLEL), [{ x: 1, y: 2 }]);
});

test("only the start event whose trigger occurred gets a token", () => {
  const from = (id, event) => b.path(b.start(id, event), b.task(`after_${id}`));
  const sim = simulate(b.bpmn(from("plain"), from("m", b.message("m")), from("c", b.conditional("= x"))));
  assert.deepEqual(open(sim.start("main")), ["after_plain"]);
  assert.deepEqual(open(sim.publish("m").run), ["after_m"]);
  assert.deepEqual(open(sim.start("main", {}, { at: "c" })), ["after_c"]);
});

test("a start that could mean several events is refused", () => {
  const sim = simulate(b.bpmn(b.start("x", b.message("x")), b.start("y", b.message("y"))));
  assert.throws(() => sim.start("main"), refusal("invalid-start", /"x" or "y"/));
  assert.deepEqual(sim.runs, []);
});

test("an instantiating receive task is done by the message that starts its process", () => {
  const receive = b.element("receiveTask", "r", { instantiate: true, messageRef: "m" });
  const sim = simulate(b.definitions(b.element("message", "m"), b.process("main", b.path(receive, b.task("a")))));
  const { run } = sim.publish("m", { variables: { x: 1 } });
  assert.deepEqual([open(run), run.variables], [["a"], { x: 1 }]);
});

test("an instantiating gateway starts an instance for each event, or if parallel, one for all", () => {
  const arm = (name) => b.path("g", b.catchEvent(name, b.message(name)), b.task(`after_${name}`));
  const tasksWith = (eventGatewayType) => {
    const sim = simulate(b.bpmn(b.race("g", { instantiate: true, eventGatewayType }), arm("x"), arm("y")));
    for (const name of ["y", "x"]) sim.publish(name);
    return sim.runs.map(open);
  };
  assert.deepEqual(tasksWith("Exclusive"), [["after_y"], ["after_x"]]);
  assert.deepEqual(tasksWith("Parallel"), [["after_y", "after_x"]]);
});

test("a race between a condition that holds and a timer is won at once", () => {
  const arm = (id, event) => b.path("g", b.catchEvent(id, event), b.task(`after_${id}`));
  const xml = b.bpmn(b.path(b.start(), b.race("g")), arm("t", b.timer("PT1H")), arm("c", b.conditional("= ok")));
  const { sim, run } = begin(xml, { ok: true });
  assert.deepEqual([open(run), sim.nextDue], [["after_c"], undefined]);
});

test("a thrown error's code may be an expression", () => {
  const sub = b.subProcess("sub", b.path(b.start(), b.end("e", b.error("= code"))));
  const { run } = begin(b.bpmn(sub, b.path(b.boundary("on", "sub", b.error("LATE")), b.task("caught"))), {
    code: "LATE",
  });
  assert.deepEqual(open(run), ["caught"]);
});

test("the condition that the last task makes true fires before its scope completes", () => {
  const reaction = b.eventSubProcess("on", b.path(b.start("s", b.conditional("= bad")), b.task("react")));
  const { run } = begin(b.bpmn(b.path(b.start(), b.task("a"), b.end()), reaction));
  run.complete("a", { bad: true });
  assert.deepEqual(open(run), ["react"]);
});

test("a message that has been thrown is delivered, though a parallel branch then terminates", () => {
  const step = (id) => b.element("scriptTask", id, { scriptFormat: "feel" }, b.child("script", {}, "1"));
  const sender = [
    b.path(b.start(), b.and("fork"), b.end("tell", b.message("m"))),
    b.path("fork", step("compute"), b.end("stop", b.terminate())),
  ];
  const receiver = b.process("other", b.path(b.start("told", b.message("m")), b.task("heard")));
  const { sim } = begin(b.definitions(b.process("main", sender), receiver));
  assert.deepEqual(sim.runs.map(open), [[], ["heard"]]);
});
