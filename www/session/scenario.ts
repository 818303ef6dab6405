// A run as a scenario file for `tokenway test`.

import type { Expectation, Model, Run, Scenario, Step } from "tokenway";
import { type Project, settingsOfRun, stemOf } from "../project/project.js";
import { Replay } from "./replay.js";

/** A longer list, after each of as many steps, would make the file grow with the square of the run. */
const MOST_TASKS_LISTED = 50;

export const scenarioNameOf = (project: Project) => `${stemOf(project)}.scenario.json`;

/** Each step expects what it led to here. Variables are expected where they changed. */
export function scenarioOf(project: Project, model: Model): Scenario {
  const [{ title, files, steps }, settings] = [project, settingsOfRun(project)];
  const replay = new Replay(model, settings);
  const simulation = replay.after([]);
  const known = new Map<string, string>();

  function expectationOf({ id, status, tasks, incidents, result, variables }: Run): Expectation {
    const changed = Object.entries(variables).filter(([name, value]) => {
      const [key, json] = [`${id}\n${name}`, JSON.stringify(value)];
      return known.get(key) !== json && known.set(key, json);
    });
    return {
      status,
      ...(tasks.length <= MOST_TASKS_LISTED && { tasks: tasks.map(({ elementId }) => elementId).sort() }),
      incidents: incidents.length,
      ...(result !== undefined && { result }),
      ...(changed.length > 0 && { variables: Object.fromEntries(changed) }),
    };
  }

  const checked = steps.map(({ expect: _, ...step }): Step => {
    const { lastStarted } = replay.take(step);
    const id = step.run ?? lastStarted;
    const run = id === undefined ? simulation.runs.at(-1) : simulation.findRun(id);
    return run ? { ...step, expect: expectationOf(run) } : step;
  });
  const names = files.map(({ name }) => name);
  const { sketch, ...rest } = settings;
  return {
    name: title,
    model: names.length === 1 ? (names[0] as string) : names,
    ...(sketch && { sketch }),
    ...rest,
    steps: checked,
  };
}

/** One step to a line, as people write them. */
export function textOf({ steps, ...head }: Scenario): string {
  const fields = Object.entries(head).filter(([, value]) => value !== undefined);
  const lines = fields.map(([key, value]) => `  ${JSON.stringify(key)}: ${JSON.stringify(value)},`);
  const stepLines = steps.map((step) => `    ${JSON.stringify(step, undefined, 1).replace(/\n\s*/g, " ")}`);
  return ["{", ...lines, '  "steps": [', stepLines.join(",\n"), "  ]", "}", ""].join("\n");
}
