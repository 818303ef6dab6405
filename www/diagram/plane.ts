// The shapes and edges of one BPMNPlane, and those that are added to it.

import { type Box, type Point, routeBetween } from "./geometry.js";
import { allOf, BPMNDI, DC, DI, make, referenceOf } from "./xml.js";

const numberOf = (element: Element, name: string) => Number(element.getAttribute(name));
const pointOf = (element: Element): Point => ({ x: numberOf(element, "x"), y: numberOf(element, "y") });

export class Plane {
  readonly boxes = new Map<string, Box>();
  readonly routes = new Map<string, Point[]>();
  /** The subprocesses that are drawn open. */
  readonly expanded = new Set<string>();
  readonly added: Element[] = [];
  readonly #owner: Document;

  constructor(plane: Element) {
    this.#owner = plane.ownerDocument;
    for (const shape of allOf(plane, BPMNDI, "BPMNShape")) {
      const id = referenceOf(shape, "bpmnElement");
      const bounds = [...shape.children].find(({ localName }) => localName === "Bounds");
      if (!bounds) continue;
      this.boxes.set(id, { ...pointOf(bounds), width: numberOf(bounds, "width"), height: numberOf(bounds, "height") });
      if (shape.getAttribute("isExpanded") === "true") this.expanded.add(id);
    }
    for (const edge of allOf(plane, BPMNDI, "BPMNEdge")) {
      this.routes.set(referenceOf(edge, "bpmnElement"), allOf(edge, DI, "waypoint").map(pointOf));
    }
  }

  addShape(id: string, box: Box, isExpanded = false): void {
    this.boxes.set(id, box);
    if (isExpanded) this.expanded.add(id);
    this.#add("BPMNShape", id, [make(this.#owner, DC, "dc:Bounds", box)], isExpanded ? { isExpanded } : {});
  }

  /** Gives whether both ends of the flow are here. */
  addEdge(flow: Element): boolean {
    const [from, to] = ["sourceRef", "targetRef"].map((end) => this.boxes.get(referenceOf(flow, end)));
    if (!from || !to) return false;
    const route = routeBetween(from, to);
    const waypoints = route.map((point) => make(this.#owner, DI, "di:waypoint", point));
    this.routes.set(flow.id, route);
    this.#add("BPMNEdge", flow.id, waypoints);
    return true;
  }

  #add(kind: string, id: string, children: Element[], more = {}): void {
    const attributes = { id: `${id}_di`, bpmnElement: id, ...more };
    this.added.push(make(this.#owner, BPMNDI, `bpmndi:${kind}`, attributes, children));
  }
}

export const planesOf = (source: Document) => allOf(source, BPMNDI, "BPMNPlane").map((plane) => new Plane(plane));
