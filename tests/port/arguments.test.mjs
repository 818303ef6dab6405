import assert from "node:assert/strict";
import { test } from "node:test";
import * as port from "tokenway/port";
import * as b from "../support/bpmn.mjs";
import { brief, definitionOf, run } from "./support/host.mjs";
import { assertRefused } from "./support/refusal.mjs";

const parts = [b.path(b.task("a"), b.task("b")), b.boundary("late", "a", b.timer("PT1H"))];
const report = run(parts).requestFor("a");
const { graph, state, host } = report;
const definition = definitionOf(parts);
const work = port.boundWorkOf(definition);

const ODD = {
  number: -1.5,
  text: "x",
  flag: true,
  object: { a: 1 },
  list: [null],
  callable() {},
  symbol: Symbol(),
  bigint: 1n,
  promise: Promise.resolve(),
};
const completed = (field) => (value) => port.onWorkCompleted({ ...report, [field]: value });
const started = (field) => (value) => port.start({ graph, host, [field]: value });
const snapshot = (field) => (value) => completed("host")({ ...host, [field]: value });

/** An argument; a call with some value in its place; the odd values that are of the right type for it. */
const ARGUMENTS = [
  ["the request of start", port.start],
  ["the request of a report", port.onWorkCompleted],
  ["the request of catcherOf", port.catcherOf],
  ...["graph", "state", "host", "bindingRef", "correlation", "iterationId", "outcomes"].map((it) => [
    it,
    completed(it),
  ]),
  ["handle", completed("handle"), "text"],
  ["locals", completed("locals"), "object"],
  ["prune", completed("prune"), "flag"],
  ...["startElementId", "fromElementId", "compensate", "cancel", "halt"].map((it) => [it, started(it)]),
  ["message", (message) => port.onWorkFaulted({ ...report, message }), "text"],
  ["errorCode", (errorCode) => port.onWorkFaulted({ ...report, message: "", errorCode }), "text"],
  ["the variables of a fault", (variables) => port.onWorkFaulted({ ...report, message: "", variables }), "object"],
  ["the errorCode of catcherOf", (errorCode) => port.catcherOf({ ...report, errorCode }), "text"],
  ["code", (code) => port.onWorkSignalled({ ...report, code }), "text"],
  [
    "payload",
    (payload) => port.onWorkSignalled({ ...report, code: "x", payload }),
    "number",
    "text",
    "flag",
    "object",
    "list",
  ],
  ...["liveWork", "capabilities", "now"].map((it) => [it, snapshot(it)]),
  ["variables", snapshot("variables"), "callable"],
  ["hasEnclosingScope", snapshot("hasEnclosingScope"), "flag"],
  ["scopeInstanceId", (scopeInstanceId) => started("host")({ ...host, scopeInstanceId }), "text"],
  ["invocationCorrelation", (invocationCorrelation) => started("host")({ ...host, invocationCorrelation }), "object"],
  ["the definition of boundWorkOf", (value) => port.boundWorkOf(value)],
  ["the definition of requirementsOf", (value) => port.requirementsOf(value)],
  ["the definition of buildGraph", (value) => port.buildGraph(value, work, port.FULL)],
  ["the bound work", (value) => port.buildGraph(definition, value, port.FULL)],
  ["the capabilities of a graph", (value) => port.buildGraph(definition, work, value)],
  ["sketch", (sketch) => port.boundWorkOf(definition, { sketch }), "flag"],
  ["the state of prune", (value) => port.prune(value)],
  ["dropCancelled", (dropCancelled) => port.prune(state, { dropCancelled }), "flag"],
  ["the graph of inspect", (value) => port.inspect(value, state)],
  ["the state of inspect", (value) => port.inspect(graph, value)],
  ["the variables of readerOf", (value) => port.readerOf(value), "object"],
];

for (const [name, call, ...fitting] of ARGUMENTS) {
  test(`${name} of the wrong type is refused, and the next call works`, () => {
    for (const [kind, value] of Object.entries(ODD)) {
      if (fitting.includes(kind)) call(value);
      else assert.throws(() => call(value), port.TokenwayError, `given the ${kind}`);
    }
    assert.equal(brief(port.onWorkCompleted(report)).at(-1), "start b");
  });
}

test("a required field that is missing is named", () => {
  for (const field of ["graph", "state", "host", "bindingRef", "handle", "correlation"]) {
    for (const nothing of [undefined, null]) assert.throws(() => completed(field)(nothing), new RegExp(field));
  }
});

test("a lone surrogate is refused wherever it would have been altered", () => {
  const half = "a\ud800";
  for (const call of [
    () => completed("handle")(half),
    () => completed("outcomes")([half]),
    () => completed("locals")({ [half]: 1 }),
    () => port.onWorkFaulted({ ...report, message: "", errorCode: half }),
    () => started("host")({ ...host, scopeInstanceId: half }),
  ]) {
    assertRefused(call, "invalid-argument", /surrogate/);
  }
});

test("a fault's message, which may have been cut anywhere, is mended and not refused", () => {
  assert.equal(port.onWorkFaulted({ ...report, message: "😀😀".slice(0, 3) }).continuation.message, "😀\ufffd");
});

test("__proto__ is a name like any other", () => {
  const xs = JSON.parse('[{ "__proto__": { "polluted": true } }]');
  const loop = b.task("__proto__", b.multiInstance({ collection: "= xs", item: "__proto__" }));
  const driver = run(loop, { variables: { xs } });
  const { iterationScope } = driver.find("__proto__");
  assert.equal(JSON.stringify(iterationScope), '{"loopIndex":0,"__proto__":{"__proto__":{"polluted":true}}}');
  assert.equal(Object.getPrototypeOf(iterationScope), Object.prototype);
  assert.deepEqual(brief(driver.complete("__proto__", { locals: xs[0] })), ["complete Done"]);
});

test("an option that does not exist is refused", () => {
  assertRefused(() => port.prune(state, { dropCanceled: true }), "invalid-argument", /"dropCanceled"/);
  assertRefused(() => port.prune(state, true), "invalid-argument", /options/);
  assertRefused(() => port.boundWorkOf(definition, { draft: true }), "invalid-argument", /"draft"/);
});

test("start refuses a field that it does not have, which would begin the scope in another way", () => {
  assertRefused(() => started("startElementID")("s"), "invalid-argument", /no option "startElementID"/);
  assertRefused(() => started("variables")({ amount: 1 }), "invalid-argument", /no option "variables"/);
});
