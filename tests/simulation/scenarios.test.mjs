import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { load, playScenario } from "tokenway";

const folder = new URL("../scenarios/", import.meta.url);
const read = (name) => readFileSync(new URL(name, folder));

for (const file of readdirSync(folder).filter((name) => name.endsWith(".scenario.json"))) {
  test(file, () => {
    const scenario = JSON.parse(read(file));
    const model = load([scenario.model].flat().map(read));
    assert.deepEqual(playScenario(model, scenario), { passed: true });
    assert.deepEqual(playScenario(model, scenario, { restoring: true }), { passed: true });
  });
}
