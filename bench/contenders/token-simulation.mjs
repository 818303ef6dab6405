// The simulator of bpmn-js-token-simulation, without a canvas. It has no data: a task passes by itself, a listener
// stands for its handler, and the caller sets each gateway.

import { fileURLToPath } from "node:url";
import { BpmnModdle } from "bpmn-moddle";
import { Injector } from "didi";
import { build } from "rolldown";

const { simulatorModule, EventBus } = await importSimulator();

export async function runner(model) {
  const { simulator, elements, start } = await simulatorOf(model);
  const choose = (gateway, target) =>
    simulator.setConfig(elements.get(gateway), { activeOutgoing: elements.get(`${gateway}_${target}`) });
  if (model.shape === "order") choose("isValid", "charge");

  let tasks;
  simulator.on("trace", ({ action, element }) => {
    if (action !== "exit" || element.type !== "bpmn:ServiceTask") return;
    tasks++;
    if (model.shape === "loop" && tasks === model.size) choose("more", "end");
  });

  return () => {
    tasks = 0;
    if (model.shape === "loop") choose("more", "merge");
    const scope = start();
    if (model.message) simulator.trigger({ scope, event: elements.get("delivered") });
    if (!scope.destroyed) throw new Error("The process did not end");
    return tasks;
  };
}

export async function waiter(model) {
  const { simulator, elements, start } = await simulatorOf(model);
  const task = elements.get("task0");
  simulator.waitAtElement(task);
  return { start, isWaiting: (scope) => scope.getTokensByElement(task) === 1 };
}

async function simulatorOf(model) {
  const { rootElement } = await new BpmnModdle().fromXML(model.xml());
  const elements = diagramElementsOf(rootElement.rootElements.find(({ id }) => id === "process"));
  let lastId = 0;
  const surroundings = {
    eventBus: ["type", EventBus],
    elementRegistry: ["value", elements],
    // Its own ids are random, and all kept for ever.
    scopeIds: ["value", { next: () => ++lastId }],
  };
  const injector = new Injector([surroundings, simulatorModule]);
  injector.init();
  const simulator = injector.get("simulator");
  return { simulator, elements, start: () => simulator.signal({ element: elements.get("process") }) };
}

/** What bpmn-js makes of a process when it draws it, by id, less the geometry. */
function diagramElementsOf(process) {
  const elements = new Map();
  const add = (businessObject, parent) => {
    const { id, $type: type, flowElements = [] } = businessObject;
    const element = { id, type, businessObject, parent, incoming: [], outgoing: [], attachers: [] };
    elements.set(id, element);
    element.children = flowElements.map((child) => add(child, element));
    return element;
  };
  add(process);

  for (const element of elements.values()) {
    const { sourceRef, targetRef, attachedToRef } = element.businessObject;
    if (sourceRef) {
      element.source = elements.get(sourceRef.id);
      element.target = elements.get(targetRef.id);
      element.source.outgoing.push(element);
      element.target.incoming.push(element);
    }
    if (attachedToRef) {
      element.host = elements.get(attachedToRef.id);
      element.host.attachers.push(element);
    }
  }
  return elements;
}

/** Its imports have no file extensions, so Node can load it only from a bundle. */
async function importSimulator() {
  const input = fileURLToPath(new URL("token-simulation-modules.js", import.meta.url));
  const bundle = new URL("../node_modules/.cache/token-simulation.mjs", import.meta.url);
  await build({ input, output: { file: fileURLToPath(bundle) } });
  return import(bundle);
}
