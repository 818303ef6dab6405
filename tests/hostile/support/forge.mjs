// Changes to a state of the port that keep its shape, so that they get past the checks on reading it.

import { seal } from "../../port/support/seal.mjs";
import { mutateJson } from "./mutate.mjs";

const PHASES = [
  ...["fresh", "starting", "idle", "running", "interrupted", "closing", "cancelling", "compensating"],
  ...["completed", "terminated", "cancelled", "compensated"],
];
const PURPOSES = ["mapping", "assign", "decision", "activation", "incident", "yield", "awaitCompensation", "release"];

/** Makers of every part that a state can have, with positions that mostly exist in the scope. */
function partsOf({ below, pick, oneIn }, { elements, flows }, state) {
  const some = (make) => Array.from({ length: below(4) }, make);
  const maybe = (make) => (oneIn(2) ? make() : undefined);
  const count = () => (oneIn(6) ? pick([2 ** 32 - 1, 2 ** 32 - 2]) : below(4));
  const size = () => pick([0, 1, 2, 3, 40]);
  const [node, flow] = [() => below(elements.length + 1), () => below(flows.length)];
  const token = () => pick([0, ...state.tokens.map(([id]) => id)]);
  const answer = () => pick([true, false, null]);
  const fault = () => ({ code: "bpmn.work.faulted", message: "", errorCode: maybe(() => "E0"), node: node() });
  const compensable = () => ({
    id: below(state.sequence + 3),
    node: node(),
    iteration: maybe(() => ({ of: node(), index: count() })),
    handle: maybe(() => "1"),
  });
  const move = () =>
    pick([{ arrive: flow() }, { enter: node() }, { compensate: token() }, { throw: [token(), count()] }, "testAdHoc"]);
  const gate = () => ({ activationCount: count(), waitingForStart: oneIn(2) });
  const next = () =>
    pick([
      ...["nothing", "openAdHoc", "admit", { throw: count() }, { startBody: count() }, { resume: some(move) }],
      ...[{ begin: maybe(node) ?? null }, { activate: some(node) }, { openLoop: maybe(size) ?? null }],
      ...[{ endIteration: [count(), {}, answer()] }, { repeat: [{}, answer()] }],
      ...[{ testGate: answer() }, { testAdHoc: answer() }],
      { leave: { outcomes: maybe(() => ["Cancelled"]), chosen: maybe(() => some(flow)), gate: maybe(gate) } },
    ]);
  const standing = () => ({
    ...{ starts: count(), isCutting: oneIn(3), domains: some(() => [count(), ""]), winners: some(count) },
    ...{ failures: count(), failure: maybe(fault), isResolved: oneIn(3), progress: some(() => 1), unchanged: count() },
  });
  const loop = () => {
    const [completed, started] = [count(), count()].sort((a, b) => a - b);
    return {
      total: size(),
      started,
      completed,
      items: maybe(() => some(size)),
      outputs: some(size),
      standing: maybe(standing),
    };
  };
  const errand = () => ({
    purpose: pick([...PURPOSES, "incident", "incident", "cut", { send: below(2) }, { caughtMapping: below(2) }]),
    next: next(),
  });
  const role = () =>
    pick([
      ...["visit", "working", "deferred", "undoing", { iteration: count() }, { listener: [below(2), count()] }],
      ...[{ loop: loop() }, { errand: errand() }, { errand: errand() }],
      { run: { remaining: some(compensable), releases: maybe(() => ["1", token()]), effect: maybe(count) } },
    ]);
  const queued = () => {
    const at = flow();
    return {
      node: elements.findIndex(({ id }) => id === flows[at]?.target),
      role: { [pick(["queued", "spent"])]: at },
    };
  };
  const phase = () => pick([...PHASES, { failing: fault() }, { failed: fault() }]);
  return { node, token, role, queued, phase, compensable, loop, next };
}

/** One change to `json`, a state of `scope`. `donor` is another state of the same run. */
export function forgeState(random, scope, json, donor) {
  const { pick, oneIn } = random;
  const state = JSON.parse(json);
  const make = partsOf(random, scope, state);
  const [id, victim = {}] = pick(state.tokens) ?? [];
  const add = (token) => state.tokens.push([++state.sequence, token]);
  const roleWith = (name) => pick(state.tokens.map(([, { role }]) => role).filter((role) => role[name])) ?? {};
  if (oneIn(6)) return mutateJson(random, json, donor);
  pick([
    () => add({ node: victim.node, owner: oneIn(2) ? id : make.token(), role: make.role() }),
    () => add({ node: make.node(), owner: make.token(), role: make.role() }),
    () => add({ ...make.queued(), owner: oneIn(4) ? make.token() : 0 }),
    () => add({ ...victim }),
    () => add({ ...pick(JSON.parse(donor).tokens)?.[1], owner: make.token() }),
    () => Object.assign(victim, pick([{ role: make.role() }, { node: make.node() }, { owner: make.token() }])),
    () => Object.assign(state, { tokens: state.tokens.filter(([other]) => other !== id) }),
    () => Object.assign(roleWith("loop"), { loop: make.loop() }),
    () => Object.assign(roleWith("errand").errand ?? {}, { next: make.next() }),
    () => Object.assign(state, { phase: make.phase() }),
    () => Object.assign(state, { compensables: [...(state.compensables ?? []), make.compensable()] }),
  ])();
  return seal(state);
}
