// Takes inputs through the wasm and the store. All that arrive while one turn is under way share the next commit.

import type { RawEngine } from "../../pkg/tokenway.js";
import type { EngineInput } from "../../pkg/types.js";
import { cross, failureOf } from "../boundary.js";
import { errorOf, messageOf, TokenwayError } from "../errors.js";
import type { Outgoing } from "../json.js";
import { after, realNow, soon } from "../real-time.js";
import type { Renewable } from "../renewable.js";
import type { Range, Store, StoredRecord } from "../stores/store.js";
import type { Clock } from "./clock.js";
import type { Committer, Draft } from "./committer.js";
import { type Outcome, readOutcome } from "./outcome.js";
import { Scout } from "./scouting.js";
import type { Telemetry } from "./telemetry.js";

const MOST_INPUTS = 500;
const MOST_VARIABLES_LENGTH = 16 * 1024 * 1024;
/** The conflicts after which a turn is split, so that one contested instance does not hold up the others. */
const SHARED_TRIES = 3;
const MOST_TRIES = 100;
/** A turn of many inputs that has had to wait for this many reads, one after another, scouts for the rest. */
const TRIPS_UNSCOUTED = 4;
const FEWEST_SCOUTED = 8;

export interface Request {
  input: string;
  variables: string | undefined;
  /** Queries share turns only with each other, so that they add nothing to what a commit expects. */
  kind: "change" | "query" | "alone";
  resolve(json: string): void;
  reject(error: TokenwayError): void;
}

/** Whoever acts on what a turn comes to. */
export interface Audience {
  /** Gives nothing if it must first be told who serves the queue. */
  takeSlot(queue: string, server: string | undefined): boolean | undefined;
  /** The turn is over, and has been committed if it has an outcome. */
  hear(outcome: Outcome | undefined): void;
}

/** Whatever takes an input through a turn. */
export type Asker = Pick<Turns, "ask">;

/** Shared by the engines of one process, so that what one does after another has a later stamp. */
let lastStamp = 0;

export class Turns {
  readonly #raw: Renewable<RawEngine>;
  readonly #store: Store;
  readonly #clock: Clock;
  readonly #committer: Committer;
  readonly #audience: Audience;
  readonly #telemetry: Telemetry | undefined;
  #waiting: Request[] = [];
  #whenIdle: (() => void)[] = [];
  #whenAnswered: (() => void)[] = [];
  #isBusy = false;
  #isClosed = false;

  constructor(
    raw: Renewable<RawEngine>,
    store: Store,
    clock: Clock,
    committer: Committer,
    audience: Audience,
    telemetry?: Telemetry,
  ) {
    this.#raw = raw;
    this.#store = store;
    this.#clock = clock;
    this.#committer = committer;
    this.#audience = audience;
    this.#telemetry = telemetry;
  }

  get isBusy(): boolean {
    return this.#isBusy;
  }

  /** Resolves with the answer once it is stored. */
  async ask<T>(input: Outgoing<EngineInput>, variables?: string): Promise<T> {
    const kind = typeof input === "object" && "query" in input ? "query" : "change";
    const json = await new Promise<string>((resolve, reject) => {
      this.submit({ input: JSON.stringify(input), variables, kind, resolve, reject });
    });
    return (json === "" ? undefined : JSON.parse(json)) as T;
  }

