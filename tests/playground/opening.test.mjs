import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { load } from "tokenway";
import { inProject } from "../../scripts/project.mjs";
import * as b from "../support/bpmn.mjs";
import { needsChromium } from "../support/browser.mjs";
import { visit } from "./page.mjs";

const SIMPLE = b.bpmn(b.path(b.start(), b.element("userTask", "sign", { name: "Sign" }), b.end()));

const withoutLayout = (path) => readFileSync(inProject(path), "utf8").replace(/<bpmndi:BPMNDiagram.*BPMNDiagram>/s, "");
const boxOf = (ui, id) => ui.shape(id).locator("> .djs-visual > :first-child").boundingBox();
const holds = (outer, { x, y, width, height }) =>
  outer.x <= x && x + width <= outer.x + outer.width && outer.y <= y && y + height <= outer.y + outer.height;

test(
  "a file with no layout gets one, with its subprocess open and its boundary events attached",
  needsChromium,
  async (t) => {
    const ui = await visit(t);
    const xml = withoutLayout("examples/order.bpmn");
    await ui.open(xml);

    assert.ok(holds(await boxOf(ui, "fulfil"), await boxOf(ui, "pick")));
    const [host, event] = [await boxOf(ui, "charge"), await boxOf(ui, "declined")];
    assert.ok(event.y < host.y + host.height && host.y + host.height < event.y + event.height);
    const { text } = await ui.download("Download");
    assert.ok(text.startsWith(xml.slice(0, xml.indexOf("</definitions>"))), "the user's own text is untouched");
    assert.equal(load(text).definition().fingerprint, load(xml).definition().fingerprint);
  },
);

test("pools with no layout are drawn with their message flows", needsChromium, async (t) => {
  const ui = await visit(t);
  await ui.open(withoutLayout("www/examples/pizza.bpmn"));

  assert.ok(holds(await boxOf(ui, "customerPool"), await boxOf(ui, "choose")));
  assert.ok(holds(await boxOf(ui, "pizzeriaPool"), await boxOf(ui, "bake")));
  assert.equal(await ui.shape("order_ordered").count(), 1);
});

test("a process with no pool is drawn beside the pool that it exchanges messages with", needsChromium, async (t) => {
  const ui = await visit(t);
  await ui.open(withoutLayout("www/examples/pizza.bpmn").replace(/<participant id="pizzeriaPool".*/, ""));

  assert.equal(await ui.shape("order_ordered").count(), 1);
  assert.ok(!holds(await boxOf(ui, "customerPool"), await boxOf(ui, "bake")));
});

test("a picture whose references have a namespace prefix is drawn", needsChromium, async (t) => {
  const ui = await visit(t);
  const xml = readFileSync(inProject("www/examples/claim.bpmn"), "utf8");
  await ui.open(
    xml.replaceAll('bpmnElement="', 'bpmnElement="own:').replace(" id=", ' xmlns:own="urn:tokenway:examples" id='),
  );
  await ui.press("Play");
  await ui.shows("register", "passed");
});

test("a collapsed subprocess with nothing drawn inside gets a picture to enter", needsChromium, async (t) => {
  const ui = await visit(t);
  const xml = readFileSync(inProject("www/examples/onboarding.bpmn"), "utf8");
  await ui.open(xml.replace(/<bpmndi:BPMNDiagram id="setUp_diagram">.*?<\/bpmndi:BPMNDiagram>/s, ""));
  await ui.press("Play");
  await ui.act("Enter Set up workplace");
  await ui.shows("laptop", "active");
});

