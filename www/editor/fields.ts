// The settings that an element offers.

import { eventFields } from "./event-fields.js";
import { loopFields } from "./loop-fields.js";
import { extensionOf, type Field, type Node, type Subject } from "./moddle.js";

export function fieldsOf(subject: Subject): Field[] {
  const { node, element } = subject;
  const is = (type: string) => node.$instanceOf(`bpmn:${type}`);
  const set = (name: string) => subject.modeling.updateLabel(element, name);
  return [
    { label: "Name", value: node.get(is("TextAnnotation") ? "text" : "name") ?? "", set },
    ...(is("SequenceFlow") ? flowFields(subject) : []),
    ...(is("ScriptTask") ? scriptFields(subject) : []),
    ...(is("CallActivity") ? [callField(subject)] : []),
    ...(is("ComplexGateway")
      ? [subject.expressionField("Fires when", node, "activationCondition", "= activationCount >= 2")]
      : []),
    ...eventFields(subject),
    ...(is("Activity") ? loopFields(subject) : []),
  ];
}

function flowFields(subject: Subject): Field[] {
  const { node, element } = subject;
  const source = node.get<Node>("sourceRef");
  const choosers = ["Activity", "ExclusiveGateway", "InclusiveGateway", "ComplexGateway"];
  if (!source || !choosers.some((type) => source.$instanceOf(`bpmn:${type}`))) return [];
  const isDefault = source.get<Node>("default") === node;
  const taken: Field = {
    label: "Taken",
    value: isDefault ? "default" : "condition",
    choices: { condition: "When its condition holds", default: "When no other flow is" },
    set: (value) =>
      subject.modeling.updateProperties(element.source, { default: value === "default" ? node : undefined }),
  };
  const condition = subject.expressionField("Condition", node, "conditionExpression", "= amount > 100");
  return isDefault && !condition.value ? [taken] : [taken, condition];
}

function scriptFields(subject: Subject): Field[] {
  const { node } = subject;
  if (node.get("script")) return [subject.attributeField("Script", node, "script", "")];
  return [
    subject.extensionField("Expression", node, "zeebe:Script", "expression", "= price * quantity"),
    subject.extensionField("Result variable", node, "zeebe:Script", "resultVariable", "total"),
  ];
}

function callField(subject: Subject): Field {
  const { node } = subject;
  return extensionOf(node, "zeebe:CalledElement")
    ? subject.extensionField("Called process", node, "zeebe:CalledElement", "processId", "billing")
    : subject.attributeField("Called process", node, "calledElement", "billing");
}
