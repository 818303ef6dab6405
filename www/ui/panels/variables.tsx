// Variables by scope. Editing one is a step like any other.

import { useSignal } from "@preact/signals";
import type { Json, RunningScope } from "tokenway";
import { just } from "../../session/plans.js";
import type { RunSnapshot } from "../../session/snapshot.js";
import type { Workbench } from "../../workbench.js";
import { Button } from "../parts/button.js";
import { TextInput } from "../parts/inputs.js";
import { Empty, usePage } from "../parts/lists.js";

const NOT_JSON = 'A value is JSON, such as 12, true, "text" or [1, 2].';

export function Variables({ bench, run }: { bench: Workbench; run: RunSnapshot | undefined }) {
  const { shown, more } = usePage(run?.scopes ?? [], 12);
  if (!run) {
    return (
      <Empty icon="play" title="No variables yet">
        Start an instance, and its variables appear here by scope, ready to edit.
      </Empty>
    );
  }
  return (
    <>
      {shown.map((scope) => (
        <Scope key={`${run.id} ${scope.id}`} bench={bench} run={run} scope={scope} />
      ))}
      {more}
    </>
  );
}

interface ScopeProps {
  bench: Workbench;
  run: RunSnapshot;
  scope: RunningScope;
  /** For a summary, which has no way to add a variable. */
  heading?: string;
}

export function Scope({ bench, run, scope, heading }: ScopeProps) {
  const before = bench.session.value.change.value.before.runs
    .find(({ id }) => id === run.id)
    ?.scopes.find(({ id }) => id === scope.id);
  const { shown, more } = usePage(Object.entries(scope.variables), 40);
  const earlier = new Map(Object.entries(before?.variables ?? {}));
  const isOpen = run.status === "running";
  const parent = run.scopes.find(({ id }) => id === scope.parentId);
  const title =
    bench.atlas.value.nameOf({ ...scope, processId: parent?.processId ?? scope.processId }) +
    (scope.loopIndex === undefined ? "" : ` #${scope.loopIndex}`);
  const set = (name: string, value: Json) =>
    bench.player.act(
      just({
        set: { [name]: value },
        ...(scope.id !== 0 && { scope: scope.id }),
        ...(bench.snapshot.peek().runs.length > 1 && { run: run.id }),
      }),
    );
  return (
    <section class={`box scope ${scope.id === 0 ? "" : "inner"}`} aria-label={`Variables of ${title}`}>
      <div class="box-head">
        <h3>{heading ?? title}</h3>
        {!heading && <span class="muted">{scope.id === 0 ? "process" : "local"}</span>}
      </div>
      {shown.map(([name, value]) => {
        const [json, old] = [JSON.stringify(value), JSON.stringify(earlier.get(name))];
        return (
          <div key={name} class={`variable ${json === old ? "" : "changed"}`}>
            <code title={name}>{name}</code>
            {isOpen ? (
              <TextInput
                label={name}
                isBare
                isCode
                value={json}
                onCommit={(text, input) => withJson(text, input, (it) => set(name, it))}
              />
            ) : (
              <code class="value">{json}</code>
            )}
            {json !== old && (
              <span class={`change ${old === undefined ? "new" : ""}`}>{old === undefined ? "new" : `was ${old}`}</span>
            )}
          </div>
        );
      })}
      {more}
      {shown.length === 0 && <p class="muted">No variables of its own.</p>}
      {isOpen && scope.id === 0 && !heading && <NewVariable onAdd={set} />}
    </section>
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
