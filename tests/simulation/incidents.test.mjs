import assert from "node:assert/strict";
import { test } from "node:test";
import { load, Simulation } from "tokenway";
import * as b from "../support/bpmn.mjs";
import { begin, held, open, refusal, script, traced } from "./drive.mjs";

const HALF = "= 1 / n";
const between = (...steps) => b.path(b.task("before"), ...steps, b.task("after"));

/** Each is held up at "x" while `n` is 0, and passes once it is 1. */
const CAUSES = {
  "a script": between(script("x", "r", HALF)),
  "an input mapping": between(b.task("x", b.mappings({ inputs: { r: HALF } }))),
  "an output mapping": between(b.task("x", b.mappings({ outputs: { r: HALF } }))),
  "a subprocess's input mapping": between(b.subProcess("x", b.mappings({ inputs: { r: HALF } }), b.task("in"))),
  "a subprocess's output mapping": between(b.subProcess("x", b.mappings({ outputs: { r: HALF } }), b.task("in"))),
  "a gateway's condition": between(b.or("x"), b.when(`${HALF} > 0`)).concat(b.path("x", b.when("= false"), b.end())),
  "a gateway with no flow to take": between(b.xor("x"), b.when("= n = 1")),
  "a task's conditional flow": between(b.task("x"), b.when(`${HALF} > 0`)),
  "a cardinality": between(b.task("x", b.multiInstance({ cardinality: HALF }))),
  "a collection": between(b.task("x", b.multiInstance({ collection: "= if n = 1 then [1] else 3" }))),
  "a completion condition": between(b.task("x", b.multiInstance({ cardinality: 1, until: `${HALF} > 0` }))),
  "an output element": between(b.task("x", b.multiInstance({ cardinality: 1, output: "all", element: HALF }))),
  "a loop condition": between(b.task("x", b.loop({ condition: `${HALF} < 0` }))),
  "a timer": between(b.catchEvent("x", b.timer('= if n = 1 then "PT0S" else "never"'))),
  "a signal's name": between(b.throwEvent("x", b.signal("= string(1 / n)"))),
  "a thrown message's key": between(b.throwEvent("x", b.message("m", HALF))),
  "an activation condition": between(
    b.element("complexGateway", "x", b.child("activationCondition", {}, `${HALF} > 0`)),
  ),
};

for (const [cause, content] of Object.entries(CAUSES)) {
  test(`an incident from ${cause} reaches no catcher, loses nothing and repeats nothing`, () => {
    const xml = b.bpmn(b.subProcess("outer", content), b.path(b.boundary("on", "outer", b.error()), b.task("caught")));
    const work = (n) => {
      const done = [];
      return { done, ...begin(xml, { n }, { handlers: { "*": ({ elementId }) => void done.push(elementId) } }) };
    };
    const [smooth, { run, done }] = [work(1), work(0)];
    const [incident, ...others] = run.incidents;
    assert.deepEqual([incident.elementId, incident.line, others], ["x", b.lineOf(xml, "x"), []]);
    assert.match(incident.message, /"x"/);
    run.resolve(incident);
    assert.deepEqual(held(run), [`x ${incident.code}`]);
    run.setVariables({ n: 1 });
    run.resolve("x");
    assert.deepEqual([run.status, done, run.variables], ["completed", smooth.done, smooth.run.variables]);
  });
}

