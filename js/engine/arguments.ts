// The arguments that only an engine takes, checked and put as the wasm takes them.

import type { Publication } from "../../pkg/types.js";
import { checkOptions, optionalCount, optionalId, optionalKey, optionalText } from "../arguments.js";
import { checkUnicode } from "../boundary.js";
import { errorOf, invalidArgument } from "../errors.js";
import type { Outgoing } from "../json.js";
import type { EnginePublishOptions, Identified, TaskFilter } from "./types.js";

export type Names = string | readonly string[];

export const PAGING = ["limit", "after"] as const;
/** Each filter, and the field of a task that it looks at. The first that is given picks the index. */
const TASK_FIELDS = {
  assignee: "assignee",
  candidateUser: "candidateUsers",
  candidateGroup: "candidateGroups",
  type: "type",
};
export const TASK_FILTERS = Object.keys(TASK_FIELDS) as (keyof typeof TASK_FIELDS)[];

export function taskFieldsOf(filter: TaskFilter): [field: string, values: string[]][] {
  return TASK_FILTERS.flatMap((name) => {
    const values = optionalNames(filter[name], `The option ${name}`);
    return values ? [[TASK_FIELDS[name], values]] : [];
  });
}

export function publicationOf(name: string, given: EnginePublishOptions): Outgoing<Publication> {
  const message = {
    name: checkUnicode(name, "The message name"),
    correlationKey: optionalKey(given.correlationKey),
    instanceId: optionalText(given.instanceId, "The instance id"),
    attempt: optionalCount(given.attempt, "The attempt"),
    id: optionalId(given.id, "The message id"),
  };
  if (message.instanceId === undefined ? message.attempt !== undefined : message.correlationKey !== undefined) {
    const reason = "A message takes either a correlationKey, or an instanceId and perhaps its attempt.";
    throw errorOf({ code: "invalid-argument", message: reason });
  }
  return message;
}

export function checkId(instanceId: string): string {
  return checkUnicode(instanceId, "The instance id");
}

export function idOf(target: Identified, name: string): string {
  const id = typeof target === "string" ? target : target?.id;
  if (typeof id !== "string") throw invalidArgument(name, "an id, or an object that has one", target);
  return checkUnicode(id, name);
}

export function placeOf(instanceId: string, options?: { at?: Identified | undefined }): [string, string | undefined] {
  const { at } = checkOptions(options, ["at"]);
  return [checkId(instanceId), at === undefined ? undefined : idOf(at, "The option at")];
}

export function optionalNames(names: Names | undefined, subject: string): string[] | undefined {
  if (names === undefined) return undefined;
  return (Array.isArray(names) ? names : [names]).map((it) => checkUnicode(it, subject));
}

/** Whether a result means the same as variables that it does as the one value of an operation. */
export function standsForItself(result: unknown): boolean {
  return result === undefined || (result?.constructor === Object && Object.keys(result).length > 0);
}
