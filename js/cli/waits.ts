// What instances need from outside. Explaining one costs as much as it has waits, which is too much for each timer.

import type { TraceEvent, Wait } from "../../pkg/types.js";
import type { Run } from "../simulation/run.js";

const SUPPLIED: readonly Wait["kind"][] = ["message", "signal", "condition", "event", "activation"];

const PASSING = ["entered", "completed", "flowTaken", "queued", "variablesSet", "iterationCompleted"];

export class Waits {
  /** Those that last needed only time: until when, and how long their traces were. */
  readonly #sleeping = new WeakMap<Run, { until: number; read: number }>();

  /** The events that it needs, and whether it needs the clock to move on from `now`. */
  of(run: Run, now: number): { events: Wait[]; needsTime: boolean } {
    const known = this.#sleeping.get(run);
    if (known && known.until > now && endsBranches(run.readTrace(known.read))) {
      known.read = run.traceLength;
      return { events: [], needsTime: true };
    }
    const needed = run.explain().waits.filter(({ optional }) => !optional);
    const events = needed.filter(({ kind }) => SUPPLIED.includes(kind));
    const dues = needed.flatMap((wait) => (wait.kind === "timer" && wait.dueAt ? Date.parse(wait.dueAt) : []));
    const until = dues.reduce((latest, due) => Math.max(latest, due), now);
    if (events.length > 0) this.#sleeping.delete(run);
    else this.#sleeping.set(run, { until, read: run.traceLength });
    return { events, needsTime: dues.length > 0 };
  }
}

/** Whether tokens only went on to a join or an end, so that nothing has begun to wait and nothing was cancelled. */
function endsBranches(trace: TraceEvent[]): boolean {
  const inside = new Set<string>();
  for (const event of trace) {
    if (!PASSING.includes(event.type)) return false;
    if (event.type === "entered") inside.add(`${event.scopeId} ${event.tokenId}`);
    if (event.type === "completed") inside.delete(`${event.scopeId} ${event.tokenId}`);
  }
  const last = trace.at(-1);
  const isEnd = last?.type === "completed" && last.elementType === "endEvent";
  return inside.size === 0 && (isEnd || last?.type === "queued" || last?.type === "iterationCompleted");
}
