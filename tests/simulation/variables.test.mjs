import assert from "node:assert/strict";
import { test } from "node:test";
import * as b from "../support/bpmn.mjs";
import { begin, completeAll, open, refusal, script } from "./drive.mjs";

const oneTask = b.bpmn(b.task("a"));
const nested = (inputs, ...content) => b.subProcess("sub", b.mappings({ inputs }), ...content);

test("a result goes to the nearest scope that has the name, else to the root", () => {
  const inner = b.subProcess("inner", b.mappings({ inputs: { near: "= 0" } }), b.path(b.task("a"), b.task("b")));
  const { run } = begin(b.bpmn(b.path(nested({ near: "= 0", far: "= 0" }, inner, b.task("c")), b.task("d"))), {
    near: "root",
  });
  run.complete("a", { near: 1, far: 2, fresh: 3 });
  assert.deepEqual(run.variablesOf("b"), { near: 1, far: 2, fresh: 3 });
  assert.deepEqual(run.variablesOf("c"), { near: 0, far: 2, fresh: 3 });
  completeAll(run, "b", "c");
  assert.deepEqual(run.variablesOf("d"), { near: "root", fresh: 3 });
});

test("a local that is null still hides, and takes the place of, an outer variable", () => {
  const { run } = begin(b.bpmn(nested({ x: "= missing" }, b.path(b.task("a"), b.task("b")))), { x: 1 });
  assert.deepEqual(run.variablesOf("a"), { x: null });
  run.complete("a", { x: 2 });
  assert.deepEqual([run.variablesOf("b"), run.variables], [{ x: 2 }, { x: 1 }]);
});

test("input mappings see those before them, and text without = is a constant", () => {
  const inputs = { net: "= amount", gross: "= net * 1.19", label: "amount", "to.city": "= city", "to.zip": "= 1" };
  const { run } = begin(b.bpmn(b.task("a", b.mappings({ inputs }))), { amount: 100, city: "Oslo" });
  const { amount, city, ...locals } = run.variablesOf("a");
  assert.deepEqual(locals, { net: 100, gross: 119, label: "amount", to: { city: "Oslo", zip: 1 } });
  run.complete("a");
  assert.deepEqual(run.variables, { amount, city });
});

test("with output mappings only the mapped values leave, and a path keeps the rest of its object", () => {
  const outputs = { "order.paid": "= response.ok", attempts: "= tries + 1" };
  const { run } = begin(b.bpmn(b.task("a", b.mappings({ inputs: { tries: "= 1" }, outputs }))), { order: { id: 7 } });
  run.complete("a", { response: { ok: true }, noise: 1 });
  assert.deepEqual(run.variables, { order: { id: 7, paid: true }, attempts: 2 });
});

test("an interrupted subprocess does not apply its output mappings", () => {
  const sub = b.subProcess("sub", b.mappings({ outputs: { left: "= true" } }), b.task("a"));
  const { sim, run } = begin(b.bpmn(sub, b.boundary("late", "sub", b.timer("PT1H"))));
  sim.advance("PT1H");
  assert.deepEqual([run.status, run.variables], ["completed", {}]);
});

test("a data object is a variable of its scope, by name", () => {
  const sub = b.subProcess("sub", b.element("dataObject", "d", { name: "draft" }), b.path(b.task("a"), b.task("b")));
  const { run } = begin(b.bpmn(b.path(sub, b.task("c"))));
  run.complete("a", { draft: "v1", other: 1 });
  assert.deepEqual(run.variablesOf("b"), { draft: "v1", other: 1 });
  run.complete("b");
  assert.deepEqual(run.variables, { other: 1 });
});

test("a data object of the process keeps the value that it is started with", () => {
  const { run } = begin(b.bpmn(b.element("dataObject", "d", { name: "order" }), b.task("a")), { order: 7 });
  assert.deepEqual(run.variablesOf("a"), { order: 7 });
});

test("setVariables writes to the root, or with `at` as that task would", () => {
  const { run } = begin(b.bpmn(nested({ x: "= 0" }, b.task("a"))));
  run.setVariables({ x: "root" });
  run.setVariables({ x: "local", y: 1 }, { at: "a" });
  assert.deepEqual(run.variables, { x: "root", y: 1 });
  assert.deepEqual(run.variablesOf("a"), { x: "local", y: 1 });
});

test("a script computes in decimals, and writes dates and durations as ISO text", () => {
  const { run } = begin(b.bpmn(script("s", "r", '= [0.1 + 0.2, now() + duration("P1D"), duration("PT90M")]')));
  assert.deepEqual(run.variables, { r: [0.3, "2030-01-02T00:00:00Z", "PT1H30M"] });
});

