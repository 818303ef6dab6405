// Prints the milliseconds from importing a contender to its first finished instance.

import assert from "node:assert/strict";
import { chain } from "../cases.mjs";

const model = chain(10);
const xml = model.xml();

const began = performance.now();
const { runner } = await import(`../contenders/${process.argv[2]}.mjs`);
const run = await runner({ ...model, xml: () => xml });
const done = await run();
const elapsed = performance.now() - began;

assert.equal(done, model.tasks);
console.log(elapsed);
