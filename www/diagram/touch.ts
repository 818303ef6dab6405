// Panning and pinching with fingers, which diagram-js leaves out.

import type Canvas from "diagram-js/lib/core/Canvas.js";

const middleOf = (points: DOMPoint[]) => ({
  x: points.reduce((sum, { x }) => sum + x, 0) / points.length,
  y: points.reduce((sum, { y }) => sum + y, 0) / points.length,
});

const spreadOf = ([a, b]: DOMPoint[]) => (a && b ? Math.hypot(a.x - b.x, a.y - b.y) : 0);

export function followFingers(
  canvas: Canvas,
  zoomBy: (factor: number, centre: { x: number; y: number }) => void,
  signal: AbortSignal,
): void {
  const container = canvas.getContainer();
  const fingers = new Map<number, DOMPoint>();
  container.addEventListener("pointerdown", ({ pointerType, pointerId, clientX, clientY }) => {
    if (pointerType === "touch") fingers.set(pointerId, new DOMPoint(clientX, clientY));
  });
  container.addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
    if (!fingers.has(pointerId)) return;
    const before = [...fingers.values()];
    const after = [...fingers.set(pointerId, new DOMPoint(clientX, clientY)).values()];
    const [from, to, { left, top }] = [middleOf(before), middleOf(after), container.getBoundingClientRect()];
    canvas.scroll({ dx: to.x - from.x, dy: to.y - from.y });
    if (spreadOf(before) > 0) zoomBy(spreadOf(after) / spreadOf(before), { x: to.x - left, y: to.y - top });
  });
  for (const type of ["pointerup", "pointercancel"] as const) {
    addEventListener(type, ({ pointerId }) => fingers.delete(pointerId), { signal });
  }
}
