// The tests of bpmn-js-token-simulation. Its models are drawings, so they play as sketches.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { load, Simulation, TokenwayError } from "tokenway";

export function tokenSimulation(folder) {
  const results = JSON.parse(readFileSync(join(folder, "cases.json"), "utf8")).map((testCase) => {
    const miss = play(load(readFileSync(join(folder, testCase.file))), testCase);
    return { id: testCase.id, group: testCase.status, miss: miss && `${miss} ${testCase.note ?? ""}` };
  });
  return { name: "token-simulation", required: ["reliable"], results };
}

function play(model, { steps, ignoreFlows }) {
  try {
    const player = new Player(model, ignoreFlows);
    for (const step of steps) {
      const miss = player[step.do](step);
      if (miss) return miss;
      player.settle();
    }
  } catch (error) {
    if (!(error instanceof TokenwayError)) throw error;
    return error.message.replace(/\s+/g, " ");
  }
}

class Player {
  #simulation;
  #ignored;
  #handlers;
  #choices = new Map();
  #held = new Set();
  /** How much of each run's trace has been compared. */
  #seen = new Map();

  constructor(model, ignored) {
    this.#simulation = new Simulation(model, { sketch: true });
    this.#ignored = ignored;
    const elements = model.processes.flatMap(({ id }) => model.definition(id).scopes).flatMap((it) => it.elements);
    this.#handlers = elements.filter((element) => element.forCompensation).map(({ id }) => id);
  }

  choose({ element, flows }) {
    this.#choices.set(element, flows);
  }

  hold({ element }) {
    this.#held.add(element);
  }

  release({ element }) {
    this.#simulation.runs.find((run) => run.tasks.some(({ elementId }) => elementId === element))?.complete(element);
  }

  start({ process, element }) {
    this.#simulation.start(process, {}, { at: element });
  }

  trigger({ element }) {
    const run = this.#simulation.runs.find((it) => it.explain().waits.some(({ elementId }) => elementId === element));
    if (run === undefined) return `Nothing waits at ${element}.`;
    run.trigger(element);
  }

  expect({ flows, compensationHandlers, running }) {
    const { runs } = this.#simulation;
    const events = runs.flatMap((run) => run.trace.slice(this.#seen.get(run) ?? 0));
    for (const run of runs) this.#seen.set(run, run.trace.length);
    const tally = (type, counts) => {
      const ids = events.filter((event) => event.type === type && counts(event.elementId)).map((it) => it.elementId);
      return Object.fromEntries(ids.map((id) => [id, ids.filter((other) => other === id).length]));
    };
    const found = {
      flows: tally("flowTaken", (id) => !this.#ignored.includes(id)),
      compensationHandlers: tally("entered", (id) => this.#handlers.includes(id)),
      running: runs.filter(({ status }) => status === "running").length,
    };
    const differences = Object.entries({ flows, compensationHandlers, running })
      .filter(([key, expected]) => !isDeepStrictEqual(found[key], expected))
      .map(([key, expected]) => describeDifference(key, found[key], expected));
    return differences.join(" ") || undefined;
  }

  settle() {
    while (this.#simulation.runs.some((run) => run.tasks.some((task) => this.#do(run, task))));
  }

  /** Until it is told otherwise, the simulator takes the first flow of an exclusive gateway and all of an inclusive. */
  #do(run, task) {
    if (task.kind === "event" || this.#held.has(task.elementId)) return false;
    const options = task.options?.map(({ id }) => id);
    if (options) run.choose(task, this.#choices.get(task.elementId) ?? (task.several ? options : options[0]));
    else run.complete(task);
    return true;
  }
}

function describeDifference(key, found, expected) {
  if (typeof found === "number") return `${found} ${key}, not ${expected}.`;
  const ids = Object.keys({ ...found, ...expected }).filter((id) => found[id] !== expected[id]);
  return `${ids.map((id) => `${id} ${found[id] ?? 0} times, not ${expected[id] ?? 0}`).join("; ")}.`;
}
