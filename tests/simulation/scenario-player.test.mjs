import assert from "node:assert/strict";
import { test } from "node:test";
import { checkScenario, load, playScenario, Simulation, takeStep } from "tokenway";
import * as b from "../support/bpmn.mjs";
import { open, refusal } from "./drive.mjs";

const model = load(b.bpmn(b.path(b.subProcess("sub", b.mappings({ inputs: { x: "= 0" } }), b.task("a")), b.task("b"))));
const play = (steps, settings) => playScenario(model, { model: "a.bpmn", ...settings, steps });
const holds = (value, expected) =>
  play([{ start: "main", variables: { value }, expect: { variables: { value: expected } } }]).passed;

test("a variable is compared whole and exactly, but for the order of keys", () => {
  assert.equal(holds({ a: 1, b: [2] }, { b: [2], a: 1 }), true);
  for (const [value, expected] of [
    [{ a: 1, b: 2 }, { a: 1 }],
    [
      [1, 2],
      [2, 1],
    ],
    [[], {}],
    [1, "1"],
    [null, {}],
  ]) {
    assert.equal(holds(value, expected), false);
  }
});

test("it stops at the first step that differs, with every difference", () => {
  const { step, differences } = play([
    { start: "main" },
    { complete: "a", expect: { status: "failed", incidents: 1 } },
    { complete: "x" },
  ]);
  assert.equal(step, 1);
  assert.deepEqual(differences, [
    { what: "status", expected: "failed", found: "running" },
    { what: "incidents", expected: 1, found: 0 },
  ]);
});

test("a step acts on the instance last started, or on the one that it names", () => {
  const starts = [
    { start: "main", id: "first" },
    { start: "main", at: "b" },
  ];
  const rest = [
    { complete: "a", run: "first", expect: { tasks: ["b"] } },
    { complete: "b", expect: { status: "completed" } },
  ];
  assert.deepEqual(play([...starts, ...rest]), { passed: true });
  assert.match(play([...starts, { complete: "a", run: "third" }]).error.message, /no instance "third"/);
  assert.match(play([{ complete: "a" }]).error.message, /No instance has started/);
});

test("set writes to the root, or as a task or a scope would", () => {
  const sim = new Simulation(model);
  const id = takeStep(sim, { start: "main" });
  const [run] = sim.runs;
  const seen = [{ at: "a" }, { scope: run.scopes[1].id }, {}].map((where, index) => {
    takeStep(sim, { set: { x: index + 1 }, ...where }, id);
    return [run.variablesOf("a").x, run.variables.x];
  });
  assert.deepEqual(
    [seen, open(run)],
    [
      [
        [1, undefined],
        [2, undefined],
        [2, 3],
      ],
      ["a"],
    ],
  );
});

test("a malformed scenario is refused before any step is taken", () => {
  const steps = [{ start: "nowhere" }, { complete: "a", expected: {} }];
  assert.throws(() => play(steps), refusal("invalid-argument", /Step 2 cannot have "expected"/));
  assert.throws(() => checkScenario(JSON.parse('{"__proto__": {}}')), refusal("invalid-argument", /"__proto__"/));
  assert.throws(
    () => playScenario(model, { steps: [{ start: "main" }] }, { restore: true }),
    refusal("invalid-argument", /"restore"/),
  );
});
