import assert from "node:assert/strict";
import { test } from "node:test";
import * as port from "tokenway/port";
import * as b from "../support/bpmn.mjs";
import { brief, definitionOf, graphOf, Host, run } from "./support/host.mjs";
import { assertRefused } from "./support/refusal.mjs";

const { end, path, start, task } = b;
const chain = path(start(), task("a"), task("b"), end());

test("a root snapshot has no parent, nothing running and no variables", () => {
  const { variables, ...rest } = port.rootSnapshot("s", ["throws"]);
  const nothing = { hasEnclosingScope: false, liveWork: [], invocationCorrelation: {} };
  assert.deepEqual(rest, { scopeInstanceId: "s", capabilities: ["throws"], ...nothing });
  assert.equal(variables("toString"), undefined);
});

test("start asks for the first work and defers", () => {
  const { commands, continuation, state } = port.start({
    graph: graphOf(definitionOf(chain)),
    host: port.rootSnapshot("s", port.FULL),
  });
  const [{ tokenId, correlation, ...command }] = commands;
  assert.deepEqual(command, { type: "startWork", bindingRef: "a", elementId: "a", schedulingCause: "token" });
  assert.equal(typeof tokenId, "string");
  assert.deepEqual(JSON.parse(JSON.stringify(correlation)), correlation);
  assert.deepEqual(continuation, { type: "defer" });
  assert.equal(typeof JSON.parse(state), "object");
});

test("the last completion completes the scope as Done", () => {
  const host = run(chain);
  assert.deepEqual(brief(host.complete("a")), ["start b"]);
  const { commands, continuation } = host.complete("b");
  assert.deepEqual([commands, continuation], [[], { type: "complete", outcome: "Done" }]);
});

test("a scope with no work completes as it starts", () => {
  assert.equal(run(path(start(), end())).ending.outcome, "Done");
  assert.equal(run([]).ending.outcome, "Done");
});

test("a call is pure, and changes nothing that it was handed", () => {
  const host = run([chain, b.boundary("late", "a", b.timer("PT1H"))]);
  const request = host.requestFor("a");
  for (const part of [request, request.host, request.host.liveWork, request.correlation]) Object.freeze(part);
  const first = port.onWorkCompleted(request);
  assert.deepEqual(port.onWorkCompleted(request), first);
  assert.deepEqual(port.onWorkCompleted({ ...request, graph: graphOf(host.root.definition) }), first);
});

test("a process starts at the start event that its trigger matched", () => {
  const starts = [path(start("byMail", b.message("m")), task("a")), path(start("byTimer", b.timer("PT1H")), task("b"))];
  assert.deepEqual(run(starts, { start: { startElementId: "byTimer" } }).open, ["b"]);
  assert.deepEqual(run([starts, path(start(), task("c"))]).open, ["c"]);
  assertRefused(() => run(starts), "invalid-start", /"byMail" or "byTimer"/);
  assertRefused(() => run(starts, { start: { startElementId: "a" } }), "invalid-start", /"a"/);
  assertRefused(() => run(starts, { start: { startElementId: "gone" } }), "invalid-start", /"gone"/);
});

test("a process can be tried from the middle", () => {
  assert.deepEqual(run(chain, { start: { fromElementId: "b" } }).open, ["b"]);
});

test("a start that names two ways to begin is refused", () => {
  const ways = Object.entries({
    startElementId: "start",
    fromElementId: "b",
    compensate: true,
    cancel: true,
    halt: true,
  });
  for (const [position, one] of ways.entries()) {
    for (const other of ways.slice(position + 1))
      assertRefused(() => run(chain).start(Object.fromEntries([one, other])), "invalid-start", /only one/);
  }
});

test("a scope is entered again only with its state", () => {
  for (const way of ["compensate", "cancel", "halt"])
    assertRefused(() => run(chain, { start: { [way]: true } }), "invalid-start", /needs its state/);
});

test("a scope starts once", () => {
  assertRefused(() => run(chain).start(), "invalid-start", /already started/);
});

test("two tokens in one task are told apart by their correlations", () => {
  const host = run([
    path(b.and("g"), task("a"), task("b")),
    path("g", b.xor("x"), "a"),
    b.boundary("late", "a", b.timer("PT1H")),
  ]);
  const [firstTimer, first, secondTimer, second] = host.work;
  assert.notDeepEqual(first.correlation, second.correlation);
  assert.equal(host.complete(second).commands[0].handle, secondTimer.handle);
  assert.equal(host.complete(firstTimer).commands[0].handle, first.handle);
});

test("a handle is echoed as it was given, and never parsed", () => {
  for (const handle of [0, 7, 2 ** 53 - 1, "", "7", 'a"\\\n\u2028😀']) {
    const host = run([task("a"), b.boundary("late", "a", b.timer("PT1H"))]);
    host.find("a").handle = handle;
    assert.equal(host.complete("late").commands[0].handle, handle);
  }
});

test("live work need not list the work that is reported", () => {
  const request = run([task("a"), b.boundary("on", "a", b.error())]).requestFor("a");
  const report = (liveWork) => port.onWorkFaulted({ ...request, message: "", host: { ...request.host, liveWork } });
  assert.deepEqual(report([]), report(request.host.liveWork));
});

test("an event subprocess is told where to begin, by a hint that its correlation carries", () => {
  const body = [path(start("byMail", b.message("m")), task("x")), path(start("bySignal", b.signal("s")), task("y"))];
  const host = run([task("a"), b.eventSubProcess("e", body)]);
  assert.equal(host.find("bySignal").elementId, "bySignal");
  const command = host.complete("bySignal").commands.at(-1);
  assert.deepEqual(
    [command.bindingRef, command.startElementHint, command.schedulingCause],
    ["e", "bySignal", "event-subprocess"],
  );
  assert.deepEqual(host.open, ["e", "y"]);
});

test("a report for work that was never started is refused, and the right one still works", () => {
  const host = run(chain);
  const later = run(chain).complete("a").commands[0];
  const refuse = (fields) => assertRefused(() => host.complete("a", fields), "unknown-work");
  refuse({ bindingRef: "nothing" });
  refuse({ bindingRef: "b" });
  refuse({ bindingRef: "b", correlation: later.correlation });
  refuse({ correlation: {} });
  refuse({ iterationId: "other" });
  assert.deepEqual(brief(host.complete("a")), ["start b"]);
});

test("a signal of the host's own is noted, and changes nothing", () => {
  const host = run(b.call("c", "other"));
  const answer = port.onWorkSignalled({ ...host.requestFor("c"), code: "acme.progress", payload: [1] });
  assert.deepEqual(brief(answer), []);
  assert.equal(port.inspect(host.root.graph, answer.state).diagnostics.at(-1).kind, "signalIgnored");
});

test("now() is the snapshot's time, and without one a model fault", () => {
  const definition = definitionOf(path(start(), b.when('= now() > date and time("2030-01-01T00:00:00Z")'), task("a")));
  const startAt = (now) => brief(new Host(definition, { snapshot: { now } }).start());
  for (const now of [new Date("2031-01-01"), "2031-01-01T00:00:00Z", Date.UTC(2031, 0)])
    assert.deepEqual(startAt(now), ["start a"]);
  assert.deepEqual(startAt(undefined), ["start main#incident"]);
  for (const now of ["soon", 1.5, true, new Date(Number.NaN), Number.NaN])
    assert.throws(() => startAt(now), port.TokenwayError);
});
