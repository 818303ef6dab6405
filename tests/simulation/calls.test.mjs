import assert from "node:assert/strict";
import { test } from "node:test";
import * as b from "../support/bpmn.mjs";
import { begin, completeAll, extensions, held, open, refusal, simulate } from "./drive.mjs";

const callee = b.definitions(b.process("child", b.path(b.task("work"), b.task("more"))));
const CAMUNDA = { "xmlns:camunda": "http://camunda.org/schema/1.0/bpmn" };

/** What the called process sees, and what the caller has once that has set `y` and `z`. */
function exchange(...parts) {
  const { run } = begin([b.bpmn(CAMUNDA, b.element("callActivity", "call", ...parts)), callee], { x: 1, y: 2 });
  const seen = run.variablesOf("work");
  run.complete("work", { y: 20, z: 30 });
  assert.deepEqual(run.variables, { x: 1, y: 2 });
  run.complete("more");
  return [seen, run.variables];
}

const zeebe = (flags, ...rest) =>
  exchange(extensions(b.child("zeebe:calledElement", { processId: "child", ...flags })), ...rest);
const camunda = (...rest) => exchange({ calledElement: "child", "camunda:asyncBefore": true }, ...rest);

test("a called process gets a copy of the variables, and hands back those that it set", () => {
  assert.deepEqual(exchange({ calledElement: "child" }), [
    { x: 1, y: 2 },
    { x: 1, y: 20, z: 30 },
  ]);
});

test("a called process does not undo what its caller has changed meanwhile", () => {
  const { run } = begin([b.bpmn(b.call("call", "child")), callee], { x: 1 });
  run.setVariables({ x: 2 });
  assert.deepEqual(run.variablesOf("work"), { x: 1 });
  completeAll(run, "work", "more");
  assert.deepEqual(run.variables, { x: 2 });
});

test("Zeebe's propagateAllChildVariables is honoured", () => {
  const outputs = b.mappings({ outputs: { result: "= z" } });
  assert.deepEqual(zeebe({ propagateAllChildVariables: false })[1], { x: 1, y: 2 });
  assert.deepEqual(zeebe({ propagateAllChildVariables: false }, outputs)[1], { x: 1, y: 2, result: 30 });
  assert.deepEqual(zeebe({ propagateAllChildVariables: true })[1], { x: 1, y: 20, z: 30 });
  assert.deepEqual(zeebe({ propagateAllChildVariables: true }, outputs)[1], { x: 1, y: 2, result: 30 });
});

test("Zeebe's propagateAllParentVariables is honoured", () => {
  const inputs = b.mappings({ inputs: { given: "= x" } });
  assert.deepEqual(zeebe({ propagateAllParentVariables: false })[0], {});
  assert.deepEqual(zeebe({ propagateAllParentVariables: false }, inputs)[0], { given: 1 });
  assert.deepEqual(zeebe({}, inputs)[0], { x: 1, y: 2, given: 1 });
});

test("in a Camunda 7 file a call passes only what `in` and `out` name", () => {
  assert.deepEqual(camunda(), [{}, { x: 1, y: 2 }]);
  const named = extensions(
    b.child("camunda:in", { source: "x", target: "a" }),
    b.child("camunda:in", { sourceExpression: "#{y + 1}", target: "b" }),
    b.child("camunda:out", { source: "z", target: "c" }),
    b.child("camunda:out", { source: "a", target: "echo" }),
  );
  assert.deepEqual(camunda(named), [
    { a: 1, b: 3 },
    { x: 1, y: 2, c: 30, echo: 1 },
  ]);
  const all = extensions(b.child("camunda:in", { variables: "all" }), b.child("camunda:out", { variables: "all" }));
  assert.deepEqual(camunda(all), [
    { x: 1, y: 2 },
    { x: 1, y: 20, z: 30 },
  ]);
});

