// Cuts traces into beats: the moments of an animation. Tokens that set out together travel in one beat.

import type { TraceEvent } from "../../pkg/types.js";

/** A trace event, with the id of the instance that it happened in. */
export type RunEvent = TraceEvent & { runId: string };

/** Tokens leave, travel along at most one flow each, and arrive. */
export type Beat = RunEvent[];

/** The beats that are shown one by one. What follows them, as in an endless loop, is one last beat. */
const MOST_BEATS = 60;

/**
 * The beats of what some instances did in answer to one input, the instance that took the input first.
 * Instances take turns: each moves until it sends something, so that a message is seen to leave before it arrives.
 */
export function beatsOf(traces: readonly (readonly RunEvent[])[]): Beat[] {
  const slots = traces.flatMap((trace, position) =>
    turnsOf(trace).flatMap((events, turn) =>
      cut(events).map((beat, index) => ({
        beat,
        order: [Date.parse(events[0]?.at ?? ""), turn, +(position > 0), index],
      })),
    ),
  );
  slots.sort((a, b) => compare(a.order, b.order));
  const beats: Beat[][] = [];
  slots.forEach(({ beat, order }, index) => {
    const isLater = compare(slots[index - 1]?.order ?? [], order) !== 0;
    if (index === 0 || (isLater && beats.length <= MOST_BEATS)) beats.push([]);
    beats.at(-1)?.push(beat);
  });
  return beats.map((together) => together.flat());
}

function compare(a: number[], b: number[]): number {
  return a.map((value, index) => value - (b[index] ?? 0)).find((difference) => difference !== 0) ?? 0;
}

function turnsOf(trace: readonly RunEvent[]): RunEvent[][] {
  const turns: RunEvent[][] = [];
  trace.forEach((event, index) => {
    const previous = trace[index - 1];
    if (!previous || previous.type === "sent" || previous.at !== event.at) turns.push([]);
    turns.at(-1)?.push(event);
  });
  return turns;
}

/** A beat ends where a token would set out a second time. */
function cut(events: RunEvent[]): Beat[] {
  const beats = [new Draft()];
  let [previous, current] = [new Draft(), beats[0] as Draft];
  let queuedIn: { draft: Draft; elementId: string } | undefined;
  for (const event of events) {
    if (current.isEndedBy(event)) {
      [previous, current] = [current, new Draft()];
      beats.push(current);
    }
    // The trace follows one token a little way before it tells of the arrival of those that set out with it.
    const isArrival = event.type === "queued" || (event.type === "entered" && event.elementId !== queuedIn?.elementId);
    const isOfJoin = event.elementId === queuedIn?.elementId && ["dequeued", "entered"].includes(event.type);
    const draft = isArrival && previous.awaitsArrivalIn(event.scopeId) ? previous : current;
    (isOfJoin && queuedIn ? queuedIn.draft : draft).add(event, isArrival);
    if (!isOfJoin) queuedIn = event.type === "queued" ? { draft, elementId: event.elementId } : undefined;
  }
  return beats.map((draft) => draft.events);
}

class Draft {
  readonly events: Beat = [];
  /** By scope, the tokens that have set out and not arrived. */
  readonly #travelling = new Map<number, number>();
  readonly #arrived = new Set<string>();
  /** By element, the scope in which a token last left it. */
  readonly #left = new Map<string, number>();

  add(event: RunEvent, isArrival: boolean): void {
    const { scopeId } = event;
    const travelling = this.#travelling.get(scopeId) ?? 0;
    this.events.push(event);
    if (event.type === "flowTaken") this.#travelling.set(scopeId, travelling + 1);
    if (isArrival && travelling > 0) this.#travelling.set(scopeId, travelling - 1);
    if (event.type === "entered" && this.#travelling.size > 0) this.#arrived.add(`${scopeId} ${event.tokenId}`);
    if (event.type === "completed") this.#left.set(event.elementId, scopeId);
  }

  awaitsArrivalIn(scopeId: number): boolean {
    return (this.#travelling.get(scopeId) ?? 0) > 0;
  }

  /** The iterations of one subprocess leave the same element together. */
  isEndedBy(event: RunEvent): boolean {
    if (event.type !== "completed" || !this.#arrived.has(`${event.scopeId} ${event.tokenId}`)) return false;
    return (this.#left.get(event.elementId) ?? event.scopeId) === event.scopeId;
  }
}
