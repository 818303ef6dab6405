// A bpmn-js viewer or modeler, with its view as signals.

import { signal } from "@preact/signals";
import type BaseViewer from "bpmn-js/lib/BaseViewer.js";
import type Canvas from "diagram-js/lib/core/Canvas.js";
import type ElementRegistry from "diagram-js/lib/core/ElementRegistry.js";
import { adapt } from "./adapt.js";
import type { Entry, Sheet } from "./atlas.js";
import type { Box, Point } from "./geometry.js";
import { followFingers } from "./touch.js";
import { withPlainReferences } from "./xml.js";

/** A shape, or a connection, which has waypoints in place of a box. */
export interface Drawn extends Box {
  id: string;
  type: string;
  hidden?: boolean;
  collapsed?: boolean;
  waypoints?: Point[];
  label?: Drawn;
  labelTarget?: Drawn;
  children?: Drawn[];
  host?: Drawn;
  source?: Drawn;
  incoming?: Drawn[];
}

/** The renderer writes these into styles, so a change of theme needs no redrawing. */
export const THEMED = {
  bpmnRenderer: {
    defaultFillColor: "var(--shape)",
    defaultStrokeColor: "var(--line)",
    defaultLabelColor: "var(--ink)",
  },
};

const SCALES = { least: 0.1, legible: 0.62, natural: 1.15, most: 4 };
/** Room for the controls around the edge, in pixels. */
const MARGIN = { x: 36, y: 64 };

export class Surface<Viewer extends BaseViewer = BaseViewer> {
  readonly viewer: Viewer;
  readonly canvas: Canvas;
  /** The part of the diagram in view. It is absent while a file loads. */
  readonly view = signal<(Box & { scale: number }) | undefined>(undefined);
  /** Counts the diagrams that it has drawn. */
  readonly imports = signal(0);
  /** The `rootId` of the sheet in view, which the modeler also changes by itself. */
  readonly rootId = signal<string | undefined>(undefined);
  readonly #registry: ElementRegistry;
  #shown = { xml: "", key: "" };
  #entries: Sheet["entries"] = new Map();
  #drawnEntries: Sheet["entries"] = new Map();
  #wanted: { xml: string; sheet: Sheet } | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  /** Until the user moves the view, it is fitted again whenever its room changes. */
  #isFitted = false;
  readonly #resizing = new ResizeObserver(() => this.#resized());
  readonly #listening = new AbortController();

