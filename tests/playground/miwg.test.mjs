import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { inProject } from "../../scripts/project.mjs";
import { needsChromium } from "../support/browser.mjs";
import { visit } from "./page.mjs";

const FOLDER = inProject("../shared/corpus/miwg/reference");
const skip = needsChromium.skip || (!existsSync(FOLDER) && "The MIWG models are not beside the checkout");

test("every MIWG reference model opens, and plays as far as it goes", { skip }, async (t) => {
  const ui = await visit(t);
  await ui.autopilot("everything");
  const names = readdirSync(FOLDER).filter((name) => name.endsWith(".bpmn"));
  assert.ok(names.length > 0);
  for (const name of names) {
    await t.test(name, async () => {
      await ui.open(readFileSync(join(FOLDER, name)), name.replace(".bpmn", ""));
      await ui.press("Play");
      await ui.stage.locator('.djs-connection[data-tokenway="passed"]').first().waitFor({ state: "attached" });
      // It stops playing once every instance has ended or is stuck, unless each signals another into being for ever.
      const endless = ui.button("run-10");
      await ui.button("Play").or(endless).first().waitFor();
      if (!(await endless.isVisible())) await ui.reaches(/Completed|Failed|Stuck/);
      assert.deepEqual(await ui.alert.allTextContents(), []);
    });
  }
});
