import assert from "node:assert/strict";
import { test } from "node:test";
import { onWorkCompleted, Reasons } from "tokenway/port";
import * as b from "../support/bpmn.mjs";
import { declaredUnion } from "./support/declarations.mjs";
import { brief, run } from "./support/host.mjs";

const { boundary, catchEvent, end, path, start, task } = b;
const timed = [path(task("a"), task("next")), path(boundary("late", "a", b.timer("PT1H")), task("chase"))];
const watched = (...parts) => b.eventSubProcess("e", path(start("ping", b.message("m"), ...parts), task("inner")));

/** For each reason: a model, the work to complete, and all that the scope with that work answers. */
const CASES = {
  hostInterrupted: [timed, "late", ["cancel a bpmn.boundary.host-interrupted", "start chase"]],
  hostCompleted: [timed, "a", ["cancel late bpmn.boundary.superseded-by-host-completion", "start next"]],
  raceLost: [
    [path(b.race("r"), catchEvent("mail", b.message("m")), task("a")), path("r", catchEvent("late", b.timer("PT1H")))],
    "mail",
    ["cancel late bpmn.event-based-gateway.superseded-by-first-catch", "start a"],
  ],
  triggerSuperseded: [
    path(catchEvent("c", b.message("m"), b.signal("s")), task("a")),
    "c#1",
    ["cancel c bpmn.catch.superseded-by-first-trigger", "start a"],
  ],
  scopeInterrupted: [[task("a"), watched()], "ping", ["cancel a bpmn.event-subprocess.scope-interrupted", "start e"]],
  scopeCompleted: [[task("a"), watched()], "a", ["cancel ping bpmn.scope.completed", "complete Done"]],
  scopeTerminated: [
    [task("a"), path(task("b"), end("stop", b.terminate()))],
    "b",
    ["cancel a bpmn.scope.terminated", "complete Done"],
  ],
  scopeFaulted: [
    [task("a"), path(task("b"), end("oops", b.error("E")))],
    "b",
    ["cancel a bpmn.scope.faulted", "fault bpmn.error.thrown"],
  ],
  transactionCancelled: [
    b.transaction("t", task("a"), path(task("b"), end("quit", b.cancel()))),
    "b",
    ["cancel a bpmn.transaction.cancelled", "complete Cancelled"],
  ],
  completionConditionMet: [
    path(task("a", b.multiInstance({ cardinality: 2, until: "= true" })), task("b")),
    "a",
    ["cancel a bpmn.completion-condition.met", "start b"],
  ],
};

for (const [name, [parts, work, expected]] of Object.entries(CASES)) {
  test(`${name}: the teardown comes first, with its reason`, () => {
    const evaluation = run(parts).complete(work);
    assert.deepEqual(brief(evaluation), expected);
    assert.equal(evaluation.commands[0].reason, Reasons[name]);
  });
}

test("the exported reasons are all that the interpreter has, and each is shown above", () => {
  assert.deepEqual(Object.values(Reasons).sort(), declaredUnion("Reason").sort());
  assert.deepEqual(Object.keys(CASES), Object.keys(Reasons));
});

test("interrupting a subprocess is one command, whatever runs inside it", () => {
  const body = [task("a"), task("b"), task("c"), b.subProcess("deep", task("d"))];
  const host = run([b.subProcess("sub", body), boundary("late", "sub", b.timer("PT1H"))]);
  const { handle } = host.find("sub");
  const expected = { type: "cancelWorkSubtree", handle, elementId: "sub", reason: Reasons.hostInterrupted };
  assert.deepEqual(host.complete("late").commands, [expected]);
  assert.deepEqual(host.open, []);
});

test("work that a step starts and also cancels never reaches the host", () => {
  const host = run([path(start(), b.and("g"), task("a")), path("g", b.xor("x"), end("stop", b.terminate()))]);
  assert.deepEqual(brief(host.calls[0].evaluation), ["complete Done"]);
});

test("work that the snapshot does not list is not torn down, and that is noted", () => {
  const host = run(timed, { snapshot: { liveWork: [] } });
  assert.deepEqual(brief(host.complete("a")), ["start next"]);
  assert.ok(host.inspect().diagnostics.some(({ kind, elementId }) => kind === "workNotLive" && elementId === "late"));
});

test("a completion that comes after a terminate is absorbed", () => {
  const host = run(CASES.scopeTerminated[0]);
  const late = host.find("a");
  host.complete("b");
  assert.deepEqual(brief(onWorkCompleted(host.requestFor(late))), ["complete Done"]);
});
