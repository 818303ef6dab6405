import assert from "node:assert/strict";
import { test } from "node:test";
import { catcherOf, FaultCodes } from "tokenway/port";
import * as b from "../support/bpmn.mjs";
import { brief, run } from "./support/host.mjs";

const { boundary, end, error, path, start, task } = b;
const on = (code) => path(boundary(`on${code ?? "Any"}`, "a", error(code)), task(`after${code ?? "Any"}`));
const inside = (code) =>
  b.eventSubProcess(`in${code ?? "Any"}`, path(start(`s${code}`, error(code)), task(`t${code}`)));

/** The rule; the catchers; the code reported; the catcher that takes it, and the code that it names. */
const DISPOSITIONS = [
  ["the exact code comes before the catch-all", [on(), on("A")], "A", "onA", "A"],
  ["another code goes to the catch-all", [on("A"), on()], "B", "onAny", null],
  ["a code is matched strictly", [on("A")], "B"],
  ["an empty code is for catch-alls only", [on("A")], ""],
  ["no code goes to the catch-all", [on("A"), on()], undefined, "onAny", null],
  ["no code goes to the only catcher", [on("A")], undefined, "onA", "A"],
  ["a null code is no code", [on("A")], null, "onA", "A"],
  ["no code fits none of several catchers", [on("A"), on("B")], undefined],
  ["no code fits a catcher further out no better", [on("A"), on("B"), inside("C")], undefined],
  ["no code goes past several catchers to a catch-all", [on("A"), on("B"), inside()], undefined, "inAny", null],
  ["nothing catches a code", [], "A"],
  ["nothing catches a fault with no code", [], undefined],
  ["an event subprocess catches a code", [inside("A"), inside()], "A", "inA", "A"],
  ["an event subprocess catches no code", [inside("A")], undefined, "inA", "A"],
  ["a boundary event is nearer than an event subprocess", [inside("A"), on()], "A", "onAny", null],
];

for (const [rule, catchers, reported, catchingElementId, errorCode] of DISPOSITIONS) {
  test(rule, () => {
    const host = run([task("a"), catchers]);
    assert.equal(catcherOf({ ...host.requestFor("a"), errorCode: reported }), catchingElementId);
    const { disposition, continuation } = host.fail("a", reported);
    if (catchingElementId) {
      assert.deepEqual(disposition, { type: "caught", catchingElementId, errorCode });
      assert.deepEqual(continuation, { type: "defer" });
    } else {
      const fault = { type: "fault", code: FaultCodes.workFaulted, message: "It broke.", elementId: "a" };
      assert.deepEqual(disposition, { type: "propagated" });
      assert.deepEqual(continuation, typeof reported === "string" ? { ...fault, errorCode: reported } : fault);
    }
  });
}

test("a fault that several catchers would fit leaves a diagnostic", () => {
  const host = run([task("a"), on("A"), on("B")]);
  host.fail("a");
  assert.ok(host.inspect().diagnostics.some(({ kind }) => kind === "errorAmbiguous"));
});

test("the failed work is not cancelled, but the listeners beside it are", () => {
  const host = run([task("a"), on("A"), boundary("late", "a", b.timer("PT1H"))]);
  assert.deepEqual(brief(host.fail("a", "A")), ["cancel late bpmn.boundary.host-interrupted", "start afterA"]);
});

test("a fault of work that has gone is absorbed, and has no catcher", () => {
  const host = run([path(task("a"), task("b")), on()]);
  const work = host.find("a");
  host.complete(work);
  assert.equal(catcherOf(host.requestFor(work)), undefined);
  assert.deepEqual(host.fail(work, "A").disposition, { type: "absorbed" });
  assert.deepEqual(host.open, ["b"]);
});

test("an error end event climbs to the scope that catches its code", () => {
  const host = run([b.subProcess("a", b.subProcess("deep", path(start(), end("oops", error("A"))))), on("B"), on("A")]);
  const { code, errorCode, elementId } = host.callsOf("deep")[0].evaluation.continuation;
  assert.deepEqual([code, errorCode, elementId], [FaultCodes.errorThrown, "A", "oops"]);
  assert.deepEqual(host.open, ["afterA"]);
});

test("an error end event with no code is taken by catch-alls only", () => {
  const thrower = b.subProcess("a", path(start(), end("oops", error())));
  assert.equal(run([thrower, on("A")]).ending.errorCode, "");
  assert.deepEqual(run([thrower, on("A"), on()]).open, ["afterAny"]);
});

test("an event subprocess does not catch what it throws", () => {
  const host = run([task("a"), b.eventSubProcess("e", path(start("s", error("A")), end("again", error("A"))))]);
  host.fail("a", "A");
  assert.equal(host.ending.errorCode, "A");
});

test("a catcher's mappings are work that is told what was caught", () => {
  const host = run([
    task("a"),
    path(boundary("on", "a", b.mappings({ outputs: { why: "= message" } }), error()), task("z")),
  ]);
  assert.deepEqual(host.fail("a", "A").commands[0].input, { type: "caught", code: "A", message: "It broke." });
  assert.deepEqual(brief(host.complete("on#mapping")), ["start z"]);
});
