// What this engine knows of the store's queues, and how many more records of each it can take.

import type { RawEngine } from "../../pkg/tokenway.js";
import type { Server } from "../../pkg/types.js";
import { errorOf } from "../errors.js";
import type { Renewable } from "../renewable.js";
import type { Runner } from "../runners.js";
import type { Claim, StoredRecord } from "../stores/store.js";
import type { Settings } from "./options.js";

/** Timers and the like take no time, so a short lease is enough, and a crash delays them by no more. */
const OWN_LEASE_MS = 2000;
const CLAIMED_AT_ONCE = 200;
/** Task types may be computed, so there is no end to their queues. Past this many, the idle ones are forgotten. */
const KEPT_QUEUES = 1000;

export interface Queue {
  readonly name: string;
  /** Absent if the engine itself sees to its records. */
  readonly runner: Runner | undefined;
  /** How many of its records this engine takes at a time. None, if others serve it. */
  readonly slots: number;
  free: number;
  /** The earliest time at which a record may be due. Only `Queues` sets it. */
  due: number;
  /** What to tell the operator, once, if records wait in it. */
  complaint: string | undefined;
}

export class Queues {
  readonly #raw: Renewable<RawEngine>;
  readonly #settings: Settings;
  readonly #byName = new Map<string, Queue>();
  /** Those that may have a record. A large model has a queue for each of its tasks, and most are empty. */
  readonly #filled = new Set<Queue>();

  constructor(raw: Renewable<RawEngine>, settings: Settings) {
    this.#raw = raw;
    this.#settings = settings;
  }

  has(name: string): boolean {
    return this.#byName.has(name);
  }

  /** From inside a turn, the wasm cannot be asked who serves a queue, and says so itself. */
  get(name: string, server?: string): Queue {
    return this.#byName.get(name) ?? this.#add(name, server ?? this.#raw.current.serverOf(name));
  }

  /** When the first record that there is a slot for is due. */
  nextDue(): number {
    let next = Infinity;
    for (const { free, due } of this.#filled) if (free > 0 && due < next) next = due;
    return next;
  }

  /** Takes note of what this engine has just committed. A lease that it holds itself is no reason to look. */
  notePut({ queued }: StoredRecord): void {
    if (queued === undefined) return;
    const queue = this.get(queued.queue);
    if (!queued.leased || queue.runner === undefined) this.#expect(queue, queued.due);
  }

  /** Asks the store. What is committed meanwhile is noted as well, so nothing is missed. */
  async refresh(): Promise<void> {
    const { store, clock } = this.#settings;
    const before = Array.from(this.#filled, (queue) => [queue, queue.due] as const);
    for (const queue of this.#filled) queue.due = Infinity;
    this.#filled.clear();
    try {
      for (const { queue, due } of await store.queues(clock.now())) this.#expect(this.get(queue), due);
    } catch (error) {
      for (const [queue, due] of before) this.#expect(queue, due);
      throw error;
    }
    if (this.#byName.size <= KEPT_QUEUES) return;
    for (const queue of this.#byName.values()) {
      if (queue.free === queue.slots && !this.#filled.has(queue)) this.#byName.delete(queue.name);
    }
  }

  /** Takes every free slot of the queues that have something due. The caller gives them back. */
  reserve(now: number): Claim["queues"] {
    const wanted = [];
    for (const queue of this.#filled) {
      if (queue.due > now) continue;
      if (queue.complaint) this.#settings.report(errorOf({ code: "missing-handler", message: queue.complaint }));
      queue.complaint = undefined;
      const limit = Math.min(queue.free, CLAIMED_AT_ONCE);
      const leaseMs = queue.runner ? this.#settings.leaseMs : Math.min(OWN_LEASE_MS, this.#settings.leaseMs);
      if (limit > 0) wanted.push({ queue: queue.name, limit, leaseMs });
      queue.free -= Math.max(limit, 0);
    }
    return wanted;
  }

  #expect(queue: Queue, due: number): void {
    queue.due = Math.min(queue.due, due);
    this.#filled.add(queue);
  }

  #add(name: string, json: string): Queue {
    const server = JSON.parse(json) as Server;
    const { runners, adapter } = this.#settings;
    const named = typeof server === "object" && "handler" in server ? runners.get(server.handler) : undefined;
    const runner = server === "adapter" ? adapter : named;
    const complaint = typeof server === "object" && "nobody" in server ? server.nobody : undefined;
    const slots = typeof server === "object" && "engine" in server ? server.engine : (runner?.concurrency ?? 0);
    const queue = { name, runner, slots, free: slots, due: Infinity, complaint };
    this.#byName.set(name, queue);
    return queue;
  }
}
