import assert from "node:assert/strict";
import { test } from "node:test";
import * as b from "../support/bpmn.mjs";
import { begin, completeAll, held, open, user } from "./drive.mjs";

const undone = (id) => b.undoneBy(id, user(`undo_${id}`));
const thenUndo = (...steps) => b.path(...steps, b.throwEvent("throw", b.compensation()), user("next"));
const doing = (xml, variables) => begin(xml, variables, { handlers: { "*": () => {} } }).run;

/** Completes the handlers, which must come one at a time, and gives what `read` makes of each. */
function undoAll(run, read = (task) => task.elementId) {
  const seen = [];
  while (open(run)[0]?.startsWith("undo_")) {
    assert.equal(run.tasks.length, 1);
    seen.push(read(run.tasks[0]));
    run.complete(run.tasks[0]);
  }
  return seen;
}

test("iterations are undone in reverse order of completion, each with its own item", () => {
  const { run } = begin(
    b.bpmn(thenUndo(b.task("a", b.multiInstance({ collection: "= [10, 20, 30]", item: "n" }))), undone("a")),
  );
  for (const loopIndex of [1, 2, 0]) run.complete("a", {}, { loopIndex });
  assert.deepEqual(
    undoAll(run, (task) => run.variablesOf(task).n),
    [10, 30, 20],
  );
  assert.deepEqual(open(run), ["next"]);
});

test("a handler sees its scope's locals as they were, and outer variables as they are", () => {
  const sub = b.subProcess("sub", b.mappings({ inputs: { local: "= 0" } }), b.task("a"), undone("a"));
  const { run } = begin(b.bpmn(thenUndo(sub, b.task("b"))), { outer: "old" });
  run.complete("a", { local: "booked" });
  run.complete("b", { outer: "new", local: "root's" });
  assert.deepEqual(run.variablesOf("undo_a"), { local: "booked", outer: "new" });
  run.complete("undo_a", { local: "gone", refund: 5 });
  assert.deepEqual(run.variables, { outer: "new", local: "root's", refund: 5 });
});

test("each pass of a multi-instance subprocess keeps its own locals", () => {
  const each = b.multiInstance({ collection: '= ["p", "q"]', item: "item", sequential: true });
  const run = doing(
    b.bpmn(thenUndo(b.subProcess("sub", each, b.path(b.task("a"), b.task("b")), undone("a"), undone("b")))),
  );
  const seen = undoAll(run, (task) => `${task.elementId} ${run.variablesOf(task).item}`);
  assert.deepEqual(seen, ["undo_b q", "undo_a q", "undo_b p", "undo_a p"]);
});

test("compensation reaches down through several completed subprocesses", () => {
  const inner = b.subProcess("inner", b.task("b"), undone("b"));
  const outer = b.subProcess("outer", b.path(b.task("a"), inner), undone("a"));
  assert.deepEqual(undoAll(doing(b.bpmn(thenUndo(outer, b.task("c")), undone("c")))), ["undo_c", "undo_b", "undo_a"]);
});

test("a subprocess's own handler takes the place of those inside it", () => {
  const run = doing(b.bpmn(thenUndo(b.subProcess("sub", b.task("a"), undone("a"))), undone("sub")));
  assert.deepEqual(undoAll(run), ["undo_sub"]);
});

test("a throw in a subprocess covers only that subprocess", () => {
  const run = doing(b.bpmn(b.path(b.task("a"), b.subProcess("sub", thenUndo(b.task("b")), undone("b"))), undone("a")));
  assert.deepEqual(undoAll(run), ["undo_b"]);
});

test("an interrupted subprocess and a called process are not undone", () => {
  const sub = b.subProcess("sub", b.path(b.task("a"), b.end("e", b.error("E"))), undone("a"));
  const main = b.process("main", sub, thenUndo(b.boundary("on", "sub", b.error()), b.call("call", "child")));
  assert.deepEqual(open(doing(b.definitions(main, b.process("child", b.task("b"), undone("b"))))), ["next"]);
});

