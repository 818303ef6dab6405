// Small changes to how bpmn-js draws a file.

import type BaseViewer from "bpmn-js/lib/BaseViewer.js";
import { drawableOf, type Figure, openFilledSubProcesses } from "./figures.js";

const COLOR_ATTRIBUTES = ["color:background-color", "color:border-color", "bioc:fill", "bioc:stroke"];

/** A priority above those of bpmn-js's own listeners. */
const BEFORE_BPMN_JS = 2000;

interface Added {
  element: { di?: { get(name: string): unknown } };
  gfx: SVGElement;
}

interface Parsed {
  definitions?: {
    rootElements?: { $type: string; laneSets?: unknown[] }[];
    diagrams?: { plane?: { planeElement?: Figure[] } }[];
  };
}

export function adapt(viewer: BaseViewer): void {
  // An element that has colours of its own assumes white paper, so the dark theme treats it apart.
  viewer.on<Added>(["shape.added", "connection.added"], ({ element: { di }, gfx }) => {
    if (COLOR_ATTRIBUTES.some((name) => di?.get(name))) gfx.classList.add("has-own-colors");
  });
  // Beside pools, bpmn-js draws a process that has none only if it has a list of lanes. An empty list will do.
  viewer.on<Parsed>("import.parse.complete", ({ definitions }) => {
    for (const root of definitions?.rootElements ?? []) if (root.$type === "bpmn:Process") root.laneSets ??= [];
  });
  viewer.on<Parsed>("import.parse.complete", BEFORE_BPMN_JS, ({ definitions }) => {
    for (const { plane } of definitions?.diagrams ?? []) {
      if (!plane?.planeElement) continue;
      plane.planeElement = drawableOf(plane.planeElement);
      openFilledSubProcesses(plane.planeElement);
    }
  });
}
