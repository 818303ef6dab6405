// The four entry points.

import type { Capability } from "../../pkg/types.js";
import { checkArray, checkObject, checkText, cross } from "../boundary.js";
import { errorOf, messageOf } from "../errors.js";
import { toJson } from "../json.js";
import { Callbacks, noVariables } from "../reader.js";
import { rawGraphOf } from "./graph.js";
import type {
  CatcherRequest,
  CompletedRequest,
  Evaluation,
  FaultEvaluation,
  FaultedRequest,
  HostSnapshot,
  PortRequest,
  SignalledRequest,
  StartRequest,
  WorkReport,
} from "./requests.js";
import { checkState } from "./state.js";

/** The snapshot of a scope with no parent, nothing running and no variables. */
export function rootSnapshot(scopeInstanceId: string, capabilities: readonly Capability[]): HostSnapshot {
  const nothing = { liveWork: [], invocationCorrelation: {}, variables: noVariables };
  return { scopeInstanceId, hasEnclosingScope: false, ...nothing, capabilities };
}

/** The scope is beginning. */
export function start(request: StartRequest): Evaluation {
  const { state, host, startElementId, fromElementId, compensate } = checkObject(request, "The request");
  const { scopeInstanceId, invocationCorrelation } = checkObject(host, "The host snapshot");
  checkText(scopeInstanceId, "The snapshot's scopeInstanceId");
  const event = { event: "start", scopeInstanceId, invocationCorrelation, startElementId, fromElementId, compensate };
  return step(request, state === undefined || state === null ? undefined : checkState(state), event);
}

/** Work has finished. */
export function onWorkCompleted(request: CompletedRequest): Evaluation {
  const event = reportOf(request, "completed");
  if (request.outcomes !== undefined && checkArray(request.outcomes, "The outcomes").length > 0) {
    event.outcomes = request.outcomes;
  }
  if (request.locals !== undefined) event.locals = toJson(checkObject(request.locals, "The locals"), "The locals");
  return step(request, checkState(request.state), event);
}

/** Work has failed. */
export function onWorkFaulted(request: FaultedRequest): FaultEvaluation {
  const event = reportOf(request, "faulted");
  event.message = checkText(request.message, "The message");
  event.errorCode = request.errorCode;
  return step(request, checkState(request.state), event) as FaultEvaluation;
}

/** A scope that this one started has signalled outward. */
export function onWorkSignalled(request: SignalledRequest): Evaluation {
  const event = reportOf(request, "signalled");
  event.code = checkText(request.code, "The code");
  event.payload = request.payload;
  return step(request, checkState(request.state), event);
}

/** The id of the boundary event or event subprocess that would catch a fault of some work. It changes nothing. */
export function catcherOf(request: CatcherRequest): string | undefined {
  const { graph, state, correlation, errorCode } = checkObject(request, "The request");
  return cross(() => rawGraphOf(graph).catcher(checkState(state), write({ correlation, errorCode })));
}

type Event = Record<string, unknown>;

function reportOf(request: WorkReport, event: string): Event {
  const { bindingRef, handle, correlation, iterationId } = checkObject(request, "The request");
  checkText(bindingRef, "The bindingRef");
  checkObject(correlation, "The correlation");
  return { event, bindingRef, handle, correlation, iterationId };
}

function step({ graph, host, prune }: PortRequest, state: string | undefined, event: Event): Evaluation {
  const raw = rawGraphOf(graph);
  const { hasEnclosingScope, liveWork, variables, capabilities, now } = checkObject(host, "The host snapshot");
  const callbacks = new Callbacks(variables, checkArray(liveWork, "The snapshot's liveWork"));
  if (prune) event.prune = true;
  if (hasEnclosingScope) event.hasEnclosingScope = true;
  if (now !== undefined) event.now = now;
  if (!isSameList(checkArray(capabilities, "The snapshot's capabilities"), graph.capabilities)) {
    event.capabilities = capabilities;
  }
  const answer = callbacks.serve(() => raw.step(state, write(event), callbacks));
  const lineBreak = answer.indexOf("\n");
  const evaluation = JSON.parse(answer.slice(0, lineBreak)) as Evaluation;
  evaluation.state = answer.slice(lineBreak + 1);
  return evaluation;
}

function isSameList(a: readonly unknown[], b: readonly unknown[]): boolean {
  return a.length === b.length && a.every((item, index) => item === b[index]);
}

function write(event: Event): string {
  try {
    return JSON.stringify(event);
  } catch (cause) {
    throw errorOf({ code: "invalid-argument", message: `The request must be JSON. ${messageOf(cause)}` }, { cause });
  }
}
