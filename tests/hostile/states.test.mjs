// One scope on the bare port: with any reports in any order, and with states that are forged under a right checksum.

import assert from "node:assert/strict";
import * as port from "tokenway/port";
import { forgeState } from "./support/forge.mjs";
import { attempt, fuzz } from "./support/fuzz.mjs";
import { reportsOn, requestOf, runOf, sampleScope, workOf } from "./support/scope.mjs";

const handlesOf = (work) => work.map(({ handle }) => handle).sort();

fuzz("whatever is reported, the commands keep a host's work equal to its scope's", 300, (random, note) => {
  const scope = sampleScope(random);
  const run = scope ? runOf(random, scope, 20) : [];
  for (const { state, commands, continuation, before, reported } of run) {
    note(state);
    const { type, code } = continuation;
    const [has, after] = [(capability) => scope.graph.capabilities.includes(capability), workOf(scope, state)];
    const left = before.filter((it) => it !== reported && !commands.some(({ handle }) => handle === it.handle));
    const started = commands.flatMap((it) => (it.type === "startWork" ? { handle: it.tokenId } : []));
    const hasFailed = type === "fault" || port.inspect(scope.graph, state).pendingFault !== null;
    if (has("subtreeCancellation") || !hasFailed) assert.deepEqual(handlesOf([...left, ...started]), handlesOf(after));
    if (type !== "defer") assert.deepEqual(after, []);
    if (type === "fault" && has("incidents")) assert.match(code, /thrown|work/);
    if (type === "defer" && after.length === 0) {
      const live = port.inspect(scope.graph, state).tokens.filter(({ status }) => !/consumed|cancelled/.test(status));
      assert.deepEqual(new Set(live.map(({ status }) => status)), new Set(["waitingAtJoin"]));
    }
  }
  return run.length > 2;
});

/** Makes every kind of call on a state, and gives the states that they lead to. */
function tryEveryCall(random, scope, state) {
  attempt(() => port.prune(state, { dropCancelled: random.oneIn(2) }));
  const work = attempt(() => workOf(scope, state)) ?? [];
  const request = requestOf(random, scope, state, work);
  const starts = [{}, { compensate: true }, { cancel: true }, { halt: true }];
  const reports = work.slice(-4).flatMap((it) => {
    attempt(() => port.catcherOf({ ...request, ...it }));
    return reportsOn(random, scope, request, it);
  });
  const calls = [...reports, ...starts.map((way) => () => port.start({ ...request, ...way }))];
  return calls.flatMap((call) => attempt(call)?.state ?? []);
}

fuzz("a forged state is run or refused by every call", 250, (random, note) => {
  const scope = sampleScope(random);
  const states = scope ? runOf(random, scope, 12).map(({ state }) => state) : [];
  const isReadable = (state) => attempt(() => workOf(scope, state)) !== undefined;
  let isTaken = false;
  for (let round = 0; round < 3 && states.length > 0; round++) {
    let state = random.pick(states);
    for (let changes = 1 + random.below(8); changes > 0; changes--) {
      const forged = note(forgeState(random, scope, state, random.pick(states)));
      isTaken = isReadable(forged);
      if (isTaken) state = forged;
    }
    for (let depth = 0; depth < 4 && state; depth++) state = random.pick(tryEveryCall(random, scope, note(state)));
  }
  return isTaken;
});