test("each of two pictures of one process can be brought into view", needsChromium, async (t) => {
  const ui = await visit(t);
  const picture = (id) => `<BPMNDiagram xmlns="http://www.omg.org/spec/BPMN/20100524/DI" id="${id}_picture">
    <BPMNPlane bpmnElement="main"><BPMNShape bpmnElement="${id}">
      <Bounds xmlns="http://www.omg.org/spec/DD/20100524/DC" x="0" y="0" width="100" height="80"/>
    </BPMNShape></BPMNPlane></BPMNDiagram>`;
  await ui.open(b.bpmn(b.task("a"), b.task("b")).replace("</definitions>", `${picture("a")}${picture("b")}$&`));
  for (const [index, id] of [
    [1, "b"],
    [0, "a"],
  ]) {
    await ui.field("Diagram in view").selectOption({ index });
    await ui.shape(id).waitFor();
  }
  assert.deepEqual(await ui.alert.allTextContents(), []);
});

test("a flow to nowhere is named as left out of the picture, and stays in the file", needsChromium, async (t) => {
  const ui = await visit(t);
  await ui.open(b.bpmn(b.path(b.start(), b.task("work"), "nowhere")));

  await ui.sees("still in the model: work_nowhere", ui.alert);
  assert.match((await ui.download("Download")).text, /targetRef="nowhere"/);
});

const ORDER = readFileSync(inProject("examples/order.bpmn"), "utf8");
const withoutShape = (xml, id) =>
  xml.replace(new RegExp(`<bpmndi:BPMNShape [^>]*bpmnElement="${id}".*?BPMNShape>`, "s"), "");
const withoutEdges = (xml) => xml.replace(/<bpmndi:BPMNEdge .*?BPMNEdge>/gs, "");
const idsDrawn = (ui) =>
  ui.stage
    .locator(".djs-element:not([data-element-id$=_label])")
    .evaluateAll((all) => all.map(({ dataset }) => dataset.elementId).sort());

test("what a picture lacks is drawn, and the rest of the file stays as it was", needsChromium, async (t) => {
  const ui = await visit(t);
  await ui.open(ORDER);
  const whole = await idsDrawn(ui);
  const inside = [.../<subProcess.*<\/subProcess>/s.exec(ORDER)[0].matchAll(/ id="(\w+)"/g)].slice(1);
  const files = {
    task: withoutShape(ORDER, "ship"),
    edges: withoutEdges(ORDER),
    several: ["ship", "charge", "declined", "fulfil"].reduce(withoutShape, withoutEdges(ORDER)),
    content: inside.map(([, id]) => id).reduce(withoutShape, withoutEdges(ORDER)),
    bounds: ORDER.replace(/(bpmnElement="ship"[^>]*>\s*)<dc:Bounds[^>]*>/, "$1"),
  };
  for (const [name, xml] of Object.entries(files)) {
    assert.notEqual(xml, ORDER);
    await ui.open(xml, name);
    assert.deepEqual(await idsDrawn(ui), whole, name);
    assert.deepEqual(await ui.alert.allTextContents(), []);
    const { text } = await ui.download("Download");
    assert.equal(text.replace(/\n {6}<bpmndi:\w+ xmlns:.*?<\/bpmndi:\w+>/g, ""), xml);
  }
});

test("an element that is added in the XML tab is drawn", needsChromium, async (t) => {
  const ui = await visit(t);
  await ui.open(ORDER);
  await ui.page.getByText("Edit", { exact: true }).click();
  await ui.tab("XML");
  const added = '<task id="thank" name="Thank"/><sequenceFlow id="toThank" sourceRef="notify" targetRef="thank"/>';
  await ui.field("The text of model.bpmn").fill(ORDER.replace("</process>", `${added}</process>`));
  await ui.press("Apply");
  await ui.shape("thank").waitFor();
  assert.equal(await ui.shape("toThank").count(), 1);
});

test("a flow to nowhere in a drawn file is named, with or without an edge", needsChromium, async (t) => {
  const ui = await visit(t);
  await ui.open(ORDER.replace("</process>", '<sequenceFlow id="astray" sourceRef="refund" targetRef="no"/></process>'));
  await ui.sees("still in the model: astray", ui.alert);
  await ui.open(ORDER.replace('targetRef="ship"', 'targetRef="no"'), "edge");
  await ui.sees(/edge\.bpmn could not be drawn/, ui.alert);
});

