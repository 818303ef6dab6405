// Runs the handlers of a simulation's open tasks. A handler is called between calls into the wasm, never inside one.

import type { RawSimulation } from "../../pkg/tokenway.js";
import type { JobView, TaskView } from "../../pkg/types.js";
import { writeVariables } from "../arguments.js";
import { cross, failureOf, lostToTrap, trapCount } from "../boundary.js";
import type { Contracts } from "../contracts.js";
import { messageOf, TokenwayError } from "../errors.js";
import { BpmnError } from "../handlers.js";
import { writeResult } from "../results.js";
import { lastFailure, type Runner } from "../runners.js";
import { forHandler, SimulatedJob, VariableSource } from "./job.js";

interface Route {
  task: TaskView;
  runner: Runner | undefined;
}

export class Dispatcher {
  readonly contracts: Contracts;
  readonly #raw: RawSimulation;
  readonly #traps = trapCount();
  readonly #runners: Map<string, Runner>;
  readonly #source: VariableSource;
  readonly #onRest: () => void;
  /** By the class of a job. Class 0 has details of its own each time. */
  readonly #routes = new Map<number, Route>();
  #running: SimulatedJob | undefined;
  /** The running handler has called the simulation, and so may have closed its own task. */
  #hasActed = false;

  constructor(raw: RawSimulation, runners: Map<string, Runner>, contracts: Contracts, onRest: () => void) {
    this.#raw = raw;
    this.contracts = contracts;
    this.#runners = runners;
    this.#onRest = onRest;
    this.#source = new VariableSource(raw);
  }

  get raw(): RawSimulation {
    if (this.#traps !== trapCount()) throw lostToTrap();
    return this.#raw;
  }

  get isInHandler(): boolean {
    return this.#running !== undefined;
  }

  /** Makes a call that may open tasks, and then runs their handlers. Those of a handler's call run once it returns. */
  act<T>(call: (raw: RawSimulation) => T): T {
    const result = cross(() => call(this.raw));
    if (this.#running) {
      this.#hasActed = true;
      SimulatedJob.abortIfClosed(this.#running);
    } else {
      this.#comeToRest();
    }
    return result;
  }

  #comeToRest(): void {
    try {
      for (let next = this.raw.nextJob(); next >= 0; next = this.raw.nextJob()) {
        const { task, runner } = this.#routes.get(next) ?? this.#route(next);
        if (runner) this.#work(task, runner);
      }
      this.#onRest();
    } catch (thrown) {
      throw failureOf(thrown);
    }
  }

  #route(jobClass: number): Route {
    const { task, isAutomatic } = JSON.parse(this.raw.describeJob()) as JobView;
    Object.freeze(task.headers);
    const runner = this.#runners.get(task.type) ?? (isAutomatic ? this.#runners.get("*") : undefined);
    const route = {
      task,
      runner: runner && task.operation ? this.contracts.runnerFor(runner, task.operation, task.retry) : runner,
    };
    if (jobClass > 0) this.#routes.set(jobClass, route);
    return route;
  }

  #work(task: TaskView, { run: handle, attempts }: Runner): void {
    const { raw } = this;
    const run = raw.jobRun();
    const work = raw.jobWork();
    for (let attempt = 1; ; attempt++) {
      const job = new SimulatedJob(task, this.#source, run, work, raw.jobLoopIndex(), attempt);
      let result: unknown;
      let hasThrown = false;
      this.#running = job;
      this.#hasActed = false;
      try {
        result = handle(forHandler(job));
      } catch (thrown) {
        result = thrown;
        hasThrown = true;
      }
      this.#running = undefined;
      const isOpen = !this.#hasActed || raw.isJobOpen();
      SimulatedJob.end(job, isOpen);
      if (!isOpen) return;
      if (!hasThrown || result instanceof BpmnError) {
        this.#report(run, work, result);
        return;
      }
      if (attempt >= attempts) {
        raw.failJob(lastFailure(attempts, messageOf(result)));
        return;
      }
    }
  }

  /** A result that cannot be used is an incident at once, since doing the task again would only repeat its effects. */
  #report(run: number, work: number, result: unknown): void {
    try {
      cross(() => {
        if (result === undefined || result === null) this.raw.complete(run, work);
        else this.#reportValue(run, work, result);
      });
    } catch (error) {
      if (error instanceof TokenwayError && error.code === "trapped") throw error;
      this.raw.failJob(messageOf(error));
    }
  }

  #reportValue(run: number, work: number, result: unknown): void {
    if (result instanceof BpmnError) {
      this.raw.throwError(run, work, result.code, result.message || undefined, writeVariables(result.variables));
    } else if (result instanceof Promise) {
      // The incident tells of the mistake. A rejection must not also bring the process down.
      result.catch(() => {});
      throw new Error("It returned a Promise, but a simulation is synchronous.");
    } else {
      this.raw.complete(run, work, ...writeResult(result));
    }
  }
}
