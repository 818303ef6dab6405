import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as port from "tokenway/port";
import * as b from "../support/bpmn.mjs";
import { brief, definitionOf, graphOf, run } from "./support/host.mjs";
import { assertRefused } from "./support/refusal.mjs";
import { seal } from "./support/seal.mjs";

const parts = b.path(b.start(), b.task("a"), b.task("b"));
const report = run(parts).requestFor("a");
const { graph, state } = report;
const complete = (other) => port.onWorkCompleted({ ...report, state: other });
const USES = [complete, (it) => port.inspect(graph, it), (it) => port.catcherOf({ ...report, state: it }), port.prune];

test("a state that is cut short anywhere is refused, and the next call works", () => {
  for (let length = 0; length < state.length; length++) {
    for (const use of USES) assertRefused(() => use(state.slice(0, length)), "invalid-state", /damaged/);
  }
  assert.deepEqual(brief(complete(state)), ["start b"]);
});

test("a state with any one character changed is refused", () => {
  for (const [at, original] of [...state].entries()) {
    for (const other of ["0", "7", "a", "Z", '"', "}", "é", "\ud800"].filter((it) => it !== original)) {
      for (const use of USES)
        assertRefused(() => use(state.slice(0, at) + other + state.slice(at + 1)), "invalid-state");
    }
  }
});

test("other JSON is refused, however deep", () => {
  for (const other of ["null", "[]", "{}", '"text"', "[".repeat(1e5), `{"history":${'{"a":'.repeat(1e5)}`]) {
    for (const use of USES) assertRefused(() => use(other), "invalid-state");
  }
});

test("a state of another definition, or of another scope of the same one, is refused", () => {
  const changed = graphOf(definitionOf(parts, b.task("c")));
  assertRefused(() => port.onWorkCompleted({ ...report, graph: changed }), "definition-mismatch", /"main"/);
  const host = run(b.subProcess("s", parts));
  assertRefused(() => port.inspect(host.root.graph, host.find("a").scope.state), "definition-mismatch");
});

test("a state fits the same model with other labels", () => {
  const relabelled = graphOf(definitionOf({ name: "Other" }, parts));
  assert.deepEqual(port.onWorkCompleted({ ...report, graph: relabelled }), complete(state));
});

test("a state of another format is refused as such", () => {
  for (const other of [seal({ ...JSON.parse(state), format: 2 }), '{"format":2,"whatever":[]}']) {
    for (const use of USES) assertRefused(() => use(other), "invalid-state", /format 2.*format 1/);
  }
});

test("a store may respace a state or reorder its keys", () => {
  const reordered = Object.fromEntries(Object.entries(JSON.parse(state)).reverse());
  assert.deepEqual(complete(JSON.stringify(reordered, null, 2)), complete(state));
});

test("a state whose ids are past those that JavaScript can count is refused", () => {
  assertRefused(() => port.inspect(graph, seal({ ...JSON.parse(state), sequence: 2 ** 53 })), "invalid-state");
});

test("a state that format 1 stored still runs to its end", () => {
  const stored = JSON.parse(readFileSync(new URL("fixtures/format-1.json", import.meta.url), "utf8"));
  const graph = graphOf(stored.definition);
  let { state, liveWork } = stored;
  const lines = [];
  for (let [work] = liveWork; work; [work] = liveWork) {
    const host = { ...port.rootSnapshot("root", port.FULL), liveWork, variables: port.readerOf({ ok: true }) };
    const evaluation = port.onWorkCompleted({ graph, state, host, ...work });
    const gone = [work.handle, ...evaluation.commands.map(({ handle }) => handle)];
    const started = evaluation.commands
      .filter(({ type }) => type === "startWork")
      .map((it) => ({ ...it, handle: it.tokenId }));
    [state, liveWork] = [evaluation.state, [...liveWork.filter(({ handle }) => !gone.includes(handle)), ...started]];
    lines.push(...brief(evaluation));
  }
  assert.deepEqual(lines, [
    "cancel late bpmn.event-based-gateway.superseded-by-first-catch",
    "start each",
    "start each#assign",
    "start undo",
    "complete Done",
  ]);
});
