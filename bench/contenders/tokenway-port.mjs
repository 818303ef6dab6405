// The least host there is: it completes the one task that each step starts.

import { load } from "tokenway";
import { boundWorkOf, buildGraph, FULL, onWorkCompleted, rootSnapshot, start } from "tokenway/port";

export function stepper(model) {
  const definition = load(model.xml()).definition("process");
  const graph = buildGraph(definition, boundWorkOf(definition), FULL);
  const host = rootSnapshot("scope", FULL);

  return (onState) => {
    let tasks = 0;
    let step = start({ graph, host, prune: true });
    while (step.continuation.type === "defer") {
      const { state, commands } = step;
      const { bindingRef, correlation } = commands[0];
      onState?.(state);
      step = onWorkCompleted({ graph, state, host, bindingRef, correlation, handle: "work", prune: true });
      tasks++;
    }
    if (step.continuation.type !== "complete") throw new Error(step.continuation.message);
    return tasks;
  };
}

export { stepper as runner };
