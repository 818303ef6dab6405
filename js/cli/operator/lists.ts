// tokenway instances, incidents, tasks, dead-letters, trace and history

import type { ActivationReceipt, Status } from "../../../pkg/types.js";
import { listing } from "./listing.js";
import type { Options } from "./operation.js";
import { MESSAGES_WITHHELD } from "./secrets.js";

const OF_INSTANCE: Options = { instance: ["ID", "Only those of this instance"] };
const OF_PROCESS: Options = { process: ["ID", "Only those of this process"] };

const passes = (value: unknown, wanted: string | undefined) => wanted === undefined || value === wanted;

export const instances = listing({
  summary: "List the instances in a store, oldest first",
  options: {
    ...OF_PROCESS,
    status: ["STATUS", "Only running, paused, completed, failed, cancelled or terminated ones"],
  },
  read: ({ engine, given }, paging) =>
    engine.instances({ processId: given.process, status: given.status as Status | undefined, ...paging }),
  columns: {
    ID: (it) => it.id,
    PROCESS: (it) => it.processId,
    STATUS: (it) => it.status,
    STARTED: (it) => it.startedAt,
    ENDED: (it) => it.endedAt,
  },
});

export const incidents = listing({
  summary: "List the open incidents",
  options: {
    ...OF_INSTANCE,
    ...OF_PROCESS,
    element: ["ID", "Only those at this element"],
    code: ["CODE", "Only those with this code, such as handler-failed"],
  },
  read: ({ engine, given }, paging) => engine.incidents({ instanceId: given.instance, ...paging }),
  fits: (it, { given }) =>
    passes(it.code, given.code) &&
    passes(it.elementId, given.element) &&
    passes("processId" in it ? it.processId : undefined, given.process),
  columns: {
    ID: (it) => it.id,
    INSTANCE: (it) => it.instanceId,
    ELEMENT: (it) => it.elementId,
    CODE: (it) => it.code,
    MESSAGE: (it) => it.message,
  },
  withheld: MESSAGES_WITHHELD,
});

export const tasks = listing({
  summary: "List the open tasks that are for people or served elsewhere",
  options: {
    instance: ["ID", "Only those of this instance, and those with handlers too"],
    type: ["TYPE", "Only those of this type"],
    assignee: ["NAME", "Only those of this assignee"],
    user: ["NAME", "Only those with this candidate user"],
    group: ["NAME", "Only those with this candidate group"],
  },
  read: ({ engine, given: { instance, type, assignee, user, group } }, paging) =>
    engine.tasks({ instanceId: instance, type, assignee, candidateUser: user, candidateGroup: group, ...paging }),
  columns: {
    ID: (it) => it.id,
    INSTANCE: (it) => it.instanceId,
    ELEMENT: (it) => it.elementId,
    TYPE: (it) => it.type,
    ASSIGNEE: (it) => it.assignee,
    INPUT: (it) => it.input,
  },
});

export const deadLetters = listing({
  summary: "List the inputs that nothing took",
  options: { ...OF_INSTANCE, name: ["NAME", "Only the messages of this name"] },
  read: ({ engine }, paging) => engine.deadLetters(paging),
  fits: (it, { given }) => passes(it.name, given.name) && passes(it.instanceId, given.instance),
  columns: {
    ID: (it) => it.id,
    AT: (it) => it.at,
    DISPOSITION: (it) => it.disposition,
    INPUT: (it) => it.name ?? it.taskId ?? it.processId,
    INSTANCE: (it) => it.instanceId,
    KEY: (it) => it.correlationKey,
    VARIABLES: (it) => it.variables,
  },
});

export const trace = listing({
  summary: "List what has happened in an instance",
  operands: ["ID"],
  read: ({ engine, id }, paging) => engine.trace(id, paging),
  columns: {
    AT: (it) => it.at,
    ATTEMPT: (it) => it.attempt,
    EVENT: (it) => it.type,
    ELEMENT: (it) => it.elementId,
    DETAIL: (it) => Object.entries(it).flatMap(([name, value]) => (DETAILS.includes(name) ? [value] : [])),
  },
});

const DETAILS = ["status", "code", "names", "from", "to", "message"];

export const history = listing({
  summary: "List the commits of an instance, with the inputs that each took",
  operands: ["ID"],
  read: ({ engine, id }, paging) => engine.history(id, paging),
  columns: {
    REVISION: (it) => it.revision,
    AT: (it) => it.at,
    ATTEMPT: (it) => it.attempt,
    INPUTS: (it) => it.inputs.map(describeInput),
  },
});

function describeInput({ kind, elementId, disposition, reason }: ActivationReceipt["inputs"][number]): string {
  const parts = [
    kind,
    elementId && `at ${elementId}`,
    disposition && `(${disposition})`,
    reason && JSON.stringify(reason),
  ];
  return parts.filter(Boolean).join(" ");
}
