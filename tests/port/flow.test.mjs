import assert from "node:assert/strict";
import { test } from "node:test";
import * as b from "../support/bpmn.mjs";
import { brief, run } from "./support/host.mjs";
import { assertRefused } from "./support/refusal.mjs";

const { and, end, onOutcome, or, otherwise, path, start, task, when, xor } = b;

test("every type of task, and a call activity, is work", () => {
  const types = [
    "task",
    "serviceTask",
    "userTask",
    "manualTask",
    "scriptTask",
    "businessRuleTask",
    "sendTask",
    "receiveTask",
  ];
  const host = run(path(...types.map((type) => b.element(type, type)), b.call("call", "other")));
  for (const id of [...types, "call"]) {
    assert.deepEqual(host.open, [id]);
    host.complete(id);
  }
  assert.equal(host.ending.outcome, "Done");
});

test("an activity with no incoming flow starts with its scope, unless it only compensates", () => {
  assert.deepEqual(run([path(start(), task("a")), task("loose"), b.undoneBy("a", task("undo"))]).open, ["a", "loose"]);
});

test("an exclusive gateway takes the first flow that holds, else its default", () => {
  const parts = [
    path(xor("x"), otherwise, task("small")),
    path("x", when("= n > 9"), task("big")),
    path("x", when("#{n > 4}"), task("mid")),
  ];
  assert.deepEqual(
    [10, 5, 1].flatMap((n) => run(parts, { variables: { n } }).open),
    ["big", "mid", "small"],
  );
});

test("an inclusive gateway takes every flow that holds, and its join waits for just those", () => {
  const branch = (id, label) => path("split", label, task(id), "join");
  const parts = [
    or("split"),
    branch("a", when("= a")),
    branch("b", when("= b")),
    branch("c", otherwise),
    path(or("join"), task("z")),
  ];
  assert.deepEqual(run(parts, { variables: { a: false, b: false } }).open, ["c"]);
  const host = run(parts, { variables: { a: true, b: true } });
  assert.deepEqual(brief(host.complete("b")), []);
  assert.deepEqual(brief(host.complete("a")), ["start z"]);
});

test("a parallel join counts tokens for each flow, and keeps the surplus", () => {
  const host = run([path(task("a", { completionQuantity: 2 }), and("join"), task("z")), path(task("b"), "join")]);
  assert.deepEqual(brief(host.complete("a")), []);
  assert.deepEqual(brief(host.complete("b")), ["start z"]);
  assert.deepEqual(host.complete("z").continuation, { type: "defer" });
});

test("a complex gateway fires on its condition, and absorbs the stragglers", () => {
  const gate = b.element("complexGateway", "gate", b.child("activationCondition", {}, "= activationCount >= 2"));
  const host = run([path(gate, task("z")), ["a", "b", "c"].map((id) => path(task(id), "gate"))]);
  assert.deepEqual(
    ["c", "a", "b", "z"].map((id) => brief(host.complete(id))),
    [[], ["start z"], [], ["complete Done"]],
  );
});

test("an activity with a start quantity waits for that many tokens", () => {
  const host = run([path(task("a"), task("z", { startQuantity: 2 })), path(task("b"), "z")]);
  assert.deepEqual(
    ["a", "b"].map((id) => brief(host.complete(id))),
    [[], ["start z"]],
  );
});

test("outcomes select flows, and the default is taken when none does", () => {
  const parts = [
    path(task("a"), onOutcome("Yes"), task("y")),
    path("a", onOutcome("No"), task("n")),
    path("a", otherwise, task("d")),
  ];
  const after = (outcomes) => brief(run(parts).complete("a", { outcomes }));
  assert.deepEqual(after(["No"]), ["start n"]);
  assert.deepEqual(after(["No", "Yes"]), ["start y", "start n"]);
  for (const outcomes of [["Maybe"], [], undefined]) assert.deepEqual(after(outcomes), ["start d"]);
});

test("the outcomes of a throw event's work select its flows too", () => {
  const thrower = b.throwEvent("tell", b.message("m"));
  const host = run([path(thrower, onOutcome("Sent"), task("a")), path("tell", otherwise, task("b"))]);
  assert.deepEqual(brief(host.complete(host.work[0], { outcomes: ["Sent"] })), ["start a"]);
});

test("a cycle runs while its condition holds", () => {
  const host = run([path(start(), task("a"), xor("x"), when("= again"), "a"), path("x", otherwise, end())], {
    variables: { again: true },
  });
  assert.deepEqual(brief(host.complete("a")), ["start a"]);
  host.variables.again = false;
  assert.deepEqual(brief(host.complete("a")), ["complete Done"]);
});

test("a link carries a token to its catch", () => {
  const host = run([
    path(start(), b.throwEvent("go", b.link("L"))),
    path(b.catchEvent("here", b.link("L")), task("a")),
  ]);
  assert.deepEqual(host.open, ["a"]);
});

test("a gateway that cannot decide asks the host, which answers by id or by name", () => {
  const parts = [path(xor("x"), b.named("Yes"), task("a")), path("x", when("ok()", "javascript"), task("b"))];
  const host = run(parts);
  const options = [
    { id: "x_a", name: "Yes" },
    { id: "x_b", condition: "ok()" },
  ];
  assert.deepEqual(host.find("x#decision").input, { type: "options", options, several: false });
  for (const outcomes of [["Perhaps"], ["x_a", "x_b"]]) {
    assertRefused(() => host.complete("x#decision", { outcomes }), "invalid-report", /"x_a" \("Yes"\), "x_b"/);
  }
  assert.deepEqual(brief(host.complete("x#decision", { outcomes: ["Yes"] })), ["start a"]);
  assert.deepEqual(brief(run(parts).complete("x#decision", { outcomes: ["x_b"] })), ["start b"]);
});

test("a sketch asks for a count that the drawing leaves open", () => {
  const host = run(task("a", b.multiInstance({})), { sketch: true });
  assert.deepEqual(brief(host.complete("a#decision", { outcomes: ["2"] })), ["start a", "start a"]);
});

test("an ad-hoc subprocess starts what the host activates", () => {
  const host = run(b.element("adHocSubProcess", "s", task("a"), task("b")));
  assert.deepEqual(host.find("s#activation").input, {
    type: "options",
    options: [{ id: "a" }, { id: "b" }],
    several: true,
  });
  host.complete("s#activation", { outcomes: ["b"] });
  host.complete("b");
  assert.equal(host.ending.outcome, "Done");
});
