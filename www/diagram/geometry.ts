// Boxes, and plain routes between them.

export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

export type Size = Pick<Box, "width" | "height">;

/** How far a route that goes back keeps from the shapes. */
const DETOUR = 25;

export const rightOf = ({ x, width }: Box) => x + width;
export const bottomOf = ({ y, height }: Box) => y + height;
export const centreOf = ({ x, y, width, height }: Box): Point => ({ x: x + width / 2, y: y + height / 2 });
export const centredOn = ({ x, y }: Point, { width, height }: Size): Box => ({
  x: x - width / 2,
  y: y - height / 2,
  width,
  height,
});

export const overlap = (a: Box, b: Box) =>
  a.x < rightOf(b) && b.x < rightOf(a) && a.y < bottomOf(b) && b.y < bottomOf(a);

export const contains = (outer: Box, inner: Box) =>
  outer.x <= inner.x && rightOf(inner) <= rightOf(outer) && outer.y <= inner.y && bottomOf(inner) <= bottomOf(outer);

export function around(parts: (Point & Partial<Size>)[], margin = 0): Box {
  const x = Math.min(...parts.map((part) => part.x)) - margin;
  const y = Math.min(...parts.map((part) => part.y)) - margin;
  const right = Math.max(...parts.map((part) => part.x + (part.width ?? 0))) + margin;
  const bottom = Math.max(...parts.map((part) => part.y + (part.height ?? 0))) + margin;
  return { x, y, width: right - x, height: bottom - y };
}

/** Right angles only. It does not look for what is in its way. */
export function routeBetween(from: Box, to: Box): Point[] {
  const [a, b] = [centreOf(from), centreOf(to)];
  const [isAhead, isBelow, isAbove] = [to.x > rightOf(from), to.y > bottomOf(from), bottomOf(to) < from.y];
  if (isAhead && (isBelow || isAbove)) {
    return [
      { x: a.x, y: isBelow ? bottomOf(from) : from.y },
      { x: a.x, y: b.y },
      { x: to.x, y: b.y },
    ];
  }
  if (isAhead) {
    const [start, end, x] = [{ x: rightOf(from), y: a.y }, { x: to.x, y: b.y }, (rightOf(from) + to.x) / 2];
    return a.y === b.y ? [start, end] : [start, { x, y: a.y }, { x, y: b.y }, end];
  }
  const shift = from === to ? from.width / 4 : 0;
  const start = { x: a.x + shift, y: isAbove ? from.y : bottomOf(from) };
  const end = { x: b.x - shift, y: isBelow ? to.y : bottomOf(to) };
  const y = isBelow || isAbove ? (start.y + end.y) / 2 : Math.max(start.y, end.y) + DETOUR;
  return start.x === end.x ? [start, end] : [start, { x: start.x, y }, { x: end.x, y }, end];
}
