// The examples of docs/stores.md. That of PostgreSQL is run in tests/postgres/.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { storeContract } from "tokenway/store-contract";
import { root } from "../../scripts/project.mjs";
import { blocksOf, printedBy, readersProject } from "../docs/examples.mjs";
import { needsChromium, openPage, serve } from "../support/browser.mjs";

const exampleOf = (name) => blocksOf("docs/stores.md", "js").find((code) => code.includes(name));

test("the example of SQLite opens its file", async () => {
  const cwd = readersProject();
  const code = `${exampleOf("sqliteStore")} await store.open(); console.log(await store.queues(0));`;
  assert.equal(await printedBy(code, { cwd }), "[]\n");
  assert.ok(existsSync(join(cwd, "orders.db")));
});

test("the example of IndexedDB opens its database", needsChromium, async (t) => {
  const site = await serve(t, root);
  const code = `${exampleOf("indexedDbStore").replace("tokenway/indexeddb", `${site}pkg/dist/indexeddb.js`)} await store.open();`;
  const page = await openPage(t, site);
  await page.evaluate(async (text) => {
    await import(URL.createObjectURL(new Blob([text], { type: "text/javascript" })));
  }, code);
  assert.deepEqual(await page.evaluate(async () => (await indexedDB.databases()).map(({ name }) => name)), ["orders"]);
});

test("the example of the contract runs all of it", async () => {
  const given = 'import { memoryStore as createEmptyDatabase } from "tokenway"; const myStore = (store) => store;';
  assert.match(await printedBy(given + exampleOf("storeContract")), RegExp(`^# pass ${storeContract.length}$`, "m"));
});
