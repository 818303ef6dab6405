import assert from "node:assert/strict";
import { test } from "node:test";
import { pools, script } from "../simulation/drive.mjs";
import * as b from "../support/bpmn.mjs";
import { lines, tokenway } from "./shell.mjs";

const run = (xml, flags = "", files = {}) => tokenway(`run a.bpmn ${flags}`.trim(), { "a.bpmn": xml, ...files });
const data = (xml, flags = "") => JSON.parse(run(xml, `--json ${flags}`).stdout);
const branching = b.bpmn(
  b.path(b.start(), b.xor("g"), b.when("= amount > 5"), b.task("big")),
  b.path("g", b.otherwise, b.task("small")),
);
const endless = b.bpmn(b.path(b.start(), b.xor("g"), b.task("a"), "g"));

test("it prints the path, with what it assumed and when the clock moved", () => {
  const steps = [b.catchEvent("m", b.message("paid")), b.catchEvent("t", b.timer("P1D")), script("s", "n", "= 1")];
  const xml = b.bpmn(b.path(b.start(), b.subProcess("sub", b.task("a", { name: "Check  stock" })), ...steps));
  const stdout = lines(
    "main (run-1)",
    "  start event        start",
    "  subprocess         sub: entered",
    "  task               Check stock [a]",
    "  subprocess         sub: completed",
    '  catch event        m: assumed the message "paid"',
    "  (clock)            2000-01-02T00:00:00Z",
    "  catch event        t",
    "  script task        s",
    'The process "main" has completed.',
    'Variables: {"n":1}',
  );
  assert.deepEqual(run(xml, "--now 2000-01-01T00:00:00Z"), { status: 0, stdout, stderr: "" });
});

test("variables come from the line or from a file, with or without a byte order mark", () => {
  assert.deepEqual(data(branching, '--variables {"amount":9}').runs[0].path, ["start", "g", "big"]);
  assert.match(run(branching, "--variables @v.json", { "v.json": '\ufeff{"amount": 1}' }).stdout, /small/);
  assert.match(
    run(branching, "--variables @v.json", { "v.json": '{\n  "amount": 1,\n}' }).stderr,
    /^v\.json:3:1: error/,
  );
});

test("an incident fails the run, at its line, with a way out", () => {
  const { status, stderr } = run(branching);
  assert.equal(status, 1);
  assert.match(
    stderr,
    RegExp(`^a.bpmn:${b.lineOf(branching, "g")}:1: incident: .*\`amount\`.*\n.*--variables.*--sketch`),
  );
  assert.equal(run(branching, "--sketch").status, 0);
});

test("an incident in a called file is placed in that file", () => {
  const child = b.definitions(b.process("child", script("s", "r", "= 1 / 0")));
  assert.match(run(b.bpmn(b.call("c", "child")), "b.bpmn", { "b.bpmn": child }).stderr, /^b\.bpmn:3:1: incident/);
});

test("a process that fails or is stuck fails the run, and says why", () => {
  const failed = run(b.bpmn(b.path(b.start(), b.end("e", b.error("E")))));
  const stuck = run(b.bpmn(b.path(b.start(), b.and("join"), b.task("a"), "join")));
  assert.deepEqual([failed.status, stuck.status], [1, 1]);
  assert.match(failed.stdout, /has failed.*"E"/);
  assert.match(stuck.stdout, /no token can ever arrive on "a_join"/);
});

test("a refusal lists every error at its line, and suggests --sketch only if that would help", () => {
  const broken = run(b.bpmn(b.path(b.start(), "nowhere"), b.boundary("on", "nothing", b.error())));
  assert.match(broken.stderr, /^a\.bpmn:4:1: error: .*"nowhere".*\na\.bpmn:5:1: error: .*"nothing".*\n$/);
  const drawing = b.bpmn(b.path(b.start(), b.catchEvent("c")));
  assert.match(run(drawing).stderr, /add --sketch/);
  assert.deepEqual([broken.status, run(drawing, "--sketch").status], [1, 0]);
});

test("a file that cannot be read as BPMN is named, with line and column", () => {
  const good = b.bpmn(b.task("a"));
  assert.match(run(good, "b.bpmn", { "b.bpmn": "<a>\n  <b></a>" }).stderr, /^b\.bpmn:2:6: error/);
  assert.match(run(good, "gone.bpmn").stderr, /^gone\.bpmn:1:1: error: .*no such file/);
  assert.match(run(good, ".").stderr, /^\.:1:1: error: .*directory/);
  assert.match(run("<html/>").stderr, /^a\.bpmn:1:1: error: .*BPMN/);
});

