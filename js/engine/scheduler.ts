// Finds what is due, and acts on what each turn comes to.

import type { RawEngine } from "../../pkg/tokenway.js";
import type { Lease, Swept } from "../../pkg/types.js";
import { errorOf } from "../errors.js";
import { after, realNow, soon, within } from "../real-time.js";
import type { Renewable } from "../renewable.js";
import type { QueuedRecord } from "../stores/rules.js";
import { Attempts } from "./attempts.js";
import { type Follower, followersOf } from "./clock.js";
import { Committer } from "./committer.js";
import { Endings } from "./endings.js";
import type { Settings } from "./options.js";
import type { Outcome } from "./outcome.js";
import { type Queue, Queues } from "./queues.js";
import { type Asker, type Audience, asStoreFailure, Turns } from "./turns.js";

const SWEEP_MS = 60_000;
/** How often an engine checks that passive ones follow engines which are still there. */
const REVIEW_MS = 60_000;
/** How long the store is left alone after it has failed. */
const REST_MS = 1000;
/** How often a timer or the like is claimed for a short time only. */
const SHORT_LEASES = 2;

export class Scheduler implements Audience, Follower {
  readonly turns: Turns;
  readonly endings: Endings;
  readonly #settings: Settings;
  readonly #isRealTime: boolean;
  readonly #committer: Committer;
  readonly #queues: Queues;
  readonly #attempts: Attempts;
  /** The slots that the turn under way has taken. */
  readonly #taken: Queue[] = [];
  #phase: "opening" | "open" | "closing" = "opening";
  #round: Promise<boolean> | undefined;
  /** There has been news since the last round began. */
  #isWoken = false;
  #alarm: { at: number; cancel(): void } | undefined;
  #whenChanged: (() => void)[] = [];
  #restUntil = -Infinity;
  #sweepAt = -Infinity;
  #reviewAt: number | undefined;
  #pollAt = -Infinity;
  #unwatch: (() => void) | undefined;

