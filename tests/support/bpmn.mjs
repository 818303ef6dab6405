// Writes BPMN XML in a few lines. Each element gets a line of its own, and each flow the id `source_target`.
//
//   bpmn(
//     path(start(), task("check"), xor("size"), when("= amount > 100"), task("approve"), end()),
//     path("size", otherwise, "end"),
//     path(boundary("late", "approve", timer("PT1H"), nonInterrupting), task("remind")),
//   );
//
// The parts of an element come in any order: objects of attributes, events, loops, and for a subprocess its content.

const NAMESPACES = {
  xmlns: "http://www.omg.org/spec/BPMN/20100524/MODEL",
  "xmlns:zeebe": "http://camunda.org/schema/zeebe/1.0",
  "xmlns:tokenway": "urn:tokenway:bpmn",
};

/** A file whose one process has the id "main". */
export const bpmn = (...parts) => definitions(process("main", ...parts));

/** A file of several processes. */
export function definitions(...processes) {
  const roots = new Set();
  const written = processes.map((it) => write(it, roots));
  return tag("definitions", NAMESPACES, ["", ...roots, ...written, ""].join("\n"));
}

/** The line of `xml` on which the element `id` opens. */
export const lineOf = (xml, id) => xml.split("\n").findIndex((line) => line.includes(` id="${id}"`)) + 1;

// Elements

class Element {
  constructor(type, id, parts) {
    Object.assign(this, { type, id, parts: parts.flat(Number.POSITIVE_INFINITY).filter(Boolean) });
  }
}

export const element = (type, id, ...parts) => new Element(type, id, parts);

function kind(type, defaultId, ...fixed) {
  return (id = defaultId, ...parts) => element(type, id, ...fixed, ...parts);
}

export const process = kind("process", "main", { isExecutable: true });
export const start = kind("startEvent", "start");
export const end = kind("endEvent", "end");
export const catchEvent = kind("intermediateCatchEvent");
export const throwEvent = kind("intermediateThrowEvent");
export const task = kind("task");
export const subProcess = kind("subProcess");
export const eventSubProcess = kind("subProcess", undefined, { triggeredByEvent: true });
export const transaction = kind("transaction");
export const xor = kind("exclusiveGateway");
export const and = kind("parallelGateway");
export const or = kind("inclusiveGateway");
export const race = kind("eventBasedGateway");

export const call = (id, calledElement, ...parts) => element("callActivity", id, { calledElement }, ...parts);
export const boundary = (id, attachedToRef, ...parts) => element("boundaryEvent", id, { attachedToRef }, ...parts);

/** For a boundary event, or the start event of an event subprocess. */
export const nonInterrupting = Symbol("nonInterrupting");

/** Makes the activity `handler` the compensation of the activity with the id `activity`. */
export function undoneBy(activity, handler) {
  const id = `${activity}Compensated`;
  return [
    boundary(id, activity, compensation()),
    element(handler.type, handler.id, { isForCompensation: true }, handler.parts),
    element("association", `${id}_${handler.id}`, { sourceRef: id, targetRef: handler.id }),
  ];
}

// Flows

class Label {
  constructor(...parts) {
    this.parts = parts;
  }
}

const DEFAULT_FLOW = Symbol("default");

export const when = (condition, language) => new Label(child("conditionExpression", { language }, text(condition)));
export const onOutcome = (outcome) => new Label({ "tokenway:outcome": outcome });
export const named = (name) => new Label({ name });
export const otherwise = new Label(DEFAULT_FLOW);

/** Elements, or the ids of elements declared elsewhere, with a flow from each to the next. Labels stand between them. */
export function path(...steps) {
  const parts = [];
  let source;
  let labels = [];
  for (const step of steps) {
    if (step instanceof Label) {
      labels.push(step.parts);
      continue;
    }
    const target = step.id ?? step;
    if (step instanceof Element) parts.push(step);
    if (source)
      parts.push(element("sequenceFlow", `${source}_${target}`, { sourceRef: source, targetRef: target }, labels));
    [source, labels] = [target, []];
  }
  return parts;
}

