import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "tokenway";
import * as b from "../support/bpmn.mjs";
import { randomOf } from "../support/generate.mjs";
import { Host, run } from "./support/host.mjs";

/**
 * Tasks, boundary events and inclusive joins with flows anywhere. A task takes the flows that its outcomes name, and a
 * join leads to a task of its own, so which joins have fired can be read from the commands.
 */
function tangle(random) {
  const ids = (prefix, count) => Array.from({ length: count }, (_, index) => prefix + index);
  const joins = ids("j", 1 + random.below(3));
  const tasks = [...ids("t", 3 + random.below(6)), ...joins.map((join) => `after_${join}`)];
  const boundaries = tasks.filter(() => random.oneIn(6)).map((task) => [task, `on_${task}`]);
  const targets = [...tasks.filter((id) => id.startsWith("t")), ...joins, ...joins];
  const someTargets = (count) => [...new Set(Array.from({ length: count }, () => random.pick(targets)))];
  const flows = [
    ...someTargets(4).map((target) => ["start", target]),
    ...tasks.flatMap((task) => someTargets(random.below(3) + random.below(2)).map((target) => [task, target])),
    ...boundaries.map(([, boundary]) => [boundary, random.pick(targets)]),
    ...joins.map((join) => [join, `after_${join}`]),
  ];
  const xml = b.bpmn(
    [b.start(), tasks.map((id) => b.task(id)), joins.map((id) => b.or(id))],
    boundaries.map(([task, id]) => b.boundary(id, task, b.error())),
    flows.map(([from, to]) => (tasks.includes(from) ? b.path(from, b.onOutcome(to), to) : b.path(from, to))),
  );
  return { xml, joins, flows, boundaries };
}

/** BPMN 13.4.3, by brute force: a token that can reach an empty flow holds the join, unless it can reach a filled one. */
function isEnabled({ flows, boundaries }, join, { active, queued }) {
  const isFilled = ([from, to]) => queued.some((flow) => flow[0] === from && flow[1] === to);
  const incoming = flows.filter(([, to]) => to === join);
  const holds = (position) => {
    const reached = new Set([position]);
    for (const node of reached)
      for (const [from, to] of [...flows, ...boundaries]) if (from === node && to !== join) reached.add(to);
    const reachable = incoming.filter(([from]) => reached.has(from));
    return reachable.length > 0 && !reachable.some(isFilled);
  };
  const positions = [...active, ...queued.map(([, to]) => to)].filter((node) => node !== join);
  return incoming.some(isFilled) && !positions.some(holds);
}

/** Moves the oracle's tokens along `taken`, and then fires `firings`, each of which must be enabled in its turn. */
function follow(model, marking, taken, firings, seed) {
  for (const flow of taken) {
    // With one incoming flow a gateway does not join, and the token passes straight through.
    const isJoin = model.joins.includes(flow[1]);
    if (isJoin && model.flows.filter(([, to]) => to === flow[1]).length > 1) marking.queued.push(flow);
    else marking.active.push(isJoin ? `after_${flow[1]}` : flow[1]);
  }
  for (const join of firings.filter((id) => model.flows.filter(([, to]) => to === id).length > 1)) {
    assert.ok(isEnabled(model, join, marking), `seed ${seed}: ${join} fired too early`);
    marking.queued = marking.queued.filter((flow, index, all) => flow[1] !== join || all.indexOf(flow) !== index);
    marking.active.push(`after_${join}`);
  }
  for (const join of model.joins) assert.ok(!isEnabled(model, join, marking), `seed ${seed}: ${join} did not fire`);
}

test("inclusive joins in tangled graphs fire exactly when the two-part path rule says", () => {
  let waits = 0;
  for (let seed = 0; seed < Number(process.env.SEEDS ?? 600); seed++) {
    const random = randomOf(seed);
    const model = tangle(random);
    const host = new Host(load(model.xml).definition());
    const flowsFrom = (id) => model.flows.filter(([from]) => from === id);
    const unreached = (id) => !model.flows.some(([, to]) => to === id);
    const loose = [...new Set(host.root.definition.scopes[0].elements.map(({ id }) => id))].filter(
      (id) => /^[tj]/.test(id) && unreached(id),
    );
    const marking = { active: loose.map((id) => (id.startsWith("j") ? `after_${id}` : id)), queued: [] };
    const check = (taken, { commands }) => {
      const firings = commands
        .filter(({ elementId }) => elementId.startsWith("after_"))
        .map(({ elementId }) => elementId.slice("after_".length));
      follow(model, marking, taken, firings, seed);
      assert.deepEqual({ seed, open: host.open }, { seed, open: [...marking.active].sort() });
      waits += marking.queued.length;
    };
    check(flowsFrom("start"), host.start());
    for (let step = 0; step < 25 && host.work.length > 0; step++) {
      const work = random.pick(host.work);
      const [outgoing, escapes] = [flowsFrom(work.elementId), flowsFrom(`on_${work.elementId}`)];
      const first = random.pick(outgoing);
      const taken = outgoing.filter((flow) => flow === first || random.oneIn(4));
      marking.active.splice(marking.active.indexOf(work.elementId), 1);
      if (escapes.length > 0 && random.oneIn(2)) check(escapes, host.fail(work));
      else check(taken, host.complete(work, { outcomes: taken.map(([, to]) => to) }));
    }
  }
  assert.ok(waits > 1000, "too few joins had to wait");
});

test("a token that can go back through the split to a filled flow does not hold the join", () => {
  const host = run([
    b.path(b.start(), b.task("a"), b.or("join"), b.task("z")),
    b.path("a", b.task("b"), "join"),
    b.path("b", "a"),
  ]);
  host.complete("a");
  assert.deepEqual(host.open, ["b", "z"]);
});
