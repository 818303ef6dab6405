// What a host passes to the four entry points, and what it gets back.

import type { Capability, Command, Continuation, Correlation, Disposition, Handle, Json } from "../../pkg/types.js";
import type { Time } from "../evaluate.js";
import type { VariableReader } from "../reader.js";
import type { Graph } from "./graph.js";

export type StartWork = Extract<Command, { type: "startWork" }>;

/** One piece of work that the host is running for a scope. */
export interface LiveWork {
  bindingRef: string;
  iterationId?: string | undefined;
  handle: Handle;
  correlation: Correlation;
}

/** What the interpreter may know of the host at the moment of one call. */
export interface HostSnapshot {
  scopeInstanceId: string;
  /** Whether there is a parent to signal. */
  hasEnclosingScope: boolean;
  /** It need not list the work that is being reported. */
  liveWork: readonly LiveWork[];
  /** The correlation of the work that started this scope. It is empty for a process that was started directly. */
  invocationCorrelation: Correlation;
  variables: VariableReader;
  /** The same set that the graph was built against. */
  capabilities: readonly Capability[];
  /** The value of `now()`. Without it, an expression that asks is a model fault. */
  now?: Time | undefined;
}

export interface PortRequest {
  graph: Graph;
  host: HostSnapshot;
  /** Prunes the next state, which saves a call of `prune`. */
  prune?: boolean | undefined;
}

export interface StartRequest extends PortRequest {
  /** The start event whose trigger has occurred. */
  startElementId?: string | undefined;
  /** Begin with one token at this element instead, as when trying out part of a model. */
  fromElementId?: string | undefined;
  /** With one of the three below, the state that the scope last produced. */
  state?: string | undefined;
  /** Enter a finished subprocess again, to undo what it did. */
  compensate?: boolean | undefined;
  /** Stop a running scope, and then run its compensation event subprocess if it has one. */
  cancel?: boolean | undefined;
  /** In a process written as code, stop a scope that was interrupted or has failed, so that it can be compensated. */
  halt?: boolean | undefined;
}

/** Names work by the values that it was started with. */
export interface WorkReport extends PortRequest, LiveWork {
  /** The state that this scope instance last produced, pruned or not. */
  state: string;
}

export interface CompletedRequest extends WorkReport {
  /** Names that select flows, or that answer a decision. */
  outcomes?: readonly string[] | undefined;
  /** The work's own variables, seen only by its loop and by the handler that compensates it. */
  locals?: object | undefined;
}

export interface FaultedRequest extends WorkReport {
  message: string;
  /** Without it, the model decides which error this is. */
  errorCode?: string | null | undefined;
  /** What the error carries for the mappings of its catcher. */
  variables?: object | undefined;
}

export interface SignalledRequest extends WorkReport {
  code: string;
  payload?: Json | undefined;
}

export interface CatcherRequest {
  graph: Graph;
  state: string;
  correlation: Correlation;
  errorCode?: string | null | undefined;
}

export interface Evaluation {
  /** Opaque JSON text. Persist it before acting on the commands. */
  state: string;
  continuation: Continuation;
  /** Apply them in order, and then the continuation. */
  commands: Command[];
}

export interface FaultEvaluation extends Evaluation {
  disposition: Disposition;
}
