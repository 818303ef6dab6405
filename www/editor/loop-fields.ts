// The settings of an activity that repeats.

import type { Field, Node, Subject } from "./moddle.js";

const KINDS = {
  once: "Once",
  parallel: "For each item, in parallel",
  sequential: "For each item, in turn",
  loop: "While a condition holds",
};

export function loopFields(subject: Subject): Field[] {
  const { node } = subject;
  const loop = node.get<Node>("loopCharacteristics");
  const isMultiInstance = loop?.$type === "bpmn:MultiInstanceLoopCharacteristics";
  const order = loop?.get("isSequential") ? "sequential" : "parallel";
  const set = (kind: string) => {
    const isSequential = kind === "sequential";
    if (kind === "once") return subject.update(node, { loopCharacteristics: undefined });
    if (kind === "loop")
      return subject.update(node, { loopCharacteristics: subject.create("bpmn:StandardLoopCharacteristics", node) });
    if (loop && isMultiInstance) return subject.update(loop, { isSequential });
    subject.update(node, {
      loopCharacteristics: subject.create("bpmn:MultiInstanceLoopCharacteristics", node, { isSequential }),
    });
  };
  const runs = (value: string) => ({ label: "Runs", value, choices: KINDS, set });
  if (!loop) return [runs("once")];
  return isMultiInstance
    ? [runs(order), ...multiInstanceFields(subject, loop)]
    : [runs("loop"), ...whileFields(subject, loop)];
}

function multiInstanceFields(subject: Subject, loop: Node): Field[] {
  const zeebe = (label: string, name: string, example: string) =>
    subject.extensionField(label, loop, "zeebe:LoopCharacteristics", name, example);
  // A file of Camunda 7 or Flowable keeps its own attributes, since one of Zeebe's would change how all of it is read.
  const vendor = Object.keys(loop.$attrs)
    .find((name) => name.endsWith(":collection"))
    ?.split(":")[0];
  const items = vendor
    ? [
        subject.attributeField("Collection", loop, `${vendor}:collection`, "items"),
        subject.attributeField("Item variable", loop, `${vendor}:elementVariable`, "item"),
      ]
    : [
        zeebe("Collection", "inputCollection", "= items"),
        zeebe("Item variable", "inputElement", "item"),
        zeebe("Output of each", "outputElement", "= result"),
        zeebe("Output collection", "outputCollection", "results"),
      ];
  return [
    ...items,
    subject.expressionField("Count, in place of a collection", loop, "loopCardinality", "3"),
    subject.expressionField("Stop early when", loop, "completionCondition", "= numberOfCompletedInstances >= 2"),
  ];
}

function whileFields(subject: Subject, loop: Node): Field[] {
  return [
    subject.expressionField("Repeat while", loop, "loopCondition", "= not(done)"),
    subject.attributeField("Most passes", loop, "loopMaximum", "10"),
    {
      label: "Test the condition",
      value: loop.get("testBefore") ? "before" : "after",
      choices: { after: "After each pass", before: "Before each pass" },
      set: (value) => subject.update(loop, { testBefore: value === "before" }),
    },
  ];
}
