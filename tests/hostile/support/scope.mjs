// Drives one scope on the bare port, with whatever its state says that it waits for. Nested scopes are mere work here.

import * as port from "tokenway/port";
import { variablesOf } from "./drive.mjs";
import { attempt } from "./fuzz.mjs";
import { sampleDefinitions } from "./samples.mjs";

const ANSWERS = ["Done", "Cancelled", "Exhausted", "yes", "no", "again", "done", "2"];
const RETURNS = [1, { done: true, value: 1 }, { done: false, progress: 1 }];

/** A process or one of its subprocesses, for a host that has all the capabilities or only those that it needs. */
export function sampleScope(random) {
  const options = { sketch: random.oneIn(4) };
  const within = (definition) => {
    const nested = port.boundWorkOf(definition, options).flatMap(({ nestedProcess }) => nestedProcess ?? []);
    return nested.length > 0 && random.oneIn(3) ? within(random.pick(nested)) : definition;
  };
  return attempt(() => {
    const definition = within(random.pick(sampleDefinitions(random)));
    const capabilities = random.oneIn(3) ? port.requirementsOf(definition, options) : port.FULL;
    const graph = port.buildGraph(definition, port.boundWorkOf(definition, options), capabilities, options);
    const { elements = [], flows = [] } = definition.scopes[0];
    return { graph, elements, flows };
  });
}

/** The outstanding work of a state, each under its token's id as a handle. */
export function workOf({ graph }, state) {
  return port.inspect(graph, state).activeChildren.map(({ bindingRef, tokenId }) => {
    return { bindingRef, handle: tokenId, correlation: { bindingRef, tokenId } };
  });
}

export function requestOf(random, { graph }, state, liveWork) {
  const variables = port.readerOf(random.oneIn(8) ? {} : variablesOf(random));
  const host = { ...port.rootSnapshot("scope", graph.capabilities), liveWork, variables, now: 0 };
  return { graph, state, host: { ...host, hasEnclosingScope: random.oneIn(2) }, prune: random.oneIn(2) };
}

/** A call of each kind that reports on `work`. The first completes it. */
export function reportsOn(random, { elements, flows }, request, work) {
  const { pick, oneIn } = random;
  const report = { ...request, ...work };
  const complete = (outcomes) => port.onWorkCompleted({ ...report, outcomes, locals: { $$return: pick(RETURNS) } });
  const completeSomehow = () => {
    const answers = [...ANSWERS, ...[...elements, ...flows].map(({ id }) => id)];
    const asks = /#(decision|activation)$/.test(work.bindingRef);
    let evaluation;
    for (let left = asks ? 40 : 0; left > 0 && !evaluation; left--)
      evaluation = attempt(() => complete([pick(answers)]));
    return evaluation ?? complete(oneIn(4) ? [pick(ANSWERS)] : []);
  };
  const signal = (code, payload) => () => port.onWorkSignalled({ ...report, code, payload });
  return [
    completeSomehow,
    () => port.onWorkFaulted({ ...report, message: "It broke.", errorCode: pick(["E0", "", undefined]) }),
    signal(port.ESCALATION_SIGNAL_CODE, { escalationCode: pick(["X0", null]), elementId: "thrower" }),
    signal(port.COMPENSATE_SIGNAL_CODE, { activityId: oneIn(2) ? pick(elements)?.id : null, tokenId: "1" }),
  ];
}

/** The evaluations of a random run. Each has `before`, the work that was outstanding, and any that was `reported`. */
export function runOf(random, scope, length) {
  const startElementId = random.pick(scope.elements.filter(({ type }) => type === "startEvent"))?.id;
  const first = attempt(() => port.start({ ...requestOf(random, scope, undefined, []), startElementId }));
  const run = first ? [{ ...first, before: [] }] : [];
  for (let left = first ? length : 0; left > 0; left--) {
    const { state } = run.at(-1);
    const before = workOf(scope, state);
    const work = random.pick(before);
    if (!work) break;
    const kind = random.oneIn(5) ? random.below(4) : 0;
    const evaluation = attempt(reportsOn(random, scope, requestOf(random, scope, state, before), work)[kind]);
    if (evaluation) run.push({ ...evaluation, before, reported: kind < 2 ? work : undefined });
  }
  return run;
}
