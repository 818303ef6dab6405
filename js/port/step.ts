// The four entry points.

import type { Capability } from "../../pkg/types.js";
import { checkOptions, writeVariables } from "../arguments.js";
import { checkArray, checkFlag, checkObject, checkOptionalText, checkText, checkUnicode, cross } from "../boundary.js";
import { errorOf } from "../errors.js";
import { toJson } from "../json.js";
import { noVariables } from "../reader.js";
import { Call, checkHandle, tokenOf } from "./call.js";
import { residentOf } from "./graph.js";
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

const WAYS_TO_START = ["startElementId", "fromElementId", "compensate", "cancel", "halt"] as const;

/** The scope is beginning. */
export function start(request: StartRequest): Evaluation {
  const { raw, call } = open(request);
  checkOptions(request, ["graph", "host", "state", "prune", ...WAYS_TO_START], "The request");
  const { scopeInstanceId, invocationCorrelation = {} } = request.host;
  const scope = checkUnicode(scopeInstanceId, "The snapshot's scopeInstanceId");
  const state = request.state === undefined || request.state === null ? undefined : checkState(request.state);
  const at = checkOptionalText(request.startElementId, "The startElementId");
  const from = checkOptionalText(request.fromElementId, "The fromElementId");
  const { startElementId } = checkObject(invocationCorrelation, "The snapshot's invocationCorrelation");
  const hint = checkOptionalText(startElementId, "The hint in the snapshot's invocationCorrelation");
  call.compensate = checkFlag(request.compensate, "The option compensate");
  call.cancel = checkFlag(request.cancel, "The option cancel");
  call.halt = checkFlag(request.halt, "The option halt");
  return call.evaluate(() => raw.start(call, scope, state, at, from, hint));
}

/** Work has finished. */
export function onWorkCompleted(request: CompletedRequest): Evaluation {
  const { raw, call, state, bindingRef, token } = openReport(request);
  const { outcomes, locals } = request;
  const names = outcomes === undefined ? undefined : checkOutcomes(outcomes);
  const json = locals === undefined ? undefined : toJson(checkObject(locals, "The locals"), "The locals");
  return call.evaluate(() => raw.completed(call, state, bindingRef, token, names, json));
}

/** Work has failed. */
export function onWorkFaulted(request: FaultedRequest): FaultEvaluation {
  const { raw, call, state, bindingRef, token } = openReport(request);
  const message = checkText(request.message, "The message");
  const errorCode = checkOptionalText(request.errorCode, "The errorCode");
  call.errorVariables = writeVariables(request.variables);
  return call.evaluate(() => raw.faulted(call, state, bindingRef, token, message, errorCode)) as FaultEvaluation;
}

/** A scope that this one started has signalled outward. */
export function onWorkSignalled(request: SignalledRequest): Evaluation {
  const { raw, call, state, bindingRef, token } = openReport(request);
  const code = checkText(request.code, "The code");
  const payload = toJson(request.payload ?? null, "The payload");
  return call.evaluate(() => raw.signalled(call, state, bindingRef, token, code, payload));
}

/** The id of the boundary event or event subprocess that would catch a fault of some work. It changes nothing. */
export function catcherOf(request: CatcherRequest): string | undefined {
  const { graph, state, correlation, errorCode } = checkObject(request, "The request");
  const code = checkOptionalText(errorCode, "The errorCode");
  return cross(() => residentOf(graph).raw.catcher(checkState(state), tokenOf(correlation), code));
}

function open(request: PortRequest) {
  const { raw, declared } = residentOf(checkObject(request, "The request").graph);
  return { raw, call: new Call(request, declared) };
}

function openReport(request: WorkReport) {
  const { raw, call } = open(request);
  const { state, bindingRef, handle, correlation } = request;
  const iterationId = checkOptionalText(request.iterationId, "The iterationId");
  const token = tokenOf(correlation);
  if (checkText(bindingRef, "The bindingRef") !== correlation.bindingRef) throw mismatch("the work", bindingRef);
  if (iterationId !== undefined && iterationId !== correlation.tokenId) throw mismatch("the iteration", iterationId);
  call.handle = checkHandle(handle);
  return { raw, call, state: checkState(state), bindingRef, token };
}

function checkOutcomes(outcomes: readonly string[]): string[] {
  return Array.from(checkArray(outcomes, "The outcomes"), (name) => checkUnicode(name, "Each outcome"));
}

function mismatch(noun: string, name: string) {
  return errorOf({ code: "unknown-work", message: `The correlation is not that of ${noun} ${JSON.stringify(name)}.` });
}
