// Runs handlers, keeps their leases, and sees to it that what came of each is stored.

import type { Envelope, JobData } from "../../pkg/types.js";
import type { TokenwayError } from "../errors.js";
import { realNow } from "../real-time.js";
import type { Runner } from "../runners.js";
import { Attempt, incident, type Report } from "./attempt.js";
import { DurableJob } from "./job.js";
import type { Settings } from "./options.js";
import type { Dispatch } from "./outcome.js";
import type { Queue } from "./queues.js";
import type { Request, Turns } from "./turns.js";

/** How long a request that the store has failed waits before it is made again. */
const RETRY_MS = 1000;
/** Making the same request again would only get the same refusal. */
const LASTING: readonly TokenwayError["code"][] = ["invalid-argument", "limit-exceeded", "trapped"];

export class Attempts {
  readonly #settings: Settings;
  readonly #turns: Turns;
  readonly #onChange: () => void;
  /** All that are running or have yet to be reported, each with its queue. */
  readonly #all = new Map<Attempt, Queue>();
  /** The latest for each key. */
  readonly #byKey = new Map<string, Attempt>();
  /** By the name of an operation, and its policy. */
  readonly #operations = new Map<string, Runner>();
  /** What the store has failed to take. */
  #owed: Request[] = [];
  #retryAt = Infinity;
  /** No attempt needs tending before this. */
  #tendAt = Infinity;
  #isClosed = false;

  constructor(settings: Settings, turns: Turns, onChange: () => void) {
    this.#settings = settings;
    this.#turns = turns;
    this.#onChange = onChange;
  }