test("a picture is drawn however its references are written, and an empty one says why", needsChromium, async (t) => {
  const ui = await visit(t);
  await ui.open(ORDER);
  const whole = await idsDrawn(ui);
  const files = {
    quoted: ORDER.replace(/(bpmnElement|attachedToRef)="(\w+)"/g, "$1 = 'own:$2'").replace(
      " id=",
      ' xmlns:own="urn:own" id=',
    ),
    unopened: ORDER.replace(' isExpanded="true"', ""),
    unnamed: ORDER.replace(/(<bpmndi:BPMNPlane[^>]*) bpmnElement="\w+"/, "$1"),
  };
  for (const [name, xml] of Object.entries(files)) {
    await ui.open(xml, name);
    assert.deepEqual(await idsDrawn(ui), whole, name);
  }
  await ui.choose({ "empty.bpmn": b.bpmn() });
  await ui.sees("main (an empty process)", ui.alert);
});

test("a model can be dropped or pasted on the page", needsChromium, async (t) => {
  const ui = await visit(t);
  await ui.page.evaluate((xml) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([xml], "dropped.bpmn"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  }, SIMPLE);
  await ui.shape("sign").waitFor();
  assert.equal(await ui.title(), "dropped");

  await ui.page.evaluate(
    (xml) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text", xml);
      document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    },
    SIMPLE.replaceAll('"sign"', '"seal"'),
  );
  await ui.shape("seal").waitFor();
});

test("a file in another encoding keeps its names, also once downloaded", needsChromium, async (t) => {
  const ui = await visit(t);
  await ui.open(
    Buffer.from(`<?xml version="1.0" encoding="ISO-8859-1"?>${SIMPLE.replace("Sign", "Prüfen")}`, "latin1"),
  );

  const { scopes } = load(Buffer.from((await ui.download("Download")).text)).definition();
  assert.equal(scopes[0].elements[1].name, "Prüfen");
});

test("a broken file gives its line, and leaves the run alone", needsChromium, async (t) => {
  const ui = await visit(t);
  await ui.press("Play");
  await ui.shows("payment", "active");
  await ui.choose({ "broken.bpmn": SIMPLE.replace("<userTask", "<userTask <") });

  assert.match(await ui.alert.textContent(), new RegExp(`broken\\.bpmn.*line ${b.lineOf(SIMPLE, "sign")}\\b`));
  assert.equal(await ui.title(), "Order with a timeout");
  await ui.act("Send Await payment");
  await ui.shows("inspect", "active");
});

test(
  "a model and its run survive a reload, and stay in the gallery when another is opened",
  needsChromium,
  async (t) => {
    const ui = await visit(t);
    await ui.open(SIMPLE, "contract");
    await ui.press("Play");
    await ui.shows("sign", "active");

    await ui.page.reload();
    await ui.shows("sign", "active");
    await ui.example("Inclusive join");
    await ui.shape("register").waitFor();
    await ui.example("contract");
    await ui.shows("sign", "active");
  },
);

test("a link carries the model and its run to another browser, and a cut one says so", needsChromium, async (t) => {
  const ui = await visit(t);
  await ui.open(SIMPLE, "contract");
  await ui.press("Play");
  await ui.shows("sign", "active");
  await ui.press("Share");
  await ui.button("Copy").and(ui.page.locator(":not([aria-disabled=true])")).waitFor();
  const url = await ui.field("Link").inputValue();
  assert.match(url, /^[^?#]*#model=[\w-]+$/);

  const other = await visit(t, { url });
  await other.shows("sign", "active");
  await other.page.goto(url.slice(0, -40));
  await other.sees("It is incomplete", other.alert);
  assert.equal(await other.title(), "contract");
});
