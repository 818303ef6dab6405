import assert from "node:assert/strict";
import { test } from "node:test";
import * as b from "../support/bpmn.mjs";
import { extension, gate, line, openWorld, pagesOf, pluck, range, refused, user } from "./support/world.mjs";

const people = { assignee: "= who", candidateGroups: "= groups", candidateUsers: "= users" };
const review = line(user("review", { name: "Review" }, extension("zeebe:assignmentDefinition", people)));

test("tasks are found by assignee, group, user, type and instance, and by several at once", async (t) => {
  const world = await openWorld(t, review);
  await world.start("1", { who: "ann", groups: ["sales", "legal"], users: ["bo"] });
  await world.start("2", { who: "ann/e", groups: ["legal"], users: [] });
  await world.start("3", { who: null, groups: ["sales"], users: ["bo", "cy"] });
  const engine = await world.reopen();
  for (const [filter, ids] of [
    [undefined, "123"],
    [{ assignee: "ann" }, "1"],
    [{ assignee: ["ann/e", "ann"] }, "12"],
    [{ candidateGroup: ["sales", "legal"] }, "123"],
    [{ candidateGroup: [] }, ""],
    [{ candidateUser: "bo" }, "13"],
    [{ candidateUser: "bo", candidateGroup: "legal" }, "1"],
    [{ type: "review", assignee: "nobody" }, ""],
    [{ type: "review" }, "123"],
    [{ instanceId: "2" }, "2"],
    [{ instanceId: "2", candidateGroup: "sales" }, ""],
  ]) {
    assert.equal(pluck(await engine.tasks(filter), "instanceId").join(""), ids, JSON.stringify(filter));
  }
  const [task] = await engine.tasks({ assignee: "ann" });
  assert.deepEqual(task, await world.task("1"));
  assert.deepEqual([task.name, task.elementType, task.candidateGroups], ["Review", "userTask", ["sales", "legal"]]);
  await engine.complete(task);
  assert.deepEqual(pluck(await engine.tasks({ candidateGroup: "legal" }), "instanceId"), ["2"]);
});

test("pages are full, and give each task once, whatever their size", async (t) => {
  const world = await openWorld(t, review);
  for (const n of range(23)) await world.start(`${n}`, { who: "ann", groups: [`g${n % 3}`, "all"], users: [] });
  for (const filter of [{}, { candidateGroup: ["g0", "g2", "all"] }, { assignee: "ann", candidateGroup: "g1" }]) {
    const whole = await world.engine.tasks(filter);
    for (const limit of [1, 2, 8, 23, 24]) {
      const pages = await pagesOf((page) => world.engine.tasks({ ...filter, ...page }), limit);
      assert.deepEqual(pages.flat(), whole);
      assert.deepEqual(pluck(pages.slice(0, -1), "length"), Array(pages.length - 1).fill(limit));
    }
  }
});

test("paging skips nothing while tasks are being completed, in one instance or across all", async (t) => {
  const world = await openWorld(t, line(user("a", b.multiInstance({ cardinality: 25 }))));
  for (const filter of [{}, { instanceId: "1" }]) {
    await world.start(filter.instanceId ?? "0");
    async function work(page) {
      const tasks = await world.engine.tasks({ ...filter, ...page });
      for (const task of tasks) await world.engine.complete(task);
      return tasks;
    }
    assert.deepEqual(pluck((await pagesOf(work, 10)).flat(), "loopIndex"), range(25));
  }
});

test("a list with no limit is whole, however long", async (t) => {
  const world = await openWorld(t, line(user("a", b.multiInstance({ cardinality: 2500 }))));
  await world.start("o");
  for (const filter of [{}, { instanceId: "o", limit: Infinity }]) {
    const tasks = await world.engine.tasks(filter);
    assert.deepEqual([tasks.length, tasks.next], [2500, undefined]);
  }
});

test("a task that has a handler is listed only under its instance", async (t) => {
  const world = await openWorld(t, line(b.task("a")), { handlers: { a: gate().run } });
  await world.start("o");
  assert.deepEqual([await world.engine.tasks(), await world.open("o")], [[], ["a"]]);
});

test("completing twice is a duplicate, and with another result is refused", async (t) => {
  const world = await openWorld(t, line(user("a"), user("b")));
  await world.start("o");
  const task = await world.task("o");
  assert.deepEqual(await world.engine.complete(task, { ok: true }), { disposition: "delivered", instanceId: "o" });
  const engine = await world.reopen();
  const repeat = { disposition: "duplicate", instanceId: "o", action: "reuse", earlier: "delivered" };
  assert.deepEqual(await engine.complete(task, { ok: true }), repeat);
  await refused(engine.complete(task, { ok: false }), "conflict", /already been finished/);
  await refused(engine.throwError(task, "NO"), "conflict", /already been finished/);
  assert.deepEqual([await world.open("o"), await engine.variables("o")], [["b"], { ok: true }]);
});

test("a caller's business error is caught, or is an incident after which the task is open again", async (t) => {
  const world = await openWorld(t, b.bpmn(user("a"), b.path(b.boundary("no", "a", b.error("NO")), user("tell"))));
  await world.start("o");
  const [{ engine }, task] = [world, await world.task("o")];
  await engine.throwError(task, "ODD");
  assert.deepEqual(await engine.tasks(), []);
  await engine.resolve((await engine.incidents())[0]);
  await engine.throwError((await engine.tasks())[0], "NO", { variables: { why: "x" } });
  assert.deepEqual([await world.open("o"), await engine.variables("o")], [["tell"], { why: "x" }]);
});

test("variables are read and set at the root, or where a task stands", async (t) => {
  const world = await openWorld(t, line(user("a", b.mappings({ inputs: { local: "= 1" } }))));
  await world.start("o");
  await world.start("other");
  const at = await world.task("o");
  await world.engine.setVariables("o", { local: 2, shared: 3 }, { at });
  const engine = await world.reopen();
  assert.deepEqual(await engine.variables("o"), { shared: 3 });
  assert.deepEqual(await engine.variables("o", { at }), { local: 2, shared: 3 });
  await refused(engine.variables("other", { at }), "not-found", /not of the instance "other"/);
  await engine.complete(at);
  await refused(engine.setVariables("o", { x: 1 }), "invalid-argument", /has ended/);
});

test("a wrong argument is named", async (t) => {
  const { engine } = await openWorld(t, review);
  await refused(engine.complete("review"), "not-found", /"review" is not the id of a task.*Listing them/);
  await refused(engine.resolve("review"), "not-found", /"review" is not the id of a task or an incident/);
  await refused(engine.complete(undefined), "invalid-argument", /The task must be/);
  await refused(engine.tasks({ group: "x" }), "invalid-argument", /"group".*candidateGroup/);
  await refused(engine.tasks({ assignee: 7 }), "invalid-argument", /assignee/);
  await refused(engine.tasks({ limit: -1 }), "invalid-argument", /limit/);
  await refused(engine.tasks({ after: "é".repeat(3000) }), "invalid-argument", /after/);
  await refused(engine.tasks({ instanceId: "gone" }), "not-found", /"gone"/);
  await refused(engine.instances({ status: "active" }), "invalid-argument", /status must be.*"running".*"active"/);
});