  submit(request: Request): void {
    if (this.#isClosed) return void request.reject(closed());
    this.#waiting.push(request);
    if (this.#isBusy) return;
    this.#isBusy = true;
    soon(this.#work);
  }

  idle(): Promise<void> {
    return new Promise((resolve) => (this.#isBusy ? this.#whenIdle.push(resolve) : resolve()));
  }

  /** Resolves once the requests so far have been answered, however many more keep coming. */
  flush(): Promise<void> {
    return new Promise((resolve) => (this.#isBusy ? this.#whenAnswered.push(resolve) : resolve()));
  }

  /** Answers the requests so far, and refuses any more. */
  close(): Promise<void> {
    this.#isClosed = true;
    return this.idle();
  }

  readonly #work = async (): Promise<void> => {
    const [requests, whenAnswered] = [this.#waiting, this.#whenAnswered.splice(0)];
    this.#waiting = [];
    for (const [position, batch] of batchesOf(requests).entries()) {
      if (position > 0) await new Promise<void>(soon);
      await this.#settle(batch);
    }
    for (const resolve of whenAnswered) resolve();
    if (this.#waiting.length > 0) return soon(this.#work);
    this.#isBusy = false;
    for (const resolve of [...this.#whenAnswered.splice(0), ...this.#whenIdle.splice(0)]) resolve();
  };

  /** Answers every request, one way or the other. */
  async #settle(requests: Request[], mayTrap = true): Promise<void> {
    try {
      for (let tries = 0; tries < (requests.length > 1 ? SHARED_TRIES : MOST_TRIES); tries++) {
        if (tries > SHARED_TRIES) await new Promise<void>((resolve) => after(Math.random() * tries, resolve));
        if (!(await this.#take(requests, tries === 0))) continue;
        if (requests.length === 0) return;
        await new Promise<void>(soon);
        return await this.#settle(requests);
      }
      throw errorOf({ code: "conflict", message: "Other engines kept changing what this depends on. Try again." });
    } catch (thrown) {
      const error = asStoreFailure(thrown);
      // What filled the wasm may have been something else. The turn has committed nothing, and has a fresh one now.
      if (error.code === "trapped" && mayTrap) return this.#settle(requests, false);
      if (requests.length <= 1 || error.code === "store-failed") {
        for (const request of requests) request.reject(error);
        return;
      }
    }
    await this.#settle(requests.splice(0, requests.length >> 1));
    await this.#settle(requests);
  }

  /** False if another engine got there first. It leaves in `requests` those that it has not answered. */
  async #take(requests: Request[], isHopeful: boolean): Promise<boolean> {
    const raw = this.#raw.current;
    const id = this.#committer.nextId();
    const now = this.#clock.now();
    this.#telemetry?.beginTurn();
    const begin = (inputs: Request[], isHopeful: boolean) =>
      cross(() => {
        raw.begin(now, Math.max(lastStamp, realNow() * 1000), id, isHopeful);
        for (const request of [...inputs]) if (!push(raw, request)) inputs.splice(inputs.indexOf(request), 1);
        return wanted(raw);
      });
    let scout: Scout | undefined;
    for (let ranges = begin(requests, isHopeful), trips = 0; ranges !== undefined; ) {
      const found = (scout ?? this.#store).read(ranges);
      if (found instanceof Promise) trips++;
      ranges = supply(raw, await found);
      if (!ranges || trips !== TRIPS_UNSCOUTED || requests.length < FEWEST_SCOUTED) continue;
      if (scout || requests[0]?.kind === "query") continue;
      scout = new Scout(this.#store);
      await scout.explore(requests, { begin: (it) => begin([it], false), supply: (it) => supply(raw, it) });
      ranges = begin(requests, false);
    }
    const outcome = readOutcome(this.#finish(raw), now, this.#raw);
    lastStamp = Math.max(lastStamp, outcome.stamp);
    let isCommitted = false;
    try {
      const committing = outcome.commit && (() => this.#committer.commit(id, outcome.commit as Draft));
      isCommitted = !committing || (await (this.#telemetry?.commit(outcome, committing) ?? committing()));
    } finally {
      if (!isCommitted) for (const { held } of outcome.dispatches) held?.release();
      else if (this.#raw.isAlive(raw)) keepResidents(raw);
      this.#audience.hear(isCommitted ? outcome : undefined);
    }
    if (!isCommitted) return false;
    for (const [position, answer] of outcome.answers.entries()) {
      if (typeof answer === "string") requests[position]?.resolve(answer);
      else requests[position]?.reject(errorOf(answer));
    }
    requests.splice(0, outcome.answers.length);
    return true;
  }

  #finish(raw: RawEngine): string {
    try {
      return cross(() => raw.finish((queue, server) => this.#audience.takeSlot(queue, server)));
    } catch (error) {
      this.#audience.hear(undefined);
      throw error;
    }
  }
}

/** They are only a cache, so the commit stands even if this traps. */
function keepResidents(raw: RawEngine): void {
  try {
    raw.committed();
  } catch (thrown) {
    failureOf(thrown);
  }
}

export function closed(): TokenwayError {
  return errorOf({ code: "closed", message: "The engine has been closed." });
}

/** A store of the user's own may throw anything. */
export function asStoreFailure(thrown: unknown): TokenwayError {
  if (thrown instanceof TokenwayError) return thrown;
  return errorOf({ code: "store-failed", message: `The store has failed. ${messageOf(thrown)}` }, { cause: thrown });
}

/** Changes in their order, and then the queries, which so see every change that was asked for before them. */
function batchesOf(requests: Request[]): Request[][] {
  if (requests.length === 1) return [requests];
  const batches: Request[][] = [];
  let length = 0;
  const isQuery = (request: Request) => request.kind === "query";
  for (const request of [...requests.filter((it) => !isQuery(it)), ...requests.filter(isQuery)]) {
    const batch = batches.at(-1);
    length += request.variables?.length ?? 0;
    const hasRoom = batch && batch.length < MOST_INPUTS && length <= MOST_VARIABLES_LENGTH;
    if (hasRoom && request.kind !== "alone" && batch[0]?.kind === request.kind) {
      batch.push(request);
    } else {
      batches.push([request]);
      length = request.variables?.length ?? 0;
    }
  }
  return batches;
}

/** False if the request has been refused. */
function push(raw: RawEngine, request: Request): boolean {
  try {
    raw.push(request.input, request.variables);
    return true;
  } catch (thrown) {
    if (thrown instanceof Error) throw thrown;
    // Not from inside the wasm's call, which may not be re-entered.
    queueMicrotask(() => request.reject(errorOf(thrown as Parameters<typeof errorOf>[0])));
    return false;
  }
}

function supply(raw: RawEngine, found: StoredRecord[][]): Range[] | undefined {
  return cross(() => {
    for (const records of found) {
      raw.nextRange();
      for (const { key, value, version, queued } of records) {
        raw.found(String(key), String(value), String(version));
        if (queued) raw.foundQueued(String(queued.queue), queued.due, queued.rank, queued.attempts, queued.leased);
      }
    }
    return wanted(raw);
  });
}

function wanted(raw: RawEngine): Range[] | undefined {
  const json = raw.run();
  return json === undefined ? undefined : (JSON.parse(json) as Range[]);
}
