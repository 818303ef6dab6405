import assert from "node:assert/strict";
import { test } from "node:test";
import { needsChromium } from "../support/browser.mjs";
import { visit } from "./page.mjs";

test("an edited variable is marked, and decides the next gateway", needsChromium, async (t) => {
  const ui = await visit(t);
  await ui.press("Play");
  await ui.shows("payment", "active");
  await ui.tab("Variables");
  await ui.enter("amount", "90");
  await ui.sees("was 640");
  assert.deepEqual(await ui.panel.locator(".changed > code").allTextContents(), ["amount"]);

  await ui.act("Send Await payment");
  await ui.shows("shipped", "passed");
  assert.equal(await ui.stateOf("inspect"), null);
});

test("a called process has variables of its own, which an edit keeps apart", needsChromium, async (t) => {
  const ui = await visit(t);
  await ui.example("Subprocess and call");
  await ui.press("Play");
  await ui.sees("Call references");
  await ui.tab("Variables");
  const scopeOf = (name) => ui.panel.getByRole("region", { name: `Variables of ${name}` });
  const [outer, inner] = [scopeOf("Onboarding"), scopeOf("Background check")];
  assert.equal(await ui.field("verified", inner).inputValue(), "true");
  assert.equal(await ui.field("verified", outer).count(), 0);

  await ui.enter("employee", '"Grace"', inner);
  await ui.sees('was "Ada"', inner);
  assert.equal(await ui.field("employee", outer).inputValue(), '"Ada"');
});

test("each member of a multi-instance task shows its own item, which can be edited", needsChromium, async (t) => {
  const ui = await visit(t);
  await ui.example("Approval by several people");
  await ui.press("Play");
  await ui.shows("review", "active");
  await ui.tab("Variables");
  await ui.enter("reviewer", '"Barbara"', ui.panel.getByRole("region", { name: "Variables of Review budget #2" }));
  await ui.sees("Set reviewer", ui.page);

  const reviewers = await ui.field("reviewer").evaluateAll((all) => all.map(({ value }) => JSON.parse(value)));
  assert.deepEqual(reviewers, ["Ada", "Barbara", "Linus"]);
});

test("a deadlock is explained in plain words, and the trace leads back to each step", needsChromium, async (t) => {
  const ui = await visit(t);
  await ui.example("A model that deadlocks");
  await ui.press("Play");
  await ui.act("Stuck: why Ready waits");
  await ui.sees("no token can ever arrive on “Proofread → Ready”", ui.card);

  await ui.tab("Trace");
  const steps = ["Complete “Legal review”", "Complete “Edit text”", "Start “Publishing”"];
  assert.deepEqual(await ui.panel.locator("h3 button").allTextContents(), steps);
  assert.match(await ui.panel.locator(".events").first().innerText(), /Queued\s+Ready$/);
  await ui.press(steps[2]);
  await ui.shows("edit", "active");
});

test("the port view shows a step's event, continuation and commands", needsChromium, async (t) => {
  const ui = await visit(t);
  await ui.press("Play");
  await ui.act("Send Await payment");
  await ui.shows("inspect", "active");
  await ui.tab("Port");

  const [event, continuation, ...commands] = (await ui.panel.locator("pre").allTextContents()).map(JSON.parse);
  assert.deepEqual([event.type, event.bindingRef], ["onWorkCompleted", "payment"]);
  assert.deepEqual(continuation, { type: "defer" });
  assert.deepEqual(commands.map(({ type, elementId }) => `${type} ${elementId}`).sort(), [
    "cancelWorkSubtree oneDay",
    "cancelWorkSubtree threeDays",
    "startWork inspect",
  ]);
});

async function pauseAt(ui, id) {
  await ui.shape(id).click();
  await ui.field("Pause when a token arrives").check();
  await ui.press("Close");
}

test("a variable edited at a breakpoint decides the gateway that the token stands on", needsChromium, async (t) => {
  const ui = await visit(t);
  await pauseAt(ui, "size");
  await ui.press("Play");
  await ui.act("Send Await payment");
  await ui.sees("Paused at the breakpoint");
  await ui.enter("amount", "10");
  await ui.button("Earlier runs (1)").waitFor();
  await ui.sees("Paused at the breakpoint");
  await ui.press("Play");
  await ui.shows("shipped", "passed");
  assert.equal(await ui.stateOf("inspect"), null);
});

test("an edit that the current step would overwrite is said to come too late", needsChromium, async (t) => {
  const ui = await visit(t);
  await pauseAt(ui, "size");
  await ui.press("Play");
  await ui.act("Options for Await payment");
  await ui.field("Variables", ui.card).fill('{ "amount": 900 }');
  await ui.press("Send", ui.card);
  await ui.sees("Paused at the breakpoint");
  await ui.enter("amount", "10");
  await ui.sees("The way ahead was already decided", ui.alert);
  await ui.shows("inspect", "active");
});
