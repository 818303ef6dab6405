import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { output } from "../package/install.mjs";
import { needsChromium } from "../support/browser.mjs";
import { temporaryFolder } from "../support/folder.mjs";
import { CLI, visit } from "./page.mjs";

test("an exported run passes tokenway test, and replays in a fresh page", needsChromium, async (t) => {
  const ui = await visit(t);
  await ui.press("Play");
  await ui.shows("payment", "active");
  await ui.act(/^Fire 1 day/);
  await ui.shows("reminded", "passed");
  await ui.enter("amount", "90");
  await ui.act("Start at Order placed");
  await ui.figure("token", "payment").nth(1).waitFor();
  await ui.act("Send Await payment");
  await ui.shows("shipped", "passed");

  await ui.press("Scenario");
  const files = [await ui.download("order.scenario.json"), await ui.download("order.bpmn")];
  const folder = temporaryFolder();
  for (const { name, text } of files) writeFileSync(join(folder, name), text);
  assert.match(output(folder, process.execPath, [CLI, "test", files[0].name]), /1 passed, 0 failed/);
  const { steps } = JSON.parse(files[0].text);
  assert.deepEqual(steps.at(-1), {
    complete: "ship",
    run: "run-1",
    expect: { status: "completed", tasks: [], incidents: 0 },
  });

  const other = await visit(t);
  await other.example("Inclusive join");
  await other.choose(Object.fromEntries(files.map(({ name, text }) => [name, text])));
  await other.sees("Every expectation holds", other.page);
  await other.shows("shipped", "passed");
  assert.equal(await other.page.locator(".timeline-count").textContent(), `${steps.length} of ${steps.length}`);
});

test("a scenario that fails, is malformed or is for another model says why", needsChromium, async (t) => {
  const ui = await visit(t);
  const replay = (...steps) => ui.choose({ "a.json": JSON.stringify({ model: "a.bpmn", steps }) });

  await replay({ start: "trip" });
  await ui.sees("It is for a.bpmn", ui.alert);
  await replay({ start: "order", varaibles: {} });
  await ui.sees('cannot have "varaibles"', ui.alert);
  await ui.choose({ "a.json": "{}", "b.json": "{}" });
  await ui.sees("Only one scenario", ui.alert);
  assert.equal(await ui.caption(), "Not started");
  await replay({ start: "order", variables: { items: [] }, expect: { status: "completed" } });
  await ui.sees('status: expected "completed", found "running"', ui.alert);
});
