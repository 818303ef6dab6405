import assert from "node:assert/strict";
import { test } from "node:test";
import * as b from "../support/bpmn.mjs";
import { needsChromium } from "../support/browser.mjs";
import { visit } from "./page.mjs";

test("a branch that the drawing leaves open is picked on its flow", needsChromium, async (t) => {
  const ui = await visit(t);
  await ui.open(
    b.bpmn(
      b.path(b.start(), b.xor("which"), b.end("left", { name: "Left" })),
      b.path("which", b.end("right", { name: "Right" })),
    ),
  );
  await ui.press("Play");
  await ui.act("Choose To Right");
  await ui.shows("right", "passed");
  assert.equal(await ui.stateOf("left"), null);
});

test("the clock advances by hand and to the next timer", needsChromium, async (t) => {
  const ui = await visit(t);
  await ui.press("Play");
  await ui.shows("payment", "active");
  await ui.unfold("Advance the clock");
  await ui.field("Amount of time").fill("30");
  await ui.press("Advance");
  await ui.shows("reminded", "passed");
  await ui.sees("2 Jan 2030, 06:00", ui.page.locator(".clock"));

  await ui.press("Fire the next timer, in 1 day 18 hours");
  await ui.shows("cancelled", "passed");
  assert.equal(await ui.stateOf("payment"), "cancelled");
});

test(
  "a message reaches the instance that its key names, and a signal reaches all the rest",
  needsChromium,
  async (t) => {
    const ui = await visit(t);
    await ui.example("A signal in a race");
    for (let fans = 1; fans <= 3; fans++) {
      await ui.act("Start at Fan signs up");
      await ui
        .figure("token", "wait")
        .nth(fans - 1)
        .waitFor();
    }
    await ui.unfold("Send a message");
    await ui.enter("Name", "Withdrawal");
    await ui.enter("Correlation key", "run-2");
    await ui.press("Send the message");
    await ui.shows("left", "passed");
    assert.deepEqual(await ui.panel.locator(".chip.completed").allTextContents(), ["run-2"]);

    await ui.act("Broadcast Tickets on sale");
    await ui.panel.locator(".chip.completed").nth(2).waitFor();
  },
);

test("an incident is mended and resolved, and text that is not JSON is refused", needsChromium, async (t) => {
  const ui = await visit(t);
  await ui.example("An incident to mend");
  await ui.press("Play");
  await ui.shows("score", "incident");
  await ui.act("Resolve Score?");
  await ui.field("Variables", ui.card).fill("{ creditScore: 720 }");
  await ui.press("Resolve", ui.card);
  await ui.sees("This is not JSON", ui.card);

  await ui.field("Variables", ui.card).fill('{ "creditScore": 720 }');
  await ui.press("Resolve", ui.card);
  await ui.shows("offered", "passed");
  assert.equal(await ui.stateOf("score"), "passed");
});

test("Step moves one flow at a time, and a breakpoint pauses Play", needsChromium, async (t) => {
  const ui = await visit(t);
  await ui.press("Step");
  await ui.shows("split", "active");
  await ui.press("Step");
  await ui.shows("reserve", "active");
  assert.equal(await ui.stateOf("invoice"), "active");
  await ui.press("Step back");
  await ui.shows("split", "active");
  assert.equal(await ui.stateOf("invoice"), null);

  await ui.shape("join").click();
  await ui.field("Pause when a token arrives").check();
  await ui.press("Close");
  await ui.press("Play");
  await ui.sees("Paused at the breakpoint");
  assert.equal(await ui.stateOf("payment"), null);
  await ui.press("Play");
  await ui.shows("payment", "active");
});

test("acting in the past branches off, and the run that was left can be restored", needsChromium, async (t) => {
  const ui = await visit(t);
  await ui.press("Play");
  await ui.shows("payment", "active");
  const waiting = await ui.field("Timeline").inputValue();
  await ui.act("Send Await payment");
  await ui.act("Complete Check by hand");
  await ui.shows("shipped", "passed");

  await ui.field("Timeline").fill(waiting);
  await ui.shows("payment", "active");
  assert.equal(await ui.stateOf("shipped"), null);
  await ui.act(/^Fire 3 days/);
  await ui.shows("release", "active");

  await ui.press("Earlier runs (1)");
  await ui.press("Restore");
  await ui.shows("shipped", "passed");
  assert.equal(await ui.stateOf("release"), null);
  assert.equal(await ui.button("Earlier runs (1)").count(), 1);
});

test("a second order has its own id, and a message that goes to another instance says so", needsChromium, async (t) => {
  const ui = await visit(t);
  const sendFor = async (run) => {
    await ui.press(run);
    await ui.press("Send Await payment", ui.panel);
  };
  await ui.press("Play");
  await ui.shows("payment", "active");
  await ui.act("Start at Order placed");
  await sendFor("run-2");
  await ui.button("Complete Check by hand", ui.panel).waitFor();
  assert.equal(await ui.field("orderId").inputValue(), '"A1002"');
  assert.equal(await ui.alert.count(), 0);

  await ui.shape("placed").click();
  await ui.field("Variables", ui.card).fill('{ "orderId": "A1001", "amount": 640, "items": ["cups"] }');
  await ui.press("Start an instance");
  await sendFor("run-3");
  await ui.sees("The message went to run-1, not run-3", ui.alert);
});

test("Play leaves a timer start to its timer", needsChromium, async (t) => {
  const ui = await visit(t);
  await ui.open(b.bpmn(b.path(b.start("hourly", b.cycle("R3/PT1H")), b.element("userTask", "look"), b.end())));
  await ui.press("Play");
  await ui.shows("look", "active");
  assert.equal(await ui.caption(), "Advance the clock by 1 hour");
  await ui.unfold("Advance the clock");
  await ui.field("Amount of time").fill("5");
  await ui.press("Advance");
  await ui.sees("1 Jan 2030, 06:00", ui.page.locator(".clock"));
  assert.deepEqual(await ui.panel.locator(".chip").allTextContents(), ["run-1", "run-2", "run-3"]);
});

test("the focus stays near a button that has done its work and gone", needsChromium, async (t) => {
  const ui = await visit(t);
  await ui.press("Play");
  await ui.button("Send Await payment", ui.stage).press("Enter");
  await ui.stage.locator("svg:focus").waitFor();
  await ui.button("Complete Check by hand", ui.panel).press("Enter");
  await ui.panel.and(ui.page.locator(":focus")).waitFor();
});
