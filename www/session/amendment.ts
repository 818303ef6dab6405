// The engine has finished a step while its tokens still travel, so an edit made then comes too late for the gateways
// ahead of them. Taking the step again, with the edit first, makes the picture true.

import type { Step } from "tokenway";
import type { Frame, Session } from "./session.js";

export interface Amendment {
  /** Where the current step begins on the timeline. */
  from: number;
  /** In place of the current step. */
  steps: Step[];
  /** Where the tokens then stand as they do now. */
  position: number;
}

const flowsIn = (frames: Frame[]) =>
  frames.flatMap(({ beat }) => beat.filter(({ type }) => type === "flowTaken").map((it) => [it.runId, it.elementId]));

export function hasFlowsAhead({ frames, position, entry }: Session): boolean {
  return flowsIn(frames.peek().slice(position.peek(), entry.peek()?.end ?? 0)).length > 0;
}

/** None if the step would overwrite the edit, or if the tokens would not have come the way that they have. */
export function amendmentOf(session: Session, runId: string, edit: Step): Amendment | undefined {
  const earlier = session.entries.peek().slice(0, session.stepCount.peek());
  const current = earlier.pop();
  if (!current) return undefined;
  const { step } = current;
  const isItsStart = step.start !== undefined && !session.change.peek().before.runs.some(({ id }) => id === runId);
  if (isItsStart && edit.scope !== undefined) return undefined;
  const steps = isItsStart ? [{ ...step, variables: { ...step.variables, ...edit.set } }] : [edit, { ...step }];

  const trial = session.blank();
  if (trial.extend(() => [...earlier.map((entry) => entry.step), ...steps]).refusal) return undefined;
  const from = earlier.at(-1)?.end ?? 0;
  const position = (trial.entries.peek().at(-2)?.end ?? 0) + session.position.peek() - from;
  const [shown, retaken] = [
    session.frames.peek().slice(from, session.position.peek()),
    trial.frames.peek().slice(from, position),
  ];
  trial.position.value = trial.frames.peek().length;
  const scopes = trial.snapshot.peek().runs.find(({ id }) => id === runId)?.scopes;
  const scope = scopes?.find(({ id }) => id === (edit.scope ?? 0));
  const isKept = Object.entries(edit.set ?? {}).every(([name, it]) => !scope || isAlike(scope.variables[name], it));
  return isKept && isAlike(flowsIn(shown), flowsIn(retaken)) ? { from, steps, position } : undefined;
}

const isAlike = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);
