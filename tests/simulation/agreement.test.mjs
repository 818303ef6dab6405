// The example host on the bare port and the reference host, side by side on the models that both can run.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { load, Simulation } from "tokenway";
import { Host } from "../../examples/host/host.js";
import { temporaryFolder } from "../support/folder.mjs";
import { EXAMPLE_HOST_CONSTRUCTS, generateModel, generateVariables, randomOf } from "../support/generate.mjs";

const SEEDS = Number(process.env.SEEDS ?? 50);
const MOST_INPUTS = 30;
const HOUR = 3_600_000;

/** The example host does tasks at once, in an order of its own. As receive tasks, they wait for the test's order. */
function withTasksAsMessages(xml) {
  const messages = [...xml.matchAll(/<task id="(\w+)"/g)].map(([, id]) => `<message id="do_${id}"/>`);
  return xml
    .replace(/<task id="(\w+)"/g, '<receiveTask id="$1" messageRef="do_$1"')
    .replaceAll("</task>", "</receiveTask>")
    .replace("<process", `${messages.join("")}<process`);
}

const leavesOf = ({ work }) => work.flatMap((it) => (it.inner ? leavesOf(it.inner) : [it.elementId]));

function assertAlike({ instance }, run, seed) {
  const waits = run.explain().waits.filter(({ kind }) => kind !== "join");
  const status = { complete: "completed", fault: "failed" }[instance.ending?.type] ?? "running";
  assert.deepEqual(
    { seed, status: run.status, waits: waits.map(({ elementId }) => elementId).sort(), variables: run.variables },
    { seed, status, waits: leavesOf(instance).sort(), variables: instance.variables },
  );
}

async function compareHosts(seed, file) {
  const random = randomOf(seed);
  const model = load(withTasksAsMessages(generateModel(seed, { constructs: EXAMPLE_HOST_CONSTRUCTS })));
  const sim = new Simulation(model);
  const host = new Host(model.definition(), { file, now: () => sim.now.getTime(), handler: assert.fail });
  const run = sim.start("main", generateVariables(random, 1));
  await host.start(run.variables);
  for (let count = 0; count < MOST_INPUTS && run.status === "running"; count++) {
    assertAlike(host, run, seed);
    const wait = random.pick(run.explain().waits);
    if (wait.kind === "message") {
      const variables = generateVariables(random, random.below(2));
      sim.publish(wait.name, { variables });
      await host.receive(wait.name, variables);
    } else {
      sim.advance(HOUR);
      await host.run();
    }
  }
  assertAlike(host, run, seed);
}

test("after each input both hosts wait for the same things, and they end alike", async () => {
  const folder = temporaryFolder();
  for (let seed = 0; seed < SEEDS; seed++) await compareHosts(seed, join(folder, `${seed}.json`));
});
