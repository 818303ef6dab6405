// Gives a picture to whatever in a file has none. The pictures are added to the text, and the rest stays as it was written.

import type { LayoutAnswer } from "./layout.worker.js";
import { allOf, BPMNDI, isFlowNode, isSubProcess, MODEL, parse, referenceOf } from "./xml.js";

/** A file with more undrawable elements than this is refused, for each costs another attempt. */
const MOST_LEFT_OUT = 50;

export async function withLayout(xml: string): Promise<{ xml: string; leftOut: string[] }> {
  const source = parse(xml);
  const shapes = allOf(source, BPMNDI, "BPMNShape");
  const drawn = new Set(shapes.map((shape) => referenceOf(shape, "bpmnElement")));
  const [added, leftOut]: [Element[], string[]] = [[], []];
  let worker: Worker | undefined;
  try {
    for (const container of containersOf(source)) {
      if (!isUndrawn(container, source, drawn)) continue;
      worker ??= new Worker(new URL("./layout.worker.ts", import.meta.url), { type: "module" });
      for (const diagram of await layOut(worker, excerptOf(source, container), leftOut)) {
        for (const shape of allOf(diagram, BPMNDI, "BPMNShape")) drawn.add(referenceOf(shape, "bpmnElement"));
        added.push(diagram);
      }
    }
  } finally {
    worker?.terminate();
  }
  return { xml: added.length > 0 ? withDiagrams(xml, source, added) : xml, leftOut };
}

/** Outermost first, since a container's picture takes in those inside it. */
function containersOf(source: Document): Element[] {
  const all = allOf(source, MODEL);
  const named = (name: string) => all.filter(({ localName }) => localName === name);
  return [...named("collaboration"), ...named("process"), ...all.filter(isSubProcess)];
}

function isUndrawn(container: Element, source: Document, drawn: Set<string>): boolean {
  const pooled = allOf(container, MODEL, "participant").map((pool) => referenceOf(pool, "processRef"));
  const scopes = [container, ...allOf(source, MODEL, "process").filter(({ id }) => pooled.includes(id))];
  const nodes = scopes.flatMap((scope) => [...scope.children]).filter(isFlowNode);
  return nodes.length > 0 && !nodes.some(({ id }) => drawn.has(id));
}

/** bpmn-auto-layout draws a file's collaboration or first process, and expands the subprocesses that were expanded. */
function excerptOf(source: Document, container: Element): Document {
  const excerpt = source.cloneNode(true) as Document;
  const root = excerpt.documentElement;
  const copy = allOf(excerpt, MODEL)[allOf(source, MODEL).indexOf(container)] as Element;
  const make = (namespace: string, name: string, attributes: Record<string, string>, ...children: Element[]) => {
    const element = excerpt.createElementNS(namespace, name);
    for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
    element.append(...children);
    return element;
  };
  const content = [...copy.children].filter((it) => it.id && !/LoopCharacteristics$|.Association$/.test(it.localName));
  const subject = isSubProcess(copy) ? make(MODEL, "process", { id: copy.id }, ...content) : copy;
  const rivals = subject.localName === "process" ? ["collaboration", "process"] : ["collaboration"];
  for (const child of [...root.children]) {
    if (child.namespaceURI === BPMNDI || rivals.includes(child.localName)) child.remove();
  }
  for (const extension of allOf(subject, MODEL, "extensionElements")) extension.remove();
  root.prepend(subject);
  const expanded = allOf(root, MODEL)
    .filter((it) => isSubProcess(it) && [...it.children].some(isFlowNode))
    .map(({ id }) => make(BPMNDI, "bpmndi:BPMNShape", { bpmnElement: id, isExpanded: "true" }));
  const plane = make(BPMNDI, "bpmndi:BPMNPlane", { bpmnElement: subject.id }, ...expanded);
  root.append(make(BPMNDI, "bpmndi:BPMNDiagram", {}, plane));
  return excerpt;
}

/** An element that cannot be drawn, such as a flow to nowhere, is left out of the picture and stays in the model. */
async function layOut(worker: Worker, excerpt: Document, leftOut: string[]): Promise<Element[]> {
  for (;;) {
    const answer = await new Promise<LayoutAnswer>((resolve, reject) => {
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = () => reject(new Error("The page could not load its layout code."));
      worker.postMessage(new XMLSerializer().serializeToString(excerpt));
    });
    if ("xml" in answer) return allOf(parse(answer.xml), BPMNDI, "BPMNDiagram");
    const culprit = allOf(excerpt, MODEL).find(({ id }) => id === answer.elementId);
    const isEssential =
      !culprit || culprit.parentElement === excerpt.documentElement || culprit === excerpt.documentElement;
    if (isEssential || leftOut.length >= MOST_LEFT_OUT) throw new Error(`It cannot be laid out. ${answer.message}`);
    leftOut.push(culprit.id);
    culprit.remove();
  }
}

/** A diagram with nothing on it gives way, since bpmn-js would show it in place of the new one. */
function withDiagrams(xml: string, source: Document, diagrams: Element[]): string {
  const taken = new Set(allOf(source, "*").map(({ id }) => id));
  for (const element of diagrams.flatMap((diagram) => [diagram, ...allOf(diagram, "*")]).filter(({ id }) => id)) {
    while (taken.has(element.id)) element.id += "_";
    taken.add(element.id);
  }
  const text = xml.replace(/<([\w.-]+:|)BPMNDiagram\b(?:[^>]*\/>|[\s\S]*?<\/\1BPMNDiagram\s*>)/g, (diagram) =>
    diagram.includes("BPMNShape") ? diagram : "",
  );
  const end = text.lastIndexOf(`</${source.documentElement.tagName}`);
  const added = diagrams.map((diagram) => `  ${new XMLSerializer().serializeToString(diagram)}\n`);
  return text.slice(0, end) + added.join("") + text.slice(end);
}
