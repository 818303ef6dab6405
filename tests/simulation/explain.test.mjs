import assert from "node:assert/strict";
import { test } from "node:test";
import * as b from "../support/bpmn.mjs";
import { begin, extensions, script } from "./drive.mjs";

const details = (run) => run.explain().waits.map(({ message, processId, ...wait }) => wait);
const joinOf = (run) => details(run).find(({ kind }) => kind === "join");

test("it lists everything that is waited for, and what would release each", () => {
  const events = { t: b.timer("PT1H"), m: b.message("paid", "= 7"), s: b.signal("go"), c: b.conditional("= ok") };
  const catches = Object.entries(events).map(([id, event]) => b.path("start", b.catchEvent(id, event)));
  const { run } = begin(b.bpmn(b.start(), catches, b.path("start", script("x", "r", "= 1 / 0"))));
  assert.deepEqual(
    details(run).map(({ optional, ...wait }) => wait),
    [
      { elementId: "t", kind: "timer", dueAt: "2030-01-01T01:00:00Z" },
      { elementId: "m", kind: "message", name: "paid", correlationKey: "7" },
      { elementId: "s", kind: "signal", name: "go" },
      { elementId: "c", kind: "condition", condition: "= ok" },
      { elementId: "x", kind: "incident" },
    ],
  );
  assert.match(String(run.explain()), /is running\.\n.*01:00:00Z.*\n.*"paid".*"7".*\n.*"go".*\n.*= ok.*\n.*resolve/);
});

test("boundary events and event subprocesses are optional, under the ids of their events", () => {
  const handler = b.eventSubProcess("e", b.start("s", b.signal("y")));
  const { run } = begin(b.bpmn(b.task("a"), b.boundary("on", "a", b.signal("x")), handler));
  const optional = Object.fromEntries(details(run).map((it) => [it.elementId, it.optional]));
  assert.deepEqual(optional, { a: false, on: true, s: true });
});

test("a join says who it waits for, and is stuck once they have gone elsewhere", () => {
  const leaving = [b.path(b.task("b"), b.xor("g"), b.when("= back"), "join"), b.path("g", b.otherwise, b.end())];
  const { run } = begin(b.bpmn(b.path(b.task("a"), b.and("join")), leaving, b.task("other")));
  run.complete("a");
  const join = { kind: "join", elementId: "join", optional: false, arrived: ["a_join"], missing: ["g_join"] };
  assert.deepEqual(joinOf(run), { ...join, waitingFor: ["b"], stuck: false });
  run.complete("b", { back: false });
  assert.deepEqual([joinOf(run), run.explain().stuck], [{ ...join, waitingFor: [], stuck: true }, false]);
  run.complete("other");
  assert.deepEqual([run.status, run.incidents, run.explain().stuck], ["running", [], true]);
  assert.match(run.explain().text, /no token can ever arrive on "g_join"/);
});

test("two joins that wait for each other are both stuck", () => {
  const { run } = begin(b.bpmn(b.path(b.start(), b.and("x"), b.and("y"), "x"), b.path("start", "y")));
  assert.deepEqual(
    details(run).map((it) => [it.elementId, it.stuck]),
    [
      ["x", true],
      ["y", true],
    ],
  );
});

test("an inclusive join names the token that could still come", () => {
  const { run } = begin(b.bpmn(b.path(b.task("a"), b.or("join")), b.path(b.task("far"), b.task("near"), "join")));
  run.complete("a");
  assert.deepEqual(joinOf(run).waitingFor, ["far"]);
});

test("a join is found inside a called process", () => {
  const child = b.process(
    "child",
    b.path(b.start(), b.xor("g"), b.when("= true"), b.and("j")),
    b.path("g", b.otherwise, b.task("t"), "j"),
  );
  const { stuck, waits } = begin(b.definitions(b.process("main", b.call("call", "child")), child)).run.explain();
  assert.deepEqual([stuck, waits[0].elementId, waits[0].processId], [true, "j", "child"]);
});

test("an instance that has ended waits for nothing", () => {
  assert.deepEqual(
    { ...begin(b.bpmn(b.start())).run.explain() },
    {
      status: "completed",
      stuck: false,
      waits: [],
      text: 'The process "main" has completed.',
    },
  );
  assert.match(begin(b.bpmn(b.path(b.start(), b.end("e", b.error("E"))))).run.explain().text, /failed.*"E"/);
});

test("an open task says which handler would take it", () => {
  const typed = b.element("serviceTask", "a", extensions(b.child("zeebe:taskDefinition", { type: "charge" })));
  const { run } = begin(b.bpmn(typed), {}, { handlers: { chrage() {} } });
  assert.match(run.explain().text, /"a" waits to be completed, or for a handler of the type "charge"/);
});
