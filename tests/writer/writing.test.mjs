import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { load } from "tokenway";
import { compile } from "tokenway/compiler";
import { filesIn, inProject } from "../../scripts/project.mjs";
import { assertRefused } from "../port/support/refusal.mjs";
import { bpmn, end, path, start } from "../support/bpmn.mjs";
import { definitionsOf, fingerprintsOf, moddleWarnings, schemaErrors } from "../support/written.mjs";
import { everyPolicy } from "./every-policy.mjs";

const processOf = (id, elements, flows = [], ...bodies) => ({
  format: 1,
  id,
  scopes: [{ elements, flows }, ...bodies],
});
const task = (id, rest) => ({ id, type: "task", ...rest });
const flow = (id, source, target, rest) => ({ id, source, target, ...rest });

/** Writes each list of definitions as a file, which must be valid and mean the same. */
async function written(...lists) {
  const files = [];
  for (const definitions of lists) {
    const model = load(definitions);
    const xml = model.toXml();
    assert.deepEqual(fingerprintsOf(load(xml)), fingerprintsOf(model), xml);
    assert.deepEqual(await moddleWarnings(xml), [], xml);
    files.push(xml);
  }
  assert.deepEqual((await schemaErrors(files)).filter(Boolean), []);
  return files;
}

test("the validator refuses what the schema does not allow", async () => {
  const xml = load(processOf("p", [task("a")])).toXml();
  const [valid, invalid] = await schemaErrors([xml, xml.replace('id="a"', 'id="1"')]);
  assert.equal(valid, undefined);
  assert.match(invalid, /xs:ID/);
});

