// The diagram, and all that floats over it.

import { useEffect } from "preact/hooks";
import type { Drawn, Surface } from "../../diagram/surface.js";
import type { Editor } from "../../editor/editor.js";
import { opening } from "../../opening.js";
import type { Workbench } from "../../workbench.js";
import { BatchCard, BatchPins } from "../batch/layer.js";
import { Button } from "../parts/button.js";
import { Icon } from "../parts/icon.js";
import { Select } from "../parts/inputs.js";
import { Card } from "./card.js";
import { Controls } from "./controls.js";
import { FindingPins } from "./finding-pins.js";
import { useDiagram } from "./use-diagram.js";
import { useKeptFocus } from "./use-kept-focus.js";

const ZOOM_STEP = 1.25;
/** Below this scale, full-size buttons would hide the diagram. */
const DISTANT = 0.55;
const WITHOUT_DATA = "This run ignores all data, and any branch can be chosen. Restart to play with data again.";
const ON_BATCHES = "Press a button on the diagram to set a chance or a duration. A batch reads no data.";

export function Stage({ bench, editor }: { bench: Workbench; editor: Editor }) {
  const { navigation } = bench;
  const mode = bench.mode.value;
  const surface = { run: bench.surface, edit: editor.surface, batch: bench.batch.surface }[mode];
  const holder = useDiagram(bench, surface);
  useKeptFocus(".pins, .card", ".stage .djs-container > svg");
  useEffect(() => {
    const onClick = ({ element }: { element: Drawn }) => {
      const entry = surface.entryOf(element);
      const hasCard = entry && { run: entry.isNode, edit: false, batch: true }[mode];
      navigation.focus.value = hasCard ? { processId: entry.processId, elementId: entry.id } : undefined;
    };
    surface.viewer.on("element.click", onClick);
    return () => surface.viewer.off("element.click", onClick);
  }, [surface, mode]);

  const project = bench.project.value;
  const hint = { run: project.ignoresData ? WITHOUT_DATA : project.hint, edit: undefined, batch: ON_BATCHES }[mode];
  const focus = navigation.focus.value;
  // The editor has no cards: its panel shows what is selected.
  useEffect(() => {
    const element = focus && mode === "edit" && surface.find(focus.elementId);
    if (!element) return;
    editor.select(element.id);
    navigation.closeCard();
  }, [focus, mode, surface.imports.value]);
  const key = `${mode} ${focus?.processId} ${focus?.elementId}`;
  return (
    <section class={`stage ${mode}`} aria-label="Diagram" aria-busy={!surface.view.value}>
      <div class="stage-top">
        <Trail bench={bench} />
        {hint && (
          <p class="hint">
            <Icon name="hint" />
            <span>{hint}</span>
          </p>
        )}
      </div>
      <div class="canvas">
        <div ref={holder} class="diagram" />
        <div class={`pins ${(surface.view.value?.scale ?? 1) < DISTANT ? "distant" : ""}`}>
          <FindingPins bench={bench} surface={surface} onPick={(place) => navigation.reveal(place)} />
          {mode === "run" && <Controls bench={bench} />}
          {mode === "batch" && <BatchPins bench={bench} />}
        </div>
        {focus && mode === "run" && <Card key={key} bench={bench} place={focus} />}
        {focus && mode === "batch" && <BatchCard key={key} bench={bench} place={focus} />}
        <Zoom surface={surface} />
      </div>
      {opening.value && (
        <p class="busy" role="status">
          Opening {opening.value}…
        </p>
      )}
    </section>
  );
}

function Trail({ bench }: { bench: Workbench }) {
  const { navigation } = bench;
  const { sheets } = bench.atlas.value;
  const trail = navigation.trail.value;
  if (sheets.length < 2) return null;
  return (
    <nav class="trail" aria-label="Diagrams">
      {trail.slice(0, -1).map((sheet) => (
        <Button
          key={sheet.key}
          class="quiet crumb"
          label={`Back to ${sheet.title}`}
          onClick={() => navigation.enter(sheet)}
        >
          {sheet.title}
        </Button>
      ))}
      <Select
        label="Diagram in view"
        isBare
        value={trail.at(-1)?.key ?? ""}
        choices={sheets.map(({ key, title }) => [key, title])}
        onChoose={(key) => sheets.filter((sheet) => sheet.key === key).map((sheet) => navigation.enter(sheet))}
      />
    </nav>
  );
}

function Zoom({ surface }: { surface: Surface }) {
  return (
    <div class="zoom">
      <Button class="quiet" icon="minus" label="Zoom out" onClick={() => surface.zoomBy(1 / ZOOM_STEP)} />
      <Button class="quiet" icon="fit" label="Fit the diagram" onClick={() => surface.fit()} />
      <Button class="quiet" icon="plus" label="Zoom in" onClick={() => surface.zoomBy(ZOOM_STEP)} />
    </div>
  );
}
