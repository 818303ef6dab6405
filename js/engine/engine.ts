// The methods of an engine. Each checks its arguments, and hands them to the core as one input.

import type {
  ActivationReceipt,
  Contract,
  ControlReceipt,
  Definition,
  EngineInput,
  Envelope,
  InstanceExplanation,
  InstanceStatus,
  InstanceSummary,
  Json,
} from "../../pkg/types.js";
import { checkBound, checkOptions, optionalId, optionalText, writeVariables } from "../arguments.js";
import type { InputAnd } from "../author/context.js";
import type { Callable, Carrying, Declaration, Message, Request } from "../author/declarations.js";
import { then } from "../awaitable.js";
import { checkObject, checkUnicode } from "../boundary.js";
import { type Contracts, contractOf, nameOf } from "../contracts.js";
import { timePlus } from "../durations.js";
import { errorOf, invalidArgument } from "../errors.js";
import type { Time } from "../evaluate.js";
import type { Signal } from "../handlers.js";
import type { Outgoing } from "../json.js";
import { loadPart } from "../parts.js";
import { writeValue } from "../results.js";
import {
  checkId,
  idOf,
  type Names,
  optionalNames,
  PAGING,
  placeOf,
  publicationOf,
  standsForItself,
  TASK_FILTERS,
  taskFieldsOf,
} from "./arguments.js";
import { commandOf, migrationOf, movementOf } from "./commands.js";
import { Core } from "./core.js";
import { type EngineOptions, prepare } from "./options.js";
import type { Page, PageOptions } from "./pages.js";
import type {
  ControlOptions,
  DeadLetter,
  EngineIncident,
  EnginePublishOptions,
  EngineTask,
  EngineTraceEvent,
  Identified,
  InstanceFilter,
  InstanceId,
  InstanceResult,
  MigrateOptions,
  MoveOptions,
  Receipt,
  Started,
  TaskFilter,
} from "./types.js";

type StartOptions = Pick<EnginePublishOptions, "transaction"> & { id?: string | undefined };

/** Runs processes durably. Whatever a method changes is stored by the time that it resolves. */
export class Engine {
  readonly #core: Core;
  readonly #contracts: Contracts;

  private constructor(core: Core, contracts: Contracts) {
    if (!(core instanceof Core)) {
      throw errorOf({ code: "invalid-argument", message: "An engine is made with await Engine.open(options)." });
    }
    this.#core = core;
    this.#contracts = contracts;
  }

  /** Stores the models, and carries on with whatever the store holds. */
  static async open(options: EngineOptions): Promise<Engine> {
    if (options === undefined) throw invalidArgument("The options", "an object with a store", options);
    await loadPart("engine");
    const [raw, settings] = prepare(options);
    const core = new Core(raw, settings);
    await core.open();
    return new Engine(core, settings.contracts);
  }

  /** With an `id`, a repeat is a duplicate that changes nothing, and another process or other variables are refused. */
  start(processId: string, variables?: object, options?: StartOptions): Promise<Started>;
  start<Input, Result>(
    process: Callable<Input, Result>,
    ...rest: InputAnd<NoInfer<Input>, StartOptions>
  ): Promise<Started<Result>>;
  async start(named: string | Declaration, variables?: unknown, options?: StartOptions): Promise<Started> {
    const { id: given, transaction } = checkOptions(options, ["id", "transaction"]);
    const id = optionalText(given, "The instance id");
    const name = checkUnicode(nameOf(named), "The process id");
    const input = this.#contracts.check(contractOf(named, "process"), "input", (variables ?? {}) as object);
    const receipt = await then(input, (checked) =>
      this.#core.sendIn(transaction, { start: [name, id] }, writeVariables(checked)),
    );
    return { id: receipt.instanceId as string, disposition: receipt.disposition as Started["disposition"] };
  }

  /** Sends a message. It wakes the oldest catch that matches, or else starts a process, or with a key is kept. */
  publish(name: string, options?: EnginePublishOptions): Promise<Receipt>;
  publish<Value>(
    message: Message<Value> | Request<Value, unknown>,
    options: EnginePublishOptions & Carrying<NoInfer<Value>>,
  ): Promise<Receipt>;
  async publish(named: string | Declaration, options?: EnginePublishOptions): Promise<Receipt> {
    const given = checkOptions(options, ["correlationKey", "instanceId", "attempt", "id", "variables", "transaction"]);
    const message = publicationOf(nameOf(named), given);
    const value = this.#contracts.check(contractOf(named, "message"), "input", given.variables ?? {});
    return then(value, (checked) =>
      this.#core.sendIn(given.transaction, { publish: message }, writeVariables(checked)),
    );
  }

  /** Sends a signal to every instance that waits for it, and starts every process that listens for it. */
  async broadcast(name?: string, options?: Pick<EnginePublishOptions, "id" | "variables">): Promise<Receipt> {
    const { id, variables } = checkOptions(options, ["id", "variables"]);
    const signal = optionalText(name, "The signal name");
    return this.#core.send({ broadcast: [signal, optionalId(id, "The signal id")] }, writeVariables(variables));
  }

