// A simulation is deterministic, so going back is taking the same steps again.

import { type Model, Simulation, type Step, takeStep } from "tokenway";
import type { Settings } from "../project/project.js";

export class Replay {
  readonly #begin: () => Simulation;
  #simulation: Simulation | undefined;
  #taken: Step[] = [];
  #lastStarted: string | undefined;

  constructor(model: Model, settings: Settings) {
    this.#begin = () => new Simulation(model, { ...settings, trace: "port" });
  }

  /** The instance that a step acts on if it names none. */
  get lastStarted(): string | undefined {
    return this.#lastStarted;
  }

  /** The simulation after exactly these steps. It is good until the next call. */
  after(steps: readonly Step[]): Simulation {
    if (!this.#simulation || !this.#taken.every((step, index) => step === steps[index])) {
      [this.#simulation, this.#taken, this.#lastStarted] = [this.#begin(), [], undefined];
    }
    for (const step of steps.slice(this.#taken.length)) this.take(step);
    return this.#simulation;
  }

  /** One more step, on the simulation that `after` last gave. */
  take(step: Step): void {
    const simulation = this.#simulation as Simulation;
    // A refused advance may have fired some timers first.
    this.#simulation = undefined;
    this.#lastStarted = takeStep(simulation, step, this.#lastStarted) ?? this.#lastStarted;
    this.#simulation = simulation;
    this.#taken.push(step);
  }
}
