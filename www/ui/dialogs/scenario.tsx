import { useMemo } from "preact/hooks";
import { download } from "../../project/download.js";
import { scenarioNameOf, scenarioOf, textOf } from "../../session/scenario.js";
import { Button } from "../parts/button.js";
import { Dialog } from "../parts/dialog.js";
import { Empty } from "../parts/lists.js";
import { FilePicker } from "./open.js";
import type { DialogProps } from "./props.js";

export function ScenarioDialog({ bench, close }: DialogProps) {
  const { project, text } = useMemo(() => {
    const project = bench.project.peek();
    return { project, text: project.steps.length > 0 ? textOf(scenarioOf(project, bench.model.peek())) : "" };
  }, []);
  const name = scenarioNameOf(project);
  return (
    <Dialog title="Keep this run as a test" class="scenario" onClose={close}>
      {text ? (
        <>
          <p class="muted">
            Each step expects what you saw. Save the files side by side, and run <code>npx tokenway test {name}</code>
          </p>
          <textarea
            class="code"
            aria-label="The scenario"
            readOnly
            wrap="off"
            rows={Math.min(14, text.split("\n").length)}
            value={text}
          />
          <div class="wrap">
            <Button class="primary" icon="download" onClick={() => download(name, text)}>
              {name}
            </Button>
            {project.files.map((file) => (
              <Button key={file.name} icon="download" onClick={() => download(file.name, file.xml)}>
                {file.name}
              </Button>
            ))}
          </div>
        </>
      ) : (
        <Empty icon="scenario" title="No run to export yet">
          Play the model, and every step that you take becomes a line of a test.
        </Empty>
      )}
      <FilePicker bench={bench} close={close} accept=".json,.bpmn,.xml" title="Replay a scenario file">
        It plays on the model that is open, or on one that you choose with it.
      </FilePicker>
    </Dialog>
  );
}
