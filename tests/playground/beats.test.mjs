import assert from "node:assert/strict";
import { test } from "node:test";
import { load, Simulation } from "tokenway";
import { beatsOf, colorOf } from "tokenway/bpmn-js";
import * as b from "../support/bpmn.mjs";
import { generateModel, generateVariables, randomOf } from "../support/generate.mjs";

const traceOf = (run) => run.trace.map((event) => ({ ...event, runId: run.id }));
const idsOf = (beat, wanted) => beat.filter(({ type }) => type === wanted).map(({ elementId }) => elementId);

test("tokens that set out together travel and arrive in one beat", () => {
  const xml = b.bpmn(b.path(b.start(), b.and("split"), b.xor("via"), b.task("far")), b.path("split", b.task("near")));
  const beats = beatsOf([traceOf(new Simulation(load(xml)).start("main"))]);

  assert.deepEqual(
    beats.map((beat) => idsOf(beat, "flowTaken")),
    [["start_split"], ["split_via", "split_near"], ["via_far"]],
  );
  assert.deepEqual(
    beats.map((beat) => idsOf(beat, "entered")),
    [["start", "split"], ["via", "near"], ["far"]],
  );
});

test("on generated models, beats hold every event once, and no token leaves before it has come", () => {
  const OPENERS = { completed: "entered", cancelled: "entered", dequeued: "queued" };
  for (let seed = 0; seed < 150; seed++) {
    const run = new Simulation(load(generateModel(seed))).start("main", generateVariables(randomOf(seed)));
    for (let step = 0; step < 30 && run.tasks.length > 0; step++) {
      const [task] = run.tasks;
      run.complete(task, {}, { outcomes: task.options?.[0].id });
    }
    const trace = traceOf(run);
    const shown = beatsOf([trace]).flat();
    assert.deepEqual([shown.length, new Set(shown).size], [trace.length, trace.length], `seed ${seed}`);

    const open = new Set();
    for (const { type, scopeId, tokenId } of shown) {
      if (type in OPENERS) assert.ok(open.delete(`${OPENERS[type]} ${scopeId} ${tokenId}`), `seed ${seed}: ${type}`);
      else open.add(`${type} ${scopeId} ${tokenId}`);
    }
  }
});

test("no two of many instances share a colour", () => {
  const fallbacks = Array.from({ length: 100 }, (_, position) => colorOf(position).replace(/^[^,]*,/, ""));
  assert.equal(new Set(fallbacks).size, 100);
});
