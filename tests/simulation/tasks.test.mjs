import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";
import * as b from "../support/bpmn.mjs";
import { begin, extensions, held, open, refusal, simulate, user } from "./drive.mjs";

const assigned = (attributes) => b.bpmn(user("a", extensions(b.child("zeebe:assignmentDefinition", attributes))));
const people = ({ assignee, candidateUsers, candidateGroups }) => [assignee, candidateUsers, candidateGroups];

test("a task says what it is and where it stands", () => {
  const { run } = begin(b.bpmn(user("a", { name: "Approve" })));
  const [{ id, ...task }] = run.tasks;
  assert.match(id, /^run-1\//);
  assert.deepEqual(task, {
    elementId: "a",
    type: "a",
    kind: "task",
    name: "Approve",
    elementType: "userTask",
    processId: "main",
    headers: {},
    candidateUsers: [],
    candidateGroups: [],
  });
});

test("a task is named by itself, by its id, or by its element for the oldest", () => {
  const { run } = begin(b.bpmn(b.task("a", b.multiInstance({ cardinality: 5 }))));
  const tasks = run.tasks;
  run.complete(tasks[3]);
  run.complete(tasks[1].id);
  run.complete("a");
  run.complete("a", {}, { loopIndex: 4 });
  assert.deepEqual(run.tasks, [tasks[2]]);
});

test("a task that is closed, unknown or another instance's is refused", () => {
  const { sim, run } = begin(b.bpmn(b.path(b.task("a"), b.task("b"))));
  const [[first], [foreign]] = [run.tasks, sim.start("main").tasks];
  run.complete(first);
  for (const target of [first, first.id, foreign, foreign.id, "a", "nowhere", "run-1/", "run-1/x"]) {
    assert.throws(() => run.complete(target, { x: 1 }), refusal("not-found"));
  }
  assert.throws(() => run.complete("a"), { elementId: "a", message: /has one at "b"/ });
  assert.throws(() => run.complete(undefined), refusal("invalid-argument"));
  assert.deepEqual([open(run), run.variables], [["b"], {}]);
});

test("assignees and candidates are constants, text with commas, or expressions", () => {
  const fixed = assigned({ assignee: "ann", candidateUsers: "bo, cy", candidateGroups: "sales" });
  assert.deepEqual(people(begin(fixed).run.tasks[0]), ["ann", ["bo", "cy"], ["sales"]]);
  const computed = assigned({ assignee: "= owner", candidateGroups: "= teams" });
  const { run } = begin(computed, { owner: "di", teams: ["a, b", "c"] });
  run.setVariables({ owner: "ed" });
  assert.deepEqual(people(run.tasks[0]), ["di", [], ["a, b", "c"]]);
});

test("an assignee that is no name is an incident", () => {
  const { run } = begin(assigned({ assignee: "= owner" }), { owner: { id: 1 } });
  assert.deepEqual(held(run), ["a expression-failed"]);
  run.resolve("a", { owner: "ann" });
  assert.equal(run.tasks[0].assignee, "ann");
});

test("BPMN's own performers are read", () => {
  const role = (name, text) =>
    b.child(name, {}, `<resourceAssignmentExpression><expression>${text}</expression></resourceAssignmentExpression>`);
  const { run } = begin(b.bpmn(user("a", role("humanPerformer", "ann"), role("potentialOwner", "user(bo), sales"))));
  assert.deepEqual(people(run.tasks[0]), ["ann", ["bo"], ["sales"]]);
});

test("a gateway that cannot decide asks, and takes a flow's id or name", () => {
  const xml = b.bpmn(b.path(b.start(), b.xor("g"), b.named("Yes"), b.task("y")), b.path("g", b.task("n")));
  const { sim, run } = begin(xml);
  assert.deepEqual(run.tasks[0].options, [{ id: "g_y", name: "Yes" }, { id: "g_n" }]);
  for (const answer of ["Maybe", ["g_y", "g_n"]]) {
    assert.throws(() => run.choose("g", answer), refusal("invalid-report"));
  }
  assert.throws(() => run.complete("g"), refusal("invalid-report", /"g_y", "g_n"/));
  run.choose("g", "Yes");
  const other = sim.start("main");
  other.choose("g", "g_n");
  assert.deepEqual([open(run), open(other)], [["y"], ["n"]]);
});

test("a business error from a decision is an incident that leaves it to be answered", () => {
  const { run } = begin(b.bpmn(b.path(b.start(), b.xor("g"), b.task("y")), b.path("g", b.task("n"))));
  run.throwError("g", "E");
  run.resolve("g");
  run.choose("g", "g_n");
  assert.deepEqual(open(run), ["n"]);
});

test("instances are numbered unless they are named, and a name is used once", () => {
  const sim = simulate(b.bpmn(b.task("a")));
  const runs = [sim.start("main"), sim.start("main", {}, { id: "o/1" }), sim.start("main")];
  assert.deepEqual(
    sim.runs.map(({ id }) => id),
    ["run-1", "o/1", "run-3"],
  );
  assert.equal(sim.runs[1], runs[1]);
  runs[1].complete(runs[1].tasks[0].id);
  for (const id of ["o/1", "run-9", ""])
    assert.throws(() => sim.start("main", {}, { id }), refusal("invalid-argument"));
  assert.throws(() => sim.start("other"), refusal("not-found", /"main"/));
});

test("a process starts at any element of its own flow, whether or not it is executable", () => {
  const sim = simulate(b.bpmn({ isExecutable: false }, b.path(b.start(), b.task("a"), b.subProcess("s", b.task("b")))));
  assert.deepEqual(open(sim.start("main", {}, { at: "s" })), ["b"]);
  assert.throws(() => sim.start("main", {}, { at: "b" }), refusal("not-found"));
});

test("a process with errors is refused with all of them, and its neighbours still run", () => {
  const broken = b.process("broken", b.path(b.task("x"), "nowhere"), b.boundary("on", "nothing", b.error()));
  const sim = simulate(b.definitions(b.process("main", b.task("a")), broken));
  assert.throws(() => sim.start("broken"), refusal("invalid-model", /"nowhere".*"nothing"/s));
  assert.deepEqual(open(sim.start("main")), ["a"]);
  assert.throws(() => simulate(b.definitions(broken)), refusal("invalid-model"));
});

test("a misspelt option is refused, not ignored", () => {
  const xml = b.bpmn(b.task("a"));
  const { sim, run } = begin(xml);
  assert.throws(() => sim.publish("m", { key: "k" }), refusal("invalid-argument", /"key"/));
  assert.throws(() => sim.broadcast("s", { x: 1 }), refusal("invalid-argument", /"x"/));
  assert.throws(() => simulate(xml, { handler: {} }), refusal("invalid-argument", /"handler"/));
  assert.throws(() => run.throwError("a", "E", { reason: "no funds" }), refusal("invalid-argument", /"reason"/));
  assert.throws(() => run.throwError("a", "E", "No funds"), refusal("invalid-argument"));
});

test("a run prints as its state", () => {
  const { run } = begin(b.bpmn(b.task("a")), { x: 1 });
  assert.match(inspect(run), /status: 'running'.*x: 1/s);
  assert.deepEqual(JSON.parse(JSON.stringify(run)).tasks, run.tasks);
});

test("an option of the wrong type is refused, not ignored", () => {
  for (const options of [{ handlers: new Map() }, { sketch: "true" }, { trace: "yes" }]) {
    assert.throws(() => simulate(b.bpmn(b.task("a")), options), refusal("invalid-argument"));
  }
});
