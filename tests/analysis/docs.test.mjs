import { test } from "node:test";
import { assertNamedIn, testExamplesOf } from "../docs/examples.mjs";
import { declaredUnion } from "../port/support/declarations.mjs";

const PAGE = "docs/analysis.md";

testExamplesOf(PAGE);

test("the page names every verdict, kind of problem and ending", () => {
  const words = ["Verdict", "ProblemKind", "EndingStatus"].flatMap((name) => declaredUnion(name));
  assertNamedIn([PAGE], words);
});
