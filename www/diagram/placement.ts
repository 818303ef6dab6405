// Finds room for one more shape in a picture, without moving any that is there.

import { around, type Box, bottomOf, centredOn, centreOf, contains, overlap, rightOf, type Size } from "./geometry.js";
import type { Plane } from "./plane.js";
import { referenceOf } from "./xml.js";

const GAP = 50;
const CLEARANCE = 10;
/** The rows that are tried beside a neighbour, nearest first. */
const ROWS = [0, 1, -1, 2, -2, 3];
const ROW_HEIGHT = 110;

/** A flow of the node, and the end of it that the node is at. */
export interface Link {
  flow: Element;
  isIncoming: boolean;
}

export function placeFor(node: Element, links: Link[], plane: Plane): Box {
  const size = sizeOf(node);
  return atLooseEnd(size, links, plane) ?? onHost(node, size, plane) ?? inFreeRoom(node, size, links, plane);
}

function sizeOf({ localName }: Element): Size {
  if (localName.endsWith("Event")) return { width: 36, height: 36 };
  return localName.endsWith("Gateway") ? { width: 50, height: 50 } : { width: 100, height: 80 };
}

/** An edge that is already drawn shows where its shape belongs. */
function atLooseEnd(size: Size, links: Link[], plane: Plane): Box | undefined {
  for (const { flow, isIncoming } of links) {
    const route = plane.routes.get(flow.id) ?? [];
    const [tip, before] = isIncoming ? route.toReversed() : route;
    if (!tip || !before) continue;
    const [dx, dy] = [tip.x - before.x, tip.y - before.y];
    const [across, down] = Math.abs(dx) >= Math.abs(dy) ? [Math.sign(dx), 0] : [0, Math.sign(dy)];
    return centredOn({ x: tip.x + (across * size.width) / 2, y: tip.y + (down * size.height) / 2 }, size);
  }
  return undefined;
}

function onHost(node: Element, size: Size, { boxes }: Plane): Box | undefined {
  const host = boxes.get(referenceOf(node, "attachedToRef"));
  if (!host) return undefined;
  const others = [...boxes.values()].filter((box) => !contains(box, host));
  const spots = [bottomOf(host), host.y].flatMap((y) =>
    [rightOf(host) - 12, centreOf(host).x, host.x + 12].map((x) => centredOn({ x, y }, size)),
  );
  return spots.find((spot) => !others.some((box) => overlap(box, spot))) ?? spots[0];
}

/** Beside a neighbour, if possible in the same pool or subprocess, and failing that below the picture. */
function inFreeRoom(node: Element, size: Size, links: Link[], { boxes, routes }: Plane): Box {
  const all = [...boxes.values()];
  const lines = [...routes.values()].flatMap((route) => route.slice(1).map((_, at) => around(route.slice(at, at + 2))));
  const below = around([...all, ...lines]);
  const beside = links.flatMap(({ flow, isIncoming }) => {
    const box = boxes.get(referenceOf(flow, isIncoming ? "sourceRef" : "targetRef"));
    if (!box) return [];
    const x = isIncoming ? rightOf(box) + GAP + size.width / 2 : box.x - GAP - size.width / 2;
    const frames = all.filter((other) => other !== box && contains(other, box));
    return ROWS.map((row) => ({ spot: centredOn({ x, y: centreOf(box).y + row * ROW_HEIGHT }, size), frames }));
  });
  const parent = boxes.get(node.parentElement?.id ?? "");
  if (parent) {
    const spot = centredOn({ x: parent.x + GAP / 2 + size.width / 2, y: centreOf(parent).y }, size);
    beside.push({ spot, frames: all.filter((other) => contains(other, parent)) });
  }
  const free = beside.filter(({ spot, frames }) => {
    const room = around([spot], CLEARANCE);
    return ![...all, ...lines].some((box) => overlap(box, room) && !frames.includes(box));
  });
  const best = free.find(({ spot, frames }) => frames.every((frame) => contains(frame, spot))) ?? free[0];
  return best?.spot ?? { x: below.x, y: bottomOf(below) + GAP, ...size };
}
