import { load } from "tokenway";
import { boundWorkOf, buildGraph, FULL, onWorkCompleted, rootSnapshot, start } from "tokenway/port";

/** Runs a process of plain tasks and gateways, completing its tasks in the order in which they start. */
export function runToEnd(xml: string, processId: string) {
  const definition = load(xml).definition(processId);
  const graph = buildGraph(definition, boundWorkOf(definition), FULL);
  const root = rootSnapshot("page", FULL);

  let step = start({ graph, host: root });
  const startedWork = () =>
    step.commands
      .filter((command) => command.type === "startWork")
      .map(({ bindingRef, correlation, elementId, tokenId }) => ({
        bindingRef,
        correlation,
        elementId,
        handle: tokenId,
      }));

  const path: string[] = [];
  const liveWork = startedWork();
  for (let work = liveWork.shift(); work; work = liveWork.shift()) {
    const { elementId, ...report } = work;
    step = onWorkCompleted({ graph, state: step.state, host: { ...root, liveWork }, ...report });
    path.push(elementId);
    liveWork.push(...startedWork());
  }
  return { path, continuation: step.continuation };
}
