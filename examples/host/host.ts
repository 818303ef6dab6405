// A small durable host on the bare port. It runs one instance, and keeps all that it knows in one JSON file.

import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { evaluate } from "tokenway";
import * as port from "tokenway/port";

type Variables = Record<string, port.Json>;
export type Handler = (elementId: string, variables: Variables) => Promise<Variables | undefined>;

/** Throw this from the handler for an error that the model may catch. Anything else stops `run`, and loses nothing. */
export class BusinessError extends Error {}

/** One running process or subprocess. A subprocess has the handle of the work that started it as its id. */
type Scope = { id: number; definitionId: string; state: string };
type Work = port.StartWork & { handle: number; scopeId: number; dueAt?: number };
type Instance = { scopes: Scope[]; work: Work[]; variables: Variables; lastHandle: number; ending?: port.Continuation };

// Declaring no more than we do makes `buildGraph` refuse the models that we would get wrong.
const CAPABILITIES = ["subtreeCancellation", "scopeSignalling", "iterationScopes", "scopeVariables"] as const;
const KINDS = ["task", "subProcess", "timer", "message", "yield", "incident"];
const ROOT = 0;

export class Host {
  readonly #graphs = new Map<string, { graph: port.Graph; work: port.BoundWork[] }>();
  readonly instance: Instance = { scopes: [], work: [], variables: {}, lastHandle: ROOT };

  constructor(
    private readonly definition: port.Definition,
    private readonly file: string,
    private readonly handler: Handler,
    private readonly now = Date.now,
  ) {
    this.#build(definition);
    if (existsSync(file)) this.instance = JSON.parse(readFileSync(file, "utf8")) as Instance;
  }

  start(variables: Variables): Promise<void> {
    this.instance.variables = variables;
    this.#startScope(ROOT, this.definition.id);
    return this.run();
  }

  /** Delivers a message to the catch that has waited longest. */
  receive(message: string, variables: Variables = {}): Promise<void> {
    const work = this.instance.work.find((it) => {
      const bound = this.#boundWork(it);
      return bound.kind === "message" && bound.message === message;
    });
    if (work === undefined) throw new Error(`Nothing waits for the message "${message}".`);
    this.#complete(work, variables);
    return this.run();
  }

  /** Does all the work that can be done now. Each step is on disk before its work starts. */
  async run(): Promise<void> {
    for (;;) {
      writeFileSync(`${this.file}.next`, JSON.stringify(this.instance), { flush: true });
      renameSync(`${this.file}.next`, this.file);
      const work = this.instance.work.find((it) => this.#isReady(it));
      if (work === undefined) return;
      const { kind, nestedProcess } = this.#boundWork(work);
      if (nestedProcess) this.#startScope(work.handle, nestedProcess.id);
      else if (kind === "task") await this.#runTask(work);
      else this.#complete(work);
    }
  }

  #build(definition: port.Definition): void {
    const work = port.boundWorkOf(definition);
    this.#graphs.set(definition.id, { graph: port.buildGraph(definition, work, CAPABILITIES), work });
    for (const bound of work) {
      const isPlain = KINDS.includes(bound.kind) && (bound.kind !== "timer" || bound.timer?.type === "duration");
      if (!isPlain) throw new Error(`This host cannot run the ${bound.kind} work of "${bound.elementId}".`);
      if (bound.nestedProcess) this.#build(bound.nestedProcess);
    }
  }

