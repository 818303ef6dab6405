import assert from "node:assert/strict";
import { test } from "node:test";
import { Engine, load, memoryStore } from "tokenway";
import * as b from "../support/bpmn.mjs";
import { edit, extension, line, modelsOf, openWorld, pluck, recordsOf, refused, user } from "./support/world.mjs";

const open = (xml, options) => Engine.open({ store: memoryStore(), models: modelsOf(xml), ...options });

test("every task that no handler takes is named with its line, and nothing is stored", async () => {
  const automatic = ["task", "serviceTask", "sendTask", "businessRuleTask"].map((type) => b.element(type, type));
  const script = b.element("scriptTask", "groovy", { scriptFormat: "groovy" }, b.child("script", {}, "run()"));
  const xml = line(...automatic, script, user("approve"), b.element("manualTask", "carry"));
  const store = memoryStore();
  await assert.rejects(open(xml, { store, handlers: { task() {} } }), ({ code, findings, message }) => {
    assert.equal(code, "missing-handler");
    const missing = ["serviceTask", "sendTask", "businessRuleTask", "groovy"];
    assert.deepEqual(
      findings.map((it) => [it.elementId, it.line]),
      missing.map((id) => [id, b.lineOf(xml, id)]),
    );
    assert.match(message, /handlers, or to servedElsewhere.*"groovy"/s);
    return true;
  });
  assert.deepEqual(await recordsOf(store), []);
});

test('a decision needs a handler of its own, which "*" is not', async () => {
  const xml = b.bpmn(b.path(b.start(), b.xor("which"), user("a")), b.path("which", user("b")));
  await refused(open(xml, { handlers: { "*"() {} } }), "missing-handler", /"which" has a condition that is missing/);
});

test("a type that is served elsewhere waits for a caller, or for another engine", async (t) => {
  const world = await openWorld(t, line(b.task("a"), b.task("b")), { servedElsewhere: ["a", "b"] });
  await world.start("o");
  await world.engine.complete((await world.engine.tasks({ type: "a" }))[0]);
  await world.another({ handlers: { b: () => ({ by: "worker" }) }, servedElsewhere: ["a"] });
  assert.deepEqual(await world.engine.result("o"), { status: "completed", variables: { by: "worker" } });
  assert.deepEqual([await world.engine.tasks(), world.errors], [[], []]);
});

test('"*" leaves alone a type that is served elsewhere', async (t) => {
  const world = await openWorld(t, line(b.task("a"), b.task("b")), { handlers: { "*"() {} }, servedElsewhere: ["b"] });
  await world.start("o");
  await world.settle();
  assert.deepEqual(await world.open("o"), ["b"]);
});

test("a computed type with no handler is reported by its name, and waits for one", async (t) => {
  const world = await openWorld(t, line(b.task("a", extension("zeebe:taskDefinition", { type: "= kind" }))));
  await world.start("o", { kind: "send mail" });
  await world.settle();
  assert.deepEqual(pluck(world.errors, "code"), ["missing-handler"]);
  assert.match(world.errors[0].message, /"send mail"/);
  await world.reopen({ handlers: { "send mail"() {} } });
  assert.equal((await world.engine.result("o")).status, "completed");
});

test("a pool that is not executable needs no handlers, and starting it says why it cannot be", async (t) => {
  const xml = b.definitions(
    b.process("main", user("a")),
    b.process("customer", { isExecutable: false }, b.task("pay")),
  );
  const { engine } = await openWorld(t, xml);
  assert.equal((await engine.start("main")).disposition, "delivered");
  await refused(engine.start("customer"), "not-found", /"customer".*isExecutable/);
});

test("a file that marks no process as executable runs them all", async (t) => {
  const world = await openWorld(t, b.definitions(b.process("main", { isExecutable: false }, user("a"))));
  await world.start("o");
  assert.deepEqual(await world.open("o"), ["a"]);
});

