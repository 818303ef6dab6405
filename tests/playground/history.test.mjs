import assert from "node:assert/strict";
import { test } from "node:test";
import { assertFails, openSite } from "../cli/operator/site.mjs";
import { read } from "../docs/examples.mjs";
import { user } from "../engine/support/world.mjs";
import * as b from "../support/bpmn.mjs";
import { needsChromium } from "../support/browser.mjs";
import { visit, visitServed } from "./page.mjs";

function replayOn(page) {
  const dialog = page.locator("dialog.replay");
  const shape = (id) => dialog.locator(`.djs-element[data-element-id="${id}"]`);
  const timeline = dialog.getByLabel("Timeline");
  return {
    dialog,
    timeline,
    ready: () => dialog.locator(".canvas[aria-busy=false]").waitFor(),
    press: (name) => dialog.getByRole("button", { name, exact: true }).click(),
    shows: (id, state) =>
      shape(id)
        .and(page.locator(`[data-tokenway="${state}"]`))
        .waitFor({ state: "attached" }),
    stateOf: (id) => shape(id).getAttribute("data-tokenway"),
    toEnd: async () => timeline.fill(await timeline.getAttribute("max")),
  };
}

test("an exported history is stepped, scrubbed and played on its diagram", needsChromium, async (t) => {
  const xml = read("examples/orders/order.bpmn");
  const charge = { run: () => assert.fail("Declined"), retry: { attempts: 1 } };
  const site = await openSite(t, xml, { handlers: { charge, "*"() {} } });
  await site.engine.start("order", { amount: 120, remindAfter: "P1D" }, { id: "o-1" });
  await site.engine.idle();
  const playground = await visit(t);
  const title = await playground.title();
  await playground.choose({ "o-1.json": site.run("export o-1").stdout });
  const replay = replayOn(playground.page);
  await replay.ready();
  assert.equal(await replay.stateOf("charge"), null);
  await replay.toEnd();
  await replay.shows("charge", "incident");
  await replay.timeline.fill("0");
  assert.equal(await replay.stateOf("charge"), null);
  const moved = await replay.dialog.evaluateHandle((dialog) => {
    const seen = { count: 0 };
    const note = (changes) => (seen.count += changes.flatMap(({ addedNodes }) => [...addedNodes]).length);
    new MutationObserver(note).observe(dialog.querySelector(".tokenway-moving"), { childList: true });
    return seen;
  });
  await replay.press("Step");
  assert.equal(await replay.timeline.inputValue(), "1");
  await replay.press("Step back");
  await replay.press("Play");
  await replay.shows("charge", "incident");
  assert.ok((await moved.jsonValue()).count > 0);
  await replay.press("Close");
  await replay.dialog.waitFor({ state: "detached" });
  assert.equal(await playground.title(), title);
});

test("a served one is followed into a called process, and begins anew at a restart", needsChromium, async (t) => {
  const caller = b.bpmn(b.path(b.start(), b.call("call", "child"), b.end()));
  const child = b.definitions(b.process("child", b.path(b.start("begin"), user("one"), user("two"), user("three"))));
  const site = await openSite(t, [caller, child]);
  await site.start("i");
  for (let left = 2; left > 0; left--) await site.engine.complete(await site.task("i"));
  await site.engine.restart("i");
  await site.engine.complete(await site.task("i"));
  site.write({ "i.json": site.run("export i").stdout });
  const replay = replayOn((await visitServed(t, ["i.json"], { cwd: site.cwd })).page);
  await replay.ready();
  await replay.toEnd();
  await replay.shows("two", "active");
  assert.equal(await replay.stateOf("three"), null);
  assert.match(await replay.dialog.locator(".timeline-step").textContent(), /^Attempt 2\./);
});

test("a history that cannot be read is refused with the reason", needsChromium, async (t) => {
  const site = await openSite(t, b.bpmn(b.path(b.start(), user("u"))));
  await site.start("i");
  const exported = site.json("export i");
  site.write({ "cut.json": JSON.stringify(exported).slice(0, -9) });
  assertFails(site.run("playground cut.json --port 0"), 1, /^cut.json:1:1: error: .*cut short/);
  const playground = await visit(t);
  await playground.choose({ "odd.json": JSON.stringify({ ...exported, trace: [null] }) });
  await playground.sees("its trace is not a list of events", playground.alert);
});
