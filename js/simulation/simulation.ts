import { RawMode, RawSimulation, RawTracing } from "../../pkg/tokenway.js";
import type { DeliveryView, MessageDisposition } from "../../pkg/types.js";
import { checkBound, checkOptions, optionalCount, optionalKey, optionalText, writeVariables } from "../arguments.js";
import type { InputAnd } from "../author/context.js";
import type { Callable, Carrying, Declaration, Message, Process, Request } from "../author/declarations.js";
import { checkText, checkUnicode, cross } from "../boundary.js";
import { Contracts, nameOf } from "../contracts.js";
import { describe, errorOf, invalidArgument } from "../errors.js";
import type { Time } from "../evaluate.js";
import type { Handlers } from "../handlers.js";
import { toJson } from "../json.js";
import { type Model, modelOf, rawModelOf } from "../model.js";
import { runnersOf } from "../runners.js";
import { Dispatcher } from "./dispatcher.js";
import { Run } from "./run.js";
import { RunTable } from "./run-table.js";

export interface RestoreOptions {
  /** A task with no handler stays open. */
  handlers?: Handlers | undefined;
  /** Whether runs keep a trace, which they do by default. With `"port"` it also has each call of the interpreter. */
  trace?: boolean | "port" | undefined;
  /** The element visits without waiting after which a process gets an incident. The default, 1,500,000, is the most. */
  stepLimit?: number | undefined;
  /** How many of the instances that have ended it keeps: by default the latest 10,000. A run that you hold stays readable. */
  keepEnded?: number | undefined;
}

export interface SimulationOptions extends RestoreOptions {
  /** The time on the clock at first, by default 2030-01-01T00:00:00Z. */
  now?: Time | undefined;
  /**
   * Whatever the model leaves open becomes an open task, in place of a refusal or an incident.
   * With `"all"`, so does whatever depends on data or on the clock.
   */
  sketch?: boolean | "all" | undefined;
}

export interface StartOptions {
  /** The instance's id, by default the next of `run-1`, `run-2` and so on. */
  id?: string | undefined;
  /** The element to start at: a start event of any kind, or any other element in the process's own flow. */
  at?: string | undefined;
}

export interface PublishOptions {
  /** A catch's own key, or the id of an instance whose catch has none. */
  correlationKey?: string | number | undefined;
  variables?: object | undefined;
}

/** What became of a message, and the run that it woke or started. */
export interface Delivery {
  disposition: MessageDisposition;
  run?: Run;
}

const RESTORE_OPTIONS = ["handlers", "trace", "stepLimit", "keepEnded"] as const;
const MOST_RUNS = 2 ** 32 - 1;
const SAVED = Symbol("saved");

/** The instances of a model on a virtual clock. It is synchronous and deterministic. */
export class Simulation {
  readonly #dispatcher: Dispatcher;
  readonly #runs = new RunTable();
  readonly #keepEnded: number;

  constructor(source: Model | Process, options: SimulationOptions = {}) {
    const model = modelOf(source);
    const {
      handlers,
      now = null,
      sketch,
      trace,
      stepLimit,
      keepEnded = 10_000,
      [SAVED]: saved,
    } = checkOptions<Options>(options, [...RESTORE_OPTIONS, "now", "sketch"]);
    const runners = runnersOf(handlers);
    const [rawModel, time] = [rawModelOf(model), toJson(now, "The option now")];
    const tracing = tracingOf(trace);
    optionalCount(stepLimit, "The stepLimit");
    this.#keepEnded = Math.min(checkBound(keepEnded, "The option keepEnded"), MOST_RUNS);
    const raw = cross(
      () => new RawSimulation(rawModel, saved, time, modeOf(sketch), tracing, stepLimit, runners.size > 0),
    );
    this.#dispatcher = new Dispatcher(raw, runners, new Contracts([model], runners), () => this.#forgetSurplus());
    this.#dispatcher.act(() => {});
  }

  /** Carries on from what `save` returned, with the same model. Open tasks that have a handler are handled. */
  static restore(model: Model | Process, saved: string, options: RestoreOptions = {}): Simulation {
    if (typeof saved !== "string") {
      throw errorOf({ code: "invalid-state", message: `A saved simulation is a string, not ${describe(saved)}.` });
    }
    return new Simulation(model, { ...checkOptions(options, RESTORE_OPTIONS), [SAVED]: saved } as Options);
  }

