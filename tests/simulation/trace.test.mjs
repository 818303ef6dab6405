import assert from "node:assert/strict";
import { test } from "node:test";
import * as b from "../support/bpmn.mjs";
import { begin, refusal, script, traced } from "./drive.mjs";

const line = b.bpmn(b.path(b.start(), b.task("a", { name: "Work" }), b.end()));
const story = (events) => events.map(({ type, elementId }) => `${type} ${elementId}`);

test("the trace tells each step in order, with its time and no values", () => {
  const { sim, run } = begin(line);
  const before = run.trace;
  sim.advance("PT1H");
  run.complete("a", { password: "secret" });
  assert.deepEqual(story(before), [
    "instanceStarted main",
    "entered start",
    "completed start",
    "flowTaken start_a",
    "entered a",
  ]);
  const [set, completed, ...rest] = run.trace.slice(before.length);
  const place = { elementId: "a", name: "Work", processId: "main", scopeId: 0, at: "2030-01-01T01:00:00Z" };
  assert.deepEqual(set, { type: "variablesSet", names: ["password"], ...place });
  assert.deepEqual(completed, { type: "completed", elementType: "task", tokenId: before.at(-1).tokenId, ...place });
  assert.deepEqual(story(rest), ["flowTaken a_end", "entered end", "completed end", "instanceEnded main"]);
});

test("an interruption cancels what is inside before what is around it", () => {
  const xml = b.bpmn(
    b.subProcess("outer", b.subProcess("inner", b.task("a"))),
    b.boundary("on", "outer", b.signal("s")),
  );
  const { sim, run } = begin(xml);
  sim.broadcast("s");
  assert.deepEqual(traced(run, "cancelled"), ["a", "inner", "outer"]);
});

test("an incident is traced when it is raised and when it is resolved", () => {
  const { run } = begin(b.bpmn(script("s", "r", "= 1 / n")), { n: 0 });
  const [{ code, message }] = run.incidents;
  run.resolve("s", { n: 1 });
  const [raised, resolved] = run.trace.filter(({ type }) => type.startsWith("incident"));
  assert.deepEqual([raised.code, raised.message, resolved.type], [code, message, "incidentResolved"]);
});

test("with trace: false there is none", () => {
  const { run } = begin(line, {}, { trace: false });
  assert.deepEqual([run.trace, run.traceLength, run.readTrace(0, 5)], [[], 0, []]);
});

test("readTrace gives any part, across the pages in which it is fetched", () => {
  const { run } = begin(b.bpmn(script("s", "r", "= 1", b.multiInstance({ cardinality: 20_000 }))));
  const { trace, traceLength } = run;
  assert.deepEqual([trace.length, traceLength > 50_001], [traceLength, true]);
  assert.deepEqual(run.readTrace(49_999, 3), trace.slice(49_999, 50_002));
  assert.deepEqual(run.readTrace(traceLength - 1, 10), trace.slice(-1));
  assert.deepEqual(run.readTrace(traceLength + 100_000, 10), []);
  assert.throws(() => run.readTrace(-1), refusal("invalid-argument"));
});

test('trace: "port" adds each call of the interpreter, and changes nothing else', () => {
  const [plain, port] = [true, "port"].map((trace) => begin(line, {}, { trace }).run);
  for (const run of [plain, port]) run.complete("a");
  const isCall = ({ type }) => type === "portCall";
  assert.deepEqual(
    port.trace
      .filter(isCall)
      .map(({ event, continuation, commands }) => [event.type, continuation.type, commands.length]),
    [
      ["start", "defer", 1],
      ["onWorkCompleted", "complete", 0],
    ],
  );
  assert.deepEqual(
    port.trace.filter((event) => !isCall(event)),
    plain.trace,
  );
});

test("scopes lists what runs, under the ids that the trace and setVariables use", () => {
  const each = b.multiInstance({ collection: '= ["p"]', item: "item" });
  const main = b.process("main", b.subProcess("sub", each, b.call("call", "child")), b.task("other"));
  const { run } = begin(b.definitions(main, b.process("child", b.task("a"))), { x: 1 });
  const [root, sub, call] = run.scopes;
  assert.deepEqual(root, { id: 0, elementId: "main", processId: "main", variables: { x: 1 } });
  assert.deepEqual([sub.parentId, sub.loopIndex, sub.variables], [0, 0, { item: "p", loopIndex: 0 }]);
  assert.deepEqual([call.parentId, call.elementId, call.processId], [sub.id, "call", "child"]);
  assert.equal(run.trace.findLast(({ elementId }) => elementId === "a").scopeId, call.id);
  run.setVariables({ item: "q", y: 2 }, { scopeId: sub.id });
  assert.deepEqual([run.scopes[1].variables.item, run.variables], ["q", { x: 1, y: 2 }]);
  run.complete("a");
  assert.equal(run.scopes.length, 1);
  assert.throws(() => run.setVariables({ z: 1 }, { scopeId: sub.id }), refusal("not-found"));
});