  constructor(raw: Renewable<RawEngine>, settings: Settings) {
    this.#settings = settings;
    this.#isRealTime = followersOf(settings.clock) === undefined;
    this.#committer = new Committer(settings.store, settings.nonce, this.#isRealTime);
    this.turns = new Turns(raw, settings.store, settings.clock, this.#committer, this, settings.telemetry);
    this.endings = new Endings(this.turns);
    this.#queues = new Queues(raw, settings);
    this.#attempts = new Attempts(settings, this.turns, () => this.#changed());
  }

  open(): void {
    this.#phase = "open";
    followersOf(this.#settings.clock)?.add(this);
    this.#unwatch = this.#settings.store.watch?.(() => this.wake([]));
    this.#setAlarm(-Infinity);
  }

  /** Takes no more work, and gives what is running `graceMs` to finish. */
  async windDown(graceMs: number): Promise<void> {
    this.#phase = "closing";
    this.#unwatch?.();
    const end = realNow() + graceMs;
    do {
      await this.#round;
      await this.turns.flush();
      if (this.#attempts.running.length > 0) await within(end - realNow(), this.#nextChange());
    } while ((this.turns.isBusy || this.#attempts.running.length > 0) && realNow() < end);
    this.#attempts.abandon();
  }

  /** Stores what is left, and refuses if it cannot. */
  async close(): Promise<void> {
    followersOf(this.#settings.clock)?.delete(this);
    this.#alarm?.cancel();
    this.#alarm = { at: -Infinity, cancel() {} };
    this.#attempts.retry();
    await this.#round;
    await this.turns.idle();
    await this.endings.close();
    await this.turns.close();
    this.#changed();
    if (this.#attempts.hasUnstored) {
      const message = "The engine has closed with results that the store did not take. Their tasks will run again.";
      throw errorOf({ code: "store-failed", message });
    }
    await this.#committer.close(this.#settings.clock.now()).catch(() => {});
  }

  /** What has waited in the store goes first. */
  takeSlot(name: string, server: string | undefined): boolean | undefined {
    if (server === undefined && !this.#queues.has(name)) return undefined;
    const queue = this.#queues.get(name, server);
    if (this.#phase !== "open" || queue.free <= 0 || queue.due <= this.#settings.clock.now()) return false;
    queue.free--;
    this.#taken.push(queue);
    return true;
  }

  hear(outcome: Outcome | undefined): void {
    for (const queue of this.#taken.splice(0)) queue.free++;
    if (outcome === undefined) return;
    if (outcome.commit) this.#settings.report(undefined);
    for (const record of outcome.commit?.put ?? []) this.#queues.notePut(record);
    for (const warning of outcome.warnings) this.#settings.report(errorOf(warning));
    this.#settings.project?.(outcome.observations);
    for (const key of outcome.withdrawn) this.#attempts.stop(key);
    for (const dispatch of outcome.dispatches) this.#attempts.start(dispatch, this.#queues.get(dispatch.queue));
    for (const id of outcome.ended) this.endings.check(id);
    if (outcome.commit) this.#wakeFellows(outcome.ended);
    this.#changed();
  }

  wake(ended: readonly string[]): void {
    for (const id of ended) this.endings.check(id);
    this.#isWoken = true;
    this.#setAlarm(-Infinity);
  }

  nextDue(): number {
    const claimAt = this.#phase === "open" ? this.#queues.nextDue() : Infinity;
    return Math.max(this.#restUntil, Math.min(claimAt, this.#attempts.nextDue()));
  }

  async holdLeases(time: number): Promise<void> {
    await this.#attempts.renew(time).catch((error) => this.#rest(error));
    await this.#queues.refresh().catch((error) => this.#rest(error));
  }

  /** Goes on until nothing is due, and no handler is running that began less than `patienceMs` ago. */
  async settle(patienceMs: number): Promise<boolean> {
    let wasBusy = false;
    for (await this.#round; this.#phase === "open"; wasBusy = true) {
      const isAtRest = !this.turns.isBusy && this.#patienceLeft(patienceMs) <= 0;
      await this.turns.idle();
      if (!(await this.#goRound()) && isAtRest && !this.turns.isBusy) break;
      const left = this.#patienceLeft(patienceMs);
      if (left > 0 && !this.turns.isBusy) await within(left, this.#nextChange());
    }
    // Not in each round, which would then never find the engine at rest.
    if (this.#phase === "open") this.endings.poll();
    await this.turns.flush();
    return wasBusy;
  }

  #wakeFellows(ended: readonly string[]): void {
    for (const fellow of followersOf(this.#settings.clock) ?? []) if (fellow !== this) fellow.wake(ended);
  }

  #patienceLeft(patienceMs: number): number {
    const latest = this.#attempts.running.reduce((latest, { beganAt }) => Math.max(latest, beganAt), -Infinity);
    return latest === -Infinity ? 0 : latest + patienceMs - realNow();
  }

  #nextChange(): Promise<void> {
    return new Promise((resolve) => this.#whenChanged.push(resolve));
  }

  #changed(): void {
    if (this.#whenChanged.length > 0) for (const resolve of this.#whenChanged.splice(0)) resolve();
    this.#setAlarm(this.nextDue());
  }

  /** A manual clock says itself when time has passed. */
  #setAlarm(at: number): void {
    if (this.#phase === "opening" || this.#round || (this.#alarm && this.#alarm.at <= at)) return;
    const wait = at - this.#settings.clock.now();
    if (wait > 0 && followersOf(this.#settings.clock)) return;
    this.#alarm?.cancel();
    const ring = () => {
      if (this.#alarm !== alarm) return;
      this.#pollEndings();
      this.#goRound();
    };
    const alarm = { at, cancel: wait > 0 ? after(Math.min(wait, this.#settings.pollMs), ring) : () => {} };
    this.#alarm = alarm;
    if (wait <= 0) soon(ring);
  }

  #goRound(): Promise<boolean> {
    this.#alarm?.cancel();
    this.#alarm = undefined;
    this.#round ??= this.#doWhatIsDue()
      .catch((error) => this.#rest(error))
      .then((hasActed) => {
        this.#round = undefined;
        const pollAt = this.#isWoken ? -Infinity : this.#settings.clock.now() + this.#settings.pollMs;
        this.#setAlarm(Math.min(this.nextDue(), pollAt));
        return hasActed;
      });
    return this.#round;
  }

  /** Leases are renewed first, or the engine could claim from itself what it is still working on. */
  async #doWhatIsDue(): Promise<boolean> {
    const { clock } = this.#settings;
    this.#isWoken = false;
    if (clock.now() < this.#restUntil) return false;
    const hasTended = this.#attempts.tend(clock.now());
    await this.#attempts.renew(clock.now());
    if (this.#phase !== "open") return hasTended;
    await this.#queues.refresh();
    // The store may have been slow to answer.
    const now = clock.now();
    await this.#attempts.renew(now);
    this.#sweepIfDue(now);
    this.#reviewIfDue(now);
    return (await this.#claim(now)) || hasTended;
  }

  async #claim(now: number): Promise<boolean> {
    const queues = this.#phase === "open" ? this.#queues.reserve(now) : [];
    if (queues.length === 0) return false;
    try {
      const claim = { now, isRealTime: this.#isRealTime, fence: this.#committer.nextId(), queues };
      const claimed = await this.#settings.store.claim(claim);
      for (const record of claimed) this.#attend(record as QueuedRecord);
      if (claimed.length === 0) return false;
    } finally {
      for (const { queue, limit } of queues) this.#queues.get(queue).free += limit;
    }
    await this.turns.flush();
    return true;
  }

  /** The record has a slot until it has been seen to, however long the store fails in between. */
  #attend({ key, version: fence, queued }: QueuedRecord): void {
    const queue = this.#queues.get(queued.queue);
    queue.free--;
    const lease = { key, fence };
    if (queue.runner === undefined && queued.attempts > SHORT_LEASES) this.#prolong(lease, queued.attempts);
    const release = () => {
      queue.free++;
      this.#changed();
    };
    const forgo = (reason: string) => JSON.stringify({ forgo: [lease, reason] });
    this.#attempts.insist(JSON.stringify({ attend: lease }), undefined, release, forgo);
  }

  /** Engines would take a record from each other for ever if it outlasted each lease. A failure costs only one more. */
  #prolong(lease: Lease, attempts: number): void {
    const { clock, leaseMs } = this.#settings;
    const input = JSON.stringify({ renew: [lease, clock.now() + (attempts - SHORT_LEASES) * leaseMs] });
    this.turns.submit({ input, variables: undefined, kind: "alone", resolve() {}, reject() {} });
  }

  #pollEndings(): void {
    if (this.#phase !== "open" || realNow() < this.#pollAt) return;
    this.#pollAt = realNow() + this.#settings.pollMs / 2;
    this.endings.poll();
  }

  #sweepIfDue(now: number): void {
    const { retentionMs } = this.#settings;
    if (retentionMs === undefined || now < this.#sweepAt) return;
    this.#sweepAt = now + Math.min(SWEEP_MS, retentionMs);
    sweep(this.turns, now - retentionMs, () => this.#phase === "open").catch((error) => this.#rest(error));
  }

  #reviewIfDue(now: number): void {
    this.#reviewAt ??= now + REVIEW_MS;
    if (now < this.#reviewAt || this.#phase !== "open") return;
    this.#reviewAt = now + REVIEW_MS;
    this.turns.ask("follow").catch((error) => this.#rest(error));
  }

  #rest(error: unknown): boolean {
    this.#restUntil = this.#settings.clock.now() + Math.min(REST_MS, Math.ceil(this.#settings.leaseMs / 6));
    this.#settings.report(asStoreFailure(error));
    return false;
  }
}

/** Purges what ended before a time, a page to a commit, and counts the instances. */
export async function sweep(asker: Asker, before: number, goesOn = () => true): Promise<number> {
  let count = 0;
  for (let from: string | undefined = ""; from !== undefined && goesOn(); ) {
    const swept: Swept = await asker.ask({ sweep: [before, from] });
    count += swept.purged;
    from = swept.next;
  }
  return count;
}
