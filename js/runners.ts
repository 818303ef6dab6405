// Checks the settings of handlers, and fills in those that are left out.

import type { Retry } from "../pkg/types.js";
import { checkOptions } from "./arguments.js";
import type { Declaration } from "./author/declarations.js";
import { checkObject } from "./boundary.js";
import { checkSpan } from "./durations.js";
import { describe, errorOf, invalidArgument } from "./errors.js";
import type { Handler, HandlerFunction, Handlers } from "./handlers.js";

const DEFAULT_RETRY: Retry = { attempts: 3, backoffMs: 1000 };
const SETTINGS = ["run", "retry", "timeout", "concurrency", "declaration", "earlier"];
const LONGEST_BACKOFF_MS = 60 * 60 * 1000;

/** A handler, with a value for each of its settings. */
export interface Runner {
  run: HandlerFunction;
  attempts: number;
  /** The milliseconds to wait after an attempt has failed. */
  backoffMs(attempt: number): number;
  timeoutMs: number;
  concurrency: number;
  /** What `handle` made it for. */
  declaration?: Declaration | undefined;
  /** What does the tasks of that declaration's other revisions. */
  earlier?: Readonly<Record<number, HandlerFunction>> | undefined;
  /** The runner with a process's policy in the place of each setting that its handler leaves out. */
  under(retry: Retry): Runner;
}

export function runnersOf(handlers: Handlers = {}): Map<string, Runner> {
  if (handlers instanceof Map) throw invalidArgument("The handlers", "a plain object", handlers);
  const entries = Object.entries(checkObject(handlers, "The handlers"));
  return new Map(entries.map(([type, handler]) => [type, runnerOf(`The handler of ${JSON.stringify(type)}`, handler)]));
}

export function runnerOf(name: string, handler: Handler, policy: Retry = DEFAULT_RETRY): Runner {
  const settings = typeof handler === "function" ? { run: handler } : handler;
  if (typeof settings?.run !== "function") throw invalidArgument(name, "a function or { run }", handler);
  // An instance of a class may have fields of its own.
  if (settings.constructor === Object) checkOptions<object>(settings, SETTINGS as never[], name);
  const retry = checkOptions(settings.retry, ["attempts", "backoff"], `${name}: its retry`);
  const { attempts = policy.attempts, backoff = policy.backoffMs } = retry;
  const { timeout = policy.timeoutMs, concurrency = 100 } = settings;
  const { declaration, earlier } = settings as Partial<Runner>;
  const wait = (duration: string | number) => checkSpan(duration, `${name} has a backoff that`, 0);
  return {
    run: typeof handler === "function" ? handler : handler.run.bind(handler),
    attempts: checkPositive(attempts, `${name} has attempts that`),
    backoffMs: typeof backoff === "function" ? (attempt) => wait(backoff(attempt)) : doubling(wait(backoff)),
    timeoutMs: timeout === undefined ? Infinity : checkSpan(timeout, `${name} has a timeout that`),
    concurrency: checkPositive(concurrency, `${name} has a concurrency that`),
    declaration,
    earlier,
    under: (policy) => runnerOf(name, handler, policy),
  };
}

/** Why a task has an incident, once its last attempt has failed for `reason`. */
export function lastFailure(attempts: number, reason: string): string {
  return attempts > 1 ? `After ${attempts} attempts: ${reason}` : reason;
}

function doubling(firstMs: number): (attempt: number) => number {
  return (attempt) => Math.min(firstMs * 2 ** Math.min(attempt - 1, 32), Math.max(firstMs, LONGEST_BACKOFF_MS));
}

function checkPositive(count: number, subject: string): number {
  if (count === Infinity || (Number.isInteger(count) && count >= 1)) return count;
  const found = typeof count === "number" ? count : describe(count);
  throw errorOf({ code: "invalid-argument", message: `${subject} must be 1 or more, not ${found}.` });
}