test("every scenario and example is written anew from its definitions, with its labels", async () => {
  const files = ["tests/scenarios", "www/examples"].flatMap((it) => filesIn(it)).filter((it) => it.endsWith(".bpmn"));
  const lists = files.map((file) => definitionsOf(load(readFileSync(inProject(file)))));
  assert.ok(lists.length > 80);
  const withoutLines = (definitions) => JSON.stringify(definitions, (key, it) => (key === "line" ? undefined : it));
  for (const [position, xml] of (await written(...lists)).entries()) {
    assert.equal(withoutLines(definitionsOf(load(xml))), withoutLines(lists[position]), files[position]);
    // These are all that BPMN has no words for.
    const amended = Array.from(xml.matchAll(/^( *)<extensionElements>\n(.*?)^\1<\//gms)).flatMap(([, indent, inner]) =>
      Array.from(inner.matchAll(new RegExp(`^${indent}  <tokenway:(\\w+)`, "gm")), ([, name]) => name),
    );
    const expected = ["task", "call", "inputs", "outputs", "sets", "multiInstance", "scope"];
    assert.deepEqual(
      amended.filter((name) => !expected.includes(name)),
      [],
      files[position],
    );
  }
});

test("every example that is written as code keeps its fingerprint through XML", async () => {
  const lists = [];
  for (const file of filesIn("examples/processes")) {
    const { processes } = await compile({ file, text: readFileSync(inProject(file), "utf8") });
    lists.push(processes.map(({ definition }) => definition));
  }
  const files = await written(...lists);
  assert.deepEqual(
    files.map((xml) => fingerprintsOf(load(xml))),
    lists.map((definitions) => definitions.map(({ fingerprint }) => fingerprint)),
  );
});

test("every policy is written as elements and attributes", async () => {
  const [xml] = await written([everyPolicy]);
  for (const expected of [
    "<tokenway:revision>7</tokenway:revision>",
    '<tokenway:task type="charge" />',
    '<tokenway:policy binds="$payment">',
    '<tokenway:retry attempts="3" backoffMs="1000" timeoutMs="9007199254740991" />',
    '<tokenway:clause name="&quot;1&quot;" priority="-2" guard="=> $$value.ok" />',
    '<tokenway:capacity domain="=> $item.region" limit="2" />',
    '<messageEventDefinition messageRef="message_shipped" tokenway:correlationKey="=> $.id" />',
    '<standardLoopCharacteristics loopMaximum="10" />',
    'calledElement="refunds"',
    'name="$payment"',
  ]) {
    assert.ok(xml.includes(expected), `${expected} is not in\n${xml}`);
  }
  assert.equal(load(load(xml).definition()).toXml(), xml);
});

test("JavaScript is marked as such for other tools, and FEEL is left as it is", async () => {
  const script = { type: "scriptTask", task: { script: { source: { text: "=> 1" } } } };
  const flows = ["=> $.a", "= a"].map((text, at) => flow(`f${at}`, "a", "b", { condition: { text } }));
  const [xml] = await written([processOf("p", [task("a", script), task("b")], flows)]);
  assert.match(xml, /scriptFormat="urn:tokenway:javascript"/);
  assert.match(xml, /language="urn:tokenway:javascript">=> \$\.a</);
  assert.match(xml, /"tFormalExpression">= a</);
  assert.doesNotMatch(xml, /extensionElements/);
});

test("any text stays text, wherever it stands", async () => {
  const texts = ["", " ", " a ", "a\r\n\tb", '<a b="c">&amp;]]>', "=>", "=]]>", "3", "null", '"a"', "[1]", "{}", "é😀"];
  const names = ["item", "entry", "key", "xmlns", "a:b", "%zz", "http://a:b", "\u00a0a", "urn:tokenway:javascript"];
  const lists = [...texts, ...names].map((text) => {
    const formula = { text, language: text };
    const events = [
      { message: { name: text, correlationKey: text } },
      { signal: { name: text } },
      { error: { code: text } },
      { link: { name: text } },
      { timer: { value: { cycle: text } } },
      { conditional: { condition: formula } },
    ];
    const work = { type: text, headers: { [text]: text }, assignee: text, script: { source: formula } };
    const elements = [
      task(text, { type: "scriptTask", name: text, task: work, inputs: [{ source: text, target: text }] }),
      task("event", { type: "intermediateCatchEvent", events }),
      task("call", { type: "callActivity", call: { process: text } }),
    ];
    const flows = [flow("flow", text, "event", { condition: formula, outcome: text })];
    return [{ format: 1, id: text, scopes: [{ elements, flows, data: [text, text] }] }];
  });
  await written(...lists);
});

test("the message of an error is written with its code", async () => {
  const events = [{ error: { code: "E", message: '= "Only " + string(n)' } }];
  const [xml] = await written([processOf("p", [{ id: "e", type: "endEvent", events }])]);
  assert.deepEqual(load(xml).definition().scopes[0].elements[0].events, events);
});

test("a task may have more headers than a tag may have attributes", async () => {
  const headers = Object.fromEntries(Array.from({ length: 300 }, (_, at) => [`h${at}`, `${at}`]));
  await written([processOf("p", [task("a", { task: { headers } })])]);
});

test("a character that XML cannot hold is refused, with the text that has it", () => {
  for (const rest of [{ name: "bell\x07" }, { task: { type: " bell\x07" } }]) {
    const model = load(processOf("p", [task("a", rest)]));
    assertRefused(() => model.toXml(), "invalid-definition", /cannot hold the character U\+0007, which is in ".?bell/);
  }
});

test("ids that XML does not allow, or that collide, are replaced in the file and come back", async () => {
  const elements = [
    task("1 é", { defaultFlow: "$flow" }),
    task("p"),
    task("_1__"),
    task("message_m", { type: "boundaryEvent", attachedTo: "1 é", events: [{ message: { name: "m" } }] }),
  ];
  const flows = [flow("$flow", "1 é", "p")];
  const [xml] = await written([processOf("p", elements, flows), processOf("q", elements, flows)]);
  assert.match(xml, /<task id="_1___2" default="_flow">\s*<extensionElements>\s*<tokenway:id>1 é</);
  assert.match(xml, /<task id="_1__" \/>/);
  assert.match(xml, /attachedToRef="_1___2"/);
});

test("a definition that is wrong is written as valid XML that is just as wrong", async () => {
  const elements = [
    task("a", { defaultFlow: "gone", handler: "gone", defects: [{ code: "unknown-element", reason: "is odd" }] }),
    task("a", { type: "subProcess" }),
    task("gate", { type: "parallelGateway", body: 1, standardLoop: {}, events: ["cancel"], defaultFlow: "in" }),
  ];
  const flows = [flow("out", "a", "nowhere"), flow("in", "gate", "a"), flow("across", "a", "inner")];
  const definition = processOf("p", elements, flows, { kind: "process", elements: [task("inner")], adHoc: {} });
  const [xml] = await written([definition]);
  const codes = (source) =>
    load(source)
      .findings.map(({ code }) => code)
      .sort();
  assert.ok(codes(definition).includes("dangling-flow"));
  assert.deepEqual(codes(xml), codes(definition));
});

test("message flows are drawn between the processes of a file, and kept when they lead out of it", async () => {
  const sender = processOf("p", [task("send", { messageFlows: [{ process: "q", element: "take" }] })]);
  const [both, alone] = await written([sender, processOf("q", [task("take")])], [sender]);
  assert.match(both, /<messageFlow id="messageFlow" sourceRef="send" targetRef="take" \/>/);
  assert.doesNotMatch(both, /extensionElements/);
  assert.match(alone, /<tokenway:item process="q" element="take" \/>/);
});

test("an id gives that process alone, and none gives the first file or else every definition", () => {
  const file = bpmn(path(start(), end()));
  const [p, q] = ["p", "q"].map((id) => processOf(id, [task("a")]));
  const idsIn = (xml) => load(xml).processes.map(({ id }) => id);
  const model = load([p, file, q]);
  assert.deepEqual([idsIn(model.toXml()), idsIn(model.toXml("q"))], [["p", "q"], ["q"]]);
  assert.deepEqual([model.toXml("main"), load([file, p]).toXml()], [file, file]);
  assertRefused(() => model.toXml("gone"), "not-found");
});

test("subprocesses are written as deep as they can be read", () => {
  const scopes = Array.from({ length: 257 }, (_, depth) => ({
    kind: depth === 0 ? "process" : "subProcess",
    elements: depth < 256 ? [{ id: `s${depth}`, type: "subProcess", body: depth + 1 }] : [],
  }));
  const model = load({ format: 1, id: "p", scopes });
  assert.deepEqual(fingerprintsOf(load(model.toXml())), fingerprintsOf(model));
});

test("an extension that cannot be read is a defect that says why", () => {
  const xml = load(everyPolicy).toXml();
  const mistakes = [
    ['attempts="3"', 'attempts="many"', /"charge".*invalid type: string "many", expected u32\.$/],
    ['attempts="3"', 'attempt="3"', /unknown field `attempt`\.$/],
    ['<tokenway:task type="charge" />', "<tokenway:body>1</tokenway:body>", /`body` cannot be set/],
    ['<tokenway:task type="charge" />', "<tokenway:task /><tokenway:task />", /`task` is given twice/],
    ['<tokenway:task type="charge" />', '<tokenway:task type="a">b</tokenway:task>', /both text and fields/],
    [
      "<tokenway:revision>7",
      "<tokenway:scope><tokenway:elements /></tokenway:scope><tokenway:revision>7",
      /`elements`/,
    ],
    [">7<", `>${"<tokenway:a>".repeat(200)}${"</tokenway:a>".repeat(200)}<`, /nested too deeply/],
  ];
  for (const [right, wrong, reason] of mistakes) {
    const found = load(xml.replace(right, wrong)).findings.filter(({ code }) => code === "unsupported-extension");
    assert.equal(found.length, 1, wrong);
    assert.match(found[0].message, reason);
  }
});
