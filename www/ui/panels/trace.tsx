// What has happened, newest step first.

import type { RunEvent } from "tokenway/bpmn-js";
import { captionOf, whatHappened } from "../../session/captions.js";
import type { Entry } from "../../session/session.js";
import type { Workbench } from "../../workbench.js";
import { Dot, Empty, usePage } from "../parts/lists.js";

/** The diagram shows the flows and joins, and the Port tab the calls. */
const isListed = ({ type }: RunEvent) => type !== "portCall" && type !== "dequeued";

export function Trace({ bench }: { bench: Workbench }) {
  const { entries, stepCount } = bench.session.value;
  const { shown, more } = usePage(entries.value.slice(0, stepCount.value).reverse(), 15);
  if (shown.length === 0) {
    return (
      <Empty icon="history" title="Nothing has happened yet">
        Every step is listed here, with all that it set off.
      </Empty>
    );
  }
  return (
    <>
      {shown.map((entry, index) => (
        <StepTrace key={entry.end} bench={bench} entry={entry} number={stepCount.value - index} />
      ))}
      {more}
    </>
  );
}

function StepTrace({ bench, entry, number }: { bench: Workbench; entry: Entry; number: number }) {
  const { shown, more } = usePage(entry.events.filter(isListed), 40);
  const [atlas, { runs }] = [bench.atlas.value, bench.snapshot.value];
  return (
    <div class="trace-step">
      <h3>
        <span class="count">{number}</span>
        <button type="button" class="link" title="Go back to this step" onClick={() => bench.player.seek(entry.end)}>
          {captionOf(entry.step, atlas)}
        </button>
      </h3>
      <ol class="events">
        {shown.map((event, index) => {
          const { verb, detail } = whatHappened(event);
          return (
            <li key={index} class={event.type}>
              <Dot color={runs.find(({ id }) => id === event.runId)?.color} />
              <span class="verb">{verb}</span>
              <span>
                {atlas.nameOf(event)}
                {detail && <span class="muted">: {detail}</span>}
              </span>
            </li>
          );
        })}
      </ol>
      {shown.length === 0 && <p class="muted">No token moved.</p>}
      {more}
    </div>
  );
}
