// What the compiler finds in a module, and in those that it imports.

import assert from "node:assert/strict";
import { test } from "node:test";
import { compile } from "tokenway/compiler";
import { compileFiles, definitionsOf, start } from "./support/compile.mjs";

const AUTHOR = '"tokenway/author"';
const IMPORT = `import { defineProcess, effect } from ${AUTHOR};`;
const RUN = "async (ctx) => ctx.effect(act, 1)";
const DECLARE = 'const act = effect("act");';

const SAME = {
  aliases: `import { defineProcess as process, effect as e } from ${AUTHOR}; const act = e("act"); process("p", ${RUN});`,
  "a namespace": `import * as t from ${AUTHOR}; const { effect } = t; ${DECLARE} export default t.defineProcess("p", ${RUN});`,
  "a named function": `${IMPORT} export const p = defineProcess("p", run); async function run(c) { return c.effect(act, 1); } ${DECLARE}`,
  "a named const": `${IMPORT} ${DECLARE} const run = ${RUN}, NAME = "p"; export const all = { p: [defineProcess(NAME, run)] };`,
  "an object of declarations": `${IMPORT} const ops = { act: effect("act") }; defineProcess("p", async (ctx) => ctx.effect(ops.act, 1));`,
  "what a bundler emits": `${IMPORT} var act = effect("act"); var p = defineProcess("p", ${RUN}); export { p };`,
  require: `const { defineProcess, effect } = require(${AUTHOR}); ${DECLARE} module.exports = { p: defineProcess("p", ${RUN}) };`,
  "what tsc emits": `"use strict"; Object.defineProperty(exports, "__esModule", { value: true }); exports.p = exports.act = void 0;
    const author_1 = require(${AUTHOR}); var t = __importStar(require(${AUTHOR})); exports.act = t.effect("act");
    exports.p = (0, author_1.defineProcess)("p", async (ctx) => ctx.effect(exports.act, 1));`,
};

const fingerprintsOf = async (files) => (await definitionsOf(files)).map(({ fingerprint }) => fingerprint);
const expected = await fingerprintsOf(`${IMPORT} ${DECLARE} defineProcess("p", ${RUN});`);

for (const [form, text] of Object.entries(SAME)) {
  test(`a process is found through ${form}`, async () => {
    assert.deepEqual(await fingerprintsOf({ "main.js": text }), expected);
  });
}

test("TypeScript, TSX and JSX are read by their extensions", async () => {
  const typed = `${IMPORT} ${DECLARE} defineProcess<In, Out>("p", async (ctx: Context) => { type T = 1; return ctx.effect(act!, 1 as T); });`;
  assert.deepEqual(
    await fingerprintsOf({ "a.ts": `${typed} const n = <number>m; @sealed class A { @b c = 1 }` }),
    expected,
  );
  assert.deepEqual(await fingerprintsOf({ "a.tsx": `${typed} const view = <p>Hi</p>;` }), expected);
  assert.deepEqual(await fingerprintsOf({ "a.jsx": `${SAME.aliases} const view = <p>Hi</p>;` }), expected);
});

test("another library's defineProcess is left alone", async () => {
  const text = `import { defineProcess } from "other"; defineProcess("p", () => { for (;;); });`;
  assert.deepEqual(await compile({ file: "a.ts", text }), { processes: [], called: [], diagnostics: [], imports: [] });
});

test("imports are followed, but only those that a process needs", async () => {
  const main = `import { defineProcess } from "./kit"; import { z } from "zod"; import { serve } from "./server";
    import act, { LIMIT as most } from "./operations"; import * as all from "./barrel";
    serve();
    export const p = defineProcess("p", async (ctx) => {
      await ctx.effect(act, most + all.LIMIT);
      return ctx.child(all.children.middle, {});
    }, { input: z.object({}) }), after = 1;`;
  const asked = [];
  const { processes, called, imports, diagnostics } = await compileFiles(
    {
      "main.ts": main,
      "kit.ts": `export * from ${AUTHOR};`,
      "operations.ts": `import { effect } from "./kit"; const BASE = 2; export const LIMIT = BASE * 10; export default effect("act");`,
      "barrel.ts": 'export * from "./barrel"; export * from "./operations"; export * as children from "./middle";',
      "middle.ts": `${IMPORT} import { leaf } from "./leaf"; const m = defineProcess("middle", (ctx) => ctx.child(leaf, {})); export { m as middle };
        defineProcess("unused", async () => { while (true); });`,
      "leaf.cjs": `const t = require(${AUTHOR}); const leaf = t.defineProcess("leaf", async () => "deep"); module.exports = { leaf };`,
    },
    asked,
  );
  assert.deepEqual(diagnostics, []);
  assert.deepEqual(imports.toSorted(), ["barrel.ts", "kit.ts", "leaf.cjs", "middle.ts", "operations.ts"]);
  assert.deepEqual([...new Set(asked)].toSorted(), ["./barrel", "./kit", "./leaf", "./middle", "./operations"]);
  assert.deepEqual(
    called.map(({ id }) => id),
    ["middle", "leaf"],
  );
  const [{ definition, uses, end }] = processes;
  assert.deepEqual([uses, main.slice(end)], [["act", "all.children.middle"], ", after = 1;"]);
  const { run, calls } = start([definition, ...called]);
  assert.deepEqual([run.result, calls], ["deep", [["act", 40]]]);
});

test("a name that a function changes for itself is not the constant of that name", async () => {
  const text = `${IMPORT} const items = [2, 1]; function other(items) { items.push(1); } const sorted = items.slice().sort();
    defineProcess("p", async () => items);`;
  assert.deepEqual(start(await definitionsOf(text)).run.result, [2, 1]);
});

for (const change of [
  "limits.most = 9",
  "limits.list?.push(1)",
  "[limits.most] = [9]",
  "({ a: limits.most = 9 } = {})",
  'Object.defineProperty(limits, "most", { value: 9 })',
]) {
  test(`a constant is refused after ${change}, in its own module or in the one that imports it`, async () => {
    const declaration = "export const limits = { most: 1, list: [] };";
    const main = `${IMPORT} import { limits } from "./limits"; defineProcess("p", async () => limits);`;
    for (const files of [
      { "main.ts": main, "limits.ts": `${declaration} ${change};` },
      { "main.ts": `${main} ${change};`, "limits.ts": declaration },
    ]) {
      const { diagnostics } = await compileFiles(files);
      assert.match(diagnostics.map(({ reason }) => reason).join(), /^`limits` is changed on line 1 of/);
    }
  });
}

test("of a module that is imported whole, only the constants that are changed are refused", async () => {
  const lib = "export const limits = { most: 1 }, log = []; export function push() {}";
  const filesWith = (change) => ({
    "main.ts": `${IMPORT} import * as lib from "./lib"; defineProcess("p", async () => lib.limits); ${change};`,
    "lib.ts": lib,
  });
  const reasonAfter = async (change) => (await compileFiles(filesWith(change))).diagnostics[0]?.reason;
  assert.deepEqual(start(await definitionsOf(filesWith("lib.log.push(1); lib.push(1)"))).run.result, { most: 1 });
  assert.match(await reasonAfter("lib.limits.most = 9"), /^`lib.limits` is changed on line 1/);
  assert.match(await reasonAfter("lib[name].most = 9"), /^`lib` is changed on line 1/);
});

test("what is not a source file is refused", async () => {
  await assert.rejects(compile("const a = 1;"), { code: "invalid-argument" });
});
