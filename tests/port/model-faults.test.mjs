import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { FaultCodes } from "tokenway/port";
import * as b from "../support/bpmn.mjs";
import { brief, NO_INCIDENTS, run } from "./support/host.mjs";

const { path, start, task, when, xor } = b;
const gate = path(xor("at"), when("= ok"), task("a"));
const each = (settings) => task("at", b.multiInstance(settings));
const { expressionFailed, limitExceeded, noFlowTaken } = FaultCodes;

/** What is wrong; the model; its variables; the fault; variables that mend it. */
const FAULTS = [
  ["no flow to take", gate, { ok: false }, noFlowTaken, /no default flow/, { ok: true }],
  ["a missing variable", gate, {}, expressionFailed, /"at_a".*ok/, { ok: true }],
  ["a condition that is not a boolean", gate, { ok: 1 }, expressionFailed, /true or false/, { ok: true }],
  ["a missing collection", each({ collection: "= xs" }), {}, expressionFailed, /xs/, { xs: [1] }],
  [
    "a collection that is not a list",
    each({ collection: "= xs" }),
    { xs: "p" },
    expressionFailed,
    /a list/,
    { xs: [1] },
  ],
  ["a negative cardinality", each({ cardinality: "= n" }), { n: -1 }, expressionFailed, /-1/, { n: 1 }],
  ["too many members", each({ cardinality: "= n" }), { n: 1_000_001 }, limitExceeded, /1000000/, { n: 1 }],
];

for (const [problem, parts, variables, code, pattern, mended] of FAULTS) {
  test(`${problem} is a fault with no error code, which no catcher takes`, () => {
    const catchAll = b.eventSubProcess("e", start("s", b.error()));
    const { message, ...fault } = run([parts, catchAll], { variables, capabilities: NO_INCIDENTS }).ending;
    assert.deepEqual(fault, { type: "fault", code, elementId: "at" });
    assert.match(message, pattern);
  });

  test(`${problem} is an incident for a host that takes them, and completing it tries again`, () => {
    const host = run(parts, { variables });
    const { elementId, schedulingCause, input } = host.find("main#incident");
    assert.deepEqual([elementId, schedulingCause, input.type, input.code], ["at", "incident", "incident", code]);
    assert.deepEqual(brief(host.complete("main#incident")), ["start main#incident"]);
    Object.assign(host.variables, mended);
    assert.match(brief(host.complete("main#incident")).join(), /^start at?$/);
  });
}

test("an incident loses nothing: finished work does not run again, and other work goes on", () => {
  const host = run([path(task("a"), when("= ok"), task("b")), path(task("c"), task("d"))]);
  host.complete("a");
  host.complete("c");
  host.variables.ok = true;
  host.complete("main#incident");
  assert.deepEqual(host.open, ["b", "d"]);
});

test("an incident is cancelled with its scope", () => {
  const host = run([gate, path(task("b"), b.end("stop", b.terminate()))]);
  assert.deepEqual(brief(host.complete("b")), ["cancel at bpmn.scope.terminated", "complete Done"]);
});

test("a cycle that never waits meets the step limit, and can carry on from there", () => {
  const parts = [path(start(), xor("x"), xor("y"), when("= spin"), "x"), path("y", b.otherwise, task("a"))];
  const host = run(parts, { variables: { spin: true } });
  assert.equal(host.find("main#incident").input.code, limitExceeded);
  host.variables.spin = false;
  assert.deepEqual(brief(host.complete("main#incident")), ["start a"]);
});

test("a cycle that doubles its tokens meets the step limit too", () => {
  const parts = [path(start(), xor("x"), b.and("g"), "x"), path("g", xor("y"), "x")];
  assert.match(
    run(parts, { capabilities: NO_INCIDENTS, start: { prune: true } }).ending.message,
    /steps without waiting/,
  );
});

test("a token that is put into a cycle with no way in meets the step limit", () => {
  const input = `
    import { path, xor } from "../support/bpmn.mjs";
    import { NO_INCIDENTS, run } from "./support/host.mjs";
    const options = { capabilities: NO_INCIDENTS, start: { fromElementId: "a", prune: true } };
    console.log(run(path(xor("a"), xor("b"), "a"), options).ending.code);`;
  // In a process with little memory, since a miss would take all that there is.
  const flags = ["--wasm-max-mem-pages=8192", "--input-type=module"];
  const { stdout } = spawnSync(process.execPath, flags, {
    input,
    cwd: new URL(".", import.meta.url),
    encoding: "utf8",
  });
  assert.equal(stdout, `${limitExceeded}\n`);
});

test("a scope that fails at the receive task which started it starts nothing else", () => {
  const first = b.element("receiveTask", "first", { instantiate: true });
  const parts = [path(first, when("= ok"), task("a")), task("beside")];
  const host = run(parts, { capabilities: NO_INCIDENTS, start: { startElementId: "first" } });
  assert.deepEqual(brief(host.calls[0].evaluation), [`fault ${expressionFailed}`]);
});
