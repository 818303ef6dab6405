// Projects as the first release kept and shared them. Every later one must open each where its run stood.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { needsChromium } from "../support/browser.mjs";
import { startServer, visit } from "./page.mjs";

const fixture = JSON.parse(readFileSync(new URL("fixtures/format-1.json", import.meta.url), "utf8"));

for (const [title, active] of Object.entries({ contract: "file", greeting: "wait" })) {
  test(`the project "${title}" of format 1 opens from storage and from a link`, needsChromium, async (t) => {
    const url = await startServer();
    const localStorage = Object.entries(fixture[title].localStorage).map(([name, value]) => ({ name, value }));
    const storageState = { cookies: [], origins: [{ origin: new URL(url).origin, localStorage }] };
    for (const options of [{ url, storageState }, { url: url + fixture[title].hash }]) {
      const ui = await visit(t, options);
      await ui.shows(active, "active");
      assert.equal(await ui.title(), title);
    }
  });
}
