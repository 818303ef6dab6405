// A small durable host on the bare port. It runs one instance, and keeps all that it knows in one JSON file.

import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { evaluate } from "tokenway";
import * as port from "tokenway/port";

type Variables = Record<string, port.Json>;

/** Does a task. To throw stops the host and loses nothing; an `error` is a code for the model to catch. */
export type Handler = (id: string, variables: Variables) => Promise<{ set?: Variables; error?: string } | undefined>;

// What is saved. A subprocess's scope lies inside its work, so dropping work drops everything under it.
type Scope = { state?: string; work: Work[] };
type Work = port.StartWork & { handle: number; dueAt: number; inner?: Scope };
type Instance = Scope & { variables: Variables; lastHandle: number; ending?: port.Continuation };

// What is derived from the model, and from a walk down the saved tree.
type Plan = { graph: port.Graph; bound: (port.BoundWork & { plan: Plan | undefined })[] };
type Frame = { plan: Plan; scope: Scope; caller?: Job };
type Job = { frame: Frame; work: Work; bound: Plan["bound"][number] };

// Declaring no more than we do makes `buildGraph` refuse the models that we would get wrong.
const CAPABILITIES = ["subtreeCancellation", "scopeSignalling", "iterationScopes", "scopeVariables"] as const;

function planOf(definition: port.Definition): Plan {
  const work = port.boundWorkOf(definition);
  const graph = port.buildGraph(definition, work, CAPABILITIES);
  const refused = work.filter((it) => !canRun(it)).map((it) => `the ${it.kind} work of "${it.elementId}"`);
  if (refused.length > 0) throw new Error(`This host cannot run ${refused.join(", ")}.`);
  return { graph, bound: work.map((it) => ({ ...it, plan: it.nestedProcess && planOf(it.nestedProcess) })) };
}

function canRun(work: port.BoundWork): boolean {
  if (work.kind === "timer") return work.timer?.type === "duration" && typeof work.timer.value === "string";
  if (work.kind === "message") return typeof work.message === "string" && !work.correlationKey;
  return work.kind === "subProcess" ? work.data.length === 0 : ["task", "yield", "incident"].includes(work.kind);
}

function jobsIn(frame: Frame): Job[] {
  return frame.scope.work.flatMap((work) => {
    const bound = frame.plan.bound.find(({ bindingRef }) => bindingRef === work.bindingRef);
    if (!bound) throw new Error(`The saved work "${work.bindingRef}" is not in this model.`);
    const job = { frame, work, bound };
    return [job, ...(work.inner && bound.plan ? jobsIn({ plan: bound.plan, scope: work.inner, caller: job }) : [])];
  });
}

/** Await each call before making the next. */
export class Host {
  readonly instance: Instance = { work: [], variables: {}, lastHandle: 0 };
  readonly #root: Frame;

  constructor(
    definition: port.Definition,
    private readonly options: { file: string; handler: Handler; now: () => number },
  ) {
    if (existsSync(options.file)) this.instance = JSON.parse(readFileSync(options.file, "utf8")) as Instance;
    this.#root = { plan: planOf(definition), scope: this.instance };
  }

  async start(variables: Variables): Promise<void> {
    if (this.instance.state) throw new Error("This instance has already started.");
    this.instance.variables = variables;
    this.#apply(this.#root, port.start(this.#request(this.#root)));
    await this.run();
  }

  /** Delivers a message to the catch that has waited longest, once the timers that are due have fired. */
  async receive(message: string, set: Variables = {}): Promise<void> {
    await this.run();
    const job = this.#jobs().find(({ bound }) => bound.kind === "message" && bound.message === message);
    if (!job) throw new Error(`Nothing waits for the message "${message}".`);
    this.#report(job, { set });
    await this.run();
  }

  /** Does all the work that is due. Each step is on disk before its work starts. */
  async run(): Promise<void> {
    const { file, handler, now } = this.options;
    for (;;) {
      writeFileSync(`${file}.next`, JSON.stringify(this.instance), { flush: true });
      renameSync(`${file}.next`, file);
      const job = this.#jobs().find(
        ({ work, bound }) => work.dueAt <= now() && !work.inner && bound.kind !== "message",
      );
      if (!job) return;
      if (job.bound.plan) {
        job.work.inner = { work: [] };
        const frame = { plan: job.bound.plan, scope: job.work.inner, caller: job };
        this.#apply(frame, port.start(this.#request(frame)));
      } else {
        this.#report(job, job.bound.kind === "task" ? await handler(job.work.elementId, this.#variables(job)) : {});
      }
    }
  }

  #report({ frame, work }: Job, result: { set?: Variables; error?: string; outcomes?: string[] } = {}): void {
    this.instance.variables = { ...this.instance.variables, ...result.set };
    frame.scope.work = frame.scope.work.filter((other) => other !== work);
    const request = { ...this.#request(frame), ...work, outcomes: result.outcomes };
    const fault = { ...request, errorCode: result.error, message: `"${work.elementId}" failed: ${result.error}` };
    this.#apply(frame, result.error === undefined ? port.onWorkCompleted(request) : port.onWorkFaulted(fault));
  }

  #apply({ plan, scope, caller }: Frame, { state, commands, continuation: next }: port.Evaluation): void {
    scope.state = state;
    for (const command of commands) {
      if (command.type === "startWork") {
        const bound = plan.bound.find(({ bindingRef }) => bindingRef === command.bindingRef);
        const delay = bound?.kind === "timer" ? bound.timer?.value : "PT0S";
        const due = evaluate("now() + duration(delay)", { delay }, { now: this.options.now() });
        scope.work.push({ ...command, handle: ++this.instance.lastHandle, dueAt: Date.parse(String(due)) });
      } else if (command.type === "cancelWorkSubtree") {
        scope.work = scope.work.filter(({ handle }) => handle !== command.handle);
      } else if (caller) {
        this.#apply(caller.frame, port.onWorkSignalled({ ...this.#request(caller.frame), ...caller.work, ...command }));
        // The signal may have interrupted this scope, and then the rest of its step is void.
        if (!this.#jobs().some(({ work }) => work === caller.work)) return;
      }
    }
    if (caller && next.type === "complete") this.#report(caller, { outcomes: [next.outcome] });
    else if (caller && next.type === "fault" && next.errorCode !== undefined)
      this.#report(caller, { error: next.errorCode });
    // The process has ended, or has met a model fault, which no catcher should hide.
    else if (next.type !== "defer") Object.assign(this.instance, { work: [], ending: next });
  }

  #request({ plan, scope, caller }: Frame) {
    const host: port.HostSnapshot = {
      scopeInstanceId: String(caller?.work.handle ?? "root"),
      hasEnclosingScope: caller !== undefined,
      liveWork: scope.work,
      invocationCorrelation: caller?.work.correlation ?? {},
      variables: port.readerOf(this.#variables(caller)),
      capabilities: CAPABILITIES,
      now: this.options.now(),
    };
    return { graph: plan.graph, state: scope.state as string, host, prune: true };
  }

  /** The instance's variables, under the items of the iterations around `job`. */
  #variables(job: Job | undefined): Variables {
    return job ? { ...this.#variables(job.frame.caller), ...job.work.iterationScope } : this.instance.variables;
  }

  #jobs(): Job[] {
    return jobsIn(this.#root).sort(({ work: a }, { work: b }) => a.dueAt - b.dueAt || a.handle - b.handle);
  }
}
