import assert from "node:assert/strict";
import { test } from "node:test";
import * as b from "../support/bpmn.mjs";
import { edit, line, modelsOf, openWorld, pluck, range, recordsOf, refused, user } from "./support/world.mjs";

const steps = [b.catchEvent("wait", b.timer("PT1H")), b.catchEvent("paid", b.message("paid"))];
const rewrite = (record, from, to) => {
  assert.match(record.value, from);
  return { put: [{ ...record, value: record.value.replace(from, to) }] };
};

/** Each gets the records of the instance "bad" and of its definition, and gives a change. */
const DAMAGES = {
  "a later format": [({ head }) => rewrite(head, /"format":1/, '"format":99'), /format 99/],
  "an altered head": [({ head }) => rewrite(head, /marker/, "market"), /altered since it was written/],
  "a head that is cut short": [({ head }) => rewrite(head, /.{20}$/, ""), /checkpoint/],
  "another instance's head": [({ head, other }) => ({ put: [{ ...head, value: other.value }] }), /checkpoint/],
  "a missing head": [({ head }) => ({ delete: [head.key] }), /head is missing/],
  "a missing part": [({ part }) => ({ delete: [part.key] }), /parts is missing/],
  "an altered part": [({ part }) => rewrite(part, /xx/, "xy"), /altered/],
  "a missing definition": [({ definition }) => ({ delete: [definition.key] }), /"d\/.*missing/],
  "a definition with another fingerprint": [({ definition }) => rewrite(definition, /PT1H/, "PT2H"), /fingerprint/],
};

/** "bad" runs on an earlier model than "good". */
async function damaged(t, damage) {
  const world = await openWorld(t, line(...steps));
  await world.start("bad", { marker: 1, large: "x".repeat(100_000) });
  const [definition] = await recordsOf(world.store, "d/");
  const later = { models: modelsOf(line(...steps, b.throwEvent("extra"))) };
  await world.reopen(later);
  await world.start("good");
  await world.engine.close();
  const [[head, part], [other]] = [await recordsOf(world.store, "i/bad/"), await recordsOf(world.store, "i/good/")];
  await edit(world.store, damage({ head, part, other, definition }));
  await world.reopen(later);
  return Object.assign(world, { later, repair: () => edit(world.store, { put: [head, part, definition] }) });
}

for (const [name, [damage, reason]] of Object.entries(DAMAGES)) {
  test(`${name} sets one instance aside, and it goes on after a repair`, async (t) => {
    const world = await damaged(t, damage);
    const { engine } = world;
    await world.clock.advance("P1D");
    for (const correlationKey of ["good", "bad"]) await engine.publish("paid", { correlationKey });
    await world.clock.advance("P9D");
    assert.equal(await world.status("good"), "completed");
    await refused(engine.status("bad"), "invalid-state", reason);
    const [incident, ...others] = await engine.incidents();
    assert.deepEqual([incident.instanceId, incident.code, others], ["bad", "instance-damaged", []]);
    assert.deepEqual(await engine.incidents({ instanceId: "bad" }), [incident]);
    assert.deepEqual(pluck(world.errors, "message"), [incident.message]);
    await refused(engine.resolve(incident), "invalid-state", /"bad" is set aside/);
    await world.repair();
    await engine.resolve(incident);
    await world.settle();
    assert.deepEqual([await world.status("bad"), await engine.incidents()], ["completed", []]);
  });
}

test("an instance that is set aside keeps its id until it is purged, and then leaves nothing", async (t) => {
  const world = await damaged(t, DAMAGES["a missing part"][0]);
  await refused(world.start("bad"), "invalid-state", /set aside/);
  await refused(world.engine.result("bad"), "invalid-state", /set aside/);
  assert.equal(await world.engine.purge("bad"), 1);
  assert.deepEqual(
    (await recordsOf(world.store)).filter(({ key }) => key.includes("/bad/")),
    [],
  );
  assert.deepEqual(pluck(await world.engine.instances(), "id"), ["good"]);
  assert.equal((await world.start("bad")).disposition, "delivered");
});

test("a signal passes a damaged instance by, and a job of one waits with its attempts", async (t) => {
  const attempts = [];
  const xml = b.bpmn(b.path(b.catchEvent("go", b.signal("go")), user("heard")), b.task("a"));
  const world = await openWorld(t, xml, { servedElsewhere: ["a"] });
  for (const id of ["bad", "good"]) await world.start(id);
  await world.engine.close();
  const [head] = await recordsOf(world.store, "i/bad/");
  await edit(world.store, rewrite(head, /.$/, ""));
  const engine = await world.reopen({
    handlers: { a: (job) => void attempts.push(`${job.instanceId} ${job.attempt}`) },
  });
  await engine.broadcast("go");
  await world.clock.advance("P1D");
  assert.deepEqual([await world.open("good"), attempts], [["heard"], ["good 1"]]);
  await edit(world.store, { put: [head] });
  await engine.resolve("bad");
  await world.settle();
  assert.deepEqual(attempts, ["good 1", "bad 1"]);
});

test("opening with the model again mends a missing definition", async (t) => {
  const world = await damaged(t, DAMAGES["a missing definition"][0]);
  await world.clock.advance("PT1H");
  await world.reopen();
  await world.settle();
  assert.deepEqual(await world.engine.incidents(), []);
  assert.deepEqual((await world.engine.status("bad")).elements, ["paid"]);
});

test("an instance that another engine has set aside is taken back by one that still has it in memory", async (t) => {
  const world = await openWorld(t, line(user("a")));
  await world.start("bad");
  const [head] = await recordsOf(world.store, "i/bad/");
  await edit(world.store, rewrite(head, /.$/, ""));
  await refused((await world.another()).status("bad"), "invalid-state", /set aside/);
  await edit(world.store, { put: [head] });
  await refused(world.engine.resolve("bad", { x: 1 }), "invalid-argument", /no variables/);
  await world.engine.resolve("bad");
  assert.deepEqual(await world.engine.incidents(), []);
});

test("an instance that is set aside while its signal is on its way moves on after a repair", async (t) => {
  const xml = b.definitions(
    b.process("main", b.catchEvent("hear", b.signal("go"))),
    b.process("speaker", b.throwEvent("say", b.signal("go"))),
  );
  const world = await openWorld(t, xml);
  await Promise.all(range(201).map((n) => world.start(`${n}`)));
  await world.engine.close();
  await (await world.another({ passive: true })).start("speaker", {}, { id: "bad" });
  const [head] = await recordsOf(world.store, "i/bad/");
  await edit(world.store, rewrite(head, /.$/, ""));
  await world.reopen();
  await world.settle();
  assert.match((await recordsOf(world.store, "q/i/bad/m/"))[0].value, /^{"relayed":"bad\/\w+\/\d+"}$/);
  await edit(world.store, { put: [head] });
  await world.engine.resolve("bad");
  await world.settle();
  assert.deepEqual(await world.engine.instances({ status: "running" }), []);
});
