// A task completed by a JavaScript handler, with the start and end of its instance shared among its tasks.

import { chain, loop, nested, order } from "../cases.mjs";
import * as bpmnEngine from "../contenders/bpmn-engine.mjs";
import * as tokenSimulation from "../contenders/token-simulation.mjs";
import * as tokenway from "../contenders/tokenway-simulation.mjs";
import * as xstate from "../contenders/xstate.mjs";
import { microsecondsPerUnit } from "../rounds.mjs";

export async function* measure() {
  for (const model of [chain(10), chain(100), loop(1000), nested(10), order()]) {
    const times = await microsecondsPerUnit(model.tasks, {
      tokenway: tokenway.runner(model),
      traced: tokenway.runner(model, { trace: true }),
      xstate: xstate.runner(model),
      tokenSimulation: await tokenSimulation.runner(model),
      bpmnEngine: await bpmnEngine.runner(model),
    });
    const row = { work: `A task, ${model.name}`, unit: "µs", ours: times.tokenway };
    const traced = { work: `A task, ${model.name}, trace on`, unit: "µs", ours: times.traced };
    yield { ...row, peer: "XState", theirs: times.xstate, target: { ratio: 3 } };
    yield { ...row, peer: "bpmn-js-token-simulation", theirs: times.tokenSimulation };
    yield { ...row, peer: "bpmn-engine", theirs: times.bpmnEngine };
    yield { ...traced, peer: "XState", theirs: times.xstate, target: { ratio: 2 } };
  }
}
