import assert from "node:assert/strict";
import { describe, test } from "node:test";
import * as b from "../support/bpmn.mjs";
import { gate, line, modelsOf, openWorld, pluck, range, refused, user } from "./support/world.mjs";

/** An instance "a" that began on `before`, in an engine that has since been opened with `after`. */
async function upgraded(t, before, after, { variables, prepare, ...options } = {}) {
  const world = await openWorld(t, before, options);
  await world.start("a", variables);
  await prepare?.(world);
  await world.settle();
  const deploy = world.reopen;
  world.reopen = (changes) => deploy({ models: modelsOf(after), ...changes });
  await world.reopen();
  return world;
}

async function complete(world, elementId, variables) {
  const tasks = await world.engine.tasks({ instanceId: "a" });
  await world.engine.complete(tasks.find((task) => task.elementId === elementId).id, variables);
}

const fork = (...ids) =>
  b.bpmn(
    b.path(b.start(), b.and("split")),
    b.path(b.and("join"), user("after"), b.end()),
    ids.map((id) => b.path("split", user(id), "join")),
  );

describe("migration", () => {
  test("an activity starts at once if it now needs no more tokens than it has", async (t) => {
    const needing = (startQuantity) => line(user("thrice", { completionQuantity: 3 }), user("x", { startQuantity }));
    const world = await upgraded(t, needing(4), needing(2), { prepare: (it) => complete(it, "thrice") });
    await world.engine.migrate("a");
    assert.deepEqual(await world.open("a"), ["x"]);
  });

  test("a loop that has no items may gain a compensation handler, and one that has let them go may not", async (t) => {
    const migrate = async (members) => {
      const flow = b.path(b.start(), user("x", b.multiInstance(members)));
      const world = await upgraded(t, b.bpmn(flow), b.bpmn(flow, b.undoneBy("x", user("undo"))));
      return world.engine.migrate("a");
    };
    assert.equal((await migrate({ cardinality: 2 })).applied, true);
    await assert.rejects(migrate({ collection: "= [1, 2]" }), /items that it has not kept/);
  });

  test("an open task keeps its id, and what follows is the new model's", async (t) => {
    const world = await upgraded(t, line(user("review")), line(user("review"), user("sign")));
    const [{ id }, before] = [await world.task("a"), await world.engine.status("a")];
    assert.equal((await world.engine.migrate("a")).applied, true);
    await world.reopen();
    assert.notEqual((await world.engine.status("a")).fingerprint, before.fingerprint);
    await world.engine.complete(id);
    assert.deepEqual(await world.open("a"), ["sign"]);
    const history = await world.engine.history("a");
    assert.deepEqual(
      history.map((it) => [it.inputs[0].kind, it.fingerprint === before.fingerprint]),
      [
        ["start", true],
        ["migrate", false],
        ["result", false],
      ],
    );
    assert.ok(pluck(await world.engine.trace("a"), "type").includes("instanceMigrated"));
  });

  test("a dry run and a refusal change nothing, and a refusal gives every reason", async (t) => {
    const world = await upgraded(t, fork("x", "y", "z"), fork("x", "why", "zed"));
    const before = await world.engine.status("a");
    for (const dryRun of [true, false]) {
      const error = await world.engine.migrate("a", { dryRun }).catch((it) => it);
      assert.equal(error.code, "definition-mismatch");
      assert.deepEqual(
        error.findings.map((it) => [it.code, it.elementId]),
        [
          ["unmapped", "y"],
          ["unmapped", "z"],
        ],
      );
    }
    await world.engine.migrate("a", { dryRun: true, map: { y: "why", z: "zed" } });
    assert.deepEqual(await world.engine.status("a"), before);
    await world.engine.migrate("a", { map: { y: "why", z: "zed" } });
    await world.reopen();
    assert.deepEqual(await world.open("a"), ["x", "why", "zed"]);
    assert.deepEqual(pluck(await world.engine.tasks(), "elementId"), ["x", "why", "zed"]);
  });

  test("a map that names what is not there is refused", async (t) => {
    const world = await upgraded(t, line(user("review")), line(user("review"), user("sign")));
    await refused(world.engine.migrate("a", { map: { reviw: "sign" } }), "definition-mismatch", /"reviw".*old/);
    await refused(world.engine.migrate("a", { map: { review: "sing" } }), "definition-mismatch", /"sing".*new/);
    await refused(world.engine.migrate("a", { variables: { typo: "x" } }), "definition-mismatch", /"typo"/);
  });

  test("a variable that is not yet set is renamed only if the definitions read or set that very name", async (t) => {
    const xml = line(
      user("review"),
      user("sign", b.mappings({ inputs: { own: "= total" }, outputs: { "got.it": "= 1" } })),
    );
    const { engine } = await upgraded(t, xml, xml);
    for (const name of ["tot", "review", "type"]) {
      await refused(engine.migrate("a", { variables: { [name]: "x" } }), "definition-mismatch", /has no variable/);
    }
    assert.equal((await engine.migrate("a", { variables: { total: "x", own: "y", got: "z" } })).applied, true);
  });

  test("a live element must stay of its kind", async (t) => {
    const world = await upgraded(t, line(user("review")), line(b.catchEvent("review", b.timer("PT1H"))));
    await refused(world.engine.migrate("a"), "definition-mismatch", /differs from it in its kind/);
  });

  test("variables are renamed, and two never share a name", async (t) => {
    const world = await upgraded(t, line(user("review")), line(user("review"), user("sign")), {
      variables: { sum: 5, tax: 1 },
    });
    await refused(world.engine.migrate("a", { variables: { sum: "tax" } }), "definition-mismatch", /Two variables/);
    await world.engine.migrate("a", { variables: { sum: "total" } });
    await world.reopen();
    assert.deepEqual(await world.engine.variables("a"), { total: 5, tax: 1 });
  });

  test("a token at a join stays there", async (t) => {
    const after = fork("x", "y").replaceAll("after", "later");
    const world = await upgraded(t, fork("x", "y"), after, { prepare: (it) => complete(it, "x") });
    await world.engine.migrate("a");
    await world.reopen();
    await complete(world, "y");
    assert.deepEqual(await world.open("a"), ["later"]);
  });

  test("a join that has lost the flow that it waited for fires", async (t) => {
    const apart = fork("x", "y", "z").replace('sourceRef="z" targetRef="join"', 'sourceRef="z" targetRef="end"');
    const prepare = (world) => Promise.all([complete(world, "x"), complete(world, "y")]);
    const world = await upgraded(t, fork("x", "y", "z"), apart, { prepare });
    await world.engine.migrate("a");
    assert.deepEqual(await world.open("a"), ["z", "after"]);
  });

  test("a join that has gained a branch which the instance has passed is refused", async (t) => {
    const world = await upgraded(t, fork("x", "y"), fork("x", "y", "z"));
    await refused(world.engine.migrate("a"), "definition-mismatch", /"join" would wait for ever/);
  });

  const timed = (duration) =>
    b.bpmn(
      b.path(b.start(), user("review"), b.end()),
      b.path(b.boundary("late", "review", b.timer(duration)), user("chase")),
    );

  test("a timer keeps its time", async (t) => {
    const world = await upgraded(t, timed("PT1H"), timed("P1D"));
    await world.engine.migrate("a");
    await world.reopen();
    await world.clock.advance("PT1H");
    assert.deepEqual(await world.open("a"), ["chase"]);
  });

  test("a boundary event that is new is armed", async (t) => {
    const world = await upgraded(t, line(user("review")), timed("PT1H"));
    await world.engine.migrate("a");
    await world.reopen();
    await world.clock.advance("PT1H");
    assert.deepEqual(await world.open("a"), ["chase"]);
  });

  test("a boundary event that is gone is dropped only if the map says so", async (t) => {
    const world = await upgraded(t, timed("PT1H"), line(user("review")));
    await refused(world.engine.migrate("a"), "definition-mismatch", /"late".*or to null/);
    await world.engine.migrate("a", { map: { late: null } });
    await world.reopen({ downtime: "PT2H" });
    assert.deepEqual((await world.engine.status("a")).waiting, { tasks: 1, incidents: 0, catches: 0, timers: 0 });
    await complete(world, "review");
    assert.deepEqual([await world.status("a"), world.errors], ["completed", []]);
  });

  test("a catch keeps its key", async (t) => {
    const paid = (id) => b.catchEvent(id, b.message("paid", "= order"));
    const world = await upgraded(t, line(paid("wait")), line(user("first"), paid("payment"), user("ship")), {
      variables: { order: "o-1" },
    });
    await world.engine.migrate("a", { map: { wait: "payment" } });
    await world.reopen();
    await world.engine.publish("paid", { correlationKey: "o-1" });
    assert.deepEqual(await world.open("a"), ["ship"]);
  });

  test("a catch goes on waiting for the message that it waited for", async (t) => {
    const wait = (name) => line(b.catchEvent("wait", b.message(name, "= order")));
    const world = await upgraded(t, wait("paid"), wait("settled"), { variables: { order: "o-1" } });
    await world.engine.migrate("a");
    await world.reopen();
    await world.engine.publish("paid", { correlationKey: "o-1" });
    assert.equal(await world.status("a"), "completed");
  });

  test("an incident is resolved under the model that mends it", async (t) => {
    const model = (source) => line(user("review", b.mappings({ inputs: { half: source } })));
    const world = await upgraded(t, model("= assert(sum, sum != null)"), model("= total / 2"), {
      variables: { total: 8 },
    });
    const [incident] = await world.engine.incidents();
    await world.engine.migrate("a");
    await world.reopen();
    await world.engine.resolve(incident.id);
    assert.equal((await world.engine.variables("a", { at: await world.task("a") })).half, 4);
  });

  test("a handler that is running has its result taken", async (t) => {
    const [charge, service] = [gate(), b.element("serviceTask", "charge")];
    const world = await openWorld(t, line(service), { handlers: { charge: charge.run } });
    await world.start("a");
    await world.settle();
    const newer = await world.another({ models: modelsOf(line(service, user("sign"))) });
    await newer.migrate("a");
    charge.calls[0].finish({ paid: true });
    await world.settle();
    assert.deepEqual([await world.open("a"), charge.calls.length], [["sign"], 1]);
  });

  test("a wide multi-instance subprocess, and the processes that it calls", async (t) => {
    const model = (...steps) =>
      b.definitions(
        b.process(
          "main",
          b.path(
            b.start(),
            b.subProcess(
              "each",
              b.multiInstance({ cardinality: 300 }),
              b.path(b.start("s"), b.call("call", "part"), b.end("e")),
            ),
            b.end(),
          ),
        ),
        b.process("part", b.path(b.start("ps"), ...steps, b.end("pe"))),
      );
    const world = await upgraded(t, model(user("pick")), model(user("fetch"), user("pack")));
    await world.engine.migrate("a", { map: { pick: "fetch" } });
    for (const elementId of ["fetch", "pack"]) {
      await world.reopen();
      const tasks = await world.engine.tasks({ instanceId: "a" });
      assert.deepEqual(pluck(tasks, "elementId"), range(300).fill(elementId));
      await Promise.all(tasks.map(({ id }) => world.engine.complete(id)));
    }
    assert.equal(await world.status("a"), "completed");
  });

  test("what has completed is undone by the new model's handler", async (t) => {
    const model = (handler) =>
      b.bpmn(
        b.path(b.start(), user("book"), user("review"), b.throwEvent("undo", b.compensation()), b.end()),
        b.undoneBy("book", user(handler)),
      );
    const world = await upgraded(t, model("release"), model("refund"), { prepare: (it) => complete(it, "book") });
    await world.engine.migrate("a");
    await world.reopen();
    await complete(world, "review");
    assert.deepEqual(await world.open("a"), ["refund"]);
  });

  test("a process may change its id, and is restarted as the new one", async (t) => {
    const renamed = b.definitions(b.process("next", b.path(b.start(), user("first"), user("review"), b.end())));
    const world = await upgraded(t, line(user("review")), renamed);
    await refused(world.engine.migrate("a"), "definition-mismatch", /"main" is not among/);
    await world.engine.migrate("a", { map: { main: "next" } });
    await world.reopen();
    const listed = async (processId) => pluck(await world.engine.instances({ processId }), "id");
    assert.deepEqual([await listed("main"), await listed("next")], [[], ["a"]]);
    assert.equal((await world.engine.history("a")).length, 2);
    await world.engine.restart("a");
    assert.deepEqual(await world.open("a"), ["first"]);
  });

  test("a paused instance stays paused", async (t) => {
    const world = await upgraded(t, timed("PT1H"), timed("PT2H"), { prepare: (it) => it.engine.pause("a") });
    await world.engine.migrate("a");
    await world.reopen({ downtime: "PT3H" });
    assert.deepEqual([await world.status("a"), await world.open("a")], ["paused", ["review"]]);
    await world.engine.continue("a");
    await world.settle();
    assert.deepEqual(await world.open("a"), ["chase"]);
  });

  test("an instance that has ended is migrated so that it can be restarted on the new model", async (t) => {
    const world = await upgraded(t, line(user("old")), line(user("new")), {
      prepare: (it) => it.engine.terminate("a"),
    });
    assert.equal((await world.engine.migrate("a")).status, "terminated");
    await world.reopen();
    await world.engine.restart("a");
    assert.deepEqual(await world.open("a"), ["new"]);
  });

  test("it is a control command: a key repeats its receipt, and an expectation guards it", async (t) => {
    const world = await upgraded(t, line(user("review")), line(user("check")));
    const options = { map: { review: "check" }, idempotencyKey: "k" };
    await refused(world.engine.migrate("a", { ...options, expectedRevision: 7 }), "conflict", /revision/);
    const receipt = await world.engine.migrate("a", options);
    await world.reopen();
    assert.deepEqual(await world.engine.migrate("a", options), receipt);
    await refused(world.engine.migrate("a", { idempotencyKey: "k" }), "conflict", /"k"/);
  });
});

