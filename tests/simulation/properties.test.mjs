// Generated models, driven with reordered, late and repeated inputs. A failure names its seed.

import assert from "node:assert/strict";
import { test } from "node:test";
import { load, Simulation } from "tokenway";
import { ERROR_CODES, generateModel, generateVariables, MESSAGES, randomOf, SIGNALS } from "../support/generate.mjs";

const SEEDS = Number(process.env.SEEDS ?? 300);
const MOST_INPUTS = 60;
const OPTIONS = { stepLimit: 2000 };

/** One input, as a function of a simulation, so that twins can be given the same. `seen` is every task so far. */
function nextInput(random, run, seen) {
  const variables = generateVariables(random, random.below(2));
  const task = random.pick(random.oneIn(4) || run.tasks.length === 0 ? seen : run.tasks);
  const incident = random.pick(run.incidents);
  const [answer, code] = [random.pick(task?.options ?? [])?.id, random.pick(ERROR_CODES)];
  const [message, signal] = [random.pick(MESSAGES), random.pick(SIGNALS)];
  const correlationKey = random.pick([run.id, undefined]);
  const doTask = task && (({ runs }) => (answer ? runs[0].choose(task, answer) : runs[0].complete(task, variables)));
  const inputs = [
    ...Array(6).fill(doTask),
    task && (({ runs }) => runs[0].throwError(task, code)),
    incident && (({ runs }) => runs[0].resolve(incident, variables)),
    (sim) => sim.publish(message, { correlationKey }).disposition,
    (sim) => sim.broadcast(signal),
    (sim) => sim.advance("PT1H"),
  ];
  return random.pick(inputs.filter(Boolean));
}

/** Work that has gone is refused, and that changes nothing. */
function give(sim, input) {
  const before = sim.save();
  try {
    return input(sim);
  } catch (error) {
    if (error.code !== "not-found") throw error;
    assert.equal(sim.save(), before);
    return error.message;
  }
}

const ENDINGS = {
  completed: "entered",
  cancelled: "entered",
  iterationCompleted: "iterationStarted",
  iterationCancelled: "iterationStarted",
};

/** What has begun and not ended. Nothing may begin twice, or end without having begun. */
function liveIn(trace) {
  const live = new Map();
  for (const event of trace) {
    const key = (type) => `${type} ${event.elementId} ${event.scopeId}/${event.tokenId}`;
    if (Object.values(ENDINGS).includes(event.type)) {
      assert.ok(!live.has(key(event.type)), `twice: ${key(event.type)}`);
      live.set(key(event.type), event);
    } else if (event.type in ENDINGS) {
      assert.ok(live.delete(key(ENDINGS[event.type])), `never begun: ${key(event.type)}`);
    }
  }
  return [...live.values()];
}

function checkInvariants(sim) {
  const [run] = sim.runs;
  const [live, { scopes, tasks }] = [liveIn(run.trace), run];
  const count = (list, id) => list.filter(({ elementId }) => elementId === id).length;
  for (const { elementId: id } of tasks) assert.ok(count(tasks, id) <= count(live, id), `no token: ${id}`);
  const running = new Set(scopes.map(({ id }) => id));
  for (const { scopeId, elementId } of live) assert.ok(running.has(scopeId), `in an ended scope: ${elementId}`);
  for (const { parentId = 0, elementId } of scopes) assert.ok(running.has(parentId), `orphaned: ${elementId}`);
  if (run.status === "running") assert.ok(run.explain().waits.length > 0, "running, with nothing to wait for");
  else assert.deepEqual([live, tasks, run.incidents, sim.nextDue], [[], [], [], undefined]);
}

/** Starts each model, and hands `drive` the inputs for it, each chosen once the last has been given. */
function forEachSeed(drive) {
  for (let seed = 0; seed < SEEDS; seed++) {
    const [model, random] = [load(generateModel(seed)), randomOf(seed)];
    const sim = new Simulation(model, OPTIONS);
    const run = sim.start("main", generateVariables(random, 1));
    function* inputs(seen = []) {
      for (let count = 0; count < MOST_INPUTS && run.status === "running"; count++) {
        seen.push(...run.tasks.slice(-3));
        yield nextInput(random, run, seen);
      }
    }
    try {
      drive({ model, sim, inputs: inputs() });
    } catch (cause) {
      throw new Error(`Seed ${seed}: ${cause.message}`, { cause });
    }
  }
}

test("work has a token, nothing lives in an ended scope, and every start ends once", () => {
  forEachSeed(({ sim, inputs }) => {
    checkInvariants(sim);
    for (const input of inputs) {
      give(sim, input);
      checkInvariants(sim);
    }
  });
});

test("saving and restoring before every input changes nothing later", () => {
  forEachSeed(({ model, sim, inputs }) => {
    let saved = sim.save();
    for (const input of inputs) {
      const [twin, known] = [Simulation.restore(model, saved, OPTIONS), sim.runs[0].traceLength];
      assert.equal(give(twin, input), give(sim, input));
      assert.deepEqual(twin.runs[0].trace, sim.runs[0].readTrace(known));
      assert.deepEqual(twin.runs[0].explain(), sim.runs[0].explain());
      saved = twin.save();
      assert.equal(saved, sim.save());
    }
  });
});
