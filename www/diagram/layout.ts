// Gives a picture to whatever in a file has none. The pictures are added to the text, and the rest stays as it was written.

import { excerptOf } from "./excerpt.js";
import { withGapsFilled } from "./gaps.js";
import type { LayoutAnswer } from "./layout.worker.js";
import { Plane, planesOf } from "./plane.js";
import {
  allOf,
  BPMNDI,
  isFlowNode,
  isSubProcess,
  MODEL,
  makeIdsUnique,
  parse,
  referenceOf,
  withPlainReferences,
} from "./xml.js";

/** A file with more undrawable elements than this is refused, for each costs another attempt. */
const MOST_SKIPPED = 50;

/** `leftOut` has the elements that cannot be drawn, such as a flow to nowhere. They stay in the model. */
export async function withLayout(text: string): Promise<{ xml: string; leftOut: string[] }> {
  const laidOut = await withNewPictures(text);
  const { xml, drawn, leftOut } = withGapsFilled(laidOut.xml);
  const names = [...new Set([...laidOut.skipped.filter((id) => !drawn.has(id)), ...leftOut])];
  if (drawn.size > 0 || names.length > 0) return { xml, leftOut: names };
  // A blank canvas needs its reason.
  return { xml, leftOut: allOf(parse(xml), MODEL, "process").map(({ id }) => `${id} (an empty process)`) };
}

async function withNewPictures(xml: string): Promise<{ xml: string; skipped: string[] }> {
  const source = parse(xml);
  const ids = new Set(allOf(source, MODEL).map(({ id }) => id));
  const planes = planesOf(source);
  const drawn = new Set(planes.flatMap(({ boxes }) => [...boxes.keys()]));
  const [added, leftOut]: [Element[], string[]] = [[], []];
  let worker: Worker | undefined;
  try {
    for (const container of containersOf(source)) {
      // A subprocess that is drawn open cannot be entered, so its content is a gap in the picture around it.
      const isOpen = planes.some(({ expanded }) => expanded.has(container.id));
      if (isOpen || !isUndrawn(container, source, drawn)) continue;
      worker ??= new Worker(new URL("./layout.worker.ts", import.meta.url), { type: "module" });
      const { picture, skipped } = await layOut(worker, excerptOf(source, container));
      for (const element of skipped) if (!drawPlainly(element, picture)) leftOut.push(element.id);
      for (const shape of allOf(picture, BPMNDI, "BPMNShape")) {
        const id = referenceOf(shape, "bpmnElement");
        if (ids.has(id)) drawn.add(id);
        else shape.remove();
      }
      added.push(...allOf(picture, BPMNDI, "BPMNDiagram"));
    }
  } finally {
    worker?.terminate();
  }
  return { xml: added.length > 0 ? withDiagrams(xml, source, added) : xml, skipped: leftOut };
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

/** Each element that the layout stumbles on is taken out, and it tries again. */
async function layOut(worker: Worker, excerpt: Document): Promise<{ picture: Document; skipped: Element[] }> {
  const skipped: Element[] = [];
  for (;;) {
    const answer = await new Promise<LayoutAnswer>((resolve, reject) => {
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = () => reject(new Error("The page could not load its layout code."));
      worker.postMessage(withPlainReferences(new XMLSerializer().serializeToString(excerpt)));
    });
    if ("xml" in answer) return { picture: parse(answer.xml), skipped };
    const parts = [...excerpt.documentElement.children].flatMap((root) => allOf(root, MODEL));
    const culprit = parts.find(({ id }) => id === answer.elementId);
    if (!culprit || skipped.length >= MOST_SKIPPED) throw new Error(`It cannot be laid out. ${answer.message}`);
    skipped.push(culprit);
    culprit.remove();
  }
}

/** A flow for which no tidy route was found is better plain than missing. Gives whether both its ends are there. */
function drawPlainly(flow: Element, picture: Document): boolean {
  return allOf(picture, BPMNDI, "BPMNPlane").some((element) => {
    const plane = new Plane(element);
    const isDrawn = plane.addEdge(flow);
    element.append(...plane.added);
    return isDrawn;
  });
}

/** A diagram with nothing on it gives way, since bpmn-js would show it in place of the new one. */
function withDiagrams(xml: string, source: Document, diagrams: Element[]): string {
  const elements = diagrams.flatMap((diagram) => [diagram, ...allOf(diagram, "*")]);
  makeIdsUnique(elements, source);
  const text = xml.replace(/<([\w.-]+:|)BPMNDiagram\b(?:[^>]*\/>|[\s\S]*?<\/\1BPMNDiagram\s*>)/g, (diagram) =>
    diagram.includes("BPMNShape") ? diagram : "",
  );
  const end = text.lastIndexOf(`</${source.documentElement.tagName}`);
  const added = diagrams.map((diagram) => `  ${new XMLSerializer().serializeToString(diagram)}\n`);
  return text.slice(0, end) + added.join("") + text.slice(end);
}
