import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { load } from "tokenway";
import { temporaryFolder } from "../support/folder.mjs";
import { tokenway } from "./shell.mjs";

const IMPORTS = 'import { defineProcess, effect } from "tokenway/author";';
const moduleOf = (name, body, imports = "") =>
  `${IMPORTS}${imports}\nexport const ${name} = defineProcess("${name}", async (ctx, input) => {\n${body}\n});\n`;
const operation = (name) => `${IMPORTS} export const work = effect("${name}");`;
const idsOf = (stdout) => JSON.parse(stdout).map(({ id }) => id);

const FILES = {
  "parent.ts": moduleOf("parent", "return await ctx.child(child, input);", 'import { child } from "./lib/child.js";'),
  "lib/child.ts": moduleOf("child", "await ctx.effect(work);\nreturn input.a.b;", 'import { work } from "../work.js";'),
  "work.ts": operation("work"),
};

test("it prints the definitions of the files and of what they call, once each, which load takes", () => {
  for (const line of ["compile parent.ts", "compile parent.ts lib/child.ts parent.ts --json"]) {
    const { status, stdout, stderr } = tokenway(line, FILES);
    assert.deepEqual([status, stderr, idsOf(stdout)], [0, "", ["parent", "child"]]);
    assert.deepEqual(load(JSON.parse(stdout)).findings, []);
  }
});

test("--out writes JSON or BPMN, with the fingerprints that --json reports", () => {
  const folder = temporaryFolder();
  for (const [name, parse] of Object.entries({ "out.json": JSON.parse, "out.bpmn": (xml) => xml })) {
    const out = join(folder, name);
    assert.equal(tokenway(["compile", "parent.ts", "--out", out], FILES).stdout, `Wrote parent, child to ${out}\n`);
    const report = JSON.parse(tokenway(["compile", "parent.ts", "--out", out, "--json"], FILES).stdout);
    const model = load(parse(readFileSync(out, "utf8")));
    const processes = ["parent", "child"].map((id) => ({ id, fingerprint: model.definition(id).fingerprint }));
    assert.deepEqual(report, { out, processes });
  }
});

const PACKAGE = { type: "module", exports: { "./ops": { import: "./dist/ops.js" } } };
for (const [specifier, files] of [
  ["./ops.js", { "ops.ts": operation("found"), "ops.js": operation("stale") }],
  ["./ops.js", { "ops.js": operation("found") }],
  ["./ops.mjs", { "ops.mts": operation("found") }],
  ["./ops.ts", { "ops.ts": operation("found") }],
  ["./shop.ops", { "shop.ops.ts": operation("found") }],
  ["./ops", { "ops/index.ts": operation("found") }],
  ["shop/ops", { "node_modules/shop/package.json": PACKAGE, "node_modules/shop/dist/ops.js": operation("found") }],
  ["#ops", { "package.json": { imports: { "#ops": "./ops.js" } }, "ops.js": operation("found") }],
]) {
  test(`"${specifier}" is found among ${Object.keys(files).join(", ")}`, () => {
    const main = moduleOf("main", "await ctx.effect(work);", `import { work } from "${specifier}";`);
    assert.match(tokenway("compile main.ts", { ...files, "main.ts": main }).stdout, /"type": "found"/);
  });
}

test("the diagnostics of all files come at once, each from its place", () => {
  const files = { "a.ts": moduleOf("a", "await fetch(input.url);"), "b.ts": moduleOf("b", "return Date.now();") };
  const { status, stdout, stderr } = tokenway("compile a.ts b.ts", files);
  assert.deepEqual([status, stdout], [1, ""]);
  assert.match(stderr, /^a\.ts:3:\d+: .*await fetch.*^b\.ts:3:8: .*Date\.now/ms);
  const { error } = JSON.parse(tokenway("compile a.ts b.ts --json", files).stdout);
  assert.deepEqual([error.code, error.diagnostics.map(({ file }) => file)], ["invalid-model", ["a.ts", "b.ts"]]);
});

for (const [line, expected, message] of [
  ["compile gone.ts", 1, /^gone\.ts:1:1: error: The file cannot be read/],
  ["compile work.ts", 1, /^work\.ts:1:1: error: The file defines no process/],
  ["compile lost.ts", 1, /^lost\.ts:\d+:\d+: .*\.\/gone\.js/],
  ["compile parent.ts twin.ts", 1, /^twin\.ts:2:1: error: parent\.ts has another process named "parent"/],
  ["compile parent.ts --out gone/out.json", 1, /^gone\/out\.json:1:1: error: The file cannot be written/],
  ["compile parent.ts --out work.ts", 2, /--out must name a file for JSON or BPMN/],
]) {
  test(`"tokenway ${line}" fails, and says why`, () => {
    const lost = moduleOf("lost", "await ctx.effect(work);", 'import { work } from "./gone.js";');
    const { status, stderr } = tokenway(line, {
      ...FILES,
      "lost.ts": lost,
      "twin.ts": moduleOf("parent", "return 1;"),
    });
    assert.equal(status, expected);
    assert.match(stderr, message);
  });
}

test("run takes a script, prints its result, and places an incident in the file of the called process", () => {
  const completed = tokenway(["run", "parent.ts", "--variables", '{"a":{"b":7}}'], FILES);
  assert.equal(completed.status, 0);
  assert.match(completed.stdout, /^Result: 7$/m);
  const stuck = tokenway("run parent.ts", FILES);
  assert.equal(stuck.status, 1);
  assert.match(stuck.stderr, /^lib\/child\.ts:4:1: incident: /);
});

test("a scenario may name a script as its model", () => {
  const steps = [
    { start: "parent", variables: { a: { b: 1 } }, expect: { tasks: ["work"] } },
    { complete: "work", expect: { status: "completed" } },
  ];
  const { status, stdout } = tokenway("test a.scenario.json", {
    ...FILES,
    "a.scenario.json": { model: "parent.ts", steps },
  });
  assert.deepEqual([status, stdout.split("\n")[0]], [0, "ok    a.scenario.json"]);
});
