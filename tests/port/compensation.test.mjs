import assert from "node:assert/strict";
import { test } from "node:test";
import { COMPENSATE_SIGNAL_CODE } from "tokenway/port";
import * as b from "../support/bpmn.mjs";
import { brief, run } from "./support/host.mjs";
import { assertRefused } from "./support/refusal.mjs";

const { compensation, end, path, start, task, throwEvent } = b;
const undoable = (...ids) => ids.map((id) => b.undoneBy(id, task(`undo_${id}`)));

/** Completes the oldest work until there is none, and lists what that was. */
function drain(host) {
  const done = [];
  for (let [work] = host.work.filter(({ inner }) => !inner); work; [work] = host.work.filter(({ inner }) => !inner)) {
    done.push(work.bindingRef);
    host.complete(work);
  }
  return done;
}

test("handlers run one at a time, in reverse order of completion, and then the throw goes on", () => {
  const host = run([
    path(task("a"), b.and("j"), throwEvent("t", compensation()), task("z")),
    path(task("b"), "j"),
    undoable("a", "b"),
  ]);
  host.complete("b");
  assert.deepEqual(brief(host.complete("a")), ["start undo_a"]);
  assert.equal(host.find("undo_a").schedulingCause, "compensation");
  assert.deepEqual(drain(host), ["undo_a", "undo_b", "z"]);
});

test("a throw may name one activity, and nothing is undone twice", () => {
  const throws = [
    throwEvent("t1", compensation("a")),
    throwEvent("t2", compensation()),
    throwEvent("t3", compensation()),
  ];
  assert.deepEqual(drain(run([path(task("a"), task("b"), ...throws), undoable("a", "b")])), [
    "a",
    "b",
    "undo_a",
    "undo_b",
  ]);
});

test("each iteration is undone with its own item", () => {
  const parts = [
    path(task("a", b.multiInstance({ collection: "= xs", item: "x" })), end("t", compensation())),
    undoable("a"),
  ];
  const host = run(parts, { variables: { xs: ["p", "q"] } });
  host.complete("a");
  assert.deepEqual(host.complete("a").commands[0].iterationScope, { loopIndex: 1, x: "q" });
  assert.deepEqual(host.complete("undo_a").commands[0].iterationScope, { loopIndex: 0, x: "p" });
});

test("a cancelled transaction is undone, and leaves by its cancel boundary event", () => {
  const body = [path(task("a"), task("b"), end("quit", b.cancel())), undoable("a", "b")];
  const host = run([
    path(b.transaction("t", body), task("ok")),
    path(b.boundary("on", "t", b.cancel()), task("sorry")),
  ]);
  assert.deepEqual(drain(host), ["a", "b", "undo_b", "undo_a", "sorry"]);
  assert.deepEqual(host.callsOf("t").at(-1).evaluation.continuation, { type: "complete", outcome: "Cancelled" });
});

test("a flow in the parent may select on the outcome of a transaction", () => {
  const after = (event) =>
    run([
      path(b.transaction("t", path(start(), end("e", event))), b.onOutcome("Done"), task("ok")),
      path("t", b.onOutcome("Cancelled"), task("sorry")),
    ]).open;
  assert.deepEqual([after(), after(b.cancel())], [["ok"], ["sorry"]]);
});

test("an error leaves a transaction without compensation", () => {
  const body = [path(task("a"), end("oops", b.error("E"))), undoable("a")];
  assert.deepEqual(drain(run([b.transaction("t", body), path(b.boundary("on", "t", b.error()), task("z"))])), [
    "a",
    "z",
  ]);
});

test("a finished subprocess is resumed by its handle, once", () => {
  const host = run(
    path(b.subProcess("s", task("a"), undoable("a")), task("b"), throwEvent("t", compensation()), task("z")),
  );
  const { handle } = host.find("s");
  assert.deepEqual(host.complete("a").continuation, { type: "complete", outcome: "Done", compensable: true });
  assert.equal(host.complete("b").commands[0].resumes, handle);
  assert.deepEqual(drain(host), ["undo_a", "z"]);
  const { scope } = host.callsOf("s").at(-1);
  host.root = scope;
  assertRefused(() => host.start({ compensate: true }), "invalid-start", /only once/);
});

test("a throw in an event subprocess signals its parent, which undoes its work and releases the thrower", () => {
  const handler = b.eventSubProcess("e", path(start("s", b.error()), throwEvent("t", compensation()), task("z")));
  const host = run([path(task("a"), task("b")), undoable("a"), handler]);
  host.complete("a");
  host.fail("b", "E");
  assert.deepEqual(brief(host.callsOf("e")[0].evaluation), [
    "start e#awaitCompensation",
    `signal ${COMPENSATE_SIGNAL_CODE}`,
  ]);
  const expected = {
    type: "release",
    handle: host.find("e").handle,
    tokenId: host.find("e#awaitCompensation").tokenId,
  };
  assert.deepEqual(host.complete("undo_a").commands[0].input, expected);
  assert.deepEqual(host.open, ["e", "z"]);
});

test("a handler that its own boundary event interrupts does not hold up the others", () => {
  const handler = [
    b.boundary("bCompensated", "b", b.compensation()),
    b.element("association", "b_undoB", { sourceRef: "bCompensated", targetRef: "undoB" }),
    b.task("undoB"),
    b.boundary("failed", "undoB", b.error()),
  ];
  const flow = b.path(b.task("a"), b.task("b"), b.throwEvent("undo", b.compensation()), b.task("after"));
  const host = run([flow, b.undoneBy("a", b.task("undoA")), handler]);
  host.complete("a");
  host.complete("b");
  assert.deepEqual(brief(host.fail("undoB", "E")), ["start undoA"]);
  assert.deepEqual(brief(host.complete("undoA")), ["start after"]);
});
