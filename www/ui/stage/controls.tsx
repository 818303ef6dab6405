// The buttons that stand on the diagram, wherever something can be done.

import type { Entry, Sheet } from "../../diagram/atlas.js";
import { grouped, type Offer, VERBS } from "../../session/offers.js";
import { accepting } from "../../session/plans.js";
import type { Workbench } from "../../workbench.js";
import { labelOf, takeAtOnce } from "../offer-actions.js";
import { Button } from "../parts/button.js";
import { Pin } from "./pin.js";

export function Controls({ bench }: { bench: Workbench }) {
  const { surface } = bench;
  const sheet = bench.navigation.sheet.value;
  if (!sheet || !surface.view.value) return null;
  const isHere = ({ processId, elementId }: { processId: string; elementId: string }) =>
    sheet.entries.get(elementId)?.processId === processId;
  const ahead = elementsAhead(bench);
  const hasArrived = ({ elementId }: Offer) => {
    const host = surface.find(elementId)?.host;
    return !ahead.has((host && surface.entryOf(host)?.id) ?? elementId);
  };
  // Where several instances wait, a button is for the one that the user has picked, or else the oldest.
  const isPicked = ({ run }: Offer) => run.id === bench.navigation.runId.value;
  const offers = bench.offers.value.filter((offer) => isHere(offer) && hasArrived(offer));
  const groups = grouped(offers.sort((a, b) => +isPicked(b) - +isPicked(a)));
  const joins = bench.snapshot.value.runs.flatMap(({ waits }) =>
    waits.filter((wait) => wait.kind === "join" && wait.stuck),
  );
  const stuck = new Map(
    joins.filter((join) => isHere(join) && !ahead.has(join.elementId)).map((join) => [join.elementId, join]),
  );
  const isIdle = bench.snapshot.value.runs.length === 0;
  return (
    <>
      {bench.outline.value.starts.filter(isHere).map((start) => (
        <Pin key={start.elementId} surface={surface} elementId={start.elementId} spot="above">
          <div class={`pill ${isIdle && start.isOuter ? "inviting" : "optional"}`}>
            <Button
              icon={isIdle ? "play" : "plus"}
              label={`Start at ${bench.atlas.value.nameOf(start)}`}
              onClick={() => bench.start(start, bench.nextInputsAt(start))}
            >
              {isIdle && start.isOuter ? "Start" : undefined}
            </Button>
          </div>
        </Pin>
      ))}
      {groups.map(([offer]) => (
        <OfferPin key={`${offer.elementId} ${offer.kind}`} bench={bench} offer={offer} />
      ))}
      {[...stuck.values()].map((join) => (
        <Pin key={join.elementId} surface={surface} elementId={join.elementId} spot="bottomRight">
          <div class="pill incident">
            <Button
              icon="warning"
              label={`Stuck: why ${bench.atlas.value.nameOf(join)} waits`}
              onClick={() => bench.navigation.reveal(join)}
            >
              Stuck
            </Button>
          </div>
        </Pin>
      ))}
      <Entrances bench={bench} sheet={sheet} />
      {bench.breakpoints.value.map((id) => (
        <Pin key={id} surface={surface} elementId={id} spot="bottomLeft">
          <span class="breakpoint" title="Breakpoint" />
        </Pin>
      ))}
    </>
  );
}

/** The engine is ahead of the animation, and a button should not appear before its token does. */
function elementsAhead({ session, player }: Workbench): Set<string> {
  const { frames, position, entry } = session.value;
  const unseen = frames.value.slice(position.value - +player.isMoving.value, entry.value?.end ?? 0);
  const arrivals = unseen.flatMap(({ beat }) => beat.filter(({ type }) => type === "entered" || type === "queued"));
  return new Set(arrivals.map(({ elementId }) => elementId));
}

function OfferPin({ bench, offer }: { bench: Workbench; offer: Offer }) {
  const { surface, navigation } = bench;
  const { kind, elementId, processId, options = [], run } = offer;
  const nameOf = (id: string) => bench.atlas.value.nameOf({ processId, elementId: id });
  const isOnFlows =
    kind === "decision" && !offer.task?.several && options.every(({ id }) => surface.find(id)?.waypoints);
  if (isOnFlows) {
    return options.map(({ id }) => (
      <Pin key={id} surface={surface} elementId={id} spot="centre" color={run.color}>
        <div class="pill">
          <Button
            icon="decision"
            label={`Choose ${nameOf(id)}`}
            onClick={() => bench.player.act(accepting(offer, {}, [id]))}
          >
            Choose
          </Button>
        </div>
      </Pin>
    ));
  }
  const element = surface.find(elementId);
  const hasSender = element?.incoming?.some(
    ({ type, source }) => type === "bpmn:MessageFlow" && source?.type !== "bpmn:Participant",
  );
  const isQuiet = offer.optional || hasSender;
  return (
    <Pin
      surface={surface}
      elementId={elementId}
      spot={isQuiet && element?.type.endsWith("Event") ? "centre" : "above"}
      color={run.color}
    >
      <div class={`pill ${kind} ${isQuiet ? "optional" : ""}`}>
        <Button icon={kind} label={labelOf(bench, offer)} onClick={() => takeAtOnce(bench, offer)}>
          {isQuiet ? undefined : VERBS[kind]}
        </Button>
        {!isQuiet && ["task", "message", "signal", "event"].includes(kind) && (
          <Button icon="more" label={`Options for ${nameOf(elementId)}`} onClick={() => navigation.reveal(offer)} />
        )}
      </div>
    </Pin>
  );
}

/** The inside of a collapsed subprocess, or the process that a call activity calls. */
function sheetBehind({ atlas, outline, navigation }: Workbench, { id, drawnId, processId }: Entry): Sheet | undefined {
  const called = outline.value.calls.get(`${processId} ${id}`);
  if (called !== undefined) return atlas.value.sheetOfProcess(called);
  return atlas.value.sheets.find(({ rootId, file }) => rootId === drawnId && file === navigation.sheet.value?.file);
}

function Entrances({ bench, sheet }: { bench: Workbench; sheet: Sheet }) {
  return [...sheet.entries.values()].map((entry) => {
    const inside = sheetBehind(bench, entry);
    if (!inside) return null;
    return (
      <Pin key={entry.id} surface={bench.surface} elementId={entry.id} spot="bottomRight">
        <div class="pill optional">
          <Button icon="enter" label={`Enter ${entry.name}`} onClick={() => bench.navigation.enter(inside)} />
        </div>
      </Pin>
    );
  });
}
