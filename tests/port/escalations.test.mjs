import assert from "node:assert/strict";
import { test } from "node:test";
import { ESCALATION_SIGNAL_CODE, onWorkCompleted, onWorkSignalled } from "tokenway/port";
import * as b from "../support/bpmn.mjs";
import { brief, graphOf, run } from "./support/host.mjs";
import { assertRefused } from "./support/refusal.mjs";

const { boundary, end, escalation, path, start, task, throwEvent } = b;
const thrower = path(task("a"), throwEvent("up", escalation("X")), task("b"));
const on = (id, ...parts) => path(boundary(id, "sub", ...parts), task(`after_${id}`));

test("an escalation signals the parent, with its identity in the payload, and then yields", () => {
  const evaluation = run(b.subProcess("sub", thrower)).complete("a");
  const payload = { escalationCode: "X", elementId: "up" };
  assert.deepEqual(evaluation.commands[0], { type: "signalEnclosingScope", code: ESCALATION_SIGNAL_CODE, payload });
  assert.deepEqual(brief(evaluation), ["signal bpmn.escalation", "start sub#yield"]);
});

test("with no enclosing scope there is no signal, and the token goes on", () => {
  const host = run(thrower);
  assert.deepEqual(brief(host.complete("a")), ["start b"]);
  assert.ok(host.inspect().diagnostics.some(({ kind }) => kind === "escalationUnhandled"));
});

test("an interrupting catcher cancels the thrower, whose next task never starts", () => {
  const host = run([b.subProcess("sub", thrower), on("x", escalation("X"))]);
  host.complete("a");
  assert.deepEqual(brief(host.calls.at(-1).evaluation), ["cancel sub bpmn.boundary.host-interrupted", "start after_x"]);
  assert.deepEqual(host.open, ["after_x"]);
});

test("a non-interrupting catcher lets the thrower go on, and the exact code comes first", () => {
  const host = run([
    b.subProcess("sub", thrower),
    on("any", escalation()),
    on("x", escalation("X"), b.nonInterrupting),
  ]);
  host.complete("a");
  assert.deepEqual(host.open, ["after_x", "b", "sub"]);
});

test("an escalation climbs one scope at a time", () => {
  const host = run([
    b.subProcess("sub", b.subProcess("deep", thrower)),
    on("y", escalation("Y")),
    on("any", escalation()),
  ]);
  host.complete("a");
  const signalled = host.calls.filter(({ entry }) => entry === "onWorkSignalled");
  assert.deepEqual(
    signalled.map(({ scope }) => scope.graph.id),
    ["sub", "main"],
  );
  assert.deepEqual(host.open, ["after_any"]);
});

test("an event subprocess in the thrower's scope catches it with no signal", () => {
  const handler = b.eventSubProcess("e", path(start("s", escalation("X"), b.nonInterrupting), task("z")));
  assert.deepEqual(brief(run(b.subProcess("sub", thrower, handler)).complete("a")), ["start e", "start b"]);
});

test("an escalation end event that is the last token is heard before its scope completes", () => {
  const host = run([
    path(b.subProcess("sub", path(start(), end("up", escalation("X")))), task("next")),
    on("x", escalation("X")),
  ]);
  assert.deepEqual(host.open, ["after_x"]);
});

test("a fault in a step that also signals is pending until the next callback", () => {
  const body = [path(task("a"), end("up", escalation("X"))), path("a", b.xor("x"), end("oops", b.error("E")))];
  const host = run(b.subProcess("sub", body));
  const { scope } = host.find("a");
  const evaluation = onWorkCompleted(host.requestFor("a"));
  assert.deepEqual(brief(evaluation), ["signal bpmn.escalation", "start sub#yield"]);
  const { pendingFault } = host.inspect({ graph: graphOf(scope.definition), state: evaluation.state });
  assert.deepEqual([pendingFault.elementId, pendingFault.errorCode], ["oops", "E"]);
  host.complete("a");
  assert.deepEqual(brief(host.callsOf("sub").at(-1).evaluation), ["fault bpmn.error.thrown"]);
});

test("a payload that no scope sent is refused", () => {
  const request = run(b.call("c", "other")).requestFor("c");
  for (const payload of [undefined, null, 7, {}, { elementId: "up", escalationCode: 7 }]) {
    assertRefused(() => onWorkSignalled({ ...request, code: ESCALATION_SIGNAL_CODE, payload }), "invalid-report");
  }
});
