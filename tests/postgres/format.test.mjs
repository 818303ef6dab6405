// A schema as the first release wrote it, with processes written as code in mid-flight, and a history exported from it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { load, readHistoryFile } from "tokenway";
import { openWorld, refused } from "../engine/support/world.mjs";
import { server, storeOn, test } from "./support/server.mjs";

const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url), "utf8");

test("a schema of format 1 is carried on to its end", async (t) => {
  await server.pool(t).query(fixture("format-1.sql"));
  const { engine, errors } = await openWorld(t, [], { store: storeOn("tokenway"), servedElsewhere: ["*"] });
  await refused(engine.publish("ask", { instanceId: "desk-failing" }), "not-found", /its wait is over/);
  await engine.idle();
  const done = [];
  for (let tasks = await engine.tasks(); tasks.length > 0; tasks = await engine.tasks()) {
    for (const task of tasks) {
      done.push(`${task.instanceId} ${task.input}`);
      await engine.complete(task, task.input === "pass1" ? { done: true, value: 7 } : task.input);
    }
  }
  const repeated = { status: "completed", value: 7, occurrences: 2 };
  assert.deepEqual((await engine.result("running")).result, [["x2", "y2", "z2"], repeated, "answer", "part"]);
  assert.deepEqual((await engine.result("failing")).result, { code: "NO", message: "Sorry", variables: { left: 2 } });
  assert.equal((await engine.result("cancelling")).status, "cancelled");
  assert.deepEqual(
    done.filter((it) => / (un|tidy)/.test(it)),
    ["cancelling tidy", "failing unx"],
  );
  assert.deepEqual(errors, []);
});

test("a history of format 1 is read, and the BPMN that was written for it keeps its fingerprint", () => {
  const { status, diagrams, trace } = readHistoryFile(fixture("history-1.json"));
  assert.deepEqual([status.id, trace[0].type], ["failing", "instanceStarted"]);
  assert.equal(load(diagrams).definition("main").fingerprint, status.fingerprint);
});
