// The size of what a host stores between steps.

import assert from "node:assert/strict";
import { chain } from "../cases.mjs";
import * as bpmnElements from "../contenders/bpmn-elements.mjs";
import * as tokenway from "../contenders/tokenway-port.mjs";

export async function* measure() {
  yield {
    work: "Pruned state, mid-way through chain(10)",
    unit: "B",
    ours: await bytesMidWay(tokenway, chain(10)),
    peer: "bpmn-elements",
    theirs: await bytesMidWay(bpmnElements, chain(10)),
    target: { atMost: 400 },
  };
  yield {
    work: "Pruned state, full diagnostics log",
    unit: "B",
    ours: await bytesMidWay(tokenway, chain(1000)),
    target: { atMost: 2000 },
  };
}

async function bytesMidWay(contender, model) {
  const run = await contender.stepper(model);
  const states = [];
  const tasks = run((state) => states.push(state));
  assert.equal(tasks, model.tasks);
  return Buffer.byteLength(states[tasks / 2]);
}
