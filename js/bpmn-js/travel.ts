import type { Point } from "./services.js";

/** Moves a figure along a line at an even pace. */
export function travel(figure: SVGElement, waypoints: Point[], duration: number): Animation {
  let length = 0;
  const stops = waypoints.map(({ x, y }, index) => {
    const previous = waypoints[index - 1] ?? { x, y };
    length += Math.hypot(x - previous.x, y - previous.y);
    return { transform: `translate(${x}px, ${y}px)`, distance: length };
  });
  const keyframes = stops.map(({ transform, distance }) => ({ transform, offset: distance / (length || 1) }));
  return figure.animate(keyframes, { duration, easing: "cubic-bezier(0.35, 0.1, 0.65, 0.9)", fill: "both" });
}
