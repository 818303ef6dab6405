// The path that an instance took, as lines for people.

import type { TraceEvent } from "../../pkg/types.js";
import type { Run } from "../simulation/run.js";
import type { Assumption } from "./autoplay.js";

const MOST_LINES = 400;
const TYPE_WIDTH = 18;

export function describePath(run: Run, assumptions: Assumption[]): string[] {
  const { id, trace } = run;
  const notes = notesOf(assumptions.filter(({ runId }) => runId === id));
  const lines: string[] = [];
  let time = trace[0]?.at;
  for (const event of trace) {
    const remark = remarkOn(event);
    if (remark === undefined) continue;
    if (event.at !== time) lines.push(`  ${"(clock)".padEnd(TYPE_WIDTH)} ${event.at}`);
    time = event.at;
    const note = event.type === "completed" ? notes.get(event.elementId)?.shift() : undefined;
    const label = event.name ? `${event.name.trim().replace(/\s+/g, " ")} [${event.elementId}]` : event.elementId;
    const remarks = [remark, note].filter(Boolean).join(", ");
    lines.push(`  ${typeOf(event).padEnd(TYPE_WIDTH)} ${label}${remarks && `: ${remarks}`}`);
  }
  const hidden = lines.length - MOST_LINES;
  if (hidden > 1) lines.splice(MOST_LINES / 2, hidden, `  (${hidden} more steps, which --json lists)`);
  return [`${run.processId} (${id})`, ...lines];
}

function notesOf(assumptions: Assumption[]): Map<string, string[]> {
  const notes = new Map<string, string[]>();
  for (const { elementId, text } of assumptions) notes.set(elementId, [...(notes.get(elementId) ?? []), text]);
  return notes;
}

/** What to say beside the element, or `undefined` if the event is no step on the path. */
function remarkOn(event: TraceEvent): string | undefined {
  const isScope = "elementType" in event && ["subProcess", "callActivity"].includes(event.elementType ?? "");
  switch (event.type) {
    case "entered":
      return isScope ? "entered" : undefined;
    case "completed":
      return isScope ? "completed" : "";
    case "iterationCompleted":
      return "an iteration";
    case "cancelled":
    case "compensating":
      return event.type;
    default:
      return undefined;
  }
}

function typeOf(event: TraceEvent): string {
  const type = ("elementType" in event && event.elementType) || "";
  const words = type.replace("intermediate", "").replace("subProcess", "subprocess").replace("eventBased", "event");
  return words.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`).trim();
}
