import assert from "node:assert/strict";
import { test } from "node:test";
import { DIAGNOSTICS_CAP, inspect, onWorkCompleted, prune } from "tokenway/port";
import * as b from "../support/bpmn.mjs";
import { brief, run } from "./support/host.mjs";

const cycle = [b.path(b.start(), b.task("a"), b.xor("x"), "a"), b.boundary("late", "a", b.timer("PT1H"))];

function afterRounds(rounds, keep) {
  const host = run(cycle, { keep });
  for (let round = 0; round < rounds; round++) host.complete("a");
  return host;
}

test("pruning drops consumed tokens, keeps cancelled ones, and leaves the sequence alone", () => {
  const { graph, state } = afterRounds(3).root;
  const whole = inspect(graph, state);
  const without = (...statuses) => ({
    ...whole,
    tokens: whole.tokens.filter(({ status }) => !statuses.includes(status)),
  });
  assert.deepEqual([without("consumed").tokens.length, without("consumed", "cancelled").tokens.length], [5, 2]);
  assert.deepEqual(inspect(graph, prune(state)), without("consumed"));
  assert.deepEqual(inspect(graph, prune(state, { dropCancelled: true })), without("consumed", "cancelled"));
});

test("pruning keeps the latest diagnostics, up to the cap", () => {
  const { graph, state } = afterRounds(60).root;
  const { diagnostics } = inspect(graph, state);
  assert.ok(diagnostics.length > DIAGNOSTICS_CAP);
  assert.deepEqual(inspect(graph, prune(state)).diagnostics, diagnostics.slice(-DIAGNOSTICS_CAP));
});

test("pruning once, twice, at every step or in the request gives the same bytes", () => {
  const once = prune(afterRounds(60).root.state);
  assert.equal(prune(once), once);
  assert.equal(afterRounds(60, prune).root.state, once);
  assert.equal(afterRounds(59).complete("a", { prune: true }).state, once);
});

test("with cancelled tokens dropped, a long run does not grow", () => {
  const sizeAfter = (rounds) => afterRounds(rounds, (state) => prune(state, { dropCancelled: true })).root.state.length;
  assert.ok(sizeAfter(2000) < 2000);
});

const KEEPS = {
  whole: undefined,
  pruned: prune,
  "pruned of cancelled tokens": (it) => prune(it, { dropCancelled: true }),
};

for (const [name, keep] of Object.entries(KEEPS)) {
  test(`late and repeated reports are absorbed by a state that is ${name}`, () => {
    const host = run(cycle, { keep });
    const [cancelled, reported] = host.work;
    host.complete("a");
    for (const work of [cancelled, reported]) {
      const answer = onWorkCompleted(host.requestFor(work));
      const { diagnostics, activeChildren, sequence } = inspect(host.root.graph, answer.state);
      assert.deepEqual(brief(answer), []);
      assert.deepEqual(diagnostics.at(-1), {
        kind: "reportAbsorbed",
        elementId: work.elementId,
        tokenId: work.tokenId,
      });
      assert.deepEqual([activeChildren, sequence], [host.inspect().activeChildren, host.inspect().sequence]);
    }
  });
}