  #isReady(work: Work): boolean {
    if (work.dueAt !== undefined) return work.dueAt <= this.now();
    return this.#boundWork(work).kind !== "message" && !this.instance.scopes.some(({ id }) => id === work.handle);
  }

  async #runTask(work: Work): Promise<void> {
    const result = await this.handler(work.elementId, this.#variablesOf(work)).catch((error: unknown) => {
      if (error instanceof BusinessError) return error;
      throw error;
    });
    if (result instanceof BusinessError) this.#fail(work, `"${work.elementId}" failed.`, result.message);
    else this.#complete(work, result);
  }

  #startScope(id: number, definitionId: string): void {
    const scope = { id, definitionId, state: "" };
    this.instance.scopes.push(scope);
    this.#apply(scope, port.start({ ...this.#request(scope), state: undefined }));
  }

  #complete(work: Work, variables?: Variables, outcomes?: string[]): void {
    this.instance.variables = { ...this.instance.variables, ...variables };
    this.#remove(work.handle);
    const scope = this.#scopeOf(work);
    this.#apply(scope, port.onWorkCompleted({ ...this.#request(scope), ...work, outcomes }));
  }

  #fail(work: Work, message: string, errorCode?: string): void {
    this.#remove(work.handle);
    const scope = this.#scopeOf(work);
    this.#apply(scope, port.onWorkFaulted({ ...this.#request(scope), ...work, message, errorCode }));
  }

  #apply(scope: Scope, { state, commands, continuation }: port.Evaluation): void {
    scope.state = state;
    const invoker = this.#workOf(scope.id);
    for (const command of commands) {
      if (command.type === "startWork")
        this.#startWork({ ...command, handle: ++this.instance.lastHandle, scopeId: scope.id });
      else if (command.type === "cancelWorkSubtree") this.#remove(Number(command.handle));
      else if (invoker) {
        const parent = this.#scopeOf(invoker);
        this.#apply(parent, port.onWorkSignalled({ ...this.#request(parent), ...invoker, ...command }));
        // The signal may have interrupted this scope, and then the rest of its step is void.
        if (!this.instance.scopes.includes(scope)) return;
      }
    }
    if (continuation.type === "defer") return;
    if (invoker && continuation.type === "complete") this.#complete(invoker, {}, [continuation.outcome]);
    else if (invoker && continuation.type === "fault" && continuation.errorCode !== undefined) {
      this.#fail(invoker, continuation.message, continuation.errorCode);
    } else {
      // The process has ended, or has met a model fault, which no catcher should hide.
      Object.assign(this.instance, { scopes: [], work: [], ending: continuation });
    }
  }

  #startWork(work: Work): void {
    const bound = this.#boundWork(work);
    if (bound.kind === "timer" && bound.timer) {
      const { value } = bound.timer;
      const delay = typeof value === "string" ? value : evaluate(value.expression, this.#variablesOf(work));
      work.dueAt = Date.parse(String(evaluate("now() + duration(delay)", { delay }, { now: this.now() })));
    }
    this.instance.work.push(work);
  }

  /** Forgets some work, and everything underneath it. */
  #remove(handle: number): void {
    for (const inner of this.instance.work.filter(({ scopeId }) => scopeId === handle)) this.#remove(inner.handle);
    this.instance.scopes = this.instance.scopes.filter(({ id }) => id !== handle);
    this.instance.work = this.instance.work.filter((work) => work.handle !== handle);
  }

  #request(scope: Scope) {
    const invoker = this.#workOf(scope.id);
    const host: port.HostSnapshot = {
      scopeInstanceId: String(scope.id),
      hasEnclosingScope: invoker !== undefined,
      liveWork: this.instance.work.filter(({ scopeId }) => scopeId === scope.id),
      invocationCorrelation: invoker?.correlation ?? {},
      variables: port.readerOf(this.#variablesOf(invoker)),
      capabilities: CAPABILITIES,
      now: this.now(),
    };
    return { graph: known(this.#graphs.get(scope.definitionId)).graph, state: scope.state, host, prune: true };
  }

  /** The instance's variables, under the items of the iterations around `work`. */
  #variablesOf(work: Work | undefined): Variables {
    return work
      ? { ...this.#variablesOf(this.#workOf(work.scopeId)), ...work.iterationScope }
      : this.instance.variables;
  }

  #boundWork(work: Work): port.BoundWork {
    const bound = this.#graphs.get(this.#scopeOf(work).definitionId)?.work;
    return known(bound?.find(({ bindingRef }) => bindingRef === work.bindingRef));
  }

  #scopeOf = (work: Work) => known(this.instance.scopes.find(({ id }) => id === work.scopeId));
  #workOf = (handle: number) => this.instance.work.find((work) => work.handle === handle);
}

function known<T>(value: T | undefined): T {
  if (value === undefined) throw new Error("The saved instance does not fit this model.");
  return value;
}
