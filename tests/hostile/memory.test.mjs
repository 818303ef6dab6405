// A simulation that keeps more and more stops short of the wasm's 4 GiB. It has a file, and so a process, of its own.

import assert from "node:assert/strict";
import { test } from "node:test";
import { begin, open, refusal, simulate, user } from "../simulation/drive.mjs";
import * as b from "../support/bpmn.mjs";

test("a simulation that keeps a large value at every timer is stopped, and no simulation is lost", () => {
  const keeper = user("keep", b.mappings({ inputs: { copy: '= x + "!"' } }));
  const xml = b.bpmn(user("a"), b.path(b.boundary("tick", "a", b.cycle("R/PT1M"), b.nonInterrupting), keeper));
  const bystander = begin(b.bpmn(user("waits")));
  const { sim, run } = begin(xml, { x: "x".repeat(15 * 1024 * 1024) });

  const full = refusal("limit-exceeded", /memory in use is past the limit of 2560 MiB/);
  assert.throws(() => sim.advance("P1D"), full);
  const kept = open(run).filter((id) => id === "keep").length;
  assert.ok(kept > 128 && kept * 15 <= 2560 + 15, `${kept} copies were kept`);
  assert.equal(sim.now - Date.parse("2030-01-01T00:00:00Z"), (kept + run.incidents.length) * 60_000);

  assert.throws(() => bystander.run.complete("waits"), full);
  assert.throws(() => simulate(xml), full);
  assert.deepEqual(open(bystander.run), ["waits"]);
  assert.match(bystander.sim.save(), /waits/);
});
