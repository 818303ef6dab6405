import { pruneState } from "../../pkg/tokenway.js";
import type { Inspection } from "../../pkg/types.js";
import { checkOptions } from "../arguments.js";
import { checkFlag, cross } from "../boundary.js";
import { describe, errorOf } from "../errors.js";
import { type Graph, residentOf } from "./graph.js";

/**
 * Removes what can never influence a decision: consumed tokens, and diagnostics beyond the cap.
 * Late reports for cancelled work are absorbed even with `dropCancelled`.
 */
export function prune(state: string, options?: { dropCancelled?: boolean }): string {
  const { dropCancelled } = checkOptions(options, ["dropCancelled"]);
  return cross(() => pruneState(checkState(state), checkFlag(dropCancelled, "The option dropCancelled")));
}

/** Spells out every part of a state. */
export function inspect(graph: Graph, state: string): Inspection {
  return cross(() => residentOf(graph).raw.inspect(checkState(state)));
}

export function checkState(state: unknown): string {
  if (typeof state === "string") return state;
  const message = `The state must be the string that the last call returned, but is ${describe(state)}.`;
  throw errorOf({ code: "invalid-state", message });
}
