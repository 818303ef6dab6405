import assert from "node:assert/strict";
import { test } from "node:test";
import { load, simulateMany } from "tokenway";
import { fan, multiInstance, order } from "../../bench/workloads.mjs";
import * as b from "../support/bpmn.mjs";
import { and, boundary, bpmn, end, or, otherwise, path, start, task, when, xor } from "../support/bpmn.mjs";

const RUNS = 40_000;
const HOUR = 3_600_000;
const open = when("= x");
const exponential = (mean) => ({ type: "exponential", mean });
const many = (xml, options) => simulateMany(load(xml), { runs: RUNS, ...options });
const one = bpmn(path(start(), task("a"), end()));

/** Within four standard errors of a mean over `runs`. */
function assertNear(found, mean, deviation, runs = RUNS) {
  assert.ok(Math.abs(found - mean) <= (4 * deviation) / Math.sqrt(runs), `${found} is not about ${mean}`);
}
const assertShare = (count, chance) => assertNear(count / RUNS, chance, Math.sqrt(chance * (1 - chance)));

test("a retry loop is passed a geometric number of times, however it is drawn", () => {
  const loops = {
    ok_a: [path(start(), task("a"), xor("ok"), open, "a"), path("ok", otherwise, end())],
    failed: [path(start(), task("a"), end()), path(boundary("failed", "a", b.error("E")), "a")],
    a: path(start(), task("a", b.loop({ condition: "= x" })), end()),
  };
  for (const [id, parts] of Object.entries(loops)) {
    const { elements, duration, times } = many(bpmn(parts), { probabilities: { [id]: 0.6 }, durations: { a: "PT1H" } });
    assertNear(elements.a / RUNS, 1 / 0.4, Math.sqrt(0.6) / 0.4);
    assert.deepEqual([duration.mean, times.a, elements.end], [(elements.a * HOUR) / RUNS, duration.mean, RUNS]);
    assert.deepEqual(
      [duration.min, duration.p50, duration.p75, duration.p90],
      [1, 2, 3, 5].map((passes) => passes * HOUR),
    );
  }
});

test("parallel work takes the longest of its durations, at any width", () => {
  for (const [xml, width, runs] of [
    [fan(3), 3, RUNS],
    [fan(14), 14, 3000],
    [multiInstance(50), 50, 500],
  ]) {
    const { duration } = many(xml, { runs, durations: { "*": exponential("PT1H") } });
    const sum = (power) => Array.from({ length: width }, (_, index) => (index + 1) ** -power).reduce((a, c) => a + c);
    assertNear(duration.mean / HOUR, sum(1), Math.sqrt(sum(2)), runs);
  }
  const { times, duration } = many(fan(2), { durations: { task0: "PT1H", task1: "PT3H" } });
  assert.deepEqual([times.task0, times.task1, times.join, duration.max], [HOUR, 3 * HOUR, 2 * HOUR, 3 * HOUR]);
});

test("each distribution has its mean and its median", () => {
  const cases = [
    [{ type: "uniform", min: "PT1H", max: "PT3H" }, 2, 2 / Math.sqrt(12), 2],
    [{ type: "triangular", min: 0, mode: "PT1H", max: "PT4H" }, 5 / 3, Math.sqrt(13 / 18), 4 - Math.sqrt(6)],
    [exponential(2 * HOUR), 2, 2, 2 * Math.LN2],
    [{ type: "normal", mean: "PT10H", deviation: "PT1H" }, 10, 1, 10],
    [{ type: "normal", mean: 0, deviation: "PT1H" }, Math.sqrt(2 / Math.PI), 0.61, 0.6745],
    [{ type: "lognormal", mean: "PT2H", deviation: "PT2H" }, 2, 2, Math.SQRT2],
  ];
  for (const [a, mean, deviation, median] of cases) {
    const { duration } = many(one, { durations: { a } });
    assertNear(duration.mean / HOUR, mean, deviation);
    assertNear(duration.p50 / HOUR, median, 2 * deviation);
    const { histogram, min, max } = duration;
    assert.equal(
      histogram.reduce((sum, { count }) => sum + count, 0),
      RUNS,
    );
    assert.ok(histogram[0].from === min && histogram.at(-1).to > max && histogram.length === 20);
  }
});