test("`out` reads only the called process's variables, as they were when it ended", () => {
  const out = (source, target) => b.child("camunda:out", { source, target });
  assert.deepEqual(camunda(extensions(out("x", "copy")))[1], { x: 1, y: 2, copy: null });
  assert.deepEqual(camunda(extensions(out("y", "z"), out("z", "y")))[1], { x: 1, y: 30, z: 20 });
});

test("Flowable's inheritVariables passes everything in, and nothing out", () => {
  const attributes = { "xmlns:flowable": "http://flowable.org/bpmn", "flowable:inheritVariables": true };
  assert.deepEqual(exchange({ calledElement: "child", ...attributes }), [
    { x: 1, y: 2 },
    { x: 1, y: 2 },
  ]);
});

test("the tasks of a called process are its caller's, with the loop index around the call", () => {
  const each = b.multiInstance({ collection: "= items", item: "item", output: "results", element: "= result" });
  const { sim, run } = begin([b.bpmn(b.call("call", "child", each)), callee], { items: ["p", "q"] });
  assert.deepEqual(
    run.tasks.map((it) => [it.processId, it.loopIndex, run.variablesOf(it).item]),
    [
      ["child", 0, "p"],
      ["child", 1, "q"],
    ],
  );
  run.complete("work", { result: "Q" }, { loopIndex: 1 });
  run.complete("work", { result: "P" });
  completeAll(run, "more", "more");
  assert.deepEqual([run.variables, sim.runs.length], [{ items: ["p", "q"], results: ["P", "Q"] }, 1]);
});

test("a target that is not in the model is an incident, which another target mends", () => {
  const { run } = begin([b.bpmn(b.call("call", "= target")), callee], { target: "nobody" });
  assert.deepEqual(held(run), ["call start-failed"]);
  assert.match(run.incidents[0].message, /"nobody"/);
  run.resolve("call", { target: "child" });
  assert.deepEqual(open(run), ["work"]);
});

test("an interrupted call hands nothing back", () => {
  const { sim, run } = begin([b.bpmn(b.call("call", "child"), b.boundary("late", "call", b.timer("PT1H"))), callee]);
  run.complete("work", { z: 1 });
  sim.advance("PT1H");
  assert.deepEqual([run.status, run.tasks, run.variables], ["completed", [], {}]);
});

test("the variables of an error reach the caller that catches it", () => {
  const caught = b.path(b.boundary("on", "call", b.error("E")), b.task("handle"));
  const { run } = begin([b.bpmn(b.call("call", "child"), caught), callee]);
  run.throwError("work", "E", { variables: { why: "funds" } });
  assert.deepEqual(run.variablesOf("handle"), { why: "funds" });
});

test("a terminate end event ends only the called process", () => {
  const child = b.process("child", b.task("never"), b.path(b.start(), b.end("stop", b.terminate())));
  const { run } = begin(b.definitions(b.process("main", b.path(b.call("call", "child"), b.task("next"))), child));
  assert.deepEqual(open(run), ["next"]);
});

test("two files may use the same element ids", () => {
  const { run } = begin([b.bpmn(b.task("work"), b.call("call", "child")), callee]);
  completeAll(run, "work", "work");
  assert.deepEqual(open(run), ["more"]);
});

test("a process is refused if any that it leads to is missing, whatever their order", () => {
  const chain = [0, 1, 2].map((link) => b.process(`p${link}`, b.call(`call${link}`, `p${link + 1}`)));
  for (const processes of [chain, chain.toReversed()]) {
    const sim = simulate(b.definitions(...processes, b.process("sound", b.task("a"))));
    assert.throws(() => sim.start("p0"), refusal("invalid-model", /calls "p1", which cannot run because of "call1"/));
    assert.throws(() => sim.start("p2"), refusal("invalid-model", /calls "p3", which is not in the model/));
    assert.deepEqual(open(sim.start("sound")), ["a"]);
  }
});
