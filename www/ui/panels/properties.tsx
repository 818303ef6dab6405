import { useSignal } from "@preact/signals";
import type { Entry } from "../../diagram/atlas.js";
import type { Editor } from "../../editor/editor.js";
import { fieldsOf } from "../../editor/fields.js";
import type { Subject } from "../../editor/moddle.js";
import { spelledOut } from "../../words.js";
import type { Workbench } from "../../workbench.js";
import { Remarks } from "../check/remarks.js";
import { Button } from "../parts/button.js";
import { Select, TextInput } from "../parts/inputs.js";
import { Empty } from "../parts/lists.js";

const FOLLOWERS = {
  Task: "bpmn:Task",
  Gateway: "bpmn:ExclusiveGateway",
  Event: "bpmn:IntermediateThrowEvent",
  End: "bpmn:EndEvent",
};

const choicesOf = (entries: Entry[]) =>
  entries.map(({ drawnId, name, isNode }): [string, string] => [drawnId, isNode ? name : `Flow: ${name}`]);

export function Properties({ bench, editor }: { bench: Workbench; editor: Editor }) {
  const subject = editor.subject.value;
  const sheet = bench.navigation.sheet.value;
  const entries = [...(sheet?.entries.values() ?? [])];
  const id = subject?.node.id ?? "";
  const listed = entries.find(({ drawnId }) => drawnId === id);
  return (
    <>
      <Select
        label="Element"
        value={id}
        choices={[[listed ? "" : id, listed || !id ? "None" : id], ...choicesOf(entries)]}
        onChoose={(chosen) => editor.select(chosen)}
      />
      {subject ? (
        <div key={id} class="stack">
          <p class="muted">
            {spelledOut(subject.node.$type.replace("bpmn:", ""))} <code>{id}</code>
          </p>
          <Remarks bench={bench} elementId={listed?.id ?? id} />
          {fieldsOf(subject).map(({ label, value, choices, set, example, isCode }) =>
            choices ? (
              <Select key={label} label={label} value={value} choices={Object.entries(choices)} onChoose={set} />
            ) : (
              <TextInput key={label} label={label} value={value} example={example} isCode={isCode} onCommit={set} />
            ),
          )}
          <Structure editor={editor} subject={subject} entries={entries} />
        </div>
      ) : (
        <Empty icon="decision" title="Select an element">
          Its conditions, timers and loop settings appear here. You can also add elements after it.
        </Empty>
      )}
    </>
  );
}

function Structure({ editor, subject, entries }: { editor: Editor; subject: Subject; entries: Entry[] }) {
  const [target, type] = [useSignal(""), useSignal("")];
  const is = (type: string) => subject.node.$instanceOf(`bpmn:${type}`);
  const targets = entries.filter(
    ({ id, drawnId, isNode }) => isNode && editor.surface.has(id) && editor.canConnect(subject, drawnId),
  );
  const targetId = (targets.find(({ drawnId }) => drawnId === target.value) ?? targets[0])?.drawnId;
  const types = is("FlowNode") ? editor.replacementsOf(subject) : {};
  const typeId = type.value in types ? type.value : Object.keys(types)[0];
  return (
    <div class="stack structure">
      {is("FlowNode") && !is("EndEvent") && (
        <fieldset class="wrap">
          <legend>Add after it</legend>
          {Object.entries(FOLLOWERS).map(([name, type]) => (
            <Button
              key={name}
              class="small"
              label={`Add ${name.toLowerCase()}`}
              onClick={() => editor.append(subject, type)}
            >
              {name}
            </Button>
          ))}
        </fieldset>
      )}
      {is("FlowNode") && targetId && (
        <div class="row">
          <Select
            label="Connect it to"
            value={targetId}
            choices={choicesOf(targets)}
            onChoose={(id) => (target.value = id)}
          />
          <Button onClick={() => editor.connect(subject, targetId)}>Connect</Button>
        </div>
      )}
      {typeId && (
        <div class="row">
          <Select
            label="Change its type to"
            value={typeId}
            choices={Object.entries(types).map(([id, { label }]) => [id, label])}
            onChoose={(id) => (type.value = id)}
          />
          <Button onClick={() => types[typeId]?.action()}>Change</Button>
        </div>
      )}
      <div class="wrap">
        {is("Activity") && (
          <Button class="small" icon="timer" onClick={() => editor.attachTimer(subject)}>
            Attach a timer
          </Button>
        )}
        <Button class="small danger" icon="remove" onClick={() => subject.modeling.removeElements([subject.element])}>
          Delete
        </Button>
      </div>
    </div>
  );
}
