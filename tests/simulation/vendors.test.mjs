// Files in the shape that each vendor's modeller saves, with the settings that do not change a run left in.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { begin, completeAll } from "./drive.mjs";

const fixture = (name) => readFileSync(new URL(`fixtures/${name}.bpmn`, import.meta.url), "utf8");

test("a Camunda 8 file runs as it is", () => {
  const lines = [
    { owner: "ann", amount: 20 },
    { owner: "bo", amount: 5 },
    { owner: "cy", amount: 30 },
  ];
  const { sim, run } = begin(fixture("camunda-8"), { lines });
  assert.deepEqual(run.tasks[0].headers, { decisionId: "risk", resultVariable: "risk" });
  run.complete("Activity_rate", { risk: "low" });
  assert.deepEqual(
    run.tasks.map(({ assignee }) => assignee),
    ["ann", "cy"],
  );
  for (const amount of [0.1, 0.2]) run.complete("Activity_review", { amount });
  const [pay] = run.tasks;
  const { authentication, body } = run.variablesOf(pay);
  assert.deepEqual([pay.type, authentication, body], ["io.camunda:http-json:1", { type: "noAuth" }, { total: 0.3 }]);
  run.complete(pay, { response: { id: 9 } });
  sim.publish("booked", { correlationKey: 9 });
  assert.equal(run.tasks[0].type, "mail");
  run.complete("Event_told");
  assert.deepEqual(
    [run.status, run.variables],
    ["completed", { lines, risk: "low", granted: [0.1, 0.2], paymentId: 9 }],
  );
});

test("a Camunda 7 file runs as it is", () => {
  const { sim, run } = begin(fixture("camunda-7"), { voters: ["ann", "bo", "cy"], region: "north", amount: 15 });
  const vote = run.tasks[1];
  assert.deepEqual([vote.assignee, vote.candidateGroups], ["bo", ["board", "north"]]);
  assert.equal(run.variablesOf(vote).loopCounter, 1);
  completeAll(run, "Vote", "Vote");
  const { text, card } = run.variablesOf("Charge");
  assert.deepEqual([run.tasks[0].type, text, card], ["charge-card", "Pay 30 now", { region: "north" }]);
  run.throwError("Charge", "DECLINED", { message: "No funds." });
  assert.deepEqual([run.variables.code, run.variables.reason], ["DECLINED", "No funds."]);
  sim.advance("PT15M");
  assert.deepEqual([run.tasks[0].type, Object.keys(run.tasks[0].headers)], ["Tell", ["delegateExpression"]]);
});

test("a Flowable file runs as it is", () => {
  const jobs = [];
  const handlers = { "*": ({ type, headers, script }) => void jobs.push([type, script ?? headers.subject]) };
  const { run } = begin(
    fixture("flowable"),
    { days: 12, limit: 10, kind: "holiday", bosses: ["ann", "bo"] },
    { handlers },
  );
  run.complete("approve");
  assert.deepEqual([run.tasks[0].assignee, run.variablesOf("approve").rank], ["bo", 1]);
  run.complete("approve");
  assert.deepEqual(jobs, [
    ["mail", "Your leave"],
    ["calendar", undefined],
    ["log", "println days"],
  ]);
  assert.equal(run.status, "completed");
});

test("a Flowable data object starts with its value, of its type", () => {
  const value = "<extensionElements><flowable:value>10</flowable:value></extensionElements>";
  const xml = fixture("flowable").replace("</dataObject>", `${value}</dataObject>`);
  assert.equal(begin(xml, { days: 1 }).run.variables.limit, 10);
});
