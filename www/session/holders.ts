// Whatever holds variables in an instance: its scopes, and the tasks that have some of their own.

import type { RunningScope, Step, Task } from "tokenway";
import type { Place } from "../diagram/atlas.js";
import type { Variables } from "../project/project.js";
import type { Session } from "./session.js";
import type { RunSnapshot } from "./snapshot.js";

export interface Holder extends Place {
  key: string;
  kind: "process" | "scope" | "task";
  loopIndex?: number | undefined;
  variables: Variables;
  /** What they were before the current step, where that is known. */
  before?: Variables;
  /** What a `set` step needs to reach it. */
  address: Step;
}

export function holderOfScope(session: Session, run: RunSnapshot, scope: RunningScope): Holder {
  const { id, parentId, elementId, loopIndex, variables } = scope;
  // A call activity stands in the process of the scope around it.
  const { processId } = run.scopes.find((it) => it.id === parentId) ?? scope;
  const earlier = session.change.value.before.runs.find((it) => it.id === run.id)?.scopes.find((it) => it.id === id);
  const holder = {
    key: `${run.id} ${id}`,
    processId,
    elementId,
    loopIndex,
    variables,
    before: earlier?.variables ?? {},
  };
  return id === 0 ? { ...holder, kind: "process", address: {} } : { ...holder, kind: "scope", address: { scope: id } };
}

/** What a task sees and no scope shows, such as its item and its input mappings. */
export function holderOfTask(
  session: Session,
  run: RunSnapshot,
  { id, processId, elementId, loopIndex }: Task,
): Holder {
  const isShown = (name: string, json: string) =>
    run.scopes.some(({ variables }) => JSON.stringify(variables[name]) === json);
  const seen = Object.entries(session.variablesOf(run.id, id));
  const variables = Object.fromEntries(seen.filter(([name, value]) => !isShown(name, JSON.stringify(value))));
  return { key: id, kind: "task", processId, elementId, loopIndex, variables, address: { at: id } };
}