  get running(): Attempt[] {
    return [...this.#all.keys()].filter((attempt) => attempt.isRunning);
  }

  get hasUnstored(): boolean {
    return this.#all.size > 0;
  }

  /** When `tend` next has something to do. */
  nextDue(): number {
    return Math.min(this.#tendAt, this.#retryAt);
  }

  /** Once the engine has closed, the lease is left to lapse. */
  start(dispatch: Dispatch, queue: Queue): void {
    if (this.#isClosed) return;
    const task = queue.runner === this.#settings.adapter ? undefined : (JSON.parse(dispatch.subject) as JobData);
    const attempt = new Attempt(
      dispatch,
      this.#runnerFor(queue.runner as Runner, task),
      this.#now(),
      this.#renewalOf(dispatch.due),
      realNow(),
    );
    this.stop(dispatch.key, "Its lease was lost, and another attempt has begun.");
    this.#all.set(attempt, queue);
    this.#byKey.set(dispatch.key, attempt);
    this.#tendAt = Math.min(this.#tendAt, attempt.renewAt, attempt.deadline);
    queue.free--;
    const subject = task ? this.#jobOf(task, attempt) : envelopeOf(attempt);
    const run = () => attempt.run(subject, this.#now);
    (this.#settings.telemetry?.beginAttempt(attempt, subject, run) ?? run()).then((it) => this.#end(attempt, it));
  }

  /** Aborts the attempt at the record `key`, if one is running. */
  stop(key: string, why = "The task has been cancelled."): void {
    const attempt = this.#byKey.get(key);
    if (!attempt?.isRunning || attempt.abort.reason) return;
    attempt.renewAt = Infinity;
    attempt.deadline = Math.min(attempt.deadline, this.#now() + this.#settings.leaseMs);
    this.#tendAt = Math.min(this.#tendAt, attempt.deadline);
    attempt.abort.abort("AbortError", why);
  }

  /** Ends the attempts whose time is up, and makes again what the store has failed. Says whether there were any. */
  tend(now: number): boolean {
    const overdue = now < this.#tendAt ? [] : this.running.filter((attempt) => attempt.deadline <= now);
    for (const attempt of overdue) {
      const reason = `It did not return within ${attempt.runner.timeoutMs} ms.`;
      attempt.abort.abort("TimeoutError", reason);
      this.#end(attempt, attempt.failure(attempt.abort.reason?.message ?? reason, now));
    }
    return (now >= this.#retryAt && this.retry()) || overdue.length > 0;
  }

  retry(): boolean {
    const owed = this.#owed.splice(0);
    this.#retryAt = Infinity;
    for (const request of owed) this.#turns.submit(request);
    return owed.length > 0;
  }

  /** Renews the leases that would otherwise be due for it by `time`, so that they last until a lease after that. */
  async renew(time: number): Promise<void> {
    if (time < this.#tendAt) return;
    const due = time + this.#settings.leaseMs;
    const renewals = [...this.#all.keys()]
      .filter((attempt) => attempt.renewAt <= time)
      .map(async (attempt) => {
        const { key, fence } = attempt.dispatch;
        const goesOn = await this.#turns.ask<boolean>({ renew: [{ key, fence }, due] });
        attempt.renewAt = goesOn && !attempt.abort.reason ? this.#renewalOf(due) : Infinity;
        if (!goesOn && this.#byKey.get(key) === attempt)
          this.stop(key, "The task has been cancelled, or its lease was lost.");
      });
    await Promise.all(renewals);
    this.#tendAt = Infinity;
    for (const { renewAt, deadline, isRunning } of this.#all.keys()) {
      this.#tendAt = Math.min(this.#tendAt, renewAt, isRunning ? deadline : Infinity);
    }
  }

  /** Gives an input until it is stored. If it is refused for good, the one that `instead` makes takes its place. */
  insist(input: string, variables: string | undefined, stored: () => void, instead?: (reason: string) => string): void {
    const request: Request = {
      input,
      variables,
      kind: "change",
      resolve: stored,
      reject: (error) => {
        if (instead && LASTING.includes(error.code)) return this.insist(instead(error.message), undefined, stored);
        // A large one may be all that a full disk has no room for.
        this.#owed.push({ ...request, kind: (variables?.length ?? 0) > 4096 ? "alone" : "change" });
        this.#retryAt = Math.min(this.#retryAt, this.#now() + RETRY_MS);
        this.#settings.report(error);
        this.#onChange();
      },
    };
    this.#turns.submit(request);
  }

  /** Aborts what is still running, and gives its leases back so that another engine can go on at once. */
  abandon(): void {
    for (const attempt of this.running) {
      attempt.abort.abort("AbortError", "The engine is closing.");
      this.#end(attempt, attempt.failure("Its engine was closed while it ran.", this.#now(), 0));
    }
    this.#isClosed = true;
  }

  readonly #now = () => this.#settings.clock.now();

  /** A third of the way through a lease, of which a slow store may have used much before its handler starts. */
  #renewalOf(due: number): number {
    return due - Math.floor((2 * this.#settings.leaseMs) / 3);
  }

  #runnerFor(runner: Runner, task: JobData | undefined): Runner {
    const added = task?.[8];
    if (!added) return runner;
    const { operation, retry } = added;
    const key = `${operation.name} ${operation.revision} ${retry?.attempts} ${retry?.backoffMs} ${retry?.timeoutMs}`;
    const known = this.#operations.get(key) ?? this.#settings.contracts.runnerFor(runner, operation, retry);
    this.#operations.set(key, known);
    return known;
  }

  #jobOf(task: JobData, attempt: Attempt): DurableJob {
    const job = new DurableJob(task, attempt.dispatch, attempt.abort);
    attempt.taskId = job.idempotencyKey;
    return job;
  }

  #end(attempt: Attempt, report: Report): void {
    if (!attempt.isRunning) return;
    attempt.isRunning = false;
    attempt.dispatch.held?.release();
    this.#settings.telemetry?.endAttempt(attempt, report);
    (this.#all.get(attempt) as Queue).free++;
    this.#report(attempt, report);
    this.#onChange();
  }

  #report(attempt: Attempt, [ending, variables]: Report): void {
    const forget = () => {
      this.#all.delete(attempt);
      if (this.#byKey.get(attempt.dispatch.key) === attempt) this.#byKey.delete(attempt.dispatch.key);
    };
    this.insist(attempt.inputFor(ending), variables, forget, (reason) => attempt.inputFor(incident(reason)[0]));
  }
}

function envelopeOf({ dispatch, abort }: Attempt): Envelope {
  return Object.defineProperty(JSON.parse(dispatch.subject) as Envelope, "signal", { get: () => abort.signal });
}
