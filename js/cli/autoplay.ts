// Stands in for the people and systems around a process, so that it can run from start to end unattended.

import type { Wait } from "../../pkg/types.js";
import { TokenwayError } from "../errors.js";
import type { Run, Task } from "../simulation/run.js";
import type { Simulation } from "../simulation/simulation.js";
import { Waits } from "./waits.js";

/** Something that the model waited for, and that was supplied from outside. */
export interface Assumption {
  runId: string;
  elementId: string;
  text: string;
  /** The length of the run's trace when it was made. */
  position: number;
}

/** One input. It gives what it assumed, if that is more than a task being done or time passing. */
type Move = () => Assumption | undefined;

/** Gives the next input for as long as there is one. Make each move before asking for another. */
export function* movesOf(simulation: Simulation): Generator<Move> {
  const [turns, waits] = [new Turns(), new Waits()];
  const running = new Set<Run>();
  for (let known = 0; ; ) {
    const { runs } = simulation;
    for (const run of runs.slice(known)) running.add(run);
    for (const run of running) if (run.status !== "running") running.delete(run);
    known = runs.length;
    const tasks = [...running].flatMap((run) => taskMoves(run, turns));
    const moves = tasks.length > 0 ? tasks : waitMoves(simulation, [...running], waits, turns);
    if (moves.length === 0) return;
    yield* moves.map(unlessInterrupted);
  }
}

/** Picks the option that has been picked least, so that a loop is left once it has been tried. */
class Turns {
  readonly #counts = new Map<string, number>();

  take(subject: string, options: string[]): string {
    const count = (option: string) => this.#counts.get(`${subject} ${option}`) ?? 0;
    const option = options.reduce((best, other) => (count(other) < count(best) ? other : best));
    this.#counts.set(`${subject} ${option}`, count(option) + 1);
    return option;
  }
}

function taskMoves(run: Run, turns: Turns): Move[] {
  const tasks = run.tasks.filter(({ kind }) => kind === "task" || kind === "decision");
  return tasks.map((task) => () => (task.options ? choose(run, task, turns) : void run.complete(task)));
}

function choose(run: Run, task: Task, turns: Turns): Assumption {
  const labels = new Map(task.options?.map(({ id, name }) => [id, name || id]));
  const id = turns.take(task.elementId, [...labels.keys()]);
  return assume(run, task.elementId, `chose ${JSON.stringify(labels.get(id))}`, () => run.choose(task, id));
}

/** Events that a process needs come before its timeouts. Boundary events and event subprocesses are left alone. */
function waitMoves(simulation: Simulation, runs: Run[], waits: Waits, turns: Turns): Move[] {
  const now = simulation.now.getTime();
  const needs = runs.map((run) => ({ run, ...waits.of(run, now) }));
  const events = needs.flatMap(({ run, events }) => events.map((wait) => ({ run, wait })));
  if (events.length > 0) {
    const elementId = turns.take("", [...new Set(events.map(({ wait }) => wait.elementId))]);
    return events.flatMap(({ run, wait }) => (wait.elementId === elementId ? [() => supply(run, wait, turns)] : []));
  }
  const due = needs.some(({ needsTime }) => needsTime) ? simulation.nextDue : undefined;
  // As text, a time after the year 9999 is refused.
  return due ? [() => void simulation.advanceTo(due.getTime())] : [];
}

function supply(run: Run, wait: Wait, turns: Turns): Assumption {
  if (wait.kind === "activation") {
    const id = turns.take(wait.elementId, wait.options);
    return assume(run, id, "activated", () => run.activate(id));
  }
  const event = "name" in wait && wait.name ? `the ${wait.kind} ${JSON.stringify(wait.name)}` : `its ${wait.kind}`;
  return assume(run, wait.elementId, `assumed ${event}`, () => run.trigger(wait.elementId));
}

function assume(run: Run, elementId: string, text: string, act: () => void): Assumption {
  const position = run.traceLength;
  act();
  return { runId: run.id, elementId, text, position };
}

/** Moves are planned a round at a time, and an earlier one may cancel the work of a later one. */
function unlessInterrupted(move: Move): Move {
  return () => {
    try {
      return move();
    } catch (error) {
      if (error instanceof TokenwayError && error.code === "not-found") return undefined;
      throw error;
    }
  };
}