test("a condition that is neither true nor false names the missing variable", () => {
  const { run } = begin(b.bpmn(b.path(b.start(), b.xor("g"), b.when("= order.total > 5"), b.end())));
  assert.deepEqual(held(run), ["g expression-failed"]);
  assert.match(run.incidents[0].message, /`order/);
});

test("a task's result outlasts an incident in its output mapping", () => {
  const { run } = begin(b.bpmn(b.task("a", b.mappings({ outputs: { each: "= total / n" } }))), { n: 0 });
  run.complete("a", { total: 10 });
  assert.deepEqual([open(run), run.variables], [[], { n: 0 }]);
  run.resolve("a", { n: 2 });
  assert.deepEqual(run.variables, { n: 2, each: 5 });
});

test("a result that is itself the cause can be mended", () => {
  const { run } = begin(b.bpmn(b.task("a", b.mappings({ outputs: { each: "= 10 / n" } }))));
  run.complete("a", { n: 0 });
  run.resolve("a", { n: 2 });
  assert.deepEqual([run.status, run.variables.each], ["completed", 5]);
});

test("an error that nothing catches holds its task until it is resolved", () => {
  const { run } = begin(b.bpmn(b.task("a"), b.task("b"), b.boundary("on", "a", b.error("OTHER"))));
  run.throwError("a", "DECLINED", { message: "No funds.", variables: { x: 1 } });
  assert.deepEqual([open(run), held(run), run.variables], [["b"], ["a uncaught-error"], {}]);
  assert.match(run.incidents[0].message, /"DECLINED".*No funds\./);
  assert.throws(() => run.complete("a"), refusal("not-found", /incident/));
  run.resolve("a");
  assert.deepEqual(open(run), ["a", "b"]);
  assert.throws(() => run.resolve("a"), refusal("not-found"));
});

test("boundary events stay armed under an incident, and take it with them", () => {
  const { sim, run } = begin(b.bpmn(b.task("a"), b.path(b.boundary("late", "a", b.timer("PT1H")), b.task("b"))));
  run.throwError("a", "E");
  sim.advance("PT1H");
  assert.deepEqual([open(run), held(run)], [["b"], []]);
});

test("an inclusive join waits for a token that an incident holds", () => {
  const xml = b.bpmn(b.path(script("s", "r", HALF), b.or("join"), b.task("after")), b.path(b.task("a"), "join"));
  const { run } = begin(xml, { n: 0 });
  run.complete("a");
  assert.deepEqual(open(run), []);
  run.resolve("s", { n: 1 });
  assert.deepEqual(open(run), ["after"]);
});

test("one iteration's incident is mended in that iteration", () => {
  const each = b.multiInstance({ collection: "= ns", item: "n", output: "all", element: "= r" });
  const { run } = begin(b.bpmn(script("s", "r", HALF, each)), { ns: [1, 0, 0] });
  run.resolve("s", { n: 4 }, { loopIndex: 2 });
  assert.equal(run.incidents[0].loopIndex, 1);
  run.resolve("s", { n: 2 });
  assert.deepEqual(run.variables, { ns: [1, 0, 0], all: [1, 0.5, 0.25] });
});

test("an outcome that no flow takes is mended with another, without doing the task again", () => {
  const { run } = begin(b.bpmn(b.path(b.task("a"), b.onOutcome("ok"), b.task("b"))));
  run.complete("a", {}, { outcomes: "okay" });
  assert.deepEqual(held(run), ["a no-flow-taken"]);
  run.resolve("a", {}, { outcomes: "ok" });
  assert.deepEqual([open(run), traced(run, "entered")], [["b"], ["a", "b"]]);
});

test("an error end event that nothing catches fails the instance, and ends its other work", () => {
  const { run } = begin(b.bpmn(b.task("other"), b.subProcess("sub", b.path(b.task("a"), b.end("e", b.error("E"))))));
  run.complete("a");
  assert.deepEqual([run.status, run.error.errorCode, run.tasks, run.incidents], ["failed", "E", [], []]);
  assert.match(run.error.message, /"e"/);
});

test("resolving mends the locals that a loop failed on, and they stay local", () => {
  const vote = b.multiInstance({ cardinality: 2, until: "= ok", output: "votes", element: "= ok" });
  const { run } = begin(b.bpmn(b.task("a", vote)));
  run.complete("a");
  assert.equal(run.variablesOf(run.incidents[0]).ok, null);
  run.resolve("a", { ok: true });
  assert.deepEqual([run.status, run.variables], ["completed", { votes: [true, null] }]);
});

test("a cycle keeps its count and its anchor through an incident", () => {
  const share = b.mappings({ outputs: { share: "= 1 / n" } });
  const tick = b.boundary("tick", "a", b.cycle("= times"), b.nonInterrupting, share);
  const xml = b.bpmn(b.task("a"), b.path(tick, b.task("b")));
  const { sim, run } = begin(xml, { times: "R2/PT1H", n: 0 });
  sim.advance("PT90M");
  run.resolve("tick", { n: 1 });
  assert.equal(sim.nextDue.toISOString(), "2030-01-01T02:00:00.000Z");
  sim.advance("P1D");
  assert.deepEqual(open(run), ["a", "b", "b"]);
});

test("a complex gateway has one incident, however many tokens arrive", () => {
  const gate = b.element("complexGateway", "gate", b.child("activationCondition", {}, "= activationCount >= need"));
  const { run } = begin(b.bpmn(b.path(b.task("a"), gate), b.path(b.task("b"), "gate")));
  run.complete("a");
  run.complete("b");
  assert.equal(run.incidents.length, 1);
  run.resolve("gate", { need: 2 });
  assert.equal(run.status, "completed");
});

test("a loop that failed on a mapped variable goes on once the root has a better one", () => {
  const { run } = begin(
    b.bpmn(b.task("a", b.mappings({ outputs: { again: "= more" } }), b.loop({ condition: "= again" }))),
  );
  run.complete("a");
  run.setVariables({ again: false });
  run.resolve("a");
  assert.equal(run.status, "completed");
});

test("what a resolution sets can fire a condition before the last task completes", () => {
  const reaction = b.eventSubProcess("on", b.path(b.start("s", b.conditional("= n > 0")), b.task("react")));
  const { run } = begin(b.bpmn(b.task("a", b.mappings({ outputs: { share: "= 1 / n" } })), reaction), { n: 0 });
  run.complete("a");
  run.resolve("a", { n: 1 });
  assert.deepEqual(open(run), ["react"]);
});

const checked = b.mappings({ outputs: { got: "= assert(value, ok)" } });

test("a boundary message whose mapping fails has still interrupted, and keeps its payload", () => {
  const xml = b.bpmn(b.task("a"), b.path(b.boundary("x", "a", b.message("m"), checked), b.task("handle")));
  const { sim, run } = begin(xml, { ok: false });
  sim.publish("m", { variables: { value: 1 } });
  assert.deepEqual(open(run), []);
  run.resolve("x", { ok: true });
  assert.deepEqual([open(run), run.variables], [["handle"], { ok: true, got: 1 }]);
});

test("a non-interrupting catcher listens on while a failed mapping is held", () => {
  const boundary = b.boundary("x", "a", b.message("m"), b.nonInterrupting, checked);
  const { sim, run } = begin(b.bpmn(b.task("a"), b.path(boundary, b.task("handle"))), { ok: false });
  for (const value of [1, 2]) sim.publish("m", { variables: { value } });
  run.complete("a");
  const resolved = run.incidents.map(({ id }) => {
    run.resolve(id, { ok: true });
    return run.variables.got;
  });
  assert.deepEqual(resolved, [1, 2]);
});

const rivalries = {
  "a message in a race": b.catchEvent("x", b.message("m"), checked),
  "a receive task in a race": b.element("receiveTask", "x", { messageRef: "m" }, checked),
  "a signal in a race": b.catchEvent("x", b.signal("m"), checked),
};

for (const [name, first] of Object.entries(rivalries)) {
  test(`${name} whose mapping fails has still won, and keeps its payload`, () => {
    const late = b.path("race", b.catchEvent("late", b.timer("PT1H")), b.task("chase"));
    const main = b.process("main", b.path(b.start(), b.race("race"), first, b.task("handle")), late);
    const model = load(b.definitions(b.element("message", "m"), main));
    const before = new Simulation(model);
    before.start("main", { ok: false });
    before.publish("m", { variables: { value: 1 } });
    before.broadcast("m", { variables: { value: 1 } });
    const sim = Simulation.restore(model, before.save());
    const [run] = sim.runs;
    sim.advance("PT2H");
    assert.deepEqual([open(run), held(run)], [[], ["x expression-failed"]]);
    run.resolve("x", { ok: true });
    assert.deepEqual([open(run), run.variables], [["handle"], { ok: true, got: 1 }]);
  });
}

test("the first trigger of a multiple event keeps its payload while its mapping fails", () => {
  const either = b.catchEvent("x", b.message("m"), b.signal("s"), checked);
  const { sim, run } = begin(b.bpmn(b.path(b.start(), either, b.task("handle"))), { ok: false });
  sim.publish("m", { variables: { value: 1 } });
  assert.equal(sim.broadcast("s", { variables: { value: 2 } }), 0);
  run.resolve("x", { ok: true });
  assert.deepEqual([open(run), run.variables], [["handle"], { ok: true, got: 1 }]);
});

test("a boundary timer whose mapping fails has still interrupted", () => {
  const xml = b.bpmn(b.task("a"), b.path(b.boundary("x", "a", b.timer("PT1H"), checked), b.task("handle")));
  const { sim, run } = begin(xml, { ok: false, value: 1 });
  sim.advance("PT1H");
  assert.deepEqual(open(run), []);
  run.resolve("x", { ok: true });
  assert.deepEqual([open(run), run.variables.got], [["handle"], 1]);
});

test("an event that an incident holds cannot be triggered", () => {
  const costly = b.conditional("= count(for i in 1..n return i) < 0");
  const { run } = begin(b.bpmn(b.catchEvent("x", costly)), { n: 1_000_000 }, { stepLimit: 100 });
  assert.throws(() => run.trigger("x"), refusal("not-found", /It has an incident/));
});