test("errors, timers and messages share out the endings of an order", () => {
  const { endings, timers, flows } = many(order(), {
    probabilities: { isValid_charge: 0.9, declined: 0.2 },
    durations: { pick: exponential("PT24H"), delivered: exponential("P14D") },
  });
  const [paid, late, overdue] = [0.9 * 0.8, Math.exp(-2), Math.exp(-1)];
  const chances = {
    end: paid * (1 - late) * (1 - overdue),
    lost: paid * (1 - late) * overdue,
    unpaid: 0.18,
    rejected: 0.1,
    escalated: paid * late,
  };
  assert.equal(endings.length, 5);
  for (const { status, elementIds, count, share } of endings) {
    assert.deepEqual([status, elementIds.length, share], ["completed", 1, count / RUNS]);
    assertShare(count, chances[elementIds[0]]);
  }
  const countOf = (id) => endings.find(({ elementIds }) => elementIds[0] === id).count;
  assert.deepEqual(timers, { late: countOf("escalated"), overdue: countOf("lost") });
  assert.deepEqual([endings[0].elementIds, flows.isValid_rejected], [["end"], countOf("rejected")]);
});

test("flows that are not given share what is left, and an inclusive split takes at least one", () => {
  const split = (gateway) =>
    bpmn(
      path(start(), gateway("s")),
      ["a", "b", "c"].map((id) => path("s", open, task(id))),
    );
  const exclusive = many(split(xor), { probabilities: { s_a: 0.5 } }).elements;
  for (const [id, chance] of Object.entries({ a: 0.5, b: 0.25, c: 0.25 })) assertShare(exclusive[id], chance);
  const inclusive = many(split(or), { probabilities: { s_a: 0.2, s_c: 0 } }).elements;
  for (const [id, chance] of Object.entries({ a: 0.2 / 0.6, b: 0.5 / 0.6, c: 0 })) assertShare(inclusive[id], chance);
  const wide = bpmn(
    path(start(), or("s"), otherwise, task("none")),
    Array.from({ length: 9 }, (_, i) => path("s", open, task(`a${i}`))),
  );
  const { elements } = many(wide, { runs: 5000 });
  assertNear(elements.a8 / 5000, 0.5, 0.5, 5000);
  assertNear(elements.none / 5000, 2 ** -9, 2 ** -4.5, 5000);
});

test("a timer keeps its own time, by the calendar too, and wins a tie with its task", () => {
  const firings = (timer, a) => {
    const xml = bpmn(path(start(), task("a"), end()), path(boundary("t", "a", timer, b.nonInterrupting), end("e")));
    return many(xml, { runs: 1, durations: { a } }).timers.t;
  };
  assert.equal(firings(b.cycle("R/PT1H"), "PT5H"), 5);
  assert.equal(firings(b.cycle("R3/PT1H"), "PT5H"), 3);
  assert.equal(firings(b.cycle("R/P1M"), "P89D"), 2);
  assert.equal(firings(b.cycle("R/2030-01-03T00:00:00Z/P1D"), "P5D"), 4);
  assert.equal(firings(b.timer("= wait"), "P5D"), 0);
  assert.deepEqual(
    ["PT119M", "PT2H"].map((a) => firings(b.timer('= duration("PT1H") * 2'), a)),
    [0, 1],
  );
  const ignored = bpmn(
    b.element("receiveTask", "a", b.message("m")),
    boundary("t", "a", b.cycle("R5/P1D"), b.nonInterrupting),
  );
  assert.equal(many(ignored, { runs: 1, probabilities: { a: 0 } }).timers.t, 5);
  const daily = bpmn(
    path(start(), b.catchEvent("t", b.cycle("R/2030-01-01T09:00:00Z/P1D")), xor("ok"), open, "t"),
    path("ok", otherwise, end()),
  );
  const { duration, timers } = many(daily);
  assertNear(duration.mean / HOUR, 9 + 24 * (timers.t / RUNS - 1), 1e-6);
});

