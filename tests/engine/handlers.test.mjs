import assert from "node:assert/strict";
import { test } from "node:test";
import { BpmnError, Outcome } from "tokenway";
import * as b from "../support/bpmn.mjs";
import { extension, gate, line, openWorld, pluck, range, refused, user } from "./support/world.mjs";

const one = line(b.task("a"));

/** A handler that always throws. Its `calls` are [attempt, seconds since the first]. */
async function failing(t, settings, xml = one) {
  const [calls, keys] = [[], new Set()];
  async function run({ attempt, idempotencyKey }) {
    calls.push([attempt, (world.clock.now() - began) / 1000]);
    keys.add(idempotencyKey);
    throw new Error("The bank is down.");
  }
  const world = await openWorld(t, xml, { handlers: { a: { run, ...settings } } });
  const began = world.clock.now();
  await world.start("o");
  await world.settle();
  return Object.assign(world, { calls, keys });
}

test("a job says which task it is", async (t) => {
  const { calls, run } = gate();
  const typed = b.task("a", extension("zeebe:taskDefinition", { type: "charge" }), b.multiInstance({ cardinality: 2 }));
  const world = await openWorld(t, line(typed), { handlers: { charge: run } });
  await world.start("o", { x: 1 });
  const { elementId, type, instanceId, loopIndex, attempt, variables, signal } = calls[1];
  assert.deepEqual([elementId, type, instanceId, loopIndex, attempt], ["a", "charge", "o", 1, 1]);
  assert.deepEqual([variables.x, signal.aborted], [1, false]);
  assert.deepEqual(pluck(calls, "idempotencyKey"), pluck(await world.engine.tasks({ instanceId: "o" }), "id"));
});

test("three attempts with backoff, however often the engine is reopened, and then an incident", async (t) => {
  const world = await failing(t);
  for (const _ of range(8)) {
    await world.reopen();
    await world.clock.advance(500);
  }
  assert.deepEqual(world.calls.flat(), [1, 0, 2, 1, 3, 3]);
  const [incident] = await world.engine.incidents();
  assert.deepEqual([incident.instanceId, incident.elementId, incident.code], ["o", "a", "handler-failed"]);
  assert.match(incident.message, /After 3 attempts: The bank is down\./);
  assert.deepEqual(pluck(world.errors, "code"), ["incident"]);
  assert.deepEqual([await world.open("o"), await world.status("o")], [[], "running"]);
});

test("resolving gives all the attempts again, under the same idempotency key", async (t) => {
  const world = await failing(t, { retry: { attempts: 2, backoff: 0 } });
  const [incident] = await (await world.reopen()).incidents({ instanceId: "o" });
  await refused(world.engine.complete(incident.id), "not-found", /has an incident/);
  await world.engine.resolve(incident);
  await world.settle();
  assert.deepEqual([pluck(world.calls, 0), world.keys.size], [[1, 2, 1, 2], 1]);
  await world.reopen({ handlers: { a: ({ variables }) => ({ used: variables.card }) } });
  await world.engine.resolve(incident.id, { card: "new" });
  assert.equal((await world.engine.result("o")).variables.used, "new");
  assert.deepEqual(await world.engine.incidents(), []);
  await refused(world.engine.resolve(incident), "not-found", /no incident.*has ended/);
});

test("a backoff doubles up to an hour, or is what a function says", async (t) => {
  for (const [backoff, seconds] of [
    ["PT20M", [0, 1200, 3600, 7200, 10_800]],
    [(attempt) => `PT${attempt}S`, [0, 1, 3, 6, 10]],
  ]) {
    const world = await failing(t, { retry: { attempts: 5, backoff } });
    await world.clock.advance("P1D");
    assert.deepEqual(pluck(world.calls, 1), seconds);
  }
});

test("pausing and continuing does not cut a backoff short", async (t) => {
  const world = await failing(t, { retry: { backoff: "PT1M" } });
  await world.engine.pause("o");
  await world.engine.continue("o");
  await world.clock.advance("PT2M");
  assert.deepEqual(pluck(world.calls, 1), [0, 60]);
});

test("a boundary timer ends the retries", async (t) => {
  const xml = b.bpmn(b.task("a"), b.path(b.boundary("late", "a", b.timer("PT2S")), user("escalate")));
  const world = await failing(t, { retry: { attempts: Infinity } }, xml);
  await world.clock.advance("PT1H");
  assert.deepEqual([world.calls.length, await world.open("o")], [2, ["escalate"]]);
});

test("the idempotency key differs for each pass, each restart, and an id that is used again", async (t) => {
  const keys = [];
  const handlers = { a: (job) => void keys.push(job.idempotencyKey) };
  const world = await openWorld(t, line(b.task("a", b.loop({ condition: "= true", maximum: 2 }))), { handlers });
  const again = () => world.engine.purge("o").then(() => world.start("o"));
  for (const begin of [() => world.start("o"), () => world.engine.restart("o"), again]) {
    await begin();
    await world.engine.result("o");
    await world.reopen();
  }
  assert.deepEqual([keys.length, new Set(keys).size], [6, 6]);
});

