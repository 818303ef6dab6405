// What each instance of a simulation has done since it was last asked.

import type { Run, Simulation } from "tokenway";
import type { RunEvent } from "tokenway/bpmn-js";

export class Traces {
  readonly #simulation: Simulation;
  /** How much has been read of each instance that is running, oldest first. One that has ended does nothing more. */
  readonly #read = new Map<Run, number>();
  #runCount: number;

  constructor(simulation: Simulation) {
    this.#simulation = simulation;
    this.#runCount = simulation.runCount;
    for (const run of simulation.runs) if (run.status === "running") this.#read.set(run, run.traceLength);
  }

  /** `started` is the id of the instance that the step has started, if it is a start. */
  takeNew(started: string | undefined): RunEvent[][] {
    for (const run of this.#newRuns(started)) this.#read.set(run, 0);
    const traces: RunEvent[][] = [];
    this.#read.forEach((read, run) => {
      const { traceLength } = run;
      if (traceLength === read) return;
      const runId = run.id;
      traces.push(run.readTrace(read).map((event) => Object.assign(event, { runId })));
      if (run.status === "running") this.#read.set(run, traceLength);
      else this.#read.delete(run);
    });
    return traces;
  }

  /** Listing the instances costs as much as there are, so it is the last resort. */
  #newRuns(started: string | undefined): Run[] {
    const count = this.#simulation.runCount - this.#runCount;
    this.#runCount += count;
    if (count === 0) return [];
    const only = count === 1 && started !== undefined && this.#simulation.findRun(started);
    return only ? [only] : this.#simulation.runs.slice(-count);
  }
}
