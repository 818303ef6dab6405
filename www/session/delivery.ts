// A message goes by its name and key, so the button of one instance may move another.

import { warn } from "../notices.js";
import type { Offer } from "./offers.js";
import type { Session } from "./session.js";

/** Call it once the offer has been taken. */
export function warnIfDiverted({ kind, run, elementId, step }: Offer, session: Session): void {
  if (kind !== "message") return;
  const events = session.entries.peek().at(-1)?.events ?? [];
  const atCatch = events.filter((event) => event.elementId === elementId);
  if (atCatch.some(({ runId }) => runId === run.id)) return;
  const receiver = [...atCatch, ...events].find(({ runId }) => runId !== run.id)?.runId;
  if (receiver === undefined) return;
  warn(
    `The message went to ${receiver}, not ${run.id}`,
    `Both waited for “${step.message}” with the key “${step.correlationKey}”, and the one that has waited longest ` +
      "takes it. Send it again, or start each instance with a key of its own.",
  );
}
