// What the manuals of Camunda 7, Camunda 8 and Flowable say of their extensions.

import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "tokenway";
import * as b from "../support/bpmn.mjs";
import { begin, extensions, open, user } from "./drive.mjs";

const withRoot = (attributes, xml) => xml.replace("<definitions", `<definitions ${attributes}`);
const platform = (name) => `xmlns:m="http://camunda.org/schema/modeler/1.0" m:executionPlatform="${name}"`;
const camunda8 = (xml) => withRoot(platform("Camunda Cloud"), xml);
const camunda7 = (xml) =>
  withRoot(`${platform("Camunda Platform")} xmlns:camunda="http://camunda.org/schema/1.0/bpmn"`, xml);
const flowable = (xml) => withRoot('xmlns:flowable="http://flowable.org/bpmn"', xml);
const called = (attributes) => extensions(b.child("zeebe:calledElement", { processId: "child", ...attributes }));

test("Camunda 8: the variable of an output element that is a path is local to its iteration", () => {
  const each = b.multiInstance({ collection: "= items", output: "totals", element: "= quote.total" });
  const { run } = begin(b.bpmn(b.subProcess("each", each, b.path(user("ask"), user("check")))), { items: [1, 2] });
  for (const total of [10, 20]) run.complete("ask", { quote: { total } });
  for (const task of run.tasks) run.complete(task);
  assert.deepEqual(run.variables, { items: [1, 2], totals: [10, 20] });
});

test("Camunda 8: an output element may be a path into the item", () => {
  const each = b.multiInstance({ collection: "= items", item: "item", output: "ids", element: "= item.id" });
  const { run } = begin(b.bpmn(b.task("a", each)), { items: [{ id: 1 }, { id: 2 }] }, { handlers: { a() {} } });
  assert.deepEqual(run.variables.ids, [1, 2]);
});

test("Camunda 8: workers and called processes see loopCounter, though the file never mentions it", () => {
  const each = b.multiInstance({ collection: "= [7, 8]" });
  const caller = camunda8(b.bpmn(b.task("a", each), b.element("callActivity", "call", called(), each)));
  const { run } = begin([caller, b.definitions(b.process("child", user("inner")))]);
  assert.deepEqual(
    run.tasks.map((task) => run.variablesOf(task).loopCounter),
    [1, 2, 1, 2],
  );
});

test("Camunda 8: a call begins at the none start event, and passes the others over", () => {
  const child = b.process(
    "child",
    b.path(b.start("heard", b.message("m")), user("no")),
    b.path(b.start("plain"), user("yes")),
  );
  assert.deepEqual(
    open(begin(b.definitions(b.process("main", b.element("callActivity", "call", called())), child)).run),
    ["yes"],
  );
});

test("Camunda 8: output mappings see the variables of a child that propagates none", () => {
  const parts = [called({ propagateAllChildVariables: false }), b.mappings({ outputs: { "order.paid": "= paid" } })];
  const xml = b.definitions(
    b.process("main", b.element("callActivity", "call", ...parts)),
    b.process("child", user("pay")),
  );
  const { run } = begin(xml, { order: { id: 1 } });
  run.complete("pay", { paid: true, other: 1 });
  assert.deepEqual(run.variables, { order: { id: 1, paid: true } });
});

test("Camunda 8: a call without its parent's variables still passes the item and the counter of its iteration", () => {
  const parts = [called({ propagateAllParentVariables: false }), b.mappings({ inputs: { copy: "= 0" } })];
  const call = b.element("callActivity", "call", ...parts, b.multiInstance({ collection: "= [7]", item: "n" }));
  const { run } = begin(camunda8(b.definitions(b.process("main", call), b.process("child", user("a")))), { other: 1 });
  assert.deepEqual(run.variablesOf(run.tasks[0]), { n: 7, loopCounter: 1, copy: 0 });
});

test("Camunda 8: a message that starts a process needs no key, though its declaration has one", () => {
  const { sim } = begin(
    b.definitions(b.process("main", user("a")), b.process("other", b.start("s", b.message("m", "= id")))),
  );
  assert.equal(sim.publish("m", { correlationKey: "any" }).disposition, "delivered");
  assert.equal(sim.runs[1].status, "completed");
});

test("Camunda 7: what a call returns is also returned with an error that is caught", () => {
  const call = b.call("call", "child", extensions(b.child("camunda:out", { source: "reason", target: "why" })));
  const main = b.process("main", call, b.path(b.boundary("caught", "call", b.error("E")), user("mend")));
  const { run } = begin(
    camunda7(b.definitions(main, b.process("child", b.path(user("try"), b.end("fail", b.error("E")))))),
  );
  run.complete("try", { reason: "no stock" });
  assert.deepEqual([open(run), run.variables], [["mend"], { why: "no stock" }]);
});

test("Camunda 7: the errorMessage of an error reaches its catcher as text, also from another file", () => {
  const catcher = b.child("errorEventDefinition", { "camunda:errorMessageVariable": "why" });
  const call = b.call("call", "child", extensions(b.child("camunda:in", { variables: "all" })));
  const caller = camunda7(b.bpmn(call, b.boundary("caught", "call", catcher)));
  const child = camunda7(b.definitions(b.process("child", b.path(b.start(), b.end("fail", b.error("E"))))));
  const why = (message) =>
    begin([caller, child.replace("errorCode=", `camunda:errorMessage="${message}" $&`)], { n: 3 }).run.variables.why;
  assert.deepEqual(["Too late", `Only \${n} left`, `\${n}`].map(why), ["Too late", "Only 3 left", "3"]);
});

test("Camunda 7: a loop's condition may compute the name of a result that no mapping lets out", () => {
  const passesWith = (name) => {
    const loop = b.loop({ condition: `\${execution.getVariable(${name}) == true}` });
    const xml = b.bpmn(b.task("a", loop, b.mappings({ outputs: { passes: "= passes + 1" } })));
    const handlers = { a: ({ variables }) => ({ again: variables.passes < 2 }) };
    return begin(xml, { name: "again", passes: 0 }, { handlers }).run.variables.passes;
  };
  assert.deepEqual(["'again'", "name"].map(passesWith), [3, 3]);
});

test("Flowable: an errorRef with no declaration is the code, as its modeller writes it", () => {
  const marks = { "flowable:errorVariableLocalScope": true, "flowable:errorVariableTransient": true };
  const error = (errorRef, more) => b.child("errorEventDefinition", { errorRef, ...more });
  const file = (more) =>
    b.bpmn(
      b.subProcess("s", b.path(b.start(), b.end("fail", error("late", more)))),
      ...["lost", "late"].map((code) => b.path(b.boundary(`on_${code}`, "s", error(code, more)), user(`mend_${code}`))),
    );
  assert.deepEqual(open(begin(flowable(file(marks))).run), ["mend_late"]);
  assert.equal(load(file()).findings[0].code, "dangling-reference");
});
