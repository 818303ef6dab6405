// The settings of what an event catches or throws.

import type { Field, Node, Subject } from "./moddle.js";

const TIMERS = { timeDuration: "After a duration", timeDate: "At a date", timeCycle: "Repeatedly" };
const TIMER_EXAMPLES = { timeDuration: "PT2H", timeDate: "2030-01-31T09:00:00Z", timeCycle: "R3/P1D" };

export function eventFields(subject: Subject): Field[] {
  const { node } = subject;
  if (node.$instanceOf("bpmn:ReceiveTask") || node.$instanceOf("bpmn:SendTask")) return messageFields(subject, node);
  return (node.get<Node[]>("eventDefinitions") ?? []).flatMap((event) => {
    switch (event.$type) {
      case "bpmn:TimerEventDefinition":
        return timerFields(subject, event);
      case "bpmn:MessageEventDefinition":
        return messageFields(subject, event);
      case "bpmn:SignalEventDefinition":
        return declarationField(subject, "Signal", event, "Signal", "name");
      case "bpmn:ErrorEventDefinition":
        return declarationField(subject, "Error code", event, "Error", "errorCode");
      case "bpmn:EscalationEventDefinition":
        return declarationField(subject, "Escalation code", event, "Escalation", "escalationCode");
      case "bpmn:ConditionalEventDefinition":
        return subject.expressionField("Condition", event, "condition", "= stock < 10");
      case "bpmn:LinkEventDefinition":
        return subject.attributeField("Link", event, "name", "A");
      default:
        return [];
    }
  });
}

function timerFields(subject: Subject, timer: Node): Field[] {
  const kinds = Object.keys(TIMERS) as (keyof typeof TIMERS)[];
  const kind = kinds.find((it) => timer.get(it)) ?? "timeDuration";
  const setKind = (next: string) =>
    subject.update(timer, {
      [kind]: undefined,
      [next]: subject.expression(timer, TIMER_EXAMPLES[next as typeof kind]),
    });
  return [
    { label: "Fires", value: kind, choices: TIMERS, set: setKind },
    subject.expressionField("Timer", timer, kind, TIMER_EXAMPLES[kind]),
  ];
}

function messageFields(subject: Subject, holder: Node): Field[] {
  const message = holder.get<Node>("messageRef");
  const key =
    message && subject.extensionField("Correlation key", message, "zeebe:Subscription", "correlationKey", "= orderId");
  return [declarationField(subject, "Message", holder, "Message", "name"), ...(key ? [key] : [])];
}

/** Points at the declaration that has this name or code, and makes one if there is none. */
function declarationField(subject: Subject, label: string, holder: Node, type: string, key: string): Field {
  const reference = `${type.toLowerCase()}Ref`;
  const set = (value: string) => {
    const definitions: Node = subject.modeler.getDefinitions();
    const roots = definitions.get<Node[]>("rootElements") ?? [];
    let declaration = roots.find((it) => it.$type === `bpmn:${type}` && it.get(key) === value);
    if (value && !declaration) {
      declaration = subject.create(`bpmn:${type}`, definitions, { [key]: value });
      subject.update(definitions, { rootElements: [...roots, declaration] });
    }
    subject.update(holder, { [reference]: declaration });
  };
  return { label, value: holder.get<Node>(reference)?.get(key) ?? "", set };
}