test("a choice takes the option that it has taken least, so that a loop is left", () => {
  const xml = b.bpmn(
    b.path(b.start(), b.task("a"), b.xor("g"), b.named("No"), "a"),
    b.path("g", b.named("Yes"), b.end()),
  );
  assert.match(run(xml).stdout, /g: chose "No"\n.* a\n.*g: chose "Yes"\n.* end\n/);
});

test("an event that the process needs comes before its timeout, and boundary events are left alone", () => {
  const arms = [b.path("g", b.catchEvent("t", b.timer("PT1H"))), b.path("g", b.catchEvent("m", b.message("m")))];
  const xml = b.bpmn(b.path(b.task("a"), b.race("g")), arms, b.boundary("on", "a", b.signal("s")));
  assert.deepEqual(data(xml).runs[0].path, ["a", "g", "m"]);
});

test("among many timers, an event is supplied as soon as it is needed, and the clock stops with the last", () => {
  const after = (hours) => b.catchEvent(`t${hours}`, b.timer(`PT${hours}H`));
  const xml = b.bpmn(
    b.path(b.start(), b.and("fork"), after(1), b.and("join"), b.task("never"), "join"),
    b.path("fork", after(2), b.catchEvent("m", b.message("m")), "join"),
    b.path("fork", after(3), b.task("a"), "join"),
    b.path("fork", b.race("g"), after(4), "join"),
    b.path("g", after(9)),
    b.path("fork", after(5), "join"),
    b.eventSubProcess("late", b.start("s", b.timer("PT7H"))),
  );
  assert.deepEqual(data(xml).runs[0].path, ["start", "fork", "t1", "t2", "m", "t3", "a", "g", "t4", "t5"]);
});

test("a task that its sibling interrupts is passed over", () => {
  const xml = b.bpmn(b.path(b.task("a"), b.end("stop", b.terminate())), b.task("b"));
  assert.deepEqual(data(xml).runs[0].path, ["a", "stop"]);
});

test("it begins with the pool that nothing starts, unless told otherwise", () => {
  const shop = b.process("shop", b.path(b.start("ordered", b.message()), b.task("pack")));
  const xml = b.definitions(pools(["order", "ordered"]), shop, b.process("buyer", b.path(b.start(), b.task("order"))));
  assert.deepEqual(
    data(xml).runs.map(({ processId }) => processId),
    ["buyer", "shop"],
  );
  assert.deepEqual(
    data(xml, "--process shop --start pack").runs.map(({ path }) => path),
    [["pack"]],
  );
  assert.match(run(xml, "--process bank").stderr, /no process "bank".*"shop", "buyer"/);
});

test("a long loop that ends is played to its end, and only its two ends are printed", () => {
  const { status, stdout } = run(b.bpmn(b.task("a", b.multiInstance({ cardinality: 5000, sequential: true }))));
  assert.deepEqual([status, stdout.split("\n").length < 1000], [0, true]);
  assert.match(stdout, /trace events are left out.*has completed/s);
});

test("an endless loop is given up, even one whose tokens double", () => {
  const doubling = b.bpmn(b.path(b.start(), b.task("a", { completionQuantity: 2 }), b.xor("g"), "a"));
  for (const xml of [endless, doubling]) {
    const { status, stdout, stderr } = run(xml, "--max-inputs 3000");
    assert.deepEqual([status, stdout.split("\n").length < 1000], [1, true]);
    assert.match(stderr, /^Stopped after 3000 inputs.*--max-inputs/);
  }
});

test("a loop of timers that outruns the calendar ends in a report, and not a crash", () => {
  const xml = b.bpmn(b.path(b.start(), b.xor("g"), b.catchEvent("t", b.timer("P3000Y")), "g"));
  const { completed, runs } = data(xml);
  assert.deepEqual([completed, runs[0].incidents.length], [false, 1]);
});

test("instances that start one another are counted, not all printed", () => {
  const { stdout, stderr } = run(
    b.bpmn(b.path(b.start("s", b.signal("go")), b.task("a"), b.end("e", b.signal("go")))),
    "--max-inputs 50",
  );
  assert.match(stdout, /\(41 more instances, of which 40 completed\)\n$/);
  assert.match(stderr, /starting one another/);
});

test("a loop that never waits ends in an incident, and --json says how much of its trace it holds", () => {
  const { completed, runs } = data(b.bpmn(b.path(b.start(), b.xor("x"), b.xor("y"), "x")));
  assert.deepEqual([completed, runs[0].incidents[0].code, runs[0].trace.length], [false, "limit-exceeded", 200_000]);
  assert.equal(runs[0].traceLength, 4_000_000);
});
