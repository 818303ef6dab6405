// Prints rows as a Markdown table. In every unit, less is better.
//
// A row is { work, unit, ours, peer?, theirs?, target? }. A target is { ratio }, the least that `theirs / ours` may be,
// or { atMost }, in the row's unit.

const HEADINGS = ["Work", "Tokenway", "Peer", "Peer's", "Ratio", "Target", "Met"];
const FIGURE_COLUMNS = new Set([1, 3, 4, 5]);

const { format } = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

export function tableOf(rows) {
  const lines = [HEADINGS, ...rows.map(cellsOf)];
  const widths = HEADINGS.map((_, column) => Math.max(...lines.map((cells) => cells[column].length)));
  const pad = (cell, column) =>
    FIGURE_COLUMNS.has(column) ? cell.padStart(widths[column]) : cell.padEnd(widths[column]);
  const rule = widths.map((width, column) => (FIGURE_COLUMNS.has(column) ? ":" : "-").padStart(width, "-"));
  return lines
    .toSpliced(1, 0, rule)
    .map((cells) => `| ${cells.map(pad).join(" | ")} |`)
    .join("\n");
}

function cellsOf({ work, unit, ours, peer, theirs, target }) {
  const figure = (value) => `${format(value)} ${unit}`;
  const comparison = peer ? [peer, figure(theirs), `${format(theirs / ours)}×`] : ["", "", ""];
  if (!target) return [work, figure(ours), ...comparison, "", ""];

  const [goal, isMet] = target.ratio
    ? [`${target.ratio}×`, theirs / ours >= target.ratio]
    : [figure(target.atMost), ours <= target.atMost];
  return [work, figure(ours), ...comparison, goal, isMet ? "yes" : "NO"];
}
