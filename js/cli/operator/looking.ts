// tokenway status and explain

import type { InstanceExplanation, Wait } from "../../../pkg/types.js";
import { fields, table } from "../table.js";
import type { Operation } from "./operation.js";
import { MESSAGES_WITHHELD } from "./secrets.js";

export const status: Operation = {
  summary: "Show where an instance stands",
  operands: ["ID"],
  async run({ engine, id, flags }) {
    const data = { ...(await engine.status(id)), variables: flags.payloads ? await engine.variables(id) : undefined };
    const waiting = Object.entries(data.waiting).flatMap(([kind, count]) => (count > 0 ? [`${kind}: ${count}`] : []));
    return { data, lines: fields({ ...data, waiting }) };
  },
};

export const explain: Operation = {
  summary: "Show what an instance runs on, what that needs, and what it waits for",
  operands: ["ID"],
  async run({ engine, id, flags, screen }) {
    const data = screen(await engine.explain(id));
    const sections = sectionsOf(data).filter((lines) => lines.length > 0);
    const lines = sections.flatMap((section, position) => (position > 0 ? ["", ...section] : section));
    return { data, lines, remarks: flags.payloads ? [] : [MESSAGES_WITHHELD] };
  },
};

function sectionsOf({ status, stuck, definition, waits, jobs, requirements, findings, text }: InstanceExplanation) {
  const { processId, fingerprint, isCurrent } = definition;
  return [
    fields({ processId, fingerprint, isCurrent, status, stuck }),
    table(waits, { ELEMENT: (it) => it.elementId, "WAITS FOR": (it) => it.kind, DETAIL: detailOf }),
    table(jobs, {
      JOB: (it) => it.elementId ?? "(outbox)",
      STATE: (it) => (it.running ? "running" : "queued"),
      ATTEMPTS: (it) => it.attempts,
      DUE: (it) => it.dueAt,
      FAILURE: (it) => it.failure,
    }),
    table(requirements, { "TASK TYPE": (it) => it.type, SERVED: (it) => it.served }),
    table(findings, { FINDING: (it) => it.code, ELEMENT: (it) => it.elementId, MESSAGE: (it) => it.message }),
    // Without --payloads there is none.
    (text as string | undefined)?.split("\n") ?? [],
  ];
}

function detailOf(wait: Wait): unknown {
  if (wait.kind === "join") return `${wait.stuck ? "stuck, " : ""}missing ${wait.missing.join(", ")}`;
  if ("options" in wait) return wait.options;
  if ("dueAt" in wait) return wait.dueAt;
  if ("condition" in wait) return wait.condition;
  return "name" in wait ? wait.name : undefined;
}
