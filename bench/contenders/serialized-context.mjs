// The form in which bpmn-elements, and bpmn-engine on top of it, keep a model between instances.

import * as elements from "bpmn-elements";
import { BpmnModdle } from "bpmn-moddle";
import { Serializer, TypeResolver } from "moddle-context-serializer";

/** Its expressions have no operators, so a comparison is a call of one of these. */
export const services = { isBelow: (value, limit) => value < Number(limit) };

/** `handle(variables, finish)` does every service task. */
export async function serializedContextOf(model, handle) {
  const context = Serializer(await new BpmnModdle().fromXML(model.xml(inDialect)), TypeResolver(elements));
  class Service {
    constructor({ environment }) {
      this.environment = environment;
    }

    execute(_message, finish) {
      handle(this.environment.variables, finish);
    }
  }
  for (const activity of context.getActivities()) {
    if (activity.type === "bpmn:ServiceTask") activity.behaviour.Service = Service;
  }
  return context;
}

function inDialect(condition) {
  const [name, limit] = condition.split(" < ");
  const variable = `environment.variables.${name}`;
  return `\${${limit ? `environment.services.isBelow(${variable},${limit})` : variable}}`;
}
