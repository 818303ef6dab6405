// Variables by scope. Editing one is a step like any other.

import { useSignal } from "@preact/signals";
import type { Json, Step } from "tokenway";
import { warn } from "../../notices.js";
import { amendmentOf, hasFlowsAhead } from "../../session/amendment.js";
import { iterationOf } from "../../session/captions.js";
import { type Holder, holderOfScope, holderOfTask } from "../../session/holders.js";
import { just } from "../../session/plans.js";
import type { RunSnapshot } from "../../session/snapshot.js";
import type { Workbench } from "../../workbench.js";
import { Button } from "../parts/button.js";
import { TextInput } from "../parts/inputs.js";
import { Empty, usePage } from "../parts/lists.js";

const NOT_JSON = 'A value is JSON, such as 12, true, "text" or [1, 2].';
const TOO_LATE =
  "The engine had finished this step, so the new value counts only from the next. To change the way, drag the " +
  "timeline back to before the step, and give the value there.";

export function Variables({ bench, run }: { bench: Workbench; run: RunSnapshot | undefined }) {
  const { shown, more } = usePage([...(run?.scopes ?? []), ...(run?.tasks ?? [])], 12);
  if (!run) {
    return (
      <Empty icon="play" title="No variables yet">
        Start an instance, and its variables appear here by scope, ready to edit.
      </Empty>
    );
  }
  const session = bench.session.value;
  const holders = shown
    .map((it) => ("variables" in it ? holderOfScope(session, run, it) : holderOfTask(session, run, it)))
    .filter(({ kind, variables }) => kind !== "task" || Object.keys(variables).length > 0);
  return (
    <>
      {holders.map((holder) => (
        <VariableBox key={holder.key} bench={bench} run={run} holder={holder} />
      ))}
      {more}
    </>
  );
}

interface BoxProps {
  bench: Workbench;
  run: RunSnapshot;
  holder: Holder;
  /** It has a plain heading, and no way to add a variable. */
  isSummary?: boolean;
}

export function VariableBox({ bench, run, holder, isSummary }: BoxProps) {
  const { kind, loopIndex, variables, before = variables, address } = holder;
  const { shown, more } = usePage(Object.entries(variables), 40);
  const earlier = new Map(Object.entries(before));
  const isOpen = run.status === "running";
  const title = bench.atlas.value.nameOf(holder) + (loopIndex === undefined ? "" : ` ${iterationOf(loopIndex)}`);
  const addressee = bench.snapshot.value.runs.length > 1 ? { run: run.id } : {};
  const set = (name: string, value: Json) => takeEdit(bench, run, { set: { [name]: value }, ...address, ...addressee });
  return (
    <section class={`box scope ${kind === "process" ? "" : "inner"}`} aria-label={`Variables of ${title}`}>
      <div class="box-head">
        <h3>{isSummary ? "Variables" : title}</h3>
        {!isSummary && <span class="muted">{kind}</span>}
      </div>
      {shown.map(([name, value]) => (
        <Variable
          key={name}
          name={name}
          value={value}
          old={earlier.get(name)}
          onSet={isOpen ? (it) => set(name, it) : undefined}
        />
      ))}
      {more}
      {shown.length === 0 && <p class="muted">No variables of its own.</p>}
      {isOpen && kind === "process" && !isSummary && <NewVariable onAdd={set} />}
    </section>
  );
}

function takeEdit({ session, player }: Workbench, run: RunSnapshot, edit: Step): boolean {
  // What an open task holds has decided nothing yet.
  if (edit.at !== undefined || !hasFlowsAhead(session.value)) return player.act(just(edit));
  const amendment = amendmentOf(session.value, run.id, edit);
  if (amendment) return player.amend(amendment);
  if (!player.act(just(edit))) return false;
  warn("The way ahead was already decided", TOO_LATE);
  return true;
}

interface VariableProps {
  name: string;
  value: Json;
  old: Json | undefined;
  onSet: ((value: Json) => void) | undefined;
}

function Variable({ name, value, old, onSet }: VariableProps) {
  const [json, oldJson] = [JSON.stringify(value), JSON.stringify(old)];
  return (
    <div class={`variable ${json === oldJson ? "" : "changed"}`}>
      <code title={name}>{name}</code>
      {onSet ? (
        <TextInput label={name} isBare isCode value={json} onCommit={(text, input) => withJson(text, input, onSet)} />
      ) : (
        <code class="value">{json}</code>
      )}
      {old === undefined && <span class="change new">new</span>}
      {old !== undefined && json !== oldJson && <span class="change">was {oldJson}</span>}
    </div>
  );
}

function NewVariable({ onAdd }: { onAdd(name: string, value: Json): boolean }) {
  const [name, text] = [useSignal(""), useSignal("")];
  const add = (input: HTMLInputElement) =>
    withJson(text.value, input, (value) => {
      if (name.value && onAdd(name.value, value)) [name.value, text.value] = ["", ""];
    });
  return (
    <div class="row new-variable">
      <TextInput
        label="New variable's name"
        isBare
        isCode
        example="name"
        value={name.value}
        onCommit={(it) => (name.value = it)}
      />
      <TextInput
        label="New variable's value"
        isBare
        isCode
        example="value"
        value={text.value}
        onCommit={(it) => (text.value = it)}
      />
      <Button
        icon="plus"
        label="Add the variable"
        onClick={({ currentTarget }) =>
          add(currentTarget.previousElementSibling?.querySelector("input") as HTMLInputElement)
        }
      />
    </div>
  );
}

function withJson(text: string, input: HTMLInputElement, use: (value: Json) => void): void {
  let value: Json;
  try {
    value = JSON.parse(text);
  } catch {
    input.setCustomValidity(NOT_JSON);
    input.reportValidity();
    return;
  }
  use(value);
}
