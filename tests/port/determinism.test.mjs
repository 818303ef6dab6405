import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import * as port from "tokenway/port";
import { root } from "../../scripts/project.mjs";
import { needsChromium, openPage, serve } from "../support/browser.mjs";
import { randomOf } from "../support/generate.mjs";
import { recordingOf, replay } from "./support/recording.mjs";
import { walk } from "./support/walk.mjs";

const hosts = Array.from({ length: Number(process.env.SEEDS ?? 200) }, (_, seed) => walk(seed));
const recordings = hosts.map(recordingOf);
const evaluationsOf = (host) => host.calls.map(({ evaluation }) => evaluation);

function assertSameAsRecorded(replayed) {
  assert.equal(replayed.length, hosts.length);
  for (const [seed, host] of hosts.entries())
    assert.deepEqual({ seed, all: replayed[seed] }, { seed, all: evaluationsOf(host) });
}

test("the generated runs reach every entry point, cause and ending", () => {
  const calls = hosts.flatMap((host) => host.calls);
  const seen = new Set(
    calls.flatMap(({ entry, evaluation: { commands, continuation, disposition } }) => [
      ...[entry, continuation.type, continuation.outcome, disposition?.type],
      ...commands.flatMap((command) => [command.type, command.schedulingCause, command.resumes && "resumes"]),
    ]),
  );
  const expected = [
    ...[
      "start",
      "onWorkCompleted",
      "onWorkFaulted",
      "onWorkSignalled",
      "Done",
      "Cancelled",
      "fault",
      "caught",
      "propagated",
    ],
    ...[
      "cancelWorkSubtree",
      "signalEnclosingScope",
      "rearm",
      "multi-instance",
      "loop",
      "event-subprocess",
      "compensation",
      "incident",
      "resumes",
    ],
  ];
  assert.deepEqual(
    expected.filter((name) => !seen.has(name)),
    [],
  );
});

test("the same events give the same bytes in Node", () => {
  assertSameAsRecorded(recordings.map((recording) => replay(port, recording)));
});

test("the same events give the same bytes natively", () => {
  const options = { cwd: root, input: recordings.join("\n"), encoding: "utf8", maxBuffer: 2 ** 30 };
  const lines = execFileSync("cargo", ["run", "--quiet", "--locked", "--example", "replay"], options)
    .split("\n")
    .values();
  const next = () => ({ state: lines.next().value, ...JSON.parse(lines.next().value) });
  assertSameAsRecorded(hosts.map(({ calls }) => calls.map(next)));
});

test("the same events give the same bytes in Chromium", needsChromium, async (t) => {
  const page = await openPage(t, await serve(t, root));
  const json = await page.evaluate(async (recordings) => {
    const [port, { replay }] = await Promise.all([
      import("/pkg/dist/port.js"),
      import("/tests/port/support/recording.mjs"),
    ]);
    return JSON.stringify(recordings.map((recording) => replay(port, recording)));
  }, recordings);
  assertSameAsRecorded(JSON.parse(json));
});

test("pruning at any points changes no later command, and no byte that pruning keeps", () => {
  const pruned = (host) =>
    evaluationsOf(host).map((it) => ({ ...it, state: port.prune(it.state, { dropCancelled: true }) }));
  for (const [seed, host] of hosts.entries()) {
    const random = randomOf(-seed);
    const sometimes = (state) => (random.oneIn(2) ? port.prune(state, { dropCancelled: random.oneIn(2) }) : state);
    assert.deepEqual({ seed, all: pruned(walk(seed, sometimes)) }, { seed, all: pruned(host) });
  }
});

test("a state's active children are its host's live work, and a scope that has ended has none", () => {
  for (const [seed, host] of hosts.entries()) {
    const tokensOf = (all) => all.map(({ tokenId }) => tokenId).sort();
    for (const { scope, request, evaluation } of host.calls) {
      if (evaluation.continuation.type !== "defer")
        assert.deepEqual(port.inspect(scope.graph, evaluation.state).activeChildren, []);
      if (request.state && !request.compensate) {
        const active = port.inspect(scope.graph, request.state).activeChildren;
        assert.deepEqual({ seed, work: tokensOf(request.host.liveWork) }, { seed, work: tokensOf(active) });
      }
    }
  }
});
