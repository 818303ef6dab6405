import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import tokenway from "tokenway/plugin";
import { temporaryFolder } from "../support/folder.mjs";

const folder = temporaryFolder();
const operations = join(folder, "operations.ts");
writeFileSync(operations, 'import { effect } from "tokenway/author"; export const work = effect("work");');

/** Calls the hook as a bundler does that leaves every import external. */
async function transformed(text, name = "main.ts") {
  const watched = [];
  const context = { resolve: async (id) => ({ id }), addWatchFile: (file) => watched.push(file), error: assert.fail };
  return { watched, code: (await tokenway().transform.call(context, text, join(folder, name)))?.code };
}

const SOURCE = `import { defineProcess } from "tokenway/author";
import { work } from "./operations.js"; // 😀
export const a = defineProcess("a", async (ctx) => {
  await ctx.effect(work, undefined, { label: "\\u2028" });
}), b = defineProcess("b", async (ctx) => { await ctx.child(a); });
console.log(a, b);`;

test("each process gets its definition on the line where it ends, and what was read is watched", async () => {
  const { code, watched } = await transformed(SOURCE, "main.ts?t=1");
  const attachments = /\.compiled\(JSON\.parse\(".*?"\), \(\) => \[(\w+)\]\)/g;
  assert.equal(code.replace(attachments, ""), SOURCE);
  assert.deepEqual(
    Array.from(code.matchAll(attachments), ([, used]) => used),
    ["work", "a"],
  );
  assert.deepEqual(watched, [operations]);
});

test("a module that defines no process is left alone", async () => {
  for (const [text, name] of [
    ['import { defineProcess } from "elsewhere"; defineProcess(() => Date.now());', "main.ts"],
    ["// Nothing here calls defineProcess.\nexport const view = <p />;", "main.tsx"],
    [SOURCE, "notes.md"],
  ]) {
    assert.deepEqual(await transformed(text, name), { code: undefined, watched: [] });
  }
});