test("models call each other, and one may be given twice", async (t) => {
  const callee = b.definitions(b.process("callee", user("inner")));
  const world = await openWorld(t, [line(b.call("call", "callee")), callee, callee]);
  await world.start("o");
  assert.deepEqual(await world.open("o"), ["inner"]);
});

test("two different processes with one id are refused", async () => {
  await refused(open([line(user("a")), line(user("b"))]), "invalid-model", /"main"/);
});

test("a broken model is refused with its findings", async () => {
  await refused(open(b.bpmn(b.path(b.start(), "nowhere"))), "invalid-model", /nowhere/);
});

test("an engine with no models can look at instances and control them", async (t) => {
  const world = await openWorld(t, line(user("a"), user("b")));
  await world.start("o");
  const engine = await world.reopen({ models: undefined });
  await engine.complete(await world.task("o"));
  assert.deepEqual(await world.open("o"), ["b"]);
  assert.equal((await engine.terminate("o")).status, "terminated");
  await refused(engine.start("main"), "not-found", /"main".*no models/);
});

test("a store of another format is refused and left as it is", async () => {
  const store = memoryStore();
  await edit(store, { put: [{ key: "format", value: "99", version: "v" }] });
  await refused(open(line(), { store }), "invalid-state", /format 99/);
  assert.equal((await recordsOf(store)).length, 1);
});

const run = () => {};
for (const [options, message] of [
  [{ store: undefined }, /option store must be a store/],
  [{ store: memoryStore }, /option store must be a store.*a function/],
  [{ store: { commit() {} } }, /store has no method open/],
  [{ model: [] }, /no option "model".*models/],
  [{ models: load(line()) }, /option models must be an array/],
  [{ models: [line()] }, /load/],
  [{ handlers: { a: 1 } }, /handler of "a" must be a function/],
  [{ handlers: { a: { run, retries: 5 } } }, /handler of "a".*"retries".*retry/],
  [{ handlers: { a: { run, retry: 5 } } }, /handler of "a".*retry/],
  [{ handlers: { a: { run, retry: { limit: 5 } } } }, /handler of "a".*"limit"/],
  [{ handlers: { a: { run, retry: { attempts: 0 } } } }, /handler of "a".*attempts.*not 0/],
  [{ handlers: { a: { run, timeout: "5s" } } }, /handler of "a".*timeout.*5s/],
  [{ handlers: { a: { run, concurrency: 1.5 } } }, /handler of "a".*concurrency.*1\.5/],
  [{ servedElsewhere: "a" }, /servedElsewhere must be an array/],
  [{ interactions: run }, /interactions must be/],
  [{ interactions: { publish: run, retry: {} } }, /adapter.*"retry"/],
  [{ inputs: { late: "drop" } }, /inputs\.late must be "reject"/],
  [{ inputs: { duplicate: "reject" } }, /"duplicate"/],
  [{ leaseMs: 0 }, /leaseMs must be at least 1/],
  [{ pollMs: Number.NaN }, /pollMs/],
  [{ retention: "forever" }, /retention.*forever/],
  [{ buffer: -1 }, /buffer/],
  [{ clock: Date.now }, /option clock/],
  [{ clock: { now: () => new Date() } }, /clock.*milliseconds.*Date/],
  [{ clock: { now() {} } }, /clock.*milliseconds.*undefined/],
  [{ onError: console }, /onError must be a function/],
]) {
  test(`bad options are refused: ${message.source}`, async () => {
    const closedIfOpened = open(line(), options).then((engine) => engine.close());
    await refused(closedIfOpened, "invalid-argument", message);
  });
}

test("opening with no options says what is needed", async () => {
  await refused(Engine.open(), "invalid-argument", /with a store/);
});

test("an engine cannot be made without opening it", () => {
  assert.throws(() => new Engine({ store: memoryStore() }), { code: "invalid-argument", message: /Engine\.open/ });
});
