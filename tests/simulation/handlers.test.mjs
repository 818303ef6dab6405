import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";
import { BpmnError, Outcome } from "tokenway";
import * as b from "../support/bpmn.mjs";
import { begin, extensions, held, open, refusal, simulate, user } from "./drive.mjs";

const guarded = b.bpmn(b.task("a"), b.path(b.boundary("on", "a", b.error()), user("caught")));
const handle = (a, variables, xml = guarded) => begin(xml, variables, { handlers: { a } });

function fail(thrown) {
  throw thrown;
}

test("a handler is found by the vendor's type, and its job describes the task", () => {
  const definition = extensions(
    b.child("zeebe:taskDefinition", { type: '= "pay-" + method' }),
    b.child("zeebe:taskHeaders", {}, '<zeebe:header key="currency" value="EUR"/>'),
  );
  const handlers = {
    a: () => fail(new Error("The element id is not the type.")),
    "pay-card": ({ elementId, type, headers, attempt, instanceId, variables, signal }) => ({
      job: [elementId, type, headers, attempt, instanceId, variables, signal.aborted],
    }),
  };
  const { run } = begin(b.bpmn(b.element("serviceTask", "a", definition)), { method: "card" }, { handlers });
  assert.deepEqual(run.variables.job, ["a", "pay-card", { currency: "EUR" }, 1, "run-1", { method: "card" }, false]);
});

test('"*" takes plain, service, send, rule and foreign-script tasks, and leaves people theirs', () => {
  const types = ["task", "serviceTask", "sendTask", "businessRuleTask", "userTask", "manualTask"];
  const groovy = b.element("scriptTask", "groovy", { scriptFormat: "groovy" }, b.child("script", {}, "println 1"));
  const handlers = { "*": ({ elementId, script }) => ({ [elementId]: script ?? true }), task: () => ({ own: true }) };
  const { run } = begin(
    b.bpmn(
      types.map((type) => b.element(type, type)),
      groovy,
    ),
    {},
    { handlers },
  );
  assert.deepEqual(open(run), ["userTask", "manualTask"]);
  assert.deepEqual(run.variables, {
    own: true,
    serviceTask: true,
    sendTask: true,
    businessRuleTask: true,
    groovy: "println 1",
  });
});

test("a task named like a member of Object has no handler", () => {
  const { run } = begin(b.bpmn(b.task("constructor"), b.task("__proto__")), {}, { handlers: { a: () => {} } });
  assert.deepEqual(open(run), ["constructor", "__proto__"]);
});

test("an exception is retried under one idempotency key, then becomes an incident that no catcher sees", () => {
  const attempts = [];
  const { run } = handle((job) =>
    attempts.push([job.attempt, job.idempotencyKey]) < 4 ? fail(new Error("Down.")) : {},
  );
  assert.deepEqual([open(run), held(run)], [[], ["a handler-failed"]]);
  assert.match(run.incidents[0].message, /3 attempts: Down\./);
  run.resolve("a");
  assert.deepEqual(
    attempts,
    [1, 2, 3, 1].map((attempt) => [attempt, attempts[0][1]]),
  );
  assert.equal(run.status, "completed");
});

test("no two tasks share an idempotency key", () => {
  const keys = new Set();
  const xml = b.bpmn(b.task("a", b.loop({ maximum: 3, condition: "= true" })));
  handle((job) => void keys.add(job.idempotencyKey), {}, xml).sim.start("main");
  assert.equal(keys.size, 6);
});

test("the number of attempts can be set, and each gets fresh variables", () => {
  const run = ({ attempt, variables }) => (variables.list.push(attempt) && attempt < 5 ? fail("again") : variables);
  assert.deepEqual(handle({ run, retry: { attempts: 5 } }, { list: [] }).run.variables, { list: [5] });
  for (const a of [{ run, retry: { attempts: 0 } }, {}, null, "a"]) {
    assert.throws(() => handle(a), refusal("invalid-argument"));
  }
});

test("a BpmnError goes to the model at once, with its variables", () => {
  const { run } = handle(({ attempt }) => fail(new BpmnError("DECLINED", "No funds.", { attempt })));
  assert.deepEqual([open(run), run.variables], [["caught"], { attempt: 1 }]);
  assert.deepEqual(held(handle(() => fail(new BpmnError("E")), {}, b.bpmn(b.task("a"))).run), ["a uncaught-error"]);
});

test("an Outcome selects flows, and answers a decision", () => {
  const branches = ["x", "y", "z"].map((id) => b.path("a", b.onOutcome(id), user(id)));
  const { run } = handle(() => new Outcome(["x", "z"], { n: 1 }), {}, b.bpmn(b.task("a"), branches));
  assert.deepEqual([open(run), run.variables], [["x", "z"], { n: 1 }]);
  const asking = b.bpmn(b.path(b.start(), b.xor("a"), user("x")), b.path("a", user("y")));
  assert.deepEqual(open(handle(({ options }) => new Outcome(options[1].id), {}, asking).run), ["y"]);
  assert.deepEqual(held(handle(() => new Outcome("neither"), {}, asking).run), ["a handler-failed"]);
});

test("a result that cannot be used is an incident at once, which says why", () => {
  const results = [
    [3, /a number/],
    [[], /an array/],
    [new Map(), /Map/],
    [{ x: Number.NaN }, /x is NaN/],
    [{ x: "\ud800" }, /surrogate/],
    [Promise.reject(new Error("late")), /Promise/],
  ];
  for (const [result, reason] of results) {
    let calls = 0;
    const { run } = handle(() => ++calls && result);
    assert.deepEqual([held(run), calls, run.variables], [["a handler-failed"], 1, {}]);
    assert.match(run.incidents[0].message, reason);
  }
});

