import assert from "node:assert/strict";
import { test } from "node:test";
import * as b from "../support/bpmn.mjs";
import { run } from "./support/host.mjs";

const { catchEvent, end, path, start, task } = b;
const places = (records, field) => records.map((record) => `${record.elementId} ${record[field]}`);

test("tokens are listed with status, position and scope, live and historical", () => {
  const host = run([
    path(start(), task("a"), b.and("join")),
    path(task("b"), "join"),
    b.boundary("lateA", "a", b.timer("PT1H")),
    b.boundary("lateB", "b", b.timer("PT1H")),
  ]);
  host.complete("a");
  const { tokens, sequence } = host.inspect();
  assert.deepEqual(places(tokens, "status").sort(), [
    "a consumed",
    "b awaitingWork",
    "join waitingAtJoin",
    "lateA cancelled",
    "lateB listening",
    "start consumed",
  ]);
  assert.deepEqual(
    tokens.map(({ id }) => Number(id)),
    Array.from({ length: sequence }, (_, index) => index + 1),
  );
  assert.ok(tokens.every(({ scopeInstanceId }) => scopeInstanceId === "root"));
  const at = (id) => tokens.find(({ elementId }) => elementId === id);
  assert.deepEqual([at("join").flowId, at("lateB").ownerId], ["a_join", at("b").id]);
});

test("active children are the work that the host has", () => {
  const host = run([
    task("a", b.multiInstance({ cardinality: 2 })),
    b.eventSubProcess("e", start("ping", b.message("m"))),
  ]);
  const namesOf = ({ bindingRef, elementId, tokenId, iterationId }) => [bindingRef, elementId, tokenId, iterationId];
  assert.deepEqual(host.inspect().activeChildren.map(namesOf), host.work.map(namesOf));
});

test("diagnostics are what was decided, in order", () => {
  const expected = ["start entered", "start completed", "start_a flowTaken", "a entered"];
  assert.deepEqual(places(run(path(start(), task("a"))).inspect().diagnostics, "kind"), expected);
});

test("a race is open, and then resolved with its winner", () => {
  const host = run([
    path(b.race("r"), catchEvent("mail", b.message("m"))),
    path("r", catchEvent("late", b.timer("PT1H"))),
  ]);
  assert.deepEqual(host.inspect().races, [{ elementId: "r", tokenId: "1", resolved: false }]);
  host.complete("late");
  assert.deepEqual(host.inspect().races, [{ elementId: "r", tokenId: "1", resolved: true, winnerId: "late" }]);
});

test("a loop is listed while it is live", () => {
  const host = run(task("a", b.multiInstance({ cardinality: 3, sequential: true })));
  host.complete("a");
  assert.deepEqual(
    host.inspect().loops.map(({ tokenId, ...loop }) => loop),
    [{ elementId: "a", total: 3, started: 2, completed: 1 }],
  );
  host.complete("a");
  host.complete("a");
  assert.deepEqual(host.inspect().loops, []);
});

test("the compensation log is in reverse order, and a cancel replays it", () => {
  const undo = ["a", "b"].map((id) => b.undoneBy(id, task(`undo_${id}`)));
  const host = run(b.transaction("t", path(task("a"), task("b"), task("c"), end("quit", b.cancel())), undo));
  const { scope } = host.find("a");
  host.complete("a");
  host.complete("b");
  assert.deepEqual(host.inspect(scope).compensables, [{ elementId: "b" }, { elementId: "a" }]);
  assert.equal(host.inspect(scope).cancelling, false);
  host.complete("c");
  const { compensationRuns, cancelling } = host.inspect(scope);
  assert.deepEqual([cancelling, compensationRuns.map(({ remaining }) => remaining)], [true, [[{ elementId: "a" }]]]);
});

test("a terminate end event is recorded", () => {
  const host = run(path(task("a"), end("stop", b.terminate())));
  assert.deepEqual([host.inspect().terminated, host.inspect().pendingFault], [false, null]);
  host.complete("a");
  assert.equal(host.inspect().terminated, true);
});
