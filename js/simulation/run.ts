import { type RawSimulation, RawWanted } from "../../pkg/tokenway.js";
import type {
  Contract,
  ExplanationData,
  Failure,
  IncidentView,
  Json,
  RunningScope,
  Status,
  TaskView,
  TraceEvent,
} from "../../pkg/types.js";
import { checkCount, checkOptions, optionalCount, optionalText, writeNames, writeVariables } from "../arguments.js";
import { checkUnicode, cross } from "../boundary.js";
import { errorOf, invalidArgument } from "../errors.js";
import { parseOptional } from "../json.js";
import { writeValue } from "../results.js";
import type { Dispatcher } from "./dispatcher.js";

/** Something that waits for a handler or a person. */
export type Task = { id: string } & Omit<TaskView, "work">;

/** Work that is held up until it is resolved. */
export type Incident = { id: string } & Omit<IncidentView, "work">;

/** What an instance waits for, and what would release it. As a string it is its `text`. */
export type Explanation = ExplanationData;

/** A task or an incident, or its id, or an element id for the oldest one at that element. */
export type Target = string | { readonly id: string };

export interface TargetOptions {
  /** With an element id: the one in this iteration of a multi-instance activity. */
  loopIndex?: number | undefined;
  /** With an element id: the one that has this many older ones there. */
  nth?: number | undefined;
}

export interface CompleteOptions extends TargetOptions {
  /** Names that select `tokenway:outcome` flows. */
  outcomes?: string | readonly string[] | undefined;
}

export interface ErrorOptions extends TargetOptions {
  message?: string | undefined;
  /** Set where the error is caught. */
  variables?: object | undefined;
}

/** A whole trace can be more than one string holds. */
const TRACE_PAGE = 50_000;
const PLACE = ["loopIndex", "nth"] as const;
const STATUSES: readonly Status[] = ["running", "completed", "failed", "paused", "cancelled", "terminated"];

/** One instance in a `Simulation`. Each method runs until nothing can move. */
export class Run<Result = Json> {
  readonly #dispatcher: Dispatcher;
  readonly #number: number;
  #trace: TraceEvent[] | undefined;
  /** The instance as text, once the simulation has forgotten it. */
  #record: string | undefined;

  /** @internal Runs come from `Simulation.start` and `Simulation.runs`. */
  constructor(dispatcher: Dispatcher, number: number) {
    this.#dispatcher = dispatcher;
    this.#number = number;
  }

  /** @internal The record is empty if the instance was too large for one. */
  static keepRecord(run: Run, record: string): void {
    run.#record = record;
  }

  /** A message catch with no correlation key of its own answers to this. */
  get id(): string {
    return this.#dispatcher.raw.idOf(this.#index);
  }

  get processId(): string {
    return this.#dispatcher.raw.processOf(this.#index);
  }

