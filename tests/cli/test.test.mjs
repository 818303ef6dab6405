import assert from "node:assert/strict";
import { test } from "node:test";
import * as b from "../support/bpmn.mjs";
import { lines, tokenway } from "./shell.mjs";

const model = b.bpmn(b.path(b.task("a"), b.task("b")));
const scenario = (...steps) => ({ model: "a.bpmn", steps: [{ start: "main" }, ...steps] });
const check = (content, flags = "", files = {}) =>
  tokenway(`test s.json ${flags}`.trim(), { "a.bpmn": model, "s.json": content, ...files });

test("a folder stands for its scenarios, whose models are relative to them", () => {
  const files = {
    "t/a.bpmn": model,
    "t/one.scenario.json": scenario({ complete: "a", expect: { tasks: ["b"] } }),
    "t/deep/two.scenario.json": { ...scenario(), model: "..\\a.bpmn" },
    "t/node_modules/x.scenario.json": "",
    "t/other.json": "",
  };
  const stdout = lines("ok    t/deep/two.scenario.json", "ok    t/one.scenario.json", "", "2 passed, 0 failed");
  assert.deepEqual(tokenway("test t --restoring", files), { status: 0, stdout, stderr: "" });
  assert.equal(tokenway("test t", { "t/a.bpmn": model }).status, 1);
});

test("a failure shows the step, what was expected, what was found and what is awaited", () => {
  const expect = { status: "running", tasks: [], variables: { x: 2, y: null } };
  const { status, stdout } = check({ ...scenario({ complete: "a", variables: { x: 1 }, expect }), name: "It ends." });
  assert.equal(status, 1);
  assert.equal(
    stdout,
    lines(
      "FAIL  s.json",
      's.json:7:5: error: step 2, {"complete":"a","variables":{"x":1}}, failed',
      "    It ends.",
      ...["    tasks:", "      expected  []", '      found     ["b"]'],
      ...["    variables.x:", "      expected  2", "      found     1"],
      ...["    variables.y:", "      expected  null", "      found     nothing: it is not set"],
      '    The process "main" is running.',
      '    - The task "b" waits to be completed.',
      "",
      "0 passed, 1 failed",
    ),
  );
});

test("--json has the same, and one bad file does not stop the rest", () => {
  const { stdout } = check(scenario({ complete: "b" }), "gone.json ok.json --json", { "ok.json": scenario() });
  const { passed, failed, scenarios } = JSON.parse(stdout);
  assert.deepEqual([passed, failed, scenarios[0].step, scenarios[0].line], [1, 2, 2, 7]);
  assert.match(scenarios[0].error.message, /no open task at "b".*one at "a"/);
});

const MALFORMED = {
  "an empty file": ["", /s\.json:1:1: error: This is not JSON/],
  "a last comma in an array": [
    '{"steps": [\n  {},\n ]}',
    /s\.json:3:2: error: This is not JSON: Unexpected token '\]'\.\n/,
  ],
  "a comment": ['{\n  // why\n  "steps": []}', /s\.json:2:3: error: This is not JSON/],
  "a file that is cut short": ['{"steps":\n[', /s\.json:2:2: error: This is not JSON/],
  "a file in UTF-16": [Buffer.from("\ufeff{}", "utf16le"), /Save it as UTF-8/],
  "an array": [[], /must be an object/],
  "no steps": [{ model: "a.bpmn", steps: [] }, /at least one step/],
  "no model": [{ ...scenario(), model: [] }, /s\.json:1:1: error: .*a path or an array of paths/],
  "a missing model": [{ ...scenario(), model: "gone.bpmn" }, /gone\.bpmn:1:1: error/],
  "a time that is none": [{ ...scenario(), now: "soon" }, /s\.json:1:1: error: .*soon/],
  "an unknown action": [scenario({ finish: "a" }), /s\.json:7:5: error: Step 2 must have one of start, complete/],
  "two actions": [scenario({ complete: "a", advance: "PT1H" }), /Step 2 cannot have "advance"/],
  "a misspelt expectation": [scenario({ complete: "a", expect: { task: [] } }), /cannot have "task".*tasks/],
  "a count as text": [
    scenario({ complete: "a", expect: { incidents: "0" } }),
    /whole number.*"incidents", but has "0"/,
  ],
  "an error with no code": [scenario({ error: "a" }), /Step 2 has no "code"/],
  "a step that is no object": [{ model: "a.bpmn", steps: ["start", { start: "main" }] }, /s\.json:4:5: error: Step 1/],
};

for (const [name, [content, message]] of Object.entries(MALFORMED)) {
  test(`${name} fails, with its place and cause`, () => {
    const { status, stdout, stderr } = check(content);
    assert.deepEqual([status, stderr], [1, ""]);
    assert.match(stdout, message);
  });
}

test("a model's errors are placed in the model", () => {
  const { stdout } = check(scenario(), "", { "a.bpmn": b.bpmn(b.path(b.start(), "nowhere")) });
  assert.match(stdout, /^a\.bpmn:4:1: error: .*"nowhere"/m);
});
