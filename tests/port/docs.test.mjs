import assert from "node:assert/strict";
import { test } from "node:test";
import * as port from "tokenway/port";
import { filesIn } from "../../scripts/project.mjs";
import { assertNamedIn, blocksOf, read, testExamplesOf } from "../docs/examples.mjs";
import { declaredUnion } from "./support/declarations.mjs";

const REFERENCE = "docs/port.md";
const assertDocumented = (names) => assertNamedIn([REFERENCE], names);

test("the hosting guide's text is the example host", () => {
  assert.deepEqual(blocksOf("docs/hosting.md", "ts"), [read("examples/host/host.ts")]);
});

testExamplesOf(REFERENCE);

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
