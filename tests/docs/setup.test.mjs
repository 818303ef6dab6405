// Follows the README and the set-up page as a newcomer would: in a project of their own, from the tarball.

import assert from "node:assert/strict";
import { existsSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { before, test } from "node:test";
import { npmProgram } from "../../scripts/commands.mjs";
import { inProject } from "../../scripts/project.mjs";
import { output, tarball } from "../package/install.mjs";
import { needsChromium, openPage, serve } from "../support/browser.mjs";
import { temporaryFolder } from "../support/folder.mjs";
import { blocksOf, promisedBy, read } from "./examples.mjs";

const PAGE = "docs/setup.md";
const [install, copy, run] = blocksOf("README.md", "sh")[1].split("\n");

/** Each example, by the name of the file in its first line. */
const files = new Map(
  [...blocksOf("README.md", "js"), ...blocksOf(PAGE, "js"), ...blocksOf(PAGE, "html")].map((code) => [
    code.split(/\s/)[1],
    code,
  ]),
);

const project = temporaryFolder();
const shell = (line) =>
  output(project, "sh", ["-c", line], { npm_config_audit: "false", npm_config_prefer_offline: "true" });
const assertPrints = (script, example = script) =>
  assert.equal(output(project, process.execPath, [script]), promisedBy(files.get(example)).trim());

before(() => {
  const packed = tarball();
  symlinkSync(packed, join(project, basename(packed)));
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  shell(install);
  shell(copy);
  for (const name of ["better-sqlite3", "bpmn-js"])
    symlinkSync(inProject("node_modules", name), join(project, "node_modules", name));
  for (const [name, code] of files) writeFileSync(join(project, name), code);
});

test("the README's command plays the example", () => assert.match(shell(run), /The process "order" has completed/));

test("the README's examples print what their comments say, the durable one also when it is run again", () => {
  for (const script of ["order.mjs", "durable.mjs", "durable.mjs"]) assertPrints(script);
});

test("the package holds every page that its README links to", () => {
  const pages = Array.from(read("README.md").matchAll(/\]\((?!https:)([^)#]+)/g), ([, path]) => path);
  assert.ok(pages.includes(PAGE));
  assert.deepEqual(
    pages.filter((path) => !existsSync(join(project, "node_modules/tokenway", path))),
    [],
  );
});

test("the set-up page names every import", () => {
  const imports = Object.keys(JSON.parse(read("package.json")).exports).map((path) => join("tokenway", path));
  assert.deepEqual(
    imports.filter((name) => !read(PAGE).includes(`\`${name}\``)),
    ["tokenway/package.json"],
  );
});

test("its tests pass in Vitest", () => {
  const args = ["run", "--testTimeout=120000"];
  assert.match(output(project, npmProgram("vitest"), args, { NO_COLOR: "1" }), /Tests +2 passed/);
});

test("its page moves a token to the approval", needsChromium, async (t) => {
  output(project, npmProgram("vite"), ["build"]);
  const page = await openPage(t, `${await serve(t, join(project, "dist"))}index.html`);
  await page.waitForSelector('[data-element-id="approve"][data-tokenway]');
  assert.equal(await page.locator('[data-element-id="charge"][data-tokenway]').count(), 0);
});

test("its bundle for Node runs", () => {
  const [program, ...args] = blocksOf(PAGE, "sh")[0].trim().split(" ");
  output(project, npmProgram(program), args);
  assertPrints("bundle.cjs", "bundled.js");
});
