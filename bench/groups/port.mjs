// One step with the state as a string before and after, as in a host that keeps nothing in memory.

import { chain } from "../cases.mjs";
import * as bpmnElements from "../contenders/bpmn-elements.mjs";
import * as tokenway from "../contenders/tokenway-port.mjs";
import * as xstate from "../contenders/xstate.mjs";
import { microsecondsPerUnit } from "../rounds.mjs";

export async function* measure() {
  for (const model of [chain(10), chain(100)]) {
    const times = await microsecondsPerUnit(model.tasks, {
      tokenway: tokenway.stepper(model),
      xstate: xstate.stepper(model),
      bpmnElements: await bpmnElements.stepper(model),
    });
    const row = { work: `Stateless step, ${model.name}`, unit: "µs", ours: times.tokenway };
    yield { ...row, peer: "XState", theirs: times.xstate, target: { ratio: 2 } };
    yield { ...row, peer: "bpmn-elements", theirs: times.bpmnElements, target: { ratio: 500 } };
  }
}
