// The overlay's look. A page changes it through the --tokenway-… properties.

const COLORS = ["#2563eb", "#c2410c", "#0f766e", "#be185d", "#4d7c0f", "#7e22ce", "#0e7490", "#92400e"];

/** The CSS colour of the instance at `position`. Past the eighth, hues are a golden angle apart and so never repeat. */
export function colorOf(position: number): string {
  const fallback = COLORS[position] ?? `oklch(55% 0.15 ${Math.round(position * 1375) / 10})`;
  return `var(--tokenway-run-${position + 1}, ${fallback})`;
}

const OUTLINE = ".djs-visual > :is(rect, circle, polygon):first-child";

// bpmn-js styles its shapes inline, which only !important overrides.
export const STYLES = `
.tokenway-layer { pointer-events: none; font-size: 11px; font-weight: 600; }
.tokenway-layer text { fill: var(--tokenway-paper, #fff); text-anchor: middle; dominant-baseline: central; }
.tokenway-layer :is(circle, rect) { fill: currentColor; stroke: var(--tokenway-paper, #fff); stroke-width: 2; }
.tokenway-layer path { fill: none; stroke: var(--tokenway-paper, #fff); stroke-width: 1.6; stroke-linecap: round; stroke-linejoin: round; }
.tokenway-layer .tokenway-halo { opacity: 0.2; stroke: none; }
.tokenway-layer .tokenway-queued circle { fill: var(--tokenway-paper, #fff); stroke: currentColor; stroke-width: 3; }
.tokenway-layer :is(.tokenway-queued, .tokenway-progress, .tokenway-cut-short) text { fill: currentColor; }
.tokenway-layer :is(.tokenway-progress, .tokenway-cut-short) rect { fill: var(--tokenway-paper, #fff); stroke: currentColor; stroke-width: 1; }

[data-tokenway] { color: var(--tokenway-color); }
:is([data-tokenway="cancelled"], .tokenway-cancelled, .tokenway-cut-short) { color: var(--tokenway-cancelled, #64748b); }
:is([data-tokenway="compensated"], .tokenway-compensated) { color: var(--tokenway-compensated, #a16207); }
:is([data-tokenway="failed"], [data-tokenway="incident"], .tokenway-failed, .tokenway-incident) { color: var(--tokenway-failed, #dc2626); }
[data-tokenway] > ${OUTLINE} { stroke: currentColor !important; }
[data-tokenway]:not(.tokenway-container) > ${OUTLINE} { fill: color-mix(in srgb, currentColor 7%, var(--tokenway-paper, #fff)) !important; }
:is([data-tokenway="active"], [data-tokenway="incident"]):not(.tokenway-container) > ${OUTLINE} {
  fill: color-mix(in srgb, currentColor 18%, var(--tokenway-paper, #fff)) !important;
}
[data-tokenway="cancelled"] > ${OUTLINE} { stroke-dasharray: 3 5; }
[data-tokenway="cancelled"] > .djs-visual > text { text-decoration: line-through; }
.djs-connection[data-tokenway] > .djs-visual > path { stroke: currentColor !important; stroke-width: 2.5px !important; }
.djs-connection[data-tokenway] > .djs-visual marker path { stroke: currentColor !important; fill: currentColor !important; }
`;