test("a variable that no expression touches comes back exactly as it went in", () => {
  const numbers = [0.1 + 0.2, 5e-324, Number.MAX_VALUE, 2 ** 53 + 2, 1e21, -1e-7];
  const variables = { numbers, text: "\0é😀\u2028", "": null, "a.b": { z: 1, a: [] } };
  const { run } = begin(b.bpmn(script("s", "copy", "= numbers")), variables);
  assert.equal(JSON.stringify(run.variables), JSON.stringify({ ...variables, copy: numbers }));
});

test("variables are copied in and out", () => {
  const given = { list: [1] };
  const { run } = begin(oneTask, given);
  given.list.push(2);
  run.variables.list.push(3);
  assert.deepEqual(run.variables, { list: [1] });
});

test("a Date becomes ISO text, and an undefined property is left out", () => {
  const { run } = begin(oneTask, { at: new Date(0), gone: undefined });
  assert.deepEqual(run.variables, { at: "1970-01-01T00:00:00.000Z" });
});

test("what JSON cannot hold is refused by its path, and the task stays open", () => {
  const { run } = begin(oneTask);
  for (const bad of [Number.NaN, 1n, () => {}, new Map(), undefined, Symbol("s"), new Date(Number.NaN)]) {
    assert.throws(() => run.complete("a", { ok: 1, x: { y: [bad] } }), refusal("invalid-argument", /x\.y\[0\]/));
  }
  for (const bad of [[], "text", 3]) assert.throws(() => run.complete("a", bad), refusal("invalid-argument"));
  assert.deepEqual([open(run), run.variables], [["a"], {}]);
});

test("variables that were not awaited are refused as a promise", () => {
  const { sim, run } = begin(oneTask);
  const variables = Promise.resolve({});
  assert.throws(() => sim.start(run.processId, variables), refusal("invalid-argument", /is a Promise/));
  assert.throws(() => sim.publish("m", { variables }), refusal("invalid-argument", /is a Promise/));
});

test("__proto__ is a name like any other", () => {
  const variables = JSON.parse('{"__proto__": {"polluted": true}, "constructor": 1}');
  const jobs = [];
  const handlers = { a: (job) => void jobs.push(job.variables) };
  const { run } = begin(b.bpmn(b.path(b.task("a"), script("s", "r", "= __proto__.polluted"))), variables, { handlers });
  const [seen] = jobs;
  assert.deepEqual(Object.keys(seen), ["__proto__", "constructor"]);
  assert.deepEqual(Object.entries(run.variables), [...Object.entries(variables), ["r", true]]);
  assert.deepEqual([seen.polluted, run.variables.polluted, {}.polluted], [undefined, undefined, undefined]);
});

test("a lone surrogate is refused, never replaced", () => {
  const { sim, run } = begin(oneTask);
  const calls = [
    () => run.complete("a", { x: "\ud800" }),
    () => run.setVariables({ "\udc00": 1 }),
    () => run.throwError("a", "\ud800"),
    () => sim.publish("\ud800"),
    () => sim.publish("m", { correlationKey: "\ud800" }),
    () => sim.broadcast("\ud800"),
    () => sim.start("main", {}, { id: "\ud800" }),
  ];
  for (const call of calls) assert.throws(call, refusal("invalid-argument", /surrogate/));
  assert.deepEqual([open(run), sim.runs.length], [["a"], 1]);
});

test("the variables of an instance that has ended cannot be set", () => {
  const { run } = begin(b.bpmn(b.start()));
  assert.throws(() => run.setVariables({ x: 1 }), { message: /ended/ });
});

test("only what an error catcher or a message start event maps is kept", () => {
  const mapped = b.mappings({ outputs: { why: "= reason" } });
  const variables = { reason: "funds", noise: 1 };
  const { sim, run } = begin(
    b.bpmn(
      b.path(b.start(), b.task("a")),
      b.boundary("on", "a", b.error(), mapped),
      b.start("s", b.message("m"), mapped),
    ),
  );
  run.throwError("a", "E", { variables });
  assert.deepEqual(run.variables, { why: "funds" });
  assert.deepEqual(sim.publish("m", { variables }).run.variables, { why: "funds" });
});

test("setVariables refuses a place that it would have to ignore", () => {
  const { run } = begin(oneTask);
  for (const place of [{ loopIndex: 0 }, { nth: 0 }, { at: "a", scopeId: 0 }]) {
    assert.throws(() => run.setVariables({ x: 1 }, place), refusal("invalid-argument", /scopeId, or else at/));
  }
  assert.deepEqual(run.variables, {});
});