test("an event occurs with its probability, and of several with no delay any may be first", () => {
  const race = bpmn(
    path(start(), b.race("r")),
    ["yes", "no"].map((id) => path("r", b.catchEvent(id, b.message(id)))),
  );
  assertShare(many(race).elements.yes, 0.5);
  const { endings } = many(race, { probabilities: { r_yes: 0.7 }, durations: { yes: 5, no: 1 } });
  assert.deepEqual(
    endings.map(({ elementIds }) => elementIds),
    [["yes"], ["no"]],
  );
  assertShare(endings[0].count, 0.7);
  assertShare(
    many(order(), { probabilities: { isValid_charge: 1, awaitDelivery_delivered: 0.9 } }).timers.overdue,
    0.1,
  );
  const cancellable = bpmn(
    path(start(), task("a"), b.element("receiveTask", "r"), end()),
    path(boundary("off", "r", b.message("off")), end("e")),
  );
  assert.equal(many(cancellable).elements.off, 0);
  assertShare(many(cancellable, { probabilities: { off: 0.1 } }).elements.off, 0.1);
  const nagging = bpmn(path(start(), task("a")), boundary("ask", "a", b.message("ask"), b.nonInterrupting));
  assertShare(many(nagging, { probabilities: { ask: 0.3 } }).elements.ask, 0.3);
  assertShare(many(nagging, { probabilities: { ask: 0.3 }, durations: { a: 10, ask: 2 } }).elements.ask / 5, 0.3);
});

test("runs that hang, fail or meet an incident are endings of their own, and only those that end have a duration", () => {
  const xml = bpmn(
    path(start(), xor("s"), open, and("join"), end()),
    path("s", open, end("bad", b.error("E"))),
    path("s", open, xor("none"), when("= false"), "join"),
    b.eventSubProcess("nag", path(start("hourly", b.cycle("R/PT1H"), b.nonInterrupting), end("nagged"))),
  );
  const { endings, duration } = many(xml, { runs: 3000 });
  const seen = endings.map(({ status, elementIds }) => `${status} ${elementIds}`).sort();
  assert.deepEqual([seen, duration.max], [["failed bad", "incident none", "stuck join"], 0]);
  assert.equal(many(xml, { runs: 10, probabilities: { s_join: 1 } }).duration, null);
});

test("an event subprocess that takes over is an ending, and a list that is written out is counted", () => {
  const each = task("a", b.multiInstance({ collection: "= [1, 2, 3, 4]" }));
  const xml = bpmn(path(start(), each, end()), b.eventSubProcess("handler", start("failed", b.error())));
  const { endings, elements } = many(xml, { probabilities: { handler: 0.1 } });
  assert.deepEqual([elements.a, ...endings.map(({ elementIds }) => elementIds)], [4 * RUNS, ["end"], ["handler"]]);
  assertShare(endings[0].count, 0.9 ** 4);
});

test("a call is run, and ids that two processes share are kept apart", () => {
  const caller = bpmn(
    path(start(), b.call("call", "inner"), task("a", b.multiInstance({ sequential: true, collection: "= items" }))),
  );
  const model = load([caller, b.definitions(b.process("inner", path(start(), task("a"))))]);
  const result = simulateMany(model, { runs: 10, members: { "main/a": 4 }, durations: { "*": 10, "inner/a": 100 } });
  assert.deepEqual(result.elements, { call: 10, "inner/a": 10, "inner/start": 10, "main/a": 40, "main/start": 10 });
  assert.deepEqual([result.process, result.times.call, result.duration.max], ["main", 100, 140]);
  assert.deepEqual(
    result.parameters.map(({ option, id, given, value }) => [option, id, given, value]),
    [
      ["durations", "*", true, 10],
      ["members", "main/a", true, 4],
      ["durations", "main/a", false, 10],
      ["durations", "inner/a", true, 100],
    ],
  );
});