test("a timeout aborts the attempt, and its late result is not taken", async (t) => {
  const { calls, run } = gate();
  const world = await openWorld(t, one, { handlers: { a: { run, timeout: "PT1M", retry: { attempts: 2 } } } });
  await world.start("o");
  await world.clock.advance(59_999);
  assert.equal(calls[0].signal.aborted, false);
  await world.clock.advance(1001);
  assert.deepEqual([calls[0].signal.reason.name, calls.length], ["TimeoutError", 2]);
  calls[0].finish({ late: true });
  await world.clock.advance("PT1M");
  assert.match((await world.engine.incidents())[0].message, /After 2 attempts: It did not return within 60000 ms/);
  assert.deepEqual(await world.engine.variables("o"), {});
});

test("a handler may run for far longer than a lease, beside another engine", async (t) => {
  const { calls, run } = gate();
  const world = await openWorld(t, one, { handlers: { a: run } });
  await world.another();
  await world.start("o");
  await world.clock.advance("P1D");
  calls[0].finish();
  assert.deepEqual([(await world.engine.result("o")).status, calls.length], ["completed", 1]);
});

test("concurrency holds for each type, and tasks wait their turn in order", async (t) => {
  const [a, z] = [gate(), gate()];
  const handlers = { a: { run: a.run, concurrency: 2 }, z: z.run };
  const world = await openWorld(t, b.bpmn(b.task("a"), b.task("z")), { handlers });
  await Promise.all(range(120).map((n) => world.start(`${n}`)));
  await world.settle();
  assert.deepEqual([a.calls.length, z.calls.length], [2, 100]);
  for (const n of range(5)) {
    a.calls[n].finish();
    await world.settle();
  }
  assert.deepEqual(pluck(a.calls, "instanceId").map(Number), range(7));
});

for (const where of ["this engine", "another engine"]) {
  test(`an interruption in ${where} aborts the handler, whose result is dropped`, async (t) => {
    const { calls, run } = gate();
    const xml = b.bpmn(b.task("a"), b.path(b.boundary("stop", "a", b.message("stop")), user("after")));
    const world = await openWorld(t, xml, { handlers: { a: run } });
    await world.start("o");
    await (where === "this engine" ? world.engine : await world.another()).publish("stop", { correlationKey: "o" });
    await world.clock.advance(where === "this engine" ? 0 : "PT5S");
    assert.equal(calls[0].signal.reason.name, "AbortError");
    calls[0].finish({ dropped: true });
    await world.settle();
    assert.deepEqual([await world.open("o"), await world.engine.variables("o"), world.errors], [["after"], {}, []]);
  });
}

test("a BpmnError is caught with its variables, or else is an incident, and is never retried", async (t) => {
  let calls = 0;
  async function a({ variables }) {
    calls++;
    throw new BpmnError(variables.code, "Over the limit.", { limit: 5 });
  }
  const xml = b.bpmn(b.task("a"), b.path(b.boundary("no", "a", b.error("DECLINED")), user("tell")));
  const world = await openWorld(t, xml, { handlers: { a } });
  await world.start("caught", { code: "DECLINED" });
  await world.start("uncaught", { code: "OTHER" });
  await world.clock.advance("PT1H");
  assert.deepEqual([await world.open("caught"), (await world.engine.variables("caught")).limit], [["tell"], 5]);
  const [{ code, message }] = await world.engine.incidents();
  assert.deepEqual([code, calls], ["uncaught-error", 2]);
  assert.match(message, /OTHER.*Over the limit/);
});

test("an Outcome selects flows, and one that fits none is mended without doing the task again", async (t) => {
  let calls = 0;
  const a = async ({ variables }) => new Outcome(variables.say, { calls: ++calls });
  const xml = b.bpmn(b.path(b.task("a"), b.onOutcome("yes"), user("y")), b.path("a", b.onOutcome("no"), user("n")));
  const world = await openWorld(t, xml, { handlers: { a } });
  await world.start("fits", { say: "no" });
  await world.start("odd", { say: "maybe" });
  await world.settle();
  const engine = await world.reopen();
  await engine.resolve((await engine.incidents())[0], {}, { outcomes: "yes" });
  assert.deepEqual([await world.open("fits"), await world.open("odd"), calls], [["n"], ["y"], 2]);
});

