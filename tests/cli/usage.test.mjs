import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync, openSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { inProject, root } from "../../scripts/project.mjs";
import { assertNamedIn, blocksOf } from "../docs/examples.mjs";
import * as b from "../support/bpmn.mjs";
import { temporaryFolder } from "../support/folder.mjs";
import { CLI, HUNG_MS, tokenway } from "./shell.mjs";

test("help goes to standard output, and succeeds", () => {
  for (const [args, usage] of [
    ["--help", /run .*\n +test /],
    ["--version", /^\d+\.\d+\.\d+\n$/],
    ["run --help", /--sketch.*--json/s],
    ["test -h", /--restoring.*--json/s],
  ]) {
    const { status, stdout, stderr } = tokenway(args);
    assert.deepEqual([status, stderr], [0, ""]);
    assert.match(stdout, usage);
  }
});

test("the commands print what the manual shows, and have no option that it lacks", () => {
  const sessions = blocksOf("docs/command-line.md", "console");
  assert.notEqual(sessions.length, 0);
  for (const session of sessions) {
    const [, line, shown] = /^\$ tokenway (.*?)\n(.*)/s.exec(session);
    const args = line.replaceAll("'", "").split(" ");
    const { stdout } = spawnSync(process.execPath, [CLI, ...args], { cwd: root, encoding: "utf8", timeout: HUNG_MS });
    const pattern = shown.replace(/[.*+?^$()[\]{}|\\]/g, "\\$&").replace(/ ?… ?/g, ".*");
    assert.match(stdout, new RegExp(`^${pattern}$`, "s"));
    assertNamedIn(["docs/command-line.md"], tokenway([args[0], "--help"]).stdout.match(/--[a-z-]+/g));
  }
});

const MISTAKES = [
  [[], /^Usage/],
  ["play a.bpmn", /no command "play"/],
  ["run", /name at least one file/],
  ["run a.bpmn --skech", /--skech/],
  ["run a.bpmn --process", /--process/],
  ["run a.bpmn --variables {amount:1}", /--variables: This is not JSON/],
  ["run a.bpmn --variables [1]", /must be a JSON object/],
  ["run a.bpmn --now tomorrow", /tomorrow/],
  ["run a.bpmn --max-inputs many", /--max-inputs must be a whole number/],
];

for (const [args, message] of MISTAKES) {
  test(`"tokenway ${args}" is a mistake in the line, and exits with 2`, () => {
    const { status, stdout, stderr } = tokenway(args, { "a.bpmn": b.bpmn(b.task("a")) });
    assert.deepEqual([status, stdout], [2, ""]);
    assert.match(stderr, message);
  });
}

test("with --json a failure is JSON too", () => {
  const { status, stdout } = tokenway("run gone.bpmn --json");
  const { code, file } = JSON.parse(stdout).error;
  assert.deepEqual([status, code, file], [1, "not-found", "gone.bpmn"]);
});

test("a path that leads through a file is not found", () => {
  for (const args of ["test a.json/b --json", "instances --store a.json/b --json"]) {
    assert.match(tokenway(args, { "a.json": {} }).stdout, /"code": "not-found"/);
  }
});

test("a model's text cannot drive the terminal, and comes whole through --json", () => {
  const name = "a\u009b2J\u202eb";
  const files = { "a.bpmn": b.bpmn(b.task("a", { name })), "v.json": { x: "\u001b[2J" } };
  const [text, json] = ["", " --json"].map((flag) => tokenway(`run a.bpmn --variables @v.json${flag}`, files).stdout);
  assert.doesNotMatch((text + json).replaceAll("\n", ""), /[\p{Cc}\u202e]/u);
  assert.match(text, /a\\u009b2J\\u202eb/);
  assert.equal(JSON.parse(json).runs[0].trace[1].name, name);
});

test("a password is not printed, wherever its URL is typed and however it is mistyped", () => {
  const url = 'postgres://me:s3"cret@localhost/db';
  for (const args of [
    [url],
    [`--store=${url}`, "instances"],
    ["run", url, "--json"],
    ["migrate", "a", url, "--store", "app.db", "--json"],
    ["instances", "--store", url.replace("//", "/"), "--json"],
    ["instances", "--store", url.replace("postgres://", "")],
    ["instances", "--store", "host=localhost password=s3cret"],
  ]) {
    const { status, stdout, stderr } = tokenway(args);
    assert.notEqual(status, 0);
    assert.match(stderr, /\*\*\*/);
    assert.doesNotMatch(stdout + stderr, /cret/);
  }
});

test("a reader that stops early does not change the exit code", { timeout: HUNG_MS }, async () => {
  const cwd = temporaryFolder();
  async function unread(...args) {
    const child = spawn(process.execPath, [CLI, ...args], { cwd });
    child.stdout.destroy();
    child.stderr.destroy();
    return (await once(child, "exit"))[0];
  }
  // A script takes long enough to compile for the closed pipe to be noticed.
  const scenario = { model: inProject("examples/processes/order.ts"), steps: [{ advance: "PT1S" }] };
  writeFileSync(join(cwd, "a.json"), JSON.stringify(scenario));
  assert.equal(await unread("test", "gone.json", "a.json"), 1);
  assert.equal(await unread("test", "a.json"), 0);
  assert.equal(await unread("test"), 2);
});

test("output that cannot be written is a failure", { skip: !existsSync("/dev/full") }, (t) => {
  const full = openSync("/dev/full", "w");
  t.after(() => closeSync(full));
  const { status, stderr } = spawnSync(process.execPath, [CLI, "--help"], { stdio: ["ignore", full, "pipe"] });
  assert.equal(status, 1);
  assert.match(String(stderr), /cannot be written: ENOSPC/);
});
