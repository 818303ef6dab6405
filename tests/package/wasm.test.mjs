import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { inProject, root } from "../../scripts/project.mjs";

test("the wasm names no folder of the machine that built it", () => {
  const wasm = readFileSync(inProject("pkg/tokenway_bg.wasm"));
  for (const folder of [root, join(homedir(), ".cargo"), join(homedir(), ".rustup")]) {
    assert.equal(wasm.includes(folder), false, folder);
  }
});
