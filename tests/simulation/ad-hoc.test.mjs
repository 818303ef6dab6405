import assert from "node:assert/strict";
import { test } from "node:test";
import * as b from "../support/bpmn.mjs";
import { begin, completeAll, extensions, held, open, refusal } from "./drive.mjs";

const content = [b.task("x"), b.task("y"), b.path(b.task("z"), b.task("afterZ"))];
const adHoc = (...parts) => b.bpmn(b.path(b.element("adHocSubProcess", "sub", ...parts, content), b.task("next")));
const untilDone = b.child("completionCondition", {}, "= done");

test("nothing starts until it is activated, and with no condition it ends when all that was is done", () => {
  const { run } = begin(adHoc());
  assert.deepEqual([open(run), run.explain().waits[0].options], [[], ["x", "y", "z"]]);
  run.activate(["x", "z"]);
  run.activate("x");
  completeAll(run, "x", "x", "z");
  assert.deepEqual(open(run), ["afterZ"]);
  run.complete("afterZ");
  assert.deepEqual(open(run), ["next"]);
});

test("only an activity with no incoming flow can be activated, and a refused call starts none", () => {
  const { run } = begin(adHoc());
  assert.throws(() => run.activate("afterZ"), refusal("not-found"));
  assert.throws(() => run.activate(["x", "next"]), refusal("invalid-report", /"next"/));
  assert.deepEqual(open(run), []);
});

test("it stays open until its condition holds, and then cancels what remains", () => {
  const { run } = begin(adHoc(untilDone), { done: false });
  run.activate("x");
  run.complete("x");
  run.activate(["x", "y"]);
  run.complete("y", { done: true });
  assert.deepEqual(open(run), ["next"]);
});

test("with cancelRemainingInstances false, what remains may finish, and nothing more may start", () => {
  const { run } = begin(adHoc({ cancelRemainingInstances: false }, untilDone), { done: false });
  run.activate(["x", "y"]);
  run.complete("y", { done: true });
  assert.throws(() => run.activate("z"), refusal("not-found"));
  run.complete("x");
  assert.deepEqual(open(run), ["next"]);
});

test("a sequential one runs its activities one at a time, in the order activated", () => {
  const { run } = begin(adHoc({ ordering: "Sequential" }));
  run.activate(["y", "x"]);
  assert.deepEqual(open(run), ["y"]);
  run.complete("y");
  assert.deepEqual(open(run), ["x"]);
});

test("Zeebe's collection says what to activate, and an unknown id in it is an incident", () => {
  const xml = adHoc(extensions(b.child("zeebe:adHoc", { activeElementsCollection: "= wanted" })));
  const { run } = begin(xml, { wanted: ["y", "w"] });
  assert.deepEqual([open(run), held(run)], [[], ["sub expression-failed"]]);
  run.resolve("sub", { wanted: ["y", "z"] });
  assert.deepEqual(open(run), ["y", "z"]);
});

test("a completion condition with no value is an incident that repeats nothing", () => {
  const { run } = begin(adHoc(untilDone));
  run.activate("x");
  run.complete("x");
  run.resolve(run.incidents[0], { done: true });
  assert.deepEqual(open(run), ["next"]);
});
