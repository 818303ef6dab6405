// The window in which an exported history is replayed.

import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { Playback } from "../../history/playback.js";
import { type Frame, type Recording, recording } from "../../history/recording.js";
import { spelledOut } from "../../words.js";
import { Button } from "../parts/button.js";
import { Dialog } from "../parts/dialog.js";
import { Select } from "../parts/inputs.js";
import { PlayButton } from "../parts/play-button.js";
import { Track } from "../parts/track.js";

export function ReplayDialog() {
  return recording.value ? <Replay opened={recording.value} /> : null;
}

function Replay({ opened }: { opened: Recording }) {
  const { status, atlas, gaps } = opened;
  const playback = useMemo(() => new Playback(opened), [opened]);
  const holder = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    playback.open(holder.current as HTMLElement);
    return () => playback.close();
  }, [playback]);
  return (
    <Dialog title={`History of ${status.id}`} class="replay" onClose={() => (recording.value = undefined)}>
      <div class="replay-top">
        <p class="muted">
          An instance of {atlas.nameOfId(status.processId)}, {status.status} when it was exported. {gaps.join(" ")}
        </p>
        {atlas.sheets.length > 1 && (
          <Select
            label="Diagram in view"
            isBare
            value={playback.sheet.value?.key ?? ""}
            choices={atlas.sheets.map(({ key, title }) => [key, title])}
            onChoose={(key) => playback.enter(atlas.sheets.find((sheet) => sheet.key === key))}
          />
        )}
      </div>
      <div class="canvas" aria-busy={!playback.surface.view.value}>
        <div ref={holder} class="diagram" />
      </div>
      <Controls opened={opened} playback={playback} />
    </Dialog>
  );
}

function Controls({ opened, playback }: { opened: Recording; playback: Playback }) {
  const [position, isPlaying, { length }] = [playback.position.value, playback.isPlaying.value, opened.frames];
  const frame = opened.frames[position - 1];
  const caption = frame ? captionOf(frame, opened) : "Not started";
  return (
    <section class="transport" aria-label="Replay">
      <div class="transport-buttons">
        <PlayButton isPlaying={isPlaying} play={() => playback.play()} pause={() => playback.pause()} />
        <Button
          class="quiet"
          icon="back"
          label="Step back"
          isDisabled={position === 0}
          onClick={() => playback.seek(position - 1)}
        />
        <Button
          class="quiet"
          icon="step"
          label="Step"
          isDisabled={position === length}
          onClick={() => playback.step()}
        />
      </div>
      <div class="timeline">
        <p class="timeline-caption">
          <span class="timeline-count">
            {position} of {length}
          </span>
          <span class="timeline-step">{caption}</span>
          {frame && <time class="clock">{frame.beat[0]?.at}</time>}
        </p>
        <Track
          position={position}
          length={length}
          text={`Step ${position} of ${length}: ${caption}`}
          onSeek={(to) => playback.seek(to)}
        />
      </div>
    </section>
  );
}

function captionOf({ attempt, beat }: Frame, { atlas, status }: Recording): string {
  const last = beat.at(-1);
  const what = last ? `${spelledOut(last.type)}: ${atlas.nameOf(last)}` : "";
  return status.attempt > 1 ? `Attempt ${attempt}. ${what}` : what;
}
