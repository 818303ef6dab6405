// Completes a picture that lacks some flow nodes or sequence flows. What is drawn stays where it is.

import { around } from "./geometry.js";
import { type Link, placeFor } from "./placement.js";
import { type Plane, planesOf } from "./plane.js";
import { allOf, isFlowNode, isSubProcess, MODEL, makeIdsUnique, parse, referenceOf } from "./xml.js";

const SUBPROCESS_MARGIN = 30;
/** Comments and CDATA are matched only to be passed over. */
const PLANE_TAGS =
  /<!--[\s\S]*?-->|<!\[CDATA\[[\s\S]*?\]\]>|(?:\r?\n[ \t]*)?<(\/?)(?:[^\s<>:/]+:)?BPMNPlane(?=[\s/>])/g;

/** `leftOut` has the flow nodes and sequence flows that are still in no picture. */
export function withGapsFilled(xml: string): { xml: string; drawn: Set<string>; leftOut: string[] } {
  const source = parse(xml);
  const planes = planesOf(source);
  const isDrawn = ({ id }: Element) => planes.some(({ boxes, routes }) => boxes.has(id) || routes.has(id));
  const scopes = allOf(source, MODEL).filter((it) => it.localName === "process" || isSubProcess(it));
  const leftOut: string[] = [];
  for (const scope of scopes) {
    const nodes = [...scope.children].filter(isFlowNode);
    const flows = [...scope.children].filter(({ localName }) => localName === "sequenceFlow");
    const plane =
      planes.find(({ boxes }) => nodes.some(({ id }) => boxes.has(id))) ??
      planes.find(({ expanded }) => expanded.has(scope.id));
    const missing = nodes.filter((node) => node.id && !isDrawn(node));
    if (plane) addShapes(missing, flows, plane);
    for (const flow of flows) if (flow.id && !isDrawn(flow)) planes.some((it) => it.addEdge(flow));
    leftOut.push(...[...nodes, ...flows].filter((it) => !isDrawn(it)).map(({ id, localName }) => id || localName));
  }
  const drawn = new Set(planes.flatMap(({ boxes, routes }) => [...boxes.keys(), ...routes.keys()]));
  return { xml: withAdditions(xml, source, planes), drawn, leftOut };
}

/** It works outwards from what is drawn, so that a chain of new shapes stays in order. */
function addShapes(nodes: Element[], flows: Element[], plane: Plane): void {
  const ends = flows.map((flow) => ({
    flow,
    from: referenceOf(flow, "sourceRef"),
    to: referenceOf(flow, "targetRef"),
  }));
  const waiting = new Map(nodes.map((node) => [node.id, node]));
  const hasHost = (node?: Element) => node && !waiting.has(referenceOf(node, "attachedToRef"));
  while (waiting.size > 0) {
    const follower = ends.find(({ from, to }) => plane.boxes.has(from) && waiting.has(to))?.to;
    const leader = ends.find(({ from, to }) => plane.boxes.has(to) && hasHost(waiting.get(from)))?.from;
    const rest = [...waiting.values()];
    const node = waiting.get(follower ?? leader ?? "") ?? rest.find(hasHost) ?? (rest[0] as Element);
    const links: Link[] = [
      ...ends.filter(({ to }) => to === node.id).map(({ flow }) => ({ flow, isIncoming: true })),
      ...ends.filter(({ from }) => from === node.id).map(({ flow }) => ({ flow, isIncoming: false })),
    ];
    const content = allOf(node, MODEL).flatMap((it) => (isFlowNode(it) && plane.boxes.get(it.id)) || []);
    if (content.length > 0) plane.addShape(node.id, around(content, SUBPROCESS_MARGIN), true);
    else plane.addShape(node.id, placeFor(node, links, plane));
    waiting.delete(node.id);
  }
}

function withAdditions(xml: string, source: Document, planes: Plane[]): string {
  const additions = planes.flatMap(({ added }) => added);
  if (additions.length === 0) return xml;
  makeIdsUnique(additions, source);
  let position = -1;
  return xml.replace(PLANE_TAGS, (tag, slash?: string) => {
    if (slash === "") position++;
    const added = slash ? (planes[position]?.added ?? []) : [];
    return added.map((it) => `\n      ${new XMLSerializer().serializeToString(it)}`).join("") + tag;
  });
}
