import assert from "node:assert/strict";
import { test } from "node:test";
import { load, Simulation } from "tokenway";
import * as b from "../support/bpmn.mjs";
import { randomOf } from "../support/generate.mjs";
import { open, pools, script, simulate } from "./drive.mjs";

const sending = (id, inputs) => b.throwEvent(id, b.message(), b.mappings({ inputs }));
const receiving = (id) => b.catchEvent(id, b.message());
const ordering = [b.start(), sending("order", { order: "= n" }), b.task("wait"), receiving("parcel"), b.task("unpack")];

/** A buyer orders from a shop, which asks a carrier, which answers the buyer and is paid by it. */
const trade = b.definitions(
  pools(["order", "ordered"], ["book", "booked"], ["deliver", "parcel"], ["tip", "tipped"]),
  b.process("buyer", b.path(...ordering, sending("tip", { tipFrom: "= n" }))),
  b.process("shop", b.path(b.start("ordered", b.message()), b.task("pack"), sending("book", { load: "= order" }))),
  b.process(
    "carrier",
    b.path(
      b.start("booked"),
      b.task("drive"),
      sending("deliver", { got: "= load" }),
      b.task("rest"),
      receiving("tipped"),
    ),
  ),
);

test("orders never cross, in whatever order three pools work and are restored", () => {
  const model = load(trade);
  for (let seed = 0; seed < 60; seed++) {
    const random = randomOf(seed);
    let sim = new Simulation(model);
    for (const n of [1, 2, 3]) sim.start("buyer", { n });
    const busy = () => sim.runs.filter(({ tasks }) => tasks.length > 0);
    while (busy().length > 0) {
      const run = random.pick(busy());
      run.complete(run.tasks[0]);
      if (random.oneIn(3)) sim.advance("P2D");
      if (random.oneIn(3)) sim = Simulation.restore(model, sim.save());
    }
    assert.equal(sim.runs.length, 9);
    for (const { status, variables } of sim.runs) {
      assert.equal(status, "completed", `seed ${seed}`);
      assert.equal(variables.got, variables.n, `seed ${seed}`);
      assert.equal(variables.tipFrom, variables.load, `seed ${seed}`);
    }
  }
});

test("an answer whose buyer has gone does not reach another buyer", () => {
  const shop = b.path(b.start("ordered", b.message()), b.task("pack"), sending("deliver", { got: "= order" }));
  const sim = simulate(
    b.definitions(
      pools(["order", "ordered"], ["deliver", "parcel"]),
      b.process("buyer", b.path(...ordering), b.boundary("gone", "wait", b.error())),
      b.process("shop", shop),
    ),
  );
  const [first, second] = [1, 2].map((n) => sim.start("buyer", { n }));
  first.throwError("wait", "E");
  second.complete("wait");
  sim.runs.find(({ variables }) => variables.order === 1).complete("pack");
  assert.deepEqual([open(second), second.variables], [[], { n: 2 }]);
});

test("pools that were started apart pair off, and stay paired", () => {
  const caller = b.path(b.task("dial"), sending("ring", {}), b.task("talk"), sending("bye", { from: "= n" }));
  const callee = b.path(b.start(), receiving("rung"), receiving("left"));
  const sim = simulate(
    b.definitions(pools(["ring", "rung"], ["bye", "left"]), b.process("caller", caller), b.process("callee", callee)),
  );
  const callees = [sim.start("callee"), sim.start("callee")];
  const [one, two] = [1, 2].map((n) => sim.start("caller", { n }));
  two.complete("dial");
  one.complete("dial");
  one.complete("talk");
  two.complete("talk");
  assert.deepEqual(
    callees.map(({ variables }) => variables.from),
    [2, 1],
  );
});

test("a message flow from a task is sent when the task completes", () => {
  const xml = b.definitions(pools(["a", "s"]), b.process("main", b.task("a")), b.process("other", b.start("s")));
  const sim = simulate(xml);
  const run = sim.start("main");
  assert.equal(sim.runs.length, 1);
  run.complete("a");
  assert.equal(sim.runs[1].processId, "other");
});

test("a message flow to a pool with no process leaves the sender free to go on", () => {
  const xml = b.definitions(
    pools(["t", "bank"]),
    b.element("collaboration", "others", b.element("participant", "bank")),
    b.process("main", b.path(b.start(), b.throwEvent("t", b.message("pay")), b.task("a"))),
  );
  const run = simulate(xml).start("main");
  assert.deepEqual(open(run), ["a"]);
  assert.equal(run.trace.find(({ type }) => type === "sent").received, false);
});

test("messages wait for each of several partners, even after the first has ended and for more than a day", () => {
  const twice = b.multiInstance({ cardinality: 2, sequential: true });
  const talk = b.subProcess("each", twice, b.path(b.throwEvent("open", b.message()), b.end("close", b.message())));
  const partner = b.path(b.start("opened", b.message()), b.task("work"), b.catchEvent("closed", b.message()));
  const sim = simulate(
    b.definitions(pools(["open", "opened"], ["close", "closed"]), b.process("main", talk), b.process("other", partner)),
  );
  sim.start("main");
  for (const run of sim.runs.slice(1)) {
    sim.advance("P2D");
    run.complete("work");
  }
  assert.deepEqual(
    sim.runs.map(({ status }) => status),
    ["completed", "completed", "completed"],
  );
});

test("a message along several flows reaches none while the process of one cannot run", () => {
  const sim = simulate(
    b.definitions(
      pools(["order", "ordered"], ["order", "billed"]),
      b.process("buyer", b.path(b.start(), sending("order", {}))),
      b.process("shop", b.path(b.start("ordered", b.message()), b.task("pack"))),
      b.process("bank", b.path(b.start("billed", b.message()), script("broken", "x", "= 1 +"))),
    ),
  );
  const buyer = sim.start("buyer");
  buyer.resolve("order");
  assert.match(buyer.incidents[0].message, /could not start a process.*"bank"/s);
  assert.equal(sim.runs.length, 1);
});
