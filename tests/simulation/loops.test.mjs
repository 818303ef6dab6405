import assert from "node:assert/strict";
import { test } from "node:test";
import * as b from "../support/bpmn.mjs";
import { begin, completeAll, held, open, script } from "./drive.mjs";

const repeating = (settings, ...rest) =>
  b.bpmn(b.path(b.task("a", b.multiInstance(settings), ...rest), b.task("next")));
const items = { items: ["p", "q", "r"] };
const overItems = { collection: "= items", item: "item", output: "results" };

test("a Camunda 8 file's loopCounter counts from 1", () => {
  const { run } = begin(repeating({ ...overItems, element: "= loopCounter" }), items);
  for (const task of run.tasks) run.complete(task.id);
  assert.deepEqual(run.variables.results, [1, 2, 3]);
});

test("the item and loopIndex are local to their iteration", () => {
  const { run } = begin(repeating({ collection: "= items", item: "item" }), { ...items, item: "outer" });
  assert.deepEqual(run.variablesOf("a", { loopIndex: 1 }), { ...items, item: "q", loopIndex: 1 });
  for (const task of run.tasks) run.complete(task, { item: "changed" });
  assert.deepEqual(run.variables, { ...items, item: "outer" });
});

test("an output element named as the item starts as the item", () => {
  const { run } = begin(repeating({ ...overItems, element: "= item" }), items);
  run.complete("a", { item: "Q" }, { loopIndex: 1 });
  completeAll(run, "a", "a");
  assert.deepEqual(run.variables, { ...items, results: ["p", "Q", "r"] });
});

test("an iteration that sets no output does not inherit another's, or an outer variable", () => {
  const { run } = begin(repeating({ ...overItems, element: "= result", sequential: true }), { ...items, result: 0 });
  run.complete("a", { result: 1 });
  completeAll(run, "a", "a");
  assert.deepEqual(run.variables, { ...items, result: 0, results: [1, null, null] });
});

test("an output element may be a path into what each iteration maps", () => {
  const mapped = b.mappings({ inputs: { upper: "= upper case(item)" }, outputs: { result: "= upper + string(n)" } });
  const { run } = begin(repeating({ ...overItems, element: "= result" }, mapped), items);
  for (const task of run.tasks.reverse()) run.complete(task, { n: task.loopIndex });
  assert.deepEqual(run.variables, { ...items, results: ["P0", "Q1", "R2"] });
});

test("a loop that ends early leaves null for the iterations that it cancelled", () => {
  const { run } = begin(repeating({ ...overItems, element: "= result", until: '= result = "found"' }), items);
  run.complete("a", { result: "found" }, { loopIndex: 1 });
  assert.deepEqual([open(run), run.variables.results], [["next"], [null, "found", null]]);
});

test("a loop with no members writes an empty collection", () => {
  const { run } = begin(repeating({ ...overItems, element: "= item" }), { items: [], results: "stale" });
  assert.deepEqual([open(run), run.variables.results], [["next"], []]);
});

for (const prefix of ["numberOf", "nrOf"]) {
  test(`a completion condition sees the counters named ${prefix}…`, () => {
    const until = `= [${prefix}Instances, ${prefix}CompletedInstances, ${prefix}ActiveInstances] = [5, 2, 3]`;
    const { run } = begin(repeating({ cardinality: 5, until }));
    run.complete("a");
    assert.equal(run.tasks.length, 4);
    run.complete("a");
    assert.deepEqual(open(run), ["next"]);
  });
}

test("a cardinality that is no count is an incident", () => {
  for (const n of [-1, 1.5, "three", null, [1]]) {
    assert.deepEqual(held(begin(repeating({ cardinality: "= n" }), { n }).run), ["a expression-failed"]);
  }
});

test("nested loops collect nested outputs, and loopIndex is the nearest one", () => {
  const cell = script(
    "cell",
    "v",
    "= row * 10 + loopIndex",
    b.multiInstance({ cardinality: 2, output: "cells", element: "= v" }),
  );
  const rows = b.multiInstance({ collection: "= [1, 2]", item: "row", output: "table", element: "= cells" });
  assert.deepEqual(begin(b.bpmn(b.subProcess("rows", rows, cell))).run.variables, {
    table: [
      [10, 11],
      [20, 21],
    ],
  });
});

test("a standard loop stops at its maximum, and its condition sees each pass's result", () => {
  const passes = (settings) => begin(b.bpmn(script("s", "n", "= n + 1", b.loop(settings))), { n: 0 }).run.variables.n;
  assert.equal(passes({ condition: "= n < 5" }), 5);
  assert.equal(passes({ condition: "= n < 5", maximum: 3 }), 3);
  assert.equal(passes({ maximum: 4 }), 4);
  assert.equal(passes({ condition: "= false" }), 1);
  assert.equal(passes({ condition: "= false", testBefore: true }), 0);
});

test("a boundary timer covers all the passes of a loop", () => {
  const { sim, run } = begin(
    b.bpmn(b.task("a", b.loop({ condition: "= true" })), b.boundary("late", "a", b.timer("PT1H"))),
  );
  sim.advance("PT40M");
  run.complete("a");
  sim.advance("PT20M");
  assert.equal(run.status, "completed");
});

test("in a Camunda 7 file an iteration sees nrOfInstances", () => {
  const camunda = {
    "xmlns:camunda": "http://camunda.org/schema/1.0/bpmn",
    "camunda:assignee": "clerk-#{nrOfInstances}",
  };
  const { run } = begin(b.bpmn(b.element("userTask", "a", camunda, b.multiInstance({ cardinality: 2 }))));
  assert.equal(run.tasks[0]?.assignee, "clerk-2");
});
