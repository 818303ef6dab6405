// Generated models and random inputs come to the same on an `Engine` as in a `Simulation`. A failure names its seed.

import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "tokenway";
import * as b from "../support/bpmn.mjs";
import { ERROR_CODES, generateModel, generateVariables, MESSAGES, randomOf, SIGNALS } from "../support/generate.mjs";
import { Twins } from "./crash/support/twins.mjs";

const FIRST_SEED = Number(process.env.SEED ?? 0);
const SEEDS = Number(process.env.SEEDS ?? (process.env.SEED ? 1 : 300));
const MOST_INPUTS = 40;

function giveInput(twins, random) {
  const { tasks, incidents } = twins.run;
  const variables = generateVariables(random, random.below(2));
  const position = random.below(tasks.length);
  const outcomes = random.pick(tasks[position]?.options ?? [])?.id;
  const complete = () => twins.complete(position, outcomes ? undefined : variables, { outcomes });
  const inputs = [
    ...(tasks.length > 0
      ? [...Array(8).fill(complete), () => twins.throwError(position, random.pick(ERROR_CODES))]
      : []),
    ...(incidents.length > 0 ? [() => twins.resolve(random.below(incidents.length), variables)] : []),
    () => twins.publish(random.pick(MESSAGES), random.oneIn(2)),
    () => twins.broadcast(random.pick(SIGNALS)),
    () => twins.setVariables({ ...variables, ...(random.oneIn(3) && { items: "no list", c: 1 }) }),
    () => twins.advance("PT1H"),
  ];
  return random.pick(inputs)();
}

/** `disturb` gets the twins and the model's XML, at random between inputs. */
async function play(seed, disturb) {
  const [random, xml] = [randomOf(seed), generateModel(seed)];
  const twins = await Twins.start(load(xml), generateVariables(random, 1));
  for (let count = 0; count < MOST_INPUTS && twins.run.status === "running"; count++) {
    await giveInput(twins, random);
    if (random.oneIn(3)) await disturb(twins, xml, count);
    await twins.compare();
  }
  await twins.engine.close();
}

async function playAll(seeds, disturb) {
  for (let seed = FIRST_SEED; seed < FIRST_SEED + seeds; seed++) {
    await play(seed, disturb).catch((cause) => {
      throw new Error(`Seed ${seed}: ${cause.message}`, { cause });
    });
  }
}

/** The same behaviour on the same lines, with every element at another position in its scope. */
function shifted(xml, by) {
  let count = 0;
  const spare = () => `<task id="spare${count++}" isForCompensation="true"/>`;
  return xml.replaceAll("<startEvent ", (opening) => Array.from({ length: by }, spare).join("") + opening);
}

test("an engine that is reopened at random has the tasks, variables, incidents and status of a simulation", () =>
  playAll(SEEDS, (twins) => twins.reopen()));

test("so has one that is migrated at random, to models that behave alike", () =>
  playAll(SEEDS / 3, (twins, xml, count) => twins.migrate(load(shifted(xml, count % 3)))));

for (const [name, eventOf, value, occur] of [
  ["catch", (it) => b.message("paid", it), "twin", (twins) => twins.publish("paid", true)],
  ["timer", (it) => b.timer(it), "PT1H", (twins) => twins.advance("PT1H")],
]) {
  test(`a ${name} that an incident kept from being armed is as old as its token`, async () => {
    const each = b.multiInstance({ collection: "= [1, 2]", item: "n" });
    const wait = b.catchEvent("wait", eventOf(`= if n = 1 then late else "${value}"`));
    const xml = b.bpmn(b.path(b.start(), b.subProcess("each", each, b.path(wait, b.element("userTask", "after")))));
    const twins = await Twins.start(load(xml), {});
    await twins.resolve(0, {});
    await twins.reopen();
    await twins.resolve(0, { late: value });
    await occur(twins);
    await twins.compare();
    assert.equal(twins.run.variablesOf(twins.run.tasks[0]).n, 1);
    await twins.engine.close();
  });
}
