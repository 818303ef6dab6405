import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "tokenway";
import { boundWorkOf, buildGraph, ExecutionError, FULL } from "tokenway/port";
import * as b from "../support/bpmn.mjs";
import { definitionOf, graphOf } from "./support/host.mjs";
import { assertRefused } from "./support/refusal.mjs";

const { boundary, catchEvent, end, path, start, task, throwEvent } = b;
const twice = b.multiInstance({ cardinality: 2 });

/** What is wrong; the finding's code; the element that it names; the model. */
const MALFORMED = [
  ["a flow to nowhere", "dangling-flow", "a_gone", path(task("a"), "gone")],
  ["a flow from nowhere", "dangling-flow", "gone_a", path("gone", task("a"))],
  ["a flow into a subprocess", "flow-crosses-scope", "a_in", [path(task("a"), "in"), b.subProcess("s", task("in"))]],
  ["a flow out of an end event", "illegal-flow", "end_a", path(end(), task("a"))],
  ["a flow into a start event", "illegal-flow", "a_start", path(task("a"), start())],
  ["a flow into a boundary event", "illegal-flow", "a_on", path(task("a"), boundary("on", "a", b.error()))],
  [
    "a flow into an event subprocess",
    "illegal-flow",
    "a_e",
    path(task("a"), b.eventSubProcess("e", start("s", b.error()))),
  ],
  [
    "a default flow of another node",
    "dangling-default",
    "x",
    [b.xor("x", { default: "a_b" }), path(task("a"), task("b"))],
  ],
  ["a boundary event on nothing", "dangling-boundary", "on", boundary("on", "gone", b.error())],
  ["a boundary event on a gateway", "dangling-boundary", "on", [b.xor("x"), boundary("on", "x", b.error())]],
  [
    "a cardinality and a collection",
    "invalid-loop",
    "a",
    task("a", b.multiInstance({ cardinality: 2, collection: "= xs" })),
  ],
  ["a multi-instance transaction", "invalid-loop", "t", b.transaction("t", twice)],
  ["a looping transaction", "invalid-loop", "t", b.transaction("t", b.loop({ maximum: 2 }))],
  ["a looping event subprocess", "invalid-loop", "e", b.eventSubProcess("e", twice, start("s", b.error()))],
  [
    "an output collection with no element",
    "invalid-loop",
    "a",
    task("a", b.multiInstance({ cardinality: 2, output: "r" })),
  ],
  ["no cardinality and no collection", "missing-count", "a", task("a", b.multiInstance({}))],
  ["a loop that cannot end", "missing-condition", "a", task("a", b.loop({}))],
  [
    "a complex join with no condition",
    "missing-condition",
    "c",
    [path(task("a"), b.element("complexGateway", "c")), path(task("b"), "c")],
  ],
  ["a start quantity of zero", "invalid-quantity", "a", task("a", { startQuantity: 0 })],
  ["a completion quantity of zero", "invalid-quantity", "a", task("a", { completionQuantity: 0 })],
  ["a race that leads to a task", "invalid-race", "r", path(b.race("r"), task("a"))],
  ["a link that nothing catches", "dangling-link", "go", throwEvent("go", b.link("L"))],
  ["two catches of one link", "duplicate-link", "l2", [catchEvent("l1", b.link("L")), catchEvent("l2", b.link("L"))]],
  ["an event subprocess with no start", "missing-start", "e", b.eventSubProcess("e", task("a"))],
  ["a cancel end outside a transaction", "misplaced-event", "end", end("end", b.cancel())],
  ["a cancel boundary on a task", "misplaced-event", "on", [task("a"), boundary("on", "a", b.cancel())]],
  [
    "an error that does not interrupt",
    "misplaced-event",
    "on",
    [task("a"), boundary("on", "a", b.error(), b.nonInterrupting)],
  ],
  ["an error caught in the flow", "misplaced-event", "c", catchEvent("c", b.error())],
  ["a timer that is thrown", "misplaced-event", "t", throwEvent("t", b.timer("PT1H"))],
  ["a trigger that starts a plain subprocess", "misplaced-event", "s", b.subProcess("sub", start("s", b.message("m")))],
  ["compensation of nothing", "invalid-compensation", "t", throwEvent("t", b.compensation("gone"))],
  ["a timer that cannot be read", "invalid-timer", "c", catchEvent("c", b.timer("PT5X"))],
  ["a condition that does not parse", "invalid-expression", "a_b", path(task("a"), b.when("= 1 +"), task("b"))],
  ["a call of an unknown function", "invalid-expression", "a_b", path(task("a"), b.when("= nosuch(1)"), task("b"))],
  [
    "a cardinality in another language",
    "foreign-expression",
    "a",
    task("a", b.multiInstance({ cardinality: "xs.size();" })),
  ],
  ["a mapping to no name", "invalid-mapping", "a", task("a", b.mappings({ outputs: { "x..y": "= 1" } }))],
];

