import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "tokenway";
import { CapabilityError, FULL, requirementsOf, rootSnapshot, start } from "tokenway/port";
import * as b from "../support/bpmn.mjs";
import { definitionOf, graphOf } from "./support/host.mjs";
import { assertRefused } from "./support/refusal.mjs";

const { path, task } = b;
const undone = [task("a"), b.undoneBy("a", task("undo"))];

/** The one capability that a model needs; the element that needs it; the model. */
const NEEDS = [
  ["subtreeCancellation", "on", [task("a"), b.boundary("on", "a", b.timer("PT1H"))]],
  ["subtreeCancellation", "r", path(b.race("r"), b.catchEvent("c", b.message("m")))],
  ["subtreeCancellation", "stop", b.end("stop", b.terminate())],
  ["subtreeCancellation", "quit", b.transaction("t", b.end("quit", b.cancel()))],
  ["subtreeCancellation", "e", b.eventSubProcess("e", b.start("s", b.message("m")))],
  ["scopeSignalling", "up", b.subProcess("s", b.throwEvent("up", b.escalation("X")))],
  ["iterationScopes", "a", task("a", b.multiInstance({ cardinality: 2 }))],
  ["scopeVariables", "a", path(task("a"), b.when("= ok"), task("b"))],
  ["throws", "t", b.throwEvent("t", b.signal("s"))],
  ["throws", "m", b.throwEvent("m", b.message("m"))],
  ["scripts", "s", b.element("scriptTask", "s", { scriptFormat: "feel" }, b.child("script", {}, "1 + 1"))],
  ["conditions", "c", b.catchEvent("c", b.conditional("= ok"))],
  ["decisions", "x", [path(b.xor("x"), task("a")), path("x", task("b"))]],
  ["mappings", "a", task("a", b.mappings({ inputs: { x: "= 1" } }))],
  ["scopeCompensation", "s", path(b.subProcess("s", undone), b.throwEvent("t", b.compensation()))],
];

for (const [capability, elementId, parts] of NEEDS) {
  test(`"${elementId}" needs ${capability}, and nothing else`, () => {
    const xml = b.bpmn(parts);
    const definition = load(xml).definition();
    assert.deepEqual(requirementsOf(definition), [capability]);
    assert.deepEqual(graphOf(definition, [capability]).capabilities, [capability]);
    const others = FULL.filter((name) => name !== capability);
    const error = assertRefused(() => graphOf(definition, others), "missing-capability", new RegExp(capability));
    assert.ok(error instanceof CapabilityError);
    assert.deepEqual([error.elementId, error.line], [elementId, b.lineOf(xml, elementId)]);
  });
}

test("an ad-hoc subprocess needs activations", () => {
  const definition = definitionOf(b.element("adHocSubProcess", "s", task("a")));
  assert.deepEqual(requirementsOf(definition), ["subtreeCancellation", "activations"]);
});

test("tasks, parallel gateways and subprocesses need nothing", () => {
  assert.deepEqual(
    requirementsOf(definitionOf(path(b.and("g"), b.subProcess("s", task("a"))), path("g", task("b")))),
    [],
  );
});

test("compensation that stays within a transaction needs no scopeCompensation", () => {
  const definition = definitionOf(b.transaction("t", undone, path("a", b.end("quit", b.cancel()))));
  assert.deepEqual(requirementsOf(definition), ["subtreeCancellation"]);
});

test("every element that needs a missing capability is named at once", () => {
  const definition = definitionOf(b.end("stop", b.terminate()), b.subProcess("s", b.throwEvent("t", b.signal("s"))));
  const { findings } = assertRefused(() => graphOf(definition, []), "missing-capability");
  assert.deepEqual(
    findings.map((it) => it.elementId),
    ["stop", "t"],
  );
});

test("a snapshot must declare the graph's capabilities, in any order", () => {
  const graph = graphOf(definitionOf(task("a")), ["throws", "scripts"]);
  const startWith = (capabilities) => start({ graph, host: rootSnapshot("s", capabilities) });
  assert.equal(startWith(["scripts", "throws"]).commands.length, 1);
  for (const other of [[], ["throws"], FULL]) {
    assert.ok(
      assertRefused(() => startWith(other), "capability-mismatch", /throws, scripts/) instanceof CapabilityError,
    );
  }
});

test("a capability that does not exist is refused, with those that do", () => {
  const definition = definitionOf(task("a"));
  assertRefused(() => graphOf(definition, ["magic"]), "invalid-argument", /"magic".*subtreeCancellation/);
  assertRefused(() => start({ graph: graphOf(definition), host: rootSnapshot("s", ["magic"]) }), "invalid-argument");
});
