// Compiles the examples in place, against the built package, since Node 20 does not run TypeScript.

import { npmProgram, run } from "../commands.mjs";
import { filesIn } from "../project.mjs";
import { whenChanged } from "../stamps.mjs";

export async function buildExamples() {
  const sources = filesIn("examples").filter((file) => file.endsWith(".ts"));
  await whenChanged(
    { inputs: [...sources, "examples/tsconfig.json", "pkg/dist/.stamp"], stamp: "examples/.stamp" },
    () => run(npmProgram("tsc"), ["--project", "examples"], { quiet: true }),
  );
}
