import assert from "node:assert/strict";
import { test } from "node:test";
import * as b from "../support/bpmn.mjs";
import { folderWith, tokenway } from "./shell.mjs";

const SOUND = b.bpmn(b.path(b.start(), b.task("work"), b.end()));
const deadlocking = (join = "join") => [
  b.path(b.start(), b.task("first"), b.xor("split"), b.when("= ok"), b.task("a"), b.and(join), b.end()),
  b.path("split", b.otherwise, b.task("b"), join),
];
const DEADLOCK = b.bpmn(deadlocking());

test("a sound model exits with 0, and says so in one line", () => {
  const { status, stdout, stderr } = tokenway("check m.bpmn", { "m.bpmn": SOUND });
  assert.deepEqual([status, stderr], [0, ""]);
  assert.match(stdout, /^sound: 0 errors and 0 warnings in \d+ states?\n$/);
});

test("a deadlock exits with 1, at its file and line, with the steps that lead to it", () => {
  const files = { "ok.bpmn": b.definitions(b.process("other", b.path(b.start(), b.end()))), "m.bpmn": DEADLOCK };
  const { status, stdout } = tokenway("check ok.bpmn m.bpmn", files);
  assert.equal(status, 1);
  const place = `m\\.bpmn:${b.lineOf(DEADLOCK, "join")}:1`;
  const steps = " {4}1\\. start main.*\n {4}2\\. complete first\n {4}3\\. choose split: split_[ab]\n";
  assert.match(stdout, new RegExp(`^${place}: error: .*"join".* \\[deadlock\\]\n${steps}`, "m"));
  assert.match(stdout, /\nunsound: /);
  assert.equal(tokenway("check ok.bpmn m.bpmn --process other", files).status, 0);
});

test("a warning does not fail the command", () => {
  const xml = b.bpmn(
    b.path(b.start(), b.xor("split"), b.when("= a"), b.end("one")),
    b.path("split", b.when("= b"), b.end("two")),
  );
  const { status, stdout } = tokenway("check m.bpmn", { "m.bpmn": xml });
  assert.equal(status, 0);
  assert.match(stdout, /^m\.bpmn:\d+:1: warning: .*\[no-default\]\n.*\nsound: 0 errors and 1 warning /s);
});

test("at its budget it is undecided, and exits with 3", () => {
  const xml = b.bpmn(b.path(b.start(), ...[..."abcdef"].map((id) => b.task(id)), b.end()));
  const { status, stdout } = tokenway("check m.bpmn --max-states 2 --json", { "m.bpmn": xml });
  const { verdict, reason } = JSON.parse(stdout);
  assert.deepEqual([status, verdict], [3, "undecided"]);
  assert.ok(tokenway("check m.bpmn --max-states 2", { "m.bpmn": xml }).stdout.endsWith(`\n${reason}\n`));
});

test("the scenarios that it writes replay until the model is mended, whatever the ids", () => {
  const processes = ["../Main", "../main"].map((id, index) => ({
    [`models/${index}.bpmn`]: b.definitions(b.process(id, deadlocking())),
  }));
  const { run, write } = folderWith(Object.assign({}, ...processes));
  const { problems } = JSON.parse(run("check models/0.bpmn models/1.bpmn --scenarios out/found --json").stdout);
  const shown = problems.filter(({ scenario }) => scenario);
  assert.deepEqual(new Set(shown.map(({ file }) => file)), new Set(["models/0.bpmn", "models/1.bpmn"]));
  assert.equal(new Set(shown.map(({ scenarioFile }) => scenarioFile.toLowerCase())).size, shown.length);
  for (const { scenarioFile } of shown) assert.match(scenarioFile, /^out\/found\/deadlock-[^/]+\.scenario\.json$/);
  assert.ok(run("test out").stdout.endsWith(`\n${shown.length} passed, 0 failed\n`));

  write({ "models/0.bpmn": processes[0]["models/0.bpmn"].replace("parallelGateway", "exclusiveGateway") });
  assert.equal(run("test out").status, 1);
});

test("the steps of pools name their instance, and only those that do something are shown", () => {
  const flow = (sourceRef, targetRef) =>
    b.element("messageFlow", `${sourceRef}_${targetRef}`, { sourceRef, targetRef });
  const xml = b.definitions(
    b.element("collaboration", "deal", flow("ask", "asked"), flow("answer", "got")),
    b.process("buyer", b.path(b.start(), b.throwEvent("ask", b.message("Ask")), b.catchEvent("got", b.message("Yes")))),
    b.process(
      "seller",
      b.path(b.start("asked", b.message("Ask")), b.xor("split"), b.when("= ok"), b.end("answer", b.message("Yes"))),
      b.path("split", b.otherwise, b.end("silent")),
    ),
  );
  const { stdout } = tokenway("check m.bpmn", { "m.bpmn": xml });
  assert.match(stdout, /\[deadlock\]\n.* start buyer\n.* choose split: split_silent \(run run-2\)\n\n/);
});

test("a long run is shown by its two ends", () => {
  const tasks = Array.from({ length: 40 }, (_, index) => b.task(`t${index}`));
  const xml = b.bpmn(b.path(b.start(), ...tasks, b.task("ping"), b.task("pong"), "ping"));
  const { stdout } = tokenway("check m.bpmn", { "m.bpmn": xml });
  assert.match(stdout, /\[endless-loop\]\n( {4}\d+\. .*\n){8} {4}\(\d+ steps are left out\)\n( {4}\d+\. .*\n){8}\n/);
});

test("it checks a process written as code", () => {
  const script = `import { defineProcess } from "tokenway/author";
    export const nap = defineProcess("nap", async (ctx) => { await ctx.sleep("PT1H"); });`;
  const { status, stdout } = tokenway("check nap.ts --json", { "nap.ts": script });
  assert.deepEqual([status, JSON.parse(stdout).verdict], [0, "sound"]);
});

test("what cannot be checked, or written, is refused with its place", () => {
  const files = { "m.bpmn": DEADLOCK, "broken.bpmn": b.bpmn(b.path(b.start(), "nowhere")) };
  for (const [args, code, message] of [
    ["check broken.bpmn", 1, /^broken\.bpmn:\d+:1: error: .*nowhere/m],
    ["check m.bpmn --process gone", 1, /"gone"/],
    ["check m.bpmn --scenarios m.bpmn", 1, /^m\.bpmn:1:1: error: The folder cannot be made/],
    ["check m.bpmn --max-states many", 2, /--max-states must be a whole number/],
  ]) {
    const { status, stdout, stderr } = tokenway(args, files);
    assert.deepEqual([status, stdout], [code, ""], args);
    assert.match(stderr, message);
  }
});