// Events

export const timer = (value, type = "timeDuration") => child("timerEventDefinition", {}, tag(type, {}, text(value)));
export const cycle = (value) => timer(value, "timeCycle");
export const conditional = (condition) =>
  child("conditionalEventDefinition", {}, tag("condition", {}, text(condition)));
export const signal = (name) => referring("signal", name, { name });
export const error = (errorCode) => referring("error", errorCode, { errorCode });
export const escalation = (escalationCode) => referring("escalation", escalationCode, { escalationCode });
export const compensation = (activityRef, rest) => child("compensateEventDefinition", { activityRef, ...rest });
export const link = (name) => child("linkEventDefinition", { name });
export const cancel = () => child("cancelEventDefinition");
export const terminate = () => child("terminateEventDefinition");

export function message(name, correlationKey) {
  const subscription = correlationKey && tag("extensionElements", {}, tag("zeebe:subscription", { correlationKey }));
  return referring("message", name, { name }, subscription);
}

function referring(type, key, attributes, content) {
  if (key === undefined) return child(`${type}EventDefinition`);
  const id = `${type}-${key.replace(/\W/g, "_")}`;
  const root = tag(type, { id, ...attributes }, content);
  return Object.assign(child(`${type}EventDefinition`, { [`${type}Ref`]: id }), { root });
}

// Loops and mappings

/** `collection`, `item`, `output` (a variable's name) and `element` are written as Zeebe writes them. */
export function multiInstance({ sequential, cardinality, collection, item, until, output, element: outputElement }) {
  const zeebe = { inputCollection: collection, inputElement: item, outputCollection: output, outputElement };
  const content = [
    (collection ?? output) && tag("extensionElements", {}, tag("zeebe:loopCharacteristics", zeebe)),
    cardinality !== undefined && tag("loopCardinality", {}, text(cardinality)),
    until && tag("completionCondition", {}, text(until)),
  ];
  return child("multiInstanceLoopCharacteristics", { isSequential: sequential }, content.filter(Boolean).join(""));
}

export function loop({ condition, testBefore, maximum }) {
  const content = condition && tag("loopCondition", {}, text(condition));
  return child("standardLoopCharacteristics", { testBefore, loopMaximum: maximum }, content);
}

/** Each of `inputs` and `outputs` is `{ target: source }`. */
export function mappings({ inputs = {}, outputs = {} }) {
  const list = (name, all) => Object.entries(all).map(([target, source]) => tag(name, { source, target }));
  const content = [...list("zeebe:input", inputs), ...list("zeebe:output", outputs)].join("");
  return child("extensionElements", {}, tag("zeebe:ioMapping", {}, content));
}

// XML

class Child {
  constructor(xml) {
    this.xml = xml;
  }
}

/** Any other child of an element. `content` is XML. */
export function child(name, attributes = {}, content = "") {
  return new Child(tag(name, attributes, content));
}

function write({ type, id, parts }, roots, defaultFlow) {
  const attributes = { id, default: defaultFlow };
  const inner = parts.filter((part) => part instanceof Element);
  const defaults = new Map(
    inner.filter((it) => it.parts.includes(DEFAULT_FLOW)).map((it) => [it.parts[0].sourceRef, it.id]),
  );
  let content = "";
  for (const part of parts) {
    if (part instanceof Child) content += part.xml;
    else if (part === nonInterrupting) attributes[type === "startEvent" ? "isInterrupting" : "cancelActivity"] = false;
    else if (!(part instanceof Element)) Object.assign(attributes, part);
    if (part.root) roots.add(part.root);
  }
  for (const it of inner) content += `\n${write(it, roots, defaults.get(it.id))}`;
  return tag(type, attributes, content);
}

function tag(name, attributes, content = "") {
  const given = Object.entries(attributes).filter(([, value]) => value !== undefined);
  const opening = [name, ...given.map(([key, value]) => `${key}="${text(value)}"`)].join(" ");
  return content ? `<${opening}>${content}</${name}>` : `<${opening}/>`;
}

function text(value) {
  return String(value).replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&quot;");
}
