// Plays a generated model with a seeded random order of events.

import { load } from "tokenway";
import { FULL } from "tokenway/port";
import { ERROR_CODES, generateModel, generateVariables, randomOf } from "../../support/generate.mjs";
import { Host, NO_INCIDENTS } from "./host.mjs";

const EVENTS = 40;

/** The host afterwards. The events depend on the seed and on the commands, and never on the states. */
export function walk(seed, keep) {
  const random = randomOf(seed);
  const capabilities = seed % 4 === 0 ? NO_INCIDENTS : FULL;
  const host = new Host(load(generateModel(seed)).definition(), {
    variables: generateVariables(random),
    capabilities,
    keep,
  });
  const seen = new Set();
  host.start();
  for (let fuel = EVENTS; fuel > 0 && !host.ending; fuel--) {
    const open = host.work.filter(({ inner, bound }) => !inner && bound.kind !== "awaitCompensation");
    if (open.length === 0) break;
    for (const work of open) seen.add(work);
    // Now and then the report is late or repeated, or a variable is missing.
    const work = random.pick(random.oneIn(10) ? [...seen].filter(({ scope }) => isRunning(host, scope)) : open);
    host.variables = { ...generateVariables(random, fuel), ...(random.oneIn(25) && { a: undefined }) };
    if (random.oneIn(work.bound.kind === "task" ? 14 : 60)) host.fail(work, random.pick([...ERROR_CODES, undefined]));
    else host.complete(work, { outcomes: work.input?.options && [random.pick(work.input.options).id] });
  }
  return host;
}

const isRunning = (host, scope) => !scope.caller || host.work.includes(scope.caller);