test("whatever a handler throws becomes an incident", () => {
  for (const thrown of [
    undefined,
    null,
    7,
    Symbol("s"),
    Object.create(null),
    Object.assign(new Error(), { message: 7 }),
  ]) {
    assert.deepEqual(held(handle({ run: () => fail(thrown), retry: { attempts: 1 } }).run), ["a handler-failed"]);
  }
});

test("a handler may call the simulation, and the handlers of what it opens run after it", () => {
  const order = [];
  const xml = b.definitions(b.process("main", b.task("a")), b.process("other", b.task("b")));
  const handlers = {
    a: () => void order.push(sim.start("other").status, "a"),
    b: () => void order.push("b"),
  };
  const sim = simulate(xml, { handlers });
  sim.start("main");
  assert.deepEqual(
    [order, sim.runs.map(({ status }) => status)],
    [
      ["running", "a", "b"],
      ["completed", "completed"],
    ],
  );
});

test("a handler that interrupts its own task is aborted, and its result is dropped", () => {
  let aborted;
  const a = ({ signal }) => {
    sim.broadcast("stop");
    aborted = signal.aborted;
    return { late: true };
  };
  const xml = b.bpmn(b.task("a"), b.path(b.boundary("on", "a", b.signal("stop")), user("stopped")));
  const sim = simulate(xml, { handlers: { a } });
  const run = sim.start("main");
  assert.deepEqual([aborted, open(run), run.variables], [true, ["stopped"], {}]);
});

test("a task that an earlier handler's result interrupts is never handled", () => {
  const handlers = { a: () => {}, b: () => ({ ran: true }) };
  const { run } = begin(b.bpmn(b.path(b.task("a"), b.end("stop", b.terminate())), b.task("b")), {}, { handlers });
  assert.deepEqual([run.status, run.variables], ["completed", {}]);
});

test("a handler may not move the clock", () => {
  const sim = simulate(guarded, { handlers: { a: () => sim.advance("PT1H") } });
  assert.match(sim.start("main").incidents[0].message, /may not move the clock/);
});

test("a job that was kept still has the variables that it ran with, unless they are large", () => {
  const jobs = [];
  const record = (job) => {
    jobs.push(job);
    return job.elementId === "b" ? { n: 2 } : undefined;
  };
  const sim = simulate(b.bpmn(b.path(b.task("a"), b.task("b"), b.task("c"))), { handlers: { "*": record } });
  sim.start("main", { n: 1 });
  sim.start("main", { text: "x".repeat(5000) });
  assert.deepEqual(
    jobs.slice(0, 3).map((job) => job.variables),
    [{ n: 1 }, { n: 1 }, { n: 2 }],
  );
  assert.throws(() => jobs[3].variables, refusal("not-found", /is over/));
  assert.match(inspect(jobs[3]), /elementId: 'a'.*variables: \[Getter\]/s);
});

test("each job sees its own copy of a large variable, as it then is", () => {
  const big = (fill) => Array(20_000).fill(fill);
  const seen = [];
  const a = ({ variables, loopIndex }) => {
    seen.push([variables.big[0], variables.big.length]);
    variables.big.pop();
    return [{}, { big: big("y") }, { big: ["small"] }, { big: big("y") }, {}][loopIndex];
  };
  const { sim } = handle(
    a,
    { big: big("x") },
    b.bpmn(b.task("a", b.multiInstance({ cardinality: 5, sequential: true }))),
  );
  sim.start("main", { big: big("z") });
  assert.deepEqual(seen.slice(0, 6), [
    ["x", 20_000],
    ["x", 20_000],
    ["y", 20_000],
    ["small", 1],
    ["y", 20_000],
    ["z", 20_000],
  ]);
});

test("a loop through a handler gets an incident, however much each pass does or leaves behind", () => {
  const again = [b.path(b.start(), b.xor("again"), b.task("a"))];
  const wide = b.element("userTask", "left", b.multiInstance({ cardinality: 100 }));
  for (const rest of [b.path("a", "again"), [b.path("a", "again"), b.path("a", wide)]]) {
    let calls = 0;
    const { run } = begin(b.bpmn(again, rest), {}, { stepLimit: 1000, handlers: { a: () => void calls++ } });
    assert.equal(run.incidents[0].code, "limit-exceeded");
    assert.ok(calls < 2000 && run.tasks.length < 1000);
  }
});

test("the variables of the errors that a loop throws count toward its limit", () => {
  const xml = b.bpmn(b.path(b.start(), b.xor("again"), b.task("a")), b.path(b.boundary("on", "a", b.error()), "again"));
  let calls = 0;
  const a = () => fail(new BpmnError("NO", "", { [`detail${calls++}`]: "x".repeat(100_000) }));
  const { run } = begin(xml, {}, { stepLimit: 1000, handlers: { a } });
  assert.deepEqual([run.incidents[0].code, calls < 10], ["limit-exceeded", true]);
});

test("a job can be spread, logged and frozen like a plain object", () => {
  const seen = [];
  handle((job) => void seen.push({ ...job }, inspect(job), Object.freeze(job).variables), { amount: 1 });
  const [copy, logged, ofFrozen] = seen;
  const { variables, elementId, instanceId, idempotencyKey, signal } = copy;
  assert.deepEqual(
    [variables, elementId, instanceId, idempotencyKey, signal.aborted],
    [{ amount: 1 }, "a", "run-1", "run-1/1", false],
  );
  assert.match(logged, /variables: \{ amount: 1 \}/);
  assert.equal(ofFrozen, variables);
});