  /**
   * Completes an open task, or with `outcomes` answers a decision. A repeat is a duplicate that changes nothing.
   * For an operation of a process written as code, it takes any value and checks it.
   */
  async complete(task: Identified, variables?: unknown, options?: { outcomes?: Names | undefined }): Promise<Receipt> {
    const outcomes = optionalNames(checkOptions(options, ["outcomes"]).outcomes, "The outcomes");
    const id = idOf(task, "The task");
    const input: Outgoing<EngineInput> = { finish: [id, { completed: { outcomes } }] };
    let operation: Contract | null | undefined = (task as Partial<EngineTask>).operation;
    // It takes a read, so only where the answer matters.
    if (!operation && (this.#contracts.checksOutputs || !standsForItself(variables))) {
      operation = await this.#core.ask<Contract | null>({ query: { operation: id } });
    }
    if (!operation) return this.#core.send(input, writeVariables(variables as object));
    return then(this.#contracts.check(operation, "output", variables), (value) =>
      this.#core.send(input, writeValue(value)),
    );
  }

  /** Closes a request that has left through the interaction adapter. A repeat is a duplicate that changes nothing. */
  async reply(request: Pick<Envelope, "requestId" | "name">, value?: unknown): Promise<Receipt> {
    const { requestId, name = "" } = checkObject(request, "The request") as typeof request;
    const input: Outgoing<EngineInput> = {
      finish: [checkUnicode(requestId, "The requestId"), { completed: { outcomes: undefined } }],
    };
    return then(this.#contracts.check({ kind: "request", name }, "output", value), (checked) =>
      this.#core.send(input, writeValue(checked)),
    );
  }

  /** Fails an open task with a business error. One that nothing catches is an incident on the task. */
  async throwError(
    task: Identified,
    code: string,
    options?: { message?: string | undefined; variables?: object | undefined },
  ): Promise<Receipt> {
    const { message, variables } = checkOptions(options, ["message", "variables"]);
    const threw = { code: checkUnicode(code, "The error code"), message: optionalText(message, "The message") };
    return this.#core.send({ finish: [idOf(task, "The task"), { threw }] }, writeVariables(variables));
  }

  /** Sets variables in the root scope, or where the task or incident `at` would. */
  async setVariables(instanceId: string, variables: object, options?: { at?: Identified | undefined }): Promise<void> {
    return this.#core.ask({ setVariables: placeOf(instanceId, options) }, writeVariables(variables));
  }

  /** Starts activities of an ad-hoc subprocess that is running. */
  async activate(instanceId: string, elementIds: Names): Promise<void> {
    return this.#core.ask({ activate: [checkId(instanceId), optionalNames(elementIds, "The element ids") ?? []] });
  }

  /** Tries the work of an incident again, with all its attempts, after setting `variables` where that work would. */
  async resolve(incident: Identified, variables?: object, options?: { outcomes?: Names | undefined }): Promise<void> {
    const outcomes = optionalNames(checkOptions(options, ["outcomes"]).outcomes, "The outcomes") ?? [];
    return this.#core.ask({ resolve: [idOf(incident, "The incident"), outcomes] }, writeVariables(variables));
  }

  /** Stops dispatching its tasks, firing its timers and sending its messages. Results are still taken. */
  async pause(instanceId: string, options?: ControlOptions): Promise<ControlReceipt> {
    return this.#core.ask({ control: commandOf("pause", instanceId, options) });
  }

  async continue(instanceId: string, options?: ControlOptions): Promise<ControlReceipt> {
    return this.#core.ask({ control: commandOf("continue", instanceId, options) });
  }

  /** Begins a new attempt from the original input. All that is addressed to the old one turns stale. */
  async restart(instanceId: string, options?: ControlOptions): Promise<ControlReceipt> {
    return this.#core.ask({ control: commandOf("restart", instanceId, options) });
  }

  /** Stops its work, waits for running handlers to return, and then runs its cancellation handler if it has one. */
  async cancel(instanceId: string, options?: ControlOptions): Promise<ControlReceipt> {
    return this.#core.ask({ control: commandOf("cancel", instanceId, options) });
  }

  /** Ends it at once. */
  async terminate(instanceId: string, options?: ControlOptions): Promise<ControlReceipt> {
    return this.#core.ask({ control: commandOf("terminate", instanceId, options) });
  }

  /**
   * Moves an instance to the models that this engine was opened with, if all that is live in it maps.
   * Otherwise it is refused with every reason, and nothing changes.
   */
  async migrate(instanceId: string, options?: MigrateOptions): Promise<ControlReceipt> {
    return this.#core.ask({ control: migrationOf(instanceId, options) });
  }

  /** A repair: cancels what stands at one element, and starts at another in the same scope. */
  async move(instanceId: string, options: MoveOptions): Promise<ControlReceipt> {
    return this.#core.ask({ control: movementOf(instanceId, options) });
  }

  /** Waits until the instance has ended, in this engine or another. An incident does not end it. */
  async result<Result = Json>(
    instanceId: InstanceId<Result>,
    options?: { signal?: Signal | undefined },
  ): Promise<InstanceResult<Result>> {
    const { signal } = checkOptions(options, ["signal"]);
    if (signal !== undefined && !(signal instanceof AbortSignal))
      throw invalidArgument("The signal", "an AbortSignal", signal);
    const ending = (await this.#core.ending(checkId(instanceId), signal)) as InstanceResult<Result>;
    if (ending.status !== "completed" || !this.#contracts.checksResults) return ending;
    const { processId: name } = await this.status(instanceId);
    const result = await this.#contracts.check({ kind: "process", name }, "output", ending.result);
    return result === undefined ? ending : { ...ending, result };
  }

  async status(instanceId: string): Promise<InstanceStatus> {
    return this.#core.ask({ query: { status: checkId(instanceId) } });
  }

  /** Those of the root scope, or all that the task or incident `at` can see. */
  async variables(instanceId: string, options?: { at?: Identified | undefined }): Promise<Record<string, Json>> {
    return this.#core.ask({ query: { variables: placeOf(instanceId, options) } });
  }

  /** What it runs on, what that needs, and what it waits for now. As a string it is its `text`. */
  async explain(instanceId: string): Promise<InstanceExplanation> {
    const explanation = await this.#core.ask<InstanceExplanation>({ query: { explain: checkId(instanceId) } });
    return Object.defineProperty(explanation, "toString", { value: () => explanation.text });
  }

  /** The stored definitions that it runs on: its own, and those of every process that it can call. */
  async definitions(instanceId: string): Promise<Definition[]> {
    return this.#core.ask({ query: { definitions: checkId(instanceId) } });
  }

  /** What has happened, with no payloads. */
  async trace(instanceId: string, options?: PageOptions): Promise<Page<EngineTraceEvent>> {
    return this.#core.page(checkOptions(options, PAGING), (paging) => ({ trace: [checkId(instanceId), paging] }));
  }

  /** The receipt of each activation: which inputs it took, and what became of each. */
  async history(instanceId: string, options?: PageOptions): Promise<Page<ActivationReceipt>> {
    return this.#core.page(checkOptions(options, PAGING), (paging) => ({ history: [checkId(instanceId), paging] }));
  }

  /** The open tasks that are for people or served elsewhere. With an `instanceId`, those with handlers too. */
  async tasks(filter?: TaskFilter): Promise<Page<EngineTask>> {
    const given = checkOptions(filter, ["instanceId", ...TASK_FILTERS, ...PAGING]);
    const instanceId = optionalText(given.instanceId, "The instance id");
    const fields = taskFieldsOf(given);
    return this.#core.page(given, (paging) => ({ tasks: [{ instanceId, fields }, paging] }), "work");
  }

  async incidents(filter?: PageOptions & { instanceId?: string | undefined }): Promise<Page<EngineIncident>> {
    const given = checkOptions(filter, ["instanceId", ...PAGING]);
    const instanceId = optionalText(given.instanceId, "The instance id");
    return this.#core.page(given, (paging) => ({ incidents: [instanceId, paging] }), "work");
  }

  async instances(filter?: InstanceFilter): Promise<Page<InstanceSummary>> {
    const { processId, status, ...page } = checkOptions(filter, ["processId", "status", ...PAGING]);
    const wanted = { processId: optionalText(processId, "The process id"), status: optionalText(status, "The status") };
    return this.#core.page(page, (paging) => ({ instances: [wanted, paging] }));
  }

  /** The inputs that nothing took. Each is kept until it is sent again or discarded. */
  async deadLetters(options?: PageOptions): Promise<Page<DeadLetter>> {
    return this.#core.page(checkOptions(options, PAGING), (paging) => ({ deadLetters: paging }), "post");
  }

  /** Sends a dead letter again. It stays one unless it is delivered or buffered. */
  async resend(deadLetter: Identified): Promise<Receipt> {
    return this.#core.send({ resend: idOf(deadLetter, "The dead letter") });
  }

  async discard(deadLetter: Identified): Promise<void> {
    return this.#core.ask({ discard: idOf(deadLetter, "The dead letter") });
  }

  /** Removes an instance that has ended, or all that ended before a time, with their history. Counts them. */
  async purge(target: string | { endedBefore: Time }): Promise<number> {
    if (typeof target === "string") return this.#core.ask({ purge: checkId(target) });
    const { endedBefore } = checkOptions(target, ["endedBefore"]);
    if (endedBefore === undefined || endedBefore === null) {
      throw invalidArgument("What is purged", "an instance id or { endedBefore }", target);
    }
    return this.#core.purgeBefore(timePlus(endedBefore, 0));
  }

  /** Resolves once this engine has nothing to do: no handler is running, and nothing that it serves is due. */
  async idle(): Promise<void> {
    return this.#core.idle();
  }

  /**
   * Takes no more work, waits up to `graceMs` (5,000) for running handlers, and stores their results.
   * Any that are left are aborted, and their tasks are free for another attempt at once.
   */
  async close(options?: { graceMs?: number | undefined }): Promise<void> {
    return this.#core.close(checkBound(checkOptions(options, ["graceMs"]).graceMs ?? 5000, "The graceMs"));
  }
}
