// What a short-lived process pays: importing the library, reading chain(10) and running it once.

import { probe } from "../probe.mjs";
import { medians } from "../rounds.mjs";

export async function* measure() {
  const times = await medians({
    tokenway: () => probe("startup", "tokenway-port"),
    xstate: () => probe("startup", "xstate"),
    bpmnEngine: () => probe("startup", "bpmn-engine"),
  });
  const row = { work: "Import to the first finished instance", unit: "ms", ours: times.tokenway };
  yield { ...row, peer: "XState", theirs: times.xstate, target: { ratio: 1 } };
  yield { ...row, peer: "bpmn-engine", theirs: times.bpmnEngine };
}
