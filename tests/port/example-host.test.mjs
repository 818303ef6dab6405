import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { load } from "tokenway";
import { Host } from "../../examples/host/host.js";
import { inProject } from "../../scripts/project.mjs";
import * as b from "../support/bpmn.mjs";
import { temporaryFolder } from "../support/folder.mjs";
import {
  ERROR_CODES,
  EXAMPLE_HOST_CONSTRUCTS,
  generateModel,
  generateVariables,
  MESSAGES,
  randomOf,
} from "../support/generate.mjs";
import { definitionOf } from "./support/host.mjs";

const { boundary, catchEvent, end, path, start, task } = b;
const HOUR = 3_600_000;
const order = load(readFileSync(inProject("examples/order.bpmn"))).definition();

const newFile = () => join(temporaryFolder(), "instance.json");

/** Every use of `host` is a restart. `results` has the handler's answer for each task. */
function setUp(definition, results = {}) {
  const handler = async (id, { item }) => {
    world.done.push(item === undefined ? id : `${id} ${item}`);
    return results[id];
  };
  const options = { file: newFile(), handler, now: () => world.now };
  const world = { now: 0, done: [], host: () => new Host(definition, options) };
  return world;
}

test("an order goes through a subprocess and a multi-instance task, and a message closes it", async () => {
  const { host, done } = setUp(order, { checkStock: { set: { inStock: true } } });
  await host().start({ amount: 5, items: ["p", "q"] });
  assert.deepEqual(done, ["checkStock", "charge", "pick p", "pick q", "invoice", "ship"]);
  await assert.rejects(host().start({}), /already started/);
  await assert.rejects(host().receive("Other"), /Nothing waits/);
  await host().receive("Delivered");
  assert.deepEqual(host().instance.ending, { type: "complete", outcome: "Done" });
});

test("a business error in a subprocess is caught outside it", async () => {
  const parts = [
    b.subProcess("s", task("a"), catchEvent("c", b.message("m"))),
    path(boundary("on", "s", b.error("E")), task("z")),
  ];
  const { host, done } = setUp(definitionOf(parts), { a: { error: "E" } });
  await host().start({});
  assert.deepEqual([done, host().instance.ending.outcome], [["a", "z"], "Done"]);
});

test("a model fault ends the instance, and no catcher hides it", async () => {
  const parts = [b.subProcess("s", path(start(), b.when("= ok"), task("a"))), boundary("on", "s", b.error())];
  const { host } = setUp(definitionOf(parts));
  await host().start({});
  assert.equal(host().instance.ending.code, "bpmn.expression.failed");
});

test("an escalation interrupts its thrower, or lets it go on", async () => {
  for (const [mode, expected] of [
    [undefined, ["z"]],
    [b.nonInterrupting, ["z", "a"]],
  ]) {
    const body = path(start(), b.throwEvent("up", b.escalation("X")), task("a"));
    const { host, done } = setUp(
      definitionOf(b.subProcess("s", body), path(boundary("on", "s", b.escalation("X"), mode), task("z"))),
    );
    await host().start({});
    assert.deepEqual(done, expected);
  }
});

test("after downtime the earliest timer wins, and a message comes too late", async () => {
  const branch = (id, event) => path("r", catchEvent(`${id}Caught`, event), task(id));
  const world = setUp(
    definitionOf(
      b.race("r"),
      branch("slow", b.timer("PT2H")),
      branch("quick", b.timer("PT1H")),
      branch("mail", b.message("m")),
    ),
  );
  await world.host().start({});
  world.now = HOUR - 1;
  await world.host().run();
  assert.deepEqual(world.done, []);
  world.now = 3 * HOUR;
  await assert.rejects(world.host().receive("m"), /Nothing waits/);
  assert.deepEqual(world.done, ["quick"]);
});

test("compensation undoes each iteration, latest first", async () => {
  const each = task("a", b.multiInstance({ collection: "= items", item: "item" }));
  const { host, done } = setUp(definitionOf(path(each, end("end", b.compensation())), b.undoneBy("a", task("undo"))));
  await host().start({ items: [1, 2] });
  assert.deepEqual(done, ["a 1", "a 2", "undo 2", "undo 1"]);
});

test("a cancelled transaction undoes its own work", async () => {
  const body = [path(task("a"), end("quit", b.cancel())), b.undoneBy("a", task("undo"))];
  const { host, done } = setUp(
    definitionOf(b.transaction("t", body), path(boundary("on", "t", b.cancel()), task("z"))),
  );
  await host().start({});
  assert.deepEqual(done, ["a", "undo", "z"]);
});

test("it refuses what it cannot run, before anything starts", () => {
  for (const part of [
    b.call("x", "other"),
    catchEvent("x", b.signal("s")),
    catchEvent("x", b.cycle("R2/PT1H")),
    catchEvent("x", b.timer("= delay")),
    catchEvent("x", b.message("m", "= key")),
    b.throwEvent("x", b.message("m")),
    b.subProcess("x", b.element("dataObject", "d")),
    path(b.subProcess("x", task("a"), b.undoneBy("a", task("undo"))), end("end", b.compensation())),
    b.subProcess("s", task("x", b.mappings({ inputs: { y: "= 1" } }))),
  ]) {
    assert.throws(setUp(definitionOf(part)).host, /"x"/);
  }
});

test("it runs generated models to an end, or until they wait for nothing", async () => {
  let ended = 0;
  for (let seed = 0; seed < 25; seed++) {
    const random = randomOf(seed);
    let [fuel, now] = [20, 0];
    const handler = async () => ({
      set: generateVariables(random, --fuel),
      error: random.oneIn(30) ? random.pick(ERROR_CODES) : undefined,
    });
    const definition = load(generateModel(seed, { constructs: EXAMPLE_HOST_CONSTRUCTS, size: 6 })).definition();
    const host = new Host(definition, { file: newFile(), handler, now: () => now });
    await host.start(generateVariables(random));
    for (let round = 0; round < 30 && host.instance.work.length > 0; round++, now += HOUR) {
      await host.receive(random.pick(MESSAGES)).catch((error) => assert.match(error.message, /Nothing waits/));
    }
    assert.notEqual(host.instance.ending?.code, "bpmn.expression.failed");
    if (host.instance.ending) ended++;
  }
  assert.ok(ended >= 15, `only ${ended} ended`);
});

test("a process that is killed in a task is picked up by another, which repeats only that task", () => {
  const file = newFile();
  const launch = (...rest) =>
    spawnSync(process.execPath, [inProject("tests/port/support/worker.mjs"), file, ...rest], { encoding: "utf8" });
  const killed = launch("invoice");
  assert.deepEqual([killed.signal, killed.stdout], ["SIGKILL", "checkStock charge pick invoice "]);
  assert.equal(launch().stdout, "invoice ship Done");
});

test("the example's main program prints the path of an order", () => {
  const { stdout, status } = spawnSync(process.execPath, [inProject("examples/host/main.js")], { encoding: "utf8" });
  assert.equal(status, 0);
  assert.match(stdout, /approve.*pick teapot.*ship.*Done/s);
});