  get status(): Status {
    return STATUSES[this.#dispatcher.raw.status(this.#index)] as Status;
  }

  /** The error that nothing caught, if the status is `failed`. */
  get error(): Failure | undefined {
    return parseOptional(this.#dispatcher.raw.failure(this.#index));
  }

  /** What a process written as code has returned. */
  get result(): Result | undefined {
    const { raw, contracts } = this.#dispatcher;
    const result = parseOptional<Result>(raw.result(this.#index));
    if (!contracts.checksResults || this.status !== "completed") return result;
    return contracts.checkNow({ kind: "process", name: this.processId }, "output", result);
  }

  /** A copy of the root scope's variables. */
  get variables(): Record<string, Json> {
    return this.#read((raw) => raw.variables(this.#index, 0));
  }

  /** The open tasks, oldest first, those of called processes included. */
  get tasks(): Task[] {
    return this.#identified(this.#read<TaskView[]>((raw) => raw.tasks(this.#index)));
  }

  get incidents(): Incident[] {
    return this.#identified(this.#read<IncidentView[]>((raw) => raw.incidents(this.#index)));
  }

  /** What has happened so far, oldest first. It is empty with `trace: false`. */
  get trace(): TraceEvent[] {
    this.#trace ??= [];
    for (const event of this.readTrace(this.#trace.length)) this.#trace.push(Object.freeze(event));
    return [...this.#trace];
  }

  get traceLength(): number {
    return this.#dispatcher.raw.traceLength(this.#index);
  }

  /** Part of the trace, for one that is too long to read whole. */
  readTrace(from = 0, count = this.traceLength): TraceEvent[] {
    const end = Math.min(checkCount(from, "The position") + checkCount(count, "The count"), this.traceLength);
    const pages = Array.from({ length: Math.ceil((end - from) / TRACE_PAGE) }, (_, page) => from + page * TRACE_PAGE);
    return pages.flatMap((first) =>
      this.#read<TraceEvent[]>((raw) => raw.trace(this.#index, first, Math.min(TRACE_PAGE, end - first))),
    );
  }

  /** The root and every scope that runs inside it, each with the variables that are its own. */
  get scopes(): RunningScope[] {
    return this.#read((raw) => raw.scopes(this.#index));
  }

  /** What it waits for, what would release it, and why a join is stuck. */
  explain(): Explanation {
    const explanation = this.#read<Explanation>((raw) => raw.explain(this.#index));
    return Object.defineProperty(explanation, "toString", { value: () => explanation.text });
  }

  /** A copy of every variable that a task, or the work of an incident, can see. */
  variablesOf(target: Target, options?: TargetOptions): Record<string, Json> {
    checkOptions(options, PLACE);
    return this.#read((raw) => raw.variables(this.#index, this.#find(RawWanted.TaskOrIncident, target, options)));
  }

  /** The result of an operation of a process written as code is one value, which may be any. */
  complete(task: Target, variables?: unknown, options?: CompleteOptions): void {
    checkOptions(options, [...PLACE, "outcomes"]);
    this.#dispatcher.act((raw) => {
      const work = this.#find(RawWanted.Task, task, options);
      const operation = parseOptional<Contract>(raw.operationOf(this.#index, work));
      const { contracts } = this.#dispatcher;
      const result = operation
        ? writeValue(contracts.checkNow(operation, "output", variables))
        : writeVariables(variables as object);
      raw.complete(this.#index, work, result, writeNames(options?.outcomes));
    });
  }

  /** Answers a decision with the ids or names of its options. */
  choose(task: Target, answer: string | readonly string[], options?: TargetOptions): void {
    this.complete(task, undefined, { ...checkOptions(options, PLACE), outcomes: answer });
  }

  /** Fails a task with a business error. One that nothing catches is an incident on the task. */
  throwError(task: Target, code: string, options?: ErrorOptions): void {
    checkOptions(options, [...PLACE, "message", "variables"]);
    this.#dispatcher.act((raw) => {
      const work = this.#find(RawWanted.Task, task, options);
      const message = optionalText(options?.message, "The message");
      raw.throwError(
        this.#index,
        work,
        checkUnicode(code, "The error code"),
        message,
        writeVariables(options?.variables),
      );
    });
  }

  /** Makes the event of an armed catch, boundary event or event subprocess occur, whatever it waits for. */
  trigger(event: Target, variables?: object, options?: TargetOptions): void {
    checkOptions(options, PLACE);
    this.#dispatcher.act((raw) => {
      raw.trigger(this.#index, this.#find(RawWanted.Event, event, options), writeVariables(variables));
    });
  }

  /** Starts activities of an ad-hoc subprocess that is running. */
  activate(elementIds: string | readonly string[]): void {
    this.#dispatcher.act((raw) => raw.activate(this.#index, writeNames(elementIds) ?? "[]"));
  }

  /** Sets variables in the root scope, or where the task or incident `at` would, or an element of a scope. */
  setVariables(
    variables: object,
    options?: TargetOptions & { at?: Target | undefined; scopeId?: number | undefined },
  ): void {
    const { at, scopeId, loopIndex, nth } = checkOptions(options, [...PLACE, "at", "scopeId"]);
    if (at === undefined ? (loopIndex ?? nth) !== undefined : scopeId !== undefined) {
      throw errorOf({
        code: "invalid-argument",
        message: "Give a scopeId, or else at, which a loopIndex or nth needs.",
      });
    }
    this.#dispatcher.act((raw) => {
      if (scopeId !== undefined) {
        return raw.setScopeVariables(this.#index, checkCount(scopeId, "The scopeId"), writeVariables(variables));
      }
      const work = at === undefined ? undefined : this.#find(RawWanted.TaskOrIncident, at, options);
      raw.setVariables(this.#index, work, writeVariables(variables));
    });
  }

  /** Tries the work of an incident again, after setting `variables` where that work would. */
  resolve(incident: Target, variables?: object, options?: CompleteOptions): void {
    checkOptions(options, [...PLACE, "outcomes"]);
    this.#dispatcher.act((raw) => {
      const work = this.#find(RawWanted.Incident, incident, options);
      raw.resolve(this.#index, work, writeVariables(variables), writeNames(options?.outcomes));
    });
  }

  /** What `console.log` shows, where there would otherwise be only getters. */
  [Symbol.for("nodejs.util.inspect.custom")]() {
    return this.toJSON();
  }

  toJSON() {
    const { id, processId, status, variables, tasks, incidents, result, error } = this;
    return {
      id,
      processId,
      status,
      variables,
      tasks,
      incidents,
      ...(result !== undefined && { result }),
      ...(error && { error }),
    };
  }

  /** Its number in the wasm, which is first reminded of the instance if need be. */
  get #index(): number {
    const { raw } = this.#dispatcher;
    if (this.#record === "") {
      const message = "The instance has ended, and was past the limit of 256 MiB when the simulation forgot it.";
      throw errorOf({ code: "limit-exceeded", message });
    }
    if (this.#record !== undefined && !raw.has(this.#number)) raw.recall(this.#number, this.#record);
    return this.#number;
  }

  #read<T>(call: (raw: RawSimulation) => string): T {
    return JSON.parse(cross(() => call(this.#dispatcher.raw))) as T;
  }

  #identified<View extends { work: number }>(views: View[]) {
    const prefix = views.length > 0 ? `${this.id}/` : "";
    return views.map(({ work, ...view }) => ({ id: prefix + work, ...view }));
  }

  #find(wanted: RawWanted, target: Target, options: TargetOptions | undefined): number {
    const id = typeof target === "string" ? target : target?.id;
    if (typeof id !== "string") throw invalidArgument("The target", "a task, an incident or an element id", target);
    const { loopIndex, nth } = options ?? {};
    optionalCount(loopIndex, "The loopIndex");
    optionalCount(nth, "The option nth");
    if (loopIndex !== undefined && nth !== undefined) {
      throw errorOf({ code: "invalid-argument", message: "Give a loopIndex or nth, not both." });
    }
    const slash = id.lastIndexOf("/");
    if (slash >= 0 && id.slice(0, slash) === this.id) {
      return this.#dispatcher.raw.find(this.#index, wanted, Number(id.slice(slash + 1)));
    }
    if (typeof target === "string") return this.#dispatcher.raw.find(this.#index, wanted, 0, id, loopIndex, nth);
    throw errorOf({
      code: "not-found",
      message: `${JSON.stringify(id)} is not of the instance ${JSON.stringify(this.id)}.`,
    });
  }
}
