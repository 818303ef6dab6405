// What an engine reads and writes follows what it was asked to do, and not what else is there. Nothing here is timed.

import assert from "node:assert/strict";
import { test } from "node:test";
import { load, memoryStore, Simulation } from "tokenway";
import * as b from "../support/bpmn.mjs";
import { randomOf } from "../support/generate.mjs";
import { around } from "./crash/support/around.mjs";
import { Twins } from "./crash/support/twins.mjs";
import { gate, line, openWorld, pagesOf, pluck, range, recordsOf, user } from "./support/world.mjs";

/** A world whose `traffic(work)` gives the bytes and the reads that some work takes. */
async function meteredWorld(t, xml, options) {
  const inner = memoryStore();
  let tally = { written: 0, read: 0, reads: 0, ranges: 0 };
  const bytesOf = (records) => records.reduce((sum, { key, value }) => sum + key.length + value.length, 0);
  const store = around(inner, {
    read(ranges) {
      const found = inner.read(ranges);
      tally.read += bytesOf(found.flat());
      tally.reads++;
      tally.ranges += ranges.length;
      return found;
    },
    commit(changes) {
      tally.written += bytesOf(changes.put);
      return inner.commit(changes);
    },
  });
  const world = await openWorld(t, xml, { store, ...options });
  world.traffic = async (work) => {
    tally = { written: 0, read: 0, reads: 0, ranges: 0 };
    await work();
    return { ...tally };
  };
  return world;
}

const text = (bytes, seed = "x") => String(seed).padEnd(bytes, ".");
const fields = (count) => Object.fromEntries(range(count).map((n) => [`field${n}`, text(100, n)]));
const steps = user("step", b.multiInstance({ sequential: true, cardinality: 10 }));
const overParts = (settings) =>
  b.subProcess("each", b.multiInstance({ sequential: true, ...settings }), b.path(b.start("in"), steps));

const BURDENS = {
  "one variable": [line(steps), { document: text(500_000) }],
  "small variables": [line(steps), fields(5000)],
  "the collection of a loop": [
    line(overParts({ collection: "= parts", item: "part" })),
    { parts: range(5).map((n) => text(100_000, n)) },
  ],
  "the outputs of a loop": [
    line(overParts({ cardinality: 3, output: "copies", element: "= document" })),
    { document: text(500_000) },
    10,
  ],
  "a compensation log": [
    b.bpmn(
      b.path(b.start(), user("book", b.mappings({ inputs: { copy: "= document" } })), steps, b.end()),
      b.undoneBy("book", user("undo")),
    ),
    { document: text(500_000) },
    1,
  ],
};

for (const [name, [xml, variables, before = 0]] of Object.entries(BURDENS)) {
  test(`a step does not write half a megabyte of ${name} again, nor does one after a reopening`, async (t) => {
    const world = await meteredWorld(t, xml);
    const step = async (n) => world.engine.complete(await world.task("o"), { field7: n });
    await world.start("o", { field7: 0, ...variables });
    for (const n of range(before)) await step(n);
    for (const n of range(6)) {
      if (n === 3) await world.reopen();
      const { written } = await world.traffic(() => step(n));
      assert.ok(written < 25_000, `Step ${n} wrote ${written} bytes.`);
    }
    const found = await (await world.reopen()).variables("o");
    assert.deepEqual(
      Object.keys(variables).map((key) => found[key]),
      Object.values({ ...variables, ...("field7" in variables && { field7: 5 }) }),
    );
  });
}

test("a large result is written once into the outputs of a loop, and once into the compensation log", async (t) => {
  const collecting = b.multiInstance({ sequential: true, cardinality: 20, output: "all", element: "= result" });
  const book = user("book", collecting, b.mappings({ inputs: { own: "= result" } }));
  const xml = b.bpmn(b.path(b.start(), book, b.end("end", b.compensation())), b.undoneBy("book", user("undo")));
  const [world, results] = [await meteredWorld(t, xml), range(20).map((n) => text(n % 5 === 0 ? 5 : 50_000, n))];
  await world.start("o", { result: null });
  for (const result of results.slice(0, -1)) {
    const task = await world.task("o");
    const { written } = await world.traffic(() => world.engine.complete(task, { result }));
    assert.ok(written < 3.5 * 50_000, `${written} bytes`);
  }
  await (await world.reopen()).complete(await world.task("o"), { result: results.at(-1) });
  assert.deepEqual((await world.engine.variables("o")).all, results);
});

