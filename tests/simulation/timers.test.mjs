import assert from "node:assert/strict";
import { test } from "node:test";
import { load, Simulation } from "tokenway";
import * as b from "../support/bpmn.mjs";
import { begin, held, open, refusal, script, simulate } from "./drive.mjs";

const wait = (id, ...event) => b.path("start", b.catchEvent(id, ...event), b.task(`after_${id}`));
const waiting = (...event) => b.bpmn(b.start(), wait("t", ...event));
const startTimes = (sim) => sim.runs.map(({ trace }) => trace[0].at);

test("the clock starts in 2030 unless `now` says otherwise", () => {
  const at = (now) => simulate(waiting(b.timer("PT1H")), { now }).now.toISOString();
  assert.equal(at(undefined), "2030-01-01T00:00:00.000Z");
  for (const now of ["1999-12-31T23:00:00-01:00", new Date("2000-01-01Z"), 946_684_800_000]) {
    assert.equal(at(now), "2000-01-01T00:00:00.000Z");
  }
  assert.throws(() => at("tomorrow"), refusal("invalid-argument", /tomorrow/));
});

test("a timer fires at its due time, and not a millisecond before", () => {
  const { sim, run } = begin(waiting(b.timer("PT1H")));
  assert.deepEqual(sim.nextDue, new Date("2030-01-01T01:00:00Z"));
  sim.advance(3_599_999);
  assert.deepEqual(open(run), []);
  sim.advance(1);
  assert.deepEqual([open(run), sim.nextDue], [["after_t"], undefined]);
});

test("the clock stops at each due time, for handlers too", () => {
  const hour = (id) => b.catchEvent(id, b.timer("PT1H"));
  const xml = b.bpmn(b.path(b.start(), hour("t1"), b.task("a"), hour("t2"), script("s", "second", "= now()")));
  const { sim, run } = begin(xml, {}, { handlers: { a: () => ({ first: sim.now }) } });
  sim.advanceTo("2030-06-01T00:00:00Z");
  assert.deepEqual(run.variables, { first: "2030-01-01T01:00:00.000Z", second: "2030-01-01T02:00:00Z" });
  assert.deepEqual(sim.now, new Date("2030-06-01Z"));
});

test("the clock never goes back, and refuses what is no duration", () => {
  const { sim } = begin(waiting(b.timer("PT1H")));
  for (const bad of ["-PT1H", -1, 0.5, "1h", "", null, Number.NaN]) {
    assert.throws(() => sim.advance(bad), refusal("invalid-argument"));
  }
  assert.throws(() => sim.advanceTo("2029-01-01T00:00:00Z"), refusal("invalid-argument", /go back/));
  assert.deepEqual(sim.now, new Date("2030-01-01Z"));
});

test("ties go by arming order, then by document order", () => {
  const date = b.timer("2030-01-01T03:00:00+01:00", "timeDate");
  const late = b.path(b.task("a"), b.catchEvent("late", date), b.task("after_late"));
  const { sim, run } = begin(b.bpmn(late, b.start(), wait("x", b.timer("PT2H")), wait("y", date)));
  run.complete("a");
  sim.advance("PT2H");
  assert.deepEqual(open(run), ["after_x", "after_y", "after_late"]);
});

test("of two interrupting timers that are due together, only the first fires", () => {
  const on = (id) => b.path(b.boundary(id, "a", b.timer("PT1H")), b.task(`after_${id}`));
  const { sim, run } = begin(b.bpmn(b.task("a"), on("x"), on("y")));
  sim.advance("P1D");
  assert.deepEqual(open(run), ["after_x"]);
});

test("a cycle on a catch event fires once", () => {
  const { sim, run } = begin(waiting(b.cycle("R3/PT1H")));
  sim.advance("P1D");
  assert.deepEqual(open(run), ["after_t"]);
});

test("a loop around a cycle with a start has each point once, even if it is restored in between", () => {
  const daily = b.catchEvent("t", b.cycle("R/2030-01-01T00:00:00Z/P1D"));
  const xml = b.bpmn(b.path(b.start(), b.xor("again"), daily, b.task("report"), "again"));
  let reports = 0;
  const options = { handlers: { report: () => void reports++ } };
  Simulation.restore(load(xml), begin(xml).sim.save(), options).advance("P3D");
  assert.equal(reports, 4);
});

test("a timer start event starts an instance for every occurrence", () => {
  const sim = simulate(b.bpmn(b.path(b.start("s", b.cycle("R3/2030-01-31T09:00:00Z/P1M")), b.task("a"))));
  sim.advance("P1Y");
  assert.deepEqual(startTimes(sim), ["2030-01-31T09:00:00Z", "2030-02-28T09:00:00Z", "2030-03-31T09:00:00Z"]);
  assert.equal(sim.nextDue, undefined);
});

test("a timer start event whose date has passed starts at once, and its handlers run", () => {
  const xml = b.bpmn(b.path(b.start("s", b.timer("2020-01-01T00:00:00Z", "timeDate")), b.task("a")));
  const sim = simulate(xml, { handlers: { a: () => ({ done: true }) } });
  assert.deepEqual(
    sim.runs.map(({ variables }) => variables),
    [{ done: true }],
  );
});

test("a timer start event that reads a variable is refused by name", () => {
  assert.throws(() => simulate(b.bpmn(b.start("s", b.timer("= delay")))), { code: "invalid-model", elementId: "s" });
});

test("a time that cannot be read is an incident, and counts from when it is resolved", () => {
  const { sim, run } = begin(waiting(b.timer("= delay")), { delay: "soon" });
  assert.deepEqual(held(run), ["t expression-failed"]);
  sim.advance("PT5H");
  run.resolve("t", { delay: "PT1H" });
  assert.deepEqual(sim.nextDue, new Date("2030-01-01T06:00:00Z"));
});

test("triggering a timer fires it now, and leaves the clock alone", () => {
  const { sim, run } = begin(waiting(b.timer("P1Y")));
  run.trigger("t", { x: 1 });
  assert.deepEqual([open(run), run.variables, sim.nextDue], [["after_t"], { x: 1 }, undefined]);
  assert.deepEqual(sim.now, new Date("2030-01-01Z"));
});

test("an instance that ends takes its timers with it", () => {
  const ticks = b.eventSubProcess("tick", b.start("s", b.cycle("R/PT1M"), b.nonInterrupting));
  const { sim, run } = begin(b.bpmn(b.task("a"), ticks));
  run.complete("a");
  assert.deepEqual([run.status, sim.nextDue], ["completed", undefined]);
});
