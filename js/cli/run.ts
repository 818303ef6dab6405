// tokenway run

import { TokenwayError } from "../errors.js";
import type { Model } from "../model.js";
import type { Run } from "../simulation/run.js";
import { Simulation } from "../simulation/simulation.js";
import { type Assumption, autoplay, MOST_ROUNDS } from "./autoplay.js";
import { type Command, diagnostic, Failure, type Flags, UsageError } from "./command.js";
import { ModelFiles, parseJson, readText } from "./files.js";
import { describePath } from "./path.js";
import { printError, printJson, printLines } from "./terminal.js";

export const runCommand: Command = {
  summary: "Simulate a BPMN file and print the path taken",
  help: [
    "Usage: tokenway run FILE [CALLED-FILES…] [OPTIONS]",
    "",
    "Runs a process on a virtual clock. Tasks complete at once and set nothing, a choice takes the option that it has",
    "taken least, and an event that the process needs is assumed to occur. It fails unless every instance completes.",
    "",
    "  --variables JSON    Start with these variables; @FILE reads them from a file",
    "  --process ID        The process to start, by default the first that is executable",
    "  --start ID          The element to start at",
    "  --now TIME          The time on the clock, by default 2030-01-01T00:00:00Z",
    "  --sketch            Play a drawing: choose wherever a condition, a count or a time is missing",
  ],
  options: {
    variables: { type: "string" },
    process: { type: "string" },
    start: { type: "string" },
    now: { type: "string" },
    sketch: { type: "boolean" },
  },
  run(paths, flags) {
    const files = new ModelFiles(paths);
    const simulation = start(files, flags);
    const assumptions: Assumption[] = [];
    const hasSettled = autoplay(simulation, (assumption) => assumptions.push(assumption));
    const { runs } = simulation;
    const completed = hasSettled && runs.every(({ status }) => status === "completed");
    printError(files.model.findings.filter(({ severity }) => severity === "warning").map((it) => files.describe(it)));
    if (flags.json) printJson({ completed, runs: runs.map(toData), assumptions, findings: files.model.findings });
    else printLines(runs.flatMap((run) => [...describePath(run, assumptions), ...describeEnd(run)]));
    printError(runs.flatMap((run) => describeIncidents(files, run)));
    if (!hasSettled) printError([`Stopped after ${MOST_ROUNDS} rounds. ${LOOP_HINT}`]);
    else if (runs.some(({ incidents }) => incidents.length > 0)) printError([INCIDENT_HINT]);
    return completed;
  },
};

const LOOP_HINT = "The process may loop until a task sets a variable: give that variable with --variables.";
const INCIDENT_HINT = "Give the variables that the process reads with --variables, or let --sketch choose for it.";

function start(files: ModelFiles, flags: Flags): Simulation {
  const { process: named, start: at, now, variables } = flags as Record<string, string | undefined>;
  const attempt = (sketch: boolean) => {
    const simulation = new Simulation(files.model, { sketch, now });
    simulation.start(named ?? defaultProcess(files.model), readVariables(variables), { at });
    return simulation;
  };
  try {
    return attempt(flags.sketch === true);
  } catch (error) {
    if (!(error instanceof TokenwayError)) throw error;
    if (error.code === "invalid-start") throw files.failure(error, ["Say where to start with --start."]);
    throw files.failure(error, succeeds(() => attempt(true)) ? ["To play it as a drawing, add --sketch."] : []);
  }
}

function succeeds(attempt: () => unknown): boolean {
  try {
    attempt();
    return true;
  } catch {
    return false;
  }
}

/** A pool that a message flow starts is a poor place to begin, and so is an empty one. */
function defaultProcess(model: Model): string {
  const rank = ({ id, executable }: Model["processes"][number]) => {
    const elements = model.definition(id).scopes[0]?.elements ?? [];
    const hasPlainStart = elements.some(({ type, events }) => type === "startEvent" && events === undefined);
    return elements.length === 0 ? 0 : 1 + Number(hasPlainStart) + 2 * Number(executable);
  };
  return model.processes.length > 1
    ? ([...model.processes].sort((a, b) => rank(b) - rank(a))[0]?.id ?? "")
    : model.definition().id;
}

function readVariables(option = "{}"): object {
  const file = option.startsWith("@") ? option.slice(1) : undefined;
  try {
    const variables = parseJson(file ?? "--variables", file ? readText(file) : option);
    if (typeof variables === "object" && variables !== null && !Array.isArray(variables)) return variables;
  } catch (error) {
    throw file || !(error instanceof Failure) ? error : new UsageError(`--variables: ${error.message}`);
  }
  throw new UsageError("--variables must be a JSON object.");
}

function toData(run: Run) {
  const { trace } = run;
  const path = trace.filter(({ type }) => type === "completed").map(({ elementId }) => elementId);
  return { ...run.toJSON(), path, explanation: run.explain(), trace };
}

function describeEnd(run: Run): string[] {
  const variables = JSON.stringify(run.variables);
  return [...run.explain().text.split("\n"), ...(variables === "{}" ? [] : [`Variables: ${variables}`])];
}

function describeIncidents(files: ModelFiles, run: Run): string[] {
  const describe = (it: Run["incidents"][number]) =>
    diagnostic({ file: files.fileOf(it.processId), line: it.line }, "incident", it.message);
  return [...new Set(run.incidents.map(describe))];
}
