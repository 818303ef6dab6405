// tokenway test

import { existsSync, readdirSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, sep } from "node:path";
import { TokenwayError } from "../errors.js";
import { checkScenario, type Scenario, type ScenarioFile } from "../scenario/format.js";
import { playScenario, type ScenarioFailure } from "../scenario/play.js";
import { type Command, diagnostic, Failure, type Place } from "./command.js";
import { parseJson, placeOf, readText } from "./files.js";
import { ModelFiles } from "./model-files.js";
import { printJson, printLines, showProgress } from "./terminal.js";

interface Report {
  data: { file: string; name?: string | undefined; passed: boolean; [detail: string]: unknown };
  lines: string[];
}

export const testCommand: Command = {
  summary: "Play scenario files and check what they expect",
  help: [
    "Usage: tokenway test FILES… [OPTIONS]",
    "",
    "Plays each scenario up to its first failing step. A folder stands for every *.scenario.json file under it.",
    "",
    "  --restoring         Save and restore the simulation after every step",
  ],
  options: { restoring: { type: "boolean" } },
  async run(paths, flags) {
    const files = paths.flatMap(scenariosIn);
    const reports: Report["data"][] = [];
    for (const [index, file] of files.entries()) {
      showProgress(`${index + 1}/${files.length} ${file}`);
      const report = await test(file, flags.restoring === true);
      showProgress();
      if (!flags.json) printLines(report.lines);
      reports.push(report.data);
    }
    const passed = reports.filter((report) => report.passed).length;
    const failed = reports.length - passed;
    if (flags.json) printJson({ passed, failed, scenarios: reports });
    else printLines(["", `${passed} passed, ${failed} failed`]);
    return failed === 0;
  },
};

function scenariosIn(path: string): string[] {
  if (!existsSync(path) || !statSync(path).isDirectory()) return [path];
  const names = readdirSync(path, { recursive: true, encoding: "utf8" });
  const files = names
    .filter((name) => name.endsWith(".scenario.json") && !name.split(sep).includes("node_modules"))
    .sort();
  if (files.length === 0) throw Failure.at({ file: path }, "not-found", "The folder has no *.scenario.json file.");
  return files.map((name) => join(path, name));
}

async function test(file: string, restoring: boolean): Promise<Report> {
  try {
    const text = readText(file);
    const scenario = readScenario(file, text);
    // A scenario written on Windows names its model with backslashes.
    const paths = [scenario.model].flat().map((path) => path.replaceAll("\\", "/"));
    const files = await ModelFiles.read(paths.map((path) => (isAbsolute(path) ? path : join(dirname(file), path))));
    const result = play(file, files, scenario, restoring);
    const data = { file, name: scenario.name, passed: result.passed };
    if (result.passed) return { data, lines: [`ok    ${file}`] };
    const { error, step, differences, explanation } = result;
    const place = placeOfStep(file, text, step);
    const refusal = error && { code: error.code, message: error.message };
    return {
      data: { ...data, ...place, step: step + 1, error: refusal, differences, explanation },
      lines: [`FAIL  ${file}`, ...describeFailure(place, scenario, result)],
    };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return { data: { file, passed: false, error: error.data }, lines: [`FAIL  ${file}`, ...error.lines] };
  }
}

function readScenario(file: string, text: string): ScenarioFile {
  try {
    return checkScenario(parseJson(file, text));
  } catch (error) {
    if (!(error instanceof TokenwayError)) throw error;
    const { step } = error as { step?: number };
    throw Failure.at(step === undefined ? { file } : placeOfStep(file, text, step), error.code, error.message);
  }
}

function play(file: string, files: ModelFiles, scenario: Scenario, restoring: boolean) {
  try {
    return playScenario(files.model, scenario, { restoring });
  } catch (error) {
    if (!(error instanceof TokenwayError)) throw error;
    throw error.code === "invalid-model" ? files.failure(error) : Failure.at({ file }, error.code, error.message);
  }
}

function describeFailure(place: Place, scenario: Scenario, { step, error, differences, explanation }: ScenarioFailure) {
  const action = JSON.stringify({ ...scenario.steps[step], expect: undefined });
  const details = [
    ...(scenario.name ? [scenario.name] : []),
    ...(error?.message.split("\n") ?? []),
    ...differences.flatMap(({ what, expected, found }) => [
      `${what}:`,
      `  expected  ${JSON.stringify(expected)}`,
      `  found     ${found === undefined ? "nothing: it is not set" : JSON.stringify(found)}`,
    ]),
    ...(explanation?.split("\n") ?? []),
  ];
  return [
    ...diagnostic(place, "error", `step ${step + 1}, ${action}, failed`),
    ...details.map((line) => `    ${line}`),
  ];
}

/** Where a step begins in the text of a scenario, which is known to be JSON. */
function placeOfStep(file: string, text: string, step: number): Place {
  let [depth, key, seen] = [0, "", 0];
  for (const { 0: token, index } of text.matchAll(/"(?:[^"\\]|\\.)*"|[{}[\],]|[^\s"{}[\],]+/g)) {
    if (depth === 1 && token.startsWith('"')) key = token;
    if (depth === 2 && key === '"steps"') {
      if (token === ",") seen++;
      else if (seen === step) return placeOf(file, text, index);
    }
    if (token === "{" || token === "[") depth++;
    if (token === "}" || token === "]") depth--;
  }
  return { file };
}
