import assert from "node:assert/strict";
import { test } from "node:test";
import * as port from "tokenway/port";
import * as b from "../support/bpmn.mjs";
import { declaredUnion } from "./support/declarations.mjs";
import { definitionOf, graphOf, run } from "./support/host.mjs";
import { assertRefused } from "./support/refusal.mjs";

test("FULL is every capability that the wasm knows", () => {
  const { message } = assertRefused(() => graphOf(definitionOf(), ["?"]), "invalid-argument");
  assert.ok(message.endsWith(`[${port.FULL.join(", ")}].`), message);
  assert.deepEqual(port.FULL, declaredUnion("Capability"));
});

test("the fault codes are all that the interpreter has", () => {
  assert.deepEqual(Object.values(port.FaultCodes), declaredUnion("FaultCode"));
});

test("the outcomes are those that scopes complete with", () => {
  const host = run(b.transaction("t", b.path(b.start(), b.end("quit", b.cancel()))));
  assert.equal(host.callsOf("t")[0].evaluation.continuation.outcome, port.Outcomes.cancelled);
  assert.equal(run([]).ending.outcome, port.Outcomes.done);
});

test("the codes that the specification fixes have their values", () => {
  assert.equal(port.ESCALATION_SIGNAL_CODE, "bpmn.escalation");
  assert.equal(port.DIAGNOSTICS_CAP, 200);
  assert.deepEqual(port.ValueTypes, { integer: "integer", any: "any" });
});
