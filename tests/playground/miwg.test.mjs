import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { inProject } from "../../scripts/project.mjs";
import { needsChromium } from "../support/browser.mjs";
import { visit } from "./page.mjs";

const FOLDER = inProject("../shared/corpus/miwg/reference");
const skip = needsChromium.skip || (!existsSync(FOLDER) && "The MIWG models are not beside the checkout");

test("every MIWG reference model opens, and plays to an end or a deadlock", { skip }, async (t) => {
  const ui = await visit(t);
  await ui.autopilot("everything");
  const names = readdirSync(FOLDER).filter((name) => name.endsWith(".bpmn"));
  assert.ok(names.length > 0);
  for (const name of names) {
    await t.test(name, async () => {
      await ui.open(readFileSync(join(FOLDER, name)), name.replace(".bpmn", ""));
      await ui.press("Play");
      await ui.stage.locator('.djs-connection[data-tokenway="passed"]').first().waitFor({ state: "attached" });
      const hasEnded = ui.panel.locator(".tag", { hasText: /Completed|Failed|Stuck/ });
      // An instance may signal another into being as it ends, and so on for ever.
      await hasEnded.or(ui.panel.locator(".chip.completed").nth(5)).first().waitFor();
      assert.deepEqual(await ui.alert.allTextContents(), []);
    });
  }
});
