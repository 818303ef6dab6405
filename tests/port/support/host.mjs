// A host that a test drives by hand. It owns the scope tree, does the work that needs nobody, and records every call.

import assert from "node:assert/strict";
import { load } from "tokenway";
import * as port from "tokenway/port";
import { bpmn } from "../../support/bpmn.mjs";

const { start, onWorkCompleted, onWorkFaulted, onWorkSignalled } = port;
const ENTRY_POINTS = { start, onWorkCompleted, onWorkFaulted, onWorkSignalled };

export const definitionOf = (...parts) => load(bpmn(...parts)).definition();

export function graphOf(definition, capabilities = port.FULL, options = {}) {
  return port.buildGraph(definition, port.boundWorkOf(definition, options), capabilities, options);
}

/** Every capability but `incidents`, so that a model fault ends its scope. */
export const NO_INCIDENTS = port.FULL.filter((name) => name !== "incidents");

/** A host that has started the process made of `parts`. */
export function run(parts, options) {
  const host = new Host(definitionOf(parts), options);
  host.start(options?.start);
  return host;
}

/** An evaluation as one short line for each command, and one for a continuation other than `defer`. */
export function brief({ commands, continuation }) {
  const lines = commands.map((command) => {
    if (command.type === "startWork") return `start ${command.bindingRef}`;
    return command.type === "cancelWorkSubtree"
      ? `cancel ${command.elementId} ${command.reason}`
      : `signal ${command.code}`;
  });
  const { type, outcome, code } = continuation;
  return type === "defer" ? lines : [...lines, `${type} ${outcome ?? code}`];
}

export class Host {
  /** Every call: `{ entry, scope, request, variables, evaluation }`. */
  calls = [];
  /** The live work of every scope, oldest first. */
  work = [];
  /** The continuation that ended the outermost scope. */
  ending;
  #plans = new Map();
  #finished = new Map();
  #lastHandle = 0;

  /** `keep` turns the state that a call returned into the one that is stored. `snapshot` overrides its fields. */
  constructor(
    definition,
    { variables = {}, capabilities = port.FULL, sketch, keep = (state) => state, snapshot } = {},
  ) {
    Object.assign(this, { variables: { ...variables }, capabilities, sketch, keep, snapshot });
    this.root = { ...this.#planOf(definition), id: "root" };
  }

  /** The binding refs of the live work, sorted. */
  get open() {
    return this.work.map((work) => work.bindingRef).sort();
  }

  /** The calls of the scope whose definition has this id. */
  callsOf(id) {
    return this.calls.filter((call) => call.scope.graph.id === id);
  }

  inspect(scope = this.root) {
    return port.inspect(scope.graph, scope.state);
  }

  /** The oldest live work that has this binding ref. Work that the caller has kept is passed through, live or not. */
  find(name) {
    if (typeof name !== "string") return name;
    return this.work.find((work) => work.bindingRef === name) ?? assert.fail(`${name} is not among [${this.open}]`);
  }

  start(fields) {
    return this.#settle(this.#call("start", this.root, fields));
  }

  complete(name, fields) {
    return this.#settle(this.#report("onWorkCompleted", this.find(name), fields));
  }

  fail(name, errorCode) {
    return this.#settle(this.#report("onWorkFaulted", this.find(name), { message: "It broke.", errorCode }));
  }

  /** What an entry point takes for a report on this work. */
  requestFor(name) {
    const { scope, bindingRef, handle, correlation, iterationId } = this.find(name);
    return { ...this.#request(scope), bindingRef, handle, correlation, iterationId };
  }

  variablesOf(scope) {
    return scope.caller ? { ...this.variablesOf(scope.caller.scope), ...scope.caller.iterationScope } : this.variables;
  }

  #planOf(definition) {
    if (!this.#plans.has(definition)) {
      const bound = port.boundWorkOf(definition, { sketch: this.sketch });
      const graph = port.buildGraph(definition, bound, this.capabilities, { sketch: this.sketch });
      this.#plans.set(definition, { definition, graph, bound });
    }
    return this.#plans.get(definition);
  }

  #request(scope) {
    const host = {
      scopeInstanceId: scope.id,
      hasEnclosingScope: scope.caller !== undefined,
      liveWork: this.work.filter((work) => work.scope === scope),
      invocationCorrelation: scope.caller?.correlation ?? {},
      variables: port.readerOf(this.variablesOf(scope)),
      capabilities: this.capabilities,
      ...this.snapshot,
    };
    return { graph: scope.graph, state: scope.state, host };
  }

  #report(entry, work, fields) {
    const { bindingRef, handle, correlation, iterationId } = work;
    return this.#call(entry, work.scope, { bindingRef, handle, correlation, iterationId, ...fields }, work);
  }

  #call(entry, scope, fields, reported) {
    const request = { ...this.#request(scope), ...fields };
    const evaluation = ENTRY_POINTS[entry](request);
    this.calls.push({ entry, scope, request, evaluation, variables: { ...this.variablesOf(scope) } });
    if (reported && entry !== "onWorkSignalled") this.#drop(reported);
    scope.state = this.keep(evaluation.state);
    for (const command of evaluation.commands) {
      this.#carryOut(scope, command);
      if (scope.caller && !this.work.includes(scope.caller)) return evaluation;
    }
    this.#continue(scope, evaluation.continuation);
    return evaluation;
  }

  #carryOut(scope, command) {
    if (command.type === "startWork") {
      const bound = scope.bound.find(({ bindingRef }) => bindingRef === command.bindingRef);
      this.work.push({ ...command, handle: `h${++this.#lastHandle}`, scope, bound });
    } else if (command.type === "cancelWorkSubtree") {
      this.#drop(this.work.find(({ handle }) => handle === command.handle) ?? assert.fail("that work is not live"));
    } else if (scope.caller) {
      this.#report("onWorkSignalled", scope.caller, { code: command.code, payload: command.payload });
    }
  }

  #continue(scope, continuation) {
    const { type, outcome, compensable, message, errorCode } = continuation;
    if (type === "defer") return;
    if (!scope.caller) {
      this.ending = continuation;
    } else if (this.work.includes(scope.caller)) {
      if (compensable) this.#finished.set(scope.caller.handle, scope);
      if (type === "complete") this.#report("onWorkCompleted", scope.caller, { outcomes: [outcome] });
      else this.#report("onWorkFaulted", scope.caller, { message, errorCode });
    }
  }

  #drop(work) {
    for (const inner of this.work.filter(({ scope }) => scope.caller === work)) this.#drop(inner);
    this.work = this.work.filter((other) => other !== work);
  }

  #settle(result) {
    const isDue = ({ bound, inner }) => !inner && ["subProcess", "yield", "release"].includes(bound.kind);
    for (let work = this.work.find(isDue); work; work = this.work.find(isDue)) {
      if (work.bound.kind === "subProcess") this.#enter(work);
      else if (work.bound.kind === "release") this.#release(work);
      else this.#report("onWorkCompleted", work);
    }
    return result;
  }

  #enter(work) {
    const state = this.#finished.get(work.resumes)?.state;
    work.inner = { ...this.#planOf(work.bound.nestedProcess), id: work.handle, caller: work, state };
    this.#call("start", work.inner, { compensate: work.resumes !== undefined });
  }

  #release(work) {
    const waiting = this.work.find(
      ({ scope, tokenId }) => scope.id === work.input.handle && tokenId === work.input.tokenId,
    );
    if (waiting) this.#report("onWorkCompleted", waiting);
    if (this.work.includes(work)) this.#report("onWorkCompleted", work);
  }
}
