// Starting a simulation from a written model, and reading it in a form that fits one assertion.

import { load, Simulation } from "tokenway";
import * as b from "../support/bpmn.mjs";

export const simulate = (xml, options) => new Simulation(load(xml), options);

/** Starts the process "main". */
export function begin(xml, variables, options) {
  const sim = simulate(xml, options);
  return { sim, run: sim.start("main", variables) };
}

/** The elements of the open tasks, oldest first. */
export const open = (run) => run.tasks.map(({ elementId }) => elementId);

/** Each incident's element and code. */
export const held = (run) => run.incidents.map(({ elementId, code }) => `${elementId} ${code}`);

/** The elements of the trace events of one type. */
export const traced = (run, type) => run.trace.filter((it) => it.type === type).map(({ elementId }) => elementId);

export function completeAll(run, ...elementIds) {
  for (const id of elementIds) run.complete(id);
}

/** What `assert.throws` should find. */
export const refusal = (code, message = /./) => ({ code, message });

// What the shared writer has no word for.

export const extensions = (...children) => b.child("extensionElements", {}, children.map(({ xml }) => xml).join(""));
export const user = (id, ...parts) => b.element("userTask", id, ...parts);
export const pools = (...flows) => b.element("collaboration", "pools", flows.map(messageFlow));

export function script(id, resultVariable, expression, ...parts) {
  return b.element("scriptTask", id, extensions(b.child("zeebe:script", { expression, resultVariable })), ...parts);
}

function messageFlow([sourceRef, targetRef]) {
  return b.element("messageFlow", `${sourceRef}_${targetRef}`, { sourceRef, targetRef });
}
