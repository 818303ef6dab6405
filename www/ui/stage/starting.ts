// What the button on a start event does.

import { withFreshOrderId } from "../../examples/serial.js";
import type { Variables } from "../../project/project.js";
import type { Start } from "../../session/outline.js";
import { carrying, just } from "../../session/plans.js";
import type { Workbench } from "../../workbench.js";

export function nextInputsAt(bench: Workbench, { processId }: Start): Variables {
  return withFreshOrderId(bench.project.value, bench.inputsFor(processId), bench.snapshot.value.runs);
}

export function startAt(bench: Workbench, start: Start): void {
  if (bench.snapshot.value.runs.length === 0) bench.start(start);
  else bench.player.act(just(carrying(start.step, nextInputsAt(bench, start))));
}
