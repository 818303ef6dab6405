import "tokenway/register";
import assert from "node:assert/strict";
import { test } from "node:test";
import { check, load, playScenario, Simulation } from "tokenway";
import { fan } from "../../bench/workloads.mjs";
import * as b from "../support/bpmn.mjs";
import { and, boundary, bpmn, end, or, otherwise, path, start, subProcess, task, xor } from "../support/bpmn.mjs";
import { block, body, open } from "./shapes.mjs";
import { replay } from "./support.mjs";

const eachBranch = (count, branchOf) => [
  path(start(), and("split")),
  Array.from({ length: count }, (_, index) => branchOf(index)),
  path(and("join"), end()),
];

test("a problem says where it is and why, and its scenario needs no data", () => {
  const xml = bpmn(block(xor, and, open, otherwise));
  const message =
    'A run can never finish. The parallel gateway "join" holds a token from "a_join", and is stuck: no token can ever arrive on "b_join".';
  assert.deepEqual(check(load([b.definitions(b.process("other", task("t"))), xml])).problems[0], {
    kind: "deadlock",
    severity: "error",
    processId: "main",
    elementIds: ["join"],
    line: b.lineOf(xml, "join"),
    source: 1,
    message,
    scenario: {
      name: message,
      sketch: "all",
      steps: [
        { start: "main" },
        { choose: "split", outcomes: ["split_a"] },
        { complete: "a", expect: { status: "running", tasks: [], incidents: 0 } },
      ],
    },
  });
});

test("a scenario tells apart two tokens in one element, and survives saving", () => {
  const inner = [
    path(start("s"), xor("split"), open, b.throwEvent("tell", b.signal("go"))),
    path("split", otherwise, b.catchEvent("wait", b.signal("go"))),
  ];
  const model = load(bpmn(path(start(), subProcess("each", b.multiInstance({ cardinality: 2 }), inner))));
  const steps = [
    { start: "main" },
    { choose: "each", outcomes: "2" },
    { choose: "split", nth: 1, outcomes: "split_wait" },
  ];
  assert.deepEqual(
    replay(model, { scenario: { sketch: "all", steps } }).runs[0].tasks.map((it) => it.loopIndex),
    [0],
  );
  assert.deepEqual(playScenario(model, check(model).problems[0].scenario, { restoring: true }), { passed: true });
  const run = new Simulation(model, { sketch: "all" }).start("main");
  assert.throws(() => run.choose("each", "2", { nth: 1 }), { code: "not-found", message: /with 1 before it/ });
  assert.throws(() => run.choose("each", "2", { nth: 0, loopIndex: 0 }), { code: "invalid-argument" });
});

test("a loop in which nothing waits is found", () => {
  const { verdict, problems } = check(load(bpmn(path(start(), xor("a"), xor("b"), "a"))));
  assert.deepEqual([verdict, problems[0].kind], ["unsound", "endless-loop"]);
});

test("parallel branches cost their sum, not their product", () => {
  const statesOf = (...parts) => {
    const { verdict, states } = check(load(bpmn(...parts)));
    assert.equal(verdict, "sound");
    return states;
  };
  assert.equal(check(load(fan(17))).states, 18);
  assert.equal(check(load(fan(8)), { reduce: false }).states, 2 ** 8);
  const shapes = {
    retries: (i) => [
      path("split", task(`a${i}`), xor(`ok${i}`), open, "join"),
      path(`ok${i}`, otherwise, task(`mend${i}`), `a${i}`),
    ],
    timeouts: (i) => [
      path("split", subProcess(`s${i}`, body(`s${i}`, task(`a${i}`))), xor(`m${i}`), "join"),
      path(boundary(`late${i}`, `s${i}`, b.timer("PT1H")), `m${i}`),
    ],
    exits: (i) => [
      path("split", task(`a${i}`), xor(`ok${i}`), open, "join"),
      path(`ok${i}`, otherwise, end(`stop${i}`, b.terminate())),
    ],
    options: (i) => [
      path("split", or(`o${i}`), open, task(`a${i}`), or(`p${i}`), xor(`ok${i}`), open, "join"),
      path(`o${i}`, otherwise, `p${i}`),
      path(`ok${i}`, otherwise, `o${i}`),
    ],
    sends: (i) => path("split", b.element("sendTask", `a${i}`, b.message("m")), "join"),
  };
  for (const [name, shape] of Object.entries(shapes)) assert.ok(statesOf(eachBranch(30, shape)) < 200, name);
  const guarded = subProcess(
    "all",
    eachBranch(30, (i) => path("split", task(`a${i}`), "join")),
  );
  assert.ok(statesOf(guarded, path(boundary("failed", "all", b.error("E")), task("mend"))) < 200);
  const bookings = Array.from({ length: 30 }, (_, i) => [
    path("split", task(`a${i}`), "join"),
    b.undoneBy(`a${i}`, task(`undo${i}`)),
  ]);
  assert.ok(statesOf(path(start(), and("split")), bookings, path(and("join"), end("undo", b.compensation()))) < 200);
});