test("a seed gives the same numbers again, and progress is reported on the way", () => {
  const reports = [];
  const options = { runs: 100_000, seed: 7, durations: { "*": exponential("PT1H") } };
  const result = many(order(), { ...options, onProgress: (...report) => reports.push(report) });
  assert.deepEqual(many(order(), options), result);
  assert.notDeepEqual(many(order(), { ...options, seed: 8 }).duration, result.duration);
  assert.ok(reports.length > 1 && reports.every(([done], index) => done > (reports[index - 1]?.[0] ?? 0)));
  assert.deepEqual(reports.at(-1), [100_000, 100_000]);
  const stop = () => assert.fail("enough");
  assert.throws(() => many(one, { onProgress: stop }), /enough/);
});

test("a parameter that is wrong, or that would change nothing, is refused by name", () => {
  const refusals = [
    [{ probabilities: { isValid_chrage: 0.5 } }, /"isValid_chrage" names nothing .* These do: .*"isValid_charge"/],
    [{ probabilities: { start_validate: 0.5 } }, /"start_validate" names nothing/],
    [{ probabilities: { declined: 20 } }, /"declined" must be from 0 to 1, but is 20/],
    [{ probabilities: { isValid_charge: 0.5, isValid_rejected: 0.4 } }, /add up to 0.9/],
    [{ durations: { pick: "an hour" } }, /"pick" cannot be read/],
    [{ durations: { "*": "P1M" } }, /months and years differ/],
    [{ durations: { pick: -1 } }, /not from zero/],
    [{ durations: { pick: { type: "uniform", min: 2, max: 1 } } }, /rising order/],
    [{ durations: { pick: { type: "normal", mean: 1, sd: 1 } } }, /exactly type, mean, deviation/],
    [{ durations: { pick: { type: "poisson" } } }, /needs the type/],
    [{ members: { pick: 2 } }, /Nothing does/],
    [{ seed: 0.5 }, /seed/],
    [{ probabilities: [] }, /an object/],
    [{ variables: {} }, /no option "variables"/],
  ];
  for (const [options, message] of refusals)
    assert.throws(() => many(order(), options), { code: "invalid-argument", message });
  assert.throws(() => many(one, { runs: 10_000_001 }), { code: "limit-exceeded" });
  const apart = b.definitions(b.process("p", task("a")), b.process("q", task("b")));
  assert.throws(() => many(apart), /Name the process .*"p", "q"/);
  assert.deepEqual(many(apart, { process: "q", runs: 2 }).elements, { b: 2 });
});

test("a run that never ends is refused, and its parameters can still be listed", () => {
  const xml = bpmn(path(start(), task("a", b.loop({ condition: "= x" }))));
  assert.throws(() => many(xml, { probabilities: { a: 1 } }), { code: "limit-exceeded", elementId: "a" });
  const breeding = bpmn(
    path(start("told", b.signal("s")), task("a"), b.throwEvent("one", b.signal("s")), end("two", b.signal("s"))),
  );
  assert.throws(() => many(breeding), { code: "limit-exceeded", message: /1000 instances/ });
  assert.equal(many(xml, { probabilities: { a: 1 }, runs: 0 }).parameters.length, 3);
});

test("each of many pools draws its own start event", () => {
  const ids = Array.from({ length: 40 }, (_, index) => `pool${index}`);
  const pool = (id) =>
    b.process(
      id,
      path(start(`${id}A`), task(`${id}Task`)),
      path(start(`${id}B`), `${id}Task`),
      b.element("receiveTask", `${id}Hear`),
    );
  const flows = ids
    .slice(1)
    .map((id, index) =>
      b.element("messageFlow", `to${id}`, { sourceRef: `${ids[index]}Task`, targetRef: `${id}Hear` }),
    );
  const { elements } = many(b.definitions(b.element("collaboration", "pools", flows), ...ids.map(pool)), { runs: 200 });
  for (const id of ids) assertNear(elements[`${id}A`] / 200, 0.5, 0.5, 200);
});
