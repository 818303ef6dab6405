import assert from "node:assert/strict";
import { test } from "node:test";
import { load, Simulation } from "tokenway";
import * as b from "../support/bpmn.mjs";
import { begin, extensions, open, refusal, script, simulate } from "./drive.mjs";

const sketch = (xml, options) => begin(xml, {}, { sketch: true, ...options }).run;
const around = (element) => b.bpmn(b.path(b.start(), element, b.task("next")));
const fork = (gateway, ...labels) =>
  b.bpmn(b.path(b.start(), gateway("g"), ...labels, b.task("x")), b.path("g", ...labels, b.task("y")));
const asked = ({ tasks: [{ elementId, kind, options }] }) => [elementId, kind, options?.map(({ id }) => id)];

const LEFT_OPEN = {
  "a timer with no value": [b.catchEvent("e", b.child("timerEventDefinition")), "event"],
  "a timer in words": [b.catchEvent("e", b.timer("2 weeks")), "event"],
  "a catch with no trigger": [b.catchEvent("e"), "event"],
  "a conditional event with no condition": [b.catchEvent("e", b.child("conditionalEventDefinition")), "event"],
  "a call with no target": [b.call("e"), "task"],
  "a call of a process that is not there": [b.call("e", "elsewhere"), "task"],
  "a listener that is not honoured": [
    b.task("e", extensions(b.child("zeebe:executionListeners", {}, "<zeebe:executionListener/>"))),
    "task",
  ],
};

for (const [name, [element, kind]] of Object.entries(LEFT_OPEN)) {
  test(`${name} is refused, but in a sketch is an open task`, () => {
    assert.throws(() => simulate(around(element)), { code: "invalid-model", elementId: "e" });
    const run = sketch(around(element));
    assert.deepEqual(asked(run), ["e", kind, undefined]);
    run.complete("e");
    assert.deepEqual(open(run), ["next"]);
  });
}

test("what would be an incident for want of a variable is an open task", () => {
  const elements = [
    script("e", "r", "#{missing + 1}"),
    b.catchEvent("e", b.timer("= delay")),
    b.catchEvent("e", b.message("m", "= key")),
    b.task("e", b.mappings({ inputs: { x: "#{missing}" } })),
  ];
  for (const element of elements) {
    const run = sketch(around(element));
    run.complete("e");
    assert.deepEqual([open(run), run.incidents], [["next"], []]);
  }
});

test("an output mapping that cannot be evaluated does not hold up a sketch", () => {
  const run = sketch(around(b.task("e", b.mappings({ outputs: { x: "#{missing}" } }))));
  run.complete("e");
  assert.deepEqual(run.incidents, []);
});

test("conditions that cannot be evaluated ask, and those that can still decide", () => {
  const xml = fork(b.xor, b.when("= approved"));
  assert.deepEqual(asked(sketch(xml)), ["g", "decision", ["g_x", "g_y"]]);
  assert.deepEqual(open(begin(xml, { approved: true }, { sketch: true }).run), ["x"]);
});

test("an inclusive split with no conditions takes every flow, but in a sketch asks", () => {
  assert.deepEqual(open(begin(fork(b.or)).run), ["x", "y"]);
  const run = sketch(fork(b.or));
  assert.equal(run.tasks[0].several, true);
  run.choose("g", ["g_y"]);
  assert.deepEqual(open(run), ["y"]);
});

test("a multi-instance marker asks how many, and takes any count", () => {
  const run = sketch(around(b.task("e", b.multiInstance({}))));
  assert.deepEqual(asked(run), ["e", "decision", ["1", "2", "3"]]);
  run.choose("e", "5");
  assert.equal(run.tasks.length, 5);
});

test("a loop marker asks after each pass", () => {
  const run = sketch(around(b.task("e", b.loop({}))));
  for (const answer of ["again", "done"]) {
    run.complete("e");
    run.choose("e", answer);
  }
  assert.deepEqual(open(run), ["next"]);
});

test("several start events ask which", () => {
  const run = sketch(
    b.bpmn(b.path(b.start("m", b.message()), b.task("x")), b.path(b.start("s", b.signal("s")), b.task("y"))),
  );
  run.choose(run.tasks[0], "s");
  assert.deepEqual(open(run), ["y"]);
});

test('"*" does not answer for the caller', () => {
  const handlers = { "*": () => {} };
  assert.deepEqual(open(sketch(around(b.catchEvent("e")), { handlers })), ["e"]);
});

test("a broken drawing is refused even as a sketch", () => {
  assert.throws(() => sketch(b.bpmn(b.path(b.start(), "nowhere"))), refusal("invalid-model", /"nowhere"/));
});

test("a sketch is restored as a sketch", () => {
  const xml = around(b.catchEvent("e"));
  const saved = begin(xml, {}, { sketch: true }).sim.save();
  assert.deepEqual(open(Simulation.restore(load(xml), saved).runs[0]), ["e"]);
});

test("prose in the place of a condition is no incident", () => {
  const drawings = [
    b.task("a", b.multiInstance({ cardinality: 2, until: "enough votes" })),
    b.path(b.task("a"), b.element("complexGateway", "g", b.child("activationCondition", {}, "two of three"))),
    b.path(b.task("a"), b.throwEvent("t", b.signal("= missing"))),
  ];
  for (const drawing of drawings) {
    const run = sketch(b.bpmn(drawing));
    run.complete("a");
    assert.deepEqual(run.incidents, []);
  }
});
