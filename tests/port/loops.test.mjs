import assert from "node:assert/strict";
import { test } from "node:test";
import * as b from "../support/bpmn.mjs";
import { brief, run } from "./support/host.mjs";
import { assertRefused } from "./support/refusal.mjs";

const { multiInstance, path, task } = b;
const each = (settings, variables) => run(path(task("a", multiInstance(settings)), task("z")), { variables });
const scopesOf = (host) => host.work.map((work) => work.iterationScope);

test("a cardinality starts that many iterations, each with its index and its own id", () => {
  const host = each({ cardinality: "= n" }, { n: 3 });
  assert.deepEqual(scopesOf(host), [{ loopIndex: 0 }, { loopIndex: 1 }, { loopIndex: 2 }]);
  assert.equal(new Set(host.work.map((work) => work.iterationId)).size, 3);
  assert.equal(host.work[0].schedulingCause, "multi-instance");
  assert.deepEqual(
    [...host.work].reverse().map((work) => brief(host.complete(work))),
    [[], [], ["start z"]],
  );
});

test("a collection seeds each iteration with its item, exactly as it went in", () => {
  const lines = [null, 0.1 + 0.2, 1e300, "😀", { b: [], a: {} }];
  const host = each({ collection: "= lines", item: "line" }, { lines });
  assert.equal(JSON.stringify(scopesOf(host)), JSON.stringify(lines.map((line, loopIndex) => ({ loopIndex, line }))));
});

test("a sequential loop reads its collection once", () => {
  const host = each({ collection: "= xs", item: "x", sequential: true }, { xs: ["p", null] });
  assert.deepEqual(scopesOf(host), [{ loopIndex: 0, x: "p" }]);
  host.variables.xs = [];
  host.complete("a");
  assert.deepEqual(scopesOf(host), [{ loopIndex: 1, x: null }]);
});

test("a loop with no members goes straight on", () => {
  assert.deepEqual(each({ collection: "= xs" }, { xs: [] }).open, ["z"]);
  assert.deepEqual(each({ cardinality: 0 }).open, ["z"]);
});

test("a completion condition sees the counters, under both names, and the iteration's locals", () => {
  const host = each({ cardinality: 4, until: "= numberOfCompletedInstances >= 2 and nrOfInstances = 4 and agreed" });
  for (const agreed of [true, false]) assert.deepEqual(brief(host.complete("a", { locals: { agreed } })), []);
  host.complete("a", { locals: { agreed: true } });
  assert.deepEqual(host.open, ["z"]);
});

test("outputs are assigned in input order, and the token waits for that", () => {
  const host = each({ collection: "= xs", item: "x", output: "rs", element: "= r" }, { xs: [1, 2] });
  host.complete(host.work[1], { locals: { r: "second" } });
  host.complete("a", { locals: { r: "first" } });
  assert.deepEqual(host.find("a#assign").input, { type: "assign", name: "rs", value: ["first", "second"] });
  assert.deepEqual(brief(host.complete("a#assign")), ["start z"]);
});

test("a loop with no members still assigns its output", () => {
  assert.deepEqual(each({ cardinality: 0, output: "rs", element: "= r" }).find("a#assign").input.value, []);
});

test("a boundary event belongs to the activity as a whole", () => {
  const host = run([task("a", multiInstance({ cardinality: 3 })), path(b.boundary("on", "a", b.error()), task("z"))]);
  const cancelled = "cancel a bpmn.boundary.host-interrupted";
  assert.deepEqual(brief(host.fail("a", "E")), [cancelled, cancelled, "start z"]);
});

test("each iteration of a subprocess is a scope that sees its own item", () => {
  const body = [path(b.xor("g"), b.when("= x > 1"), task("big")), path("g", b.otherwise, task("small"))];
  const host = run(b.subProcess("s", multiInstance({ collection: "= xs", item: "x" }), body), {
    variables: { xs: [1, 2] },
  });
  assert.deepEqual(host.open, ["big", "s", "s", "small"]);
});

test("a standard loop tests after each pass, or before it too, up to its maximum", () => {
  const passes = (settings) => {
    const host = run(task("a", b.loop(settings)));
    while (!host.ending) host.complete("a");
    return host.calls.length - 1;
  };
  assert.equal(passes({ condition: "= false" }), 1);
  assert.equal(passes({ condition: "= false", testBefore: true }), 0);
  assert.equal(passes({ condition: "= true", maximum: 3 }), 3);
});

test("an item may not take the place of loopIndex", () => {
  assertRefused(() => each({ collection: "= xs", item: "loopIndex" }, { xs: ["p"] }), "invalid-model", /loopIndex/);
});

test("items, locals and outputs at the limit of nesting survive in the state", () => {
  const nested = (depth) => (depth === 0 ? 1 : [nested(depth - 1)]);
  const settings = { collection: "= xs", item: "x", sequential: true, output: "rs", element: "= r", until: "= enough" };
  const host = each(settings, { xs: [1, nested(99)] });
  host.complete("a", { locals: { r: nested(99), unused: nested(100) } });
  host.variables.enough = false;
  assert.deepEqual(host.complete("main#incident").commands[0].iterationScope.x, nested(99));
  assert.deepEqual(host.complete("a", { locals: { r: 2 } }).commands[0].input.value, [nested(99), 2]);
});
