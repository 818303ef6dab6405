import assert from "node:assert/strict";
import { test } from "node:test";
import { load, playScenario, Simulation } from "tokenway";
import { assertNamedIn, blocksOf, membersOf, read, testExamplesOf } from "../docs/examples.mjs";
import { declaredUnion } from "../port/support/declarations.mjs";

const order = load(read("examples/order.bpmn"));

const GIVEN = `
  import { readFileSync } from "node:fs";
  import { BpmnError, load, playScenario, Simulation } from "tokenway";
  const order = load(readFileSync("examples/order.bpmn"));
  const cart = { amount: 1200, inStock: true, items: ["kettle"] };`;

for (const page of ["docs/simulation.md", "docs/scenarios.md"]) testExamplesOf(page, GIVEN);

test("the example scenario passes", () => {
  assert.deepEqual(playScenario(order, JSON.parse(blocksOf("docs/scenarios.md", "json")[0])), { passed: true });
});

test("the simulation's page names every member and every code", () => {
  const members = [Simulation, new Simulation(order).start("order").constructor].flatMap(membersOf);
  const codes = ["IncidentCode", "MessageDisposition", "Status", "TaskKind"].flatMap((name) => declaredUnion(name));
  assertNamedIn(["docs/simulation.md"], [...members, ...codes]);
});
