import assert from "node:assert/strict";
import { test } from "node:test";
import * as b from "../support/bpmn.mjs";
import { needsChromium } from "../support/browser.mjs";
import { visit } from "./page.mjs";

const colorsOf = (figures) => figures.evaluateAll((all) => all.map((figure) => getComputedStyle(figure).color));

test("each instance has a colour of its own, and a message travels along its flow", needsChromium, async (t) => {
  const ui = await visit(t);
  await ui.example("Two pools with messages");
  await ui.press("Play");
  await ui.shows("choose", "active");
  await ui.act("Start at Hungry");
  await ui.figure("token", "choose").nth(1).waitFor();
  assert.equal(new Set(await colorsOf(ui.figure("token", "choose"))).size, 2);

  const travelled = await ui.watchTravellers();
  await ui.act("Complete Choose a pizza");
  await ui.shows("bake", "active");
  assert.ok((await travelled()).some((path) => path.join() === "translate(440px, 180px),translate(440px, 362px)"));
});

test("a multi-instance activity counts its members, and a veto cancels the rest", needsChromium, async (t) => {
  const ui = await visit(t);
  await ui.example("Approval by several people");
  await ui.press("Play");
  await ui.sees("3", ui.figure("token", "review"));
  await ui.act("Complete Review budget");
  await ui.sees("1 done", ui.figure("progress", "review"));
  assert.equal(await ui.figure("token", "review").textContent(), "2");

  await ui.act("Options for Review budget");
  await ui.field("Which").selectOption({ label: "run-1 · #3 · Linus" });
  await ui.field("Variables", ui.card).fill('{ "approved": false }');
  await ui.press("Complete", ui.card);
  await ui.shows("refused", "passed");
  await ui.sees("[true,null,false]");
  assert.equal(await ui.figure("cut-short", "review").textContent(), "1 cancelled");
  assert.equal(await ui.stage.locator(".tokenway-token").count(), 0);
});

test("a join counts the tokens that wait at it, until it fires", needsChromium, async (t) => {
  const ui = await visit(t);
  await ui.example("Inclusive join");
  await ui.press("Play");
  await ui.act("Complete Assess car");
  await ui.sees("1", ui.figure("queued", "assessed"));
  await ui.sees("waits for the tokens at “Get medical report”");

  await ui.act("Complete Get medical report");
  await ui.shows("settled", "passed");
  assert.equal(await ui.figure("queued", "assessed").count(), 0);
  assert.equal(await ui.stateOf("property"), null);
});

test("completion, cancellation and compensation each look different", needsChromium, async (t) => {
  const ui = await visit(t);
  await ui.example("Travel-booking saga");
  await ui.press("Play");
  await ui.act("Options for Take payment");
  await ui.press("Throw error");
  await ui.shows("failed", "passed");

  const ids = ["cancelCar", "pay", "bookCar"];
  assert.deepEqual(await Promise.all(ids.map(ui.stateOf)), ["passed", "cancelled", "compensated"]);
  const strokeOf = (id) =>
    ui
      .shape(id)
      .locator("rect")
      .first()
      .evaluate((it) => getComputedStyle(it).stroke);
  assert.equal(new Set(await Promise.all(ids.map(strokeOf))).size, 3);
  assert.equal(await ui.figure("cancelled", "pay").count(), 1);
  assert.equal(await ui.stage.locator(".tokenway-compensated").count(), 3);
});

test("a collapsed subprocess and a called process can be entered, and acted in", needsChromium, async (t) => {
  const ui = await visit(t);
  await ui.example("Subprocess and call");
  await ui.press("Play");
  for (const [name, task] of [
    ["Set up workplace", "Hand over laptop"],
    ["Background check", "Call references"],
  ]) {
    await ui.act(`Enter ${name}`);
    await ui.act(`Complete ${task}`);
    await ui.press("Back to Onboarding");
  }
  await ui.shows("ready", "passed");
});

test("a call into another file can be entered, though the files share element ids", needsChromium, async (t) => {
  const ui = await visit(t);
  await ui.choose({
    "caller.bpmn": b.bpmn(b.path(b.start(), b.task("work"), b.call("bill", "billing", { name: "Bill" }), b.end())),
    "billing.bpmn": b.definitions(b.process("billing", b.path(b.start(), b.element("userTask", "work"), b.end()))),
  });
  await ui.shape("bill").waitFor();
  await ui.press("Play");
  await ui.shows("bill", "active");
  assert.equal(await ui.stateOf("work"), "passed");

  await ui.act("Enter Bill");
  await ui.shows("work", "active");
});