for (const [problem, code, elementId, parts] of MALFORMED) {
  test(`${problem} loads with a finding, and is refused at build`, () => {
    const xml = b.bpmn(parts);
    const model = load(xml);
    const error = assertRefused(() => graphOf(model.definition()), "invalid-model", new RegExp(`"${elementId}"`));
    const placeOf = (it) => [it.code, it.elementId, it.line];
    assert.ok(error instanceof ExecutionError);
    assert.deepEqual(error.findings.map(placeOf), [[code, elementId, b.lineOf(xml, elementId)]]);
    assert.deepEqual(
      model.findings.filter((it) => it.severity === "error"),
      error.findings,
    );
  });
}

test("two elements with one id are refused", () => {
  assertRefused(() => graphOf(definitionOf(task("a"), b.subProcess("s", task("a")))), "invalid-model", /id of another/);
});

test("every error is listed at once, by line, those in subprocesses too", () => {
  const xml = b.bpmn(path(task("a"), "gone"), b.subProcess("s", end("stop", b.cancel())), b.transaction("t", twice));
  const error = assertRefused(() => graphOf(load(xml).definition()), "invalid-model");
  assert.deepEqual(
    error.findings.map((it) => it.elementId),
    ["a_gone", "stop", "t"],
  );
  assert.deepEqual([error.elementId, error.line], ["a_gone", b.lineOf(xml, "a_gone")]);
  for (const { line, message } of error.findings) assert.ok(error.message.includes(`line ${line}: ${message}`));
});

test("bound work that is missing, unknown or supplied twice is listed at once", () => {
  const xml = b.bpmn(path(task("a"), task("b")));
  const work = [{ bindingRef: "a" }, { bindingRef: "a" }, { bindingRef: "z" }];
  const error = assertRefused(() => buildGraph(load(xml).definition(), work, FULL), "invalid-bound-work", /"z"/);
  assert.ok(error instanceof ExecutionError);
  assert.deepEqual(
    error.findings.map((it) => it.code),
    ["duplicate-binding", "unknown-binding", "missing-binding"],
  );
  assert.deepEqual([error.findings[2].elementId, error.findings[2].line], ["b", b.lineOf(xml, "b")]);
});

test("bound work may come in any order, and with the host's own fields", () => {
  const graph = buildGraph(
    definitionOf(task("a"), task("b")),
    [{ bindingRef: "b", queue: 1 }, { bindingRef: "a" }],
    [],
  );
  assert.equal(graph.id, "main");
});

test("a catch that both starts its process and stands in a race binds its mapping once", () => {
  const heard = catchEvent("heard", b.message("m"), b.mappings({ outputs: { x: "= y" } }));
  const definition = load(
    b.bpmn(path(b.race("first", { instantiate: true }), heard, b.race("again"), "heard")),
  ).definition();
  const work = boundWorkOf(definition);
  assert.deepEqual(
    work.map(({ bindingRef }) => bindingRef),
    ["heard", "heard#mapping", "main#incident"],
  );
  buildGraph(definition, work, FULL);
});

test("bound work says what each kind needs", () => {
  const work = boundWorkOf(
    definitionOf(
      b.element("userTask", "review", { name: "Review" }),
      b.call("bill", "billing"),
      catchEvent("wait", b.timer("= delay")),
      catchEvent("paid", b.message("Paid", "= orderId")),
      throwEvent("stop", b.signal("Stop")),
      b.subProcess("sub", task("inner")),
    ),
  );
  const [review, bill, wait, paid, stop, sub] = work;
  const [bindingRef, elementId] = ["review", "review"];
  assert.deepEqual(review, {
    bindingRef,
    elementId,
    name: "Review",
    kind: "task",
    elementType: "userTask",
    type: "review",
    headers: {},
  });
  assert.deepEqual([bill.kind, bill.process], ["call", "billing"]);
  assert.deepEqual([wait.kind, wait.timer], ["timer", { type: "duration", value: { expression: "= delay" } }]);
  assert.deepEqual([paid.kind, paid.message, paid.correlationKey], ["message", "Paid", { expression: "= orderId" }]);
  assert.deepEqual([stop.kind, stop.signal], ["throwSignal", "Stop"]);
  assert.deepEqual([sub.kind, sub.nestedProcess.id], ["subProcess", "sub"]);
  assert.deepEqual(
    boundWorkOf(sub.nestedProcess).map((it) => it.bindingRef),
    ["inner"],
  );
});

test("a definition that is changed in place is built as it now stands", () => {
  const definition = definitionOf(task("a"));
  const before = graphOf(definition);
  definition.scopes[0].elements[0].id = "renamed";
  assertRefused(() => boundWorkOf(definition), "invalid-definition", /fingerprint/);
  delete definition.fingerprint;
  assert.deepEqual(
    boundWorkOf(definition).map((it) => it.bindingRef),
    ["renamed"],
  );
  assert.notEqual(graphOf(definition).fingerprint, before.fingerprint);
});

test("a sketch builds what a strict build refuses, and leaves the strict build refusing", () => {
  const definition = definitionOf(task("a", b.multiInstance({})));
  assert.equal(graphOf(definition, FULL, { sketch: true }).id, "main");
  assertRefused(() => graphOf(definition), "invalid-model");
});
