// The JavaScript heap and wasm memory that waiting instances add.

import { probe } from "../probe.mjs";
import { medians } from "../rounds.mjs";

const INSTANCES = 10_000;
const ROUNDS = 3;

export async function* measure() {
  const megabytes = (contender, count) => () => (probe("memory", contender, count) * INSTANCES) / 1e6;
  const sizes = await medians(
    {
      tokenway: megabytes("tokenway-simulation", INSTANCES),
      xstate: megabytes("xstate", INSTANCES),
      tokenSimulation: megabytes("token-simulation", INSTANCES),
      // All of them would not fit in Node's heap.
      bpmnEngine: megabytes("bpmn-engine", 200),
    },
    ROUNDS,
  );
  const row = { work: "10,000 waiting instances", unit: "MB", ours: sizes.tokenway };
  yield { ...row, peer: "XState, snapshots", theirs: sizes.xstate, target: { atMost: 5 } };
  yield { ...row, peer: "bpmn-js-token-simulation", theirs: sizes.tokenSimulation };
  yield { ...row, peer: "bpmn-engine, scaled from 200", theirs: sizes.bpmnEngine };
}
