// The models of the OMG BPMN Model Interchange Working Group. They come with no expected traces: every well-formed
// file must load, and every process of a reference model must play as a sketch.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { load, Simulation, TokenwayError } from "tokenway";

const MOST_STEPS = 2000;

export function miwg(folder) {
  const results = JSON.parse(readFileSync(join(folder, "manifest.json"), "utf8")).flatMap(({ file, wellFormed }) => {
    const model = attempt(() => load(readFileSync(join(folder, file))));
    if (!wellFormed) {
      const isExplained = model instanceof TokenwayError && model.code === "invalid-xml" && model.line > 0;
      return [
        { id: file, group: "broken files refused", miss: isExplained ? undefined : "It was not refused by line." },
      ];
    }
    if (model instanceof TokenwayError) return [{ id: file, group: "files load", miss: model.message }];
    const processes = file.startsWith("reference/") ? model.processes : [];
    return [
      { id: file, group: "files load", miss: checkFindings(model) },
      ...processes.flatMap(({ id }) =>
        judge(
          `${file} ${id}`,
          attempt(() => play(model, id)),
        ),
      ),
    ];
  });
  return { name: "MIWG", required: ["files load", "broken files refused", "reference processes play"], results };
}

function attempt(action) {
  try {
    return action();
  } catch (error) {
    if (error instanceof TokenwayError) return error;
    throw error;
  }
}

function checkFindings({ findings }) {
  const placeless = findings.find(({ line }) => !(line > 0));
  return placeless && `A finding has no line: ${placeless.message}`;
}

/** A process plays if it comes to an end, or to a deadlock that is in the drawing. */
function judge(id, outcome) {
  const reason =
    outcome.status === "completed" || outcome.status === "failed" ? undefined : (outcome.text ?? outcome.message);
  const miss = reason?.replace(/\s+/g, " ");
  return [
    { id, group: "reference processes play", miss: outcome.stuck ? undefined : miss },
    { id, group: "reference processes reach an end", miss },
  ];
}

function play(model, processId) {
  const simulation = new Simulation(model, { sketch: true });
  const run = simulation.start(processId);
  const turns = new Map();
  for (let steps = 0; steps < MOST_STEPS && run.status === "running"; steps++) {
    if (!simulation.runs.some((other) => doTask(other, turns)) && !endWait(simulation, run, turns)) break;
  }
  return run.explain();
}

/** Takes each option in turn, so that every loop is left in the end. */
function inTurn(turns, key, options) {
  turns.set(key, (turns.get(key) ?? -1) + 1);
  return options[turns.get(key) % options.length];
}

function doTask(run, turns) {
  const task = run.tasks.find(({ kind }) => kind !== "event");
  if (task?.options) run.choose(task, inTurn(turns, task.elementId, task.options).id);
  else if (task) run.complete(task);
  return task !== undefined;
}

function endWait(simulation, run, turns) {
  const waits = run.explain().waits.filter(({ kind, optional }) => !optional && kind !== "join" && kind !== "incident");
  const wait = inTurn(turns, "", waits);
  if (wait?.dueAt) simulation.advanceTo(wait.dueAt);
  else if (wait) run.trigger(wait.elementId);
  return wait !== undefined;
}