test("a subprocess that its own event subprocess ended is undone", () => {
  const handler = b.eventSubProcess("handler", b.start("s", b.error()));
  const sub = b.subProcess("sub", b.path(b.task("a"), b.end("e", b.error("E"))), undone("a"), handler);
  assert.deepEqual(undoAll(doing(b.bpmn(thenUndo(sub)))), ["undo_a"]);
});

test("a compensation event subprocess sees its parent's locals, and can undo what is inside", () => {
  const steps = b.path(b.start("s", b.compensation()), user("undo_first"), b.end("e", b.compensation()));
  const sub = b.subProcess(
    "sub",
    b.mappings({ inputs: { local: "= 7" } }),
    b.task("a"),
    undone("a"),
    b.eventSubProcess("h", steps),
  );
  const run = doing(b.bpmn(thenUndo(sub)));
  assert.deepEqual(
    undoAll(run, (task) => `${task.elementId} ${run.variablesOf(task).local}`),
    ["undo_first 7", "undo_a 7"],
  );
  assert.deepEqual(open(run), ["next"]);
});

test("each pass of a loop is undone, and nothing twice", () => {
  const again = b.throwEvent("first", b.compensation());
  const run = doing(b.bpmn(thenUndo(b.task("a", b.loop({ maximum: 2 })), again), undone("a")));
  assert.deepEqual([undoAll(run), open(run)], [["undo_a", "undo_a"], ["next"]]);
});

test("a throw that does not wait goes on beside its handlers", () => {
  const throwing = b.throwEvent("t", b.compensation(undefined, { waitForCompletion: false }));
  const run = doing(b.bpmn(b.path(b.task("a"), throwing, user("next")), undone("a")));
  assert.deepEqual(open(run).sort(), ["next", "undo_a"]);
  run.complete("next");
  assert.equal(run.status, "running");
});

test("an incident in a handler holds up the rest, which then follow", () => {
  const run = doing(b.bpmn(thenUndo(b.task("a"), b.task("b")), undone("a"), undone("b")));
  run.throwError("undo_b", "E");
  assert.deepEqual([open(run), held(run)], [[], ["undo_b uncaught-error"]]);
  run.resolve("undo_b");
  assert.deepEqual(undoAll(run), ["undo_b", "undo_a"]);
});

test("a cancel undoes a transaction, and an error leaves it without compensation", () => {
  const inside = [b.path(b.task("a"), b.task("b"), b.end("e", b.cancel())), undone("a")];
  const on = (id, event) => b.path(b.boundary(`on_${id}`, "t", event), user(id));
  const { sim, run } = begin(b.bpmn(b.transaction("t", inside), on("cancelled", b.cancel()), on("failed", b.error())));
  completeAll(run, "a", "b");
  assert.deepEqual([undoAll(run), open(run)], [["undo_a"], ["cancelled"]]);
  const other = sim.start("main");
  other.complete("a");
  other.throwError("b", "E");
  assert.deepEqual(open(other), ["failed"]);
});

test("a subprocess's own handler sees that subprocess's locals", () => {
  const sub = b.subProcess("sub", b.mappings({ inputs: { seat: "= 7" } }), b.task("a"));
  assert.deepEqual(doing(b.bpmn(thenUndo(sub), undone("sub"))).variablesOf("undo_sub"), { seat: 7 });
});

test("a handler reads and writes the outer variable that the undone task once mapped", () => {
  const book = b.task("book", b.mappings({ outputs: { status: "= status" } }));
  const { run } = begin(
    b.bpmn(b.path(book, b.task("pay"), b.end("end", b.compensation())), b.undoneBy("book", b.task("undo"))),
  );
  run.complete("book", { status: "booked" });
  run.complete("pay", { status: "paid" });
  assert.equal(run.variablesOf("undo").status, "paid");
  run.complete("undo", { status: "cancelled" });
  assert.deepEqual(run.variables, { status: "cancelled" });
});
