// One attempt at a task or an envelope, from its dispatch until what came of it is stored.
//
//   running ─┬─ returned ──┬─ reported
//            ├─ timed out ─┤
//            └─ stopped ───┘   (aborted, and given one lease in which to return)

import type { Ending, Envelope } from "../../pkg/types.js";
import { writeVariables } from "../arguments.js";
import { messageOf } from "../errors.js";
import { BpmnError, type Job } from "../handlers.js";
import { writeResult } from "../results.js";
import { lastFailure, type Runner } from "../runners.js";
import { Abort } from "./job.js";
import type { Dispatch } from "./outcome.js";

const LONGEST_REASON = 2000;

/** An ending as JSON, and the variables that go with it. */
export type Report = [ending: string, variables?: string | undefined];

export class Attempt {
  readonly dispatch: Dispatch;
  readonly runner: Runner;
  readonly abort = new Abort();
  /** The real time at which it began. */
  readonly beganAt: number;
  /** When its handler is no longer waited for. */
  deadline: number;
  /** When its lease should next be renewed. */
  renewAt: number;
  isRunning = true;
  /** The id of its task. An envelope has none. */
  taskId: string | undefined;
  /** The class of the error that its handler threw. */
  errorType: string | undefined;

  constructor(dispatch: Dispatch, runner: Runner, now: number, renewAt: number, beganAt: number) {
    this.dispatch = dispatch;
    this.runner = runner;
    this.deadline = now + runner.timeoutMs;
    this.renewAt = renewAt;
    this.beganAt = beganAt;
  }

  /** Calls the handler, and never rejects. */
  async run(subject: Job | Envelope, now: () => number): Promise<Report> {
    const { attempts } = this.runner;
    if (this.dispatch.attempt > attempts) {
      return incident(lastFailure(attempts, "It never returned. Its process may have died, or lost the store."));
    }
    let result: unknown;
    try {
      result = await this.runner.run(subject as Job);
    } catch (thrown) {
      if (thrown instanceof Error) this.errorType = thrown.constructor?.name;
      if (!(thrown instanceof BpmnError) || this.taskId === undefined) return this.failure(messageOf(thrown), now());
      result = thrown;
    }
    try {
      return reportOf(this.taskId === undefined ? undefined : result);
    } catch (error) {
      return incident(messageOf(error));
    }
  }

  /** Another attempt after the backoff, or an incident if this was the last. */
  failure(reason: string, now: number, backoffMs?: number): Report {
    const { attempt } = this.dispatch;
    if (attempt >= this.runner.attempts) return incident(lastFailure(attempt, reason));
    try {
      return failed(reason, now + (backoffMs ?? this.runner.backoffMs(attempt)));
    } catch (error) {
      return incident(`${reason} ${messageOf(error)}`);
    }
  }

  /** The input that reports an ending. */
  inputFor(ending: string): string {
    const { key, fence } = this.dispatch;
    if (this.taskId === undefined) return `{"published":[${JSON.stringify({ key, fence })},${ending}]}`;
    return `{"report":[${JSON.stringify(this.taskId)},${JSON.stringify(fence)},${ending}]}`;
  }
}

/** A result that cannot be used is an incident at once, since doing the task again would only repeat its effects. */
export function incident(reason: string): Report {
  return failed(reason, null);
}

function failed(reason: string, retryAt: number | null): Report {
  const ending: Ending = { failed: { reason: wellFormed(reason.slice(0, LONGEST_REASON)), retryAt } };
  return [JSON.stringify(ending)];
}

function reportOf(result: unknown): Report {
  if (result instanceof BpmnError) {
    const ending: Ending = { threw: { code: result.code, message: wellFormed(result.message) || null } };
    return [JSON.stringify(ending), writeVariables(result.variables)];
  }
  const [variables, outcomes = "null"] = writeResult(result);
  return [`{"completed":{"outcomes":${outcomes}}}`, variables];
}

function wellFormed(text: string): string {
  return text.replace(/\p{Surrogate}/gu, "\ufffd");
}