test("at its budget it says undecided, unless it has found an error", () => {
  const result = check(load(fan(12)), { reduce: false, maxStates: 100 });
  assert.deepEqual([result.verdict, result.states, result.problems], ["undecided", 100, []]);
  assert.match(result.reason, /after 100 states/);
  assert.equal(check(load(fan(3)), { maxStates: 4 }).verdict, "sound");
  assert.equal(check(load(fan(3)), { maxStates: 3 }).verdict, "undecided");
  const early = [
    path(start("first"), xor("early"), open, and("stuck")),
    path("early", otherwise, "split"),
    path("end", "stuck"),
  ];
  const wide = [and("split"), Array.from({ length: 12 }, (_, i) => path("split", task(`a${i}`), "end")), and("end")];
  const partial = check(load(bpmn(early, wide)), { reduce: false, maxStates: 100 });
  assert.deepEqual([partial.verdict, partial.problems.map(({ kind }) => kind)], ["unsound", ["deadlock"]]);
  const subsets = Array.from({ length: 200 }, (_, i) => path("split", open, task(`a${i}`)));
  assert.equal(check(load(bpmn(path(start(), or("split")), subsets))).verdict, "undecided");
});

test("ways to start draw on the budget, even if they all come to one state", () => {
  const ids = Array.from({ length: 20 }, (_, index) => `pool${index}`);
  const pool = (id) =>
    b.process(
      id,
      task(`${id}Task`),
      b.element("receiveTask", `${id}Hear`),
      [..."abc"].map((it) => path(start(id + it), `${id}Task`)),
    );
  const flows = ids.slice(1).map((id, index) => ({ sourceRef: `${ids[index]}Task`, targetRef: `${id}Hear` }));
  const drawn = b.element(
    "collaboration",
    "pools",
    flows.map((flow) => b.element("messageFlow", `${flow.sourceRef}_to`, flow)),
  );
  assert.match(check(load(b.definitions(drawn, ...ids.map(pool))), { maxStates: 100 }).reason, /used up its budget/);
});

test("no budget, however small, turns a sound model into an unsound one", () => {
  const stopper = path(start(), and("split"), task("x"), task("y"), end("stop", b.terminate()));
  const model = load(bpmn(stopper, path("split", task("a"), task("b"), "a")));
  const verdicts = Array.from({ length: 8 }, (_, index) => check(model, { maxStates: index + 1 }).verdict);
  assert.deepEqual([...new Set(verdicts)], ["undecided", "sound"]);
});

test("what only an unknown process could bring about is undecided, not dead", () => {
  const result = check(
    load(bpmn(path(start(), b.call("call", "elsewhere")), path(boundary("told", "call", b.escalation()), end()))),
  );
  assert.deepEqual([result.verdict, result.problems], ["undecided", []]);
  assert.match(result.reason, /"told" may or may not run/);
});

test("one process can be named, and what cannot be checked is refused", () => {
  const model = load(b.definitions(b.process("good", task("t")), b.process("bad", block(xor, and, open, otherwise))));
  assert.deepEqual(
    ["good", "bad", undefined].map((process) => check(model, { process }).verdict),
    ["sound", "unsound", "unsound"],
  );
  assert.throws(() => check(model, { process: "other" }), { code: "not-found" });
  assert.throws(() => check(model, { maxStates: 0 }), { code: "invalid-argument" });
  assert.throws(() => check(model, { maxStates: 5_000_001 }), { code: "limit-exceeded" });
  assert.throws(() => check(model, { budget: 1 }), { code: "invalid-argument", message: /"budget"/ });
  assert.throws(() => check("<xml/>"), { code: "invalid-argument" });
  assert.throws(() => check(load(b.definitions())), { code: "not-found" });
  assert.throws(() => check(load(bpmn(path(start(), "nowhere")))), { code: "invalid-model", message: /nowhere/ });
});

test("the processes that are written as code in the examples are sound", async () => {
  const isProcess = (it) => it?.kind === "process";
  for (const name of ["order", "saga", "approval-race", "polling", "batch"]) {
    const processes = Object.values(await import(`../../examples/processes/${name}.js`)).filter(isProcess);
    const { verdict, problems, reason } = check(load(processes));
    assert.deepEqual([verdict, problems, reason], ["sound", [], undefined], name);
  }
});