test("many variables come back in their order, whatever is done to them and however deep they are", async () => {
  const deepest = range(100).reduce((inner) => [inner], 1);
  const model = load(
    b.definitions(
      b.process("main", b.path(b.start(), b.call("called", "child", b.multiInstance({ cardinality: 3 })), steps)),
      b.process("child", user("inner", b.multiInstance({ sequential: true, cardinality: 5 }))),
    ),
  );
  const [random, store] = [randomOf(1), memoryStore()];
  const twins = await Twins.start(model, { ...fields(250), deepest }, store);
  while (twins.run.status === "running") {
    const value = () => random.pick([null, true, false, 0, 1, 2, 0.5, "", text(50), text(2000), { n: 1 }, deepest]);
    await twins.complete(0, Object.fromEntries(range(3).map(() => [`field${random.below(300)}`, value()])));
    if (random.oneIn(2)) await twins.reopen();
    await twins.compare();
    assert.deepEqual(Object.keys(await twins.engine.variables("twin")), Object.keys(twins.run.variables));
  }
  await twins.engine.close();
  const [[head], values] = store.read([
    { from: "i/twin/", to: "i/twin/~", limit: 1 },
    { from: "i/twin/v", to: "i/twin/v~", limit: 1000 },
  ]);
  const kept = values.reduce((sum, { value }) => sum + value.length, head.value.length);
  assert.ok(kept < 1.2 * JSON.stringify(twins.run.variables).length, `${kept} bytes outlive their variables.`);
});

test("a handler gets many variables when it asks for them, while it runs", async (t) => {
  const [variables, jobs] = [{ ...fields(1000), large: text(5000) }, []];
  const reads = (job) => jobs.push(job) && { copy: { ...job.variables } };
  const handlers = { reads, ignores: (job) => void jobs.push(job) };
  const world = await openWorld(t, line(b.task("reads"), b.task("ignores")), { handlers });
  await world.start("o", variables);
  assert.deepEqual((await world.engine.result("o")).variables.copy, variables);
  assert.deepEqual(jobs[0].variables, variables);
  assert.throws(() => jobs[1].variables, { code: "not-found", message: /"ignores" is over/ });
});

test("a message does not write again those that wait in the inbox, and they are taken in order", async (t) => {
  const body = b.path(b.start("in"), b.catchEvent("wait", b.message("m")));
  const collect = b.multiInstance({ sequential: true, cardinality: 40, output: "all", element: "= n" });
  const world = await meteredWorld(t, line(user("first"), b.subProcess("each", collect, body)));
  await world.start("o");
  for (const n of range(40)) {
    if (n === 35) await world.reopen();
    const message = { instanceId: "o", variables: { n, note: text(5000) } };
    assert.ok((await world.traffic(() => world.engine.publish("m", message))).written < 10_000);
  }
  await world.engine.complete(await world.task("o"));
  assert.deepEqual((await world.engine.result("o")).variables.all, range(40));
  assert.equal((await (await world.reopen()).status("o")).inbox, 0);
});

test("instances whose handlers are running stay in memory, however large they are together", async (t) => {
  const work = gate();
  const world = await meteredWorld(t, line(b.task("work")), { handlers: { work: work.run } });
  for (const n of range(12)) await world.start(`o-${n}`, { document: text(4_000_000, n) });
  const { read } = await world.traffic(async () => {
    for (const job of work.calls) job.finish();
    await world.engine.idle();
  });
  assert.deepEqual([read, (await world.engine.instances({ status: "completed" })).length], [0, 12]);
});

test("inputs that share a turn share their trips to the store", async (t) => {
  const world = await meteredWorld(t, line(user("a"), b.catchEvent("wait", b.timer("PT1H"))));
  await Promise.all(range(100).map((n) => world.start(`o/${n}`)));
  const tasks = await (await world.reopen()).tasks();
  const completing = await world.traffic(() => Promise.all(tasks.map((task) => world.engine.complete(task))));
  await world.reopen();
  const firing = await world.traffic(() => world.clock.advance("PT1H"));
  assert.ok(completing.reads < 5 && firing.reads < 5, `${completing.reads} and ${firing.reads} reads`);
  assert.equal((await world.engine.instances({ status: "completed" })).length, 100);
});

test("a page of a trace reads little of a long one, and the pages are the trace of a simulation", async (t) => {
  const spin = (id) =>
    b.subProcess(id, b.multiInstance({ sequential: true, cardinality: 3000 }), b.throwEvent(`${id}Turn`));
  const xml = line(spin("before"), steps, spin("after"));
  const world = await meteredWorld(t, xml);
  const run = new Simulation(load(xml), { now: world.clock.now() }).start("main");
  await world.start("o");
  for (const _ of range(10)) {
    run.complete(run.tasks[0]);
    await world.engine.complete(await world.task("o"));
  }
  const engine = await world.reopen();
  const whole = await world.traffic(() => engine.trace("o"));
  const first = await world.traffic(() => engine.trace("o", { limit: 10 }));
  assert.ok(first.read < whole.read / 10, `${first.read} of ${whole.read} bytes`);
  const events = (await pagesOf((page) => engine.trace("o", page), 777)).flat();
  const outline = (all) => all.map(({ type, elementId, scopeId }) => `${type} ${elementId} ${scopeId}`);
  assert.deepEqual(outline(events), outline(run.trace));
  for (const limit of [1, 4, 100]) {
    const receipts = (await pagesOf((page) => engine.history("o", page), limit)).flat();
    assert.deepEqual(pluck(receipts, "revision"), range(12).slice(1));
  }
});

