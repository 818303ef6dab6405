// Stands in for the people and systems around a process, so that it can run from start to end unattended.

import type { Wait } from "../../pkg/types.js";
import type { Run, Task } from "../simulation/run.js";
import type { Simulation } from "../simulation/simulation.js";

/** No task sets a variable here, so a loop that waits for one would go round for ever. */
export const MOST_ROUNDS = 2000;

/** Something that the model waited for, and that was supplied from outside. */
export interface Assumption {
  runId: string;
  elementId: string;
  text: string;
}

/** Plays every instance until none can go on, and says whether that happened within `MOST_ROUNDS`. */
export function autoplay(simulation: Simulation, assume: (assumption: Assumption) => void): boolean {
  const choices = new Map<string, number>();

  /** The option that has been chosen least, so that a loop is left once it has been tried. */
  function leastChosen(elementId: string, options: string[]): string {
    const count = (option: string) => choices.get(`${elementId} ${option}`) ?? 0;
    const option = options.reduce((best, other) => (count(other) < count(best) ? other : best));
    choices.set(`${elementId} ${option}`, count(option) + 1);
    return option;
  }

  function doTask(run: Run, task: Task): void {
    if (task.options === undefined) return run.complete(task);
    const id = leastChosen(
      task.elementId,
      task.options.map((it) => it.id),
    );
    const label = task.options.find((it) => it.id === id)?.name ?? id;
    assume({ runId: run.id, elementId: task.elementId, text: `chose ${JSON.stringify(label)}` });
    run.choose(task, id);
  }

  function doTasks(run: Run): boolean {
    const tasks = run.tasks.filter(({ kind }) => kind === "task" || kind === "decision");
    for (const task of tasks) {
      try {
        doTask(run, task);
      } catch (error) {
        // An earlier task of this round may have interrupted it.
        if ((error as { code?: string }).code !== "not-found") throw error;
      }
    }
    return tasks.length > 0;
  }

  function supply(run: Run, wait: Wait): void {
    if (wait.kind === "activation") return run.activate(leastChosen(wait.elementId, wait.options));
    const event = "name" in wait && wait.name ? `the ${wait.kind} ${JSON.stringify(wait.name)}` : `its ${wait.kind}`;
    assume({ runId: run.id, elementId: wait.elementId, text: `assumed ${event}` });
    run.trigger(wait.elementId);
  }

  /** Events that a process needs come before its timeouts. Boundary events and event subprocesses are left alone. */
  function endWait(runs: Run[]): boolean {
    const waits = runs.flatMap((run) =>
      run
        .explain()
        .waits.filter((it) => !it.optional)
        .map((wait) => ({ run, wait })),
    );
    const events = waits.filter(({ wait }) =>
      ["message", "signal", "condition", "event", "activation"].includes(wait.kind),
    );
    const elementId =
      events.length > 0 &&
      leastChosen(
        "",
        events.map(({ wait }) => wait.elementId),
      );
    const event = events.find(({ wait }) => wait.elementId === elementId);
    const due = waits.some(({ wait }) => wait.kind === "timer" && wait.dueAt) ? simulation.nextDue : undefined;
    if (event) supply(event.run, event.wait);
    else if (due) simulation.advanceTo(due);
    return event !== undefined || due !== undefined;
  }

  for (let round = 0; round < MOST_ROUNDS; round++) {
    const runs = simulation.runs.filter(({ status }) => status === "running");
    if (!runs.map(doTasks).includes(true) && !endWait(runs)) return true;
  }
  return false;
}
