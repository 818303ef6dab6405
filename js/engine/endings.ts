// Callers who wait for instances to end.

import type { InstanceResult } from "../../pkg/types.js";
import { errorOf, type TokenwayError } from "../errors.js";
import type { Turns } from "./turns.js";

/** The instances that one poll looks at. Those that end in this engine are heard of at once. */
const POLLED_AT_ONCE = 200;

interface Waiter {
  resolve(result: InstanceResult): void;
  reject(error: unknown): void;
  /** Stops listening to its signal. */
  leave(): void;
}

export class Endings {
  readonly #turns: Turns;
  /** By instance, the one that was polled longest ago first. */
  readonly #waiters = new Map<string, Set<Waiter>>();
  readonly #checks = new Set<Promise<void>>();

  constructor(turns: Turns) {
    this.#turns = turns;
  }

  wait(id: string, signal: AbortSignal | undefined): Promise<InstanceResult> {
    signal?.throwIfAborted();
    const waiters = this.#waiters.get(id) ?? new Set();
    this.#waiters.set(id, waiters);
    return new Promise((resolve, reject) => {
      const giveUp = () => {
        waiters.delete(waiter);
        if (waiters.size === 0) this.#waiters.delete(id);
        reject(signal?.reason);
      };
      const waiter = { resolve, reject, leave: () => signal?.removeEventListener("abort", giveUp) };
      waiters.add(waiter);
      signal?.addEventListener("abort", giveUp);
      this.check(id);
    });
  }

  /** Answers those who wait for an instance, if it has ended. A failure of the store is no answer. */
  check(id: string): void {
    if (!this.#waiters.has(id)) return;
    const check: Promise<void> = this.#turns
      .ask<InstanceResult | null>({ query: { result: id } })
      .then(
        (result) => result && this.#answer(id, (waiter) => waiter.resolve(result)),
        (error: TokenwayError) => error.code !== "store-failed" && this.#answer(id, (waiter) => waiter.reject(error)),
      )
      .then(() => void this.#checks.delete(check));
    this.#checks.add(check);
  }

  /** Finds the endings that other engines have committed. */
  poll(): void {
    let left = Math.min(POLLED_AT_ONCE, this.#waiters.size);
    for (const [id, waiters] of this.#waiters) {
      if (left-- === 0) break;
      this.#waiters.delete(id);
      this.#waiters.set(id, waiters);
      this.check(id);
    }
  }

  async close(): Promise<void> {
    await Promise.all(this.#checks);
    for (const id of this.#waiters.keys()) {
      const message = `The engine was closed before the instance ${JSON.stringify(id)} had ended. It is stored.`;
      this.#answer(id, (waiter) => waiter.reject(errorOf({ code: "closed", message })));
    }
  }

  #answer(id: string, tell: (waiter: Waiter) => void): void {
    for (const waiter of this.#waiters.get(id) ?? []) {
      waiter.leave();
      tell(waiter);
    }
    this.#waiters.delete(id);
  }
}
