import { openingOf, outlineOf } from "./outline.js";
import { advancingTo } from "./plans.js";
import type { Plan, Session } from "./session.js";

/** Where only timers start the model, Play waits for the first. A start by hand would be one instance too many. */
export function openingByTimer({ model, snapshot }: Session): Plan | undefined {
  const { runs, nextDue } = snapshot.peek();
  if (runs.length > 0 || nextDue === undefined) return undefined;
  return openingOf(outlineOf(model)).every(({ isTimed }) => isTimed) ? advancingTo(nextDue) : undefined;
}
