// Playing a scenario on a simulation.

import type { Json } from "../../pkg/types.js";
import { checkOptions } from "../arguments.js";
import { errorOf, TokenwayError } from "../errors.js";
import type { Model } from "../model.js";
import type { Run } from "../simulation/run.js";
import { Simulation } from "../simulation/simulation.js";
import { type Action, actionOf, checkParts, type Expectation, type Scenario, type Step } from "./format.js";

export type ScenarioResult = { passed: true } | ({ passed: false } & ScenarioFailure);

export interface ScenarioFailure {
  /** The position of the step, from 0. */
  step: number;
  /** Why the step could not be taken, if it could not. */
  error?: TokenwayError;
  /** Each thing that was not as expected. */
  differences: Difference[];
  /** What the instance was waiting for, in plain words. */
  explanation?: string;
}

export interface Difference {
  /** `status`, `tasks`, `incidents`, `result`, or `variables.` and a name. */
  what: string;
  expected: Json;
  /** Absent for a variable that is not set. */
  found?: Json;
}

export interface PlayOptions {
  /** Saves the simulation after every step, and takes the next on a restored one. */
  restoring?: boolean;
}

/** Plays a scenario up to its first failing step. It throws if the scenario is malformed or its model is refused. */
export function playScenario(model: Model, scenario: Scenario, options?: PlayOptions): ScenarioResult {
  const { steps, sketch, now, stepLimit } = checkParts(scenario, ["steps"]);
  const { restoring } = checkOptions(options, ["restoring"]);
  const settings = { stepLimit, trace: false, keepEnded: Infinity };
  let simulation = new Simulation(model, { sketch, now, ...settings });
  let started: string | undefined;
  for (const [index, step] of steps.entries()) {
    const subject = () => findRun(simulation, step.run ?? started);
    try {
      started = takeStep(simulation, step, started) ?? started;
      if (restoring) simulation = Simulation.restore(model, simulation.save(), settings);
      const differences = step.expect ? compare(subject(), step.expect) : [];
      if (differences.length === 0) continue;
      return { passed: false, step: index, differences, explanation: subject().explain().text };
    } catch (error) {
      if (!(error instanceof TokenwayError)) throw error;
      const run = simulation.runs.find(({ id }) => id === (step.run ?? started));
      return { passed: false, step: index, error, differences: [], ...(run && { explanation: run.explain().text }) };
    }
  }
  return { passed: true };
}

/** Takes one step, on the instance `runId` unless it names another, and gives the id of the instance that it starts. */
export function takeStep(simulation: Simulation, step: Step, runId?: string): string | undefined {
  const subject = () => findRun(simulation, step.run ?? runId);
  const { variables, value = variables, loopIndex, nth, outcomes, correlationKey, id, at } = step;
  const place = { loopIndex, nth };
  const action = actionOf(step) as Action;
  const target = step[action] as string;
  const actions: Record<Exclude<Action, "start">, () => unknown> = {
    complete: () => subject().complete(target, value, { ...place, outcomes }),
    choose: () => subject().choose(target, outcomes ?? [], place),
    error: () => subject().throwError(target, step.code ?? "", { ...place, variables }),
    message: () => simulation.publish(target, { correlationKey, variables }),
    signal: () => simulation.broadcast(target, { variables }),
    advance: () => simulation.advance(target),
    set: () => subject().setVariables(step.set ?? {}, { ...place, at, scopeId: step.scope }),
    resolve: () => subject().resolve(target, variables, { ...place, outcomes }),
    trigger: () => subject().trigger(target, variables, place),
    activate: () => subject().activate(step.activate ?? []),
  };
  if (action === "start") return simulation.start(target, variables, { id, at }).id;
  actions[action]();
  return undefined;
}

/** With no id, the newest instance, which a timer, a message or a signal has then started. */
function findRun(simulation: Simulation, id: string | undefined): Run {
  const run = id === undefined ? simulation.runs.at(-1) : simulation.findRun(id);
  if (run) return run;
  const message = id === undefined ? "No instance has started." : `There is no instance ${JSON.stringify(id)}.`;
  throw errorOf({ code: "not-found", message });
}

function compare(run: Run, { status, tasks, incidents, result, variables = {} }: Expectation): Difference[] {
  const actual = new Map(Object.entries(run.variables));
  const checks: [what: string, expected: Json | undefined, found: Json | undefined][] = [
    ["status", status, run.status],
    ["tasks", tasks && [...tasks].sort(), run.tasks.map(({ elementId }) => elementId).sort()],
    ["incidents", incidents, run.incidents.length],
    ["result", result, run.result],
  ];
  for (const [name, value] of Object.entries(variables)) checks.push([`variables.${name}`, value, actual.get(name)]);
  return checks.flatMap(([what, expected, found]) =>
    expected === undefined || isEqual(expected, found)
      ? []
      : [{ what, expected, ...(found !== undefined && { found }) }],
  );
}

function isEqual(a: unknown, b: unknown): boolean {
  if (typeof a !== "object" || typeof b !== "object" || a === null || b === null) return a === b;
  const others = new Map(Object.entries(b));
  const entries = Object.entries(a);
  const isAlike = Array.isArray(a) === Array.isArray(b) && entries.length === others.size;
  return isAlike && entries.every(([key, value]) => isEqual(value, others.get(key)));
}
