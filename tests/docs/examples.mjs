// Reads the manual, and runs its examples, which say in their comments what they print.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { inProject, root } from "../../scripts/project.mjs";
import { temporaryFolder } from "../support/folder.mjs";

/** What examples import besides Tokenway. */
const PACKAGES = ["@opentelemetry", "better-sqlite3", "esbuild", "pg", "zod"];
/** An example that hangs should fail its own test, not stall the suite. */
const HUNG_MS = 120_000;

export const read = (path) => readFileSync(inProject(path), "utf8");

export const blocksOf = (path, language) =>
  Array.from(read(path).matchAll(RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms")), ([, code]) => code);

export const promisedBy = (code) =>
  Array.from(code.matchAll(/console\.log.*; \/\/ (.*\n)/g), ([, line]) => line).join("");

/** A project of a reader's own, so that what an example writes is cleared away. */
export function readersProject() {
  const folder = temporaryFolder();
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(root, join(folder, "node_modules/tokenway"));
  for (const path of ["examples", "www", ...PACKAGES.map((name) => `node_modules/${name}`)]) {
    symlinkSync(inProject(path), join(folder, path));
  }
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  return folder;
}

/** Runs the text of a module in Node. One that has tests of its own reports them as TAP. */
export async function printedBy(code, { cwd = readersProject(), env } = {}) {
  const args = ["--test-reporter=tap", "--input-type=module", "--eval", code];
  const options = { cwd, env: { ...process.env, NODE_TEST_CONTEXT: undefined, ...env }, timeout: HUNG_MS };
  return (await promisify(execFile)(process.execPath, args, options)).stdout;
}

/** `given` is what an example that has no imports takes for granted. */
export function testExamplesOf(page, given = "") {
  test(`the examples of ${page} print what their comments say`, async () => {
    const examples = blocksOf(page, "js");
    assert.notEqual(examples.length, 0);
    for (const code of examples) {
      assert.equal(await printedBy(code.startsWith("import") ? code : `${given}\n{\n${code}}`), promisedBy(code));
    }
  });
}

/** Each name must begin some code in the text of the pages, as a word or as a string. */
export function assertNamedIn(pages, names) {
  const text = pages.map(read).join("");
  assert.deepEqual(
    names.filter((name) => !RegExp(`\`"?${name}\\b`).test(text)),
    [],
  );
}

export const membersOf = ({ prototype }) =>
  Object.getOwnPropertyNames(prototype).filter((name) => name !== "constructor");
