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

export class Marking {
  readonly #marks = new Map<string, Mark>();
  readonly #runIds = new Map<string, number>();

  get marks(): Iterable<Readonly<Mark>> {
    return this.#marks.values();
  }

  /** The position of an instance among those seen so far, which gives it its colour. */
  positionOf(runId: string): number {
    if (!this.#runIds.has(runId)) this.#runIds.set(runId, this.#runIds.size);
    return this.#runIds.get(runId) as number;
  }

  apply(event: RunEvent): void {
    this.positionOf(event.runId);
    const mark = this.#markOf(event);
    switch (event.type) {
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
      case "instanceEnded":
        this.#end(event.runId);
        break;
    }
  }

  /** An instance that fails does not say what became of each token. */
  #end(runId: string): void {
    for (const mark of this.#marks.values()) {
      if (mark.runId !== runId) continue;
      if (mark.tokens > 0) mark.fate = "cancelled";
      Object.assign(mark, { tokens: 0, queued: 0, iterating: 0, incidents: 0 });
    }
  }

  #markOf({ runId, processId, elementId }: RunEvent): Mark {
    const key = `${runId}\n${processId}\n${elementId}`;
    const known = this.#marks.get(key);
    if (known) return known;
    const counts = { tokens: 0, queued: 0, iterating: 0, iterated: 0, cutShort: 0, incidents: 0 };
    const mark = { runId, processId, elementId, ...counts };
    this.#marks.set(key, mark);
    return mark;
  }
}