test("a page of history goes on where it ended, though its receipts have left the checkpoint since", async (t) => {
  const world = await openWorld(t, line(user("a")));
  await world.start("o");
  const revisions = [];
  for (let after, round = 0; round < 30; round++) {
    for (const n of range(3)) await world.engine.setVariables("o", { n });
    const page = await world.engine.history("o", { limit: 3, after });
    revisions.push(...pluck(page, "revision"));
    after = page.next;
  }
  assert.deepEqual(revisions, range(91).slice(1));
});

test("a page of the instances of many processes reads about a page, and has them in order", async (t) => {
  const world = await meteredWorld(t, b.definitions(...range(50).map((n) => b.process(`p${n}`, user(`u${n}`)))));
  // One process has a run of them, which is more than its share of any page.
  const processOf = (n) => `p${n >= 1000 && n < 1300 ? 7 : n % 50}`;
  await Promise.all(range(3000).map((n) => world.engine.start(processOf(n), {}, { id: String(n) })));
  const { read, ranges } = await world.traffic(() => world.engine.instances({ limit: 100 }));
  assert.ok(read < 60_000 && ranges < 100, `${read} bytes in ${ranges} ranges`);
  const pages = await pagesOf((page) => world.engine.instances(page), 100);
  assert.deepEqual(pluck(pages.flat(), "id"), range(3000).map(String));
});

test("a small page of tasks with two filters does not take a trip for each that does not fit", async (t) => {
  const assigned = b.child(
    "extensionElements",
    {},
    '<zeebe:assignmentDefinition assignee="ann" candidateGroups="= group"/>',
  );
  const world = await meteredWorld(t, line(user("a", assigned)));
  await Promise.all(range(1000).map((n) => world.start(String(n), { group: n % 450 === 449 ? "rare" : "usual" })));
  let pages;
  const list = (page) => world.engine.tasks({ assignee: "ann", candidateGroup: "rare", ...page });
  const { reads } = await world.traffic(async () => {
    pages = await pagesOf(list, 1);
  });
  assert.deepEqual(pluck(pages.flat(), "instanceId"), ["449", "899"]);
  assert.ok(reads < 10, `${reads} reads`);
});

test("a status that has been kept up is that of an engine which has only just read the instance", async (t) => {
  const body = b.path(b.start("in"), user("a"), user("b"), b.catchEvent("c", b.timer("PT1H")));
  const world = await openWorld(t, line(b.subProcess("each", b.multiInstance({ cardinality: 6 }), body)));
  const random = randomOf(3);
  await world.start("o");
  assert.deepEqual((await world.engine.status("o")).elements, ["each", "a"]);
  for (const step of range(17)) {
    if (step === 4) await world.engine.restart("o");
    else await world.engine.complete(random.pick(await world.engine.tasks()));
    assert.deepEqual(await world.engine.status("o"), await (await world.another()).status("o"));
  }
  const { elements, waiting } = await world.engine.status("o");
  assert.deepEqual([elements, waiting], [["each", "c"], { tasks: 0, incidents: 0, catches: 0, timers: 6 }]);
});

test("opening and polling read as little beside a thousand waiting instances as beside ten", async (t) => {
  const waits = [user("a"), b.catchEvent("paid", b.message("paid")), b.catchEvent("later", b.timer("P1Y"))];
  const readBeside = async (count) => {
    const world = await meteredWorld(t, b.bpmn(...waits));
    await Promise.all(range(count).map((n) => world.start(`${n}`)));
    return (await world.traffic(() => world.reopen().then(() => world.clock.advance("P1D")))).read;
  };
  assert.equal(await readBeside(1000), await readBeside(10));
});

test("a checkpoint does not grow with the work that is done", async (t) => {
  const xml = line(b.task("a", b.loop({ condition: "= true", maximum: 2000 })), user("b"));
  const world = await openWorld(t, xml, { handlers: { a: () => ({ x: 1 }) } });
  await world.start("o");
  await world.engine.idle();
  assert.deepEqual(await world.open("o"), ["b"]);
  assert.ok(JSON.stringify(await recordsOf(world.store, "i/o/")).length < 3000);
});
