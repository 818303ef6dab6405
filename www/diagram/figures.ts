// Mends the shapes and edges of a plane as bpmn-js has read them, before it draws them.

import { type Box, contains } from "./geometry.js";

interface Depicted {
  $type: string;
  $parent?: Depicted;
  sourceRef?: Depicted;
  targetRef?: Depicted;
}

export interface Figure {
  $type: string;
  bounds?: Box;
  isExpanded?: boolean;
  bpmnElement?: Depicted;
}

/** bpmn-js throws on a shape with no bounds, and on a flow with an end that is not drawn. */
export function drawableOf(figures: Figure[]): Figure[] {
  const sound = figures.filter(({ $type, bounds }) => $type !== "bpmndi:BPMNShape" || bounds);
  const drawn = new Set<Depicted | undefined>(sound.flatMap(({ bpmnElement }) => bpmnElement ?? []));
  const isLoose = ({ $type, sourceRef, targetRef }: Depicted) =>
    /^bpmn:(Sequence|Message)Flow$/.test($type) && !(drawn.has(sourceRef) && drawn.has(targetRef));
  return sound.filter(({ bpmnElement }) => !bpmnElement || !isLoose(bpmnElement));
}

/** Some tools draw a subprocess around its content without saying that it is open, and bpmn-js then hides the content. */
export function openFilledSubProcesses(figures: Figure[]): void {
  const byElement = new Map(figures.map((figure) => [figure.bpmnElement, figure]));
  for (const { bpmnElement, bounds } of figures) {
    const parent = bpmnElement?.$parent;
    const frame = parent && /(SubProcess|Transaction)$/.test(parent.$type) ? byElement.get(parent) : undefined;
    if (bounds && frame?.bounds && contains(frame.bounds, bounds)) frame.isExpanded ??= true;
  }
}