test("a decision is answered by its handler, or by a caller", async (t) => {
  const xml = b.bpmn(b.path(b.start(), b.xor("which"), b.named("Left"), user("l")), b.path("which", user("r")));
  const world = await openWorld(t, xml, { handlers: { which: ({ options }) => new Outcome(options[0].name) } });
  await world.start("handled");
  await world.settle();
  const engine = await world.reopen({ handlers: {}, servedElsewhere: ["which"] });
  await world.start("asked");
  const [decision] = await engine.tasks({ type: "which" });
  await refused(engine.complete(decision, {}, { outcomes: "Up" }), "invalid-report", /"Up"/);
  await engine.complete(decision, {}, { outcomes: "which_r" });
  assert.deepEqual([await world.open("handled"), await world.open("asked")], [["l"], ["r"]]);
});

const circular = {};
circular.self = circular;
for (const [result, message] of [
  [42, /returned a number/],
  [[1], /returned an array/],
  [new Map([["a", 1]]), /Map/],
  [{ id: 1n }, /bigint/i],
  [{ total: Number.NaN }, /NaN/],
  [circular, /circular|itself|nested/i],
]) {
  test(`a result that is not JSON is an incident at once: ${message.source}`, async (t) => {
    let calls = 0;
    const world = await openWorld(t, one, { handlers: { a: async () => ++calls && result } });
    await world.start("o");
    await world.clock.advance("PT1H");
    assert.match((await world.engine.incidents())[0].message, message);
    assert.equal(calls, 1);
  });
}

test("an incident says what lay behind the error that a handler threw", async (t) => {
  const thrown = [
    [new TypeError("fetch failed", { cause: new Error("connect ECONNREFUSED") }), /fetch failed.*ECONNREFUSED/],
    [new AggregateError([new Error("no route")]), /AggregateError.*no route/],
    [{ status: 503, message: "Unavailable" }, /Unavailable/],
    [undefined, /threw undefined/],
  ];
  const a = { run: ({ instanceId }) => Promise.reject(thrown[instanceId][0]), retry: { attempts: 1 } };
  const world = await openWorld(t, one, { handlers: { a } });
  for (const [index, [, message]] of thrown.entries()) {
    await world.start(`${index}`);
    await world.settle();
    assert.match((await world.engine.incidents()).at(-1).message, message);
  }
});

test("a handler may call the engine: start a child and wait for it, and finish its own task", async (t) => {
  const xml = b.definitions(b.process("main", b.path(b.task("a"), b.task("own"))), b.process("child", b.task("z")));
  const handlers = {
    async a({ idempotencyKey: id }) {
      await world.engine.start("child", {}, { id });
      return (await world.engine.result(id)).variables;
    },
    z: () => ({ z: 1 }),
    own: (job) => world.engine.complete(job.idempotencyKey, { own: 2 }).then(() => ({ own: 3 })),
  };
  const world = await openWorld(t, xml, { handlers });
  await world.start("o");
  assert.deepEqual((await world.engine.result("o")).variables, { z: 1, own: 2 });
});

test("retries, timeouts and timers work on the real clock", async (t) => {
  const a = ({ attempt }) => (attempt === 1 ? new Promise(() => {}) : { attempt });
  const handlers = { a: { run: a, timeout: 20, retry: { backoff: 5 } } };
  const xml = line(b.task("a"), b.catchEvent("wait", b.timer("PT0.02S")));
  const world = await openWorld(t, xml, { handlers, clock: Date });
  await world.start("o");
  assert.deepEqual((await world.engine.result("o")).variables, { attempt: 2 });
});

test("a copy of a job keeps its signal", async (t) => {
  const { calls, run } = gate();
  const world = await openWorld(t, line(b.task("a")), { handlers: { a: (job) => run({ ...job }) } });
  await world.start("i");
  await world.engine.terminate("i");
  assert.equal(calls[0].signal.aborted, true);
});

test("a handler that never returns does not keep its large variables in the wasm past its timeout", async (t) => {
  const { calls, run } = gate();
  const world = await openWorld(t, line(b.task("a")), {
    handlers: { a: { run, timeout: "PT1M", retry: { attempts: 1 } } },
  });
  await world.start("o", { large: "x".repeat(100_000) });
  await world.clock.advance("PT1M");
  assert.throws(() => calls[0].variables.large, { code: "not-found" });
});

test("tasks of more computed types than an engine remembers all run, and keep their concurrency", async (t) => {
  const { calls, run } = gate();
  const handlers = { slow: { run, concurrency: 1 }, "*"() {} };
  const typed = b.element("serviceTask", "a", extension("zeebe:taskDefinition", { type: "= kind" }));
  const world = await openWorld(t, line(typed), { handlers });
  for (const round of range(2)) {
    await world.start(`slow ${round}`, { kind: "slow" });
    await Promise.all(range(1100).map((n) => world.start(`${round} ${n}`, { kind: `type ${n}` })));
    await world.settle();
  }
  assert.deepEqual([calls.length, (await world.engine.instances({ status: "completed" })).length], [1, 2200]);
});
