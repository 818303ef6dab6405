// What grows without bound ends in an incident or a refusal. The limits that a model can state are in
// `tests/simulation/limits.test.mjs`.

import assert from "node:assert/strict";
import { test } from "node:test";
import { evaluate, load } from "tokenway";
import { compileFiles, moduleOf } from "../author/support/compile.mjs";
import { openWorld } from "../engine/support/world.mjs";
import { begin, held, refusal, script, user } from "../simulation/drive.mjs";
import * as b from "../support/bpmn.mjs";

const MIB = 1024 * 1024;
const LARGE = { skip: process.env.FUZZ === undefined && "it takes gigabytes, so it runs only when FUZZ is set" };
const forEver = (...steps) => b.bpmn(b.path(b.start(), b.xor("again"), ...steps, "again"));

const VALUES = {
  "a text that doubles": ["= x + x", "a", /16 MiB/],
  "a list that shares its halves": ["= [x, x]", 1, /16 MiB/],
  "a value that wraps itself": ["= {x: x}", 1, /limit of 100/],
};

for (const [name, [expression, x, limit]] of Object.entries(VALUES)) {
  test(`${name} is an incident in a simulation and in an engine`, async (t) => {
    const xml = forEver(script("s", "x", expression));
    assert.match(begin(xml, { x }).run.incidents[0].message, limit);
    const world = await openWorld(t, xml);
    await world.start("o", { x });
    assert.match((await (await world.reopen()).incidents())[0].message, limit);
  });
}

test("one text that is shared by ten thousand members is refused before it is written out", () => {
  const shared = Array(10_000).fill("x".repeat(MIB));
  assert.throws(() => begin(b.bpmn(user("a")), { shared }), refusal("limit-exceeded", /16 MiB/));
  assert.throws(
    () => evaluate("= o", { o: shared.map(() => ({ [shared[0]]: 1 })) }),
    refusal("limit-exceeded", /16 MiB/),
  );
  assert.throws(() => load({ format: 1, id: "a", scopes: shared }), refusal("limit-exceeded", /64 MiB/));
});

test("TypeScript that is nested past the stack has a diagnostic", async () => {
  for (const value of [`${"(".repeat(100_000)}1${")".repeat(100_000)}`, `input${".a".repeat(100_000)}`]) {
    const { diagnostics } = await compileFiles({ "main.ts": moduleOf(`return ${value};`) });
    assert.match(diagnostics[0].reason, /nested too deeply/);
  }
});

test("long keys count toward the step limit", () => {
  const wait = b.subProcess(
    "each",
    b.multiInstance({ cardinality: 100 }),
    b.catchEvent("wait", b.message("m", "= key")),
  );
  const incidentsWith = (key) => begin(b.bpmn(wait), { key }, { stepLimit: 10_000 }).run.incidents;
  assert.deepEqual([incidentsWith("k").length, incidentsWith("k".repeat(MIB))[0].code], [0, "limit-exceeded"]);
});

test("mappings count toward the step limit, with what a path makes them copy", () => {
  const incidentsWith = (count, prefix) => {
    const inputs = Object.fromEntries(Array.from({ length: count }, (_, n) => [prefix + n, "fixed"]));
    return held(begin(b.bpmn(user("a", b.mappings({ inputs }))), {}, { stepLimit: 100 }).run);
  };
  const stopped = ["a limit-exceeded"];
  assert.deepEqual(
    [incidentsWith(500, "v"), incidentsWith(500, "o.v"), incidentsWith(5000, "v")],
    [[], stopped, stopped],
  );
});

test("multi-instance activities inside one another stop at the limit on open work", LARGE, () => {
  const wide = b.multiInstance({ cardinality: 1_000_000 });
  const inner = b.path(b.start(), b.and("fork"), user("a", wide));
  const xml = b.bpmn(b.subProcess("each", b.multiInstance({ cardinality: 4 }), inner));
  const { run } = begin(xml, {}, { trace: false });
  assert.throws(() => run.complete("a"), refusal("not-found"));
  run.resolve("a");
});

test("an engine's instance that keeps more with each timer stops at the limit on its size", LARGE, async (t) => {
  const keeper = user("keep", b.mappings({ inputs: { copy: '= x + "!"' } }));
  const xml = b.bpmn(user("a"), b.path(b.boundary("tick", "a", b.cycle("R/PT1M"), b.nonInterrupting), keeper));
  const world = await openWorld(t, xml);
  await world.start("o", { x: "x".repeat(15 * MIB) });
  await world.clock.advance("P1D");
  assert.match((await world.engine.incidents())[0].message, /512 MiB/);
  assert.ok((await world.open("o")).length < 40);
  await world.engine.terminate("o");
  assert.equal(await world.status("o"), "terminated");
});
