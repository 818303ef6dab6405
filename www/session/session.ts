// One run of a model: scenario steps, what each of them caused, and how far along it the page stands.

import { batch, computed, signal } from "@preact/signals";
import { type Model, type Simulation, type Step, TokenwayError } from "tokenway";
import { type Beat, beatsOf, type RunEvent } from "tokenway/bpmn-js";
import type { Settings, Variables } from "../project/project.js";
import { Replay, type Taken } from "./replay.js";
import { NOTHING_YET, type Snapshot, snapshotOf } from "./snapshot.js";
import { Traces } from "./traces.js";

/** Gives steps one at a time. The simulation has taken each before it is asked for the next. */
export type Plan = (simulation: Simulation) => Iterable<Step>;

export interface Entry extends Taken {
  /** In the order of the traces. */
  events: RunEvent[];
  /** The position on the timeline once all of it has been shown. */
  end: number;
}

/** One stop on the timeline. */
export interface Frame {
  beat: Beat;
  /** The steps that have been taken by then. */
  stepCount: number;
}

export class Session {
  readonly entries = signal<Entry[]>([]);
  readonly frames = signal<Frame[]>([]);
  /** The frames that have been shown, or have begun to be. */
  readonly position = signal(0);
  readonly steps = computed(() => this.entries.value.map(({ step }) => step));
  /** A step is never half taken: the engine runs until nothing can move, and the animation catches up. */
  readonly stepCount = computed(() => this.frames.value[this.position.value - 1]?.stepCount ?? 0);
  readonly entry = computed(() => this.entries.value[this.stepCount.value - 1]);
  /** The state before and after the current step. */
  readonly change = computed(() => {
    const count = this.stepCount.value;
    return { before: this.#snapshotAfter(Math.max(0, count - 1)), after: this.#snapshotAfter(count) };
  });
  readonly snapshot = computed(() => this.change.value.after);

  readonly #model: Model;
  readonly #settings: Settings;
  readonly #replay: Replay;
  #recent: { entry: Entry | undefined; count: number; snapshot: Snapshot }[] = [];
  /** Past its limit, a trace no longer tells which instances a step has changed. */
  #isTraceCut = false;

  constructor(model: Model, settings: Settings) {
    this.#model = model;
    this.#settings = settings;
    this.#replay = new Replay(model, settings);
  }

  /** One like it with no steps, to try something on. */
  blank(): Session {
    return new Session(this.#model, this.#settings);
  }

  /**
   * Takes a plan's steps after the current one, in place of those that followed it, and up to the first that the
   * engine refuses. If it takes none, nothing has changed.
   */
  extend(plan: Plan): { taken: number; refusal?: TokenwayError | undefined } {
    const kept = this.stepCount.peek();
    const entries = this.entries.peek().slice(0, kept);
    const frames = this.frames.peek().slice(0, entries.at(-1)?.end ?? 0);
    let refusal: TokenwayError | undefined;
    try {
      const simulation = this.#replay.after(entries);
      const unread = new Traces(simulation);
      for (const step of plan(simulation)) {
        const { taken, traces } = this.#take(step, unread);
        const beats = traces.length > 0 ? beatsOf(traces) : [[]];
        frames.push(...beats.map((beat) => ({ beat, stepCount: entries.length + 1 })));
        const events = traces.flat();
        entries.push(Object.assign(taken, { events, end: frames.length }));
        this.#isTraceCut ||= events.some(({ type }) => type === "traceTruncated");
        this.#replay.saveIfDue(events.length);
      }
    } catch (error) {
      if (!(error instanceof TokenwayError)) throw error;
      refusal = error;
    }
    if (entries.length > kept) {
      batch(() => {
        this.entries.value = entries;
        this.frames.value = frames;
      });
    }
    return { taken: entries.length - kept, refusal };
  }

  /** Every variable that an open task can see, after the current step. */
  variablesOf(runId: string, taskId: string): Variables {
    const simulation = this.#replay.after(this.entries.peek(), this.stepCount.peek());
    return simulation.findRun(runId)?.variablesOf(taskId) ?? {};
  }

  /** Takes a step, and gives what each instance then did, beginning with the instance that it was for. */
  #take(step: Step, unread: Traces): { taken: Taken; traces: RunEvent[][] } {
    const taken = this.#replay.take(step);
    const subject = step.run ?? taken.lastStarted;
    const traces = unread.takeNew(step.start === undefined ? undefined : taken.lastStarted);
    return { taken, traces: traces.sort((a, b) => +(b[0]?.runId === subject) - +(a[0]?.runId === subject)) };
  }

  /** The last two are remembered, so that playing forward never replays, and reads only the instances that moved. */
  #snapshotAfter(count: number): Snapshot {
    const entries = this.entries.peek();
    const recent = this.#recent.filter((it) => it.entry === entries[it.count - 1]);
    const known = recent.find((it) => it.count === count);
    const snapshot = known?.snapshot ?? this.#read(count, recent[0]);
    this.#recent = [{ entry: entries[count - 1], count, snapshot }, ...recent.filter((it) => it !== known)].slice(0, 2);
    return snapshot;
  }

  #read(count: number, near = { count: 0, snapshot: NOTHING_YET }): Snapshot {
    const entries = this.entries.peek();
    const between = entries.slice(Math.min(count, near.count), Math.max(count, near.count));
    const moved = new Set(between.flatMap(({ events }) => events.map(({ runId }) => runId)));
    const unchanged = near.snapshot.runs.map((run) => (this.#isTraceCut || moved.has(run.id) ? undefined : run));
    try {
      return snapshotOf(this.#replay.after(entries, count), unchanged);
    } catch (error) {
      // A model may be refused before any step. The first step then says why.
      if (error instanceof TokenwayError && count === 0) return NOTHING_YET;
      throw error;
    }
  }
}
