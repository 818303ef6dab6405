import assert from "node:assert/strict";
import { test } from "node:test";
import { build } from "vite";
import { inProject } from "../../scripts/project.mjs";
import { needsChromium, openPage, serve } from "../support/browser.mjs";
import { temporaryFolder } from "./install.mjs";

test("the page in www/ lists the tasks of its model as they complete", needsChromium, async (t) => {
  const outDir = temporaryFolder();
  await build({ root: inProject("www"), logLevel: "warn", build: { outDir, emptyOutDir: true } });
  const page = await openPage(t, `${await serve(t, outDir)}index.html`);

  assert.equal(await page.textContent("output:not(:empty)"), "The process completed.");
  assert.deepEqual(await page.locator("li").allTextContents(), ["charge", "pack", "invoice", "ship"]);
});
