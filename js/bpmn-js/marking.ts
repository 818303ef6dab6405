// Where the tokens are and what they have left behind, as a trace tells it. It knows no rule of BPMN.

import type { RunEvent } from "./beats.js";

/** What last became of a token at an element. */
export type Fate = "passed" | "cancelled" | "compensated" | "failed";

/** What one instance has at one element or sequence flow. */
export interface Mark {
  readonly runId: string;
  readonly processId: string;
  readonly elementId: string;
  /** The tokens inside it. */
  tokens: number;
  /** The tokens that wait at it to be joined. */
  queued: number;
  /** The iterations that are running. */
  iterating: number;
  /** The iterations that have completed since it was last entered while idle. */
  iterated: number;
  /** The iterations that have been cancelled since then. */
  cutShort: number;
  incidents: number;
  fate?: Fate;
}

/** An element or a sequence flow, with its marks by instance. */
export interface Spot {
  readonly processId: string;
  readonly elementId: string;
  readonly marks: Map<string, Readonly<Mark>>;
}

/** An event that has been applied, with what it takes to undo it. */
interface Applied {
  event: RunEvent;
  replaced: [Spot, Readonly<Mark> | undefined][];
  /** How many instances had been seen before it. */
  runCount: number;
}

const COUNTS = { tokens: 0, queued: 0, iterating: 0, iterated: 0, cutShort: 0, incidents: 0 };

export class Marking {
  readonly #spots = new Map<string, Spot>();
  /** In the order in which they were first seen. */
  readonly #runIds: string[] = [];
  readonly #runs = new Map<string, { position: number; length: number; spots: Set<Spot> }>();
  readonly #applied: Applied[] = [];
  #changed = new Set<Spot>();

  get spots(): Iterable<Spot> {
    return this.#spots.values();
  }

  /** The position of an instance among those seen so far, which gives it its colour. */
  positionOf(runId: string): number {
    return this.#runOf(runId).position;
  }

  /** How many events of an instance have been applied. */
  lengthOf(runId: string): number {
    return this.#runs.get(runId)?.length ?? 0;
  }

  /** The spots whose marks have changed since the last call. */
  takeChanged(): Set<Spot> {
    const changed = this.#changed;
    this.#changed = new Set();
    return changed;
  }

  /** Comes to where exactly these events lead, from the last one that it has in common with them. */
  moveTo(events: readonly RunEvent[]): void {
    let shared = 0;
    while (shared < events.length && events[shared] === this.#applied[shared]?.event) shared++;
    for (const { event, replaced, runCount } of this.#applied.splice(shared).reverse()) {
      this.#runOf(event.runId).length--;
      for (const [spot, mark] of replaced.reverse()) this.#put(spot, event.runId, mark);
      for (const runId of this.#runIds.splice(runCount)) this.#runs.delete(runId);
    }
    for (const event of events.slice(shared)) this.apply(event);
  }

  apply(event: RunEvent): void {
    const { runId, processId, elementId } = event;
    const applied: Applied = { event, replaced: [], runCount: this.#runIds.length };
    const run = this.#runOf(runId);
    const { spots } = run;
    run.length++;
    const change = (spot: Spot, mark: Mark) => {
      applied.replaced.push([spot, spot.marks.get(runId)]);
      this.#put(spot, runId, mark);
    };
    const spot = this.#spotOf(event);
    spots.add(spot);
    change(spot, markAfter(event, spot.marks.get(runId) ?? { runId, processId, elementId, ...COUNTS }));
    for (const reached of event.type === "instanceEnded" ? spots : []) {
      const mark = reached.marks.get(runId);
      if (mark) change(reached, markAtEnd(mark));
    }
    this.#applied.push(applied);
  }

  #put(spot: Spot, runId: string, mark: Mark | undefined): void {
    if (mark) spot.marks.set(runId, mark);
    else spot.marks.delete(runId);
    this.#changed.add(spot);
  }

  #runOf(runId: string) {
    const run = this.#runs.get(runId) ?? { position: this.#runIds.push(runId) - 1, length: 0, spots: new Set<Spot>() };
    this.#runs.set(runId, run);
    return run;
  }

  #spotOf({ processId, elementId }: RunEvent): Spot {
    const key = `${processId}\n${elementId}`;
    const spot = this.#spots.get(key) ?? { processId, elementId, marks: new Map() };
    this.#spots.set(key, spot);
    return spot;
  }
}

function markAfter({ type }: RunEvent, before: Readonly<Mark>): Mark {
  const mark = { ...before };
  switch (type) {
    case "entered":
      if (mark.tokens++ === 0) Object.assign(mark, { iterated: 0, cutShort: 0 });
      delete mark.fate;
      break;
    case "completed":
      mark.tokens--;
      mark.fate = "passed";
      break;
    case "cancelled":
      mark.tokens--;
      mark.fate = "cancelled";
      if (mark.tokens === 0) mark.incidents = 0;
      break;
    case "flowTaken":
      mark.fate = "passed";
      break;
    case "queued":
      mark.queued++;
      break;
    case "dequeued":
      mark.queued--;
      break;
    case "iterationStarted":
      mark.iterating++;
      break;
    case "iterationCompleted":
      mark.iterating--;
      mark.iterated++;
      break;
    case "iterationCancelled":
      mark.iterating--;
      mark.cutShort++;
      mark.incidents = Math.min(mark.incidents, mark.iterating);
      break;
    case "compensating":
      mark.fate = "compensated";
      break;
    case "errorPropagated":
      if (mark.tokens === 0) mark.fate = "failed";
      break;
    case "incidentRaised":
      mark.incidents++;
      break;
    case "incidentResolved":
      mark.incidents--;
      break;
  }
  return mark;
}

/** An instance that fails does not say what became of each token. */
function markAtEnd(mark: Readonly<Mark>): Mark {
  return { ...mark, ...(mark.tokens > 0 && { fate: "cancelled" }), tokens: 0, queued: 0, iterating: 0, incidents: 0 };
}
