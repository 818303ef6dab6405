// The guide's examples are one program, which goes through each set-up that the guide shows.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { compile, step } from "tokenway/compiler";
import { npmProgram } from "../../scripts/commands.mjs";
import { blocksOf, promisedBy, read, readersProject } from "../docs/examples.mjs";
import { output } from "../package/install.mjs";

const GUIDE = "docs/authoring.md";
const program = blocksOf(GUIDE, "ts").join("\n");
const expected = promisedBy(program).trim();

const folder = readersProject();
writeFileSync(join(folder, "app.ts"), program);
for (const code of blocksOf(GUIDE, "js")) writeFileSync(join(folder, /^\/\/ (\S+)/.exec(code)[1]), code);

const node = (...args) => output(folder, process.execPath, args);

test("the guide's examples pass tsc --strict, and print what their comments say in Node", () => {
  output(folder, npmProgram("tsc"), "--strict --skipLibCheck --module nodenext --target es2022 app.ts".split(" "));
  const [, ...args] = blocksOf(GUIDE, "sh")[0].trim().split(" ");
  assert.notEqual(expected, "");
  assert.equal(node(...args), expected);
});

test("they print the same through the guide's set-up for esbuild", () => {
  node("build.js");
  assert.equal(node("dist/app.js"), expected);
});

test("they print the same through the guide's set-up for Vite", () => {
  // Vite bundles a package that is only linked, and would leave its wasm behind.
  const config = 'import config from "./vite.config.js"; export default { ...config, ssr: { external: true } };';
  writeFileSync(join(folder, "linked.config.js"), config);
  output(folder, npmProgram("vite"), "build --config linked.config.js --ssr app.ts --outDir vite".split(" "));
  assert.equal(node("vite/app.js"), expected);
});

test("the README's process compiles", async () => {
  const { processes, diagnostics } = await compile({ file: "readme.ts", text: blocksOf("README.md", "ts")[0] });
  assert.deepEqual([diagnostics, processes.length], [[], 1]);
});

test("the guide names every step and every option, and the builder has every step", () => {
  const [options, context] = read("js/author/context.ts").split("export interface Context");
  const steps = Array.from(context.matchAll(/^ {2}(\w+)[<(]/gm), ([, name]) => name);
  const optional = Array.from(options.matchAll(/^ {2}(\w+)\?:/gm), ([, name]) => name);
  const page = read(GUIDE);
  assert.ok(steps.includes("repeat") && optional.includes("tieBreak"));
  assert.deepEqual(
    [...steps, ...optional].filter((name) => !RegExp(`(\`|ctx\\.)${name}\\b`).test(page)),
    [],
  );
  assert.deepEqual(
    steps.filter((name) => !(name in step)),
    [],
  );
});
