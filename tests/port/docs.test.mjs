import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as port from "tokenway/port";
import { filesIn, inProject, root } from "../../scripts/project.mjs";
import { declaredUnion } from "./support/declarations.mjs";

const read = (path) => readFileSync(inProject(path), "utf8");
const blocksOf = (page, language) =>
  Array.from(page.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms")), ([, code]) => code);
const reference = read("docs/port.md");
const assertDocumented = (names) =>
  assert.deepEqual(
    names.filter((name) => !new RegExp(`\`${name}\\b`).test(reference)),
    [],
  );

test("the hosting guide's text is the example host", () => {
  assert.deepEqual(blocksOf(read("docs/hosting.md"), "ts"), [read("examples/host/host.ts")]);
});

test("the reference's examples print what their comments say", () => {
  const examples = blocksOf(reference, "js");
  assert.notEqual(examples.length, 0);
  for (const input of examples) {
    const expected = Array.from(input.matchAll(/console\.log.*; \/\/ (.*\n)/g), ([, line]) => line).join("");
    assert.equal(
      execFileSync(process.execPath, ["--input-type=module"], { input, cwd: root, encoding: "utf8" }),
      expected,
    );
  }
});

test("the reference names every export, and every code that the port can give", () => {
  assertDocumented(Object.keys(port));
  assertDocumented(
    ["Capability", "Reason", "FaultCode", "SchedulingCause", "DiagnosticKind", "TokenStatus"].flatMap((name) =>
      declaredUnion(name),
    ),
  );
  assertDocumented(
    ["Command", "Continuation", "Disposition", "WorkInput"].flatMap((name) => declaredUnion(name, "type")),
  );
  assertDocumented(declaredUnion("Work", "kind"));
});

test("the reference names every finding of the graph's checks", () => {
  const source = filesIn("src/graph").map(read).join("");
  const codes = Array.from(source.matchAll(/"([a-z]+(?:-[a-z]+)+)",/g), ([, code]) => code);
  assert.ok(codes.includes("dangling-flow"));
  assertDocumented(codes);
});
