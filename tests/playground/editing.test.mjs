import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "tokenway";
import * as b from "../support/bpmn.mjs";
import { needsChromium } from "../support/browser.mjs";
import { visit } from "./page.mjs";

async function edit(ui) {
  await ui.press("Edit");
  await ui.page.locator(".stage.edit[aria-busy=false]").waitFor();
}

async function rename(ui, name) {
  await ui.field("Element").selectOption("ship");
  await ui.enter("Name", name);
  await ui.sees(name, ui.stage);
}

async function savedElement(ui, id) {
  const { scopes } = load((await ui.download("Download")).text).definition();
  return scopes[0].elements.find((element) => element.id === id);
}

test("an edited condition, timer and loop decide the next run, and survive a reload", needsChromium, async (t) => {
  const ui = await visit(t);
  await edit(ui);
  await ui.field("Element").selectOption("size_inspect");
  await ui.enter("Condition", "= amount > 1000");
  await ui.shape("oneDay").click();
  await ui.enter("Timer", "PT2H");
  await ui.shape("ship").click();
  await ui.field("Runs").selectOption("sequential");
  await ui.enter("Collection", "= items");

  await ui.press("Play");
  await ui.button("Fire 1 day, due in 2 hours", ui.stage).waitFor();
  await ui.act("Send Await payment");
  await ui.shows("shipped", "passed");
  assert.equal(await ui.stateOf("inspect"), null);
  assert.equal(await ui.caption(), "Complete “Ship parcel” #3");

  await ui.page.reload();
  assert.equal(await ui.title(), "Order with a timeout (edited)");
  assert.deepEqual((await savedElement(ui, "oneDay")).events, [{ timer: { value: { duration: "PT2H" } } }]);
});

test("a property or a label that is still being typed survives a reload", needsChromium, async (t) => {
  const ui = await visit(t);
  await edit(ui);
  await ui.field("Element").selectOption("ship");
  await ui.field("Name").fill("Post it");
  await ui.page.reload();
  await edit(ui);
  await ui.shape("inspect").dblclick();
  await ui.page.locator(".djs-direct-editing-content").fill("Look twice");
  await ui.page.reload();
  assert.equal((await savedElement(ui, "ship")).name, "Post it");
  assert.equal((await savedElement(ui, "inspect")).name, "Look twice");
});

test("the panel follows the modeler's own way into a subprocess, and out again", needsChromium, async (t) => {
  const ui = await visit(t);
  await ui.example("Subprocess and call");
  await edit(ui);
  const offered = (name) => ui.field("Element").locator("option", { hasText: name }).first();
  await ui.stage.locator(".bjs-drilldown").click();
  await offered("Hand over laptop").waitFor({ state: "attached" });
  await ui.stage.locator("a.bjs-crumb").click();
  await offered("Background check").waitFor({ state: "attached" });
});

test("the panel edits an element that the file has under another id than the model", needsChromium, async (t) => {
  const ui = await visit(t);
  const definitions = ["first", "second"].map((id) => load(b.definitions(b.process(id, b.task("work")))).definition());
  await ui.open(load(definitions).toXml());
  await edit(ui);
  await ui.field("Diagram in view").selectOption({ label: "second" });
  await ui.shape("work_2").waitFor();
  await ui.field("Element").selectOption({ label: "Task work" });
  await ui.enter("Name", "Rest");
  await ui.sees("Rest", ui.stage);

  const saved = load((await ui.download("Download")).text);
  const nameIn = (processId) => saved.definition(processId).scopes[0].elements[0].name;
  assert.deepEqual(["first", "second"].map(nameIn), [undefined, "Rest"]);
});

test("a finding stands on its element until the edit is undone", needsChromium, async (t) => {
  const ui = await visit(t);
  await edit(ui);
  await ui.field("Element").selectOption("size_inspect");
  await ui.enter("Condition", "= amount >");
  const badge = ui.button(/"size_inspect" has an expression that cannot be used/, ui.stage);
  await badge.waitFor();

  await ui.press("Play");
  await ui.sees("The model cannot run as it stands", ui.alert);
  await edit(ui);
  await ui.press("Undo");
  await badge.waitFor({ state: "detached" });
  await ui.sees("No findings. Edits are kept", ui.page);
});

test("changing the type of a join mends the deadlock", needsChromium, async (t) => {
  const ui = await visit(t);
  await ui.example("A model that deadlocks");
  await edit(ui);
  await ui.field("Element").selectOption("ready");
  await ui.field("Change its type to").selectOption({ label: "Exclusive gateway" });
  await ui.press("Change");
  await ui.press("Play");
  await ui.reaches("Completed");
});

test("a message's name and key, and a standard loop, are written to the file", needsChromium, async (t) => {
  const ui = await visit(t);
  await edit(ui);
  await ui.field("Element").selectOption("payment");
  await ui.enter("Message", "Transfer");
  await ui.enter("Correlation key", "= iban");
  await ui.field("Runs").selectOption("loop");
  await ui.enter("Repeat while", "= due > 0");
  await ui.enter("Most passes", "4");

  const { events, standardLoop } = await savedElement(ui, "payment");
  assert.deepEqual(events, [{ message: { name: "Transfer", correlationKey: "= iban" } }]);
  assert.deepEqual(standardLoop, { condition: { text: "= due > 0" }, maximum: 4 });
});

test("a new model can be drawn from the panel alone, and run", needsChromium, async (t) => {
  const ui = await visit(t);
  await ui.press(/open the gallery/);
  await ui.press("New model");
  await ui.shape("start").waitFor();
  await ui.field("Element").selectOption("start");
  await ui.press("Add task");
  await ui.enter("Name", "Water the plants");
  await ui.press("Add end");

  await ui.press("Play");
  await ui.reaches("Completed");
  assert.equal(await ui.caption(), "Complete “Water the plants”");
});

test("the XML can be edited, and broken text changes nothing and is not thrown away", needsChromium, async (t) => {
  const ui = await visit(t);
  await edit(ui);
  await ui.tab("XML");
  const source = ui.field("The text of order.bpmn");
  const xml = (await source.inputValue()).replace("Ship parcel", "Post it");

  await source.fill(`${xml}<`);
  await ui.press("Apply");
  await ui.sees(/line \d+/, ui.alert);
  assert.equal(await source.inputValue(), `${xml}<`);
  await ui.sees("Ship parcel", ui.stage);

  await source.fill(xml);
  await ui.press("Apply");
  await ui.sees("Post it", ui.stage);
});

test("text that is not applied outlasts an edit of the diagram, and is not forgotten", needsChromium, async (t) => {
  const ui = await visit(t);
  await edit(ui);
  await ui.tab("XML");
  await ui.field(/^The text of/).fill("unfinished");
  await ui.tab("Properties");
  await ui.sees("Your text has not been applied", ui.page);
  await rename(ui, "Post it");
  await ui.tab("XML");
  assert.equal(await ui.field(/^The text of/).inputValue(), "unfinished");
});

test("a second tab does not overwrite the edits of the first", needsChromium, async (t) => {
  const ui = await visit(t);
  await edit(ui);
  await rename(ui, "Post it");
  const other = await ui.secondTab();
  await rename(ui, "Send it by air");

  await other.press("Play");
  await other.sees("Another tab has edited this model", other.alert);
  assert.equal(await other.title(), "Order with a timeout (edited) (copy)");
  await ui.page.reload();
  assert.equal((await savedElement(ui, "ship")).name, "Send it by air");
});
