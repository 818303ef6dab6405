// Stored data is changed under a checksum that is right. `states.test.mjs` does the same to the port's states.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Engine, load, ManualClock, memoryStore, Simulation } from "tokenway";
import { edit, line, openWorld, pluck, recordsOf } from "../engine/support/world.mjs";
import { seal } from "../port/support/seal.mjs";
import * as b from "../support/bpmn.mjs";
import { driveEngine, driveSimulation, OPTIONS, variablesOf } from "./support/drive.mjs";
import { attempt, fuzz, ifRefusal } from "./support/fuzz.mjs";
import { mutateJson, NUMBERS } from "./support/mutate.mjs";
import { sampleDefinitions } from "./support/samples.mjs";

fuzz("a forged simulation is run or refused", 150, (random, note) => {
  const model = load(sampleDefinitions(random));
  const sim = new Simulation(model, { ...OPTIONS, sketch: true });
  const saves = [0, 1].map(() => driveSimulation(random, model, sim, random.below(4)) && sim.save());
  if (!saves[0]) return false;
  const results = Array.from({ length: 5 }, () => {
    const forged = note(mutateJson(random, random.pick(saves), random.pick(saves)));
    const restored = attempt(() => Simulation.restore(model, forged, OPTIONS));
    return restored && driveSimulation(random, model, restored, 12) && attempt(() => restored.save());
  });
  return results[0];
});

/** A process that never waits takes an engine a second, which is too long to do many times. */
function comesToRest(model, variables) {
  const sim = attempt(() => new Simulation(model, OPTIONS));
  for (const { id } of model.processes) attempt(() => sim?.start(id, variables));
  return sim?.runs.every(({ incidents }) => incidents.every(({ code }) => code !== "limit-exceeded"));
}

function forge(random, records) {
  const { pick, oneIn } = random;
  const record = pick(oneIn(2) ? records.filter(({ key }) => key.startsWith("i/")) : records) ?? pick(records);
  const donor = pick(records.filter(({ key }) => oneIn(5) || key[0] === record.key[0]));
  if (oneIn(12)) return { delete: [record.key] };
  if (oneIn(12)) return { put: [{ ...donor, key: record.key + pick(["", "x", "é/", "A1/"]) }] };
  if (record.queued && oneIn(3)) {
    const [field, value] = [pick(["due", "rank", "attempts"]), pick(NUMBERS.filter((it) => it >= 0 && it < 2 ** 53))];
    return { put: [{ ...record, queued: { ...record.queued, [field]: Math.floor(value) } }] };
  }
  return { put: [{ ...record, value: mutateJson(random, record.value || '""', donor.value || '""') }] };
}

fuzz("an engine on a forged store goes on, or refuses", 100, async (random, note) => {
  const [model, variables] = [load(sampleDefinitions(random)), variablesOf(random)];
  if (!comesToRest(model, variables)) return false;
  const [store, clock, errors] = [memoryStore(), new ManualClock({ patienceMs: 0 }), []];
  const work = async (handlers, count) => {
    const interactions = random.pick([undefined, "elsewhere", { publish() {} }]);
    const options = { store, clock, models: [model], handlers, interactions, onError: (it) => errors.push(it) };
    const engine = await Engine.open({ ...options, servedElsewhere: ["*"] }).catch(ifRefusal);
    if (!engine) return false;
    try {
      await engine.start(model.processes[0].id, variables, { id: "a" }).catch(ifRefusal);
      await driveEngine(random, model, { engine, clock }, count);
    } finally {
      await engine.close({ graceMs: 0 }).catch(ifRefusal);
    }
    return true;
  };
  if (!(await work({}, random.below(8)))) return false;
  const change = forge(random, await recordsOf(store));
  note(JSON.stringify(change));
  await edit(store, change);
  await work(
    Object.fromEntries(
      model
        .definition(model.processes[0].id)
        .scopes[0].elements?.slice(1, 3)
        .map(({ id }) => [id, () => {}]) ?? [],
    ),
    14,
  );
  errors.forEach(ifRefusal);
  return errors.length === 0;
});

test("a forged timer whose token does not exist fires once, and is an incident", async (t) => {
  const xml = line(b.catchEvent("wait", b.timer("PT1H")));
  const forged = (json) => seal(JSON.parse(json, (key, value) => (key === "token" ? 999 : value)));
  const sim = new Simulation(load(xml));
  sim.start("main");
  const restored = Simulation.restore(load(xml), forged(sim.save()));
  restored.advance("P1D");
  assert.deepEqual([pluck(restored.runs[0].incidents, "elementId"), restored.nextDue], [["wait"], undefined]);

  const world = await openWorld(t, xml);
  await world.start("o");
  await world.engine.close();
  const [head] = await recordsOf(world.store, "i/o/");
  await edit(world.store, { put: [{ ...head, value: forged(head.value) }] });
  await world.reopen({ downtime: "P1D" });
  await world.settle();
  assert.deepEqual(pluck(await world.engine.incidents(), "elementId"), ["wait"]);
});
