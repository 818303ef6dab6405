import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "tokenway";
import * as b from "../support/bpmn.mjs";
import { assertRefused } from "./support/refusal.mjs";

const xml = b.bpmn({ name: "Café" }, b.path(b.start(), b.task("a")));
const other = b.definitions(b.process("other", { isExecutable: false }, b.path(b.task("x"), "gone")));

test("text, bytes and a stored definition load alike", () => {
  const definition = load(xml).definition("main");
  const bytes = new TextEncoder().encode(xml);
  for (const source of [bytes, bytes.buffer, Buffer.from(xml), [xml], JSON.parse(JSON.stringify(definition))]) {
    assert.deepEqual(load(source).definition(), definition);
  }
  assert.deepEqual(load(xml).processes, [{ id: "main", name: "Café", executable: true }]);
});

test("several files make one model, and a finding says which it is in", () => {
  const model = load([xml, other]);
  assert.deepEqual(
    model.processes.map(({ id }) => id),
    ["main", "other"],
  );
  assert.deepEqual(
    model.findings.map(({ code, source }) => [code, source]),
    [["dangling-flow", 1]],
  );
  assert.deepEqual([model.toXml(), model.toXml("other"), model.definition().id], [xml, other, "main"]);
  assertRefused(() => model.definition("gone"), "not-found", /"main", "other"/);
  assertRefused(() => load([xml, "<a"]), "invalid-xml", /^Source 2 of 2/);
});

test("each definition is the caller's own copy", () => {
  const model = load(xml);
  model.definition().scopes.pop();
  assert.equal(model.definition().scopes.length, 1);
});

test("a fingerprint follows what decides a run, and not labels or lines", () => {
  const fingerprintOf = (source) => load(source).definition().fingerprint;
  assert.match(fingerprintOf(xml), /^[0-9a-f]{64}$/);
  assert.equal(fingerprintOf(xml.replace("Café", "Bar").replaceAll("\n", "\n\n")), fingerprintOf(xml));
  assert.notEqual(fingerprintOf(xml.replace("<task", "<userTask")), fingerprintOf(xml));
});

test("what is not BPMN is refused with its cause", () => {
  assert.equal(assertRefused(() => load(xml.slice(0, -20)), "invalid-xml").line > 1, true);
  assertRefused(() => load("<html/>"), "not-bpmn");
  for (const path of ["models/order.bpmn", "C:\\Order.XML", new URL("order.bpmn", import.meta.url)])
    assertRefused(() => load(path), "invalid-argument", /not its path or URL/);
  assertRefused(() => load(new Response(xml)), "invalid-argument", /must be BPMN text, bytes .* but is a Response/);
  assertRefused(() => load(load(xml)), "invalid-argument", /is a model\. Give its definition/);
  assertRefused(() => load({ hello: 1 }), "invalid-definition", /hello/);
  assertRefused(() => load({ ...load(xml).definition(), format: 2 }), "invalid-definition", /format is 2/);
  assertRefused(() => load(xml.replace("é", "\ud800")), "invalid-argument", /surrogate/);
  assertRefused(() => load(new Uint8Array(2 ** 26 + 1)), "limit-exceeded", /64 MiB/);
  for (const source of [undefined, null, 7, [], Promise.resolve(xml)])
    assertRefused(() => load(source), "invalid-argument");
  assertRefused(() => load(xml).definition(7), "invalid-argument", /process id/);
});

test("an event, a loop or a body on an element that would never use it is an error", () => {
  const errorsOf = (source) => load(source).findings.map(({ code, severity }) => `${severity} ${code}`);
  assert.deepEqual(errorsOf(b.bpmn(b.task("a", b.timer("PT1H")))), ["error misplaced-event"]);
  assert.deepEqual(errorsOf(b.bpmn(b.xor("a", b.signal("s")))), ["error misplaced-event"]);
  const sendsTwo = b.element("sendTask", "a", b.message("one"), b.message("two"));
  assert.deepEqual(errorsOf(b.bpmn(sendsTwo)), ["error misplaced-event"]);
  assert.deepEqual(errorsOf(b.bpmn(b.throwEvent("a", b.multiInstance({ cardinality: 2 })))), ["error invalid-loop"]);
  const { fingerprint, ...definition } = load(b.bpmn(b.subProcess("a", b.task("inner")))).definition();
  definition.scopes[0].elements[0].type = "startEvent";
  assert.deepEqual(errorsOf(definition), ["error invalid-body"]);
});

test("a condition that is not FEEL is a warning, unless it names its language", () => {
  const xml = b.bpmn(b.path(b.start(), b.xor("g"), b.when("tiers == 3"), b.task("a")));
  const warnings = (source) => load(source).findings.filter(({ severity }) => severity === "warning");
  assert.match(warnings(xml)[0].message, /"g_a" has the condition "tiers == 3", which is not FEEL/);
  assert.deepEqual(warnings(xml.replace("<conditionExpression", '$& language="groovy"')), []);
});