  /** The time on the clock. */
  get now(): Date {
    return new Date(this.#dispatcher.raw.now());
  }

  /** When the next timer is due, if any is armed. */
  get nextDue(): Date | undefined {
    const due = this.#dispatcher.raw.nextDue();
    return due === undefined ? undefined : new Date(due);
  }

  /** The instances that are running and the latest to have ended, oldest first, however they were started. */
  get runs(): Run[] {
    return Array.from(this.#dispatcher.raw.runs(), (number) => this.#run(number));
  }

  /** How many instances have started, those that are no longer among `runs` included. */
  get runCount(): number {
    return this.#dispatcher.raw.runCount();
  }

  /** The one among `runs` that has this id. */
  findRun(id: string): Run | undefined {
    const number = this.#dispatcher.raw.findRun(checkUnicode(id, "The instance id"));
    return number === undefined ? undefined : this.#run(number);
  }

  start(processId: string, variables?: object, options?: StartOptions): Run;
  start<Input, Result>(process: Callable<Input, Result>, ...rest: InputAnd<NoInfer<Input>, StartOptions>): Run<Result>;
  start(named: string | Declaration, given?: unknown, options?: StartOptions): Run<unknown> {
    checkOptions(options, ["id", "at"]);
    const process = checkText(nameOf(named), "The process id");
    const variables = this.#dispatcher.contracts.checkNow(
      { kind: "process", name: process },
      "input",
      (given ?? {}) as object,
    );
    const id = optionalText(options?.id, "The instance id");
    const at = optionalText(options?.at, "The element to start at");
    return this.#dispatcher.act((raw) => this.#run(raw.start(process, writeVariables(variables), id, at)));
  }

  /** Sends a message. It wakes the oldest catch that matches, or else starts a process, or with a key is kept. */
  publish(name: string, options?: PublishOptions): Delivery;
  publish<Value>(
    message: Message<Value> | Request<Value, unknown>,
    options: PublishOptions & Carrying<NoInfer<Value>>,
  ): Delivery;
  publish(named: string | Declaration, options: PublishOptions = {}): Delivery {
    const { correlationKey, variables: given } = checkOptions(options, ["correlationKey", "variables"]);
    const name = nameOf(named);
    const variables = this.#dispatcher.contracts.checkNow({ kind: "message", name }, "input", given ?? {});
    const key = optionalKey(correlationKey);
    return this.#dispatcher.act((raw) => {
      const json = raw.publish(checkUnicode(name, "The message name"), key, writeVariables(variables));
      const { disposition, run } = JSON.parse(json) as DeliveryView;
      return run === undefined ? { disposition } : { disposition, run: this.#run(run) };
    });
  }

  /** Sends a signal to every catch that waits for it, and counts those and the processes that it starts. */
  broadcast(name?: string, options: { variables?: object | undefined } = {}): number {
    const { variables } = checkOptions(options, ["variables"]);
    return this.#dispatcher.act((raw) =>
      raw.broadcast(optionalText(name, "The signal name"), writeVariables(variables)),
    );
  }

  /** Moves the clock on by an ISO 8601 duration or by milliseconds, stopping at each due time on the way. */
  advance(duration: string | number): void {
    this.#travel((raw) => raw.aimAfter(toJson(duration, "The duration")));
  }

  /** Moves the clock on to a time, stopping at each due time on the way. */
  advanceTo(time: Time): void {
    this.#travel((raw) => raw.aimAt(toJson(time, "The time")));
  }

  /** All that decides the future, as JSON text: the clock, the instances and the waiting messages, but no traces. */
  save(): string {
    return cross(() => this.#dispatcher.raw.save());
  }

  #travel(aim: (raw: RawSimulation) => void): void {
    if (this.#dispatcher.isInHandler) {
      throw errorOf({ code: "reentered", message: "A handler may not move the clock: its task takes no time." });
    }
    cross(() => aim(this.#dispatcher.raw));
    while (this.#dispatcher.act((raw) => raw.advanceOnce()));
  }

  #run(number: number): Run {
    return this.#runs.get(number) ?? this.#runs.add(number, new Run(this.#dispatcher, number));
  }

  /** An instance moves into its run, if one was given out, and so lives only as long as somebody holds that. */
  #forgetSurplus(): void {
    const { raw } = this.#dispatcher;
    for (let next = raw.takeSurplus(this.#keepEnded); next !== undefined; next = raw.takeSurplus(this.#keepEnded)) {
      const run = this.#runs.take(next);
      const record = raw.forget(next, run !== undefined);
      if (run) Run.keepRecord(run, record ?? "");
    }
  }
}

type Options = SimulationOptions & { [SAVED]?: string };

function tracingOf(option: RestoreOptions["trace"] = true): RawTracing {
  if (option === "port") return RawTracing.Port;
  if (typeof option !== "boolean") throw invalidArgument("The option trace", 'a boolean or "port"', option);
  return option ? RawTracing.Steps : RawTracing.Off;
}

function modeOf(option: SimulationOptions["sketch"] = false): RawMode {
  if (option === "all") return RawMode.SketchAll;
  if (typeof option !== "boolean") throw invalidArgument("The option sketch", 'a boolean or "all"', option);
  return option ? RawMode.Sketch : RawMode.Strict;
}
