import type { ComponentChildren } from "preact";
import type { Box, Point } from "../../diagram/geometry.js";
import type { Drawn, Surface } from "../../diagram/surface.js";

/** Each spot as shares of an element's width and height. */
const SPOTS = {
  above: [0.5, 0],
  bottomRight: [1, 1],
  bottomLeft: [0, 1],
  centre: [0.5, 0.5],
} as const;

/** Where an element is in the canvas, in pixels. For a flow it is the middle of its longest stretch. */
export function screenBoxOf(surface: Surface, id: string): Box | undefined {
  const view = surface.view.value;
  const element = view && surface.find(id);
  if (!view || !element) return undefined;
  const { x, y, width, height } = element.waypoints ? middleOf(element.waypoints) : (element as Drawn);
  const { scale } = view;
  return { x: (x - view.x) * scale, y: (y - view.y) * scale, width: width * scale, height: height * scale };
}

function middleOf(points: Point[]): Box {
  const stretches = points.slice(1).map((to, index) => ({ from: points[index] as Point, to }));
  const lengthOf = ({ from, to }: { from: Point; to: Point }) => Math.hypot(to.x - from.x, to.y - from.y);
  const { from, to } = stretches.reduce((longest, it) => (lengthOf(it) > lengthOf(longest) ? it : longest));
  return { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2, width: 0, height: 0 };
}

interface Props {
  surface: Surface;
  elementId: string;
  spot: keyof typeof SPOTS;
  color?: string | undefined;
  children: ComponentChildren;
}

/** Holds something at an element. It keeps its size at any zoom, so that it can always be pressed. */
export function Pin({ surface, elementId, spot, color, children }: Props) {
  const box = screenBoxOf(surface, elementId);
  if (!box) return null;
  const [across, down] = SPOTS[spot];
  const style = { left: `${box.x + box.width * across}px`, top: `${box.y + box.height * down}px`, "--run": color };
  return (
    <div class={`pin ${spot}`} style={style} onFocusIn={() => surface.keepInView(elementId)}>
      {children}
    </div>
  );
}
