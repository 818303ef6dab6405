import { test } from "node:test";
import { Engine } from "tokenway";
import { assertNamedIn, membersOf, testExamplesOf } from "../docs/examples.mjs";
import { declaredUnion } from "../port/support/declarations.mjs";

const PAGES = ["docs/engine.md", "docs/guarantees.md", "docs/operating.md", "docs/telemetry.md"];

const GIVEN = `
  import { readFileSync } from "node:fs";
  import { Engine, load, ManualClock, memoryStore } from "tokenway";
  const [clock, order] = [new ManualClock({ patienceMs: 60_000 }), { amount: 120, remindAfter: "P1D" }];
  const models = [load(readFileSync("examples/orders/order.bpmn"))];
  const open = (options) => Engine.open({ store: memoryStore(), models, handlers: { "*"() {} }, clock, ...options });
  const store = memoryStore();
  const engine = await open({ store });`;

for (const page of PAGES) testExamplesOf(page, GIVEN);

test("the pages name every method, option, disposition and action", async () => {
  const { message } = await Engine.open({ unknown: true }).catch((error) => error);
  const options = /The options are (.*)\./.exec(message)[1].split(", ");
  const codes = ["InputDisposition", "InputAction"].flatMap((name) => declaredUnion(name));
  assertNamedIn(PAGES, [...membersOf(Engine), ...options, ...codes]);
});
