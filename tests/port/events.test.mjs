import assert from "node:assert/strict";
import { test } from "node:test";
import { Outcomes } from "tokenway/port";
import * as b from "../support/bpmn.mjs";
import { brief, run } from "./support/host.mjs";

const { boundary, catchEvent, end, nonInterrupting, path, start, task, throwEvent } = b;
const TRIGGERS = {
  message: b.message("m"),
  signal: b.signal("s"),
  timer: b.timer("PT1H"),
  condition: b.conditional("= ok"),
};

for (const [kind, event] of Object.entries(TRIGGERS)) {
  test(`a ${kind} starts a process, is caught in the flow, and interrupts an activity`, () => {
    const host = run([
      path(start("start", event), catchEvent("c", event), task("a")),
      path(boundary("on", "a", event), task("z")),
    ]);
    assert.deepEqual([host.find("c").bound.kind, host.find("c").schedulingCause], [kind, "listener"]);
    assert.deepEqual(brief(host.complete("c")), ["start on", "start a"]);
    host.complete("on");
    assert.deepEqual(host.open, ["z"]);
  });
}

for (const [kind, event] of Object.entries({ throwMessage: TRIGGERS.message, throwSignal: TRIGGERS.signal })) {
  test(`${kind} is delivered before the token moves on or ends`, () => {
    const host = run(path(start(), throwEvent("t", event), end("end", event)));
    assert.equal(host.find("t").bound.kind, kind);
    assert.deepEqual(
      ["t", "end"].map((id) => brief(host.complete(id))),
      [["start end"], ["complete Done"]],
    );
  });
}

test("a throw comes after the catches of the same step", () => {
  const host = run([
    path(b.and("g"), throwEvent("t", TRIGGERS.signal)),
    path("g", b.xor("x"), catchEvent("c", TRIGGERS.signal)),
  ]);
  assert.deepEqual(brief(host.calls[0].evaluation), ["start c", "start t"]);
});

test("a non-interrupting boundary event listens again", () => {
  const host = run([task("a"), path(boundary("on", "a", TRIGGERS.message, nonInterrupting), task("z"))]);
  host.complete("on");
  const [rearm] = host.complete("on").commands;
  assert.deepEqual([rearm.schedulingCause, rearm.input], ["rearm", { type: "rearm", occurrence: 2 }]);
  assert.deepEqual(host.open, ["a", "on", "z", "z"]);
});

test("a duration fires once, a cycle as often as it says, and none after Exhausted", () => {
  const firings = (event, outcomes) => {
    const host = run([task("a"), boundary("on", "a", event, nonInterrupting)]);
    let count = 0;
    for (; count < 9 && host.open.includes("on"); count++) host.complete("on", { outcomes });
    return count;
  };
  assert.deepEqual(
    [TRIGGERS.timer, b.cycle("R3/PT1H"), b.cycle("R/PT1H")].map((event) => firings(event)),
    [1, 3, 9],
  );
  assert.equal(firings(b.cycle("= schedule"), [Outcomes.exhausted]), 1);
});

test("a parallel multiple event waits for all its triggers", () => {
  const host = run(path(catchEvent("c", { parallelMultiple: true }, TRIGGERS.message, TRIGGERS.signal), task("a")));
  assert.deepEqual(
    ["c#1", "c#0"].map((id) => brief(host.complete(id))),
    [[], ["start a"]],
  );
});

test("a receive task can win a race", () => {
  const host = run([
    path(b.race("r"), b.element("receiveTask", "mail"), task("a")),
    path("r", catchEvent("c", TRIGGERS.timer)),
  ]);
  host.complete("mail");
  assert.deepEqual(host.open, ["a"]);
});

test("non-interrupting event subprocesses run side by side, and the scope waits for them", () => {
  const host = run([
    task("a"),
    b.eventSubProcess("e", path(start("ping", TRIGGERS.message, nonInterrupting), task("z"))),
  ]);
  for (const id of ["ping", "ping", "a", "z"]) host.complete(id);
  assert.equal(host.ending, undefined);
  host.complete("z");
  assert.deepEqual([host.open, host.ending.outcome], [[], "Done"]);
});

test("a boundary event stays armed while an interrupting event subprocess of its activity runs", () => {
  const body = [task("a"), b.eventSubProcess("e", path(start("ping", TRIGGERS.message), task("z")))];
  const host = run([b.subProcess("sub", body), boundary("late", "sub", TRIGGERS.timer)]);
  host.complete("ping");
  assert.deepEqual(host.open, ["e", "late", "sub", "z"]);
});

test("a terminate ends only its own scope", () => {
  const host = run([
    path(b.subProcess("sub", task("a"), path(task("b"), end("stop", b.terminate()))), task("z")),
    task("other"),
  ]);
  host.complete("b");
  assert.deepEqual(host.open, ["other", "z"]);
});