describe("moving a token", () => {
  test("cancels here, with its boundary events, and starts there", async (t) => {
    const world = await openWorld(
      t,
      b.bpmn(
        b.path(b.start(), user("x"), user("y"), user("z"), b.end()),
        b.path(b.boundary("late", "x", b.timer("PT1H")), user("chase")),
      ),
    );
    await world.start("a");
    const options = { from: "x", to: "z", idempotencyKey: "k", reason: "done by hand" };
    const receipt = await world.engine.move("a", options);
    await world.reopen({ downtime: "PT2H" });
    assert.deepEqual(await world.engine.move("a", options), receipt);
    assert.deepEqual(await world.open("a"), ["z"]);
    assert.deepEqual((await world.engine.history("a")).at(-1).inputs, [
      { kind: "move", id: "k", reason: "done by hand" },
    ]);
    assert.ok(pluck(await world.engine.trace("a"), "type").includes("tokenMoved"));
  });

  test("takes a token past its incident, and leaves the other branches alone", async (t) => {
    const broken = user("x", b.mappings({ inputs: { it: "= assert(sum, sum != null)" } }));
    const world = await openWorld(
      t,
      b.bpmn(
        b.path(b.start(), b.and("split"), broken, user("x2"), b.and("join"), b.end()),
        b.path("split", user("y"), "join"),
      ),
    );
    await world.start("a");
    await world.engine.move("a", { from: "x", to: "x2" });
    assert.deepEqual([await world.engine.incidents(), await world.open("a")], [[], ["y", "x2"]]);
    await complete(world, "y");
    await complete(world, "x2");
    assert.equal(await world.status("a"), "completed");
  });

  test("past a start event whose mapping has failed, the instance listens and ends as usual", async (t) => {
    const broken = b.start("start", b.mappings({ outputs: { it: "= assert(sum, sum != null)" } }));
    const listener = b.eventSubProcess("aside", b.path(b.start("due", b.timer("PT1H"), b.nonInterrupting), user("y")));
    const world = await openWorld(t, b.bpmn(b.path(broken, user("x"), b.end()), listener));
    await world.start("a");
    await world.engine.move("a", { from: "start", to: "x" });
    await world.reopen({ downtime: "PT2H" });
    await world.settle();
    assert.deepEqual(await world.open("a"), ["x", "y"]);
    await complete(world, "x");
    await complete(world, "y");
    assert.equal(await world.status("a"), "completed");
  });

  for (const gateway of [b.and, b.or]) {
    test(`to a join (${gateway("it").type}), it waits there for the other branches`, async (t) => {
      const xml = b.bpmn(
        b.path(
          b.start(),
          user("first"),
          b.and("split"),
          user("x"),
          user("x2"),
          gateway("join"),
          user("after"),
          b.end(),
        ),
        b.path("split", user("y"), "join"),
      );
      const world = await openWorld(t, xml);
      await world.start("a");
      await refused(world.engine.move("a", { from: "first", to: "join" }), "invalid-start", /not exactly one/);
      await complete(world, "first");
      await world.engine.move("a", { from: "x", to: "join" });
      await world.reopen();
      assert.deepEqual(await world.open("a"), ["y"]);
      await world.engine.move("a", { from: "y", to: "join" });
      assert.deepEqual(await world.open("a"), ["after"]);
    });
  }

  test("moves one iteration, and refuses what is unclear or out of reach", async (t) => {
    const body = b.path(b.start("s"), user("x"), user("y"), b.end("e"));
    const world = await openWorld(
      t,
      line(b.subProcess("each", b.multiInstance({ cardinality: 2 }), body), user("after")),
    );
    await world.start("a");
    const move = (options) => world.engine.move("a", options);
    await refused(move({ from: "x", to: "y" }), "conflict", /loopIndex/);
    await refused(move({ from: "y", to: "x" }), "not-found", /"y"/);
    await refused(move({ from: "x", to: "after", loopIndex: 0 }), "not-found", /"after"/);
    await move({ from: "x", to: "y", loopIndex: 1 });
    assert.deepEqual(await world.open("a"), ["x", "y"]);
    await move({ from: "each", to: "after" });
    assert.deepEqual(await world.open("a"), ["after"]);
  });
});
