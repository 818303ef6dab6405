// The calls between the host and the interpreter in the current step: the whole contract that a host must keep.

import type { RunEvent } from "tokenway/bpmn-js";
import { captionOf } from "../../session/captions.js";
import { counted } from "../../words.js";
import type { Workbench } from "../../workbench.js";
import { Empty, usePage } from "../parts/lists.js";

type Call = Extract<RunEvent, { type: "portCall" }>;

const MEANINGS = {
  start: "The host begins a scope.",
  onWorkCompleted: "The host reports that work has finished.",
  onWorkFaulted: "The host reports that work has failed.",
  onWorkSignalled: "The host passes on a signal from an inner scope.",
  defer: "The scope waits. The host keeps its state.",
  complete: "The scope has finished.",
  fault: "The scope has failed.",
  startWork: "Do this, and report back.",
  cancelWorkSubtree: "Stop this, and all inside it.",
  signalEnclosingScope: "Tell the scope around this one.",
  caught: "The model has handled the fault.",
  propagated: "Nothing in this scope catches the fault.",
  absorbed: "The work was no longer wanted.",
};

interface Part {
  type: keyof typeof MEANINGS;
  elementId?: unknown;
  bindingRef?: unknown;
}

export function Port({ bench }: { bench: Workbench }) {
  const entry = bench.session.value.entry.value;
  const calls = entry?.events.filter((event) => event.type === "portCall") ?? [];
  const { shown, more } = usePage(calls, 8);
  if (!entry) {
    return (
      <Empty icon="link" title="The host port">
        The interpreter is a pure function: one event in, a continuation and commands out. Take a step to see its calls.
      </Empty>
    );
  }
  return (
    <>
      <div>
        <h2>{captionOf(entry.step, bench.atlas.value)}</h2>
        <p class="muted">
          {calls.length > 0
            ? `${counted(calls.length, "call")} of the interpreter.`
            : "The host did this without calling the interpreter."}
        </p>
      </div>
      {shown.map((call, index) => (
        <PortCall key={`${entry.end} ${index}`} bench={bench} call={call} />
      ))}
      {more}
    </>
  );
}

function PortCall({ bench, call }: { bench: Workbench; call: Call }) {
  const { event, continuation, commands, disposition, processId, runId, scopeId } = call;
  const { shown, more } = usePage(commands, 8);
  const subjectOf = ({ elementId, bindingRef }: Part) => {
    const id = elementId ?? bindingRef;
    return typeof id === "string" && bench.atlas.value.nameOf({ processId, elementId: id });
  };
  const part = (data: Part, index = 0) => (
    <details key={index} class="port-part">
      <summary>
        <code>{data.type}</code> <span>{subjectOf(data)}</span>
        <span class="muted">{MEANINGS[data.type]}</span>
      </summary>
      <pre>{JSON.stringify(data, undefined, 2)}</pre>
    </details>
  );
  return (
    <div class="box port-call">
      <div class="box-head">
        <h3>Event in</h3>
        <span class="muted">
          {runId} · scope {scopeId}
        </span>
      </div>
      {part(event)}
      <h3>Continuation out</h3>
      {part(continuation)}
      {disposition && part(disposition, 1)}
      <h3>Commands out</h3>
      <div>{shown.map(part)}</div>
      {commands.length === 0 && <p class="muted">None.</p>}
      {more}
    </div>
  );
}
