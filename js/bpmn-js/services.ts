// What the overlay uses of bpmn-js, by shape, so that the package depends on no version of it.

export interface Point {
  x: number;
  y: number;
}

export interface BusinessObject {
  id: string;
  $type: string;
  $parent?: BusinessObject;
}

export interface DiagramElement extends Point {
  id: string;
  type: string;
  width: number;
  height: number;
  hidden?: boolean;
  collapsed?: boolean;
  waypoints?: Point[];
  outgoing?: DiagramElement[];
  businessObject: BusinessObject;
}

export interface Canvas {
  getContainer(): HTMLElement;
  getLayer(name: string, index: number): SVGElement;
  getRootElement(): unknown;
  findRoot(element: DiagramElement): unknown;
}

export interface ElementRegistry {
  get(id: string): DiagramElement | undefined;
  getGraphics(id: string): SVGElement | undefined;
}

export interface EventBus {
  on(events: string | string[], listener: () => void): void;
}
