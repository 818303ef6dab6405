// The bar under the diagram.

import type { Editor } from "../editor/editor.js";
import { captionOf } from "../session/captions.js";
import { SPEEDS } from "../session/player.js";
import { clockTime, counted } from "../words.js";
import type { Workbench } from "../workbench.js";
import type { DialogName } from "./dialogs/index.js";
import { Button } from "./parts/button.js";
import { Icon } from "./parts/icon.js";
import { Select } from "./parts/inputs.js";
import { PlayButton } from "./parts/play-button.js";
import { Track } from "./parts/track.js";

/** More ticks than this run into each other. */
const MOST_TICKS = 80;

export function Transport({ bench, show }: { bench: Workbench; show(name: DialogName): void }) {
  const { player } = bench;
  const { position, frames } = bench.session.value;
  const isPlaying = player.isPlaying.value;
  const { earlier } = bench.project.value;
  return (
    <section class="transport" aria-label="Playback">
      <div class="transport-buttons">
        <PlayButton isPlaying={isPlaying} play={() => bench.play()} pause={() => player.pause()} />
        <Button
          class="quiet"
          icon="back"
          label="Step back"
          isDisabled={position.value === 0}
          onClick={() => player.seek(position.value - 1)}
        />
        <Button class="quiet" icon="step" label="Step" onClick={() => player.step()} />
        <Button
          class="quiet"
          icon="restart"
          label="Restart"
          isDisabled={frames.value.length === 0}
          onClick={() => bench.restart()}
        />
      </div>
      <Timeline bench={bench} />
      <div class="transport-options">
        <Select
          label="Speed"
          isBare
          value={String(player.speed.value)}
          choices={SPEEDS.map((speed) => [String(speed), `${speed}×`])}
          onChoose={(speed) => (player.speed.value = Number(speed))}
        />
        <Button class="quiet" icon="history" label={`Earlier runs (${earlier.length})`} onClick={() => show("earlier")}>
          {earlier.length || undefined}
        </Button>
      </div>
    </section>
  );
}

function Timeline({ bench }: { bench: Workbench }) {
  const { position, frames, entries, entry, stepCount, snapshot } = bench.session.value;
  const caption = entry.value ? captionOf(entry.value.step, bench.atlas.value) : "Not started";
  const count = entries.value.length > 0 ? `${stepCount.value} of ${entries.value.length}` : "";
  const { now } = snapshot.value;
  return (
    <div class="timeline">
      <p class="timeline-caption">
        {count && <span class="timeline-count">{count}</span>}
        <span class="timeline-step">{caption}</span>
        {!Number.isNaN(now) && (
          <time class="clock" title="The simulation's clock, in UTC">
            <Icon name="timer" />
            {clockTime(now)}
          </time>
        )}
      </p>
      <Track
        position={position.value}
        length={frames.value.length}
        text={count ? `Step ${count}: ${caption}` : caption}
        ticks={entries.value.length <= MOST_TICKS ? entries.value.map(({ end }) => end) : []}
        onSeek={(to) => bench.player.seek(to)}
      />
    </div>
  );
}

export function EditBar({ bench, editor }: { bench: Workbench; editor: Editor }) {
  const { canUndo, canRedo } = editor.history.value;
  const findings = bench.model.value.findings.filter(({ severity }) => severity !== "info").length;
  return (
    <section class="transport" aria-label="Editing">
      <div class="transport-buttons">
        <Button class="primary play" icon="play" onClick={() => bench.play()}>
          Play
        </Button>
        <Button class="quiet" icon="undo" label="Undo" isDisabled={!canUndo} onClick={() => editor.commands.undo()} />
        <Button class="quiet" icon="redo" label="Redo" isDisabled={!canRedo} onClick={() => editor.commands.redo()} />
      </div>
      <p class="muted" role="status">
        {findings > 0 ? `${counted(findings, "finding")} to look at.` : "No findings."} Edits are kept in this browser.
      </p>
    </section>
  );
}
