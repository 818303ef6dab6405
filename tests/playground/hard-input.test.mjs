import assert from "node:assert/strict";
import { test } from "node:test";
import * as b from "../support/bpmn.mjs";
import { needsChromium } from "../support/browser.mjs";
import { visit } from "./page.mjs";

const MARKUP = "<img src=x id=injected><b>";

test("markup in names, variables, messages and error codes stays text", needsChromium, async (t) => {
  const ui = await visit(t);
  const name = { name: MARKUP };
  const waiting = b.path(b.start(), b.catchEvent("wait", name, b.message("M")), b.element("userTask", "work", name));
  const xml = b
    .definitions(b.process("main", name, waiting))
    .replace('name="M"', `name="${MARKUP.replaceAll("<", "&lt;")}"`);
  await ui.open(xml, MARKUP);
  const isText = async (within) => {
    await ui.sees(MARKUP, within);
    assert.equal(await ui.page.locator("#injected, b").count(), 0);
  };

  await ui.press("Play");
  await ui.sees(`the message “${MARKUP}”`);
  await ui.act(`Options for ${MARKUP}`);
  await ui.field("Variables", ui.card).fill(JSON.stringify({ [MARKUP]: MARKUP }));
  await ui.press("Send", ui.card);
  await ui.shows("work", "active");
  await ui.act(`Options for ${MARKUP}`);
  await ui.enter("Error code", MARKUP);
  await isText(ui.card);
  await ui.press("Throw error");
  await ui.reaches("1 incident");
  for (const tab of ["Now", "Variables", "Trace", "Port"]) {
    await ui.tab(tab);
    await isText(ui.panel);
  }
  await ui.press(/open the gallery/);
  await isText(ui.page.getByRole("dialog"));
  await ui.press("Close");
  await ui.press("Edit");
  await ui.shape("work").click();
  assert.equal(await ui.field("Name").inputValue(), MARKUP);
  await isText(ui.page.locator(".header"));
});

test("an endless loop ends in an incident, on a timeline short enough to use", needsChromium, async (t) => {
  const ui = await visit(t);
  await ui.open(b.bpmn(b.path(b.start(), b.xor("round"), b.xor("again"), "round")));
  await ui.press("Play");
  await ui.reaches("1 incident");
  await ui.stage.locator(".tokenway-incident").waitFor();

  assert.ok(Number(await ui.field("Timeline").getAttribute("max")) < 100);
  await ui.tab("Trace");
  await ui.button(/^Show more/).waitFor();
  assert.ok((await ui.panel.locator("li").count()) < 100);
});

test("a loop of service tasks can be paused, and a timer that never stops is cut off", needsChromium, async (t) => {
  const ui = await visit(t);
  const ticking = b.eventSubProcess("tick", b.path(b.start("second", b.cycle("R/PT1S"), b.nonInterrupting)));
  await ui.open(b.bpmn(b.path(b.start(), b.task("ping"), b.task("pong"), "ping"), ticking));
  await ui.press("Play");
  await ui.shows("pong_ping", "passed");
  await ui.press("Pause");

  await ui.unfold("Advance the clock");
  await ui.field("Unit of time").selectOption({ label: "days" });
  await ui.press("Advance");
  await ui.sees("500 timers have fired", ui.alert);
  await ui.sees("00:08:20", ui.page.locator(".clock"));
});

test("1,000 tokens are one figure and one row, and all finish", needsChromium, async (t) => {
  const ui = await visit(t);
  const body = b.path(
    b.start("each"),
    b.xor("via"),
    b.element("userTask", "count", { name: "Count" }),
    b.end("counted"),
  );
  await ui.open(b.bpmn(b.path(b.start(), b.subProcess("all", b.multiInstance({ cardinality: 1000 }), body), b.end())));
  await ui.press("Play");
  await ui.sees("1000", ui.figure("token", "count"));
  await ui.sees("× 1000");
  await ui.act("Complete Count");
  await ui.sees("999", ui.figure("token", "count"));
  assert.equal(await ui.stage.locator(".tokenway-token[data-at]").count(), 2);

  await ui.autopilot("everything");
  await ui.shows("end", "passed");
  assert.equal(await ui.page.locator(".timeline-count").textContent(), "1001 of 1001");
});
