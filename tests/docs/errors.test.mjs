import assert from "node:assert/strict";
import { test } from "node:test";
import { declaredUnion } from "../port/support/declarations.mjs";
import { read, testExamplesOf } from "./examples.mjs";

const PAGE = "docs/errors.md";
const ROW = /^\| `(?!code`)([a-z-]+)` \| ([EC]?) ?\|/gm;
const rows = Array.from(read(PAGE).matchAll(ROW), ([, code, mark]) => ({ code, mark }));

test("the table of errors has each code once, and no other", () => {
  assert.deepEqual(rows.map(({ code }) => code).sort(), declaredUnion("ErrorCode").sort());
});

test("it marks the codes that have a subclass", () => {
  const classes = read("js/errors.ts").matchAll(/^ +"?([a-z-]+)"?: ([EC])[a-z]+Error,$/gm);
  assert.deepEqual(
    Object.fromEntries(rows.filter(({ mark }) => mark).map(({ code, mark }) => [code, mark])),
    Object.fromEntries(Array.from(classes, ([, code, mark]) => [code, mark])),
  );
});

testExamplesOf(PAGE);