  constructor(viewer: Viewer) {
    this.viewer = viewer;
    this.canvas = viewer.get<Canvas>("canvas");
    this.#registry = viewer.get<ElementRegistry>("elementRegistry");
    viewer.on(["canvas.viewbox.changed", "elements.changed"], () => {
      if (this.view.peek()) this.view.value = { ...this.canvas.viewbox() };
    });
    viewer.on("canvas.viewbox.changing", () => {
      this.#isFitted = false;
    });
    viewer.on<{ element: { businessObject?: { id: string } } }>("root.set", ({ element }) => {
      this.rootId.value = element.businessObject?.id;
    });
    adapt(viewer);
    followFingers(this.canvas, (factor, centre) => this.zoomBy(factor, centre), this.#listening.signal);
    this.#resizing.observe(this.canvas.getContainer());
  }

  /** Nothing may be shown after it. bpmn-js cannot be stopped in the middle of an import, so that is waited for. */
  async destroy(): Promise<void> {
    this.#wanted = undefined;
    this.#listening.abort();
    this.#resizing.disconnect();
    this.viewer.detach();
    await this.#queue;
    this.viewer.destroy();
  }

  /** Resolves to what bpmn-js could not read. It does nothing if that is what it already shows. */
  show(xml: string, sheet: Sheet): Promise<string[]> {
    const wanted = { xml, sheet };
    this.#wanted = wanted;
    const showing = this.#queue.then(() => (this.#wanted === wanted ? this.#import(xml, sheet) : []));
    this.#queue = showing.catch(() => {});
    return showing;
  }

  /** The user's edits have made the text into this, so it needs no loading. */
  holds(xml: string): void {
    this.#shown.xml = xml;
    this.#wanted = undefined;
  }

  /** Whether `show` has nothing left to do for this text and sheet. */
  isShowing(xml: string | undefined, sheet: Sheet | undefined): boolean {
    return xml === this.#shown.xml && sheet?.key === this.#shown.key;
  }

  /** Whether an element can be seen on the sheet in view. */
  has(id: string): boolean {
    return this.find(id) !== undefined;
  }

  /** An element of the sheet in view. */
  find(id: string): Drawn | undefined {
    const drawnId = this.#entries.get(id)?.drawnId ?? id;
    const element = this.#registry.get(drawnId) as Drawn | undefined;
    const isInView = element && !element.hidden && this.canvas.findRoot(drawnId) === this.canvas.getRootElement();
    return isInView && (element.waypoints || element.width) ? element : undefined;
  }

  /** What a shape, a connection or its label stands for. */
  entryOf({ id, labelTarget }: Drawn): Entry | undefined {
    return this.#drawnEntries.get(labelTarget?.id ?? id);
  }

  /** On a narrow screen a `legible` fit shows the start of the diagram, and not all of it too small to read. */
  fit(extent: "whole" | "legible" = "whole"): void {
    const { inner, outer } = this.canvas.viewbox();
    if (outer.width === 0) return;
    const palette = this.canvas.getContainer().querySelector(".djs-palette");
    const left = MARGIN.x + (palette?.clientWidth ? palette.clientWidth + 12 : 0);
    const top = Math.min(MARGIN.y, outer.height / 12);
    const room = { width: outer.width - left - MARGIN.x, height: outer.height - 2 * top };
    const whole = Math.min(SCALES.natural, room.width / inner.width, room.height / inner.height);
    const scale = Math.max(whole, extent === "legible" && outer.width < 600 ? SCALES.legible : SCALES.least);
    const [width, height] = [outer.width / scale, outer.height / scale];
    const x = inner.x - left / scale - Math.max(0, (room.width / scale - inner.width) / 2);
    this.canvas.viewbox({ x, y: inner.y - (height - inner.height) / 2, width, height });
    this.#isFitted = true;
  }

  zoomBy(factor: number, centre?: Point): void {
    const { width, height } = this.canvas.getSize();
    const scale = Math.min(SCALES.most, Math.max(SCALES.least, this.canvas.zoom() * factor));
    this.canvas.zoom(scale, centre ?? { x: width / 2, y: height / 2 });
  }

  /** Brings an element to the middle, if it is not already in view. */
  keepInView(id: string): void {
    const [element, view] = [this.find(id), this.view.peek()];
    if (!element || !view) return;
    const box = element.waypoints?.[0] ? { ...element.waypoints[0], width: 0, height: 0 } : element;
    const edge = MARGIN.x / view.scale / 2;
    const shift = (start: number, size: number, viewStart: number, viewSize: number) =>
      size > viewSize || (start - edge >= viewStart && start + size + edge <= viewStart + viewSize)
        ? 0
        : (viewStart + viewSize / 2 - start - size / 2) * view.scale;
    const [dx, dy] = [shift(box.x, box.width, view.x, view.width), shift(box.y, box.height, view.y, view.height)];
    if (dx || dy) this.canvas.scroll({ dx, dy });
  }

  async #import(xml: string, sheet: Sheet): Promise<string[]> {
    const { key, position, entries } = sheet;
    if (this.isShowing(xml, sheet)) return [];
    const isNewFile = xml !== this.#shown.xml;
    this.view.value = undefined;
    this.#shown = { xml: "", key: "" };
    const { warnings } = isNewFile ? await this.viewer.importXML(withPlainReferences(xml)) : { warnings: [] };
    const diagram = this.viewer.getDefinitions().diagrams.filter(({ plane }: { plane?: object }) => plane)[position];
    // Opening another diagram would cost the modeler its undo history.
    const root = this.canvas.getRootElements().find(({ di }) => di === diagram.plane);
    if (root) this.canvas.setRootElement(root);
    else await this.viewer.open(diagram);
    this.#shown = { xml, key };
    this.#entries = entries;
    this.#drawnEntries = new Map(Array.from(entries.values(), (entry) => [entry.drawnId, entry]));
    this.fit("legible");
    this.view.value = { ...this.canvas.viewbox() };
    this.imports.value++;
    const missing = [...entries.keys()].filter((id) => !this.has(id));
    const reasons = warnings.map((it: string | Error) => (typeof it === "string" ? it : it.message));
    return missing.length > 0 ? [`Not drawn, but still in the model: ${missing.join(", ")}.`, ...reasons] : reasons;
  }

  #resized(): void {
    if (!this.view.peek() || this.canvas.getSize().width === 0) return;
    const wasFitted = this.#isFitted;
    this.canvas.resized();
    if (wasFitted) this.fit("legible");
    else this.view.value = { ...this.canvas.viewbox() };
  }
}
