// The small SVG figures that stand on a diagram.

import type { Point } from "./services.js";

const GLYPHS = {
  cancelled: "M-3 -3L3 3M3 -3L-3 3",
  compensated: "M-0.5 -3L-4 0L-0.5 3M3.5 -3L0 0L3.5 3",
  failed: "M1.5 -4.5L-2.5 0.5H2.5L-1.5 4.5",
  incident: "M0 -4V1M0 4V4.1",
};

export type Sign = keyof typeof GLYPHS;

export function svg(name: string, attributes: Record<string, string | number>, ...children: (Node | string)[]) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  element.append(...children);
  return element;
}

export const radiusOf = (count: number) => 9 + 2.5 * Math.max(0, String(count).length - 1);

export function token(count: number, color: string): SVGElement {
  const body = [svg("circle", { r: radiusOf(count) + 1 }), svg("text", {}, count > 1 ? String(count) : "")];
  return figure("token", color, svg("circle", { class: "tokenway-halo", r: radiusOf(count) + 5 }), ...body);
}

/** Tokens that wait at a join are hollow, and always counted. */
export function queue(count: number, color: string): SVGElement {
  return figure("queued", color, svg("circle", { r: radiusOf(count) }), svg("text", {}, String(count)));
}

export function progress(done: number, color: string): SVGElement {
  return figure("progress", color, ...pill(`${done} done`));
}

/** The iterations that were cancelled. */
export function cutShort(count: number): SVGElement {
  return svg("g", { class: "tokenway-cut-short" }, ...pill(`${count} cancelled`));
}

export function envelope(color: string): SVGElement {
  const paper = svg("rect", { x: -13, y: -10, width: 26, height: 20, rx: 4 });
  return figure("message", color, paper, svg("path", { d: "M-8 -4L0 2L8 -4" }));
}

export function sign(kind: Sign): SVGElement {
  return svg("g", { class: `tokenway-${kind}` }, svg("circle", { r: 10 }), svg("path", { d: GLYPHS[kind] }));
}

export function placed(figure: SVGElement, { x, y }: Point, elementId: string): SVGElement {
  figure.setAttribute("transform", `translate(${x} ${y})`);
  figure.dataset.at = elementId;
  return figure;
}

function pill(text: string): SVGElement[] {
  const width = 10 + text.length * 6.5;
  return [svg("rect", { x: -width / 2, y: -9, width, height: 18, rx: 9 }), svg("text", {}, text)];
}

function figure(kind: string, color: string, ...parts: SVGElement[]): SVGElement {
  const group = svg("g", { class: `tokenway-${kind}` }, ...parts);
  group.style.color = color;
  return group;
}
